"""A snapshot lists paths and reads bytes. Nothing above it knows which kind it has."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ascribe_hooks.model.errors import CannotRun, Unreadable
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.disk import LONGEST_PATH, read_plain_file
from ascribe_hooks.repo.git import Git, on_disk, text_of
from ascribe_hooks.repo.listing import ANY_FILE, FILE, SUBMODULE, SYMLINK, Differences, Listing, id_in
from ascribe_hooks.text.destinations import nfc
from ascribe_hooks.text.source import MAX_BYTES

if TYPE_CHECKING:
    from ascribe_hooks.repo.search import Search

_MOST_LINKS_FOLLOWED = 40
_MOST_BYTES_KEPT = 32_000_000
_NAMES_WORTH_A_TABLE = 40  # making `by_name` takes as long as this many searches
_NOT_FETCHED = "isn't in this partial clone, and couldn't be fetched"


class Snapshot:
    """Held as differences from a shared listing, so that comparing two costs what they differ by.

    In a large repository, whatever needs every path (`entries`, `files`, `folders`, `symlinks` and the `by_` tables)
    takes longer than all the rest of a hook. Questions about one path or folder, and `containing`, don't.
    """

    is_work_tree = is_index = False
    commit: str | None = None
    in_conflict: Collection[str] = ()

    def __init__(self, root: str, git: Git | None, shared: Listing, differences: Differences | None = None) -> None:
        self.root, self.git = root, git
        self._shared, self.differences = shared, differences or {}
        self._own = Listing({path: entry for path, entry in self.differences.items() if entry})
        self._disk_ids: dict[str, str] = {}
        self._names_asked = 0
        self._last_read = "", b""
        self._kept: dict[str, bytes] = {}

    # Paths

    @cached_property
    def entries(self) -> dict[str, str]:
        """By path. What an entry says is private to this package."""
        if not self.differences:
            return self._shared.entries
        entries = self._shared.entries | self._own.entries
        for path in self.differences.keys() - self._own.entries.keys():
            entries.pop(path, None)
        return entries

    def _entry(self, path: str) -> str:
        """Empty if nothing is there."""
        return (self.differences[path] if path in self.differences else self._shared.get(path)) or ""

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and bool(self._entry(path))

    def is_file(self, path: str) -> bool:
        """A regular file: no symlink and no submodule."""
        return self._entry(path).startswith(ANY_FILE)

    def is_symlink(self, path: str) -> bool:
        return self._entry(path).startswith(SYMLINK)

    def is_submodule(self, path: str) -> bool:
        return self._entry(path).startswith(SUBMODULE)

    def is_in_conflict(self, path: str) -> bool:
        return path in self.in_conflict

    def has_folder(self, folder: str) -> bool:
        if self._shared.is_complete:
            return folder in self.folders
        return not folder or self._own.has_folder(folder) or self._shared.has_folder(folder, without=self.differences)

    def exists(self, path: str) -> bool:
        return path in self or self.has_folder(path)

    def differing(self, other: "Snapshot") -> set[str]:
        """The paths that only one of the two has, or that may hold different bytes."""
        candidates = self._shared.edited_between(other._shared)
        if candidates is None and (candidates := other._shared.edited_between(self._shared)) is None:
            candidates = self.entries.keys() | other.entries.keys()
        candidates.update(self.differences, other.differences)
        return {path for path in candidates if self._entry(path) != other._entry(path)}

    def with_files(self, files: Mapping[str, "Snapshot | None"]) -> "Snapshot":
        """Another with more files, each as some snapshot has it. With none, it is only a name."""
        entries = {path: source._entry(path) if source else FILE for path, source in files.items()}
        return Snapshot(self.root, self.git, self._shared, self.differences | entries)

    def without(self, files: Collection[str]) -> "Snapshot":
        return Snapshot(self.root, self.git, self._shared, self.differences | dict.fromkeys(files))

    def _select(self, choose: Callable[[Listing], list[str]]) -> list[str]:
        shared = [path for path in choose(self._shared) if path not in self.differences]
        return sorted(shared + choose(self._own))

    def containing(self, text: str) -> list[str]:
        """The paths in which the text stands, where a path reads as `\\0/a/b.md\\0`."""
        return self._select(lambda listing: listing.containing(text))

    def named(self, name: str) -> list[str]:
        self._names_asked += 1
        if self._names_asked > _NAMES_WORTH_A_TABLE and self._shared.is_complete and "/" not in name:
            return sorted(self.by_name.get(name, ()))
        return self.containing(f"/{name}\0")

    def under(self, folder: str) -> list[str]:
        return self._select(lambda listing: listing.under(folder)) if folder else sorted(self.entries)

    @cached_property
    def files(self) -> list[str]:
        """The regular files."""
        return [path for path, entry in self.entries.items() if entry.startswith(ANY_FILE)]

    @cached_property
    def symlinks(self) -> list[str]:
        return self._select(lambda listing: listing.symlinks)

    @cached_property
    def folders(self) -> set[str]:
        replaced = Counter(paths.parent(path) for path in self.differences if path in self._shared.entries)
        found = {""}
        for folder in self._shared.folder_sizes - replaced + self._own.folder_sizes:
            if folder not in found:
                found.update((folder, *paths.ancestors(folder)))
        return found

    @cached_property
    def by_folded_path(self) -> dict[str, str]:
        return {path.casefold(): path for path in sorted((*self.entries, *self.folders))}

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.entries:
            found.setdefault(paths.name(path), []).append(path)
        return found

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        """The names of the files and folders directly in each folder."""
        found: dict[str, list[str]] = {}
        for path in (*self.entries, *self.folders - {""}):
            folder, _, name = path.rpartition("/")
            found.setdefault(folder, []).append(name)
        return found

    @cached_property
    def _by_nfc(self) -> dict[str, str]:
        if self._shared.text.isascii() and self._own.text.isascii():
            return {}
        return {nfc(path): path for path in (*self.entries, *self.folders) if not path.isascii()}

    def locate(self, path: str) -> str | None:
        """The file or folder that a path leads to, through symlinks and whatever its Unicode form.

        If nothing is there, the path that was looked for. None if it leaves the repository or enters a submodule.
        """
        if self.is_file(path):
            return path
        reached, pending, followed = "", path.split("/")[::-1], 0
        while pending:
            name = pending.pop()
            if name in ("", "."):
                continue
            if name == "..":
                if not reached:
                    return None
                reached = paths.parent(reached)
                continue
            step = paths.child(reached, name)
            if len(step) > LONGEST_PATH:
                return paths.join(step, "/".join(reversed(pending)))
            if not step.isascii() and step not in self:
                step = self._by_nfc.get(nfc(step), step)
            entry = self._entry(step)
            if entry.startswith(SUBMODULE) and pending:
                return None
            if entry.startswith(SYMLINK):
                destination = text_of(self.read_or_empty(step))
                followed += 1
                if not destination or destination.startswith("/") or followed > _MOST_LINKS_FOLLOWED:
                    return None
                pending += reversed(destination.split("/"))
            else:
                reached = step
        return reached

    def submodule_round(self, path: str) -> str | None:
        """The submodule that a path lies in."""
        return next(filter(self.is_submodule, paths.ancestors(path[:LONGEST_PATH])), None)

    def submodule_paths(self) -> dict[str, str]:
        """By name, as .gitmodules has them."""
        if self.git is None:
            return {}
        reading = self.git.start("config", "-z", "--file", "-", "--get-regexp", r"^submodule\..*\.path$")
        records = reading.output(self.read_or_empty(".gitmodules"), allowed=(0, 1, 128)).split("\0")[:-1]
        return {name: path for name, _, path in (record.partition("\n") for record in records)}

    # Bytes

    def _stored_id(self, path: str) -> str:
        return id_in(self._entry(path))

    def is_stored(self, path: str) -> bool:
        """Whether git holds these bytes, so that they can't change under us."""
        return bool(self._stored_id(path))

    def blob_id(self, path: str) -> str:
        if known := self._stored_id(path) or self._disk_ids.get(path):
            return known
        return self._disk_ids.setdefault(path, self.id_of(self.read(path)))

    def id_of(self, data: bytes) -> str:
        import hashlib

        name = self.git.hash_name if self.git else "sha1"
        return hashlib.new(name, b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()

    def holding_blobs(self, ids: Collection[str]) -> list[str]:
        """The paths at which git stores one of these blobs."""
        return [path for path, entry in self.entries.items() if id_in(entry) in ids]

    def read(self, path: str) -> bytes:
        """The bytes, cut just past the size limit."""
        if not self.is_stored(path):
            return self._read_unstored(path)
        if path in self._kept:
            return self._kept[path]
        if self._last_read[0] != path:  # a commit of one page asks for it several times
            if (data := next(self._read_stored([path]))) is None:
                raise Unreadable(_NOT_FETCHED)
            self._last_read = path, data
        return self._last_read[1]

    def keep(self, wanted: Sequence[str]) -> None:
        """Read in bulk, and keep, files that will each be asked for many times."""
        stored, room = self.fetched(list(filter(self.is_stored, wanted))), _MOST_BYTES_KEPT
        for path, data in zip(stored, self.read_each(stored), strict=True):
            if (room := room - len(data)) < 0:
                break
            if not self.is_skipped(path):
                self._kept[path] = data

    def read_or_empty(self, path: str) -> bytes:
        try:
            return self.read(path) if path in self else b""
        except Unreadable:
            return b""

    def read_each(self, wanted: Sequence[str]) -> Iterator[bytes]:
        """`read_or_empty` for many paths, in few round trips to git."""
        if len(wanted) == 1:
            yield self.read_or_empty(wanted[0])
            return
        stored = self._read_stored([path for path in wanted if self.is_stored(path)])
        for path in wanted:
            yield (next(stored) or b"") if self.is_stored(path) else self.read_or_empty(path)

    def _read_unstored(self, path: str) -> bytes:
        try:
            if self.is_symlink(path):
                return os.fsencode(os.readlink(on_disk(self.root, path)))
            with open(on_disk(self.root, path), "rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, MAX_BYTES) + 1)
        except OSError as error:
            raise Unreadable(f"can't be opened ({error.strerror})") from None

    def _read_stored(self, wanted: Sequence[str]) -> Iterator[bytes | None]:
        """None for a file that is skipped."""
        assert self.git
        blobs = self.git.blobs([self._stored_id(path) for path in wanted], lambda: self._blobs_like(wanted))
        for path, data in zip(wanted, blobs, strict=True):
            if data is None and not self.is_skipped(path):
                raise CannotRun(f"a version of {path} is missing from git's object store; try `git fsck`")
            yield data

    def _blobs_like(self, wanted: Sequence[str]) -> list[str]:
        kinds = {paths.suffix(path) or paths.name(path) for path in wanted}
        alike = (path for path in self.files if (paths.suffix(path) or paths.name(path)) in kinds)
        return [blob for blob in map(self._stored_id, alike) if blob]

    def read_from_disk(self, path: str) -> bytes:
        """A file that no snapshot lists, such as a .gitignore that ignores itself."""
        return (read_plain_file(self.root, path) if self.root else None) or b""

    def is_skipped(self, path: str) -> bool:
        """Whether a file was asked for and couldn't be had, as in a partial clone. It then reads as empty."""
        return self.git is not None and self._stored_id(path) in self.git.skipped

    def why_unreadable(self, path: str) -> str:
        """Why the file can't be opened, or nothing."""
        try:
            self.blob_id(path)
        except Unreadable as error:
            return str(error)
        return _NOT_FETCHED if self.is_skipped(path) else ""

    def fetched(self, wanted: Sequence[str]) -> list[str]:
        """Those that can be read with no fetch, which is all of them unless the clone is partial."""
        if not (self.git and self.git.partial):
            return list(wanted)
        absent = self.git.partial.absent(filter(None, map(self._stored_id, wanted)))
        return [path for path in wanted if self._stored_id(path) not in absent]

    def files_holding(self, words: Collection[str]) -> set[str]:
        """The text files that hold any of the words, whatever the letter case.

        Files that a partial clone hasn't fetched are left out: fetching them all would undo it.
        """
        from ascribe_hooks.repo.search import Search

        if not words:
            return set()
        search = Search(words)
        candidates = sorted(filter(self.is_file, self._may_match(search)))
        return {path for path, data in zip(candidates, self.read_each(candidates), strict=True) if search.matches(data)}

    def _may_match(self, search: "Search") -> Collection[str]:
        if self.git is None or not (self.commit or self.is_index or self.is_work_tree):
            return self.files
        if self.git.partial and len(here := self.fetched(self.files)) < len(self.files):
            return here
        if self.commit:
            return search.in_commit(self.git, self.commit)
        on_disk_only = [path for path in self.differences if not self.is_stored(path)]
        return search.in_index(self.git).union(on_disk_only, self.in_conflict)


class MemorySnapshot(Snapshot):
    """Files that aren't on disk, such as the pages of a database."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__("", None, Listing(dict.fromkeys(files, FILE)))
        self._files = files

    def read(self, path: str) -> bytes:
        return self._files[path]
