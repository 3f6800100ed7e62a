"""The later hooks: relink once git has merged, rebased, picked or switched."""

import json
import os
from collections.abc import Iterator, Sequence

from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.hooks import frameworks, operations
from ascribe_hooks.hooks.operations import Operation
from ascribe_hooks.output import screen
from ascribe_hooks.output.terminal import safe
from ascribe_hooks.relink import repairs as repairing
from ascribe_hooks.relink import saved_files, scopes
from ascribe_hooks.relink.next_steps import Relink, next_steps
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.repairs import Repairs
from ascribe_hooks.relink.staging import Staging, amount, commit_lines
from ascribe_hooks.repo.git import RAW_DIFF, Git
from ascribe_hooks.repo.repository import Repository

# The last operation that needed repairs. Running the hook by hand makes those that had to wait, or were undone.
_LAST_OPERATION = "last-operation.json"


def run(workspace: Workspace, hook: str, stage: str | None, arguments: Sequence[str]) -> None:
    """Only a plain hook is told its `stage`."""
    repository = workspace.repository
    git = repository.git
    resumed = None
    if stage is None:
        stage, arguments = frameworks.stage_and_arguments()
        if stage == "post-commit" and "GIT_INDEX_FILE" not in os.environ:  # git sets it, so this is a run by hand
            resumed = _last_operation(git)
    if not (operation := resumed or operations.just_ended(git, stage, arguments)):
        return
    state = workspace.state(repository.index if operation.is_squash else repository.head)
    if not (outcomes := _plan(workspace, state, operation)):
        return

    write = bool(resumed) or operation.only_personal or state.settings.after_merge == "rewrite"
    autostashed = _autostashed(git)
    repairs = repairing.carry_out(repository, outcomes, write, frameworks.set_aside(git) | autostashed)
    for line in _what_happened(repairs, is_by_hand=bool(resumed)):
        print(line)
    relink = Relink.since(frameworks.program_like_the_hook(state), operation.bases or [git.head or "HEAD"])
    for line in next_steps(repository, relink, repairs.left, after_others=bool(repairs.planned)):
        print(line)
    if repairs.planned and not operation.is_switch:
        saved_files.write(git, _LAST_OPERATION, json.dumps([git.head, *operation]).encode())
    if repairs.waiting:
        print(frameworks.why_waiting(repairs.waiting, "Git" if autostashed else frameworks.name()))
    if repairs.waiting or (repairs.edits and not write):
        print(f"To make the repairs, and keep your edits: {frameworks.run_by_hand(hook, 'post-merge')}")
    else:
        for line in _ways_out(repository, hook, repairs, operation):
            print(line)
    repairs.raise_failure()


def _last_operation(git: Git) -> Operation | None:
    try:
        head, *fields = json.loads(saved_files.read(git, _LAST_OPERATION) or "")
        operation = Operation(*fields)
    except (ValueError, TypeError):
        return None
    is_same_branch = git.ask("merge-base", "--end-of-options", str(head), "HEAD") == head
    return operation if is_same_branch else None


def _plan(workspace: Workspace, state: State, operation: Operation) -> list[Outcome]:
    if operation.is_squash:
        return scopes.plan_staged(workspace)
    personal = scopes.plan_personal_since(workspace, operation.bases, with_history=not operation.is_switch)
    if operation.is_switch:
        # Every switch to a branch that lacks a memo's page would say so again.
        return [one for one in personal if one.is_chosen and one.file.path not in state.snapshot]
    if operation.only_personal:
        return personal
    return scopes.planner_for(workspace, state, operation.bases, ["HEAD"]).plan() + personal


def _autostashed(git: Git) -> dict[str, str]:
    """The files that git is about to restore from an autostash, each with its blob id there."""
    if not (stash := operations.autostash(git)):
        return {}
    fields = git.run("diff-tree", "-r", *RAW_DIFF, f"{stash}^", stash).split("\0")
    files = {}
    for record, path in zip(fields[::2], fields[1::2], strict=False):
        _old_mode, _new_mode, _old_blob, files[path], _status = record.split(" ")
    return files


def _what_happened(repairs: Repairs, is_by_hand: bool) -> Iterator[str]:
    yield from repairing.fitted(repairing.left_blocks(repairs.left), screen.HALF, "are left")
    yield from repairing.fitted(repairing.rewrite_blocks(repairs), screen.HALF, "rewrites")
    if not repairs.edits:
        return
    if not repairs.is_written:
        yield f"Relink would rewrite {amount(repairs)}."
    elif all(rewrite.is_personal for rewrite in repairs.rewrites):
        yield f"Rewrote {amount(repairs)}."
    else:
        yield f"Rewrote {amount(repairs)}, and staged none."
        if framework := frameworks.name():
            outcome = "The repair worked." if is_by_hand else "The repair worked, and so did your git command."
            yield f'{framework} shows "Failed" for any hook that changes a file. {outcome}'


def _ways_out(repository: Repository, hook: str, repairs: Repairs, operation: Operation) -> Iterator[str]:
    staging = Staging(repository, repairs)
    if staging.outside_checkout:
        commands = f"{staging.checkout_command()} && {frameworks.run_by_hand(hook, 'post-merge')}"
        yield f"To make the repairs outside the sparse checkout too: {commands}"
        return
    if staging.patched:
        names = screen.short_list([safe(path) for path in staging.patched])
        yield f"Your own edits to {names} stay as they are: no command below stages or drops them."
    yield from commit_lines(repository, staging, on_their_own=not operation.is_squash)
    if command := staging.restore_command():
        yield f"Or, if a colleague has pushed the same fix, drop yours before you pull: {command}"
