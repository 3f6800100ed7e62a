"""A fix, the doubts that it may have, and the one decision that follows from them."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Literal, NamedTuple

Certainty = Literal["sure", "likely"]


class Doubt(Enum):
    """Why a fix isn't sure. Each value is what the user is told."""

    MAY_BE_NO_REFERENCE = "it may not be a reference"
    MAY_NOT_FIT = "the new text may not fit there"
    READING_CHANGED = "our reading changed, and the target didn't"
    UNSEEN = "we can't see how it is published"
    JUDGEMENT = "the successor is a judgement"
    NEVER_HELD = "it never held"
    AUTHORS_WORDS = "it changes the author's words"
    ADDS = "it adds something"


Doubts = frozenset[Doubt]
NO_DOUBT: Doubts = frozenset()


def doubts_of(*found: Doubt | None) -> Doubts:
    return frozenset(filter(None, found))


def certainty_of(doubts: Iterable[Doubt]) -> Certainty:
    """Hooks make a sure fix, and a person a likely one. Nothing else decides that."""
    return "likely" if any(doubts) else "sure"


class Edit(NamedTuple):
    """New text for a span of a file. An empty span inserts."""

    path: str
    start: int  # byte offsets
    end: int
    text: str


class Span(NamedTuple):
    """An edit as an editor counts: from 1, in characters, and up to its end."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Fix(NamedTuple):
    """Its edits are made together, or not at all."""

    edits: Sequence[Edit]
    reason: str
    doubts: Doubts = NO_DOUBT

    @property
    def certainty(self) -> Certainty:
        return certainty_of(self.doubts)

    @property
    def is_sure(self) -> bool:
        return self.certainty == "sure"

    @property
    def why_unsure(self) -> list[str]:
        return [doubt.value for doubt in Doubt if doubt in self.doubts]
