"""Decides which references to rewrite, and to what. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Collection as Some
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ascribe_hooks.core.broken_by_change import Broken, broken_by_change
from ascribe_hooks.core.change import change_between
from ascribe_hooks.core.collection import Collection, is_checked, is_checked_page, owner_of
from ascribe_hooks.core.reach import unsettled_files
from ascribe_hooks.core.references import files_by_owner, links_of, references_in, references_of
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import LooseSyntax
from ascribe_hooks.model.fixes import NO_DOUBT, Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import Link, Reference, Status
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.relink import older, own_rewrites, reaims, recent
from ascribe_hooks.relink.fixing import may_be_made, with_its_text, without_overlaps
from ascribe_hooks.relink.link_texts import retitled
from ascribe_hooks.relink.never_held import guessed
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.outcome import NO_RECORD, TOO_SHALLOW, Original, Outcome
from ascribe_hooks.relink.rule_fixes import plan_rule_fixes
from ascribe_hooks.relink.step import Step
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
        older_trail: "Callable[[], Trail] | None" = None,
    ) -> None:
        """The first baseline is where the change at hand starts; the others are what it merged in.

        `older_trail` has the history from before the change, for a reference that the change added.
        """
        self.state, self._baselines, self._repairs_old = state, baselines, repairs_old
        self._trail, self._older_trail = trail, older_trail
        self._steps = [Step(change_between(baseline, state)) for baseline in baselines]

    def plan(self, for_likely: bool = False) -> list[Outcome]:
        """`for_likely`: search history for what can only have a likely fix, too."""
        outcomes = []
        for owner, files in files_by_owner(self.state, None if self._repairs_old else self._concerned()).items():
            references_of(owner).prepare(files)
            for path in tracked(files, "Following references"):
                outcomes += self.plan_file(owner, self.state.file(path), links_of(owner, path))
        outcomes += self._plan_loose(for_likely)
        return without_overlaps(outcomes + (plan_rule_fixes(self.state, self._baselines) if self._baselines else []))

    def _plan_loose(self, for_likely: bool) -> list[Outcome]:
        state = self.state
        broken = [one for step in self._steps for one in broken_by_change(step.change)]
        if self._repairs_old and self._trail:
            from ascribe_hooks.relink.stale import broken_in_history

            broken += broken_in_history(state, self._trail(), for_likely)
        by_path: dict[str, dict[Reference, Broken]] = defaultdict(dict)
        for one in broken:
            by_path[one.path].setdefault(one.link.reference, one)
        outcomes: list[Outcome] = []
        for path in sorted({*by_path, *filter(partial(is_checked, state), self._own_rewrites)}):
            links = [one.link for one in by_path[path].values()]
            links += (link for link in self._loose_that_we_wrote(path) if link.reference not in by_path[path])
            doubts = {reference: one.doubts for reference, one in by_path[path].items()}
            planned = self.plan_file(owner_of(state, path), state.file(path), links, doubts=doubts)
            # Where there is no successor, a rule says so.
            outcomes += (one for one in planned if one.fix)
        return outcomes

    def _concerned(self) -> Some[str] | None:
        """None for every file."""
        change = self._steps[0].change
        found = unsettled_files(change)
        # What was merged in, and what we wrote earlier, may not be what the change's start had.
        return found | change.paths if found is not None and (self._steps[1:] or self._own_rewrites) else found

    def plan_file(
        self,
        owner: Collection,
        file: File,
        links: Iterable[Link],
        is_older: Callable[[Link], bool] | None = None,
        doubts: Mapping[Reference, Doubts] = {},
    ) -> list[Outcome]:
        """For a file outside git, `is_older` says whether a reference was written before the change."""
        outcomes: list[Outcome] = []
        for reference, resolution in links:
            occurrence = Occurrence(owner, file, reference, resolution, is_older, doubts.get(reference, NO_DOUBT))
            if not occurrence.syntax.is_rewritten:
                continue
            if original := self._before_ours(file.path, reference):
                found = self._follow_again(occurrence, original)
            else:
                found = self._reaim(occurrence) if resolution.found else self._repair(occurrence)
            if not found and resolution.found:
                found = self._retitle(occurrence)
            if found:
                first_text = self._original(file.path, (original or reference).text)
                outcomes += (one._replace(original=first_text) if one.reference.kind else one for one in found)
        return may_be_made(owner, file, outcomes)

    def plan_link_texts(self) -> list[Outcome]:
        """For the links that the change has already pointed at their targets' new places."""
        state = self.state
        pages = filter(partial(is_checked_page, state), sorted(self._steps[0].change.paths))
        outcomes = []
        for owner, file in ((owner_of(state, page), state.file(page)) for page in pages):
            links = (link for link in links_of(owner, file.path) if link.resolution.found)
            found = [one for link in links for one in self._retitle(Occurrence(owner, file, *link))]
            outcomes += may_be_made(owner, file, found)
        return outcomes

    def _retitle(self, occurrence: Occurrence) -> list[Outcome]:
        path, reference = occurrence.file.path, occurrence.reference
        if not (self._steps and path in self._steps[0].change.paths and not occurrence.is_older):
            return []
        old = self._steps[0].authored.as_it_was(path, reference)
        if old is None or old.text == reference.text:
            return []
        as_it_was = occurrence._replace(reference=reference._replace(text=old.text))
        meant = recent.explain(self._steps[0], as_it_was)
        if not (meant and meant.held and meant.old_view and meant.successor.target == occurrence.now.target):
            return []
        texts = old.text, reference.text
        found = retitled(occurrence, meant.old_view, meant.was.target, occurrence.now.target, texts, NO_DOUBT)
        return [found] if found else []

    # Our own uncommitted rewrites

    @property
    def _start(self) -> str | None:
        return self._steps[0].change.before.snapshot.commit if self._steps else None

    @cached_property
    def _own_rewrites(self) -> dict[str, dict[str, set[str]]]:
        """By path, each original text and what we have written in its place."""
        git = self.state.snapshot.git
        by_path: dict[str, dict[str, set[str]]] = {}
        for one in own_rewrites.recall(git, self._start) if git else []:
            by_path.setdefault(one.path, {}).setdefault(one.original, set()).add(one.written)
        return by_path

    @cached_property
    def _own_texts(self) -> set[tuple[str, str]]:
        """What we have written, each with its file."""
        return {(path, text) for path, own in self._own_rewrites.items() for texts in own.values() for text in texts}

    def _original(self, path: str, text: str) -> Original | None:
        written = self._own_rewrites.get(path, {}).get(text, ())
        return Original(self._start, text, frozenset(written)) if self._start else None

    def _before_ours(self, path: str, reference: Reference) -> Reference | None:
        """What a reference was when the change started, if it is we who have rewritten it since."""
        if (path, reference.text) not in self._own_texts:
            return None
        old = self._steps[0].authored.as_it_was(path, reference)
        return old if old and reference.text in self._own_rewrites[path].get(old.text, ()) else None

    def _loose_that_we_wrote(self, path: str) -> list[Link]:
        if path not in self._own_rewrites or path not in self._steps[0].change.paths:
            return []
        references = references_in(self.state, path)
        ours = (one for one in references.find_loose(self.state.file(path)) if self._before_ours(path, one))
        return [Link(reference, references.resolve(path, reference)) for reference in ours]

    def _follow_again(self, occurrence: Occurrence, original: Reference) -> list[Outcome]:
        as_it_was = occurrence.reference._replace(text=original.text)
        now = occurrence.syntax.resolve(occurrence.file.path, as_it_was)
        explanation = recent.explain(self._steps[0], occurrence._replace(reference=as_it_was, now=now))
        if not (explanation and (target := explanation.successor.target)):
            return [] if occurrence.now.found else self._repair(occurrence)
        # What was only likely the first time is no surer now.
        occurrence = occurrence._replace(doubts=self._doubts_of(occurrence, as_it_was, explanation))
        if not occurrence.now.found:
            reason = explanation.successor.reason or "the change that it followed was undone"
            successor = explanation.successor._replace(reason=reason)
            return with_its_text(occurrence, explanation._replace(successor=successor))
        # If the original would hold again and this resolves too, the author may have chosen it since.
        is_chosen = explanation.successor.doubts or (now.found and now.target == target)
        if target == occurrence.now.target or is_chosen:
            return []
        return _as_reaims(with_its_text(occurrence, explanation))

    def _doubts_of(self, occurrence: Occurrence, as_it_was: Reference, explanation: Explanation) -> Doubts:
        if not isinstance(syntax := occurrence.syntax, LooseSyntax):
            return NO_DOUBT
        change = self._steps[0].change
        old_file = change.before.file(change.old_path(occurrence.file.path) or "")
        original = self._steps[0].authored.as_it_was(occurrence.file.path, occurrence.reference) or as_it_was
        doubts = syntax.doubts_since(old_file, old_file, Link(original, explanation.was))
        return doubts_of(Doubt.MAY_BE_NO_REFERENCE) if doubts is None else doubts

    # Any other reference

    def _repair(self, occurrence: Occurrence) -> list[Outcome]:
        """For a reference that doesn't resolve."""
        in_change = recent.in_the_change(self._steps, occurrence)
        explanation = self._explain(occurrence, in_change)
        if explanation and explanation.successor.target:
            return with_its_text(occurrence, explanation)
        if explanation and explanation.held:
            lost = explanation.successor
            left = occurrence.left(lost.reason, lost.candidates, explanation.commit, explanation.was)
            return [left._replace(is_page_lost=lost.is_page_lost)]
        now = occurrence.now
        if not now.dangling or now.doubt or (in_change.was_broken_before and not self._repairs_old):
            return []
        if guess := guessed(occurrence):
            return [guess]
        if not self._repairs_old:
            return []
        git = self.state.snapshot.git
        left = occurrence.left(TOO_SHALLOW if git and git.shallow else NO_RECORD, was=now)
        return [left._replace(is_page_lost=now.status is Status.NO_FILE)]

    def _explain(self, occurrence: Occurrence, in_change: recent.Recent) -> Explanation | None:
        explanation = in_change.explanation
        # One that is only ambiguous, or out of our sight, is touched only on the change's own proof.
        if not occurrence.now.dangling and not (explanation and explanation.held and explanation.has_successor):
            return None
        use = older.use_of_history(in_change, self._repairs_old)
        if self._trail and use is not older.HistoryUse.NONE:
            explanation = older.with_history(self._trail(), occurrence, explanation, use, self._repairs_old)
        if self._older_trail and not (explanation or in_change.was_broken_before or occurrence.now.doubt):
            return older.with_history(self._older_trail(), occurrence, None, use, repairs_old=True)
        return explanation

    def _reaim(self, occurrence: Occurrence) -> list[Outcome]:
        """For a reference that resolves, perhaps no longer to what it meant."""
        if not (explanation := reaims.misled(self._steps, occurrence)):
            return []
        successor = explanation.successor
        if successor.target is None:
            other = "section" if occurrence.now.fragment else "file"
            reason = f"{successor.reason}; this now leads to another {other}"
            return [occurrence.left(reason, successor.candidates, was=explanation.was)]
        if self._trail and not self._repairs_old and (commit := self._trail().last_edit(explanation.was.target.path)):
            explanation = explanation._replace(commit=commit.id)
        return _as_reaims(with_its_text(occurrence, explanation))


def _as_reaims(outcomes: Iterable[Outcome]) -> list[Outcome]:
    return [one._replace(reaimed=True) if one.reference.kind else one for one in outcomes]
