"""How Obsidian finds a file or a heading from its name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.references import Heading
from ascribe_hooks.repo import paths
from ascribe_hooks.text.destinations import fold


class Fit(NamedTuple):
    path: str
    spelled: str  # the path as a name would spell it: without `.md`, say


class Names:
    """Files by name, ignoring case."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_stem: dict[str, list[str]] = {}
        for path in files:
            self._by_stem.setdefault(fold(paths.stem(path)), []).append(path)

    def fits(self, name: str) -> Iterator[list[Fit]]:
        """Groups of files whose own name fits the last segment, the best group first."""
        last = fold(paths.name(name))
        same_stem = [Fit(path, paths.without_suffix(path)) for path in self._by_stem.get(last, ())]
        yield [fit for fit in same_stem if is_markdown(fit.path)]
        yield [Fit(path, path) for path in self._by_stem.get(paths.stem(last), ()) if fold(paths.name(path)) == last]
        yield same_stem


def _letters(title: str) -> str:
    return re.sub(r"[\W_]+", "", fold(title)) or title.strip()


def find_heading(outline: Sequence[Heading], fragment: str) -> int | None:
    """The position of `Child` in `Parent#Child`, by text, ignoring case and punctuation."""
    for chain in ([part for part in fragment.split("#") if part.strip()], [fragment]):
        inside: Sequence[int] = range(len(outline))
        matches: list[int] = []
        for title in map(_letters, chain):
            matches = [position for position in inside if _letters(outline[position].title) == title]
            spans = [(outline[match].line, outline[match].last_line) for match in matches[:50]]
            inside = [at for at in inside if any(first < outline[at].line <= last for first, last in spans)]
        if matches:
            return matches[0]
    return None


def heading_chains(outline: Sequence[Heading], position: int, depth: int) -> Iterator[str]:
    """Ways to name a heading: with as many parents as the author gave, then with more, then with fewer."""
    heading = outline[position]
    chain = [parent for parent in outline[:position] if parent.last_line >= heading.line] + [heading]
    titles = [" ".join(re.sub(r"[#|^\[\]\\`]|%%", " ", step.title).split()) for step in chain]
    for length in sorted(range(1, len(titles) + 1), key=lambda length: (length < depth, abs(length - depth))):
        yield "#".join(titles[-length:])
