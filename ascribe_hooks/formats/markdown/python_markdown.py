"""Headings and links that Python-Markdown accepts and CommonMark takes for text."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.places import Place, is_local

_TIGHT_HEADING = re.compile(rb"#(?<![^\n]#)#{0,5}+(?P<title>[^#\s][^\r\n]*+)")
_LINK = re.compile(rb"""\[(?<!\\\[)[^\[\]\n]*+\]\((?P<destination>[^\s()<>"'\[]++ [^\r\n()<>"'\[]++)\)""")
_DEFINITION = re.compile(rb"""\n {0,3}\[(?!\^)[^\[\]\n]++\]: *+([^\s<]\S*+) *+(?:["'(][^\r\n]*+)?(?![^\r\n])""")
_FILE_NAME = re.compile(r"[^#]*\.[A-Za-z]\w{1,4}(?:#\S*+)?")


def tight_headings(data: bytes, body: int) -> Iterator[tuple[int, bytes]]:
    """The start of each line like `##Title`, and the line as CommonMark would spell it."""
    for found in _TIGHT_HEADING.finditer(data, body):
        yield found.start(), data[found.start() : found.start("title")] + b" " + found["title"]


def definitions(data: bytes, body: int) -> Iterator[Place]:
    """All of them: one may follow a paragraph's line, and of two with one label it is the last that counts."""
    for definition in _DEFINITION.finditer(data, body):
        destination = definition[1].decode()
        if is_local(destination) and re.search(r"[/#]|\.\w", destination):
            yield Place(*definition.span(1), "link")


def links_with_blanks(data: bytes, body: int) -> Iterator[Place]:
    """Such as `[a](my notes.md)`."""
    for link in _LINK.finditer(data, body):
        destination = link["destination"].decode()
        if is_local(destination) and _FILE_NAME.fullmatch(destination):
            form = forms.IMAGE if data.endswith(b"!", 0, link.start()) else forms.MARKDOWN
            yield Place(*link.span("destination"), "link", form)
