"""Files, and the facts that readers draw from their bytes."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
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


def _keys(reader: Reader[Any], snapshot: Snapshot, wanted: Sequence[str]) -> dict[str, str]:
    """In the cache, by path. A file that can't be opened has none."""
    keys = {}
    for path in wanted:
        try:
            keys[path] = snapshot.blob_id(path) + reader.variant
        except Unreadable:
            continue
    return keys


class Facts:
    """Reads each blob once for all snapshots, and never if the cache has it."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._known: dict[tuple[str, str], Any] = {}
        # A check asks for each many times.
        self._by_path: dict[tuple[Reader[Any], Snapshot], dict[str, Any]] = defaultdict(dict)

    def get(self, reader: Reader[T], snapshot: Snapshot, path: str) -> T:
        """A file that can't be opened has the facts of an empty one."""
        at_hand: dict[str, T] = self._by_path[reader, snapshot]
        if path not in at_hand:
            at_hand[path] = self._by_blob(reader, snapshot, path)
        return at_hand[path]

    def get_each(
        self, reader: Reader[T], snapshot: Snapshot, wanted: Sequence[str], then: Then[T] | None = None
    ) -> dict[str, T]:
        """What the cache lacks is read in bulk, on several cores when there is much of it.

        Only such workers go on to `then`. It saves reading and sending them each file a second time.
        """
        at_hand: dict[str, T] = self._by_path[reader, snapshot]
        keys = _keys(reader, snapshot, [path for path in wanted if path not in at_hand])
        unknown = {key: path for path, key in keys.items() if (reader.kind, key) not in self._known}
        lines = self._cache.get_each(reader.kind, unknown)
        if unread := {key: path for key, path in unknown.items() if key not in lines}:
            self._parse_into_cache(reader, snapshot, list(unread.values()), then)
            lines |= self._cache.get_each(reader.kind, unread)
        for key, stored in zip(lines, json.loads(f"[{','.join(lines.values())}]"), strict=True):
            self._known[reader.kind, key] = at_hand[unknown[key]] = reader.restore(stored)
        return {path: at_hand[path] if path in at_hand else self.get(reader, snapshot, path) for path in wanted}

    def has(self, reader: Reader[Any], snapshot: Snapshot, path: str) -> bool:
        """Whether this run has already asked for them."""
        return path in self._by_path[reader, snapshot]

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

    def _parse_into_cache(self, reader: Reader[T], snapshot: Snapshot, unread: list[str], then: Then[T] | None) -> None:
        readers = [reader, then.reader] if then else [reader]
        with closing(_parse_each(snapshot.read_each(unread), readers, then.is_needed if then else bool)) as parsed:
            for path, (data, lines) in zip(tracked(unread, "Reading pages"), parsed, strict=True):
                for one, line in zip(readers, lines, strict=False):
                    self._store(one, snapshot, path, data, line)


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
