"""Decides which references to rewrite, and to what. Nothing here writes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, Link
from ascribe_hooks.core.mentions import mentioning
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.model.references import Resolution, Status, Target
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.relink.outcome import DECLINED, NO_RECORD, TOO_SHALLOW, Outcome
from ascribe_hooks.relink.step import Step, Successor, Viewers, describe
from ascribe_hooks.repo.facts import File

if TYPE_CHECKING:
    from ascribe_hooks.relink.trail import Trail

_STAYED = "its target is where it was, but can no longer be named this way"


class _Lead(NamedTuple):
    was: Resolution
    successor: Successor
    commit: str | None = None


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
        self._steps = [Step(Change(baseline, state)) for baseline in baselines]

    def plan(self) -> list[Outcome]:
        outcomes = []
        for owner, pages in self._state.by_keeper(None if self._repairs_old else self._concerned()).items():
            owner.prepare(pages)
            for path in tracked(pages, "Following references"):
                outcomes += self.plan_file(owner, self._state.file(path), owner.links(path))
        return outcomes

    def _concerned(self) -> set[str] | None:
        step = self._steps[0]
        change = step.change
        if change.reach is None:
            return None
        reshuffled = [page for page in change.edited if _is_reshuffled(step, page)]
        return change.reach | mentioning(self._state, reshuffled, by_fragment=True)

    def plan_file(
        self, owner: Collection, file: File, links: Iterable[Link], is_older: Callable[[Link], bool] | None = None
    ) -> list[Outcome]:
        """For a file outside git, `is_older` says whether a reference was written before the change."""
        outcomes = (self._decide(owner, file, link, is_older) for link in links)
        return [
            outcome
            for outcome in outcomes
            if outcome and not is_suppressed(owner.suppressions(file), DECLINED, outcome.reference.line)
        ]

    def _decide(
        self, owner: Collection, file: File, link: Link, is_older: Callable[[Link], bool] | None
    ) -> Outcome | None:
        def predates(step: Step) -> bool:
            if is_older:
                return is_older(link)
            if file.path not in step.change.paths:
                return True
            old = step.authored.pairs(file.path).get(link.reference)
            return old is not None and old.text == link.reference.text

        if link.resolution.found:
            return self._reaim(owner, file, link, predates)
        lead, is_old = None, False  # old: it was already broken before the change
        for step in self._steps:
            lead = self._lead(step, owner, file, link)
            if step is self._steps[0] and not (lead and lead.was.found) and predates(step):
                is_old = True
                break
            if lead:
                break
        if not link.resolution.dangling and not (lead and lead.was.found and lead.successor.target):
            return None
        if self._trail and (self._repairs_old or not is_old or lead):
            lead = self._with_history(owner, file, link, lead, look_further=self._repairs_old or not is_old)
        if lead and lead.successor.target:
            return self._rewrite(owner, file, link, lead, lead.successor.target)
        if lead and lead.was.found:
            return Outcome(
                owner, file, link.reference, None, lead.successor.reason, lead.successor.candidates, lead.commit
            )
        if self._repairs_old and link.resolution.status is not Status.NO_ROUTE:
            git = self._state.snapshot.git
            return Outcome(owner, file, link.reference, None, TOO_SHALLOW if git and git.shallow else NO_RECORD)
        return None

    def _lead(self, step: Step, owner: Collection, file: File, link: Link) -> _Lead | None:
        """What the reference meant before a step, and what became of that."""
        change, now = step.change, link.resolution
        if not change.paths:
            return None
        for source in _old_homes(step, file.path, link):
            if not (old_owner := change.before.owner(source)):
                continue
            was = old_owner.resolve(source, link.reference)
            if was.found or _keeps_its_page(link, was):
                found = step.follow(Viewers(old_owner, owner), was.target, owner.quote(file))
            elif was.status is Status.UNVERIFIABLE and was.target.path and source != file.path and now.dangling:
                found = Successor(was.target)
            else:
                continue
            otherwise = f"it was written in {source}" if source != file.path else _STAYED
            return _Lead(was, found._replace(reason=found.reason or otherwise))
        return None

    def _with_history(
        self, owner: Collection, file: File, link: Link, lead: _Lead | None, look_further: bool
    ) -> _Lead | None:
        """Adds the commit to a lead; with `look_further`, finds a lead where the change at hand gave none."""
        assert self._trail
        if self._repairs_old and lead and lead.was.found:
            return lead  # it held at HEAD, so no commit broke it
        trail = self._trail()
        origin = trail.origin(owner, file.path, link)
        if not (origin and (origin.was.found or _keeps_its_page(link, origin.was))):
            return lead
        if lead and (not look_further or (lead.successor.target and (lead.was.found or not origin.was.found))):
            return lead if self._repairs_old else lead._replace(commit=origin.commit.id)
        found = trail.follow(owner, origin, owner.quote(file))
        if lead and not found.target:
            return lead._replace(commit=origin.commit.id)
        reason = found.reason or f"it was written in {origin.source}"
        return _Lead(origin.was, found._replace(reason=reason), origin.commit.id)

    def _reaim(self, owner: Collection, file: File, link: Link, predates: Callable[[Step], bool]) -> Outcome | None:
        """For a reference that resolves, perhaps no longer to what it meant."""
        now = link.resolution
        leads = [(step, self._lead(step, owner, file, link)) for step in self._steps]
        if all(
            not lead or (lead.successor.target == now.target and now.loosely <= lead.was.loosely) for _, lead in leads
        ):
            return None
        # The first state that has this very reference is the one that it speaks of.
        step, lead = next((pair for pair in leads if predates(pair[0])), (None, None))
        if not (step and lead and lead.was.found):
            return None
        target = lead.successor.target
        if target is None:
            old_owner = step.change.before.counterpart(owner)
            same_page = old_owner and lead.was.target.path == now.target.path and now.target.heading is not None
            if (
                old_owner
                and same_page
                and now.target.heading in step.kept_in(Viewers(old_owner, owner), now.target.path).values()
            ):
                reason = f"{lead.successor.reason}; this now leads to another section"
                return Outcome(owner, file, link.reference, None, reason, lead.successor.candidates)
            return None
        # An anchor that the author left behind, or a README in place of a folder, is as good as the old target.
        is_stand_in = now.target.path == target.path and (now.target.anchor or target.anchor)
        if (target == now.target and now.loosely <= lead.was.loosely) or is_stand_in:
            return None
        commit = self._trail().last_edit(lead.was.target.path) if self._trail and not self._repairs_old else None
        outcome = self._rewrite(owner, file, link, lead._replace(commit=commit and commit.id), target)
        return outcome and outcome._replace(reaimed=True)

    def _rewrite(self, owner: Collection, file: File, link: Link, lead: _Lead, target: Target) -> Outcome | None:
        reference, was = link.reference, lead.was
        for page in filter(self._state.snapshot.is_in_conflict, (was.target.path, target.path)):
            return Outcome(owner, file, reference, None, f"{page} has a conflict; resolve it and `git add` it first")
        for text in owner.spellings(file.path, reference, was, target):
            then = owner.resolve(file.path, reference._replace(text=text))
            if was.found:
                leads_there = then.found and (then.target == target or _is_same_anchor(then, target))
            else:
                leads_there = then.target.path == target.path and (then.found or then.status is was.status)
            if leads_there and then.loosely <= was.loosely:
                if text == reference.text:
                    return None
                return Outcome(owner, file, reference, text, lead.successor.reason, commit=lead.commit)
        if link.resolution.found:
            return None
        reason = lead.successor.reason
        if reason != _STAYED:
            reason += "; it can't be named from here"
        return Outcome(owner, file, reference, None, reason, [describe(owner, target)], lead.commit)


def _old_homes(step: Step, path: str, link: Link) -> Iterator[str]:
    """The pages in which a reference may have been written, the likeliest first."""
    old_path = step.change.old_path(path) or path
    yield old_path
    if not link.resolution.found:
        if path != old_path:
            yield path  # at the page's new place, for a target's old one
        yield from filter(None, [step.authored.cut_from(path, link.reference.text)])


def _is_reshuffled(step: Step, page: str) -> bool:
    """Whether an id on an edited page may now name another section."""
    old, new = step.change.before.owner(page), step.change.after.owner(page)
    if not (old and new):
        return False
    old_ids, new_ids = ([heading.id for heading in owner.outline(page)] for owner in (old, new))
    kept = step.kept_in(Viewers(old, new), page)
    return old_ids != new_ids or any(kept.get(at) != at for at in range(len(old_ids)))


def _keeps_its_page(link: Link, was: Resolution) -> bool:
    """A link whose fragment was already broken still follows its page, or a move would add a finding."""
    return (
        was.status is Status.NO_ANCHOR
        and link.resolution.status is not Status.NO_ANCHOR
        and link.reference.kind != "about"
    )


def _is_same_anchor(then: Resolution, target: Target) -> bool:
    """An anchor and a heading with the same id, in either direction."""
    return then.target.path == target.path and bool(then.target.anchor or target.anchor) and bool(then.fragment)
