"""Which section after a change is which section from before it. A pure function.

First, sections that keep their title stay themselves, unless their text now stands under another.
The rest are scored in pairs, and a pair is accepted only if it is clearly the best for both of its
sections. Each accepted pair then counts as evidence for its neighbours.
"""

import heapq
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from ascribe_hooks.relink.section_tree import SUBSTANTIAL, Section, text_evidence, text_likeness, title_likeness

# What each kind of evidence adds to a pair's score, at most.
_TEXT, _TITLE, _PLACE, _PAGE = 1.2, 0.5, 0.3, 0.25
_ABOVE, _BELOW, _PARENT = 0.4, 0.4, 0.2  # the shares of _PLACE
_ENOUGH, _MARGIN, _WORTH_NAMING = 0.9, 0.1, 0.5
_SAME_BODY = 0.2  # among namesakes, more than the margin
# Of text likeness: a trace of the old text, next to none of it, and nearly all of it.
_TRACE, _GONE, _WHOLE = 0.1, 0.25, 0.7
_SAME_TITLE, _HALF_A_TITLE, _BETTER_TITLE = 0.9, 0.5, 0.3
# A second section is part of a split if it has half as much of the old text as the first, and a fifth of it all.
_OF_THE_FIRST, _OF_IT_ALL = 2, 5  # divisors
# These bound the work.
_MOST_RIVALS = 30
_MOST_HOLDERS = 300  # a title or a word pair in more new sections than this finds none of them
_MOST_NAMESAKE_PAIRS = 9000
_LONG_PAGE, _NEARBY = 90, 30  # in a page with more new sections, only so many on either side are scored

Pair = tuple[Section, Section]
Namesakes = tuple[list[Section], list[Section]]


class Matching(NamedTuple):
    successors: dict[Section, Section]
    candidates: dict[Section, list[Section]]  # for those without one, the best first

    def is_plausible(self, old: Section, new: Section) -> bool:
        """For a candidate: whether it has more of the old section than its place, and no other has a claim on it."""
        has_rival = any(new in candidates for other, candidates in self.candidates.items() if other is not old)
        return not has_rival and (text_evidence(old, new) >= _GONE or title_likeness(old, new) >= _HALF_A_TITLE)


def match_sections(old: Sequence[Section], new: Sequence[Section], moved: Mapping[str, str]) -> Matching:
    """Match the sections of all changed pages; `moved` gives the new path of each page that has one."""
    return _Matcher(old, new, moved).matching()


def plainly_kept(old: Sequence[Section], new: Sequence[Section], moved: Mapping[str, str]) -> dict[Section, Section]:
    """The sections that have their title and some of their text still. No other page need be read to know."""
    kept: dict[Section, Section] = {}
    bodies = {(section.page, section.body) for section in new if section.body}
    for olds, news in _namesakes(old, new, moved):
        pairs = list(zip(olds, news, strict=False))
        if len(olds) == len(news) and all(one.body == other.body and _same_parent(one, other) for one, other in pairs):
            kept.update(pairs)
        elif len(olds) == len(news) == 1:
            ((before, after),) = pairs
            # Sections cut from one template resemble each other, so the very same text elsewhere outweighs likeness.
            stands_elsewhere = (after.page, before.body) in bodies
            if before.body == after.body or (not stands_elsewhere and text_likeness(before, after) > _GONE):
                kept[before] = after
        elif len(olds) * len(news) <= _MOST_NAMESAKE_PAIRS:
            kept |= _match_namesakes(olds, news)
    return kept


def _namesakes(old: Iterable[Section], new: Iterable[Section], moved: Mapping[str, str]) -> list[Namesakes]:
    groups: dict[tuple[str, str], Namesakes] = defaultdict(lambda: ([], []))
    for section in old:
        groups[moved.get(section.page, section.page), section.heading.title][0].append(section)
    for section in new:
        groups[section.page, section.heading.title][1].append(section)
    return [group for group in groups.values() if all(group)]


