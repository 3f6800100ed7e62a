"""How alike the files that left a snapshot are to those that arrived, by the text that is their own.

Text that other files have too, such as a licence header or a template, is no evidence.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from ascribe_hooks.formats.table import authored, format_by_name, is_page
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.similarity import Shingles, overlap, shingles
from ascribe_hooks.text.source import is_text

ALIKE = 0.5
PLAIN_TEXT_SUFFIXES = ("", ".txt")
_ALIKE_WITH_SAME_NAME = 0.2  # or the same title
_NEARLY_ALL = 0.8
_FEWEST_TO_GROW = 20  # word pairs; a shorter text may stand in another by chance
_TITLE_WITHIN = 4000  # characters
_MOST_RIVALS = 20  # a word pair in more new files than this finds none of them
_MOST_TEXT_BYTES = 1_000_000
_MOST_OTHERS_READ = 2000
_MOST_SHARERS = 5  # this many files show what a template's text is
_SHARED_PART = 0.1  # of a file's word pairs; less is chance
_FEWEST_OWN_PAIRS = 5  # filling in a template's fields can give two files a few in common
# Following a reference through history meets the same texts at step after step.
_MOST_BYTES_REMEMBERED = 10_000
_shingles = lru_cache(maxsize=400)(shingles)

_OPENING_COMMENT = re.compile(r"\A\s*+<!--.*?-->", re.DOTALL)
_COPY = re.compile(r"(?:~|\.(?:bak|backup|orig|old|rej|save|sw[op]|tmp)|\.(?:bak|orig)\.\w+)\Z", re.IGNORECASE)
_TRASH = re.compile(r"(?:\A|/)(?:\.trash(?:es|-[0-9]+)?|\$recycle\.bin)/", re.IGNORECASE)


@cache  # following a reference through history asks about the same paths at every step
def is_discarded(path: str) -> bool:
    """Whether a file is a backup, or lies in a trash folder."""
    return bool(_COPY.search(path) or _TRASH.search(path))


def plain_name(path: str) -> str:
    """A page is the same page in another format."""
    return paths.stem(path) if _is_prose(path) else paths.name(path)


def _without_padding(path: str, data: bytes) -> bytes:
    """A notebook that was run again has other outputs, and is the same page."""
    own = authored(path, data)
    return data if own is data or not own else b"\n".join(filter(None, map(bytes.strip, own.splitlines())))


class Text:
    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.data = path, _without_padding(path, data)[:_MOST_TEXT_BYTES]

    @cached_property
    def _body(self) -> str:
        text = self.data.decode("utf-8-sig", errors="replace")
        return _OPENING_COMMENT.sub("", text) if is_page(self.path) else text

    @cached_property
    def title(self) -> str:
        found = re.search(format_by_name(self.path).title, self._body[:_TITLE_WITHIN]) if is_page(self.path) else None
        return found[1].strip() if found else ""

    @cached_property
    def pairs(self) -> Shingles:
        return _shingles(self._body) if len(self.data) <= _MOST_BYTES_REMEMBERED else shingles(self._body)

    def has_title_of(self, other: "Text") -> bool:
        return bool(self.title) and self.title == other.title

    def is_edition_of(self, other: "Text") -> bool:
        """Whether this is the same page in the docs of another version."""
        is_namesake = plain_name(self.path) == plain_name(other.path) and self.has_title_of(other)
        return is_namesake and overlap(self.pairs, other.pairs) >= _NEARLY_ALL


class Pair(NamedTuple):
    old: str
    new: str


def _read(snapshot: Snapshot, names: Iterable[str]) -> Iterator[Text]:
    files = [path for path in names if snapshot.is_file(path)]
    for path, data in zip(files, snapshot.read_each(files), strict=True):
        if data and is_text(data):
            yield Text(path, data)


@cache
def _kind(path: str) -> str:
    return format_by_name(path).language if is_page(path) else paths.suffix(path)


def _is_prose(path: str) -> bool:
    """A text such as `INSTALL` or `notes.txt` may become a page, and code may not."""
    return is_page(path) or paths.suffix(path) in PLAIN_TEXT_SUFFIXES


class Likeness:
    def __init__(self, before: Snapshot, after: Snapshot, olds: Collection[str], news: Collection[str]) -> None:
        self._before, self._after = before, after
        self._olds = {text.path: text for text in _read(before, sorted(olds))}
        self._news = {text.path: text for text in _read(after, sorted(news))} if self._olds else {}

    def scores(self) -> dict[Pair, float]:
        """For the pairs with some likeness. One that scores ALIKE may be a move."""
        # Other files are read only if there is something to disprove.
        alike = [pair for pair in self._sharing_text() if self._score(pair, frozenset())]
        common = self._common_text({pair.old for pair in alike}, self._news.values())
        return {pair: score for pair in alike if (score := self._score(pair, common[pair.old]))}

    def replaced(self) -> set[str]:
        """The paths on both sides that have lost most of their own text."""
        both = self._olds.keys() & self._news.keys()
        found = set()
        for path, common in self._common_text(both, ()).items():
            own = self._olds[path].pairs - common
            if len(own & self._news[path].pairs) < ALIKE * len(own):
                found.add(path)
        return found

    def _sharing_text(self) -> Iterator[Pair]:
        holders = defaultdict(list)
        for new in self._news.values():
            for words in new.pairs:
                holders[words].append(new.path)
        for old in self._olds.values():
            groups = (holders.get(words, ()) for words in old.pairs)
            shared = Counter(chain.from_iterable(group for group in groups if len(group) <= _MOST_RIVALS))
            for path in sorted(shared, key=lambda path: (-shared[path], path))[:_MOST_RIVALS]:
                if path != old.path and _is_prose(path) == _is_prose(old.path):
                    yield Pair(old.path, path)

    def _score(self, pair: Pair, common: Shingles) -> float:
        old, new = self._olds[pair.old], self._news[pair.new]
        old_pairs, new_pairs = (old.pairs - common, new.pairs - common) if common else (old.pairs, new.pairs)
        if not (kept := len(old_pairs & new_pairs)):
            return 0
        score = 2 * kept / (len(old_pairs) + len(new_pairs))
        # A page that grew keeps most of its old text, though that is now a small part of it.
        if len(old_pairs) >= _FEWEST_TO_GROW and kept >= _NEARLY_ALL * len(old_pairs):
            score = max(score, ALIKE)
        if score < _ALIKE_WITH_SAME_NAME:
            return 0
        if common and kept < _FEWEST_OWN_PAIRS and not old.has_title_of(new):
            return 0
        if plain_name(old.path) == plain_name(new.path):
            score += ALIKE - _ALIKE_WITH_SAME_NAME
        if old.has_title_of(new):
            score += ALIKE - _ALIKE_WITH_SAME_NAME
        return score

    def _common_text(self, olds: Collection[str], arrivals: Iterable[Text]) -> dict[str, Shingles]:
        """For each old file, the word pairs of the other files that share its lines."""
        if not olds:
            return {}
        holders: dict[bytes, list[Text]] = {line: [] for path in olds for line in self._olds[path].data.splitlines()}
        wanted = set(holders)
        for other in _read(self._before, self._others(olds)):
            for line in wanted.intersection(other.data.splitlines()):
                holders[line].append(other)
                if len(holders[line]) > _MOST_SHARERS:
                    wanted.remove(line)
        shared_by_arrivals = _text_in_several(arrivals)
        common = {}
        for path in olds:
            old = self._olds[path]
            shared_bytes: Counter[Text] = Counter()
            for line in dict.fromkeys(old.data.splitlines()):
                for other in holders[line]:
                    if other.path != path:
                        shared_bytes[other] += len(line)
            sharers = [
                other.pairs for other, _ in shared_bytes.most_common(_MOST_SHARERS) if not other.is_edition_of(old)
            ]
            common[path] = frozenset().union(
                *(pairs for pairs in (*sharers, shared_by_arrivals) if _is_sizeable(pairs & old.pairs, old))
            )
        return common

    def _others(self, olds: Collection[str]) -> list[str]:
        """The files of the same kinds: all of them, or in a large repository the neighbours and namesakes first."""
        kinds, folders, names = (set(map(part, olds)) for part in (_kind, paths.parent, paths.name))
        others = [path for path in self._before.files if _kind(path) in kinds and not is_discarded(path)]
        others.sort(key=lambda path: (paths.parent(path) not in folders, paths.name(path) not in names, path))
        return self._before.fetched(others[:_MOST_OTHERS_READ])


def _is_sizeable(pairs: Shingles, text: Text) -> bool:
    return len(pairs) >= _SHARED_PART * len(text.pairs)


def _text_in_several(texts: Iterable[Text]) -> Shingles:
    """The word pairs that stand under several titles. Under one title, they are copies of one page."""
    first_title: dict[str, str] = {}
    return frozenset(
        words for text in texts for words in text.pairs if first_title.setdefault(words, text.title) != text.title
    )
