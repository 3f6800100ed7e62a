"""What a hook has to know about pre-commit, prek and lefthook, when one of them runs it."""

import os
import re
import shlex
import sys
import time
from collections.abc import Sequence

from ascribe_hooks.core.state import State
from ascribe_hooks.output.screen import short_list
from ascribe_hooks.output.terminal import safe
from ascribe_hooks.repo.git import Git

# The process id of the run that made it ends the name of each patch.
_PATCH_NAME = re.compile(r"(?:patch)?\d+-(\d+)(?:\.patch)?")
_NEW_BLOB = re.compile(rb"^index [0-9a-f]+\.\.([0-9a-f]+)", re.MULTILINE)
# Old patches are kept, and process ids are used again. A first run may spend minutes on installing hooks.
_OLDEST_PATCH_SECONDS = 3600


def name() -> str | None:
    """The command of pre-commit or prek, if one of them is running this hook."""
    if "PRE_COMMIT" not in os.environ:
        return None
    return "prek" if "PREK_HOOK_STAGE" in os.environ or sys.prefix.startswith(_home("prek")) else "pre-commit"


def stage_and_arguments() -> tuple[str, list[str]]:
    """Git's name for a later hook, and its arguments, from what pre-commit and prek put in the environment."""
    variable = os.environ.get
    if squashed := variable("PRE_COMMIT_IS_SQUASH_MERGE"):
        return "post-merge", ["1" if squashed in ("1", "true") else "0"]
    if rewriter := variable("PRE_COMMIT_REWRITE_COMMAND"):
        return "post-rewrite", [rewriter]
    if kind := variable("PRE_COMMIT_CHECKOUT_TYPE"):
        return "post-checkout", [variable("PRE_COMMIT_FROM_REF", ""), variable("PRE_COMMIT_TO_REF", ""), kind]
    return "post-commit", []


def _home(framework: str) -> str:
    """Where it keeps its patches, and the environments that it installs hooks in."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    chosen = os.environ.get("PREK_HOME" if framework == "prek" else "PRE_COMMIT_HOME")
    return os.path.realpath(os.path.expanduser(chosen or os.path.join(cache, framework)))


def our_program() -> str:
    """How the user can run ascribe-hooks. Someone who has only pre-commit doesn't have it on PATH."""
    import shutil

    found, framework = shutil.which("ascribe-hooks"), name()
    if not found:
        return safe(f"{shlex.quote(sys.executable)} -m ascribe_hooks")
    if framework and os.path.realpath(found).startswith(_home(framework) + os.sep):
        return safe(shlex.quote(found))
    return "ascribe-hooks"


def program_like_the_hook(state: State) -> str:
    """`our_program`, leaving the files that pre-commit keeps from the hook."""
    return f"env PRE_COMMIT=1 {our_program()}" if state.excluded_by_pre_commit else our_program()


def run_by_hand(hook: str, stage: str | None = None) -> str:
    """The command that runs a hook with every unstaged edit in its place."""
    if not (framework := name()):
        return f"{our_program()} hook {hook}"
    command = f"{framework} run {hook} --all-files"
    return f"{command} --hook-stage {stage}" if stage else command


def why_waiting(paths: Sequence[str], holder: str | None) -> str:
    names = short_list([safe(path) for path in paths])
    return (
        f"{holder or 'lefthook'} has set aside your unstaged edits to {names}, and a rewrite now could clash with them."
    )


def set_aside(git: Git) -> dict[str, str]:
    """The files whose unstaged edits are hidden while the hooks run, each with the start of its real blob id.

    If a rewrite clashed with one, pre-commit would undo every rewrite. If it didn't, `git add` would stage the edit.
    """
    if not (patch := _patch_in_use(git)):
        return {}
    with open(patch, "rb") as file:
        sections = re.split(rb"^diff --git ", file.read(), flags=re.MULTILINE)[1:]
    records = git.ask("apply", "--numstat", "-z", patch).split("\0")[:-1]
    files = {}
    for record, section in zip(records, sections, strict=False):
        _added, _deleted, path = record.split("\t", 2)
        new_blob = _NEW_BLOB.search(section)
        files[path] = new_blob[1].decode() if new_blob else ""
    return files


def _patch_in_use(git: Git) -> str | None:
    if not (framework := name()):
        patch = os.path.join(git.common_dir, "info", "lefthook-unstaged.patch")
        return patch if "GIT_INDEX_FILE" in os.environ and os.path.isfile(patch) else None
    folder = os.path.join(_home(framework), "patches") if framework == "prek" else _home(framework)
    if not os.path.isdir(folder):
        return None
    for file_name in sorted(os.listdir(folder), reverse=True):  # they start with the time
        if parts := _PATCH_NAME.fullmatch(file_name):
            patch, maker = os.path.join(folder, file_name), int(parts[1])
            if time.time() - os.path.getmtime(patch) > _OLDEST_PATCH_SECONDS:
                return None
            # A shell or a launcher may stand between us and pre-commit. Another repository's run may be going on too.
            if maker == os.getppid() or (_is_running(maker) and _fits_the_index(git, patch)):
                return patch
    return None


def _fits_the_index(git: Git, patch: str) -> bool:
    return bool(git.ask("apply", "--cached", "--check", "--numstat", "--whitespace=nowarn", patch))


def _is_running(process: int) -> bool:
    if sys.platform == "win32":  # where any signal would end it
        import subprocess

        listed = subprocess.run(
            ["tasklist", "/NH", "/FO", "CSV", "/FI", f"PID eq {process}"], capture_output=True, check=False
        )
        return b'"%d"' % process in listed.stdout
    try:
        os.kill(process, 0)  # this sends nothing
    except (OSError, OverflowError):
        return False
    return True
