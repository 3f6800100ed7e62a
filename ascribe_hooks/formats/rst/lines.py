"""Lines, and pieces of lines, that remember where they stand. Offsets count characters."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple


class Line(NamedTuple):
    start: int  # of its text
    indent: int
    text: str  # without the blanks round it

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def part(self, first: int, last: int | None = None) -> "Line":
        """What stands between two positions in its text."""
        piece = self.text[first:last]
        skipped = first + len(piece) - len(piece.lstrip())
        return Line(self.start + skipped, self.indent + skipped, piece.strip())


def lines_of(text: str) -> list[Line]:
    lines, start = [], 0
    for written in text.split("\n"):
        rest = written.lstrip(" \t\f\v\ufeff")
        blanks = len(written) - len(rest)
        indent = len(written[:blanks].lstrip("\ufeff").expandtabs()) if blanks else 0
        lines.append(Line(start + blanks, indent, rest.rstrip()))
        start += len(written) + 1
    return lines


def margin_of(lines: Sequence[Line]) -> int:
    return min((line.indent for line in lines if line.text), default=0)


def column_width(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 0 if unicodedata.combining(character) else 1


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(column_width, text))


class Joined:
    """The text of some lines, and the way from its offsets back to theirs."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self.text = "\n".join([line.text for line in lines])
        self._starts: list[int] = []

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self._offset(start), self._offset(end - 1) + 1

    def _offset(self, offset: int) -> int:
        self._starts = self._starts or [0, *accumulate(len(line.text) + 1 for line in self._lines)]
        number = bisect_right(self._starts, offset) - 1
        return self._lines[number].start + offset - self._starts[number]


class ByteOffsets:
    """Turns offsets in a text into those of its UTF-8. Asked in rising order, it reads the text once."""

    def __init__(self, text: str) -> None:
        self._text, self._is_ascii = text, text.isascii()
        self._characters = self._bytes = 0

    def __call__(self, offset: int) -> int:
        if self._is_ascii:
            return offset
        if offset < self._characters:
            self._bytes -= len(self._text[offset : self._characters].encode())
        else:
            self._bytes += len(self._text[self._characters : offset].encode())
        self._characters = offset
        return self._bytes