def _match_namesakes(olds: Sequence[Section], news: Sequence[Section]) -> dict[Section, Section]:
    scores = _Scores()
    for old, new in product(olds, news):
        if (score := text_likeness(old, new)) > _GONE:
            if _same_parent(old, new):
                score += _PLACE
            if old.body == new.body:
                score += _SAME_BODY
            scores.put(old, new, score)
    matched: dict[Section, Section] = {}
    while clear := scores.clear_pairs(_GONE):
        matched |= clear
        scores.remove(clear)
    return matched


def _same_parent(old: Section, new: Section) -> bool:
    return (old.parent and old.parent.heading.title) == (new.parent and new.parent.heading.title)


class _Scores:
    """The scores of the pairs that are still open.

    One match may settle only its neighbour, and that one the next, so each round looks only at what has changed.
    """

    def __init__(self) -> None:
        self.rivals: dict[Section, dict[Section, float]] = defaultdict(dict)  # of old and new sections alike
        self._olds: set[Section] = set()
        self._changed: dict[Section, None] = {}

    def put(self, old: Section, new: Section, score: float) -> None:
        self.rivals[old][new] = self.rivals[new][old] = score
        self._olds.add(old)
        self._changed[old] = self._changed[new] = None

    def remove(self, matched: Mapping[Section, Section]) -> None:
        for section in (*matched, *matched.values()):
            for rival in self.rivals.pop(section):
                del self.rivals[rival][section]
                self._changed[rival] = None

    def clear_pairs(self, enough: float) -> dict[Section, Section]:
        """The pairs that have newly come to beat every rival of either section by the margin."""
        pairs = {}
        for section in self._changed:
            best = self._clearly_best(section)
            if best and self.rivals[section][best] >= enough and self._clearly_best(best) is section:
                old, new = (section, best) if section in self._olds else (best, section)
                pairs[old] = new
        self._changed = {}
        return pairs

    def _clearly_best(self, section: Section) -> Section | None:
        if not (rivals := self.rivals.get(section)):
            return None
        best_score, runner_up = heapq.nlargest(2, [*rivals.values(), 0.0])
        return max(rivals, key=rivals.__getitem__) if best_score - _MARGIN >= runner_up else None


