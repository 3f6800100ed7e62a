"""Makes snapshots of the index, the work tree, a commit, or a folder without git."""

import os
import stat
from collections.abc import Iterator
from functools import cached_property

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.cache import Cache
from ascribe_hooks.repo.git import RAW_DIFF, Git, from_disk, on_disk
from ascribe_hooks.repo.ignores import Ignores
from ascribe_hooks.repo.snapshot import FILE, SUBMODULE, SYMLINK, Listing, Snapshot

_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)


def _raw_records(output: str) -> Iterator[tuple[str, list[str]]]:
    """Each path of a raw diff with its old mode, new mode, old id, new id and status."""
    fields = output.split("\0")
    return ((path, record[1:].split(" ")) for record, path in zip(fields[::2], fields[1::2], strict=False))


def disk_entry(root: str, path: str) -> str | None:
    """The entry for what is on disk. Sockets, pipes and folders have none."""
    try:
        mode = os.lstat(on_disk(root, path)).st_mode
    except OSError:
        return None
    return FILE if stat.S_ISREG(mode) else SYMLINK if stat.S_ISLNK(mode) else None


def walk(root: str, folder: str, ignores: Ignores | None = None) -> dict[str, str]:
    """The entries for the files on disk under a folder."""
    entries = {}
    for place, folders, files in os.walk(on_disk(root, folder)):
        here = paths.join("", from_disk(os.path.relpath(place, root))) or ""
        for name in (*folders, *files):
            path = paths.child(here, from_disk(name))
            if name == ".git" or (ignores and ignores.covers(path, is_folder=name in folders)):
                if name in folders:
                    folders.remove(name)
            elif entry := disk_entry(root, path):
                entries[path] = entry
    return entries


class Repository:
    def __init__(self) -> None:
        self._git = Git.find()
        self.root = self._git.root if self._git else os.getcwd()
        self.cache = Cache(os.path.join(self._git.common_dir, "ascribe-hooks") if self._git else None)

    def close(self) -> None:
        self.cache.save()
        if self._git:
            self._git.close()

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

    @cached_property
    def _listed(self) -> Listing:
        """The index's entries."""
        output = self.git.run("ls-files", "--stage", "-z")
        fields = output.replace(" 0\t", "\0").split("\0")[:-1]
        if len(fields) == 2 * output.count("\0") == 2 * output.count("\t"):  # no conflict, and no tab in a name
            return Listing(dict(zip(fields[1::2], fields[::2], strict=True)))
        records = [record.split("\t", 1) for record in output.split("\0")[:-1]]
        in_conflict = {path for head, path in records if head[-1] != "0"}
        return Listing({path: head[:-2] for head, path in records}, in_conflict)

    def _snapshot(self, differences: dict[str, str | None]) -> Snapshot:
        return Snapshot(self.root, self.git, self._listed, differences)

    def empty(self) -> Snapshot:
        return Snapshot(self.root, self._git, Listing({}))

    @cached_property
    def index(self) -> Snapshot:
        """What a commit would hold. Git finds the right index itself, through GIT_INDEX_FILE."""
        announced: dict[str, str | None] = {}
        head, listing = self.head, self._listed
        candidates = head.differences if self.git.head and not listing.in_conflict else listing.entries
        if any(path not in head and listing.entries[path].endswith(_EMPTY_BLOBS) for path in candidates):
            # `git add -N` lists an empty file that the commit won't have.
            output = self.git.run("diff-files", *RAW_DIFF, "--ita-invisible-in-index", "--diff-filter=A")
            announced = {path: None for path, _ in _raw_records(output)}
        snapshot = self._snapshot(announced)
        snapshot.is_index = True
        return snapshot

    @cached_property
    def head(self) -> Snapshot:
        return self._read_commit(self.git.head) if self.git.head else self.empty()

    def commit(self, commit: str) -> Snapshot:
        return self.head if commit == self.git.head else self._read_commit(commit)

    def _read_commit(self, commit: str) -> Snapshot:
        snapshot = self._list_commit(commit)
        snapshot.commit = commit
        return snapshot

    def _list_commit(self, commit: str) -> Snapshot:
        comparing = self.git.start("diff-index", "--cached", *RAW_DIFF, commit, "--")
        in_conflict = self._listed.in_conflict
        records = _raw_records(comparing.output())
        if in_conflict:
            tree = (record.split("\t", 1) for record in self.git.run("ls-tree", "-rz", commit).split("\0")[:-1])
            return Snapshot(
                self.root, self.git, Listing({path: f"{head[:6]} {head.split()[2]}" for head, path in tree})
            )
        return self._snapshot({path: f"{old} {blob}" if int(old) else None for path, (old, _, blob, *_) in records})

    @cached_property
    def work_tree(self) -> Snapshot:
        """Tracked files, and untracked ones that git doesn't ignore. Unedited and sparse files are read from git."""
        if self._git is None:
            snapshot = self._on_disk(walk(self.root, "", Ignores(self.empty().read_from_disk, None)))
        else:
            snapshot = self._snapshot(self._unstaged())
        snapshot.is_work_tree = True
        return snapshot

    def _on_disk(self, entries: dict[str, str]) -> Snapshot:
        return Snapshot(self.root, None, Listing(entries))

    def _unstaged(self) -> dict[str, str | None]:
        listing = self.git.start("ls-files", "-z", "--modified", "--others", "--exclude-standard")
        tracked = self._listed.entries
        differences: dict[str, str | None] = {}
        for path in listing.output().split("\0")[:-1]:
            if path.endswith("/"):
                differences[path[:-1]] = SUBMODULE  # a repository inside this one
            elif not (tracked.get(path, "").startswith(SUBMODULE) and os.path.isdir(on_disk(self.root, path))):
                differences[path] = None if self._is_behind_symlink(path) else disk_entry(self.root, path)
        return differences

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
        safe = not self._is_behind_symlink(paths.child(folder, "*"))
        return self._on_disk(walk(self.root, folder) if safe else {})
