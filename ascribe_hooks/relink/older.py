"""What history adds to what the change at hand says of a reference that doesn't resolve."""

from enum import Enum
from typing import TYPE_CHECKING

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.references import references_in
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.recent import Recent, of_a_target_that_stayed

if TYPE_CHECKING:
    from ascribe_hooks.relink.trail import Trail


class HistoryUse(Enum):
    NONE = "it isn't read"
    NAME_THE_COMMIT = "it only says which commit was the cause"
    EXPLAIN = "it may give the successor"


def use_of_history(recent: Recent, repairs_old: bool) -> HistoryUse:
    """With `repairs_old`, the change at hand is uncommitted work. Without, history is the commits within the change."""
    if repairs_old:
        held_at_head = recent.explanation is not None and recent.explanation.held
        return HistoryUse.NONE if held_at_head else HistoryUse.EXPLAIN
    if recent.was_broken_before:
        return HistoryUse.NAME_THE_COMMIT if recent.explanation else HistoryUse.NONE
    return HistoryUse.EXPLAIN


def is_settled(recent: Explanation, held_in_history: bool) -> bool:
    """Whether the change's own account stands. History beats it only by knowing when the whole reference held."""
    return recent.has_successor and not recent.successor.doubts and (recent.held or not held_in_history)


def with_history(
    trail: "Trail", occurrence: Occurrence, recent: Explanation | None, use: HistoryUse, repairs_old: bool
) -> Explanation | None:
    origin = trail.origin(occurrence.syntax, occurrence.file.path, occurrence.link)
    if not (origin and occurrence.had_a_target(origin.was)):
        return recent
    commit = origin.commit.id
    if recent and (use is HistoryUse.NAME_THE_COMMIT or is_settled(recent, origin.was.found)):
        return recent if repairs_old else recent._replace(commit=commit)
    successor = trail.follow(occurrence.syntax, origin, occurrence.quote)
    if recent and not successor.target:
        return recent._replace(commit=commit)
    before = trail.state_at(origin.commit.parents[0])
    if not successor.reason:
        written_in = origin.source if origin.source != occurrence.file.path else None
        successor = of_a_target_that_stayed(successor, Change(before, trail.state_at(commit)), written_in)
    old_syntax = references_in(before, origin.source).of_kind(occurrence.reference.kind)
    return Explanation(origin.was, successor, commit, old_syntax.outlines if old_syntax else None)
