"""Which section after a change is which section from before it. A pure function.

First, sections that keep their name and nothing contradicts stay themselves. The rest are scored in
pairs, and a pair is accepted only if it is clearly the best for both of its sections. Each accepted
pair then counts as evidence for its neighbours.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ascribe_hooks.references import Heading
from ascribe_hooks.text.similarity import Shingles, overlap, shingles, words

# What each kind of evidence adds to a pair's score, at most.
_TEXT, _TITLE, _PLACE, _PAGE = 1.0, 0.5, 0.3, 0.1
_ENOUGH = 0.7
_MARGIN = 0.1
_WORTH_NAMING = 0.4
# A section keeps its name unless its text is this far gone, and stands this nearly whole under another.
_GONE, _WHOLE = 0.25, 0.7
_SUBSTANTIAL = 12  # word pairs; a shorter text may match by chance
_MOST_RIVALS = 30


class Section:
    def __init__(self, page: str, position: int, heading: Heading, body: str) -> None:
        self.page, self.position, self.heading, self.body = page, position, heading, body
        self.parent: Section | None = None
        self.previous: Section | None = None
        self.next: Section | None = None
        self.children: list[Section] = []

    @cached_property
    def own(self) -> Shingles:
        return shingles(self.body)

    @cached_property
    def whole(self) -> Shingles:
        """With its subsections."""
        return self.own.union(*(child.whole | shingles(child.heading.title) for child in self.children))

    @property
    def after(self) -> "Section | None":
        """The next section that isn't inside this one."""
        return self.children[-1].after if self.children else self.next


def sections_of(page: str, outline: Sequence[Heading], lines: Sequence[str]) -> list[Section]:
    sections: list[Section] = []
    for position, heading in enumerate(outline):
        end = (
            min(heading.last_line, outline[position + 1].line - 1) if position + 1 < len(outline) else heading.last_line
        )
        section = Section(page, position, heading, "\n".join(lines[heading.line : end]).strip())
        if sections:
            section.previous = parent = sections[-1]
            sections[-1].next = section
            while parent and parent.heading.last_line < heading.line:
                parent = parent.parent  # type: ignore[assignment]
            if parent:
                section.parent = parent
                parent.children.append(section)
        sections.append(section)
    return sections


class Matching(NamedTuple):
    successors: dict[Section, Section]
    candidates: dict[Section, list[Section]]  # for those without one, the best first


def _text_likeness(old: Section, new: Section) -> float:
    if old.body and old.body == new.body:
        return 1.0
    return max(overlap(old.own, new.own), overlap(old.whole, new.whole))


def _namesakes(
    old: Iterable[Section], new: Iterable[Section], moved: Mapping[str, str]
) -> list[tuple[list[Section], list[Section]]]:
    groups: dict[tuple[str, str], tuple[list[Section], list[Section]]] = defaultdict(lambda: ([], []))
    for section in old:
        groups[moved.get(section.page, section.page), section.heading.title][0].append(section)
    for section in new:
        groups[section.page, section.heading.title][1].append(section)
    return [group for group in groups.values() if all(group)]


def plainly_kept(old: Sequence[Section], new: Sequence[Section], moved: Mapping[str, str]) -> dict[Section, Section]:
    """The sections that have their title and some of their text still. No other page need be read to know."""
    kept: dict[Section, Section] = {}
    for olds, news in _namesakes(old, new, moved):
        pairs = list(zip(olds, news, strict=False))
        if len(olds) == len(news) and all(
            before.body == after.body and _same_parent(before, after) for before, after in pairs
        ):
            kept |= pairs
        elif len(olds) == len(news) == 1:
            if (
                olds[0].body == news[0].body
                or (_text_likeness(olds[0], news[0]) > _GONE
                and not _may_be_swapped(olds[0], news[0], new))
            ):
                kept |= pairs
        elif len(olds) * len(news) <= _MOST_RIVALS**2 * 10:
            scores = {
                (before, after): likeness + _PLACE * _same_parent(before, after)
                for before in olds
                for after in news
                if (likeness := _text_likeness(before, after)) > _GONE
            }
            while clear := _clear_pairs(scores, _GONE):
                kept |= clear
                scores = {
                    pair: score
                    for pair, score in scores.items()
                    if pair[0] not in kept and pair[1] not in clear.values()
                }
    return kept


def _may_be_swapped(old: Section, namesake: Section, new: Sequence[Section]) -> bool:
    """Sections cut from one template resemble each other, so only the very same text tells."""
    return bool(old.body) and any(
        other.body == old.body and other is not namesake and other.page == namesake.page for other in new
    )


def _same_parent(old: Section, new: Section) -> bool:
    return (old.parent and old.parent.heading.title) == (new.parent and new.parent.heading.title)


def _clear_pairs(scores: Mapping[tuple[Section, Section], float], enough: float) -> dict[Section, Section]:
    """The pairs that beat every rival of either section by the margin."""
    ranked: dict[Section, list[float]] = defaultdict(list)
    for pair, score in scores.items():
        for section in pair:
            ranked[section].append(score)
    runner_up = {section: sorted([*found, 0.0])[-2] for section, found in ranked.items()}
    return {
        old: new
        for (old, new), score in scores.items()
        if score >= enough and score - _MARGIN >= max(runner_up[old], runner_up[new])
    }


