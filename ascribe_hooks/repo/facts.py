"""Files, and the facts that readers draw from their bytes."""

import json
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from importlib import import_module
from itertools import chain
from typing import Any, Generic, TypeVar

from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.repo.cache import Cache
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.source import split_lines

T = TypeVar("T")

_WORTH_WORKERS_BYTES = 2_000_000
_BATCH_BYTES = 22_000_000


class Reader(Generic[T]):
    """A pure function from bytes to facts that JSON can hold.

    The function is named, as "module:function", so that a cache hit imports no parser and a worker can find it.
    """

    def __init__(self, kind: str, function: str, restore: Callable[[Any], T], *arguments: str, slow: bool = False):
        self.kind, self.function, self.restore, self.arguments, self.slow = kind, function, restore, arguments, slow
        self.variant = f"-{zlib.crc32(repr(arguments).encode())}" if arguments else ""

    def parse(self, data: bytes) -> T:
        facts: T = _call(self.function, self.arguments, data)
        return facts

    @property
    def portable(self) -> Callable[[bytes], T]:
        """Unlike the reader, it can be sent to a worker."""
        return partial(_call, self.function, self.arguments)


class Then(Generic[T]):
    """A second reader, and what tells from the first one's facts whether a file needs it."""

    def __init__(self, reader: Reader[Any], is_needed: Callable[[T], bool]) -> None:
        self.reader, self.is_needed = reader, is_needed


as_line = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def _call(function: str, arguments: Sequence[str], data: bytes) -> Any:
    module, name = function.split(":")
    return getattr(import_module(module), name)(data, *arguments)


def _lines_of_facts(
    parsers: Sequence[Callable[[bytes], Any]], goes_on: Callable[[Any], bool], data: bytes
) -> list[str]:
    facts = parsers[0](data)
    later = [parse(data) for parse in parsers[1:] if goes_on(facts)]
    return [*map(as_line, (facts, *later))]


def _until_size(size: int, blobs: Iterator[bytes]) -> Iterator[bytes]:
    while size > 0 and (data := next(blobs, None)) is not None:
        size -= len(data)
        yield data


def _parse_each(
    blobs: Iterator[bytes], readers: Sequence[Reader[Any]], goes_on: Callable[[Any], bool]
) -> Generator[tuple[bytes, list[str]], None, None]:
    """Each blob with its lines of facts. Only one batch is in memory at a time."""
    while first := list(_until_size(_WORTH_WORKERS_BYTES, blobs)):
        if readers[-1].slow and sum(map(len, first)) >= _WORTH_WORKERS_BYTES:
            from ascribe_hooks.repo.workers import parse_shared

            parse = partial(_lines_of_facts, [one.portable for one in readers], goes_on)
            yield from parse_shared(parse, chain(first, _until_size(_BATCH_BYTES, blobs)))
        else:
            yield from ((data, [as_line(readers[0].parse(data))]) for data in first)


