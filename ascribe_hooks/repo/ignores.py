"""Whether git would ignore a path, going by one snapshot's own .gitignore files."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, takewhile
from typing import NamedTuple

from ascribe_hooks.repo import paths
from ascribe_hooks.repo.disk import LONGEST_PATH
from ascribe_hooks.repo.git import Git, text_of
from ascribe_hooks.text.patterns import Patterns
from ascribe_hooks.text.source import split_lines


def _patterns(data: bytes) -> Patterns:
    return Patterns(split_lines(text_of(data).removeprefix("\ufeff")))


class _Folder(NamedTuple):
    is_ignored: bool
    rules: tuple[tuple[str, Patterns], ...]  # each .gitignore that applies inside it, with its folder, nearest first


class Ignores:
    """With `git`, the user's own exclude files count too. They are true of the work tree only, and of no commit."""

    def __init__(self, read: Callable[[str], bytes], git: Git | None) -> None:
        self._read, self._git = read, git
        self._folders: dict[str, _Folder] = {}

    @staticmethod
    def of(patterns: Sequence[str]) -> "Ignores":
        """As if these were the lines of the root's .gitignore, and there were no other."""
        ignores = Ignores(lambda path: b"", None)
        ignores._folders[""] = _Folder(False, (("", Patterns(patterns)),))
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
        if len(path) > LONGEST_PATH:
            path, is_folder = paths.parent(path[:LONGEST_PATH]), True
        folder = self._folder(paths.parent(path))
        return folder.is_ignored or self._matches(folder, path, is_folder)

    def _folder(self, path: str) -> _Folder:
        unknown = list(takewhile(lambda folder: folder not in self._folders, chain([path], paths.ancestors(path))))
        for here in reversed(unknown):
            above = self._folders[paths.parent(here)] if here else _Folder(False, ())
            if above.is_ignored or self._matches(above, here, is_folder=True):
                self._folders[here] = _Folder(True, ())
            elif data := self._read(paths.child(here, ".gitignore")):
                self._folders[here] = _Folder(False, ((here, _patterns(data)), *above.rules))
            else:
                self._folders[here] = above
        return self._folders[path]

    def _matches(self, parent: _Folder, path: str, is_folder: bool) -> bool:
        if not path:
            return False
        for home, patterns in parent.rules:
            if (verdict := patterns.verdict(paths.below(path, home), is_folder)) is not None:
                return verdict
        return bool(self._personal.verdict(path, is_folder))
