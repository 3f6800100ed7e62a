"""A page as a list of blocks, for rules about what it says and how it is laid out."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import Locator, page_parts, parsed

_INLINE_TAGS = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_BLOCK_KINDS = {"Item": "item", "TableRow": "row", "TableHead": "row", "HtmlBlock": "html"}


class Block(NamedTuple):
    kind: str  # heading, paragraph, item (a list item's first paragraph), code, html or row
    line: int
    last_line: int
    text: str  # as rendered, but code spans keep their backticks and a row's cells end with a tab
    level: int = 0  # of a heading; otherwise how many lists enclose it
    quoted: bool = False
    info: str = ""  # a fence's language, or a task item's box: "x" or " "
    marked_up: bool = False  # it holds a code span, emphasis or a link


class Prose(NamedTuple):
    blocks: Sequence[Block] = ()
    code_spans: Sequence[Reference] = ()  # those on one line

    @staticmethod
    def restore(stored: Any) -> "Prose":
        return Prose([*map(Block._make, stored[0])], [*map(Reference._make, stored[1])])

    def sections(self) -> Iterator[tuple[Block, Sequence[Block]]]:
        """Each heading with the blocks under it, subsections included."""
        blocks = self.blocks
        for index, heading in enumerate(blocks):
            if heading.kind == "heading":
                end = index + 1
                while end < len(blocks) and (blocks[end].kind != "heading" or blocks[end].level > heading.level):
                    end += 1
                yield heading, blocks[index + 1 : end]

    def under(self, title: str) -> list[Block]:
        """The blocks under every heading of that name."""
        return [block for heading, blocks in self.sections() if name_of(heading) == title for block in blocks]


def name_of(heading: Block) -> str:
    """A heading's words in lower case, without numbering or punctuation."""
    words = "".join(character if character.isalnum() else " " for character in heading.text.casefold()).split()
    while words and words[0].isdigit():
        del words[0]
    return " ".join(words)


def entries(blocks: Sequence[Block]) -> list[list[Block]]:
    """The top-level list items among some blocks, each with what is nested in it."""
    found: list[list[Block]] = []
    for block in blocks:
        if block.kind == "item" and block.level == 1:
            found.append([block])
        elif found and block.level and block.kind != "heading":
            found[-1].append(block)
    return found


def read_prose(data: bytes) -> Prose:
    return parsed(data, lambda text: Reading(text, page_parts(text)[1]).prose(), lambda _: Prose())


class Reading:
    def __init__(self, data: bytes, body: int) -> None:
        self.data, self.body = data, body
        self.lines, self.positions = Locator(data), Locator(data)
        self.blocks: list[Block] = []
        self.code_spans: list[Reference] = []
        self.lists = self.quotes = 0
        self._begin("paragraph")

    def _begin(self, kind: str, level: int | None = None, info: str = "") -> None:
        self.kind, self.info, self.marked_up = kind, info, False
        self.level = self.lists if level is None else level
        self.parts: list[str] = []
        self.start: int | None = None
        self.end = 0

    def _finish(self) -> None:
        if self.start is not None:
            line = self.lines.line(self.start)
            last_line = line + self.data[self.start : self.end].rstrip().count(b"\n")
            text = "".join(self.parts)
            self.blocks.append(
                Block(self.kind, line, last_line, text, self.level, self.quotes > 0, self.info, self.marked_up)
            )
        self._begin("paragraph")

    def _extend(self, start: int, end: int, text: str = "") -> None:
        self.start = start if self.start is None else self.start
        self.end = max(self.end, end)
        self.parts.append(text)

    def prose(self) -> Prose:
        from ascribe_hooks.formats.markdown.events import events

        for event, span in events(self.data[self.body :].decode()):
            start, end = self.body + span["start"], self.body + span["end"]
            if type(event) is str:
                if event != "Rule":
                    self._extend(start, start, "\n")
                continue
            ((name, value),) = event.items()
            if name in ("Start", "End"):
                tag, detail = (value, None) if type(value) is str else next(iter(value.items()))
                if name == "Start":
                    self._enter(tag, detail, start, end)
                else:
                    self._leave(tag)
            elif name == "TaskListMarker":
                self.info = "x" if value else " "
                self._extend(start, end)
            elif name == "Code":
                self._add_code_span(value, start, end)
            else:
                self._extend(start, end, f"[^{value}]" if name == "FootnoteReference" else value)
        return Prose(self.blocks, self.code_spans)

    def _enter(self, tag: str, detail: Any, start: int, end: int) -> None:
        if tag in _INLINE_TAGS:
            self.marked_up = True
            self._extend(start, end)
            return
        if tag == "TableCell" or (tag == "Paragraph" and self.kind == "item" and not any(self.parts)):
            return
        self._finish()
        self.lists += tag == "List"
        self.quotes += tag == "BlockQuote"
        if tag == "Heading":
            self._begin("heading", int(detail["level"][1]))
        elif tag == "CodeBlock":
            self._begin("code", info="" if detail == "Indented" else detail["Fenced"])
        else:
            self._begin(_BLOCK_KINDS.get(tag, "paragraph"))
        if tag in ("Heading", "CodeBlock"):
            self._extend(start, end)

    def _leave(self, tag: str) -> None:
        if tag == "TableCell":
            self.parts.append("\t")
        elif tag not in _INLINE_TAGS:
            self._finish()
            self.lists -= tag == "List"
            self.quotes -= tag == "BlockQuote"
            self.level = self.lists

    def _add_code_span(self, code: str, start: int, end: int) -> None:
        self.marked_up = True
        self._extend(start, end, f"`{code}`")
        written = code.strip().encode()
        if written and (at := self.data.find(written, start + 1, end)) >= 0:
            self.code_spans.append(Reference("source", code.strip(), *self.positions.at(at), at, at + len(written)))
