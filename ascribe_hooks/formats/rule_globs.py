"""The globs in the frontmatter of an agent's rule. One value may hold several, between commas or on several lines."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.fields import Scalar, read_entries
from ascribe_hooks.formats.markdown.places import Place, Span, references_found
from ascribe_hooks.model.references import Reference


def read_globs(data: bytes, key: str) -> list[Reference]:
    def places(text: bytes) -> Iterator[Place]:
        values = (value for entry in read_entries(text) or () if entry.key == key for value in entry.values)
        return (place for value in values for place in _places(text, value))

    return references_found(data, places)


def _places(data: bytes, value: Scalar) -> Iterator[Place]:
    for first, last in _pieces(data, value.start + bool(value.style), value.end):
        # Where it isn't YAML, a list's brackets and each glob's quotes are still there.
        written = data[first:last]
        opens, closes = written.count(b"[") > written.count(b"]"), written.count(b"]") > written.count(b"[")
        if not value.style and re.fullmatch(rb"\[[^\]]*+\]", written):
            opens = closes = True
        glob = written[opens : len(written) - closes].strip(b" \"'")
        if glob.strip(b"!+-"):  # not the sign after a block's `|`
            at, is_negated = first + written.index(glob), glob.startswith(b"!")
            yield Place(at + is_negated, at + len(glob), "glob", "negated" if is_negated else "")


def _pieces(data: bytes, start: int, end: int) -> Iterator[Span]:
    """A comma inside braces is the glob's own."""
    depth, ends = 0, []
    for mark in re.compile(rb"[{},\r\n]").finditer(data, start, end):
        if mark[0] == b"{":
            depth += 1
        elif mark[0] == b"}":
            depth = max(0, depth - 1)
        elif not depth or mark[0] != b",":
            ends.append(mark.start())
    for stop in (*ends, end):
        piece = data[start:stop]
        if piece.strip():
            yield stop - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop + 1
