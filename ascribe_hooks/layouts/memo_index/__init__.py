"""memo-index: line-anchored claims about source files, verified with no model."""

from ascribe_hooks.core.layout import Layout
from ascribe_hooks.layouts.knowledge import secret_stored
from ascribe_hooks.layouts.memo_index import rules
from ascribe_hooks.layouts.memo_index.memos import MemoIndex, MemoSources
from ascribe_hooks.layouts.memo_index.questions import unsettled_claims

LAYOUT = Layout(
    MemoIndex,
    (MemoSources,),
    (
        rules.claims_invalid,
        rules.claims_source_missing,
        rules.claims_stale,
        rules.claim_unfounded,
        rules.claims_index,
        secret_stored,
    ),
    questions=[unsettled_claims],
    is_prose=False,
)
