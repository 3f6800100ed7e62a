"""`ascribe-hooks relink`, and the parts of it that the hooks share."""

import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ascribe_hooks.commands.workspace import Workspace
from ascribe_hooks.errors import CannotRun
from ascribe_hooks.layouts.state import State
from ascribe_hooks.output import rewrites as output
from ascribe_hooks.output import shell
from ascribe_hooks.output.terminal import count, safe
from ascribe_hooks.progress import tracked
from ascribe_hooks.relink.editing import FileEdit, leave, prepare_edits
from ascribe_hooks.relink.personal import personal_files, plan_personal
from ascribe_hooks.relink.plan import NO_RECORD, TOO_SHALLOW, Outcome, Planner
from ascribe_hooks.repo import disk
from ascribe_hooks.repo.git import Git
from ascribe_hooks.repo.repository import Repository

if TYPE_CHECKING:
    from ascribe_hooks.relink.trail import Trail

_MOST_UNTRACED_NAMED = 10


def run(arguments: Namespace, workspace: Workspace) -> int:
    repository = workspace.repository
    git = repository.git
    if arguments.staged:
        outcomes = plan_staged(workspace)
    elif arguments.since is not None:
        bases = [git.merge_base(arguments.since, "HEAD", "--since")]
        outcomes = planner_for(workspace, workspace.state(repository.work_tree), bases, ["HEAD"]).plan()
        outcomes += plan_personal_since(workspace, bases)
    else:
        outcomes = _plan_everything(workspace)
    done = carry_out(repository, outcomes, write=not arguments.dry_run)
    if arguments.format == "json":
        sys.stdout.write(output.as_json(*done.records()))
    else:
        lines = list(done.lines())
        if arguments.dry_run:
            lines += [line for edit in done.files for line in output.diff_lines(edit.path, edit.old, edit.new)]
        lines += closing_lines(repository, done, "staged" if arguments.staged else "anywhere", not arguments.dry_run)
        if git.shallow and done.left:
            lines.append("This clone is shallow. `git fetch --unshallow` lets relink see older renames.")
        print(*lines or ["Nothing to relink."], sep="\n")
    done.raise_failure()
    return int(arguments.dry_run and bool(done.files))


def trail_of(repository: Repository, state: State, tips: Sequence[str], *limits: str) -> "Callable[[], Trail]":
    """History is read when the first reference needs it, which on most commits is never."""

    @cache
    def trail() -> "Trail":
        from ascribe_hooks.relink.trail import Trail

        return Trail(repository, state, tips, *limits)

    return trail


def planner_for(workspace: Workspace, state: State, bases: Sequence[str], tips: Sequence[str]) -> Planner:
    """For one change: from the bases, through the commits that lead to the tips, to the state."""
    git = workspace.repository.git

    @cache
    def trail() -> "Trail":
        shared = git.ask("merge-base", "--octopus", *bases, *tips).split()
        return trail_of(workspace.repository, state, tips, "--not", *shared)()

    return Planner(state, workspace.at(state, bases), trail if tips else None)


def brought_in(git: Git) -> list[str]:
    """The commits whose work is being merged, picked or squashed into HEAD."""
    names = (git.state_file("MERGE_HEAD") or git.state_file("CHERRY_PICK_HEAD") or "").split()
    names = names or re.findall(r"^commit ([0-9a-f]{40,64})$", git.state_file("SQUASH_MSG") or "", re.MULTILINE)[:1]
    return [commit for commit in map(git.commit_id, names) if commit]


def plan_staged(workspace: Workspace) -> list[Outcome]:
    git = workspace.repository.git
    state = workspace.state(workspace.repository.index)
    if not git.head:
        return []
    others = brought_in(git)
    return planner_for(workspace, state, [git.head, *others], [git.head, *others] if others else []).plan()


def plan_personal_since(workspace: Workspace, bases: Sequence[str], with_history: bool = True) -> list[Outcome]:
    repository = workspace.repository
    committed = workspace.state(repository.head)
    if not any(personal_files(repository, committed)):
        return []
    return plan_personal(repository, committed, planner_for(workspace, committed, bases, ["HEAD"] * with_history))


