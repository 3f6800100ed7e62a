"""The cells of grid tables and simple tables. Each is a small document of its own."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from ascribe_hooks.formats.rst.lines import Line, column_width

GRID_TOP = re.compile(r"\+-[-+]+-\+\Z")
SIMPLE_BORDER = re.compile(r"=++(?: ++=++)++\Z")
_RULE = re.compile(r"[-= ]++\Z")


def _columns(line: Line) -> Sequence[int]:
    """The column at which each character stands, and that at which the line ends."""
    if line.text.isascii():
        return range(line.indent, line.indent + len(line.text) + 1)
    return list(accumulate(map(column_width, line.text), initial=line.indent))


def _in_cell(row: Line, first: int, last: int, columns: Sequence[int]) -> Line:
    piece = row.part(first, last)
    return piece._replace(indent=columns[piece.start - row.start])


def grid_end(lines: Sequence[Line], top: int) -> int:
    end = top + 1
    while end < len(lines) and lines[end].text.startswith(("+", "|")) and lines[end].indent == lines[top].indent:
        end += 1
    return end


def grid_cells(rows: Sequence[Line]) -> list[list[Line]]:
    """A cell goes on for as long as the same two walls enclose it, and no rule lies between them."""
    corners: set[int] = set()
    cells: list[list[Line]] = []
    still_open: dict[tuple[int, int], list[Line]] = {}
    for row in rows:
        columns = _columns(row)
        corners.update(columns[corner.start()] for corner in re.finditer(r"\+(?=[-=])|(?<=[-=])\+", row.text))
        walls = [wall.start() for wall in re.finditer(r"[|+]", row.text) if columns[wall.start()] in corners]
        above, still_open = still_open, {}
        for left, right in pairwise(walls):
            if not (row.text[left] == "+" and _RULE.match(row.text[left + 1 : right])):
                key = columns[left], columns[right]
                if key not in above:
                    cells.append([])
                still_open[key] = above.get(key, cells[-1])
                still_open[key].append(_in_cell(row, left + 1, right, columns))
    return cells


def simple_end(lines: Sequence[Line], top: int) -> int:
    """After its third border, or one that a blank line follows."""
    borders = 1
    for at in range(top + 1, len(lines)):
        if SIMPLE_BORDER.match(lines[at].text) and lines[at].indent == lines[top].indent:
            borders += 1
            if borders == 3 or at + 1 == len(lines) or not lines[at + 1].text:
                return at + 1
    return len(lines)


def simple_cells(rows: Sequence[Line]) -> Iterator[list[Line]]:
    """A line whose first column is empty continues the row above."""
    starts = [rows[0].indent + column.start() for column in re.finditer("=+", rows[0].text)]
    cells: dict[int, list[Line]] = {}
    for row in rows[1:]:
        if row.text and row.indent < starts[1]:
            yield from cells.values()
            cells = {}
        if not row.text:
            for cell in cells.values():
                cell.append(row)
        elif not _RULE.match(row.text):
            columns = _columns(row)
            cuts = {bisect_left(columns, start): start for start in starts[: bisect_left(starts, columns[-1])]}
            # Text that runs through a gap spans both columns.
            kept = [cut for cut in cuts if not cut or row.text[cut - 1] == " "]
            for first, last in pairwise([*kept, len(row.text)]):
                cells.setdefault(cuts[first], []).append(_in_cell(row, first, last, columns))
    yield from cells.values()
