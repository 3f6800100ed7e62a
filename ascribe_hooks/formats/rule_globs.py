"""The globs in the frontmatter of an agent's rule. It is read by lines, since much of it isn't YAML."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.markdown.places import Place, Span, references_at
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import decode, page_parts, with_line_feeds

_LARGEST_FRONTMATTER = 256 * 1024
# The rest of the key's line, and the lines that continue it.
_VALUE = rb"[ \t]*+:([^\n]*+(?:\n(?:[ \t\r#\]-][^\n]*+|(?=\n)))*+)"
_LINE = re.compile(rb"[ \t]*+(?:-[ \t]++)?+([^\r\n]*+)[\r\n]*+")
_BLOCK_SCALAR = re.compile(rb"\s*+[|>][+-]?(?=\s)")
_ITEM = re.compile(rb"""[\s,]*+(?:#.*+|"([^"]*+)"|'([^']*+)'|((?:\{[^{}]*+\}|[^,\s]|\s++(?!#))++))""")


def read_globs(data: bytes, key: str) -> list[Reference]:
    try:
        decode(data)
    except Unreadable:
        return []
    data = with_line_feeds(data)
    frontmatter, _ = page_parts(data)
    if frontmatter is None or frontmatter[1] > _LARGEST_FRONTMATTER:
        return []
    value = re.compile(b"^" + key.encode() + _VALUE, re.MULTILINE).search(data, *frontmatter)
    return references_at(data, _places(data, *_without_brackets(data, *value.span(1)))) if value else []


def _without_brackets(data: bytes, start: int, end: int) -> Span:
    """What a list's brackets hold, or what follows the sign that opens a block of text."""
    if block := _BLOCK_SCALAR.match(data, start, end):
        return block.end(), end
    if data[start:end].lstrip().startswith(b"[") and (closing := data.rfind(b"]", start, end)) >= 0:
        return data.index(b"[", start) + 1, closing
    return start, end


def _places(data: bytes, start: int, end: int) -> Iterator[Place]:
    for line in _LINE.finditer(data, start, end):
        position = line.start(1)
        while item := _ITEM.match(data, position, line.end(1)):
            position = item.end()
            if group := item.lastindex:
                quote = {1: '"', 2: "'"}.get(group, "")
                yield from (_place(data, *span, quote) for span in _split_at_commas(data, *item.span(group)))


def _place(data: bytes, start: int, end: int, quote: str) -> Place:
    if data.startswith(b"!", start):
        return Place(start + 1, end, "glob", "negated", quote)
    return Place(start, end, "glob", "", quote)


def _split_at_commas(data: bytes, start: int, end: int) -> Iterator[Span]:
    """A comma inside braces is the glob's own."""
    depth, ends = 0, []
    for mark in re.compile(rb"[{},]").finditer(data, start, end):
        if mark[0] == b"{":
            depth += 1
        elif mark[0] == b"}":
            depth = max(0, depth - 1)
        elif not depth:
            ends.append(mark.start())
    for stop in (*ends, end):
        piece = data[start:stop]
        if piece.strip():
            yield stop - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop + 1
