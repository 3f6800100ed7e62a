"""Heading ids, as GitHub and Python-Markdown make them."""

import re
import unicodedata
from functools import cache

# Symbols that Unicode counts as Alphabetic: circled and squared Latin letters.
_LETTER_SYMBOLS = ((0x24B6, 0x24E9), (0x1F130, 0x1F149), (0x1F150, 0x1F169), (0x1F170, 0x1F189))
_ASCII_DROPPED = re.compile(r"[^a-z0-9_ -]")


@cache
def _is_kept(character: str) -> bool:
    category = unicodedata.category(character)
    return (
        character in " -"
        or category[0] in "LM"
        or category in ("Nd", "Nl", "Pc")
        or any(first <= ord(character) <= last for first, last in _LETTER_SYMBOLS)
    )


def github_slug(title: str) -> str:
    lower = title.lower()
    kept = _ASCII_DROPPED.sub("", lower) if lower.isascii() else "".join(filter(_is_kept, lower))
    return kept.replace(" ", "-")


class GitHubSlugger:
    """Numbers the repeated slugs of one page: `a`, `a-1`, `a-2`."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def __call__(self, title: str) -> str:
        slug = plain = github_slug(title)
        while slug in self._repeats:
            self._repeats[plain] += 1
            slug = f"{plain}-{self._repeats[plain]}"
        self._repeats[slug] = 0
        return slug


class PythonMarkdownSlugger:
    """The slugs of MkDocs: ASCII only, runs of hyphens collapsed, repeats numbered `a_1`."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {"": 0}

    def __call__(self, title: str) -> str:
        ascii_title = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
        slug = plain = re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", ascii_title).strip().lower())
        while slug in self._repeats:
            self._repeats[plain] += 1
            slug = f"{plain}_{self._repeats[plain]}"
        self._repeats[slug] = 0
        return slug


SLUGGERS: dict[str, type[GitHubSlugger | PythonMarkdownSlugger]] = {
    "github": GitHubSlugger,
    "python-markdown": PythonMarkdownSlugger,
}
