"""The facts and the prose of a document."""

from ascribe_hooks.formats.markdown.page import Glance, Page
from ascribe_hooks.formats.markdown.prose import Block, Prose
from ascribe_hooks.formats.rst import directives, inline
from ascribe_hooks.formats.rst.blocks import Node, nodes_of
from ascribe_hooks.formats.rst.lines import ByteOffsets, Joined, lines_of
from ascribe_hooks.formats.rst.scanner import Scan
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import Locator, parsed

_BLOCK_KINDS = {"title": "heading", "text": "paragraph", "item": "item", "cell": "row", "comment": "html"}


def scan(data: bytes) -> Page:
    return parsed(data, lambda text: Scan(text).page(), lambda why: Page(unreadable=why))


def glance(data: bytes) -> Glance:
    """What a line means depends on those above it, so there is no quicker way."""
    return Glance.of(scan(data))


def read_prose(data: bytes) -> Prose:
    return parsed(data, lambda text: _Reading(text).prose(), lambda _: Prose())


class _Reading:
    def __init__(self, data: bytes) -> None:
        self._text = data.decode()
        self._bytes, self._positions = ByteOffsets(self._text), Locator(data)
        self._levels: dict[str, int] = {}
        self._end_of_past = 0  # of the latest note on an older version, whose names need not be in the code
        self._blocks: list[Block] = []
        self._code_spans: list[Reference] = []

    def prose(self) -> Prose:
        # The cells of a table overlap, and positions are quick to find only in rising order.
        for node in sorted(nodes_of(lines_of(self._text)), key=lambda node: node.start):
            if node.kind in _BLOCK_KINDS:
                self._add_text(node)
            elif node.kind == "directive" and node.name in directives.TELLING_THE_PAST:
                self._end_of_past = node.end
            elif node.kind == "code" or node.content:
                language = "".join(line.text for line in node.lines) if node.content else ""
                self._blocks.append(self._block("code", node, Joined(node.content or node.lines).text, language))
        return Prose(self._blocks, self._code_spans)

    def _block(self, kind: str, node: Node, text: str, language: str = "") -> Block:
        start = node.lines[0].start if kind == "heading" else node.start
        line = self._positions.line(self._bytes(start))
        level = self._levels.setdefault(node.name, len(self._levels) + 1) if kind == "heading" else node.lists
        return Block(kind, line, line + self._text.count("\n", start, node.end), text, level, info=language)

    def _add_text(self, node: Node) -> None:
        joined = Joined(node.lines)
        found = [] if node.kind == "comment" else list(inline.markup_in(joined.text))
        block = self._block(_BLOCK_KINDS[node.kind], node, inline.rendered(joined.text, "`{}`"))
        self._blocks.append(block._replace(marked_up=bool(found)))
        for markup in found:
            if (code := markup["literal"]) and "\n" not in code and node.start >= self._end_of_past:
                start, end = map(self._bytes, joined.span(*markup.span("literal")))
                self._code_spans.append(Reference("source", code, *self._positions.at(start), start, end))
