"""Which lines of a file an include brings, and whether the part that it names is there."""

import re
from collections.abc import Sequence

from ascribe_hooks.formats.markdown import forms

# How each generator marks the start and the end of a part, whose name stands for NAME.
_MARKS = {
    forms.SNIPPET: (r"8<-+ *\[ *start *: *NAME *\]", r"8<-+ *\[ *end *: *NAME *\]"),
    forms.MDBOOK_INCLUDE: (r"ANCHOR:\s*NAME(?![\w-])", r"ANCHOR_END:\s*NAME(?![\w-])"),
    forms.VITEPRESS_INCLUDE: (r"\b[Rr]egion +NAME(?![\w-])", r"#endregion(?: +NAME(?![\w-])| *-->)"),
}
_TEXT_OPTIONS = ("start-after", "end-before", "start-at", "end-at")


def part_names(form: str, part: str) -> list[str]:
    """The anchor, region or section that an include asks for, or the texts that it starts and ends at."""
    if form in _MARKS:
        return re.findall(r"\A[:#](?!\d+(?![\w-]))(\w[\w-]*+)", part)
    return [value for key, value in _options(part) if key in _TEXT_OPTIONS and value]


def has_part(form: str, name: str, text: str) -> bool:
    return name in text and (form not in _MARKS or bool(re.search(_marks(form, name)[0], text)))


def _marks(form: str, name: str) -> list[str]:
    return [mark.replace("NAME", re.escape(name)) for mark in _MARKS[form]]


def _options(part: str) -> list[tuple[str, str]]:
    pairs = (option.partition(":") for option in part.splitlines())
    return [(key.strip(), value.strip(" \"'")) for key, _, value in pairs]


def lines_brought(form: str, part: str, lines: Sequence[str]) -> range | None:
    """Line numbers from 1. None where we can't tell."""
    if form not in _MARKS:
        return _lines_by_options(part, lines)
    if numbers := re.fullmatch(r":(\d{0,9})(:?)(\d{0,9})|\{(\d{0,9}),(\d{0,9})\}", part):
        first, last = numbers[1] or numbers[4], numbers[3] or numbers[5]
        if form == forms.MDBOOK_INCLUDE and not numbers[2]:
            last = first
        return range(int(first or 1), int(last or len(lines)) + 1)
    names = part_names(form, part)
    return _between(lines, *_marks(form, names[0])) if names else None


def _between(lines: Sequence[str], opening: str, closing: str) -> range | None:
    first = next((number for number, line in enumerate(lines, 1) if re.search(opening, line)), None)
    if first is None:
        return None
    ends = (number for number, line in enumerate(lines[first:], first + 1) if re.search(closing, line))
    return range(first + 1, next(ends, len(lines) + 1))


def _lines_by_options(part: str, lines: Sequence[str]) -> range | None:
    first, end = 1, len(lines) + 1
    for key, value in _options(part):
        holding = (number for number, line in enumerate(lines, 1) if value in line and number >= first)
        if key in ("start-line", "end-line") and re.fullmatch(r"\d{1,9}", value):
            first, end = (int(value) + 1, end) if key == "start-line" else (first, int(value) + 1)
        elif key in ("start-after", "end-before") and (number := next(holding, None)):
            first, end = (number + 1, end) if key == "start-after" else (first, number)
        else:
            return None
    return range(first, end)
