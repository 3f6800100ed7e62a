"""Where Python-Markdown and CommonMark disagree about what is a heading or a link."""

import re
from collections.abc import Callable, Iterator

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.places import Place, Span, Spans, is_local

_TIGHT_HEADING = re.compile(rb"#(?<![^\n]#)#{0,5}+(?P<title>[^#\s][^\r\n]*+)")
_LINK = rb"""\[(?<!\\\[)[^\[\]\n]*+\]\((?P<destination>[^\s()<>"'\[]++ [^\r\n()<>"'\[]++)\)"""
# Few pages have one, and this tells much sooner.
_LOCAL_WITH_BLANK = re.compile(rb"""\]\((?!https?:)[^\s()<>"'\[]++ [^\r\n()<>"'\[]""")
_DEFINITION = re.compile(rb"""\n {0,3}\[(?!\^)[^\[\]\n]++\]: *+([^\s<]\S*+) *+(?:["'(][^\r\n]*+)?(?![^\r\n])""")
_BLOCK_TAG = rb"<(?P<closing>/?)(?P<name>div|details|table|center|figure|section|aside)\b[^<>]*+>"
_FILE_NAME = r"[^#]*\.[A-Za-z]\w{1,4}(?:#\S*+)?"


def tight_headings(data: bytes, body: int) -> Iterator[tuple[int, bytes]]:
    """The start of each line like `##Title`, and the line as CommonMark would spell it."""
    for found in _TIGHT_HEADING.finditer(data, body):
        yield found.start(), data[found.start() : found.start("title")] + b" " + found["title"]


def raw_blocks(data: bytes, html: Spans, is_at_margin: Callable[[int], bool]) -> Iterator[Span]:
    """The elements at the margin, which stay HTML up to their closing tag. In CommonMark a blank line ends them.

    Those that hold Markdown have lost their tags by now.
    """
    opening, depth = None, 0
    for tag in re.finditer(_BLOCK_TAG, data):
        block = html.around(tag.start())
        if not block or data.startswith(b"<!--", block[0]):
            continue
        if opening is None:
            if not tag["closing"] and is_at_margin(tag.start()):
                opening, depth = tag, 1
        elif tag["name"] == opening["name"]:
            depth += -1 if tag["closing"] else 1
            if depth == 0:
                yield opening.start(), tag.end()
                opening = None


def definitions(data: bytes, body: int) -> Iterator[Place]:
    """All of them: one may follow a paragraph's line, and of two with one label it is the last that counts."""
    for definition in _DEFINITION.finditer(data, body):
        destination = definition[1].decode()
        if is_local(destination) and re.search(r"[/#]|\.\w", destination):
            yield Place(*definition.span(1), "link")


def links_with_blanks(data: bytes, body: int) -> Iterator[Place]:
    """Such as `[a](my notes.md)`."""
    if not _LOCAL_WITH_BLANK.search(data, body):
        return
    for link in re.compile(_LINK).finditer(data, body):
        destination = link["destination"].decode()
        if is_local(destination) and re.fullmatch(_FILE_NAME, destination):
            form = forms.IMAGE if data.endswith(b"!", 0, link.start()) else forms.MARKDOWN
            yield Place(*link.span("destination"), "link", form)
