"""The facts of one memo file."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ascribe_hooks.formats.markdown.page import Suppression
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import Reader


class Memo(NamedTuple):
    faults: Sequence[tuple[int, str]] = ()  # what makes it invalid, each with its line
    about: Reference | None = None  # only when it parses; the line is its key's
    about_line: int = 1
    quote: str = ""
    quote_line: int = 0
    parses: bool = True  # False: its one fault gives a position, which an edit may move
    length: int = 0  # of the trimmed body, in code points
    suppressions: Sequence[Suppression] = ()

    @staticmethod
    def restore(stored: Any) -> "Memo":
        memo = Memo(*stored)
        return memo._replace(about=stored[1] and Reference(*stored[1]), suppressions=[*map(tuple, stored[-1])])


MEMO = Reader("memo", "ascribe_hooks.layouts.ascribe.memo_text:read_memo", Memo.restore, slow=True)
