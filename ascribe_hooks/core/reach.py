"""The files whose findings a change may have altered. Each syntax says what to search for."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import collections_of, plain_collection
from ascribe_hooks.core.glance_search import mentioning
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.references import files_by_owner, links_of, references_in, references_of
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Role, Search, Syntax
from ascribe_hooks.model.references import Link, Status
from ascribe_hooks.repo import paths


@lru_cache(maxsize=4)
def reach_of(change: Change) -> frozenset[str] | None:
    """None for every file."""
    if not change.paths:
        return frozenset()
    if _alters_every_meaning(change):
        return None
    found = _search(change, _searches(change))
    if found is None:
        return None
    for collection in (*collections_of(change.before), *collections_of(change.after)):
        found.update(collection.affected(change))
    return frozenset(found | change.paths)


@lru_cache(maxsize=4)
def _searches(change: Change) -> list[tuple[Syntax, Search]]:
    return [(syntax, syntax.search(change)) for syntax in _syntaxes(change)]


def may_take_names_away(change: Change) -> bool:
    """Whether some path, route or id from before the change may be gone."""
    return bool(change.paths) and any(
        search.everything or search.reshaped or not change.added.issuperset(search.targets)
        for _, search in _searches(change)
    )


def unsettled_files(change: Change) -> set[str] | None:
    """Those in which a reference may have lost its target, or lead to another; None for all. Most commits have none."""
    if (reach := reach_of(change)) is None:
        return None
    reshuffled = [page for page in change.edited_pages if _may_be_reshuffled(change, page)]
    if reshuffled or change.removed or change.new_pages or reach != change.paths or may_take_names_away(change):
        pointing = _search(change, [(syntax, Search(reshaped=reshuffled)) for syntax in _syntaxes(change)])
        return None if pointing is None else pointing | reach
    found = set[str]()
    for owner, files in files_by_owner(change.after, change.paths).items():
        references_of(owner).prepare(files)
        found.update(path for path in files if any(_newly_fails(change, path, link) for link in links_of(owner, path)))
    return found


def _newly_fails(change: Change, path: str, link: Link) -> bool:
    if link.resolution.found or link.resolution.status is Status.UNVERIFIABLE:
        return False
    was = references_in(change.before, path).resolve(path, link.reference)
    return was.status is not link.resolution.status or link.reference.text not in change.before.file(path).text


def _may_be_reshuffled(change: Change, page: str) -> bool:
    """Whether an id may name another section now: the ids differ, or two sections have each lost most of their text."""
    old, new = (references_in(state, page).syntaxes for state in (change.before, change.after))
    for views in {(old[kind].outlines, new[kind].outlines) for kind in old.keys() & new.keys()}:
        old_ids, new_ids = ([heading.id for heading in view.outline(page)] for view in views)
        if old_ids != new_ids:
            return True
        if len(old_ids) > 1:
            pairs = zip(*(_lines_by_section(view, page) for view in views), strict=True)
            if sum(_is_other_text(*pair) for pair in pairs) > 1:
                return True
    return False


def _is_other_text(old: set[str], new: set[str]) -> bool:
    return old != new and 2 * sum(map(len, old & new)) <= sum(map(len, old))


def _lines_by_section(view: Outlines, page: str) -> list[set[str]]:
    lines, starts = view.state.file(page).lines, [heading.line for heading in view.outline(page)]
    return [set(lines[start : end - 1]) - {""} for start, end in pairwise([*starts, len(lines) + 1])]


def _syntaxes(change: Change) -> Iterator[Syntax]:
    for collection in (*collections_of(change.before), *collections_of(change.after)):
        yield from references_of(collection).syntaxes.values()


def _search(change: Change, searches: Iterable[tuple[Syntax, Search]]) -> set[str] | None:
    files, words, words_before_fragment = set[str](), set[str](), set[str]()
    for syntax, search in searches:
        if search.everything:
            return None
        files.update(search.files)
        for targets, wanted in ((search.targets, words), (search.reshaped, words_before_fragment)):
            for target in targets:
                if (found := syntax.words_for(target)) is None:
                    return None
                wanted.update(found)
    if words or words_before_fragment:
        # They are few, and have no glance. A list of globs says for itself when a change reaches it.
        syntaxes = references_of(plain_collection(change.after)).syntaxes.values()
        files.update(path for one in syntaxes if one.role is not Role.SCOPE for path in one.other_files())
    return files | mentioning(change.after, words) | mentioning(change.after, words_before_fragment, by_fragment=True)


def _alters_every_meaning(change: Change) -> bool:
    return (
        change.before.settings != change.after.settings
        or _collections_of(change.before) != _collections_of(change.after)
        or any(_redirects_paths(change, path) or _stops_ignoring(change, path) for path in change.paths)
    )


def _collections_of(state: State) -> list[tuple[str, str]]:
    return [(collection.layout, collection.root) for collection in collections_of(state)]


def _redirects_paths(change: Change, path: str) -> bool:
    """Whether a symlink or a submodule came or went, or a symlink turned, so paths through it mean something else."""
    snapshots = change.before.snapshot, change.after.snapshot
    if all(snapshot.is_submodule(path) for snapshot in snapshots):
        return False
    return any(path in snapshot and not snapshot.is_file(path) for snapshot in snapshots)


def _stops_ignoring(change: Change, path: str) -> bool:
    """Whether a .gitignore may cover less than it did. Only adding plain lines is sure not to."""
    if paths.name(path) != ".gitignore":
        return False
    old, new = (set(state.file(path).lines) - {""} for state in (change.before, change.after))
    return not old <= new or any(line.startswith("!") for line in new)
