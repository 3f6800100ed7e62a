"""`ascribe-hooks: ignore` comments."""

import re
from collections.abc import Iterable, Iterator

from ascribe_hooks.formats.markdown.page import WHOLE_FILE, Suppression
from ascribe_hooks.text.source import Locator

_COMMENT = re.compile(
    rb"(?:<!--|(?<!\S)#)\s*+ascribe-hooks:\s*+ignore(?P<file>-file)?[ \t]++"
    rb"(?P<rules>(?:\w[\w-]*?(?=-->|[^\w-]|\Z)[ \t,]*+)++)(?:[^\n>]{0,300}-->)?",
    re.IGNORECASE,
)
_MARGIN = re.compile(rb"[\s>]*+")
_REST_OF_LINE = re.compile(rb"[ \t\r]*+\n")


def find(data: bytes, spans: Iterable[tuple[int, int]], opener: bytes) -> Iterator[Suppression]:
    """The comments that start with `opener` inside the given spans."""
    lines = Locator(data)
    for start, end in spans:
        for comment in _COMMENT.finditer(data, start, end):
            if not comment[0].startswith(opener):
                continue
            covered = [WHOLE_FILE] if comment["file"] else _covered(data, comment, lines)
            for rule in re.findall(r"[\w-]+", comment["rules"].decode().lower()):
                yield from ((rule, line) for line in covered)


def _covered(data: bytes, comment: re.Match[bytes], lines: Locator) -> list[int]:
    line, column = lines.at(comment.start())
    margin = _MARGIN.fullmatch(data, max(0, comment.start() - column + 1), comment.start())
    if margin and _REST_OF_LINE.match(data, comment.end()) and (gap := _MARGIN.match(data, comment.end())):
        # Formatters put a blank line after a comment, so "the next line" is the next with text.
        return [line, lines.line(comment.end()) + gap[0].count(b"\n")]
    return [line]
