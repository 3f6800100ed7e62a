"""The fix for one reference. A syntax only proposes spellings; each is resolved again before it is taken."""

from collections.abc import Iterator

from ascribe_hooks.core.collection import is_for
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.syntax import LooseSyntax, Role
from ascribe_hooks.formats.drawn_tables import fitted
from ascribe_hooks.formats.table import INCLUDED_TEXT_SUFFIXES, is_prose
from ascribe_hooks.model.fixes import Doubt, Doubts, Edit, Fix, doubts_of
from ascribe_hooks.model.references import Link, Resolution, Status, Target
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.style import example_for

_STAYED = "its target is where it was, but can no longer be named this way"
_UNNAMEABLE = "what it named is still there, but no reference of this kind can lead to it now"
_RELABELLED = "its section has another label now"
_SAFE_ANYWHERE = frozenset("._/-")
_SAFE_IN_PROSE = _SAFE_ANYWHERE.union("@+~%#[]()$")


def pointed_at(occurrence: Occurrence, explanation: Explanation, target: Target) -> Outcome | None:
    """The rewrite, or why there can be none. None if the reference is best as it is."""
    was, successor, syntax = explanation.was, explanation.successor, occurrence.syntax
    for page in (was.target.path, target.path):
        if occurrence.owner.snapshot.is_in_conflict(page):
            return occurrence.left(f"{page} has a conflict; resolve it and `git add` it first")
    if not (was.fragment or syntax.leads_to_sections or was.target.heading is not None):
        target = target._replace(heading=None)
    text, now = next(_spellings(occurrence, explanation, target), (None, None))
    if text is None and target.heading is not None and not (was.fragment or was.target.heading is not None):
        return pointed_at(occurrence, explanation, Target(target.path))  # a toctree, say, names only whole pages
    if text == occurrence.reference.text or (text is None and occurrence.now.found and not successor.is_told):
        return None
    if text is None or now is None:
        reason = f"{successor.reason}; no link from this page can reach it" if successor.reason else _UNNAMEABLE
        return occurrence.left(reason, [syntax.outlines.describe(target)], explanation.commit)
    is_new_id = now.fragment != was.fragment
    is_guessed_id = is_new_id and not syntax.outlines.is_id_certain(now.target)
    heading = now.target.heading if is_new_id else None
    title = "" if heading is None else syntax.outlines.outline(now.target.path)[heading].title
    # An id that is still part of the title is written for a dialect that we don't read here.
    if "{#" in title or (is_guessed_id and "{" in title):
        return occurrence.left(f"{successor.reason}; a build fills in part of that title", [], explanation.commit, was)
    is_unseen = is_guessed_id or (now.found and now.doubt is Doubt.UNSEEN)
    doubts = successor.doubts | doubts_of(was.doubt if was.found else None, Doubt.UNSEEN if is_unseen else None)
    reason = successor.reason or (_RELABELLED if was.by_name else _STAYED)
    outcome = rewritten_as(occurrence, text, reason, doubts)
    return outcome._replace(commit=explanation.commit, was=was)


def rewritten_as(occurrence: Occurrence, text: str, reason: str, doubts: Doubts) -> Outcome:
    """With the doubts that its place adds; or left, if the text can't stand there."""
    owner, file, reference, syntax = occurrence.owner, occurrence.file, occurrence.reference, occurrence.syntax
    if is_for(owner.state, file.path, Purpose.SEALED):
        return occurrence.left("any edit would spoil this file", [text])
    written = Edit(file.path, reference.start, reference.end, syntax.written(file, reference, text))
    if not (edit := fitted(file.data, written, has_underlines=file.path.endswith((".rst", *INCLUDED_TEXT_SUFFIXES)))):
        return occurrence.left("the new text is too long for its cell or its underline", [text])
    doubts |= occurrence.doubts | syntax.doubts_about(file, reference)
    if syntax.role is not Role.ABOUT:
        doubts |= owner.doubts_about_text(file.path)
    if isinstance(syntax, LooseSyntax) and _has_a_new_sign(file.path, syntax.role, reference.text, text):
        doubts |= {Doubt.MAY_NOT_FIT}
    return Outcome(owner, file, reference, reason, Fix([edit], reason, doubts), edit, text)


def _has_a_new_sign(path: str, role: Role, old: str, new: str) -> bool:
    """For a text whose surroundings we don't parse. A URL in a page is encoded, and read again."""
    if is_prose(path) and role is not Role.CITATION:
        return False
    safe = _SAFE_IN_PROSE if is_prose(path) else _SAFE_ANYWHERE
    return not all(sign.isalnum() for sign in set(new) - set(old) - safe)


def _spellings(occurrence: Occurrence, explanation: Explanation, target: Target) -> Iterator[tuple[str, Resolution]]:
    syntax, path, reference, was = occurrence.syntax, occurrence.file.path, occurrence.reference, explanation.was
    if explanation.successor.drops_fragment:
        reference = reference._replace(text=reference.text.partition("#")[0])
        was = was._replace(status=Status.FOUND, fragment="", target=Target(was.target.path))
    own = Link(reference, was)
    for like, as_it_led in filter(None, [example_for(occurrence, own, target), own]):
        for text in syntax.spellings(path, like, as_it_led, target):
            if _is_as_good(proposed := syntax.resolve(path, reference._replace(text=text)), was, target):
                yield text, proposed


def _is_as_good(proposed: Resolution, was: Resolution, target: Target) -> bool:
    if proposed.status is Status.AMBIGUOUS and target.path in proposed.choices and was.target.path in was.choices:
        return True  # it fitted several before, too
    if proposed.target.path != target.path or (proposed.indirect and not was.indirect):
        return False
    if not was.found and target.heading is None:
        return proposed.found or proposed.status is was.status
    # An anchor and a heading with the same id stand for each other.
    is_same_id = bool(proposed.fragment and (proposed.target.anchor or target.anchor))
    return proposed.found and (proposed.target == target or is_same_id)
