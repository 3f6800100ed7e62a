"""The log, read once. GitPython is slow to import, so nothing on an ordinary commit's path comes here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.git import Git, text_of

if TYPE_CHECKING:
    from ascribe_hooks.repo.partial import PartialClone

INEXACT_RENAMES = "--find-renames"


class Edit(NamedTuple):
    path: str
    old_path: str  # differs after a rename
    old_blob: str | None
    blob: str | None


class Commit(NamedTuple):
    id: str
    parents: list[str]
    date: date  # the author's
    subject: str
    edits: list[Edit]  # against the first parent

    @property
    def short(self) -> str:
        return self.id[:7]


class History:
    """Commits from newest to oldest, none before its children."""

    def __init__(self, git: Git, revisions: Sequence[str], *options: str) -> None:
        self._git, self._arguments = git, [*options, *revisions]

    def _fetch_trees(self, partial: "PartialClone") -> bool:
        """In a clone without trees, the log would fetch for each commit. False if they can't be had."""
        trees = self._git.run("log", "--no-show-signature", "--format=%T", *self._arguments, "--no-patch", "--").split()
        skipped = partial.fetch(trees, list)
        self._git.skipped |= skipped
        return not skipped

    def _versions_like(self, ids: Sequence[str]) -> Iterator[str]:
        """The versions of the same files, and then of all files of their kind, newest first."""
        wanted = set(ids)
        edits = [edit for commit in self.commits for edit in commit.edits]
        files = {edit.path for edit in edits if edit.blob in wanted or edit.old_blob in wanted}
        suffixes = set(map(paths.suffix, files)) - {""}
        alike = [edit for edit in edits if edit.path in files or paths.suffix(edit.path) in suffixes]
        for edit in sorted(alike, key=lambda edit: edit.path not in files):
            yield from filter(None, (edit.blob, edit.old_blob))

    @cached_property
    def commits(self) -> list[Commit]:
        if partial := self._git.partial:
            self._git.versions_like = self._versions_like
            if partial.lacks_trees() and not self._fetch_trees(partial):
                return []
        elif INEXACT_RENAMES in self._arguments:
            with suppress(CannotRun):  # git gives up at an old file that it has lost
                return _read_commits(self._log(self._arguments))
        # To see a rename with edits git reads both files, which a partial clone would fetch commit by commit.
        exact = ["--find-renames=100%" if word == INEXACT_RENAMES else word for word in self._arguments]
        return _read_commits(self._log(exact))

    def _log(self, arguments: Sequence[str]) -> str:
        # Its command layer: the object layer can't read SHA-256 repositories.
        from git import Git as GitCommand
        from git import GitCommandError

        fixed = "--raw -z --root --no-abbrev --date-order --no-show-signature --no-color --no-relative --no-follow"
        try:
            output = GitCommand(self._git.root).log(
                *fixed.split(),
                "--encoding=UTF-8",
                "--format=%x01%H %P%x02%as%x02%s",
                *arguments,
                "--",
                env=self._git.environment,
                stdout_as_string=False,
            )
        except GitCommandError as error:
            raise CannotRun(f"git log failed: {error.stderr.strip()}") from None
        return text_of(output)

    @cached_property
    def touching(self) -> dict[str, list[tuple[int, Edit]]]:
        """For each path, its edits with the position of their commits."""
        found = defaultdict(list)
        for position, commit in enumerate(self.commits):
            for edit in commit.edits:
                found[edit.path].append((position, edit))
        return dict(found)


def _read_commits(log: str) -> list[Commit]:
    commits: list[Commit] = []
    fields = iter(log.split("\0"))
    for field in fields:
        record = field.lstrip("\n")
        if record.startswith("\x01"):
            ids, day, subject = record.removeprefix("\x01").split("\x02", 2)
            commit, *parents = ids.split()
            commits.append(Commit(commit, parents, _day(day), subject, []))
        elif record:
            _, _, old_blob, blob, status = record.split(" ")
            old_path = next(fields)
            path = next(fields) if status.startswith(("R", "C")) else old_path
            edit = Edit(path, old_path, None if status == "A" else old_blob, None if status == "D" else blob)
            commits[-1].edits.append(edit)
    return commits


def _day(written: str) -> date:
    try:
        return date.fromisoformat(written)
    except ValueError:  # imported histories hold broken dates
        return date(1970, 1, 1)
