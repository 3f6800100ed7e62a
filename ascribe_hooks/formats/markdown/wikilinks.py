"""Obsidian's wikilinks, links in properties and block ids, which CommonMark reads as plain text."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.markdown.places import Place, Span, Spans, is_local

_WIKILINK = re.compile(rb"\[\[(?<!\\\[\[)([^\[\]|\r\n]++)(\|[^\[\]\r\n]*+)?\]\](?!\()")
_PROPERTY_LINK = rb"""(["'])\[[^\[\]\r\n]*+\]\((?:<([^<>\r\n]++)>|([^\s<"]{1,2000}?))\)\1"""
_BLOCK_ID = re.compile(rb"\^(?<![^\s\]]\^)[A-Za-z0-9-]++(?=[ \t]*+\r?$)", re.MULTILINE)
_COMMENT_MARK = re.compile(rb"%%")


def _target_span(link: re.Match[bytes]) -> Span:
    """Without padding, and without the backslash of a table's `\\|`."""
    inner = link[1].removesuffix(b"\\") if link[2] else link[1]
    start = link.start(1) + len(inner) - len(inner.lstrip())
    return start, start + len(inner.strip())


def in_body(data: bytes, start: int, literal: Spans) -> Iterator[Span]:
    """The targets of the wikilinks outside code, math, HTML and `%% comments %%`."""
    marks = [mark.start() for mark in _COMMENT_MARK.finditer(data, start) if mark.start() not in literal]
    comments = Spans(list(zip(marks[::2], marks[1::2], strict=False)))
    for link in _WIKILINK.finditer(data, start):
        if link.start() not in literal and link.end() - 1 not in literal and link.start() not in comments:
            yield _target_span(link)


def in_frontmatter(data: bytes, span: Span) -> Iterator[tuple[int, int, str]]:
    """The targets of wikilinks that are a whole quoted string, each with its quote."""
    for link in _WIKILINK.finditer(data, *span):
        quote = data[link.start() - 1 : link.start()]
        if quote in (b'"', b"'") and data.startswith(quote, link.end()) and not _is_in_comment(data, link):
            yield *_target_span(link), quote.decode()


def property_links(data: bytes, span: Span) -> Iterator[Place]:
    """The Markdown links that are a whole quoted string. The form of each is its quote."""
    for link in re.compile(_PROPERTY_LINK).finditer(data, *span):
        group = 2 if link[2] else 3
        if is_local(link[group].decode()) and not _is_in_comment(data, link):
            yield Place(*link.span(group), "property-link", link[1].decode(), "<" if link[2] else "")


def _is_in_comment(data: bytes, link: re.Match[bytes]) -> bool:
    return data[max(0, link.start() - 200) : link.start()].rpartition(b"\n")[2].lstrip().startswith(b"#")


def block_ids(data: bytes, start: int, literal: Spans) -> list[str]:
    return [found[0].decode() for found in _BLOCK_ID.finditer(data, start) if found.start() not in literal]
