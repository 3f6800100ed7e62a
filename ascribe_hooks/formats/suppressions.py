"""`ascribe-hooks: ignore` comments."""

import re
from collections.abc import Iterable, Iterator

from ascribe_hooks.formats.markdown.page import WHOLE_FILE, Suppression
from ascribe_hooks.text.source import BOM, Locator, with_line_feeds

_RULES = rb"ascribe-hooks:\s*+ignore(?P<file>-file)?[ \t]++(?P<rules>(?:\w[\w-]*?(?=-->|[^\w-]|\Z)[ \t,]*+)++)"
_COMMENT = rb"(?i)(?:<!--|\{/\*|(?<!\S)#)\s*+" + _RULES + rb"(?:[^\n>]{0,300}(?:-->|\*/\}))?"
# A comment's opener may be doubled, as in `///`, `/**` and `;;`. A lone `*` continues a block comment.
_ANY_COMMENT = (
    rb"(?i)(?:<!--|\{?/\*{1,2}|\{#-?|\(\*|(?<![^\s;,)}\]])(?:#{1,4}|//[/!]?|--|;{1,4}|\.\.|%{1,2}|\*))[ \t]*+"
    + _RULES
    + rb"[^\n]*+"
)
_MARGIN = re.compile(rb"[\s>]*+")
_REST_OF_LINE = re.compile(rb"[ \t\r]*+\n")


def find(data: bytes, spans: Iterable[tuple[int, int]], opener: bytes) -> Iterator[Suppression]:
    """The comments that start with `opener` inside the given spans."""
    lines = Locator(data)
    for start, end in spans:
        for comment in re.compile(_COMMENT).finditer(data, start, end):
            if comment[0].startswith(opener):
                yield from _suppressed(data, comment, lines)


def in_any_text(data: bytes) -> list[Suppression]:
    """The comments of a file in any language, whichever way it opens them."""
    if b"ascribe-hooks:" not in data.lower():
        return []
    data = with_line_feeds(data).removeprefix(BOM)
    lines = Locator(data)
    return [found for comment in re.finditer(_ANY_COMMENT, data) for found in _suppressed(data, comment, lines)]


def rules_ignored(comment: bytes) -> tuple[list[str], bool]:
    """For a comment's text without its marks: the rules, and whether that is in the whole file."""
    found = re.match(_RULES, comment, re.IGNORECASE)
    return (_rules_of(found), bool(found["file"])) if found else ([], False)


def _rules_of(comment: re.Match[bytes]) -> list[str]:
    return re.findall(r"[\w-]+", comment["rules"].decode().lower())


def _suppressed(data: bytes, comment: re.Match[bytes], lines: Locator) -> list[Suppression]:
    covered = [WHOLE_FILE] if comment["file"] else _covered(data, comment, lines)
    return [(rule, line) for rule in _rules_of(comment) for line in covered]


def _covered(data: bytes, comment: re.Match[bytes], lines: Locator) -> list[int]:
    line, column = lines.at(comment.start())
    margin = _MARGIN.fullmatch(data, max(0, comment.start() - column + 1), comment.start())
    if margin and _REST_OF_LINE.match(data, comment.end()) and (gap := _MARGIN.match(data, comment.end())):
        # Formatters put a blank line after a comment, so "the next line" is the next with text.
        return [line, lines.line(comment.end()) + gap[0].count(b"\n")]
    return [line]
