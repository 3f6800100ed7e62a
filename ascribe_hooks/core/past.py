"""The past of each file, for the rules that need history."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.respelling import names_given_up, respellings
from ascribe_hooks.core.state import State
from ascribe_hooks.repo.history import INEXACT_RENAMES, Commit, Edit, History
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.text.source import split_lines

_TEXTS_KEPT = 256


class Version(NamedTuple):
    position: int  # in the log: lower is newer
    commit: Commit
    edit: Edit

    def __str__(self) -> str:
        return f"{self.commit.short} on {self.commit.date}"


class Past:
    def __init__(self, repository: Repository, state: State) -> None:
        self.git, self._repository, self._state = repository.git, repository, state
        self.history = History(repository.git, ["HEAD"], INEXACT_RENAMES, "-l2000", "--diff-merges=off")
        self.state_at = lru_cache(32)(self._state_at)
        self.versions = lru_cache(None)(self._versions)
        self.last_change = lru_cache(None)(self._last_change)
        self.text = lru_cache(_TEXTS_KEPT)(self._text)

    def _state_at(self, commit: str) -> State:
        return self._state.earlier(self._repository.commit(commit))

    def _text(self, blob: str | None) -> str:
        """Empty for no blob, and for one that git doesn't have."""
        data = next(self.git.blobs([blob])) if blob else None
        return (data or b"").decode("utf-8-sig", errors="replace")

    def lines(self, blob: str | None) -> list[str]:
        return split_lines(self.text(blob))

    @cached_property
    def _uncommitted(self) -> Change:
        return Change(self._state.earlier(self._repository.head), self._state)

    # Backwards, from a file that is here now

    def _versions(self, path: str) -> list[Version]:
        """The commits that changed a file's bytes, newest first, under whatever name it had."""
        versions: list[Version] = []
        name, reached = self._uncommitted.old_path(path), -1
        while name and (version := self._newest_edit(name, older_than=reached)):
            if version.edit.blob != version.edit.old_blob:
                versions.append(version)
            name = version.edit.old_path if version.edit.old_blob else None
            reached = version.position
        return versions

    def _newest_edit(self, path: str, older_than: int) -> Version | None:
        edits = self.history.touching.get(path, [])
        at = bisect_right(edits, older_than, key=_position)
        return self._version(*edits[at]) if at < len(edits) else None

    def _version(self, position: int, edit: Edit) -> Version:
        return Version(position, self.history.commits[position], edit)

    def since(self, path: str, other: Version) -> list[Version]:
        """A file's versions that are newer than another file's, newest first."""
        return list(takewhile(lambda version: version.position < other.position, self.versions(path)))

    def _last_change(self, path: str) -> Version | None:
        """The last edit to a page that did more than follow a rename. None if that edit isn't committed."""
        if self._uncommitted_respellings(path) is None:
            return None
        return next((version for version in self.versions(path) if self._respellings(version) is None), None)

    def first_holding(self, path: str, text: str) -> Version | None:
        """The version since which a page has had some text without a break, but for its paths following renames."""
        if self.git.partial:  # in one go, since asking whether it has a blob starts a process
            self.git.partial.fetch(filter(None, (version.edit.blob for version in self.versions(path))), list)
        text, first = _as_it_was(text, self._uncommitted_respellings(path)), None
        for version in self.versions(path):
            if text not in self.text(version.edit.blob):
                break
            first = version
            if text not in self.text(version.edit.old_blob):
                text = _as_it_was(text, self._respellings(version))
        return first

    def _respellings(self, version: Version) -> dict[str, str] | None:
        if not version.edit.old_blob:
            return None
        return respellings(self.lines(version.edit.old_blob), self.lines(version.edit.blob), self._names_given_up)

    def _uncommitted_respellings(self, path: str) -> dict[str, str] | None:
        change = self._uncommitted
        if path not in change.paths:
            return {}
        old = change.before.file(change.old_path(path) or "")
        return respellings(old.lines, self._state.file(path).lines, self._names_given_up)

    @cached_property
    def _names_given_up(self) -> set[str]:
        change = self._uncommitted
        committed = (edit for commit in self.history.commits for edit in commit.edits)
        moves = {old: change.new_path(old) for old in change.removed}
        uncommitted = (Edit(new or old, old, "", "" if new else None) for old, new in moves.items())
        return names_given_up(committed) | names_given_up(uncommitted)

    # Forwards, from a file that may be gone

    @cached_property
    def _by_old_path(self) -> dict[str, list[Version]]:
        """For each path, the edits that start from it, oldest first."""
        found = defaultdict(list)
        for position, commit in reversed(list(enumerate(self.history.commits))):
            for edit in commit.edits:
                found[edit.old_path].append(Version(position, commit, edit))
        return dict(found)

    def _next_edit(self, path: str, position: int) -> Version | None:
        edits = self._by_old_path.get(path, [])
        at = bisect_right(edits, -position, key=lambda version: -version.position)
        return edits[at] if at < len(edits) else None

    def next_edits(self, positions: Collection[int]) -> list[Version]:
        """For each file that one of some commits had and that has changed since, the first edit after that commit."""
        found: list[Version] = []
        oldest_so_far: dict[str, Version] = {}
        for position, commit in enumerate(self.history.commits[: max(positions, default=0) + 1]):
            if position in positions:
                found += (version for version in oldest_so_far.values() if version.edit.old_blob)
                oldest_so_far.clear()
            for edit in commit.edits:
                oldest_so_far.pop(edit.path, None)  # before a rename, the file had its old name
                oldest_so_far[edit.old_path] = Version(position, commit, edit)
        return found

    def from_then_on(self, first: Version) -> list[Version]:
        """An edit and the later ones to that file, oldest first, through its renames and up to its deletion."""
        versions = [first]
        while versions[-1].edit.blob and (later := self._next_edit(versions[-1].edit.path, versions[-1].position)):
            versions.append(later)
        return versions


def _position(touch: tuple[int, Edit]) -> int:
    position, _ = touch
    return position


def _as_it_was(text: str, respelled: dict[str, str] | None) -> str:
    for new, old in (respelled or {}).items():
        text = text.replace(new, old)
    return text
