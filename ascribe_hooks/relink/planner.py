"""Decides which references to rewrite, and to what. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from collections.abc import Collection as Some
from functools import cached_property
from typing import TYPE_CHECKING

from ascribe_hooks.core.broken_by_change import Broken, broken_by_change
from ascribe_hooks.core.change import change_between
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.reach import pointing_into, reach_of
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.model.references import Link, Reference
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.relink import older, own_rewrites, reaims, recent
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.outcome import DECLINED, NO_RECORD, TOO_SHALLOW, Original, Outcome
from ascribe_hooks.relink.spelling import pointed_at
from ascribe_hooks.relink.step import Step, Successor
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
        return outcomes + self._plan_loose()

    def _plan_loose(self) -> list[Outcome]:
        state = self._state
        broken_loose = [one for step in self._steps for one in broken_by_change(step.change)]
        if self._repairs_old and self._trail:
            from ascribe_hooks.relink.stale import broken_in_history

            broken_loose += broken_in_history(state, self._trail())
        by_path: dict[str, dict[Reference, Broken]] = defaultdict(dict)
        for one in broken_loose:
            by_path[one.path].setdefault(one.link.reference, one)
        outcomes: list[Outcome] = []
        for path in sorted({*by_path, *filter(state.is_checked, self._own_rewrites)}):
            links = [one.link for one in by_path[path].values() if one.treatment.is_rewritten]
            links += (link for link in self._loose_that_we_wrote(path) if link.reference not in by_path[path])
            # Where there is no successor, a rule says so.
            outcomes += (one for one in self.plan_file(state.owner(path), state.file(path), links) if one.new)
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
            occurrence = Occurrence(owner, file, reference, resolution, is_older)
            if not occurrence.syntax.is_rewritten:
                continue
            if original := self._before_ours(file.path, reference):
                outcome = self._follow_again(occurrence, original)
            else:
                outcome = self._reaim(occurrence) if resolution.found else self._repair(occurrence)
            if outcome and not is_suppressed(owner.suppressions(file), DECLINED, reference.line):
                outcomes.append(outcome._replace(original=self._original(file.path, (original or reference).text)))
        return outcomes

    # Our own uncommitted rewrites

    @property
    def _start(self) -> str | None:
        return self._steps[0].change.before.snapshot.commit if self._steps else None

    @cached_property
    def _own_rewrites(self) -> dict[str, dict[str, set[str]]]:
        """By path, each original text and what we have written in its place."""
        git = self._state.snapshot.git
        by_path: dict[str, dict[str, set[str]]] = {}
        for one in own_rewrites.recall(git, self._start) if git else []:
            by_path.setdefault(one.path, {}).setdefault(one.original, set()).add(one.written)
        return by_path

    def _original(self, path: str, text: str) -> Original | None:
        written = self._own_rewrites.get(path, {}).get(text, ())
        return Original(self._start, text, frozenset(written)) if self._start else None

    def _before_ours(self, path: str, reference: Reference) -> Reference | None:
        """What a reference was when the change started, if it is we who have rewritten it since."""
        if not any(reference.text in written for written in self._own_rewrites.get(path, {}).values()):
            return None
        old = self._steps[0].authored.as_it_was(path, reference)
        return old if old and reference.text in self._own_rewrites[path].get(old.text, ()) else None

    def _loose_that_we_wrote(self, path: str) -> list[Link]:
        if path not in self._own_rewrites or path not in self._steps[0].change.paths:
            return []
        references = self._state.owner(path).references
        ours = (one for one in references.find_loose(self._state.file(path)) if self._before_ours(path, one))
        return [Link(reference, references.resolve(path, reference)) for reference in ours]

    def _follow_again(self, occurrence: Occurrence, original: Reference) -> Outcome | None:
        as_it_was = occurrence.reference._replace(text=original.text)
        now = occurrence.syntax.resolve(occurrence.file.path, as_it_was)
        explanation = recent.explain(self._steps[0], occurrence._replace(reference=as_it_was, now=now))
        if not (explanation and (target := explanation.successor.target)):
            return None if occurrence.now.found else self._repair(occurrence)
        if not occurrence.now.found:
            reason = explanation.successor.reason or "the change that it followed was undone"
            return pointed_at(occurrence, explanation._replace(successor=Successor(target, reason)), target)
        # If the original would hold again and this resolves too, the author may have chosen it since.
        if target == occurrence.now.target or (now.found and now.target == target):
            return None
        outcome = pointed_at(occurrence, explanation, target)
        return outcome and outcome._replace(reaimed=True)

    # Any other reference

    def _repair(self, occurrence: Occurrence) -> Outcome | None:
        """For a reference that doesn't resolve."""
        explanation = self._explain(occurrence)
        if explanation and explanation.successor.target:
            return pointed_at(occurrence, explanation, explanation.successor.target)
        if explanation and explanation.held:
            return occurrence.left(explanation.successor.reason, explanation.successor.candidates, explanation.commit)
        if self._repairs_old and occurrence.now.dangling and not occurrence.now.doubt:
            git = self._state.snapshot.git
            return occurrence.left(TOO_SHALLOW if git and git.shallow else NO_RECORD)
        return None

    def _explain(self, occurrence: Occurrence) -> Explanation | None:
        in_change = recent.in_the_change(self._steps, occurrence)
        explanation = in_change.explanation
        # One that is only ambiguous, or out of our sight, is touched only on the change's own proof.
        if not occurrence.now.dangling and not (explanation and explanation.held and explanation.has_successor):
            return None
        use = older.use_of_history(in_change, self._repairs_old)
        if self._trail is None or use is older.HistoryUse.NONE:
            return explanation
        return older.with_history(self._trail(), occurrence, explanation, use, self._repairs_old)

    def _reaim(self, occurrence: Occurrence) -> Outcome | None:
        """For a reference that resolves, perhaps no longer to what it meant."""
        if not (explanation := reaims.misled(self._steps, occurrence)):
            return None
        successor = explanation.successor
        if successor.target is None:
            other = "section" if occurrence.now.fragment else "file"
            return occurrence.left(f"{successor.reason}; this now leads to another {other}", successor.candidates)
        if self._trail and not self._repairs_old and (commit := self._trail().last_edit(explanation.was.target.path)):
            explanation = explanation._replace(commit=commit.id)
        outcome = pointed_at(occurrence, explanation, successor.target)
        return outcome and outcome._replace(reaimed=True)
