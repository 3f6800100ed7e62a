"""Heading ids, as GitHub and Python-Markdown make them."""

import re
import unicodedata

_ASCII_DROPPED = re.compile(r"[^a-z0-9_ -]")


def github_slug(title: str) -> str:
    lower = title.lower()
    if lower.isascii():
        return _ASCII_DROPPED.sub("", lower).replace(" ", "-")
    from ascribe_hooks.text.slug_characters import is_kept

    return "".join(filter(is_kept, lower)).replace(" ", "-")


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
