"""Splits a paragraph into sentences."""

import re
from collections.abc import Iterator

_NO_ABBREVIATION = r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)"
_CLOSING = r"""["'”’)*_]{0,3}+(?:\^\[[^\[\]]*+\])?"""  # quotes, emphasis and an inline footnote
_OPENING = r"""\s++["'“‘(*_\[]{0,3}+[A-ZÀ-ÖØ-Þ`]"""
_END = re.compile(rf"(?=[.!?]){_NO_ABBREVIATION}.{_CLOSING}(?={_OPENING})|[。！？]")


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence, with its offset in the text."""
    start = 0
    for end in (*(found.end() for found in _END.finditer(text)), len(text)):
        if sentence := text[start:end].strip():
            yield text.index(sentence, start), sentence
        start = end
