"""The past of each file, for the rules that need history."""

from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.state import State
from ascribe_hooks.repo.history import Commit, Edit, History
from ascribe_hooks.repo.repository import Repository


class Version(NamedTuple):
    position: int  # in the log: lower is newer
    commit: Commit
    edit: Edit

    def __str__(self) -> str:
        return f"{self.commit.short} on {self.commit.date}"


class Past:
    def __init__(self, repository: Repository, state: State) -> None:
        self.git, self._repository, self._state = repository.git, repository, state
        self.history = History(repository.git, ["HEAD"], "--find-renames", "-l2000", "--diff-merges=off")
        self.state_at = lru_cache(32)(self._state_at)
        self.versions = lru_cache(None)(self._versions)

    def _state_at(self, commit: str) -> State:
        return self._state.earlier(self._repository.commit(commit))

    @cached_property
    def _uncommitted(self) -> Change:
        return Change(self._state.earlier(self._repository.head), self._state)

    def _versions(self, path: str) -> list[Version]:
        """The commits that changed a file's bytes, newest first, under whatever name it had."""
        versions, newer_than = [], -1
        name: str | None = self._uncommitted.old_path(path)
        while name:
            edits, name = self.history.touching.get(name, ()), None
            for position, edit in edits:
                if position <= newer_than:
                    continue
                if edit.blob != edit.old_blob:
                    versions.append(Version(position, self.history.commits[position], edit))
                if edit.old_path != edit.path:
                    name, newer_than = edit.old_path, position
                if name or not edit.old_blob:
                    break
        return versions

    def since(self, path: str, other: Version) -> list[Version]:
        """A file's versions that are newer than another file's, newest first."""
        return [version for version in self.versions(path) if version.position < other.position]

    def last_change(self, path: str) -> Version | None:
        """None while a page has edits that aren't committed."""
        change, versions = self._uncommitted, self.versions(path)
        if (
            path in change.paths
            and change.before.file(change.old_path(path) or "").lines != self._state.file(path).lines
        ):
            return None
        return versions[0] if versions else None

    def first_holding(self, path: str, line: str) -> Version | None:
        """The version since which a file has had a line without a break."""
        holding = list(takewhile(lambda version: line in self.text(version.edit.blob), self.versions(path)))
        return holding[-1] if holding else None

    def text(self, blob: str | None) -> str:
        return ((next(self.git.blobs([blob])) if blob else None) or b"").decode(errors="replace")
