"""Which spans of a program are its comments, and which its names. Pygments knows the languages."""

import re
from bisect import bisect_right
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import Any, Literal

from ascribe_hooks.repo import paths
from ascribe_hooks.text.source import with_line_feeds

Part = Literal["comment", "name", "sign", "other"]

# In these a bare word is text. Most are data, and may be large.
_WITHOUT_MEMBERS = (".json", ".yaml", ".yml", ".toml", ".xml", ".txt", ".html", ".ps1")


@cache
def _name_patterns() -> list[tuple[str, str, str]]:
    """Each pattern's plain ending, the pattern, and its language."""
    from pygments.lexers import get_all_lexers

    languages = get_all_lexers(plugins=False)
    return [(re.split(r"[*?\]]", one)[-1], one, language) for language, _, patterns, _ in languages for one in patterns]


def lexer_for(name: str) -> Any:
    """The class that Pygments would choose for a file's name, or None. Its own search takes a tenth of a second."""
    from pygments.lexers import find_lexer_class

    fitting: list[tuple[Any, str]] = [
        (find_lexer_class(language), pattern)
        for ending, pattern, language in _name_patterns()
        if name.endswith(ending) and fnmatchcase(name, pattern)
    ]
    rated = [(lexer.priority + 0.5 * ("*" not in pattern), lexer.__name__, lexer) for lexer, pattern in fitting]
    return max(rated)[-1] if rated else None


@lru_cache(maxsize=8)
def _tokens(path: str, data: bytes) -> tuple[list[int], list[Part]]:
    """Where each token starts, and what it is."""
    from pygments.token import Comment, Name, Operator, Punctuation

    if path.endswith(".ipynb"):
        from ascribe_hooks.formats.notebook_cells import only_code

        path, data = "cells.py", only_code(data)
    lexer = lexer_for(paths.name(path))
    # In Latin-1 each byte is a character, so offsets are the file's own.
    tokens = list(lexer().get_tokens_unprocessed(with_line_feeds(data).decode("latin-1") + "\n")) if lexer else []
    known: dict[Any, Part] = {Comment: "comment", Name: "name", Operator: "sign", Punctuation: "sign"}
    parts: dict[Any, Part] = {
        kind: next((known[family] for family in kind.split() if family in known), "other")
        for kind in {kind for _, kind, _ in tokens}
    }
    return [start for start, _, _ in tokens], [parts[kind] for _, kind, _ in tokens]


def _parts_in(path: str, data: bytes, start: int, end: int) -> list[Part]:
    if path.endswith(_WITHOUT_MEMBERS):
        return []
    starts, parts = _tokens(path, data)
    return parts[max(0, bisect_right(starts, start) - 1) : bisect_right(starts, end - 1)]


def is_comment(path: str, data: bytes, start: int, end: int) -> bool:
    return _parts_in(path, data, start, end)[:1] == ["comment"]


def is_expression(path: str, data: bytes, start: int, end: int) -> bool:
    """Whether a span ends in an operator and a name, as `spacing.md` does in most languages."""
    return _parts_in(path, data, start, end)[-2:] == ["sign", "name"]
