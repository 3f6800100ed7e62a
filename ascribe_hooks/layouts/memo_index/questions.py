"""The question that a review asks about each claim that memo-index couldn't settle."""

from collections.abc import Iterator

from ascribe_hooks.core.rule import Context
from ascribe_hooks.layouts.memo_index.memos import MemoIndex
from ascribe_hooks.model.review import Question, Region
from ascribe_hooks.text.secrets import holds_secret

_MOST_SOURCE_LINES = 80


def unsettled_claims(index: MemoIndex, context: Context) -> Iterator[Question]:
    """Each gives the claim and its lines, and nothing of the memo that could lead whoever answers."""
    for path in index.pages:
        open_claims = [claim for claim in index.memo(path).claims if claim.mark == "NEEDS_AGENT"]
        source, data = index.source_of(path), index.source_bytes(path) if open_claims else None
        if not source or data is None or index.is_stale(path):
            continue
        lines = data.decode(errors="replace").splitlines()
        for claim in open_claims:
            last = min(claim.last, len(lines))
            if 1 <= claim.first <= last and not holds_secret(claim.text):
                text = "\n".join(lines[claim.first - 1 : last])
                shown = text if last - claim.first < _MOST_SOURCE_LINES and not holds_secret(text) else None
                question = f'Do lines {claim.first} to {last} of {source} bear out this claim: "{claim.text}"?'
                # The shortest are the quickest to settle.
                yield Question(
                    "claim", question, [Region(source, claim.first, last, shown)], 1 / (1 + last - claim.first)
                )
