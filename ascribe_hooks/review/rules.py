"""What a review adds for every layout whose pages are prose. A layout's own review rules are listed with it."""

from ascribe_hooks.layouts.symbols import symbol_missing
from ascribe_hooks.review import ageing, contradictions, gaps, sources

RULES = (symbol_missing, sources.source_changed, ageing.page_decayed, ageing.marker_unresolved, gaps.link_suggested)
QUESTIONS = (contradictions.contradictions,)
