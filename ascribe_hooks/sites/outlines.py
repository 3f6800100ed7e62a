"""The headings of a page, and everything that a fragment can name in it."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import Page
from ascribe_hooks.model.references import Heading
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.recognition import site_of
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.slugs import SLUGGERS

# The top, line ranges, text fragments, and the ids that GitHub gives to a README and to footnotes.
ALWAYS_THERE = re.compile(r"top|readme|l\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?|:~:.*|fn(?:ref)?[-:].+")


class Anchors(NamedTuple):
    outline: Sequence[Heading]
    headings: dict[str, int]  # a folded id, and its heading's position
    others: set[str]  # folded


class PageOutlines(Outlines):
    """Pages as GitHub or their site renders them. Get it with `state.shared(PageOutlines)`."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._anchors: dict[tuple[str, Sequence[str]], Anchors] = {}

    def seen_from(self, path: str, page: str) -> Anchors:
        """A site's ids hold only for links within it. The headings' positions are the same from anywhere."""
        site = site_of(self.state, path)
        slugs = site.slugs if site and paths.within(page, site.source) else ("github",)
        if (page, slugs) not in self._anchors:
            self._anchors[page, slugs] = anchors_of(self.state.page(self.state.file(page)), slugs)
        return self._anchors[page, slugs]

    def outline(self, page: str) -> Sequence[Heading]:
        return self.seen_from(page, page).outline

    def anchors(self, page: str) -> Collection[str]:
        return set(map(fold, self.state.page(self.state.file(page)).anchors))


def anchors_of(page: Page, slugs: Sequence[str]) -> Anchors:
    titles = [title.bare for title in page.titles]
    ids = [[title.own_id] if title.own_id else [] for title in page.titles]
    # GitHub doesn't know `{#id}`, and puts it in the slug; generators that know it don't.
    for texts in (titles, [title.text for title in page.titles]) if any(ids) else (titles,):
        for name in slugs:
            for own, slug in zip(ids, map(SLUGGERS[name](), texts), strict=True):
                own.append(slug)
    headings: dict[str, int] = {}
    for rank in range(max(map(len, ids), default=0)):
        for position, own in enumerate(ids):
            if rank < len(own):
                headings.setdefault(fold(own[rank]), position)

    last_lines, still_open = [page.line_count] * len(titles), list[int]()
    for position, title in enumerate(page.titles):
        while still_open and page.titles[still_open[-1]].level >= title.level:
            last_lines[still_open.pop()] = title.line - 1
        still_open.append(position)
    outline = [
        Heading(title.level, text, title.line, last_line, own[0])
        for title, text, last_line, own in zip(page.titles, titles, last_lines, ids, strict=True)
    ]
    return Anchors(outline, headings, set(map(fold, page.anchors)) - {fold(title.own_id) for title in page.titles})
