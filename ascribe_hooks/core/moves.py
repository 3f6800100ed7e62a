"""Where the files that left one snapshot are in another.

Git's own rename detection can't see untracked files, gives up on a heavily edited page, and pairs
identical files at random. This one names a successor only when no other file has as good a claim.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property

from ascribe_hooks.core.likeness import ALIKE, PLAIN_TEXT_SUFFIXES, Likeness, Pair, is_discarded, plain_name
from ascribe_hooks.core.overwrites import by_blob, maybe_overwritten, without_numbers
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.source import is_text

_MARGIN = 0.1
_MOST_OF_A_FOLDER = 0.5
_MOST_VENDORED_READ = 100


def _folder_move(old: str, new: str) -> Pair | None:
    """The folders whose renaming would explain a move: `a/x/p.md` to `b/c/x/p.md` gives `a` and `b/c`."""
    if paths.name(old) != paths.name(new):
        return None
    while old and new and paths.name(old) == paths.name(new):
        old, new = paths.parent(old), paths.parent(new)
    return Pair(old, new)


def _grouped(
    olds: Iterable[str], news: Iterable[str], key: Callable[[str], str]
) -> Iterator[tuple[list[str], list[str]]]:
    """The old and new paths of each key that both sides have."""
    old_groups, new_groups = defaultdict(list), defaultdict(list)
    for old in olds:
        old_groups[key(old)].append(old)
    for new in news:
        new_groups[key(new)].append(new)
    return ((group, new_groups[shared]) for shared, group in old_groups.items() if shared in new_groups)


def _by_ending(olds: list[str], news: list[str]) -> dict[str, str]:
    """The pairs whose paths end in a way that no other does."""
    found = {}
    waiting = [(olds, news, 1)]
    while waiting:
        olds, news, depth = waiting.pop()

        def ending(path: str, depth: int = depth) -> str:
            return "/".join(path.split("/")[-depth:])

        for old_group, new_group in _grouped(olds, news, ending):
            if len(old_group) == len(new_group) == 1:
                found[old_group[0]] = new_group[0]
            else:
                waiting.append((old_group, new_group, depth + 1))
    return found


def _mutual_best(scores: Mapping[Pair, float], margin: float) -> dict[str, str]:
    """The pairs that beat every rival of either file by more than the margin."""
    of_old, of_new = defaultdict(list), defaultdict(list)
    for pair, score in scores.items():
        of_old[pair.old].append(score)
        of_new[pair.new].append(score)
    old_runner_up, new_runner_up = (
        {path: heapq.nlargest(2, [*found, 0])[1] for path, found in side.items()} for side in (of_old, of_new)
    )
    return {
        pair.old: pair.new
        for pair, score in scores.items()
        if score - margin > max(old_runner_up[pair.old], new_runner_up[pair.new])
    }


class Moves:
    """`edited` are the paths on both sides whose bytes differ. One of them has moved if pages shifted or swapped."""

    def __init__(
        self,
        before: Snapshot,
        after: Snapshot,
        removed: Collection[str],
        added: Collection[str],
        edited: Collection[str] = (),
        is_vendored: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self._before, self._after, self._removed, self._is_vendored = before, after, removed, is_vendored
        self.files: dict[str, str] = {}
        self.candidates: dict[str, list[str]] = defaultdict(list)  # for files with no clear successor
        # A backup may move with its folder, but nothing moves into one.
        moved_backups = {paths.name(path) for path in removed if is_discarded(path)}
        added = [path for path in added if not is_discarded(path) or paths.name(path) in moved_backups]
        suspects = self._worth_reading(maybe_overwritten(before, after, removed, added, edited))
        self._replaced = Likeness(before, after, suspects, suspects).replaced()
        self._replaced.update(path for path in suspects if self._is_other_binary(path))
        self._left, self._arrived = {*removed, *self._replaced}, {*added, *self._replaced}
        steps = (
            self._submodules,
            self._identical_with_no_namesake,
            self._with_their_folder,
            self._identical_with_no_namesake,
            self._alike,
            self._identical,
            self._with_their_folder,
            self._in_another_format,
        )
        for find in steps:
            if self._left and self._arrived:
                found = find()
                self.files |= found
                self._left -= found.keys()
                self._arrived -= set(found.values())
        self._drop_refilled()
        self.origins = {new: old for old, new in self.files.items()}

    def folder(self, old: str) -> str | None:
        """Where a folder went: the one place to which most of its files moved together."""
        inside = self._before.under(old)
        places = Counter(
            new.removesuffix(paths.below(path, old)).rstrip("/")
            for path in inside
            if (new := self.files.get(path)) and f"/{new}".endswith(f"/{paths.below(path, old)}")
        )
        moved = [path for path in inside if path in self.files]
        if len(moved) < len(inside) and not any(map(self._is_telling, moved)):
            return None
        return next((place for place, count in places.items() if count > _MOST_OF_A_FOLDER * len(inside)), None)

    def through_submodule(self, old: str) -> str | None:
        """Where a path inside a submodule is now, if that submodule moved."""
        submodule = self._before.submodule_round(old)
        if submodule is None or submodule not in self.files:
            return None
        return paths.child(self.files[submodule], paths.below(old, submodule))

    def _worth_reading(self, files: set[str]) -> set[str]:
        """An update of vendored code has thousands of files, and comparing their texts would take minutes."""
        vendored = set(filter(self._is_vendored, files))
        return files - vendored if len(vendored) > _MOST_VENDORED_READ else files

    def _is_other_binary(self, path: str) -> bool:
        old, new = self._before.read_or_empty(path), self._after.read_or_empty(path)
        return old != new and not is_text(old) and not is_text(new)

    def _drop_refilled(self) -> None:
        """A page that was archived or split, and begun again, is still where links to it should lead."""
        taken = set(self.files.values())
        for old in self._replaced.intersection(self.files):
            is_renumbered = without_numbers(old) == without_numbers(self.files[old])
            if not is_renumbered and (old not in taken or paths.is_index(old)):
                del self.files[old]

    @cached_property
    def _staying_copies(self) -> dict[str, list[str]]:
        """By blob, the files that stay and have the same bytes as one that left."""
        blobs = by_blob(self._before, self._removed)
        gone = {*self._removed, *self._replaced}
        return by_blob(self._before, [path for path in self._before.holding_blobs(blobs) if path not in gone])

    def _is_telling(self, old: str) -> bool:
        """Whether a file's bytes are its own. Every package may have an empty `__init__.py` and the same licence."""
        if not self._before.is_file(old):
            return True
        return all(
            blob != self._before.id_of(b"") and blob not in self._staying_copies
            for blob in by_blob(self._before, [old])
        )

    def _is_stub(self, old: str, blob: str) -> bool:
        """Whether a file is empty, or a template that nobody filled in. A copy of the same name is another edition."""
        copies = (path for path in self._staying_copies.get(blob, ()) if not is_discarded(path))
        return blob == self._before.id_of(b"") or any(paths.name(path) != paths.name(old) for path in copies)

    def _submodules(self) -> dict[str, str]:
        """A submodule keeps its name when it moves, even to another commit."""
        if not any(map(self._before.is_submodule, self._left)):
            return {}
        old_paths, new_paths = self._before.submodule_paths(), self._after.submodule_paths()
        return {
            old: new_paths[name]
            for name, old in old_paths.items()
            if old in self._left and new_paths.get(name) in self._arrived
        }

    def _identical_with_no_namesake(self) -> dict[str, str]:
        """A copy under another name must wait: the file that has the old name may be the real one, edited."""
        names = Counter(map(plain_name, self._arrived - self._replaced))
        return {
            old: new
            for old, new in self._identical().items()
            if plain_name(old) == plain_name(new) or not names[plain_name(old)]
        }

    def _identical(self) -> dict[str, str]:
        arrivals = by_blob(self._after, self._arrived)
        found: dict[str, str] = {}
        for blob, olds in by_blob(self._before, self._left).items():
            news = arrivals.get(blob, [])
            if named := _by_ending(olds, news):
                found |= named
            elif len(olds) == len(news) == 1 and not self._is_stub(olds[0], blob):
                found[olds[0]] = news[0]
            if news and blob != self._before.id_of(b""):
                self.candidates.update(dict.fromkeys(olds, news))
        return found

    def _with_their_folder(self) -> dict[str, str]:
        """Files whose whole folder moved, even if they were rewritten on the way."""
        homeless = [old for old in self._left if paths.parent(old) not in self._after.folders]
        if not homeless:
            return {}
        folder_moves: dict[str, set[str]] = defaultdict(set)
        for old, new in self.files.items():
            if (move := _folder_move(old, new)) and self._is_telling(old):
                folder_moves[move.old].add(move.new)
        scores = {}
        for old in homeless:
            for folder in paths.ancestors(old):
                for place in folder_moves.get(folder, ()):
                    if (new := paths.child(place, paths.below(old, folder))) in self._arrived:
                        scores[Pair(old, new)] = 1.0
        return _mutual_best(scores, 0)

    def _alike(self) -> dict[str, str]:
        scores = Likeness(self._before, self._after, *map(self._worth_reading, (self._left, self._arrived))).scores()
        for old, new in scores:
            if new not in self.candidates[old]:
                self.candidates[old] = [*self.candidates[old], new]
        return {old: new for old, new in _mutual_best(scores, _MARGIN).items() if scores[Pair(old, new)] >= ALIKE}

    def _in_another_format(self) -> dict[str, str]:
        """`g.md` to `g.mdx` is as much the same page as any edit of `g.md`, and so is `NEWS` to `NEWS.rst`."""

        def without_suffix(path: str) -> str:
            return path.removesuffix(paths.suffix(path))

        left = (path for path in self._left - self._replaced if self._before.is_file(path))
        olds = (path for path in left if is_page(path) or paths.suffix(path) in PLAIN_TEXT_SUFFIXES)
        news = filter(is_page, self._arrived - self._replaced)
        return {old[0]: new[0] for old, new in _grouped(olds, news, without_suffix) if len(old) == len(new) == 1}
