"""Whether a reference that still resolves now leads somewhere that its author didn't mean."""

from collections.abc import Sequence

from ascribe_hooks.core.collection import counterpart_in
from ascribe_hooks.core.references import references_of
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.recent import explain
from ascribe_hooks.relink.step import Step, Views


def misled(steps: Sequence[Step], occurrence: Occurrence) -> Explanation | None:
    """What it meant, if that is no longer where it leads."""
    if occurrence.now.by_name:
        return None
    explanations = [explain(step, occurrence) for step in steps]
    if all(_leads_there(occurrence, one) for one in explanations if one):
        return None
    # The first state that has this very reference is the one that it speaks of.
    for step, explanation in zip(steps, explanations, strict=True):
        if occurrence.predates(step):
            return (
                explanation if explanation and explanation.held and _is_astray(step, occurrence, explanation) else None
            )
    return None


def _leads_there(occurrence: Occurrence, explanation: Explanation) -> bool:
    newly_indirect = occurrence.now.indirect and not explanation.was.indirect
    return explanation.successor.target == occurrence.now.target and not newly_indirect


def _is_astray(step: Step, occurrence: Occurrence, explanation: Explanation) -> bool:
    now, successor = occurrence.now.target, explanation.successor.target
    if Doubt.READING_CHANGED in explanation.successor.doubts and not explanation.successor.reason:
        return False  # it still works and nothing moved, as when a version is cut
    if successor is None or (Doubt.JUDGEMENT in explanation.successor.doubts and not occurrence.now.indirect):
        return _leads_to_something_older(step, occurrence, explanation)
    # An anchor that the author left behind is as good as the old target.
    is_stand_in = now.path == successor.path and bool(now.anchor or successor.anchor)
    return not (is_stand_in or _leads_there(occurrence, explanation))


def _leads_to_something_older(step: Step, occurrence: Occurrence, explanation: Explanation) -> bool:
    """Its own target is gone. A new one that took the name may be meant to replace it; an older one can't be."""
    if explanation.was.target.path in step.change.replaced:
        return step.change.old_path(occurrence.now.target.path) is not None
    now, old_owner = occurrence.now.target, counterpart_in(step.change.before, occurrence.owner)
    if not old_owner or explanation.was.target.path != now.path or now.heading is None:
        return False
    views = Views(references_of(old_owner).syntax(occurrence.reference).outlines, occurrence.syntax.outlines)
    return now.heading in step.kept_in(views, now.path).values()
