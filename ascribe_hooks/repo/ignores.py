"""Whether git would ignore a path, going by one snapshot's own .gitignore files."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property

from ascribe_hooks.repo import paths
from ascribe_hooks.repo.git import Git, text_of
from ascribe_hooks.text.patterns import Patterns
from ascribe_hooks.text.source import split_lines


def _patterns(data: bytes) -> Patterns:
    return Patterns(split_lines(text_of(data).removeprefix("\ufeff")))


class Ignores:
    def __init__(self, read: Callable[[str], bytes], git: Git | None) -> None:
        self._read, self._git = read, git
        self._by_folder: dict[str, Patterns] = {}
        self._folders: dict[str, bool] = {}

    @staticmethod
    def of(patterns: Sequence[str]) -> "Ignores":
        """As if these were the lines of the root's .gitignore, and there were no other."""
        ignores = Ignores(lambda path: b"", None)
        ignores._by_folder[""] = Patterns(patterns)
        return ignores

    @cached_property
    def _personal(self) -> Patterns:
        """The user's own exclude files."""
        data = b""
        if self._git:
            home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
            chosen = self._git.ask("config", "--path", "core.excludesFile") or os.path.join(home, "git", "ignore")
            for name in (os.path.join(self._git.root, chosen), os.path.join(self._git.common_dir, "info", "exclude")):
                if os.path.isfile(name) and os.access(name, os.R_OK):
                    with open(name, "rb") as file:
                        data += file.read() + b"\n"
        return _patterns(data)

    def covers(self, path: str, is_folder: bool = False) -> bool:
        folders = [folder for folder in paths.ancestors(path) if folder]
        return any(map(self._covers_folder, folders)) or self._matches(path, is_folder)

    def _covers_folder(self, folder: str) -> bool:
        if folder not in self._folders:
            self._folders[folder] = self._matches(folder, is_folder=True)
        return self._folders[folder]

    def _matches(self, path: str, is_folder: bool) -> bool:
        for folder in paths.ancestors(path):
            if folder not in self._by_folder:
                self._by_folder[folder] = _patterns(self._read(paths.child(folder, ".gitignore")))
            if (verdict := self._by_folder[folder].verdict(paths.below(path, folder), is_folder)) is not None:
                return verdict
        return bool(path and self._personal.verdict(path, is_folder))
