"""Facts by blob id, under the git directory.

It is disposable: a shard that is corrupt, unreadable or from other code counts as empty, and one that
can't be written is dropped. Shards are replaced whole, so two runs at once can lose an entry but not mix two.
"""

import contextlib
import os
import sys
import zlib
from collections.abc import Iterable
from functools import cached_property

SHARDS = 64
MAX_SHARD_BYTES = 512 * 1024
_PARSER_LIBRARIES = ("pyromark", "markdown_it", "pyyaml")
_PACKAGE = os.path.dirname(os.path.dirname(__file__))

_Shard = tuple[str, int]  # a kind of fact, and one of its SHARDS


def code_stamp(package: str = _PACKAGE) -> int:
    """Changes with anything that could change a fact: our code, the parsers' libraries, Python's Unicode tables.

    A version number would not do. People install from any commit, so one version has many parsers, and
    stale facts would hide broken links or invent them.
    """
    libraries = []
    for folder in sys.path:
        if folder.endswith("-packages") and os.path.isdir(folder):
            libraries += sorted(name for name in os.listdir(folder) if name.lower().startswith(_PARSER_LIBRARIES))
    code = _recorded_hashes(package) or _source(package)
    return zlib.crc32(code + os.fsencode(" ".join([sys.version, *libraries])))


def _recorded_hashes(package: str) -> bytes:
    """The installer's hash of each of our modules, which is ten times quicker to read than they are."""
    home, name = os.path.split(package)
    lines = []
    with contextlib.suppress(OSError):
        for folder in sorted(os.listdir(home)):
            if folder.startswith(f"{name}-") and folder.endswith(".dist-info"):
                with open(os.path.join(home, folder, "RECORD"), "rb") as file:
                    lines += [line for line in file.read().splitlines() if b".py,sha256=" in line]
    return b"".join(sorted(line for line in lines if line.startswith(f"{name}/".encode())))


def _source(package: str) -> bytes:
    """For a copy that runs from a clone."""
    modules = []
    for place, folders, files in os.walk(package):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(files):
            if name.endswith(".py"):
                with open(os.path.join(place, name), "rb", buffering=0) as file:
                    modules.append(file.read())
    return b"".join(modules)


def _file_of(folder: str, shard: _Shard) -> str:
    kind, number = shard
    return os.path.join(folder, f"{kind}-{number:02}")


class Cache:
    def __init__(self, folder: str | None) -> None:
        self._folder = folder
        self._shards: dict[_Shard, dict[str, str]] = {}
        self._edited: set[_Shard] = set()

    @cached_property
    def _stamp(self) -> int:
        return code_stamp()

    def _shard_of(self, kind: str, key: str) -> _Shard:
        shard = kind, int(key[:2], 16) % SHARDS
        if shard not in self._shards:
            self._shards[shard] = self._load(shard)
        return shard

    def get(self, kind: str, key: str) -> str | None:
        return self._shards[self._shard_of(kind, key)].get(key)

    def get_each(self, kind: str, keys: Iterable[str]) -> dict[str, str]:
        """The lines that it has."""
        return {key: line for key in keys if (line := self.get(kind, key)) is not None}

    def put(self, kind: str, key: str, line: str) -> None:
        """Keep one line of ASCII under a key that starts with a blob id."""
        shard = self._shard_of(kind, key)
        self._shards[shard][key] = line
        self._edited.add(shard)

    def _load(self, shard: _Shard) -> dict[str, str]:
        if self._folder is None:
            return {}
        try:
            with open(_file_of(self._folder, shard), "rb", buffering=0) as file:
                size = min(os.fstat(file.fileno()).st_size, MAX_SHARD_BYTES + 100)
                checksum, _, body = file.read(size).partition(b"\n")
            if int(checksum) != zlib.crc32(body, self._stamp):
                return {}
            lines = body.decode("ascii").split("\n")
        except (OSError, ValueError):
            return {}
        return dict(zip(lines[::2], lines[1::2], strict=False))

    def save(self) -> None:
        if self._folder is None or not self._edited:
            return
        with contextlib.suppress(OSError):
            os.makedirs(self._folder, exist_ok=True)
            for shard in self._edited:
                self._write(_file_of(self._folder, shard), self._shards[shard])
        self._edited.clear()

    def _write(self, name: str, entries: dict[str, str]) -> None:
        kept, room = [], MAX_SHARD_BYTES
        for key, line in reversed(entries.items()):  # the newest stay
            entry = f"{key}\n{line}\n"
            if len(entry) <= room:
                kept.append(entry)
                room -= len(entry)
        body = "".join(reversed(kept)).encode("ascii")
        # One draft name for a shard, so that killed runs leave no growing pile. The checksum catches a clash.
        with open(f"{name}.new", "wb") as file:
            file.write(b"%d\n%s" % (zlib.crc32(body, self._stamp), body))
        os.replace(f"{name}.new", name)
