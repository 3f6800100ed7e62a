"""From what became of a reference's target to the fixes that are offered for it."""

from collections.abc import Sequence

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.relink.link_texts import retitled
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.outcome import DECLINED, Outcome
from ascribe_hooks.relink.spelling import pointed_at
from ascribe_hooks.repo.facts import File


def with_its_text(occurrence: Occurrence, explanation: Explanation) -> list[Outcome]:
    """The reference's fix, and that of its link's text."""
    target = explanation.successor.target
    if not (target and (outcome := pointed_at(occurrence, explanation, target))):
        return []
    if not (outcome.fix and explanation.old_view):
        return [outcome]
    texts = occurrence.reference.text, outcome.new
    text = retitled(occurrence, explanation.old_view, explanation.was.target, target, texts, outcome.fix.doubts)
    return [outcome, text._replace(commit=outcome.commit)] if text else [outcome]


def may_be_made(owner: Collection, file: File, outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Without those that a comment declines, and with no fix that would change how a data file or a program reads."""
    if not outcomes:
        return []
    suppressions = owner.suppressions(file)
    wanted = [one for one in outcomes if not is_suppressed(suppressions, DECLINED, one.reference.line)]
    if is_page(file.path) or not (fixed := [one for one in wanted if one.fix]):
        return wanted  # a page is parsed again when it is written, and an edit of one rarely fails
    from ascribe_hooks.relink.soundness import UNSOUND, sound_part

    sound = set(map(id, sound_part(file, fixed)[1]))
    return [one.left(UNSOUND) if one.fix and id(one) not in sound else one for one in wanted]


def without_overlaps(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """A link's text may be a cited path too, and a rule may offer a reference's own fix. The first is kept."""
    spans, kept = set(), []
    cuts = [one.edit for one in outcomes if one.edit and not one.reference.kind and not one.beside]
    for one in outcomes:
        span = one.file.path, one.reference.start, one.reference.end
        if not one.fix and any(cut.path == span[0] and cut.start < span[2] and span[1] < cut.end for cut in cuts):
            continue  # a rule's fix takes the reference out
        if span not in spans or span[1] == span[2] or (one.fix and len(one.fix.edits) > 1):
            kept.append(one)
        if one.fix:
            spans.add(span)
    return kept
