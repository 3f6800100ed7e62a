"""Whether a path that a change seems only to edit may hold another file now. Every commit asks, so no text is read."""

import contextlib
import re
from collections.abc import Collection, Iterable

from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.repo.snapshot import Snapshot


def may_have_overwrites(
    before: Snapshot, after: Snapshot, removed: Collection[str], added: Collection[str], edited: Collection[str]
) -> bool:
    """False for an ordinary edit. When True, `Moves` tells."""
    return bool(maybe_overwritten(before, after, removed, added, edited))


def maybe_overwritten(
    before: Snapshot, after: Snapshot, removed: Collection[str], added: Collection[str], edited: Collection[str]
) -> set[str]:
    """The edited paths that gave their bytes to another or took its, or are numbered like one that came or went."""
    if not edited or len(removed) + len(added) + len(edited) < 2:
        return set()
    series = {without_numbers(path) for path in (*removed, *added)}
    found = {path for path in edited if without_numbers(path) in series}
    arrivals = by_blob(after, [*added, *edited])
    for blob, olds in by_blob(before, [*removed, *edited]).items():
        # With the same bytes on both sides, only a file's mode changed.
        if blob in arrivals and olds != arrivals[blob] and blob != before.id_of(b""):
            found.update(olds, arrivals[blob])
    return found.intersection(edited)


def without_numbers(path: str) -> str:
    return re.sub("[0-9]+", "0", path)


def by_blob(snapshot: Snapshot, chosen: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in sorted(chosen):
        with contextlib.suppress(Unreadable):
            found.setdefault(snapshot.blob_id(path), []).append(path)
    return found
