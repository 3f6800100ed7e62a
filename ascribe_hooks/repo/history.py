"""The log, read once and indexed by path. GitPython is slow to import, so no ordinary commit comes here."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import cached_property
from operator import attrgetter
from sys import intern
from typing import NamedTuple

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.git import RAW_DIFF, Git, text_of
from ascribe_hooks.repo.listing import ANY_FILE, Differences, Listing, entry_of
from ascribe_hooks.repo.main_line import EarlierListing, MainLine


class Edit(NamedTuple):
    path: str
    old_path: str  # differs after a rename, which the log itself has as a deletion and an arrival
    old_blob: str | None
    blob: str | None
    old_mode: str
    mode: str


class Commit(NamedTuple):
    id: str
    parents: list[str]
    date: date  # the author's
    subject: str
    edits: list[Edit]  # against the first parent

    @property
    def short(self) -> str:
        return self.id[:7]

    @property
    def is_merge(self) -> bool:
        """Its edits then repeat those of the branch that it brought."""
        return len(self.parents) > 1


class Version(NamedTuple):
    position: int  # of its commit in the log: lower is newer
    commit: Commit
    edit: Edit

    def __str__(self) -> str:
        return f"{self.commit.short} on {self.commit.date}"


position_of = attrgetter("position")


class History:
    def __init__(self, git: Git, revisions: Sequence[str]) -> None:
        """`revisions` may also limit the log, as `--max-count` does."""
        self._git, self._revisions = git, revisions
        self._renames: dict[str, list[Edit]] = {}
        self._main_line: MainLine | None = None

    # The index

    @cached_property
    def commits(self) -> list[Commit]:
        """From newest to oldest, none before its children."""
        if partial := self._git.partial:
            self._git.versions_like = self._versions_like
            if partial.lacks_trees():  # the log would fetch them commit by commit
                trees = self._git.run("log", "--no-show-signature", "--format=%T", *self._revisions, "--").split()
                if skipped := partial.fetch(trees, list):
                    self._git.skipped |= skipped
                    return []
        return [_read_commit(record) for record in f"\0{self._log()}".split("\0/")[1:]]

    def _log(self) -> str:
        # Its command layer: the object layer can't read SHA-256 repositories.
        from git import Git as GitCommand
        from git import GitCommandError

        fixed = (
            "--diff-merges=first-parent --root --date-order --no-show-signature --no-color --no-relative --no-follow"
        )
        try:
            output = GitCommand(self._git.root).log(
                *RAW_DIFF,
                *fixed.split(),
                "--encoding=UTF-8",
                "--format=/%H %P%x02%as%x02%s",  # no path starts with a slash
                *self._revisions,
                "--",
                env=self._git.environment,
                stdout_as_string=False,
            )
        except GitCommandError as error:
            raise CannotRun(f"git log failed: {error.stderr.strip()}") from None
        return text_of(output)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {commit.id: position for position, commit in enumerate(self.commits)}

    def commit(self, commit_id: str | None) -> Commit | None:
        return self.commits[self.positions[commit_id]] if commit_id in self.positions else None

    @cached_property
    def touching(self) -> dict[str, list[Version]]:
        """For each path, its edits, newest first."""
        found = defaultdict(list)
        for position, commit in enumerate(self.commits):
            for edit in commit.edits:
                found[edit.path].append(Version(position, commit, edit))
        return dict(found)

    @cached_property
    def deletions(self) -> dict[str, list[Version]]:
        """For each file and folder, the commits that deleted it or something in it, newest first."""
        found: dict[str, list[Version]] = defaultdict(list)
        deleting = (version for versions in self.touching.values() for version in versions if not version.edit.blob)
        for version in sorted(deleting, key=position_of):
            place = version.edit.path
            while place and not (found[place] and found[place][-1].position == version.position):
                found[place].append(version)
                place = paths.parent(place)
        return dict(found)

    def _versions_like(self, ids: Sequence[str]) -> Iterator[str]:
        """The versions of the same files, and then of all files of their kind, newest first."""
        wanted = set(ids)
        edits = [edit for commit in self.commits for edit in commit.edits]
        files = {edit.path for edit in edits if edit.blob in wanted or edit.old_blob in wanted}
        suffixes = set(map(paths.suffix, files)) - {""}
        alike = [edit for edit in edits if edit.path in files or paths.suffix(edit.path) in suffixes]
        for edit in sorted(alike, key=lambda edit: edit.path not in files):
            yield from filter(None, (edit.blob, edit.old_blob))

    # What a commit held

    def first_parents(self, start: str | None) -> Iterator[Commit]:
        while commit := self.commit(start):
            yield commit
            start = commit.parents[0] if commit.parents else None

    @cached_property
    def _undoing(self) -> tuple[list[tuple[str, str | None]], dict[str, int]]:
        """The old entries along HEAD's first parents, and how many of them lead back to each of those commits."""
        entries, counts = list[tuple[str, str | None]](), {}
        for commit in self.first_parents(self._git.head):
            counts[commit.id] = len(entries)
            entries += ((edit.path, entry_of(edit.old_mode, edit.old_blob or "")) for edit in commit.edits)
        return entries, counts

    def is_on_main_line(self, commit: Commit) -> bool:
        """Whether it is one of HEAD's first parents."""
        return commit.id in self._undoing[1]

    def listed(self, commit_id: str, head: Listing) -> tuple[Listing, Differences] | None:
        """The nearest of HEAD's first parents, and a commit's differences from it. None if the log doesn't reach."""
        (undoing, counts), branch = self._undoing, list[Edit]()
        for commit in self.first_parents(commit_id):
            if commit.id in counts:
                self._main_line = self._main_line or MainLine(head, undoing)
                redone = {edit.path: entry_of(edit.mode, edit.blob or "") for edit in reversed(branch)}
                return EarlierListing(self._main_line, counts[commit.id]), redone
            branch += commit.edits
        return None

    # One file, through its renames

    def as_rename(self, version: Version) -> Version:
        """An arrival or a deletion as the rename that it is half of, if it is. Git is asked of that commit alone."""
        commit, edit = version.commit, version.edit
        if (edit.blob and edit.old_blob) or all(other.blob if edit.blob else other.old_blob for other in commit.edits):
            return version
        if commit.id not in self._renames:
            self._renames[commit.id] = self._find_renames(commit)
        renames = (one for one in self._renames[commit.id] if edit.path == (one.path if edit.blob else one.old_path))
        return version._replace(edit=next(renames, edit))

    def _find_renames(self, commit: Commit) -> list[Edit]:
        def find(likeness: str) -> list[Edit]:
            options = (*RAW_DIFF, f"--find-renames={likeness}", "-l2000", "--diff-filter=R")
            return _read_edits(self._git.run("diff-tree", "-r", *options, commit.parents[0], commit.id, "--"))

        # To see a rename with edits git reads both files: a partial clone would fetch them, and a lost one stops it.
        try:
            return find("100%" if self._git.partial else "50%")
        except CannotRun:
            return find("100%")

    def versions(self, path: str) -> Iterator[Version]:
        """The commits that changed a file's bytes, newest first, under whatever name it had. Merges aren't counted."""
        edits, at = self.touching.get(path, []), 0
        while at < len(edits):
            version, at = edits[at], at + 1
            if version.commit.is_merge:
                continue
            version = self.as_rename(version) if version.edit.blob else version
            if version.edit.blob != version.edit.old_blob:
                yield version
            if not version.edit.old_blob:
                return
            edits = self.touching[version.edit.old_path]
            at = bisect_right(edits, version.position, key=position_of)

    def from_then_on(self, first: Version) -> list[Version]:
        """An edit and the later ones to that file, oldest first, through its renames and up to its deletion."""
        versions = [self.as_rename(first)]
        while (last := versions[-1]).edit.blob:
            edits = self.touching[last.edit.path]
            later = (edits[at] for at in reversed(range(bisect_left(edits, last.position, key=position_of))))
            if not (following := next((one for one in later if not one.commit.is_merge), None)):
                break
            versions.append(following if following.edit.blob else self.as_rename(following))
        return versions

    def next_edits(self, positions: Collection[int]) -> list[Version]:
        """For each file that one of some commits had and that has changed since, the first edit after that commit."""
        found: list[Version] = []
        oldest_so_far: dict[str, Version] = {}
        for position, commit in enumerate(self.commits[: max(positions, default=0) + 1]):
            if position in positions:
                found += (version for version in oldest_so_far.values() if version.edit.old_mode.startswith(ANY_FILE))
                oldest_so_far.clear()
            if not commit.is_merge:
                oldest_so_far.update((edit.path, Version(position, commit, edit)) for edit in commit.edits)
        return found


def _read_commit(record: str) -> Commit:
    header, _, raw = record.partition("\0")
    ids, day, subject = header.split("\2", 2)
    commit, *parents = ids.split()
    return Commit(commit, parents, _day(day), subject, _read_edits(raw))


def _read_edits(raw: str) -> list[Edit]:
    edits = []
    fields = filter(None, raw.lstrip("\n").split("\0"))
    for record in fields:
        old_mode, mode, old_id, new_id, status = record[1:].split(" ")
        old_path = intern(next(fields))
        path = next(fields) if status.startswith("R") else old_path
        old_blob, blob = None if status == "A" else old_id, None if status == "D" else new_id
        edits.append(Edit(path, old_path, old_blob, blob, intern(old_mode), intern(mode)))
    return edits


def _day(written: str) -> date:
    try:
        return date.fromisoformat(written)
    except ValueError:  # imported histories hold broken dates
        return date(1970, 1, 1)
