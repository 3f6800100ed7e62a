"""Carries out a plan of rewrites, and records what became of each. The command and the hooks share it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output import rewrites as output
from ascribe_hooks.output import screen
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.relink import own_rewrites
from ascribe_hooks.relink.editing import FileEdit, prepare_edits, repaired
from ascribe_hooks.relink.outcome import NO_RECORD, TOO_SHALLOW, Outcome
from ascribe_hooks.repo import disk
from ascribe_hooks.repo.repository import Repository

_MOST_UNTRACED_NAMED = 10


@dataclass
class Repairs:
    is_written: bool  # False for a dry run
    planned: dict[str, list[Outcome]] = field(default_factory=dict)  # by path, the outcomes whose fix is to be made
    edits: list[FileEdit] = field(default_factory=list)
    left: list[Outcome] = field(default_factory=list)
    # Files that needed no writing, because an edit that isn't staged has already changed the references.
    unstaged: list[str] = field(default_factory=list)
    # Of those, the ones whose edit is set aside just now, and is the repair and nothing else.
    repaired_aside: set[str] = field(default_factory=set)
    waiting: list[str] = field(default_factory=list)  # not written, because other edits to them are set aside
    failure: CannotRun | None = None

    @property
    def rewrites(self) -> list[Outcome]:
        return [outcome for edit in self.edits for outcome in edit.rewrites]

    def raise_failure(self) -> None:
        if self.failure:
            raise self.failure


def carry_out(
    repository: Repository, outcomes: Iterable[Outcome], write: bool, set_aside: Mapping[str, str] | None = None
) -> Repairs:
    """A write that fails stops the rest. The caller raises it, once it has told what was done.

    `set_aside` has the files whose unstaged edits are about to be put back, each with the start of the blob id that
    it will then have. A rewrite in one of them could clash with that, so it waits.
    """
    repairs = Repairs(write)
    for outcome in outcomes:
        if outcome.is_chosen:
            repairs.planned.setdefault(outcome.file.path, []).append(outcome)
        else:
            repairs.left.append(outcome)
    obstacles = repository.why_not_rewritable([path for path in repairs.planned if repository.is_on_disk(path)])
    writable, blocked = {}, []
    for path, rewrites in sorted(repairs.planned.items()):
        if path in obstacles:
            repairs.left += (one.left(obstacles[path]) for one in rewrites)
            blocked += rewrites
        elif not set_aside or path not in set_aside:
            writable[path] = rewrites
        elif _would_give(repository, rewrites, set_aside[path]):
            repairs.unstaged.append(path)
            repairs.repaired_aside.add(path)
        else:
            repairs.waiting.append(path)
            blocked += rewrites
    prepared = prepare_edits(repository.root, writable, blocked)
    repairs.left = sorted([*repairs.left, *prepared.left], key=lambda one: (one.file.path, one.reference.start))
    # A rewrite that is neither made nor left has been made, or declined, by an edit on disk.
    settled = {edit.path for edit in prepared.files} | {one.file.path for one in prepared.left}
    repairs.unstaged += sorted((writable.keys() - settled).union(prepared.unstaged))
    if write:
        _write(repository, prepared.files, repairs)
        own_rewrites.remember(repository.git, repairs.rewrites)
    else:
        repairs.edits = prepared.files
    return repairs


def _would_give(repository: Repository, rewrites: Sequence[Outcome], blob_id_start: str) -> bool:
    data = repaired(rewrites)
    return bool(blob_id_start) and data is not None and repository.empty().id_of(data).startswith(blob_id_start)


def _write(repository: Repository, edits: Sequence[FileEdit], repairs: Repairs) -> None:
    for edit in tracked(edits, "Writing files"):
        try:
            if disk.replace(repository.git, edit.path, edit.old, edit.new):
                repairs.edits.append(edit)
            else:
                repairs.left += (
                    one.left("the file was edited while relink ran; run it again") for one in edit.rewrites
                )
        except CannotRun as failure:
            repairs.failure = failure
            return


def _rewrite_records(outcomes: Iterable[Outcome]) -> list[output.Rewrite]:
    return [
        output.Rewrite(
            *_place_of(one), one.new, one.commit, one.reason, one.decline, one.fix.certainty, one.fix.why_unsure
        )
        for one in outcomes
        if one.fix
    ]


def _left_records(outcomes: Iterable[Outcome]) -> list[output.Left]:
    return [
        output.Left(*_place_of(one), one.reason, [one.new], one.commit, one.new, one.fix.why_unsure)
        if one.fix
        else output.Left(*_place_of(one), one.reason, one.candidates, one.commit, None, [])
        for one in outcomes
    ]


def _place_of(outcome: Outcome) -> tuple[str, int, str]:
    return outcome.file.path, outcome.reference.line, outcome.reference.text


def _with_line_before(outcome: Outcome) -> Outcome:
    """An addition as a rewrite of the text before it, so that a program can find `old` on `line`, as for any other."""
    reference = outcome.reference
    if reference.text or not outcome.fix:
        return outcome
    before = outcome.file.data[: reference.start].decode("utf-8-sig", errors="replace")
    start = before.rstrip().rfind("\n") + 1
    widened = reference._replace(text=before[start:], line=before.count("\n", 0, start) + 1)
    return outcome._replace(reference=widened, new=widened.text + outcome.new)


def as_json(repairs: Repairs) -> str:
    rewrites, left = (map(_with_line_before, outcomes) for outcomes in (repairs.rewrites, repairs.left))
    return output.as_json(_rewrite_records(rewrites), _left_records(left))


def rewrite_blocks(repairs: Repairs) -> list[screen.Block]:
    edited = {edit.path for edit in repairs.edits}
    not_staged = [one for path in repairs.unstaged if path not in edited for one in repairs.planned[path]]
    waiting = [one for path in repairs.waiting for one in repairs.planned[path]]
    fates = {
        "Not rewritten yet": waiting,
        "Rewrote" if repairs.is_written else "Would rewrite": repairs.rewrites,
        "Not staged": not_staged,
    }
    return [block for label, some in fates.items() for block in output.rewrite_blocks(label, _rewrite_records(some))]


def left_blocks(left: Sequence[Outcome]) -> list[screen.Block]:
    return output.left_blocks(_left_records(left))


def without_old_typos(left: Sequence[Outcome]) -> list[Outcome]:
    """A repository's many references that git can't explain would bury what relink did."""
    explained = [one for one in left if one.reason not in (NO_RECORD, TOO_SHALLOW)]
    return explained if len(left) - len(explained) > _MOST_UNTRACED_NAMED else list(left)


def fitted(blocks: Sequence[screen.Block], room: int, noun: str) -> list[str]:
    lines, dropped = screen.fit(blocks, room)
    return [*lines, f"And {dropped:,} more {noun}."] if dropped else lines
