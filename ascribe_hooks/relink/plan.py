"""Decides which references to rewrite, and to what. Nothing here writes."""

from collections.abc import Callable, Iterable, Sequence
from collections.abc import Collection as Some
from typing import TYPE_CHECKING

from ascribe_hooks.core.change import change_between
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.reach import pointing_into, reach_of
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.model.references import Link
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.relink import older, reaims, recent
from ascribe_hooks.relink.outcome import DECLINED, NO_RECORD, TOO_SHALLOW, Outcome
from ascribe_hooks.relink.spelling import pointed_at
from ascribe_hooks.relink.step import Step
from ascribe_hooks.relink.subject import Explanation, Subject
from ascribe_hooks.repo.facts import File

if TYPE_CHECKING:
    from ascribe_hooks.relink.trail import Trail


class Planner:
    def __init__(
        self,
        state: State,
        baselines: Sequence[State],
        trail: "Callable[[], Trail] | None" = None,
        repairs_old: bool = False,
    ) -> None:
        """The first baseline is where the change at hand starts; the others are what it merged in."""
        self._state, self._trail, self._repairs_old = state, trail, repairs_old
        self._steps = [Step(change_between(baseline, state)) for baseline in baselines]

    def plan(self) -> list[Outcome]:
        outcomes = []
        for owner, files in self._state.by_owner(None if self._repairs_old else self._concerned()).items():
            owner.references.prepare(files)
            for path in tracked(files, "Following references"):
                outcomes += self.plan_file(owner, self._state.file(path), owner.links(path))
        return outcomes

    def _concerned(self) -> Some[str] | None:
        """The files in which the change may have broken or re-aimed a reference; None for all."""
        step = self._steps[0]
        if (reach := reach_of(step.change)) is None:
            return None
        reshuffled = [page for page in step.change.edited_pages if reaims.is_reshuffled(step, page)]
        pointing = pointing_into(step.change, reshuffled)
        return None if pointing is None else reach | pointing

    def plan_file(
        self, owner: Collection, file: File, links: Iterable[Link], is_older: Callable[[Link], bool] | None = None
    ) -> list[Outcome]:
        """For a file outside git, `is_older` says whether a reference was written before the change."""
        outcomes = []
        for reference, resolution in links:
            subject = Subject(owner, file, reference, resolution, is_older)
            if not subject.syntax.is_rewritten:
                continue
            outcome = self._reaim(subject) if resolution.found else self._repair(subject)
            if outcome and not is_suppressed(owner.suppressions(file), DECLINED, reference.line):
                outcomes.append(outcome)
        return outcomes

    def _repair(self, subject: Subject) -> Outcome | None:
        """For a reference that doesn't resolve."""
        explanation = self._explain(subject)
        if explanation and explanation.successor.target:
            return pointed_at(subject, explanation, explanation.successor.target)
        if explanation and explanation.held:
            return subject.left(explanation.successor.reason, explanation.successor.candidates, explanation.commit)
        if self._repairs_old and subject.now.dangling and not subject.now.doubtful:
            git = self._state.snapshot.git
            return subject.left(TOO_SHALLOW if git and git.shallow else NO_RECORD)
        return None

    def _explain(self, subject: Subject) -> Explanation | None:
        in_change = recent.in_the_change(self._steps, subject)
        explanation = in_change.explanation
        # One that is only ambiguous, or out of our sight, is touched only on the change's own proof.
        if not subject.now.dangling and not (explanation and explanation.held and explanation.has_successor):
            return None
        use = older.use_of_history(in_change, self._repairs_old)
        if self._trail is None or use is older.HistoryUse.NONE:
            return explanation
        return older.with_history(self._trail(), subject, explanation, use, self._repairs_old)

    def _reaim(self, subject: Subject) -> Outcome | None:
        """For a reference that resolves, perhaps no longer to what it meant."""
        if not (explanation := reaims.misled(self._steps, subject)):
            return None
        successor = explanation.successor
        if successor.target is None:
            return subject.left(f"{successor.reason}; this now leads to another section", successor.candidates)
        if self._trail and not self._repairs_old and (commit := self._trail().last_edit(explanation.was.target.path)):
            explanation = explanation._replace(commit=commit.id)
        outcome = pointed_at(subject, explanation, successor.target)
        return outcome and outcome._replace(reaimed=True)
