"""Cuts a long report down to a number of lines."""

from collections.abc import Sequence
from typing import NamedTuple

HALF = 12  # lines: a report has two lists, and has to fit one screen
_MOST_NAMED = 5
_MOST_ITEMS_WHEN_CUT = 5


class Block(NamedTuple):
    heading: str
    items: list[str]  # may be cut short
    notes: Sequence[str] = ()  # shown whenever the heading is
    stands_for: int = 1  # how many things it tells of, if it has no items

    def lines(self, most_items: int | None = None) -> list[str]:
        items = self.items
        # "and 1 more" would take the very line that it saves.
        if most_items is not None and len(items) > most_items + 1:
            items = [*items[:most_items], f"and {len(items) - most_items:,} more"]
        return [self.heading, *(f"  {line}" for line in (*items, *self.notes))]


def whole(blocks: Sequence[Block]) -> list[str]:
    return [line for block in blocks for line in block.lines()]


def fit(blocks: Sequence[Block], room: int) -> tuple[list[str], int]:
    """At most `room` lines, and how many things those don't even count.

    Each block is shortened before any is dropped. The first is always shown.
    """
    for most_items in (None, *range(_MOST_ITEMS_WHEN_CUT, 0, -1)):
        lines = [line for block in blocks for line in block.lines(most_items)]
        if len(lines) <= room:
            return lines, 0
    lines = []
    for position, block in enumerate(blocks):
        shortest = block.lines(1)
        if lines and len(lines) + len(shortest) > room:
            return lines, sum(len(dropped.items) or dropped.stands_for for dropped in blocks[position:])
        lines += shortest
    return lines, 0


def short_list(names: Sequence[str]) -> str:
    """A few names on one line, and how many others there are."""
    named = ", ".join(names[:_MOST_NAMED])
    return f"{named} and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else named
