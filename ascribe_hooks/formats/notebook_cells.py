"""Where a notebook's cells stand in its JSON."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ascribe_hooks.formats.markdown.page import WHOLE_FILE, Page
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import Locator, decode, with_line_feeds

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_SOURCE = re.compile(rb'"source"\s*+:\s*+(%s|\[(?:\s*+%s\s*+,?)*+\s*+\])' % (_STRING, _STRING))
_PIECE = re.compile(rb"[^\\]++|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_ALL_BUT_LINE_ENDS = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))


class _Source(NamedTuple):
    start: int
    end: int
    is_markdown: bool


def _sources(data: bytes) -> list[_Source]:
    """`json` gives no positions, so each cell's source is the next in the file that has its value."""
    try:
        cells = json.loads(decode(data))["cells"]
        written, found = _SOURCE.finditer(data), []
        for cell in cells:
            match = next(one for one in written if json.loads(one[1]) == cell["source"])
            found.append(_Source(*match.span(1), cell["cell_type"] == "markdown"))
    except (ValueError, LookupError, TypeError, RecursionError, StopIteration):
        raise Unreadable("is not a notebook") from None
    return found


class Cell:
    """The text of a Markdown cell, and the way from its positions to the file's."""

    def __init__(self, data: bytes, source: _Source, lines: Locator, positions: Locator) -> None:
        self._positions = positions
        text = bytearray(b"\n")  # or a cell that opens with a rule would have frontmatter
        self._starts, self._in_file = [0], [(source.start, source.start + 1)]
        for string in re.compile(_STRING).finditer(data, source.start, source.end):
            for piece in _PIECE.finditer(data, string.start() + 1, string.end() - 1):
                self._starts.append(len(text))
                self._in_file.append(piece.span())
                is_escape = piece[0].startswith(b"\\")
                text += json.loads(b'"%s"' % piece[0]).encode(errors="replace") if is_escape else piece[0]
        self.text = bytes(text)
        line_starts = [0, *(end.end() for end in re.finditer(b"\n", with_line_feeds(self.text)))]
        self._lines = [lines.line(self._start(offset)) for offset in line_starts]

    def _start(self, offset: int) -> int:
        piece = bisect_right(self._starts, offset) - 1
        return self._in_file[piece][0] + offset - self._starts[piece]

    def _end(self, offset: int) -> int:
        piece = bisect_right(self._starts, offset - 1)
        ends_piece = offset == (self._starts[piece] if piece < len(self._starts) else len(self.text))
        return self._in_file[piece - 1][1] if ends_piece else self._start(offset)

    def line(self, number: int) -> int:
        return self._lines[min(number, len(self._lines)) - 1] if number != WHOLE_FILE else WHOLE_FILE

    def placed(self, reference: Reference) -> Reference:
        """Its text stays as the cell has it, without JSON's escapes."""
        start = self._start(reference.start)
        line, column = self._positions.at(start)
        return reference._replace(line=line, column=column, start=start, end=self._end(reference.end))

    def page(self, facts: Page, titles_before: int) -> Page:
        return facts._replace(
            references=[*map(self.placed, facts.references)],
            titles=[title._replace(line=self.line(title.line)) for title in facts.titles],
            suppressions=[(rule, self.line(line)) for rule, line in facts.suppressions],
            includes=[one._replace(start=self._start(one.start), line=self.line(one.line)) for one in facts.includes],
            labels=[
                one._replace(
                    line=self.line(one.line), heading=None if one.heading is None else titles_before + one.heading
                )
                for one in facts.labels
            ],
        )


def markdown_cells(data: bytes) -> Iterator[Cell]:
    # One for lines and one for references, since a locator that goes back reads the whole file again.
    lines, positions = Locator(data), Locator(data)
    for source in _sources(data):
        if source.is_markdown:
            yield Cell(data, source, lines, positions)


def only_sources(data: bytes) -> bytes:
    """With blanks in the place of outputs and metadata, which nobody wrote."""
    try:
        sources = _sources(data)
    except Unreadable:
        return b""
    kept = bytearray(data.translate(_ALL_BUT_LINE_ENDS))
    for start, end, _ in sources:
        kept[start:end] = data[start:end]
    return bytes(kept)


def only_code(data: bytes) -> bytes:
    """The code cells as a program, with each character where it stands in the file."""
    try:
        sources = _sources(data)
    except Unreadable:
        return b""
    kept = bytearray(b" " * len(data))
    for start, end, is_markdown in sources:
        for string in () if is_markdown else re.compile(_STRING).finditer(data, start, end):
            code = re.sub(rb"\\(.)", lambda escape: b" \n" if escape[1] == b"n" else b" " + escape[1], string[0][1:-1])
            kept[string.start() + 1 : string.end()] = code + b"\n"
    return bytes(kept)
