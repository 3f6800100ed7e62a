"""Where the files that left one snapshot are in another.

Git's own rename detection can't see untracked files, gives up on a heavily edited page, and pairs
identical files at random. This one names a successor only when no other file has as good a claim.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.similarity import Shingles, overlap, shingles

_ALIKE = 0.5
_ALIKE_WITH_SAME_NAME = 0.2  # or the same title
_MARGIN = 0.1
_MOST_SHARERS = 20  # a word pair in more new files than this is boilerplate
_MOST_TEXT_BYTES = 1_000_000


def _folder_move(old: str, new: str) -> tuple[str, str] | None:
    """The folders whose renaming would explain a move: `a/x/p.md` to `b/c/x/p.md` gives `a` and `b/c`."""
    if paths.name(old) != paths.name(new):
        return None
    while old and new and paths.name(old) == paths.name(new):
        old, new = paths.parent(old), paths.parent(new)
    return old, new


def _shared_ending(old: str, new: str) -> int:
    pairs = zip(reversed(old.split("/")), reversed(new.split("/")), strict=False)
    return next((count for count, (one, other) in enumerate(pairs) if one != other), old.count("/") + 1)


def _mutual_best(scores: Mapping[tuple[str, str], float], margin: float) -> dict[str, str]:
    rivals: dict[tuple[int, str], list[float]] = defaultdict(list)
    for pair, score in scores.items():
        for side in enumerate(pair):
            rivals[side] = sorted([*rivals[side], score], reverse=True)[:2]
    return {
        pair[0]: pair[1]
        for pair, score in scores.items()
        if all(
            score == rivals[side][0] and all(score - margin > rest for rest in rivals[side][1:])
            for side in enumerate(pair)
        )
    }


class Moves:
    def __init__(self, before: Snapshot, after: Snapshot, removed: Iterable[str], added: Iterable[str]) -> None:
        self._before, self._after = before, after
        self.files: dict[str, str] = {}
        self.candidates: dict[str, list[str]] = defaultdict(list)  # for files with no clear successor
        self._left, self._arrived = set(removed), set(added)
        for find in (self._identical, self._with_their_folder, self._identical, self._alike, self._with_their_folder):
            if self._left and self._arrived:
                found = find()
                self.files |= found
                self._left -= found.keys()
                self._arrived -= set(found.values())
        self.origins = {new: old for old, new in self.files.items()}

    def folder(self, old: str) -> str | None:
        """Where a folder went: the one place to which most of its files moved together."""
        inside = self._before.under(old)
        places = Counter(
            new.removesuffix(paths.below(path, old)).rstrip("/")
            for path in inside
            if (new := self.files.get(path)) and f"/{new}".endswith(f"/{paths.below(path, old)}")
        )
        return next((place for place, count in places.items() if 2 * count > len(inside)), None)

    def _identical(self) -> dict[str, str]:
        groups: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, (snapshot, names) in enumerate(((self._before, self._left), (self._after, self._arrived))):
            for path in sorted(names):
                if (side == 0 or groups) and (blob := _id_or_none(snapshot, path)):
                    groups[blob][side].append(path)
        found = {}
        for blob, (olds, news) in groups.items():
            # Empty files are all the same, so only a name can tie two together.
            is_empty = blob == self._before.id_of(b"")
            if len(olds) == len(news) == 1 and not is_empty:
                found[olds[0]] = news[0]
                continue
            by_name = defaultdict(list)
            for new in news:
                by_name[paths.name(new)].append(new)
            scores = {(old, new): _shared_ending(old, new) for old in olds for new in by_name[paths.name(old)]}
            found |= _mutual_best(scores, 0)
            for old in () if is_empty else olds:
                self.candidates[old] = news
        return found

    def _with_their_folder(self) -> dict[str, str]:
        """Files whose whole folder moved, even if they were rewritten on the way."""
        folder_moves: dict[str, set[str]] = defaultdict(set)
        for old, new in self.files.items():
            if move := _folder_move(old, new):
                folder_moves[move[0]].add(move[1])
        scores = {}
        for old in self._left:
            if paths.parent(old) not in self._after.folders:
                for folder in paths.ancestors(old):
                    for place in folder_moves.get(folder, ()):
                        if (new := paths.child(place, paths.below(old, folder))) in self._arrived:
                            scores[old, new] = 1.0
        return _mutual_best(scores, 0)

    def _alike(self) -> dict[str, str]:
        olds = _texts(self._before, self._left)
        news = _texts(self._after, self._arrived) if olds else {}
        holders = defaultdict(list)
        for new, (_, pairs) in news.items():
            for pair in pairs:
                holders[pair].append(new)
        scores = {}
        for old, (title, pairs) in olds.items():
            sharing = (holders[pair] for pair in pairs if 0 < len(holders.get(pair, ())) <= _MOST_SHARERS)
            shared = Counter(new for names in sharing for new in names)
            for new in sorted(shared, key=lambda new: (-shared[new], new))[:_MOST_SHARERS]:
                if is_page(old) != is_page(new):
                    continue
                same_name = paths.name(old) == paths.name(new) or (bool(title) and title == news[new][0])
                score = overlap(pairs, news[new][1])
                # A page that grew keeps most of its old text, though that is now a small part of it.
                kept = len(pairs & news[new][1]) / len(pairs)
                score = max(score, _ALIKE if kept >= 0.8 and len(pairs) >= 20 else 0)
                if score >= _ALIKE_WITH_SAME_NAME:
                    scores[old, new] = score + (_ALIKE - _ALIKE_WITH_SAME_NAME) * same_name
                    if new not in self.candidates[old]:
                        self.candidates[old] = [*self.candidates[old], new]
        return {old: new for old, new in _mutual_best(scores, _MARGIN).items() if scores[old, new] >= _ALIKE}


def _id_or_none(snapshot: Snapshot, path: str) -> str | None:
    try:
        return snapshot.blob_id(path)
    except Unreadable:
        return None


def _texts(snapshot: Snapshot, names: Iterable[str]) -> dict[str, tuple[str, Shingles]]:
    """Each text file's first heading, if it is a page, and its word pairs."""
    files, texts = sorted(filter(snapshot.is_file, names)), {}
    for path, data in zip(files, snapshot.read_each(files), strict=True):
        if b"\0" not in data[:8000] and (text := data[:_MOST_TEXT_BYTES].decode("utf-8-sig", errors="replace")):
            lines = text[:4000].splitlines() if is_page(path) else []
            texts[path] = next((line.strip() for line in lines if line.startswith("# ")), ""), shingles(text)
    return texts
