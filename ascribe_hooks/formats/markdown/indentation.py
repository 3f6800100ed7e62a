"""How much of a line's indentation the parser should see."""

import re
from typing import NamedTuple

from ascribe_hooks.formats.markdown.draft import CUT, Draft

LIST_MARKER = rb"(?:[-+*]|\d{1,9}[.)])[ \t]{1,4}"
_LIST_MARKERS = re.compile(rb"(?:" + LIST_MARKER + rb"){1,8}")
_TAB_STOP = 4


class _Level(NamedTuple):
    column: int  # where its content starts
    removed: int  # how many columns its content loses


def width(margin: bytes) -> int:
    return len(margin.replace(CUT, b"").expandtabs(_TAB_STOP))


class Indentation:
    """The blocks that enclose a line and that only indentation marks."""

    def __init__(self) -> None:
        self._levels = [_Level(0, 0)]

    @property
    def is_nested(self) -> bool:
        return len(self._levels) > 1

    def excess(self, indent: int) -> int:
        """Leave the blocks that a line is outside of, and say how many columns it loses to the rest."""
        while indent < self._levels[-1].column:
            self._levels.pop()
        return self._levels[-1].removed

    def enter_indented_block(self, indent: int) -> None:
        """An admonition or the like starts on this line. Its content lines up with the line itself."""
        self._levels.append(_Level(indent + _TAB_STOP, self._levels[-1].removed + _TAB_STOP))

    def excess_where_never_code(self, indent: int, content: bytes) -> int:
        """As `excess`, but the line keeps only what holds it in its list item."""
        removed = self.excess(indent) + indent - self._levels[-1].column
        if markers := _LIST_MARKERS.match(content):
            self._levels.append(_Level(indent + markers.end(), removed))
        return removed


def dedent(draft: Draft, start: int, margin: bytes, columns: int) -> None:
    """Take up to so many columns off the margin at `start`."""
    kept = max(0, width(margin) - columns)
    stand_in = b" " * kept
    if kept > len(margin):
        stand_in = b"\t" * (kept // _TAB_STOP)
    draft.text[start : start + len(margin)] = stand_in.rjust(len(margin), CUT)
