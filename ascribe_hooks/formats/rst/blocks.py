"""The blocks of a document, found by their marks and their indentation.

docutils gives no columns, and takes each of Sphinx's directives for an error. The tests compare this with it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ascribe_hooks.formats.rst import directives, tables
from ascribe_hooks.formats.rst.lines import Line, margin_of, width

SIMPLE_NAME = r"[^\W_]++(?:[-._+:][^\W_]++)*+"
_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_ADORNMENT = re.compile(rf"({_PUNCTUATION})\1*+\Z")
_NUMBER = r"(?:\d++|#|[a-zA-Z]|[ivxlcdm]++|[IVXLCDM]++)"
_ENUMERATOR = rf"(?:{_NUMBER}[.)]|\({_NUMBER}\))"
_FIELD = r":(?![: ])(?P<key>(?:[^:\\]|\\.|:(?![ `]|\Z))*+)(?<! ):"
_OPTION = re.compile(rf"{_FIELD}(?:\s++|\Z)")
_MARK = re.compile(
    rf"(?:(?P<bullet>[-*+•‣⁃])|(?P<number>{_ENUMERATOR})|{_FIELD}"
    r"|(?P<explicit>\.\.)|(?P<anonymous>__)|(?P<verse>\|)|(?P<doctest>>>>))(?:\s++|\Z)"
)
_EXPLICIT = re.compile(
    rf"(?:\[(?P<note>[#*]|#?{SIMPLE_NAME})\]|(?:\|[^|]++\|\s++)?(?P<directive>{SIMPLE_NAME}) ?::"
    r"|_(?P<target>_|`[^`]++`|(?![ `_])(?:[^:\\]|\\.|:(?!\s|\Z))++) ?:)(?:\s++|\Z)"
)
_DEEPEST = 40


class Node(NamedTuple):
    kind: str  # title, text, item (a list item's first text), cell, code, comment, target, note or directive
    start: int
    end: int  # with all that it holds
    lines: Sequence[Line] = ()  # its text; a target's address; a directive's argument
    name: str = ""  # of a target, a note or a directive; a title's adornment
    lists: int = 0  # how many enclose it
    options: Mapping[str, Sequence[Line]] = {}
    content: Sequence[Line] = ()  # of a directive that holds no text


class _Place(NamedTuple):
    """What a run of lines stands in."""

    depth: int = 0
    lists: int = 0
    has_sections: bool = True
    text_kind: str = "text"

    def inner(self, text_kind: str = "text", has_sections: bool = False) -> "_Place":
        return _Place(self.depth + 1, self.lists + (text_kind == "item"), has_sections, text_kind)


def nodes_of(lines: Sequence[Line]) -> list[Node]:
    """In order. What a node holds comes after it."""
    nodes: list[Node] = []
    _Body(lines, _Place(), nodes, 0).read()
    return nodes


class _Body:
    """Lines with one margin. Each method reads the block at a line, and says where the next may start."""

    def __init__(self, lines: Sequence[Line], place: _Place, nodes: list[Node], margin: int) -> None:
        self._lines, self._place, self._nodes, self._margin = lines, place, nodes, margin

    def read(self) -> None:
        at, lines = 0, self._lines
        while at < len(lines):
            at = self._block(at) if lines[at].text else at + 1

    def _read_inner(self, lines: Sequence[Line], place: _Place) -> None:
        if place.depth < _DEEPEST:
            _Body(lines, place, self._nodes, margin_of(lines)).read()

    def _add(self, kind: str, first: int, end: int, lines: Sequence[Line], name: str = "") -> None:
        self._nodes.append(
            Node(kind, self._lines[first].start, self._lines[end - 1].end, lines, name, self._place.lists)
        )

    def _text_at(self, at: int) -> str:
        """Empty unless the line is at the margin."""
        return self._lines[at].text if at < len(self._lines) and self._lines[at].indent == self._margin else ""

    def _is_indented(self, at: int) -> bool:
        return at < len(self._lines) and self._lines[at].indent > self._margin and bool(self._lines[at].text)

    def _end_of_indented(self, first: int) -> int:
        lines, end = self._lines, first
        for at in range(first, len(lines)):
            if lines[at].text:
                if lines[at].indent <= self._margin:
                    break
                end = at + 1
        return end

    def _end_of_run(self, at: int) -> int:
        while self._text_at(at):
            at += 1
        return at

    def _after_mark(self, at: int, mark_end: int, end: int) -> list[Line]:
        """The rest of a line and the lines below it, which set the margin."""
        below = self._lines[at + 1 : end]
        return [self._lines[at].part(mark_end)._replace(indent=margin_of(below)), *below]

    def _block(self, at: int) -> int:
        line = self._lines[at]
        if line.indent > self._margin:
            end = self._end_of_indented(at)
            self._read_inner(self._lines[at:end], self._place.inner())
            return end
        if (mark := _MARK.match(line.text)) and not (mark["number"] and self._is_only_a_sentence(at)):
            return self._marked(at, mark)
        if tables.GRID_TOP.match(line.text):
            end = tables.grid_end(self._lines, at)
            return self._table(iter(tables.grid_cells(self._lines[at:end])), end)
        if tables.SIMPLE_BORDER.match(line.text):
            end = tables.simple_end(self._lines, at)
            return self._table(tables.simple_cells(self._lines[at:end]), end)
        return self._title(at) or self._paragraph(at)

    def _is_only_a_sentence(self, at: int) -> bool:
        """`1. Setup` starts a list only if no plain line follows it."""
        return bool(below := self._text_at(at + 1)) and not re.match(_ENUMERATOR, below)

    def _table(self, cells: Iterator[list[Line]], end: int) -> int:
        for cell in cells:
            self._read_inner(cell, self._place.inner("cell"))
        return end

    def _title(self, at: int) -> int | None:
        text, below = self._lines[at].text, self._text_at(at + 1)
        if self._text_at(at + 2) == text and _ADORNMENT.match(text) and self._lines[at + 1].text:
            title, adornment, style, end = self._lines[at + 1], text, text[0] * 2, at + 3
        elif _ADORNMENT.match(below):
            title, adornment, style, end = self._lines[at], below, below[0], at + 2
        else:
            return None
        if len(adornment) < min(4, width(title.text)):
            return None
        self._add("title" if self._place.has_sections else "text", at, end, [title], style)
        return end

    def _paragraph(self, at: int) -> int:
        end, lines = self._end_of_run(at + 1), self._lines
        if end == at + 1 and len(lines[at].text) > 3 and _ADORNMENT.match(lines[at].text):
            return end  # a transition
        kind = self._place.text_kind
        self._add("text" if kind == "item" and at else kind, at, end, lines[at:end])
        is_term = end == at + 1 and self._is_indented(end)
        return self._literal(end) if lines[end - 1].text.endswith("::") and not is_term else end

    def _literal(self, at: int) -> int:
        lines = self._lines
        while at < len(lines) and not lines[at].text:
            at += 1
        end = self._end_of_indented(at)
        if end == at and re.match(_PUNCTUATION, self._text_at(at)):  # not indented, but each line is quoted
            while self._text_at(end).startswith(lines[at].text[0]):
                end += 1
        if end > at:
            self._add("code", at, end, lines[at:end])
        return end

    def _marked(self, at: int, mark: re.Match[str]) -> int:
        lines, end = self._lines, self._end_of_indented(at + 1)
        if mark["doctest"]:
            end = next((below for below in range(at, len(lines)) if not lines[below].text), len(lines))
            self._add("code", at, end, lines[at:end])
        elif mark["explicit"]:
            return self._explicit(at, mark.end(), end)
        elif mark["anonymous"]:
            return self._target(at, mark.end(), "_")
        elif mark["verse"]:
            self._add("text", at, end, self._after_mark(at, mark.end(), end))
        elif mark["key"]:
            self._add("text", at, at + 1, [lines[at].part(*mark.span("key"))])
            self._read_inner(self._after_mark(at, mark.end(), end), self._place.inner())
        else:
            first, below = lines[at].part(mark.end()), lines[at + 1 : end]
            first = first._replace(indent=min(first.indent, margin_of(below))) if below else first
            self._read_inner([first, *below], self._place.inner("item"))
        return end

    def _explicit(self, at: int, mark_end: int, end: int) -> int:
        text = self._lines[at].text
        if not (found := _EXPLICIT.match(text, mark_end)):
            if text == ".." and not self._is_indented(at + 1):
                end = at + 1  # an empty comment ends what came before, and holds nothing
            self._add("comment", at, end, self._after_mark(at, mark_end, end))
        elif found["target"]:
            return self._target(at, found.end(), found["target"].strip("`"))
        elif found["note"]:
            self._add("note", at, end, (), found["note"].removeprefix("#"))
            self._read_inner(self._after_mark(at, found.end(), end), self._place.inner())
        else:
            self._directive(found["directive"].lower(), self._lines[at].start, self._after_mark(at, found.end(), end))
        return end

    def _target(self, at: int, mark_end: int, name: str) -> int:
        end = at + 1
        while self._is_indented(end):
            end += 1
        self._add("target", at, end, [line for line in self._after_mark(at, mark_end, end) if line.text], name)
        return end

    def _directive(self, name: str, start: int, block: list[Line]) -> None:
        blank = next((at for at in range(1, len(block)) if not block[at].text), len(block))
        head, options, content = list[Line](), dict[str, list[Line]](), block[blank:]
        gathering = head
        for line in block[:blank]:
            if line.indent == block[0].indent and (option := _OPTION.match(line.text)):
                gathering = options[option["key"].lower()] = []
                line = line.part(option.end())  # noqa: PLW2901
            if line.text:
                gathering.append(line)
        node = Node("directive", start, block[-1].end, head, name, self._place.lists, options)
        if not directives.holds_text(name):
            self._nodes.append(node._replace(content=[line for line in content if line.text]))
            return
        self._nodes.append(node)
        has_signature = ":" in name  # it describes something in a language, which may be this one
        text = content if has_signature or name in directives.NAMING_A_FILE else [*head, *content]
        if name in directives.HOLDING_LINES and text:
            self._nodes.append(Node("text", text[0].start, text[-1].end, text))
        else:
            has_sections = self._place.has_sections and name in directives.HOLDING_SECTIONS
            self._read_inner(text, self._place.inner(has_sections=has_sections))
