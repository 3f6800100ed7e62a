"""A page as a tree of sections, and how alike two sections are."""

from collections.abc import Sequence
from functools import cached_property

from ascribe_hooks.model.references import Heading
from ascribe_hooks.text.similarity import Shingles, overlap, shingles, words

SUBSTANTIAL = 12  # word pairs; a shorter text may match by chance
_SHORT_WORD = 3  # letters
_LEAST_TRUST, _PAIRS_FOR_TRUST = 0.4, 10  # a text counts for that much, and a tenth more for each word pair
_ALIKE_BY_CHANCE = 0.35  # unrelated titles still share about a third of their letters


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
        if not self.children:
            return self.own
        return self.own.union(*(child.whole | shingles(child.heading.title) for child in self.children))

    @cached_property
    def vocabulary(self) -> Shingles:
        """Its longer words, which carry the topic."""
        return frozenset(word for pair in self.whole for word in pair.split() if len(word) > _SHORT_WORD)

    @cached_property
    def title_words(self) -> str:
        return " ".join(words(self.heading.title))

    def contains(self, other: "Section") -> bool:
        return self.page == other.page and self.heading.line <= other.heading.line <= self.heading.last_line

    @property
    def after(self) -> "Section | None":
        """The next section that isn't inside this one."""
        return self.children[-1].after if self.children else self.next


def sections_of(page: str, outline: Sequence[Heading], lines: Sequence[str]) -> list[Section]:
    sections: list[Section] = []
    for position, heading in enumerate(outline):
        end = heading.last_line
        if position + 1 < len(outline):
            end = min(end, outline[position + 1].line - 1)
        section = Section(page, position, heading, "\n".join(lines[heading.line : end]).strip())
        if sections:
            parent: Section | None = sections[-1]
            section.previous = parent
            sections[-1].next = section
            while parent and parent.heading.last_line < heading.line:
                parent = parent.parent
            if parent:
                section.parent = parent
                parent.children.append(section)
        sections.append(section)
    return sections


def text_likeness(old: Section, new: Section) -> float:
    if old.body and old.body == new.body:
        return 1.0
    own = overlap(old.own, new.own)
    return max(own, overlap(old.whole, new.whole)) if old.children or new.children else own


def text_evidence(old: Section, new: Section) -> float:
    """Likeness, allowing for a section that grew, and for one that says the same in another word order."""
    likeness = text_likeness(old, new)
    survived = len(old.whole & new.whole) / max(len(old.whole), SUBSTANTIAL) if likeness else 0.0
    evidence = max(likeness, (likeness + survived + overlap(old.vocabulary, new.vocabulary)) / 3)
    # Two sections that both say "To do." have little in common.
    return evidence * min(1.0, _LEAST_TRUST + len(old.whole) / _PAIRS_FOR_TRUST)


def title_likeness(old: Section, new: Section) -> float:
    if old.heading.title == new.heading.title:
        return 1.0
    if not (old.title_words and new.title_words):
        return 0.0
    from rapidfuzz import fuzz

    titles = old.title_words, new.title_words
    likeness = (fuzz.ratio(*titles) + fuzz.token_set_ratio(*titles)) / 200
    return max(0.0, (likeness - _ALIKE_BY_CHANCE) / (1 - _ALIKE_BY_CHANCE))
