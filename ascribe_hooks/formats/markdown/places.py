"""Spans of a page, before they have lines and columns."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ascribe_hooks.model.references import Reference
from ascribe_hooks.text import destinations
from ascribe_hooks.text.source import Locator, parsed

Span = tuple[int, int]


class Place(NamedTuple):
    """Where a reference is written."""

    start: int
    end: int
    kind: str
    form: str = ""
    quoting: str = ""


class Spans:
    """Answers whether an offset lies in one of some spans that don't overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans)

    def __contains__(self, offset: int) -> bool:
        return self.around(offset) is not None

    def around(self, offset: int) -> Span | None:
        after = bisect_right(self._spans, (offset + 1, 0))
        if after > 0 and offset < self._spans[after - 1][1]:
            return self._spans[after - 1]
        return None


def is_local(destination: str) -> bool:
    return bool(destination) and not (destinations.is_web(destination) or "{{" in destination or "{%" in destination)


def references_at(data: bytes, places: Iterable[Place]) -> list[Reference]:
    """In order. Of two places that overlap, the first counts."""
    positions, references, reached = Locator(data), [], 0
    for start, end, kind, form, quoting in sorted(places):
        if start >= reached:
            references.append(
                Reference(kind, data[start:end].decode(), *positions.at(start), start, end, quoting, form)
            )
            reached = end
    return references


def references_found(data: bytes, find: Callable[[bytes], Iterable[Place]]) -> list[Reference]:
    """None in a file that is unreadable."""
    return parsed(data, lambda text: references_at(text, find(text)), lambda _: [])
