"""Files that are someone else's, or that a program made. They are neither checked nor rewritten."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File, Reader
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.patterns import Patterns
from ascribe_hooks.text.source import split_lines

_FOLDERS = frozenset(("vendor", "node_modules", "third_party"))
_VENDORED, _GENERATED = "linguist-vendored", "linguist-generated"
_ATTRIBUTES_FILE = ".gitattributes"


def read_attributes(data: bytes) -> dict[str, list[str]]:
    """For each of the two attributes, the lines that set it as gitignore patterns, with `!` where they unset it."""
    found: dict[str, list[str]] = {_VENDORED: [], _GENERATED: []}
    for line in split_lines(data.decode("utf-8-sig", errors="replace")):
        if entry := re.match(r'\s*+(?:"([^"]++)"|([^\s#]\S*+))(.*)', line):
            for sign, name, value in re.findall(r"(?<!\S)([-!]?)(linguist-\w+)(?:=(\S*))?", entry[3]):
                if name in found:
                    found[name].append(("!" if sign or value == "false" else "") + (entry[1] or entry[2]))
    return found


_ATTRIBUTES = Reader("attributes", f"{__name__}:read_attributes", dict)


class Vendored:
    def __init__(self, snapshot: Snapshot, file: Callable[[str], File], declared_roots: Sequence[str]) -> None:
        self._snapshot, self._file, self._declared_roots = snapshot, file, declared_roots

    @cached_property
    def _patterns(self) -> dict[tuple[str, str], Patterns]:
        """By folder and attribute."""
        return {
            (paths.parent(path), name): Patterns(lines)
            for path in filter(self._snapshot.is_file, self._snapshot.named(_ATTRIBUTES_FILE))
            for name, lines in self._file(path).facts(_ATTRIBUTES).items()
            if lines
        }

    def covers(self, path: str) -> bool:
        is_vendored = self._attribute(path, _VENDORED)
        if is_vendored is None:
            is_vendored = not _FOLDERS.isdisjoint(paths.parent(path).split("/"))
        if not (is_vendored or self._attribute(path, _GENERATED)):
            return False
        # Whoever names a folder in the settings wants it checked.
        return not any(root and paths.within(path, root) for root in self._declared_roots)

    def _attribute(self, path: str, name: str) -> bool | None:
        if not self._patterns:
            return None
        for folder in paths.ancestors(path):
            patterns = self._patterns.get((folder, name))
            if patterns and (verdict := patterns.verdict(paths.below(path, folder), is_folder=False)) is not None:
                return verdict
        return None
