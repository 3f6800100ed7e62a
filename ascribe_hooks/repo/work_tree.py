"""The files on disk, as a commit would store them."""

import contextlib
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.model.errors import CannotRun, Unreadable
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.git import Git, from_disk, on_disk
from ascribe_hooks.repo.ignores import Ignores
from ascribe_hooks.repo.listing import FILE, SYMLINK
from ascribe_hooks.repo.process import BlobReader, Running
from ascribe_hooks.repo.snapshot import Snapshot

ENCODING, FILTER = "working-tree-encoding", "filter"
_WORTH_HASHING = 50  # files; fewer don't repay loading the hash function


def disk_entry(root: str, path: str) -> str | None:
    """The entry for what is on disk. Sockets, pipes and folders have none."""
    try:
        mode = os.lstat(on_disk(root, path)).st_mode
    except OSError:
        return None
    if stat.S_ISLNK(mode):
        return SYMLINK
    return FILE if stat.S_ISREG(mode) else None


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


def conversions(git: Git, wanted: Iterable[str]) -> dict[str, dict[str, str]]:
    """For each file whose bytes git converts on their way to disk, the attributes that say so. Line ends aside."""
    asking = git.start("check-attr", "-z", "--stdin", ENCODING, FILTER, "ident")
    fields = asking.output("".join(f"{path}\0" for path in wanted).encode(errors="surrogateescape")).split("\0")
    found: dict[str, dict[str, str]] = {}
    for path, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        is_no_conversion = attribute == ENCODING and value.lower() in ("utf-8", "utf8")
        if value not in ("unspecified", "unset", "") and not is_no_conversion:
            found.setdefault(path, {})[attribute] = value
    return found


def as_git_would_store(git: Git, path: str) -> bytes:
    """Git shows the converted bytes only of what it has stored, so it stores them in a folder that is thrown away."""
    import tempfile

    with tempfile.TemporaryDirectory() as objects:
        environment = git.environment | {"GIT_OBJECT_DIRECTORY": objects}
        try:
            blob = Running(["hash-object", "-w", "--", path], git.root, environment).output().strip()
        except CannotRun as error:
            raise Unreadable(f"can't be converted as .gitattributes asks ({str(error).splitlines()[-1]})") from None
        reader = BlobReader(git.root, environment)
        try:
            return next(reader.read([blob])) or b""
        finally:
            reader.close()


class WorkTree(Snapshot):
    """Files have the bytes that git would store. If one were read as it lies, a filter's work would seem an edit."""

    is_work_tree = True

    @cached_property
    def _converted(self) -> dict[str, bytes | None]:
        """The files that git would convert, with the result once it is known."""
        edited = [path for path, entry in self.differences.items() if entry == FILE]
        return dict.fromkeys(conversions(self.git, edited)) if self.git and edited else {}

    def _read_stored(self, wanted: Sequence[str]) -> Iterator[bytes | None]:
        """Reading and hashing the copy on disk is several times quicker than having git unpack its own."""
        if len(wanted) < _WORTH_HASHING or (self.git and self.git.partial):
            return super()._read_stored(wanted)
        return map(self._read_from_either, wanted)

    def _read_from_either(self, path: str) -> bytes | None:
        with contextlib.suppress(Unreadable):
            data = super()._read_unstored(path) if disk_entry(self.root, path) == FILE else None
            if data is not None and self.id_of(data) == self._stored_id(path):
                return data
        return next(super()._read_stored([path]))

    def _read_unstored(self, path: str) -> bytes:
        if self.git is None or path not in self._converted:
            return super()._read_unstored(path)
        if (data := self._converted[path]) is None:
            data = self._converted[path] = as_git_would_store(self.git, path)
        return data
