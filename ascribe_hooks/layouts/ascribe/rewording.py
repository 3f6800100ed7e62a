"""The sentence that a memo's quote most likely became."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from ascribe_hooks.layouts.ascribe.content import Content
from ascribe_hooks.layouts.ascribe.source import Leaf, collapse
from ascribe_hooks.model.references import Target
from ascribe_hooks.text.secrets import without_secrets
from ascribe_hooks.text.sentences import sentences

_LEAST_LIKENESS = 65  # of 100
_LEAST_LIKENESS_ELSEWHERE = 80  # outside the memo's section
_LONGEST = 300  # characters compared and shown


class Sentence(NamedTuple):
    line: int  # of its block
    text: str


def likely_rewording(content: Content, target: Target, quote: str) -> Sentence | None:
    quote, leaves = collapse(quote)[:_LONGEST], content.source(target.path).leaves
    if target.heading is None:
        return _nearest(quote, leaves, _LEAST_LIKENESS)
    heading = content.outline(target.path)[target.heading]
    own = [leaf for leaf in leaves if heading.line <= leaf.line <= heading.last_line]
    return _nearest(quote, own, _LEAST_LIKENESS) or _nearest(quote, leaves, _LEAST_LIKENESS_ELSEWHERE)


def _nearest(quote: str, leaves: Sequence[Leaf], least: int) -> Sentence | None:
    def likeness(sentence: Sentence) -> float:
        # A quote may be part of a sentence, but a short sentence that is part of the quote says little.
        compare = fuzz.partial_ratio if len(sentence.text) > len(quote) else fuzz.ratio
        return max(compare(quote, sentence.text), fuzz.token_sort_ratio(quote, sentence.text))

    best = max(_passages(leaves, quote), key=likeness, default=None)
    return best if best and likeness(best) >= least else None


def _passages(leaves: Sequence[Leaf], quote: str) -> Iterator[Sentence]:
    """Each run of as many sentences as the quote has."""
    length = len(list(sentences(quote)))
    for leaf in leaves:
        texts = [text for _, text in sentences(leaf.text)]
        for first in range(max(1, len(texts) - length + 1)):
            text = " ".join(texts[first : first + length])
            yield Sentence(leaf.line, text if len(text) <= _LONGEST else f"{without_secrets(text)[:_LONGEST]}…")
