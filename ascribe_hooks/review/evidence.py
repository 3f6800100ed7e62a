"""What a review rule may consult: today's date, and the past of each file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.state import State
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.history import Commit, Edit, History
from ascribe_hooks.repo.repository import Repository

_CODE_SUFFIX = re.compile(
    r"\.(?:c|cc|clj|cpp|cs|css|dart|erl|exs?|fs|go|h|hpp|hs|java|jsx?|kt|lua|m|mjs|ml|php|pl|proto|ps1|py|r|rb|rs"
    r"|scala|sh|sql|svelte|swift|tf|tsx?|vb|vue|zig)\Z",
    re.IGNORECASE,
)
_DATED_PATH = re.compile(
    r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])|(?:\A|/)(?:archived?|logs?|changelogs?|history|meeting.notes)(?:[/._-]|\Z)",
    re.IGNORECASE,
)


def is_code(path: str) -> bool:
    return _CODE_SUFFIX.search(path) is not None


def records_the_past(collection: Collection, path: str) -> bool:
    """A log, a report of some year, a finished task: right for its day, and not to be brought up to date."""
    if isinstance(collection, Mem):
        return not collection.cites_sources(path)
    return _DATED_PATH.search(collection.inner(path)) is not None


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


class Evidence(NamedTuple):
    files: Sequence[File]  # the collection's readable pages
    options: Mapping[str, int]
    today: date
    past: Past | None  # None without git, or in a shallow clone

    def aged(self, files: Iterator[File]) -> Iterator[tuple[File, Version, int]]:
        """The files whose last change is over `days` old, with that change and its age."""
        for file in files:
            if self.past and (last := self.past.last_change(file.path)):
                age = (self.today - last.commit.date).days
                if age > self.options["days"]:
                    yield file, last, age