def match_sections(old: Sequence[Section], new: Sequence[Section], moved: Mapping[str, str]) -> Matching:
    """Match the sections of all changed pages; `moved` gives the new path of each page that has one."""
    return _Matcher(old, new, moved).matching()


class _Matcher:
    def __init__(self, old: Sequence[Section], new: Sequence[Section], moved: Mapping[str, str]) -> None:
        self.moved = moved
        self.successors = plainly_kept(old, new, moved)
        taken = set(self.successors.values())
        self.old = [section for section in old if section not in self.successors]
        self.new = [section for section in new if section not in taken]

    def _accept(self, pairs: Mapping[Section, Section]) -> None:
        self.successors |= pairs
        taken = set(pairs.values())
        self.old = [section for section in self.old if section not in pairs]
        self.new = [section for section in self.new if section not in taken]

    def matching(self) -> Matching:
        rivals = self._rivals()
        self._accept(self._rewritten_in_place(rivals))
        fixed = {pair: self._text_and_title(*pair) for pair in rivals}
        while True:
            free = {*self.old, *self.new}
            scores = {pair: score + self._surroundings(*pair) for pair, score in fixed.items() if free.issuperset(pair)}
            eligible = _clear_pairs(scores, _ENOUGH)
            if not (clear := {old: new for old, new in eligible.items() if self._is_believable(old, new)}):
                break
            self._accept(clear)
        for olds, news in _namesakes(self.old, self.new, self.moved):
            if len(olds) == len(news):
                self._accept(dict(zip(olds, news, strict=True)))
        candidates = defaultdict(list)
        for (old, new), score in sorted(scores.items(), key=lambda item: -item[1]):
            if score >= _WORTH_NAMING and old not in self.successors:
                candidates[old].append(new)
        return Matching(self.successors, dict(candidates))

    def _page_of(self, old: Section) -> str:
        return self.moved.get(old.page, old.page)

    def _rivals(self) -> list[tuple[Section, Section]]:
        """The pairs worth scoring: those that share a title, some text, or a page."""
        holders: dict[str, list[Section]] = defaultdict(list)
        by_page: dict[str, list[Section]] = defaultdict(list)
        for new in self.new if self.old else ():
            by_page[new.page].append(new)
            for key in (*new.whole, f"\0{new.heading.title}"):
                holders[key].append(new)
        pairs = []
        for old in self.old:
            keys = (*sorted(old.whole), f"\0{old.heading.title}")
            sharing = Counter(
                new for key in keys if len(holders.get(key, ())) <= 10 * _MOST_RIVALS for new in holders.get(key, ())
            )
            nearby = by_page[self._page_of(old)]
            if len(nearby) > 3 * _MOST_RIVALS:
                nearby = [new for new in nearby if abs(new.position - old.position) <= _MOST_RIVALS]
            pairs += [(old, new) for new in dict.fromkeys([*dict(sharing.most_common(_MOST_RIVALS)), *nearby])]
        return pairs

    def _rewritten_in_place(self, rivals: Sequence[tuple[Section, Section]]) -> dict[Section, Section]:
        """Sections with the same name and new text, whose old text went nowhere."""
        namesakes = {
            olds[0]: news[0] for olds, news in _namesakes(self.old, self.new, self.moved) if len(olds) == len(news) == 1
        }
        displaced = {
            section
            for old, new in rivals
            if namesakes.get(old) is not new and self._stands_whole(old, new)
            for section in (old, new)
        }
        return {old: new for old, new in namesakes.items() if old not in displaced and new not in displaced}

    def _stands_whole(self, old: Section, new: Section) -> bool:
        is_telling = len(old.whole) >= _SUBSTANTIAL or (new.page == self._page_of(old) and old.body == new.body)
        return is_telling and _text_likeness(old, new) >= _WHOLE

    def _text_and_title(self, old: Section, new: Section) -> float:
        return _TEXT * _text_likeness(old, new) + _TITLE * _title_likeness(old, new)

    def _place(self, old: Section, new: Section) -> float:
        """How much of what surrounds one surrounds the other."""
        same_page = new.page == self._page_of(old)

        def agrees(before: Section | None, after: Section | None) -> bool:
            return same_page and after is None if before is None else self.successors.get(before, before) is after

        sides = (
            agrees(old.previous, new.previous),
            agrees(old.next, new.next) or agrees(old.after, new.after),
            agrees(old.parent, new.parent),
        )
        return 0.4 * sides[0] + 0.4 * sides[1] + 0.2 * sides[2]

    def _surroundings(self, old: Section, new: Section) -> float:
        return _PLACE * self._place(old, new) + _PAGE * (new.page == self._page_of(old))

    def _is_believable(self, old: Section, new: Section) -> bool:
        """A place alone proves nothing: another topic may have taken it."""
        return True


def _title_likeness(old: Section, new: Section) -> float:
    from rapidfuzz import fuzz

    if old.heading.title == new.heading.title:
        return 1.0
    titles = [" ".join(words(section.heading.title)) for section in (old, new)]
    likeness = (fuzz.ratio(*titles) + fuzz.token_set_ratio(*titles)) / 200
    # Unrelated titles still share about a third of their letters.
    return max(0.0, (likeness - 0.35) / 0.65)
