"""The log, read once. GitPython is slow to import, so nothing on an ordinary commit's path comes here."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.git import Git, text_of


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
        self._git, self._arguments = git, (*options, *revisions)

    @cached_property
    def commits(self) -> list[Commit]:
        # Its command layer: the object layer can't read SHA-256 repositories.
        from git import Git as GitCommand
        from git import GitCommandError

        fixed = "--raw -z --root --no-abbrev --date-order --no-show-signature --no-color --no-relative --no-follow"
        try:
            output = GitCommand(self._git.root).log(
                *fixed.split(),
                "--encoding=UTF-8",
                "--format=%x01%H %P%x02%as%x02%s",
                *self._arguments,
                "--",
                env=self._git.environment,
                stdout_as_string=False,
            )
        except GitCommandError as error:
            raise CannotRun(f"git log failed: {error.stderr.strip()}") from None
        commits: list[Commit] = []
        fields = iter(text_of(output).split("\0"))
        for field in fields:
            if (record := field.lstrip("\n")).startswith("\x01"):
                ids, day, subject = record[1:].split("\x02", 2)
                commit, *parents = ids.split()
                commits.append(Commit(commit, parents, _day(day), subject, []))
            elif record:
                _, _, old_blob, blob, status = record.split(" ")
                old_path = next(fields)
                path = next(fields) if status[0] in "RC" else old_path
                commits[-1].edits.append(
                    Edit(path, old_path, None if status == "A" else old_blob, None if status == "D" else blob)
                )
        return commits

    @cached_property
    def touching(self) -> dict[str, list[tuple[int, Edit]]]:
        """For each path, its edits with the position of their commits."""
        found = defaultdict(list)
        for position, commit in enumerate(self.commits):
            for edit in commit.edits:
                found[edit.path].append((position, edit))
        return dict(found)


def _day(written: str) -> date:
    try:
        return date.fromisoformat(written)
    except ValueError:  # imported histories hold broken dates
        return date(1970, 1, 1)
