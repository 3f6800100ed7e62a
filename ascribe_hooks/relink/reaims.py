"""Whether a reference that still resolves now leads somewhere that its author didn't mean."""

from collections.abc import Sequence

from ascribe_hooks.relink.recent import explain
from ascribe_hooks.relink.step import Step, Views
from ascribe_hooks.relink.subject import Explanation, Subject


def misled(steps: Sequence[Step], subject: Subject) -> Explanation | None:
    """What it meant, if that is no longer where it leads."""
    explanations = [explain(step, subject) for step in steps]
    if all(_leads_there(subject, one) for one in explanations if one):
        return None
    # The first state that has this very reference is the one that it speaks of.
    for step, explanation in zip(steps, explanations, strict=True):
        if subject.predates(step):
            return explanation if explanation and explanation.held and _is_astray(step, subject, explanation) else None
    return None


def _leads_there(subject: Subject, explanation: Explanation) -> bool:
    newly_by_fallback = subject.now.by_fallback and not explanation.was.by_fallback
    return explanation.successor.target == subject.now.target and not newly_by_fallback


def _is_astray(step: Step, subject: Subject, explanation: Explanation) -> bool:
    now, successor = subject.now.target, explanation.successor.target
    if successor is None:
        return _leads_to_something_older(step, subject, explanation)
    # An anchor that the author left behind is as good as the old target.
    is_stand_in = now.path == successor.path and bool(now.anchor or successor.anchor)
    return not (is_stand_in or _leads_there(subject, explanation))


def _leads_to_something_older(step: Step, subject: Subject, explanation: Explanation) -> bool:
    """Its own target is gone. A new one that took the name may be meant to replace it; an older one can't be."""
    if explanation.was.target.path in step.change.shifted:
        return step.change.old_path(subject.now.target.path) is not None
    now, old_owner = subject.now.target, step.change.before.counterpart(subject.owner)
    if not old_owner or explanation.was.target.path != now.path or now.heading is None:
        return False
    views = Views(old_owner.references.syntax(subject.reference).outlines, subject.syntax.outlines)
    return now.heading in step.kept_in(views, now.path).values()


def is_reshuffled(step: Step, page: str) -> bool:
    """Whether an id on an edited page may now name another section."""
    old, new = (state.owner(page).references.syntaxes for state in (step.change.before, step.change.after))
    for views in {Views(old[kind].outlines, new[kind].outlines) for kind in old.keys() & new.keys()}:
        old_ids, new_ids = ([heading.id for heading in view.outline(page)] for view in views)
        if old_ids != new_ids:
            return True
        if old_ids and step.kept_in(views, page) != {position: position for position in range(len(old_ids))}:
            return True
    return False
