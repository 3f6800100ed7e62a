"""The new text of a reference. A syntax only proposes spellings; each is resolved again before it is taken."""

from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.subject import Explanation, Subject

_STAYED = "its target is where it was, but can no longer be named this way"


def pointed_at(subject: Subject, explanation: Explanation, target: Target) -> Outcome | None:
    """The rewrite, or why there can be none. None if the reference is best as it is."""
    was, reason, commit = explanation.was, explanation.successor.reason, explanation.commit
    for page in (was.target.path, target.path):
        if subject.owner.snapshot.is_in_conflict(page):
            return subject.left(f"{page} has a conflict; resolve it and `git add` it first")
    text = _spelling(subject, was, target)
    if text == subject.reference.text or (text is None and subject.now.found):
        return None
    if text is None:
        reason = f"{reason}; no link from this page can reach it" if reason else _STAYED
        return subject.left(reason, [subject.syntax.outlines.describe(target)], commit)
    return Outcome(subject.owner, subject.file, subject.reference, text, reason or _STAYED, commit=commit)


def _spelling(subject: Subject, was: Resolution, target: Target) -> str | None:
    syntax, path, reference = subject.syntax, subject.file.path, subject.reference
    for text in syntax.spellings(path, reference, was, target):
        if _is_as_good(syntax.resolve(path, reference._replace(text=text)), was, target):
            return text
    return None


def _is_as_good(proposed: Resolution, was: Resolution, target: Target) -> bool:
    if proposed.target.path != target.path or (proposed.by_fallback and not was.by_fallback):
        return False
    if not was.found:
        return proposed.found or proposed.status is was.status
    # An anchor and a heading with the same id stand for each other.
    is_same_id = bool(proposed.fragment and (proposed.target.anchor or target.anchor))
    return proposed.found and (proposed.target == target or is_same_id)
