"""A snapshot lists paths and reads bytes. Nothing above it knows which kind it has."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ascribe_hooks.model.errors import CannotRun, Unreadable
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.disk import read_plain_file
from ascribe_hooks.repo.git import Git, on_disk, text_of
from ascribe_hooks.text.destinations import nfc
from ascribe_hooks.text.source import MAX_BYTES

if TYPE_CHECKING:
    from ascribe_hooks.repo.search import Search

# An entry is "<mode> <blob id>". With no id, the bytes are on disk and not in git.
FILE, SYMLINK, SUBMODULE = "100644 ", "120000 ", "160000 "
_MODE = len(FILE)
_MOST_LINKS_FOLLOWED = 40


class Listing:
    """Entries that several snapshots have in common, with a quick search of their paths."""

    def __init__(self, entries: dict[str, str], in_conflict: Collection[str] = ()) -> None:
        self.entries, self.in_conflict = entries, in_conflict
        self._found: dict[str, list[str]] = {}

    @cached_property
    def text(self) -> str:
        return "\0/" + "\0/".join(self.entries) + "\0" if self.entries else ""

    def containing(self, text: str) -> list[str]:
        if text not in self._found:
            listing, found, at = self.text, [], 0
            while (at := listing.find(text, at)) >= 0:
                start, at = listing.rfind("\0", 0, at + 1) + 2, listing.find("\0", at + 1)
                found.append(listing[start:at])
            self._found[text] = found
        return self._found[text]


class Snapshot:
    """Held as differences from a shared listing, so that comparing two costs what they differ by."""

    is_work_tree = is_index = False
    commit: str | None = None

    def __init__(
        self, root: str, git: Git | None, shared: Listing, differences: Mapping[str, str | None] | None = None
    ) -> None:
        self.root, self.git = root, git
        self._shared, self.differences = shared, differences or {}
        self.entries = shared.entries.copy() if differences else shared.entries
        for path, entry in self.differences.items():
            if entry is None:
                self.entries.pop(path, None)
            else:
                self.entries[path] = entry
        self._own = Listing({path: entry for path, entry in self.differences.items() if entry})
        self._disk_ids: dict[str, str] = {}

    def __contains__(self, path: object) -> bool:
        return path in self.entries

    def is_in_conflict(self, path: str) -> bool:
        return path in self._shared.in_conflict

    def differing(self, other: "Snapshot") -> set[str]:
        """The paths that only one of the two has, or that may hold different bytes."""
        if self._shared is other._shared:
            candidates = self.differences.keys() | other.differences.keys()
        else:
            candidates = self.entries.keys() | other.entries.keys()
        return {path for path in candidates if self.entries.get(path) != other.entries.get(path)}

    def containing(self, text: str) -> list[str]:
        """The paths in which the text stands, where a path reads as `\\0/a/b.md\\0`."""
        shared = [path for path in self._shared.containing(text) if path not in self.differences]
        return sorted(shared + self._own.containing(text))

    def named(self, name: str) -> list[str]:
        return self.containing(f"/{name}\0")

    def under(self, folder: str) -> list[str]:
        return self.containing(f"\0/{folder}/") if folder else sorted(self.entries)

    @cached_property
    def folders(self) -> set[str]:
        found = {""}
        for folder in {path.rpartition("/")[0] for path in self.entries}:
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
    def symlinks(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.startswith(SYMLINK)]

    def is_file(self, path: str) -> bool:
        """A regular file: no symlink and no submodule."""
        return self.entries.get(path, "").startswith("100")

    @cached_property
    def files(self) -> list[str]:
        """The regular files."""
        return [path for path, entry in self.entries.items() if entry.startswith("100")]

    def is_symlink(self, path: str) -> bool:
        return self.entries.get(path, "").startswith(SYMLINK)

    def is_submodule(self, path: str) -> bool:
        return self.entries.get(path, "").startswith(SUBMODULE)

    def submodule_round(self, path: str) -> str | None:
        """The submodule that a path lies in."""
        return next(filter(self.is_submodule, paths.ancestors(path)), None)

    def submodule_paths(self) -> dict[str, str]:
        """By name, as .gitmodules has them."""
        if self.git is None:
            return {}
        reading = self.git.start("config", "-z", "--file", "-", "--get-regexp", r"^submodule\..*\.path$")
        records = reading.output(self.read_or_empty(".gitmodules"), allowed=(0, 1, 128)).split("\0")[:-1]
        return {name: path for name, _, path in (record.partition("\n") for record in records)}

    def holding_blobs(self, ids: Collection[str]) -> list[str]:
        """The paths at which git stores one of these blobs."""
        return [path for path, entry in self.entries.items() if entry[_MODE:] in ids]

    def fetched(self, wanted: Sequence[str]) -> list[str]:
        """Those that can be read with no fetch, which is all of them unless the clone is partial."""
        if not (self.git and self.git.is_partial):
            return list(wanted)
        blobs = {path: self.blob_id(path) for path in wanted if self.is_stored(path)}
        absent = self.git.not_fetched(blobs.values())
        return [path for path in wanted if blobs.get(path) not in absent]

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
            step = paths.join(reached, pending.pop())
            if step is None:
                return None
            if step not in self.entries and not step.isascii():
                step = self._by_nfc.get(nfc(step), step)
            entry = self.entries.get(step, "")
            if entry.startswith(SUBMODULE) and pending:
                return None
            if entry.startswith(SYMLINK):
                destination = text_of(self.read_or_empty(step))
                followed += 1
                if destination.startswith("/") or followed > _MOST_LINKS_FOLLOWED:
                    return None
                pending += destination.split("/")[::-1]
            else:
                reached = step
        return reached

    def exists(self, path: str) -> bool:
        return path in self.entries or path in self.folders

    def blob_id(self, path: str) -> str:
        if known := self.entries[path][_MODE:] or self._disk_ids.get(path):
            return known
        return self._disk_ids.setdefault(path, self.id_of(self.read(path)))

    def id_of(self, data: bytes) -> str:
        import hashlib

        name = self.git.hash_name if self.git else "sha1"
        return hashlib.new(name, b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()

    def is_stored(self, path: str) -> bool:
        """Whether git holds these bytes, so that they can't change under us."""
        return len(self.entries[path]) > _MODE

    def read(self, path: str) -> bytes:
        """The bytes, cut just past the size limit."""
        if self.git and self.is_stored(path):
            return _held(path, next(self.git.blobs([self.blob_id(path)])))
        try:
            if self.entries[path] == SYMLINK:
                return os.fsencode(os.readlink(on_disk(self.root, path)))
            with open(on_disk(self.root, path), "rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, MAX_BYTES) + 1)
        except OSError as error:
            raise Unreadable(f"can't be opened ({error.strerror})") from None

    def read_or_empty(self, path: str) -> bytes:
        try:
            return self.read(path) if path in self.entries else b""
        except Unreadable:
            return b""

    def read_from_disk(self, path: str) -> bytes:
        """A file that no snapshot lists, such as a .gitignore that ignores itself."""
        return (read_plain_file(self.root, path) if self.root else None) or b""

    def read_each(self, wanted: Sequence[str]) -> Iterator[bytes]:
        """`read_or_empty` for many paths, in few round trips to git."""
        stored = self.git.blobs([self.blob_id(path) for path in wanted if self.is_stored(path)]) if self.git else None
        for path in wanted:
            yield _held(path, next(stored)) if stored and self.is_stored(path) else self.read_or_empty(path)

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
        if self.git is None or not self.entries:
            return self.files
        if self.git.is_partial:
            blobs = {path: self.blob_id(path) for path in self.files if self.is_stored(path)}
            if absent := self.git.not_fetched(blobs.values()):
                return [path for path in self.files if blobs.get(path) not in absent]
        if self.commit:
            return search.in_commit(self.git, self.commit)
        return search.in_index(self.git).union(self.differences, self._shared.in_conflict)


def _held(path: str, blob: bytes | None) -> bytes:
    if blob is None:
        raise CannotRun(f"a version of {path} is missing from git's object store; try `git fsck`")
    return blob


class MemorySnapshot(Snapshot):
    """Files that aren't on disk, such as the pages of a database."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__("", None, Listing(dict.fromkeys(files, FILE)))
        self._files = files

    def read(self, path: str) -> bytes:
        return self._files[path]
