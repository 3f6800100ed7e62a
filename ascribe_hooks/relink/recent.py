"""Whether the change at hand broke a reference. No history is read here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.references import references_in
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import Resolution, Status, Target
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.step import Step, Successor, Views
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.changes import alters_sites, rerouted


class Recent(NamedTuple):
    """What the change at hand says of a reference that doesn't resolve."""

    explanation: Explanation | None
    was_broken_before: bool = False  # it was there, and it didn't hold


def in_the_change(steps: Sequence[Step], occurrence: Occurrence) -> Recent:
    """The first step is from where the change starts; the others are from what it merged in."""
    if not steps:
        return Recent(None)
    first = explain(steps[0], occurrence)
    if not (first and first.held) and occurrence.predates(steps[0]):
        return Recent(first, was_broken_before=True)
    merged_in = (explain(step, occurrence) for step in steps[1:])
    return Recent(first or next(filter(None, merged_in), None))


def explain(step: Step, occurrence: Occurrence) -> Explanation | None:
    """What the reference meant before a step, and what the step made of that."""
    if not step.change.paths:
        return None
    path, old_view = occurrence.file.path, None
    for home in _old_homes(step, occurrence):
        old_references = references_in(step.change.before, home)
        was = old_references.resolve(home, occurrence.reference)
        if was.status is Status.AMBIGUOUS and occurrence.doubts:
            was = _one_of_those_renamed_alike(step, was)
        if occurrence.had_a_target(was):
            views = Views(old_references.syntax(occurrence.reference).outlines, occurrence.syntax.outlines)
            old_view, successor = views.old, step.follow(views, was.target, occurrence.quote)
        elif was.status is Status.UNVERIFIABLE and (moved := step.follow_into_submodule(was.target)):
            successor = moved
        elif was.status is Status.UNVERIFIABLE and was.target.path and home != path and occurrence.now.dangling:
            successor = Successor(was.target)  # it is out of our sight, so only the reference can have moved
        else:
            continue
        has_moved = home != path and references_in(step.change.before, path).resolve(path, occurrence.reference) != was
        if not successor.reason:
            successor = of_a_target_that_stayed(successor, step.change, home if has_moved else None)
        return Explanation(was, successor, old_view=old_view)
    return None


def of_a_target_that_stayed(successor: Successor, change: Change, written_in: str | None) -> Successor:
    """Either the reference has moved, from `written_in`, or the sites' settings gave it another meaning."""
    is_rerouted = not written_in or (successor.target and successor.target.path in rerouted(change))
    if is_rerouted and alters_sites(change):
        return successor._replace(doubts=successor.doubts | {Doubt.READING_CHANGED})
    return successor._replace(reason=f"the reference was written in {written_in}") if written_in else successor


def _one_of_those_renamed_alike(step: Step, was: Resolution) -> Resolution:
    """A name that fitted several files follows them, if most of those that moved have the same new one."""
    by_new_name = defaultdict(list)
    for choice in was.choices:
        if (new := step.change.new_path(choice)) and new != choice:
            by_new_name[paths.name(new)].append(choice)
    most = max(by_new_name.values(), key=len, default=[])
    is_clear = 2 * len(most) > sum(map(len, by_new_name.values()))
    return was._replace(status=Status.FOUND, target=Target(most[0]), indirect=True) if is_clear else was


def _old_homes(step: Step, occurrence: Occurrence) -> Iterator[str]:
    """The files in which a reference may have been written, the likeliest first."""
    path = occurrence.file.path
    old_path = step.change.old_path(path) or path
    yield old_path
    if occurrence.now.found:
        return
    if path != old_path:
        yield path  # at the page's new place, for a target's old one
    if cut_from := step.authored.cut_from(path, occurrence.reference.text):
        yield cut_from
