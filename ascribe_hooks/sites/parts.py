"""Which lines of a file an include brings."""

import re
from collections.abc import Sequence

from ascribe_hooks.formats.markdown import forms


def lines_brought(form: str, part: str, lines: Sequence[str]) -> range | None:
    """Line numbers from 1. None where we can't tell."""
    if form == forms.MYST_INCLUDE:
        return _myst_lines(part, lines)
    if numbers := re.fullmatch(r":(\d{0,9})(:?)(\d{0,9})|\{(\d{0,9}),(\d{0,9})\}", part):
        first, last = numbers[1] or numbers[4], numbers[3] or numbers[5]
        if form == forms.MDBOOK_INCLUDE and not numbers[2]:
            last = first
        return range(int(first or 1), int(last or len(lines)) + 1)
    name = re.escape(part[1:])
    if form == forms.SNIPPET:
        return _between(lines, rf"8<-+ *\[ *start *: *{name} *\]", rf"8<-+ *\[ *end *: *{name} *\]")
    if form == forms.MDBOOK_INCLUDE:
        return _between(lines, rf"ANCHOR: *{name}(?![\w-])", rf"ANCHOR_END: *{name}(?![\w-])")
    return _between(lines, rf"#region +{name}(?![\w-])", rf"#endregion(?: +{name}(?![\w-])| *-->)")


def _between(lines: Sequence[str], opening: str, closing: str) -> range | None:
    first = next((number for number, line in enumerate(lines, 1) if re.search(opening, line)), None)
    if first is None:
        return None
    ends = (number for number, line in enumerate(lines[first:], first + 1) if re.search(closing, line))
    return range(first + 1, next(ends, len(lines) + 1))


def _myst_lines(part: str, lines: Sequence[str]) -> range | None:
    first, end = 1, len(lines) + 1
    for option in part.splitlines():
        key, _, value = (text.strip(" \"'") for text in option.partition(":"))
        holding = (number for number, line in enumerate(lines, 1) if value in line and number >= first)
        if key in ("start-line", "end-line") and re.fullmatch(r"\d{1,9}", value):
            first, end = (int(value) + 1, end) if key == "start-line" else (first, int(value) + 1)
        elif key in ("start-after", "end-before") and (number := next(holding, None)):
            first, end = (number + 1, end) if key == "start-after" else (first, number)
        else:
            return None
    return range(first, end)
