"""Carries out a plan of rewrites, and tells the user what was done. The command and the hooks share it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output import rewrites as output
from ascribe_hooks.output import shell
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.output.terminal import count, safe
from ascribe_hooks.relink.editing import FileEdit, leave, prepare_edits
from ascribe_hooks.relink.outcome import NO_RECORD, TOO_SHALLOW, Outcome
from ascribe_hooks.repo import disk
from ascribe_hooks.repo.repository import Repository

_MOST_UNTRACED_NAMED = 10

When = Literal["staged", "merged", "anywhere"]  # before a commit, after a merge, or neither


class Done(NamedTuple):
    files: list[FileEdit]
    left: list[Outcome]
    unstaged: list[str]
    failure: CannotRun | None = None

    def records(self) -> tuple[list[output.Rewrite], list[output.Left]]:
        rewrites = [
            output.Rewrite(
                edit.path, one.reference.line, one.reference.text, one.new or "", one.commit, one.reason, one.decline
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


def carry_out_and_tell(repository: Repository, outcomes: Iterable[Outcome], moment: When, write: bool) -> Done:
    """For the hooks, which have only one format."""
    done = carry_out(repository, outcomes, write)
    for line in (*done.lines(), *closing_lines(repository, done, moment, write)):
        print(line)
    done.raise_failure()
    return done


def closing_lines(repository: Repository, done: Done, moment: When, written: bool = True) -> Iterator[str]:
    """What to do next."""

    def command(start: str, files: Sequence[str]) -> str:
        return safe(shell.command(start, map(repository.from_here, files)))

    if moment == "staged" and done.unstaged:
        yield f"Already edited on disk, and not staged: {command('git add', done.unstaged)}"
    if not done.files:
        return
    amount = f"{count(sum(len(edit.rewrites) for edit in done.files), 'reference')} in {count(len(done.files), 'file')}"
    shared = [edit.path for edit in done.files if not edit.rewrites[0].is_personal]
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
