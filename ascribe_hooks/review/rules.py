"""What a review adds for every layout whose pages are prose. A layout's own review rules are listed with it."""

from ascribe_hooks.review import ageing, contradictions, drift, gaps

RULES = (drift.symbol_missing, drift.source_changed, ageing.page_decayed, ageing.marker_unresolved, gaps.link_suggested)
QUESTIONS = (contradictions.contradictions,)
