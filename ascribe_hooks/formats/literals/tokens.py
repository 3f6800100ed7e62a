"""JavaScript and TypeScript as tokens, nested by their brackets."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ascribe_hooks.model.errors import Unreadable

STRING, TEMPLATE, WORD, MARK, GROUP = "string", "template", "word", "mark", "group"

_TOKEN = re.compile(
    rb"""(?P<gap>\s++|//[^\n]*+|/\*.*?(?:\*/|\Z))
    |(?P<string>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')
    |(?P<word>[\w$\x80-\xff]++)
    |(?P<mark>=>|\.\.\.|[=!]==?+|[-+*|&?<>]{1,2}=|.)""",
    re.DOTALL | re.VERBOSE,
)
_TEMPLATE_TEXT = re.compile(rb"(?:\\.|[^`\\$]|\$(?!\{))*+(`|\$\{)", re.DOTALL)
_PATTERN = re.compile(rb"/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}+\]|[^/\\\[\n]){1,500}+/")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "${": "}"}
_MOST_LEVELS = 60


class Token(NamedTuple):
    kind: str
    text: str  # as written; a group's opening bracket
    start: int
    end: int
    starts_line: bool = False
    inside: Sequence["Token"] = ()


def tokenise(data: bytes) -> list[Token]:
    return _read_group(data, 0, "", 0)[0]


def _fault(data: bytes, offset: int, cause: str) -> Unreadable:
    line = data.count(b"\n", 0, offset) + 1
    return Unreadable(f"can't be parsed (line {line}: {cause})")


def _read_group(data: bytes, at: int, opener: str, level: int) -> tuple[list[Token], int]:
    """The tokens up to the bracket that closes `opener`, and the offset after that."""
    if level > _MOST_LEVELS:
        raise Unreadable("is nested too deeply")
    tokens: list[Token] = []
    opened_at, starts_line = at, True
    while found := _TOKEN.match(data, at):
        start, at = found.span()
        kind, text = found.lastgroup or MARK, found[0].decode()
        if kind == "gap":
            starts_line = starts_line or "\n" in text
            continue
        inside: list[Token] = []
        if text in _CLOSERS:
            kind = GROUP
            inside, at = _read_group(data, at, text, level + 1)
        elif text == _CLOSERS.get(opener):
            return tokens, at
        elif text in (")", "]", "}"):
            raise _fault(data, start, f"`{text}` closes nothing")
        elif text in ("'", '"'):
            raise _fault(data, start, "a string is never closed")
        elif text == "`":
            kind, at = _read_template(data, at, level)
            text = data[start:at].decode()
        elif text == "/" and _expects_value(tokens) and (pattern := _PATTERN.match(data, start)):
            kind, text, at = TEMPLATE, pattern[0].decode(), pattern.end()
        tokens.append(Token(kind, text, start, at, starts_line, inside))
        starts_line = False
    if opener:
        raise _fault(data, opened_at, f"`{opener}` is never closed")
    return tokens, at


def _expects_value(before: Sequence[Token]) -> bool:
    """Whether a `/` here starts a regular expression, and doesn't divide."""
    return not before or before[-1].kind == MARK or before[-1].text == "return"


def _read_template(data: bytes, at: int, level: int) -> tuple[str, int]:
    """A template with nothing put into it is a string."""
    kind = STRING
    while text := _TEMPLATE_TEXT.match(data, at):
        if text[1] == b"`":
            return kind, text.end()
        kind, at = TEMPLATE, _read_group(data, text.end(), "${", level + 1)[1]
    raise _fault(data, at, "a template is never closed")
