"""Where a page went that was split, or merged into another: where its opening is now."""

from collections import Counter, defaultdict
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.state import State
from ascribe_hooks.model.references import Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.similarity import Shingles, shingles, words
from ascribe_hooks.text.source import page_parts

_OPENING_WORDS, _OPENING_HEADINGS = 25, 3
_MOST_HOLDERS = 3  # a word pair that more pages gained is a template's
# Shares of the old page's word pairs: in one other page, in all others after a split, and in any if it is gone.
_A_PART, _SPLIT_OFF, _SURVIVES = 0.1, 0.25, 0.5
_FEWEST_IN_A_PART = 6  # word pairs
_OF_THE_OPENING = 0.4


class Heir(NamedTuple):
    page: str
    is_split: bool
    opening: Shingles
    title: str  # of the old page


def _body(file: File) -> str:
    return file.data[page_parts(file.data)[1] :].decode(errors="replace")


def _titles(state: State, page: str) -> list[set[str]]:
    """The words of each heading."""
    return [set(words(title.text)) for title in state.page(state.file(page)).titles] or [set()]


class WholePages:
    def __init__(self, change: Change) -> None:
        self._change = change

    @cached_property
    def _gainers(self) -> dict[str, list[str]]:
        """For each word pair, the pages that the change gave it to."""
        change, found = self._change, defaultdict(list)
        for page in change.after.pages_among(change.paths):
            old = change.old_path(page)
            if not (old and change.is_untouched(old, page)):
                had = shingles(_body(change.before.file(old))) if old else frozenset()
                for pair in shingles(_body(change.after.file(page))) - had:
                    found[pair].append(page)
        return {pair: pages for pair, pages in found.items() if len(pages) <= _MOST_HOLDERS}

    def heir_of(self, page: str, moved_to: str | None) -> Heir | None:
        """`moved_to` is the file that is most like it, if any. None if its text is gone, or is untouched there."""
        if moved_to and self._change.is_untouched(page, moved_to):
            return None
        text = _body(self._change.before.file(page))
        own, opening = shingles(text), self._opening(page)
        title = next((title.bare for title in self._change.before.page(self._change.before.file(page)).titles), "")
        stayed = own & shingles(_body(self._change.after.file(moved_to))) if moved_to else frozenset()
        gained = Counter(other for pair in own - stayed for other in self._gainers.get(pair, ()))
        takers = {other for other, count in gained.items() if count >= max(_FEWEST_IN_A_PART, _A_PART * len(own))}
        taken = sum(not takers.isdisjoint(self._gainers.get(pair, ())) for pair in own - stayed)
        openers = Counter(other for pair in opening - stayed for other in self._gainers.get(pair, ()))
        if moved_to:
            openers[moved_to] = len(opening & stayed)
        first = _clear_leader(openers, _OF_THE_OPENING * len(opening))
        if moved_to and self._is_one_of_its_sections(page, moved_to):
            return Heir(self._with_its_title(page) or first or moved_to, True, opening, title)
        if moved_to:
            is_split = taken >= _SPLIT_OFF * len(own) or (first not in (None, moved_to) and first in self._change.added)
            return Heir(first or moved_to, True, opening, title) if is_split else Heir(moved_to, False, opening, title)
        first = first or _clear_leader(gained, _SURVIVES * len(own))
        return (
            Heir(first, len(takers | {first}) > 1, opening, title) if first and taken >= _SURVIVES * len(own) else None
        )

    def _is_one_of_its_sections(self, page: str, other: str) -> bool:
        """Whether another page has the title of a section of this one, and not its own."""
        (own, *sections), (title, *_) = _titles(self._change.before, page), _titles(self._change.after, other)
        return (
            paths.stem(page) != paths.stem(other) and not own <= title and any(one and one <= title for one in sections)
        )

    def _with_its_title(self, page: str) -> str | None:
        after, own = self._change.after, _titles(self._change.before, page)[0]
        alike = [
            new
            for new in self._change.new_pages
            if (title := _titles(after, new)[0]) and (title <= own or own <= title)
        ]
        return alike[0] if len(alike) == 1 else None

    def _opening(self, page: str) -> Shingles:
        """Its first words, up to the first heading after some text."""
        file = self._change.before.file(page)
        ends = [title.line - 1 for title in self._change.before.page(file).titles[:_OPENING_HEADINGS]]
        starts = (words(_body(File(page, "\n".join(file.lines[:end]).encode()))) for end in (*ends, len(file.lines)))
        opening = next((start for start in starts if len(start) > _FEWEST_IN_A_PART), words(_body(file)))
        return frozenset(map(" ".join, pairwise(opening[:_OPENING_WORDS])))

    def has_taken_others(self, page: str, its_own: str) -> bool:
        """Whether a page holds most of another that is gone."""
        return any(other != its_own for other in self._merged_into.get(page, ()))

    @cached_property
    def _merged_into(self) -> dict[str, list[str]]:
        change, found = self._change, defaultdict(list)
        for page in change.before.pages_among(change.removed):
            if not change.new_path(page) and (heir := self.heir_of(page, None)):
                found[heir.page].append(page)
        return found

    def place_of(self, heir: Heir, view: Outlines) -> Target:
        """The section that its opening stands in, unless that opens the page."""
        outline, lines = view.outline(heir.page), self._change.after.file(heir.page).lines
        starts = [0, *(heading.line - 1 for heading in outline), len(lines)]
        shares = [len(heir.opening & shingles("\n".join(lines[first:end]))) for first, end in pairwise(starts)]
        titled = (at for at, heading in enumerate(outline) if shares[at + 1] and heading.title == heir.title)
        position = next(titled, shares.index(max(shares)) - 1)
        above = len(words(_body(File("", "\n".join(lines[: starts[position + 1]]).encode()))))
        is_at_the_top = above < _OPENING_WORDS and (position <= 0 or outline[position].title != heir.title)
        is_unseen = max(shares) < _OF_THE_OPENING * len(heir.opening)
        return Target(heir.page) if position < 0 or is_at_the_top or is_unseen else Target(heir.page, position)


def _clear_leader(counts: Counter[str], enough: float) -> str | None:
    (leader, most), (_, next_most) = [*counts.most_common(2), ("", 0), ("", 0)][:2]
    return leader if most >= enough and most > next_most else None
