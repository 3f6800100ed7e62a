"""Inline markup. It never nests, and counts only between blanks or punctuation."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.rst.blocks import SIMPLE_NAME

_START = r"(?<![\w\\`*|)\]}>.,;!?=+#$%&@^~])"
_END = r"(?![\w`*|(\[{<=+#$%&@^~])"
_NOT_QUOTED = r"""(?!(?<='.)'|(?<=".)"|(?<=\(.)\)|(?<=\[.)\]|(?<=\{.)\}|(?<=<.)>)"""
_ROLE = r"[^\W_]{1,40}+(?:[-._+:][^\W_]{1,40}+){0,9}+"
_SUFFIX = rf"(?::{_ROLE}:|__?)?"
# The counts keep a paragraph of marks that never close from taking quadratic time.
_MARKUP = re.compile(
    rf"{_START}(?:"
    rf"``(?=\S)(?P<literal>(?:[^`]++|(?!(?<=\S)``{_END})`){{1,60}}+)``"
    rf"|(?::(?P<role>{_ROLE}):|(?P<target>_))?`(?![\s`]){_NOT_QUOTED}"
    rf"(?P<content>(?:[^`\\]++|\\.|(?!(?<=\S)`{_SUFFIX}{_END})`){{1,60}}+)`(?P<suffix>{_SUFFIX})"
    r"|\*\*(?![\s*])(?P<strong>[^*]++)(?<![\s\\])\*\*"
    rf"|\*(?![\s*]){_NOT_QUOTED}(?P<emphasis>[^*]++)(?<![\s\\])\*"
    r"|\|(?!\s)(?P<substitution>[^|]++)(?<!\s)\|_{0,2}"
    rf"|(?<![^\W_][-:])(?P<name>{SIMPLE_NAME})_"
    rf"){_END}",
    re.DOTALL,
)
_IN_BRACKETS = re.compile(r"(?<!\\)<([^<>]++)>\Z")


def markup_in(text: str) -> Iterator[re.Match[str]]:
    return _MARKUP.finditer(text)


def role_of(markup: re.Match[str]) -> str:
    return (markup["role"] or (markup["suffix"] or "").strip(":_")).lower()


def bracketed(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The span of `target` in `Title <target>`."""
    found = _IN_BRACKETS.search(text, start, end)
    return found.span(1) if found else None


def rendered(text: str, code: str = "{}") -> str:
    """The words that a reader sees. `code` is how to show a literal."""
    pieces, reached = [], 0
    for markup in markup_in(text):
        pieces.append(unescaped(text[reached : markup.start()]))
        pieces.append(code.format(markup["literal"]) if markup["literal"] else unescaped(_shown(markup)))
        reached = markup.end()
    return "".join([*pieces, unescaped(text[reached:])])


def _shown(markup: re.Match[str]) -> str:
    if not (content := markup["content"]):
        return markup["strong"] or markup["emphasis"] or markup["substitution"] or markup["name"]
    target = bracketed(content, 0, len(content)) if markup["role"] or markup["suffix"] else None
    return (content[: target[0] - 1].rstrip() or content[slice(*target)]) if target else content


def unescaped(text: str) -> str:
    return re.sub(r"\\(?:\s|(.))", r"\1", text) if "\\" in text else text
