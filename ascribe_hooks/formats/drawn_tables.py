"""Text whose columns are drawn: grid and simple tables, and titles with an underline."""

import re

from ascribe_hooks.model.fixes import Edit

_REACH = 4000  # bytes: how far from a cell its table's rule may be
_GRID_RULE = re.compile(r"^[ \t#/*]*+(?:\+[-=:+]{3,}\+|[┌├└╔╠╚][─═┬┼┴╦╬╩]{3,}.)[ \t\r]*+$", re.MULTILINE)
_SIMPLE_RULE = re.compile(r"^[ \t]*+={2,}+(?: ++={2,}+)++[ \t\r]*+$", re.MULTILINE)
_UNDERLINE = re.compile(r"([-=~^\"'`#*+])\1{2,}+[ \t\r]*+$", re.MULTILINE)
_GAP_BEFORE_A_WALL = re.compile(r" *+(?=[|│║])")
_GAP_BEFORE_A_COLUMN = re.compile(r" {2,}+(?=\S)")


def fitted(data: bytes, edit: Edit, has_underlines: bool = False) -> Edit | None:
    """The edit, taking or giving the blanks that keep a table's columns in place. None if there are too few."""
    before, old, after = (
        data[start:end].decode(errors="surrogateescape")
        for start, end in (
            (max(0, edit.start - _REACH), edit.start),
            (edit.start, edit.end),
            (edit.end, edit.end + _REACH),
        )
    )
    if not (growth := len(edit.text) - len(old)):
        return edit
    opening, (rest, _, below) = before.rpartition("\n")[2], after.partition("\n")
    if has_underlines and (underline := _UNDERLINE.match(below)):
        return edit if len(f"{opening}{edit.text}{rest}".rstrip()) <= len(underline[0].rstrip()) else None
    above = re.split(r"\n[ \t\r]*+\n", before)[-1]
    if rest.rstrip().endswith(("|", "│", "║")) and _GRID_RULE.search(above):
        gap = _GAP_BEFORE_A_WALL.search(rest)
    elif _SIMPLE_RULE.search(before) and _SIMPLE_RULE.search(after):
        gap = _GAP_BEFORE_A_COLUMN.search(rest)
    else:
        gap = None
    if gap is None:
        return edit
    if len(gap[0]) - growth < min(len(gap[0]), 1):
        return None
    taken = len(rest[: gap.end()].encode(errors="surrogateescape"))
    return edit._replace(end=edit.end + taken, text=edit.text + rest[: gap.start()] + " " * (len(gap[0]) - growth))
