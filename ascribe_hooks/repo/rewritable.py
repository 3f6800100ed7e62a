"""The files in which a rewrite on disk would do no good, each with the reason and the way out."""

from collections.abc import Callable, Collection

from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.output import shell
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.disk import read_plain_file
from ascribe_hooks.repo.git import Git
from ascribe_hooks.repo.work_tree import ENCODING, FILTER, as_git_would_store, conversions


def why_not_rewritable(git: Git, wanted: Collection[str], from_here: Callable[[str], str]) -> dict[str, str]:
    return _converted(git, wanted) | _hidden_from_git(git, set(wanted), from_here)


def _converted(git: Git, wanted: Collection[str]) -> dict[str, str]:
    reasons = {}
    for path, attributes in conversions(git, wanted).items():
        if encoding := attributes.get(ENCODING):
            reasons[path] = f"the file is {encoding} on disk ({ENCODING}); make this edit by hand"
        elif FILTER in attributes and _filter_alters(git, path):
            reasons[path] = f"git's filter `{attributes[FILTER]}` alters the file on disk; make this edit by hand"
    return reasons


def _filter_alters(git: Git, path: str) -> bool:
    if (data := read_plain_file(git.root, path)) is None:
        return False
    try:
        return as_git_would_store(git, path).splitlines() != data.splitlines()
    except Unreadable:
        return True


def _hidden_from_git(git: Git, wanted: set[str], from_here: Callable[[str], str]) -> dict[str, str]:
    reasons = {}
    is_sparse = None
    for path, tag in git.unusual_entries.items():
        is_skipped, is_assumed_unchanged = tag.upper() == "S", tag.islower()
        if path not in wanted or not (is_skipped or is_assumed_unchanged):
            continue
        if is_sparse is None:
            is_sparse = git.ask("config", "--type=bool", "core.sparseCheckout") == "true"
        if is_skipped and is_sparse:
            command = shell.command("git sparse-checkout add", [from_here(paths.parent(path) or path)])
            reasons[path] = f"the file is outside your sparse checkout; run `{command}` and try again"
        else:
            mark = "skip-worktree" if is_skipped else "assume-unchanged"
            command = shell.command(f"git update-index --no-{mark}", [from_here(path)])
            reasons[path] = f"git would not see the edit, as the file is marked {mark}; run `{command}` and try again"
    return reasons
