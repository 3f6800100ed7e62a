"""What a JSON Canvas file names: its file nodes, its groups' backgrounds, and the wikilinks on its cards."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ascribe_hooks.formats.markdown.places import Place, references_at
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import decode, with_line_feeds

NODE, CARD = "node", "card"
_STRING = rb'"((?:[^"\\]|\\.)*+)"'
_TOKEN = re.compile(rb"%s(?:\s*+:\s*+%s)?|[{}]" % (_STRING, _STRING))
_CODE_OR_WIKILINK = re.compile(rb"```.*?(?:```|\Z)|`[^`]*+`|\[\[((?:[^\[\]|\\]|\\[u/\"])++)(?:\|[^\[\]]*+)?\]\]")


class _Value(NamedTuple):
    start: int
    end: int


def read_canvas(data: bytes) -> list[Reference]:
    """A node's span runs from its `file` to the end of its `subpath`, and its text is the two joined."""
    try:
        json.loads(decode(data))
        found = references_at(with_line_feeds(data), _places(data))
        return [reference._replace(text=_meaning(reference.text)) for reference in found]
    except (Unreadable, ValueError, RecursionError):
        return []


def _places(data: bytes) -> Iterator[Place]:
    values: dict[bytes, _Value] = {}
    for token in _TOKEN.finditer(data):
        if token[2] is not None:
            values[token[1]] = _Value(*token.span(2))
        elif token[1] is None:
            yield from _in_node(data, values)
            values = {}


def _in_node(data: bytes, values: dict[bytes, _Value]) -> Iterator[Place]:
    if (file := values.get(b"file") or values.get(b"background")) and file.start < file.end:
        subpath = values.get(b"subpath")
        end = subpath.end if subpath and subpath.start > file.end and data.startswith(b"#", subpath.start) else file.end
        yield Place(file.start, end, "canvas", NODE)
    if text := values.get(b"text"):
        for found in _CODE_OR_WIKILINK.finditer(data, text.start, text.end):
            if found[1]:
                yield Place(*found.span(1), "canvas", CARD)


def _split(span: str) -> tuple[str, str, str]:
    """The file, the JSON between it and the subpath, and the subpath."""
    quotes = [mark.start() for mark in re.finditer(r'\\.|"', span) if mark[0] == '"']
    if not quotes:
        return span, "", ""
    return span[: quotes[0]], span[quotes[0] : quotes[-1] + 1], span[quotes[-1] + 1 :]


def _meaning(span: str) -> str:
    file, _, subpath = _split(span)
    text: str = json.loads(f'"{file}{subpath}"')
    return text.encode().decode()  # half a surrogate pair raises


def as_json(text: str, old_span: str) -> str:
    """What replaces a reference's span so that it reads as `text`."""

    def escaped(part: str) -> str:
        return json.dumps(part, ensure_ascii="\\u" in old_span)[1:-1]

    if between := _split(old_span)[1]:
        file, mark, heading = text.partition("#")
        return escaped(file) + between + escaped(mark + heading)
    return escaped(text)