class Facts:
    """Reads each blob once for all snapshots, and never if the cache has it."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._known: dict[tuple[str, str], Any] = {}
        self._by_path: dict[tuple[Reader[Any], Snapshot, str], Any] = {}  # a check asks for each many times

    def get(self, reader: Reader[T], snapshot: Snapshot, path: str) -> T:
        """A file that can't be opened has the facts of an empty one."""
        facts: T | None = self._by_path.get((reader, snapshot, path))
        if facts is None:
            facts = self._by_path[reader, snapshot, path] = self._by_blob(reader, snapshot, path)
        return facts

    def get_each(self, reader: Reader[T], snapshot: Snapshot, wanted: Sequence[str]) -> dict[str, T]:
        """One call of the JSON parser for all that the cache has."""
        stored = [path for path in wanted if snapshot.is_stored(path)]
        lines = {path: self._cache.get(reader.kind, snapshot.blob_id(path) + reader.variant) for path in stored}
        cached = {path: line for path, line in lines.items() if line is not None}
        found = dict(zip(cached, map(reader.restore, json.loads(f"[{','.join(cached.values())}]")), strict=True))
        self.prepare(reader, snapshot, [path for path in wanted if path not in found])
        return {path: found[path] if path in found else self.get(reader, snapshot, path) for path in wanted}

    def has(self, reader: Reader[Any], snapshot: Snapshot, path: str) -> bool:
        """Whether this run has already asked for them."""
        return (reader, snapshot, path) in self._by_path

    def _by_blob(self, reader: Reader[T], snapshot: Snapshot, path: str) -> T:
        try:
            key = snapshot.blob_id(path) + reader.variant
            if (reader.kind, key) not in self._known:
                self._known[reader.kind, key] = self._restore_or_parse(reader, snapshot, path, key)
        except Unreadable:
            return reader.parse(b"")
        known: T = self._known[reader.kind, key]
        return known

    def _restore_or_parse(self, reader: Reader[T], snapshot: Snapshot, path: str, key: str) -> T:
        if (line := self._cache.get(reader.kind, key)) is not None:
            return reader.restore(json.loads(line))
        data = snapshot.read(path)
        facts = reader.parse(data)
        self._store(reader, snapshot, path, data, as_line(facts))
        return facts

    def _store(self, reader: Reader[T], snapshot: Snapshot, path: str, data: bytes, line: str) -> None:
        if snapshot.is_skipped(path):
            return
        # A file on disk may have been edited since it was hashed.
        blob = snapshot.blob_id(path) if snapshot.is_stored(path) else snapshot.id_of(data)
        self._cache.put(reader.kind, blob + reader.variant, line)

    def prepare(
        self, reader: Reader[T], snapshot: Snapshot, wanted: Iterable[str], then: Then[T] | None = None
    ) -> None:
        """Read in bulk what the cache lacks, on several cores when there is much of it.

        Only such workers go on to `then`. It saves reading and sending them each file a second time.
        """
        unread = self._uncached(reader, snapshot, wanted)
        readers = [reader, then.reader] if then else [reader]
        with closing(_parse_each(snapshot.read_each(unread), readers, then.is_needed if then else bool)) as parsed:
            for path, (data, lines) in zip(tracked(unread, "Reading pages"), parsed, strict=True):
                for one, line in zip(readers, lines, strict=False):
                    self._store(one, snapshot, path, data, line)

    def _uncached(self, reader: Reader[Any], snapshot: Snapshot, wanted: Iterable[str]) -> list[str]:
        """One path for each blob."""
        missing = {}
        for path in wanted:
            if self.has(reader, snapshot, path):
                continue
            try:
                key = snapshot.blob_id(path) + reader.variant
            except Unreadable:
                continue
            if self._cache.get(reader.kind, key) is None:
                missing[key] = path
        return list(missing.values())


class File:
    """One file's bytes, given directly: its facts are parsed afresh."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path, self._data = path, data
        self._parsed: dict[str, Any] = {}

    @property
    def data(self) -> bytes:
        return self._data

    @cached_property
    def text(self) -> str:
        return self.data.decode(errors="replace").removeprefix("\ufeff")

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def facts(self, reader: Reader[T]) -> T:
        key = reader.kind + reader.variant
        if key not in self._parsed:
            self._parsed[key] = reader.parse(self.data)
        facts: T = self._parsed[key]
        return facts


class SnapshotFile(File):
    """A file of a snapshot: its bytes are read only when the cache can't answer."""

    def __init__(self, path: str, snapshot: Snapshot, facts: Facts) -> None:
        self.path, self._snapshot, self._facts = path, snapshot, facts

    @cached_property
    def data(self) -> bytes:
        return self._snapshot.read_or_empty(self.path)

    def facts(self, reader: Reader[T]) -> T:
        return self._facts.get(reader, self._snapshot, self.path)
