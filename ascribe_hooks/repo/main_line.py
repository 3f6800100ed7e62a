"""What HEAD's first parents held, answered path by path from the log.

A review looks at hundreds of old commits, and asks each about a few paths. Listing each whole would take most of its
time and memory.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain

from ascribe_hooks.repo.listing import SYMLINK, Listing

Undoing = Sequence[tuple[str, str | None]]  # for each edit, newest first: its path, and the entry that it replaced


class MainLine:
    def __init__(self, head: Listing, undoing: Undoing) -> None:
        self.head, self.undoing = head, undoing
        self._edits_of: dict[str, list[int]] = defaultdict(list)
        for at, (path, _) in enumerate(undoing):
            self._edits_of[path].append(at)
        symlinks = {path: entry for path, entry in undoing if entry and entry.startswith(SYMLINK)}
        self._edited = Listing(dict.fromkeys(self._edits_of, "") | symlinks)

    def entry(self, undone: int, path: str) -> str | None:
        """With so many of the edits undone."""
        edits = self._edits_of.get(path)
        if edits and edits[0] < undone:
            return self.undoing[edits[bisect_left(edits, undone) - 1]][1]
        return self.head.get(path)

    def ever(self, choose: Callable[[Listing], Iterable[str]]) -> Iterable[str]:
        """The chosen paths among those that any of the commits had. Each search is made once for them all."""
        return dict.fromkeys(chain(choose(self.head), choose(self._edited)))


class EarlierListing(Listing):
    is_complete = False

    def __init__(self, line: MainLine, undone: int) -> None:
        self._line, self._undone = line, undone
        self.get = partial(line.entry, undone)

    def _here(self, choose: Callable[[Listing], Iterable[str]]) -> Iterator[str]:
        return filter(self.get, self._line.ever(choose))

    @cached_property
    def entries(self) -> dict[str, str]:  # type: ignore[override]
        entries = self._line.head.entries | dict(self._line.undoing[: self._undone])
        return {path: entry for path, entry in entries.items() if entry}

    @cached_property
    def symlinks(self) -> list[str]:
        return [path for path in self._here(lambda one: one.symlinks) if (self.get(path) or "").startswith(SYMLINK)]

    def containing(self, text: str) -> list[str]:
        return list(self._here(lambda listing: listing.containing(text)))

    def under(self, folder: str) -> list[str]:
        return list(self._here(lambda listing: listing.under(folder)))

    def has_folder(self, folder: str, without: Collection[str] = ()) -> bool:
        return any(path not in without for path in self._here(lambda listing: listing.under(folder)))

    def edited_between(self, other: Listing) -> set[str] | None:
        if isinstance(other, EarlierListing) and other._line is self._line:
            first, last = sorted((self._undone, other._undone))
        elif other is self._line.head:
            first, last = 0, self._undone
        else:
            return None
        return {path for path, _ in self._line.undoing[first:last]}
