"""What came before a state: its files' versions, and earlier states. Relink and the review's rules share one."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.respelling import names_given_up, respellings
from ascribe_hooks.core.state import State
from ascribe_hooks.repo.history import History
from ascribe_hooks.repo.history import Version as Version
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.text.source import split_lines

_FEWEST_STATES_KEPT, _MOST_STATES_KEPT, _TEXTS_KEPT = 32, 128, 256
_PATHS_KEPT = 200_000  # in all the states


class Past:
    def __init__(self, repository: Repository, state: State, revisions: Sequence[str]) -> None:
        """`state` comes after the revisions, which are arguments for git log."""
        self.git, self._repository, self.state = repository.git, repository, state
        self.git.skips_lost = True  # an old version that git has lost is only less evidence
        self.history = History(repository.git, revisions)
        room = _PATHS_KEPT // (len(state.snapshot.entries) + 1)
        self.state_at = lru_cache(min(max(_FEWEST_STATES_KEPT, room), _MOST_STATES_KEPT))(self._state_at)
        self.last_change = lru_cache(None)(self._last_change)
        self.first_holding = lru_cache(None)(self._first_holding)
        self.text = lru_cache(_TEXTS_KEPT)(self._text)

    def _state_at(self, commit: str | None) -> State:
        """None is the present."""
        if commit is None:
            return self.state
        return self.state.earlier(self._repository.commit(commit, self.history))

    def _text(self, blob: str | None) -> str:
        """Empty for no blob, and for one that git doesn't have."""
        data = next(self.git.blobs([blob])) if blob else None
        return (data or b"").decode("utf-8-sig", errors="replace")

    def lines(self, blob: str | None) -> list[str]:
        return split_lines(self.text(blob))

    @cached_property
    def uncommitted(self) -> Change:
        """From the newest commit to the present."""
        return Change(self.state_at(self.history.commits[0].id if self.history.commits else None), self.state)

    def versions(self, path: str) -> Iterator[Version]:
        """The commits that changed the bytes of a file that is here now, newest first."""
        return self.history.versions(self.uncommitted.old_path(path) or "")

    def since(self, path: str, other: Version) -> list[Version]:
        """A file's versions that are newer than another file's, newest first."""
        return list(takewhile(lambda version: version.position < other.position, self.versions(path)))

    def had_before(self, path: str, text: str, other: Version) -> bool:
        """Whether a file may have had some text when another was changed. The log's order doesn't say exactly."""
        newer = None
        for version in self.versions(path):
            if version.position > other.position:
                if text in self.text(version.edit.blob):
                    return True
                break
            newer = version
        return newer is None or text in self.text(newer.edit.old_blob)

    def _last_change(self, path: str) -> Version | None:
        """The last edit to a page that did more than follow a rename. None if that edit isn't committed."""
        if self._uncommitted_respellings(path) is None:
            return None
        return next((version for version in self.versions(path) if self._respellings(version) is None), None)

    def _first_holding(self, path: str, text: str) -> Version | None:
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
        change = self.uncommitted
        if path not in change.paths:
            return {}
        old = change.before.file(change.old_path(path) or "")
        return respellings(old.lines, self.state.file(path).lines, self._names_given_up)

    @cached_property
    def _names_given_up(self) -> set[str]:
        found = names_given_up(self.uncommitted.removed, self.uncommitted.added)
        for commit in self.history.commits:
            if removed := [edit.path for edit in commit.edits if not edit.blob]:
                found |= names_given_up(removed, [edit.path for edit in commit.edits if not edit.old_blob])
        return found


def _as_it_was(text: str, respelled: dict[str, str] | None) -> str:
    for new, old in (respelled or {}).items():
        text = text.replace(new, old)
    return text