def _plan_everything(workspace: Workspace) -> list[Outcome]:
    repository = workspace.repository
    state, parents = workspace.state(repository.work_tree), repository.git.parents_to_be()
    if not parents:
        return Planner(state, [state.earlier(repository.index)], repairs_old=True).plan()
    baselines = workspace.at(state, [parents[0], *brought_in(repository.git)])
    outcomes = Planner(state, baselines, trail_of(repository, state, parents), repairs_old=True).plan()
    for_personal = Planner(baselines[0], [], trail_of(repository, baselines[0], parents[:1]), repairs_old=True)
    return outcomes + plan_personal(repository, baselines[0], for_personal)


class Done(NamedTuple):
    files: list[FileEdit]
    left: list[Outcome]
    unstaged: list[str]
    failure: CannotRun | None = None

    def records(self) -> tuple[list[output.Rewrite], list[output.Left]]:
        rewrites = [
            output.Rewrite(
                edit.path, one.reference.line, one.reference.text, one.new or "", one.commit, one.reason, _decline(one)
            )
            for edit in self.files
            for one in edit.rewrites
        ]
        left = [
            output.Left(one.file.path, one.reference.line, one.reference.text, one.reason, one.candidates, one.commit)
            for one in self.left
        ]
        return rewrites, left

    def lines(self) -> Iterator[str]:
        rewrites, left = self.records()
        # A repository's old typos would bury what relink did.
        untraced = [one for one in left if one.reason in (NO_RECORD, TOO_SHALLOW)]
        if len(untraced) > _MOST_UNTRACED_NAMED:
            left = [one for one in left if one.reason not in (NO_RECORD, TOO_SHALLOW)]
            yield f"Left {len(untraced):,} references that git can't explain; `ascribe-hooks check` lists them."
        yield from output.rewrite_lines(rewrites, left)

    def raise_failure(self) -> None:
        if self.failure:
            raise self.failure


def _decline(outcome: Outcome) -> str | None:
    if not outcome.reaimed:
        return None
    in_yaml = outcome.reference.kind == "about" or (
        outcome.reference.kind == "wikilink" and outcome.reference.enclosure
    )
    return "# ascribe-hooks: ignore relink" if in_yaml else "<!-- ascribe-hooks: ignore relink -->"


def carry_out(repository: Repository, outcomes: Iterable[Outcome], write: bool) -> Done:
    """A write that fails stops the rest, and is raised only after what was done has been told."""
    edits = prepare_edits(repository.root, outcomes)
    if not write:
        return Done(*edits)
    done = Done([], edits.left, edits.unstaged)
    for edit in tracked(edits.files, "Writing files"):
        try:
            if disk.replace(repository.git, edit.path, edit.old, edit.new):
                done.files.append(edit)
            else:
                done.left.extend(leave(edit.rewrites, "the file was edited while relink ran; run it again"))
        except CannotRun as failure:
            return done._replace(failure=failure)
    return done


def closing_lines(repository: Repository, done: Done, moment: str, written: bool = True) -> Iterator[str]:
    """What to do next. `moment` is `staged` (before a commit), `merged` (after one) or `anywhere`."""

    def command(start: str, files: Sequence[str]) -> str:
        return safe(shell.command(start, map(repository.from_here, files)))

    if moment == "staged" and done.unstaged:
        yield f"Already edited on disk, and not staged: {command('git add', done.unstaged)}"
    if not done.files:
        return
    amount = f"{count(sum(len(edit.rewrites) for edit in done.files), 'reference')} in {count(len(done.files), 'file')}"
    shared = [edit.path for edit in done.files if not edit.rewrites[0].owner.is_personal(edit.path)]
    if not written:
        yield f"`ascribe-hooks relink` would rewrite {amount}."
        return
    yield f"Rewrote {amount}." + " Nothing is staged." * bool(shared)
    if shared and moment == "staged":
        yield f"To commit, run this and commit again: {command('git add', shared)}"
    elif shared:
        yield f"To commit: {command('git add', shared)} && git commit"
    if shared and moment == "merged":
        yield f"Or, if a colleague has pushed the same fix: {command('git restore', shared)}"
        yield "  (that also drops any other uncommitted edit in those files)"
