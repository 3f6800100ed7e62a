"""Checks that need history or the clock, and questions that no program can settle."""

from ascribe_hooks.review import ageing, decisions, drift, gaps

SUGGESTIONS = (gaps.page_wanted, gaps.link_suggested)
# In the order in which they are worth acting on.
RULES = (
    drift.symbol_missing,
    decisions.decision_outdated,
    drift.source_changed,
    drift.memo_drifted,
    ageing.item_done,
    ageing.page_decayed,
    ageing.marker_unresolved,
    ageing.item_stale,
    ageing.draft_stale,
    *SUGGESTIONS,
)
NEED_HISTORY = (
    drift.symbol_missing,
    drift.source_changed,
    drift.memo_drifted,
    ageing.marker_unresolved,
    ageing.item_stale,
    ageing.draft_stale,
)