class _Matcher:
    def __init__(self, old: Sequence[Section], new: Sequence[Section], moved: Mapping[str, str]) -> None:
        self.moved = moved
        self.old, self.new = dict.fromkeys(old), dict.fromkeys(new)  # those not yet matched, in order
        self.successors: dict[Section, Section] = {}
        self._accept(plainly_kept(old, new, moved))

    def _accept(self, pairs: Mapping[Section, Section]) -> None:
        self.successors |= pairs
        for old, new in pairs.items():
            del self.old[old], self.new[new]

    def matching(self) -> Matching:
        pairs = [(old, new) for old, news in self._rivals().items() for new in news]
        self._accept(self._rewritten_in_place(pairs))
        scores = self._match_by_score([(old, new) for old, new in pairs if old in self.old and new in self.new])
        for olds, news in _namesakes(self.old, self.new, self.moved):
            if len(olds) == len(news):
                self._accept(dict(zip(olds, news, strict=True)))
        candidates = {}
        for old in self.old:
            rivals = scores.rivals[old]
            if worthy := [new for new, score in rivals.items() if score >= _WORTH_NAMING]:
                candidates[old] = sorted(worthy, key=rivals.__getitem__, reverse=True)
        return Matching(self.successors, candidates)

    def _match_by_score(self, pairs: Sequence[Pair]) -> _Scores:
        """Accept clear pairs until there are none. Returns the scores of what is left."""
        likeness = {pair: _TEXT * text_evidence(*pair) + _TITLE * title_likeness(*pair) for pair in pairs}
        scores = _Scores()
        for old, new in pairs:
            scores.put(old, new, likeness[old, new] + self._surroundings(old, new))
        beside = defaultdict(list)
        for old in self.old:
            for neighbour in {old.previous, old.next, old.after, old.parent}:
                beside[neighbour].append(old)
        while True:
            clear = scores.clear_pairs(_ENOUGH)
            accepted = {old: new for old, new in clear.items() if _is_believable(old, new, scores.rivals[old])}
            if not accepted:
                return scores
            self._accept(accepted)
            scores.remove(accepted)
            for old in dict.fromkeys(chain.from_iterable(beside[matched] for matched in accepted)):
                for new in scores.rivals[old]:
                    scores.put(old, new, likeness[old, new] + self._surroundings(old, new))

    def _page_of(self, old: Section) -> str:
        return self.moved.get(old.page, old.page)

    def _rivals(self) -> dict[Section, list[Section]]:
        """For each old section, the new ones worth scoring: those that share its title, some text, or its page."""
        if not self.old:
            return {}
        holders: dict[str, list[Section]] = defaultdict(list)
        by_page: dict[str, list[Section]] = defaultdict(list)
        for new in self.new:
            by_page[new.page].append(new)
            for key in (*new.whole, f"#{new.heading.title}"):
                holders[key].append(new)
        rivals = {}
        for old in self.old:
            groups = (holders.get(key, ()) for key in (f"#{old.heading.title}", *sorted(old.whole)))
            sharing = Counter(new for group in groups if len(group) <= _MOST_HOLDERS for new in group)
            nearby = by_page[self._page_of(old)]
            if len(nearby) > _LONG_PAGE:
                middle = bisect_left(nearby, old.position, key=lambda new: new.position)
                nearby = nearby[max(0, middle - _NEARBY) : middle + _NEARBY]
            rivals[old] = list(dict.fromkeys([*dict(sharing.most_common(_MOST_RIVALS)), *nearby]))
        return rivals

    def _rewritten_in_place(self, pairs: Sequence[Pair]) -> dict[Section, Section]:
        """Sections with the same title and new text, whose old text went nowhere."""
        groups = _namesakes(self.old, self.new, self.moved)
        namesakes = {olds[0]: news[0] for olds, news in groups if len(olds) == len(news) == 1}
        at_stake = {*namesakes, *namesakes.values()}
        displaced = {
            section
            for old, new in pairs
            if (old in at_stake or new in at_stake) and namesakes.get(old) is not new and self._stands_whole(old, new)
            for section in (old, new)
        }
        return {old: new for old, new in namesakes.items() if displaced.isdisjoint((old, new))}

    def _stands_whole(self, old: Section, new: Section) -> bool:
        is_telling = len(old.whole) >= SUBSTANTIAL or (new.page == self._page_of(old) and old.body == new.body)
        return is_telling and text_likeness(old, new) >= _WHOLE

    def _surroundings(self, old: Section, new: Section) -> float:
        same_page = new.page == self._page_of(old)

        def agrees(before: Section | None, after: Section | None) -> bool:
            if before is None:
                return same_page and after is None
            return self.successors.get(before, before) is after

        above, parent = agrees(old.previous, new.previous), agrees(old.parent, new.parent)
        below = agrees(old.next, new.next) or agrees(old.after, new.after)
        place = _PLACE * (_ABOVE * above + _BELOW * below + _PARENT * parent)
        return place + _PAGE if same_page else place


def _is_believable(old: Section, new: Section, others: Iterable[Section]) -> bool:
    title = title_likeness(old, new)
    if title >= _SAME_TITLE:
        return True
    # A place and half a title prove nothing: another topic may have taken them.
    if (old.whole or new.whole) and text_evidence(old, new) < _TRACE:
        return False
    # After a split there are two successors, and so none.
    inherited = old.whole & new.whole
    rest, enough = old.whole - inherited, max(len(inherited) / _OF_THE_FIRST, len(old.whole) / _OF_IT_ALL, 1)
    return len(rest) < enough or not any(
        len(rest & other.whole) >= enough and title - title_likeness(old, other) < _BETTER_TITLE
        for other in others
        if not (other.contains(new) or new.contains(other))
    )
