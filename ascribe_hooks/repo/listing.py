"""The paths that several snapshots have in common, with a quick search of them."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.cache import Cache
from ascribe_hooks.repo.git import RAW_DIFF, Git

# An entry is "<mode> <type> <id>", as git lists it: a record for each of 200,000 files would take too long to make.
# With no id, the bytes are on disk and not in git.
FILE, SYMLINK, SUBMODULE, FOLDER = "100644 blob ", "120000 blob ", "160000 commit ", "040000 tree "
ANY_FILE = "100"  # how the entry of a regular file starts, executable or not

Differences = dict[str, str | None]  # None for a path that is gone
_Searches = dict[str, dict[str, str]]  # for each text, the entries of the paths that hold it

_SEARCHES_WORTH_A_SORT = 60
_MOST_FOLDERS_ASKED = 12  # each costs a process
_MOST_SEARCHES_KEPT, _MOST_PATHS_KEPT = 200, 2000
_SEARCHES = "searches", "00"  # their kind and key in the cache


def id_in(entry: str) -> str:
    return entry.rpartition(" ")[2]


class Difference(NamedTuple):
    path: str
    old: str | None
    new: str | None
    is_in_conflict: bool


def entry_of(mode: str, object_id: str) -> str | None:
    if mode == "000000":
        return None
    return SUBMODULE + object_id if SUBMODULE.startswith(mode) else f"{mode} blob {object_id}"


def read_raw_diff(output: str) -> Iterator[Difference]:
    fields = output.split("\0")
    for record, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old_id, new_id, status = record.removeprefix(":").split(" ")
        yield Difference(path, entry_of(old_mode, old_id), entry_of(new_mode, new_id), status == "U")


def between_commits(git: Git, old: str, new: str) -> Differences:
    return {one.path: one.new for one in read_raw_diff(git.run("diff-tree", "-r", *RAW_DIFF, old, new, "--"))}


def _read_tree(output: str) -> dict[str, str]:
    if output.count("\t") == output.count("\0"):  # no name holds a tab, so there is a quicker way
        fields = output.replace("\t", "\0").split("\0")
        return dict(zip(fields[1::2], fields[::2], strict=False))
    records = (record.partition("\t") for record in output.split("\0")[:-1])
    return {path: entry for entry, _, path in records}


class Listing:
    is_complete = True  # whether `entries` costs nothing more

    def __init__(self, entries: dict[str, str]) -> None:
        self.entries = entries
        self.get: Callable[[str], str | None] = entries.get  # asked too often for a method of our own
        self._found: dict[str, list[str]] = {}

    def learn(self, entries: Differences) -> None:
        """Take note of entries that a diff has told, which saves a lazy listing from asking."""

    def edited_between(self, other: "Listing") -> set[str] | None:
        """The paths whose entries may differ in another listing. None if only comparing them all can tell."""
        return set() if other is self else None

    @cached_property
    def text(self) -> str:
        return "\0/" + "\0/".join(self.entries) + "\0" if self.entries else ""

    @cached_property
    def symlinks(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.startswith(SYMLINK)]

    @cached_property
    def folder_sizes(self) -> Counter[str]:
        """How many paths lie directly in each folder."""
        return Counter(map(paths.parent, self.entries))

    def containing(self, text: str) -> list[str]:
        """The paths in which the text stands, where a path reads as `\\0/a/b.md\\0`."""
        if text not in self._found:
            listing, found, position = self.text, [], 0
            while (position := listing.find(text, position)) >= 0:
                start = listing.rfind("\0", 0, position + 1) + len("\0/")
                position = listing.find("\0", position + 1)
                found.append(listing[start:position])
            self._found[text] = found
        return self._found[text]

    def under(self, folder: str) -> list[str]:
        if len(self._found) < _SEARCHES_WORTH_A_SORT:
            return Listing.containing(self, f"\0/{folder}/")
        # `0` is the character after `/`.
        return self._in_order[bisect_left(self._in_order, f"{folder}/") : bisect_left(self._in_order, f"{folder}0")]

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.entries)

    def has_folder(self, folder: str, without: Collection[str] = ()) -> bool:
        """Whether anything is in a folder, apart from the paths in `without`."""
        if any(paths.within(path, folder) for path in without):
            return any(path not in without for path in self.under(folder))
        return f"\0/{folder}/" in self.text


def list_commit(git: Git, commit: str) -> Listing:
    return Listing(_read_tree(git.run("ls-tree", "-r", "-z", commit)))


class LazyListing(Listing):
    """A commit that is too large to list for every hook. It asks git about single folders while that is quicker.

    Searches, by which layouts and sites are recognised, are kept in the cache with their commit, and
    brought up to date by the difference between that commit and this one.
    """

    def __init__(self, git: Git, commit: str, cache: Cache) -> None:
        self._git, self._commit, self._cache = git, commit, cache
        self._found = {}
        self._asked: _Searches = {}
        self._trees: dict[str, dict[str, str]] = {}
        self._known: Differences = {}
        self.get, self.is_complete = self._ask, False

    @cached_property
    def entries(self) -> dict[str, str]:  # type: ignore[override]
        self.is_complete = True
        return list_commit(self._git, self._commit).entries

    def learn(self, entries: Differences) -> None:
        self._known |= entries

    def _is_asking(self) -> bool:
        return not self.is_complete and len(self._trees) < _MOST_FOLDERS_ASKED

    def _tree(self, name: str, *options: str) -> dict[str, str]:
        key = " ".join((*options, name))
        if key not in self._trees:
            self._trees[key] = _read_tree(self._git.run("ls-tree", "-z", *options, name))
        return self._trees[key]

    def _entry_or_folder(self, path: str) -> str:
        entry = FOLDER + self._commit
        for name in path.split("/"):
            if not entry.startswith(FOLDER):
                return ""
            entry = self._tree(id_in(entry)).get(name, "")
        return entry

    def _ask(self, path: str) -> str | None:
        if path in self._known:
            return self._known[path]
        if not self._is_asking():
            return self.entries.get(path)
        entry = self._entry_or_folder(path)
        return entry if entry and not entry.startswith(FOLDER) else None

    def has_folder(self, folder: str, without: Collection[str] = ()) -> bool:
        if not self._is_asking():
            return super().has_folder(folder, without)
        entry = self._entry_or_folder(folder)
        if not entry.startswith(FOLDER):
            return False
        inside = {paths.child(folder, name): child for name, child in self._tree(id_in(entry)).items()}
        if not inside.keys() <= {place for path in without for place in (path, *paths.ancestors(path))}:
            return True
        return any(
            self.has_folder(path, without) if child.startswith(FOLDER) else path not in without
            for path, child in inside.items()
        )

    def under(self, folder: str) -> list[str]:
        if not self._is_asking():
            return super().under(folder)
        entry = self._entry_or_folder(folder)
        if not entry.startswith(FOLDER):
            return []
        return [paths.child(folder, path) for path in self._tree(id_in(entry), "-r")]

    def containing(self, text: str) -> list[str]:
        if text in self._searches:
            found = self._searches[text]
            self.learn(dict(found))  # whoever finds a path goes on to ask what it is
        else:
            found = {path: self.entries[path] for path in super().containing(text)}
        # Those that a run asks for first recognise layouts and sites, and later ones must not push them out.
        if text not in self._asked and len(self._asked) < _MOST_SEARCHES_KEPT and len(found) <= _MOST_PATHS_KEPT:
            self._asked[text] = found
            if text not in self._searches:
                self._keep(self._searches)
        return list(found)

    @cached_property
    def _searches(self) -> _Searches:
        if (line := self._cache.get(*_SEARCHES)) is None:
            return {}
        commit, kept = json.loads(line)
        searches: _Searches = kept
        if commit == self._commit:
            return searches
        try:
            differences = between_commits(self._git, commit, self._commit)
        except CannotRun:  # git has pruned that commit
            return {}
        present = Listing({path: entry for path, entry in differences.items() if entry})
        searches = {
            text: {path: entry for path, entry in found.items() if path not in differences}
            | {path: present.entries[path] for path in present.containing(text)}
            for text, found in searches.items()
        }
        self._keep(searches)
        return searches

    def _keep(self, searches: _Searches) -> None:
        kept = dict(islice((self._asked | searches).items(), _MOST_SEARCHES_KEPT))
        self._cache.put(*_SEARCHES, json.dumps([self._commit, kept]))
