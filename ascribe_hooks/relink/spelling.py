"""The new text of a reference. A syntax only proposes spellings; each is resolved again before it is taken."""

from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.outcome import Outcome

_STAYED = "its target is where it was, but can no longer be named this way"


def pointed_at(occurrence: Occurrence, explanation: Explanation, target: Target) -> Outcome | None:
    """The rewrite, or why there can be none. None if the reference is best as it is."""
    was, reason, commit = explanation.was, explanation.successor.reason, explanation.commit
    for page in (was.target.path, target.path):
        if occurrence.owner.snapshot.is_in_conflict(page):
            return occurrence.left(f"{page} has a conflict; resolve it and `git add` it first")
    text = _spelling(occurrence, was, target)
    if text == occurrence.reference.text or (text is None and occurrence.now.found):
        return None
    if text is None:
        reason = f"{reason}; no link from this page can reach it" if reason else _STAYED
        return occurrence.left(reason, [occurrence.syntax.outlines.describe(target)], commit)
    return Outcome(occurrence.owner, occurrence.file, occurrence.reference, text, reason or _STAYED, commit=commit)


def _spelling(occurrence: Occurrence, was: Resolution, target: Target) -> str | None:
    syntax, path, reference = occurrence.syntax, occurrence.file.path, occurrence.reference
    for text in syntax.spellings(path, reference, was, target):
        proposed = syntax.resolve(path, reference._replace(text=text))
        is_guessed_id = proposed.fragment != was.fragment and not syntax.outlines.is_id_certain(target)
        is_doubted = is_guessed_id or (proposed.found and proposed.doubt is Doubt.UNSEEN)
        if _is_as_good(proposed, was, target) and (text == reference.text or not is_doubted):
            return text
    return None


def _is_as_good(proposed: Resolution, was: Resolution, target: Target) -> bool:
    if proposed.target.path != target.path or (proposed.indirect and not was.indirect):
        return False
    if not was.found:
        return proposed.found or proposed.status is was.status
    # An anchor and a heading with the same id stand for each other.
    is_same_id = bool(proposed.fragment and (proposed.target.anchor or target.anchor))
    return proposed.found and (proposed.target == target or is_same_id)
