"""Makes snapshots of the index, the work tree, a commit, or a folder without git."""

import contextlib
import os
import sys
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.cache import Cache
from ascribe_hooks.repo.git import RAW_DIFF, Git, from_disk, on_disk
from ascribe_hooks.repo.ignores import Ignores
from ascribe_hooks.repo.listing import (
    FILE,
    SUBMODULE,
    Differences,
    LazyListing,
    Listing,
    between_commits,
    entry_of,
    list_commit,
    read_raw_diff,
)
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.repo.work_tree import WorkTree, disk_entry, walk

if TYPE_CHECKING:
    from ascribe_hooks.repo.history import History

LARGE_INDEX_BYTES = 1_000_000  # about 10,000 files


class _Staged(NamedTuple):
    head: Listing
    differences: Differences  # from HEAD to the index
    in_conflict: set[str]


class Repository:
    def __init__(self) -> None:
        self._git = Git.find()
        self.root = self._git.root if self._git else os.getcwd()
        self.cache = Cache(os.path.join(self._git.common_dir, "ascribe-hooks") if self._git else None)

    def close(self) -> None:
        self.cache.save()
        if self._git:
            self._git.close()
            if self._git.skipped:
                _tell_skipped(self._git)

    @property
    def has_git(self) -> bool:
        return self._git is not None

    @property
    def git(self) -> Git:
        if self._git is None:
            raise CannotRun(f"this needs git, and {self.root} is not in a git repository")
        return self._git

    def path_of(self, argument: str) -> str | None:
        """An argument as a path from the root; None when it lies outside."""
        folder, name = os.path.split(os.path.abspath(argument))
        for place in (os.path.join(os.path.realpath(folder), name), os.path.realpath(argument)):
            try:
                path = paths.join("", from_disk(os.path.relpath(place, os.path.realpath(self.root))))
            except ValueError:  # another drive
                continue
            if path is not None:
                return path
        return None

    def from_here(self, path: str) -> str:
        """A path as it would be typed in the current folder."""
        return paths.relative(path, self.path_of(".") or "")

    def _is_large(self) -> bool:
        # A sparse or split index is small whatever the repository's size.
        if any(name.startswith("sharedindex.") for name in os.listdir(self.git.own_dir)):
            return True
        with contextlib.suppress(OSError):
            size = os.path.getsize(os.path.join(self.git.own_dir, "index"))
            return size >= LARGE_INDEX_BYTES or self.git.is_doing("info/sparse-checkout")
        return False

    @cached_property
    def _staged(self) -> _Staged:
        """Git finds the right index itself, through GIT_INDEX_FILE."""
        git = self.git
        base = git.head or git.start("hash-object", "-t", "tree", "--stdin").output().strip()
        # `git add -N` lists a file that the commit won't have.
        comparing = git.start("diff-index", "--cached", "--ita-invisible-in-index", *RAW_DIFF, base, "--")
        head = LazyListing(git, base, self.cache) if git.head and self._is_large() else list_commit(git, base)
        changed = list(read_raw_diff(comparing.output()))
        head.learn({one.path: one.old for one in changed if not one.is_in_conflict})
        differences = {one.path: one.new for one in changed}
        in_conflict = {one.path for one in changed if one.is_in_conflict}
        if in_conflict:
            differences |= self._last_sides()
        return _Staged(head, differences, in_conflict)

    def _last_sides(self) -> Differences:
        """For each file in conflict, the last of its versions in the index."""
        sides = {}
        for record in self.git.run("ls-files", "--unmerged", "-z").split("\0")[:-1]:
            version, _, path = record.partition("\t")
            mode, object_id, _ = version.split(" ")
            sides[path] = entry_of(mode, object_id)
        return sides

    def empty(self) -> Snapshot:
        return Snapshot(self.root, self._git, Listing({}))

    @cached_property
    def index(self) -> Snapshot:
        """What a commit would hold."""
        snapshot = Snapshot(self.root, self.git, self._staged.head, self._staged.differences)
        snapshot.is_index, snapshot.in_conflict = True, self._staged.in_conflict
        return snapshot

    @cached_property
    def head(self) -> Snapshot:
        snapshot = Snapshot(self.root, self.git, self._staged.head)
        snapshot.commit = self.git.head
        return snapshot

    def commit(self, commit: str, history: "History | None" = None) -> Snapshot:
        """With a history that reaches the commit, git isn't asked."""
        if commit == self.git.head:
            return self.head
        if self.git.head:
            listed = history.listed(commit, self._staged.head) if history else None
            shared, differences = listed or (self._staged.head, between_commits(self.git, self.git.head, commit))
            snapshot = Snapshot(self.root, self.git, shared, differences)
        else:
            snapshot = Snapshot(self.root, self.git, list_commit(self.git, commit))
        snapshot.commit = commit
        return snapshot

    @cached_property
    def work_tree(self) -> Snapshot:
        """Tracked files, and untracked ones that git doesn't ignore. A sparse checkout has them all."""
        if self._git is None:
            entries = walk(self.root, "", Ignores(self.empty().read_from_disk, None))
            return WorkTree(self.root, None, Listing(entries))
        listing = self.git.start("ls-files", "-z", "--modified", "--others", "--exclude-standard")
        differences = self._staged.differences.copy()
        for path in (*listing.output().split("\0")[:-1], *self._staged.in_conflict):
            if path.endswith("/"):
                differences[path.removesuffix("/")] = SUBMODULE  # a repository inside this one
            elif not (os.path.isdir(on_disk(self.root, path)) and self.index.is_submodule(path)):
                differences[path] = None if self._is_behind_symlink(path) else disk_entry(self.root, path)
        snapshot = WorkTree(self.root, self.git, self._staged.head, differences)
        snapshot.in_conflict = self._staged.in_conflict
        return snapshot

    def _on_disk(self, entries: dict[str, str]) -> Snapshot:
        return Snapshot(self.root, None, Listing(entries))

    def _is_behind_symlink(self, path: str) -> bool:
        return any(os.path.islink(on_disk(self.root, folder)) for folder in paths.ancestors(path) if folder)

    def is_on_disk(self, path: str) -> bool:
        return os.path.lexists(on_disk(self.root, path))

    def top_files(self) -> Snapshot:
        """The files directly in the root."""
        names = map(from_disk, os.listdir(self.root))
        return self._on_disk({name: FILE for name in names if disk_entry(self.root, name) == FILE})

    def untracked_under(self, folder: str) -> Snapshot:
        """The files on disk under a folder, ignored or not."""
        if self._is_behind_symlink(paths.child(folder, "*")):
            return self._on_disk({})
        return self._on_disk(walk(self.root, folder))

    def why_not_rewritable(self, wanted: Collection[str]) -> dict[str, str]:
        """The files among these that can't usefully be rewritten or staged. Each reason ends with the way out."""
        from ascribe_hooks.repo.rewritable import why_not_rewritable

        return why_not_rewritable(self._git, wanted, self.from_here) if self._git and wanted else {}


def _tell_skipped(git: Git) -> None:
    from ascribe_hooks.output.terminal import count

    with contextlib.suppress(OSError):
        why = "this partial clone lacks and couldn't fetch" if git.partial else "git has lost; try `git fsck`"
        print(f"ascribe-hooks: skipped {count(len(git.skipped), 'file version')} that {why}", file=sys.stderr)
