"""Facts by blob id, under the git directory.

It is disposable: a shard that is corrupt, unreadable or from other code counts as empty, and one that
can't be written is dropped. Shards are replaced whole, so two runs at once can lose an entry but not mix two.
"""

import contextlib
import os
import sys
import zlib
from functools import cached_property

SHARDS = 64
MAX_SHARD_BYTES = 512 * 1024
_PARSER_FOLDERS = ("text", "formats", "layouts")
_PARSER_LIBRARIES = ("pyromark", "markdown_it", "pyyaml")


def _code_stamp() -> int:
    """Changes with anything that could change a fact: our parsers, their libraries, Python's Unicode tables."""
    package = os.path.dirname(os.path.dirname(__file__))
    stamp = zlib.crc32(sys.version.encode())
    for place, folders, files in os.walk(package):
        folders[:] = sorted(name for name in folders if name in _PARSER_FOLDERS or place != package)
        for name in sorted(files):
            if name.endswith(".py"):
                with open(os.path.join(place, name), "rb", buffering=0) as file:
                    stamp = zlib.crc32(file.read(), stamp)
    for folder in sys.path:
        if folder.endswith("-packages") and os.path.isdir(folder):
            installed = sorted(name for name in os.listdir(folder) if name.lower().startswith(_PARSER_LIBRARIES))
            stamp = zlib.crc32(os.fsencode(" ".join(installed)), stamp)
    return stamp


class Cache:
    def __init__(self, folder: str | None) -> None:
        self._folder = folder
        self._shards: dict[tuple[str, str], dict[str, str]] = {}
        self._edited: set[tuple[str, str]] = set()

    @cached_property
    def _stamp(self) -> int:
        return _code_stamp()

    def _shard_of(self, kind: str, key: str) -> tuple[str, str]:
        shard = kind, f"{int(key[:2], 16) % SHARDS:02}"
        if shard not in self._shards:
            self._shards[shard] = self._load(shard)
        return shard

    def get(self, kind: str, key: str) -> str | None:
        return self._shards[self._shard_of(kind, key)].get(key)

    def put(self, kind: str, key: str, line: str) -> None:
        """Keep one line of ASCII under a key that starts with a blob id."""
        shard = self._shard_of(kind, key)
        self._shards[shard][key] = line
        self._edited.add(shard)

    def _load(self, shard: tuple[str, str]) -> dict[str, str]:
        if self._folder is None:
            return {}
        try:
            with open(os.path.join(self._folder, "-".join(shard)), "rb") as file:
                checksum, _, body = file.read(MAX_SHARD_BYTES + 100).partition(b"\n")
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
                self._write(os.path.join(self._folder, "-".join(shard)), self._shards[shard])
        self._edited.clear()

    def _write(self, name: str, entries: dict[str, str]) -> None:
        kept, room = [], MAX_SHARD_BYTES
        for key, line in reversed(entries.items()):  # the newest stay
            if len(entry := f"{key}\n{line}\n") <= room:
                kept.append(entry)
                room -= len(entry)
        body = "".join(reversed(kept)).encode("ascii")
        # One draft name for a shard, so that killed runs leave no growing pile. The checksum catches a clash.
        with open(f"{name}.new", "wb") as file:
            file.write(b"%d\n%s" % (zlib.crc32(body, self._stamp), body))
        os.replace(f"{name}.new", name)
