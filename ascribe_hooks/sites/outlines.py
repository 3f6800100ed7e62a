"""The headings of a page, and everything that a fragment can name in it."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import Page
from ascribe_hooks.model.references import Heading, Target
from ascribe_hooks.sites.recognition import site_of, slugs_of
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.slugs import SLUGGERS

if TYPE_CHECKING:
    from ascribe_hooks.sites.built_pages import BuiltPages

# The top, line ranges, and the id that GitHub gives to a README.
_ALWAYS_THERE = r"top|readme|l\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?"
_FOOTNOTE_ID = r"(?:user-content-)?(?:fn|fnref\d*|footnote|fr)[-:]?(.+)"
_FOOTNOTE = r"\[\^([^\]\s]{1,200})\]"
_LINES_AFTER_LABEL = 3


class Anchors:
    """A page's ids under one slug function."""

    def __init__(self, path: str, page: Page, slugs: str) -> None:
        self._path, self._page, self._slugger = path, page, SLUGGERS[slugs]
        # GitHub doesn't know `{#id}`, and puts it in the slug; generators that know it don't.
        self._bare_slugs = list(map(self._slugger(), [title.bare for title in page.titles]))
        self._ids = [title.own_id or slug for title, slug in zip(page.titles, self._bare_slugs, strict=True)]

    @cached_property
    def _positions(self) -> dict[str, int]:
        """Of the headings, by folded id."""
        titles, readings = self._page.titles, [self._ids]
        if any(title.own_id or title.attributes for title in titles):
            readings += [self._bare_slugs, list(map(self._slugger(), [title.text for title in titles]))]
        positions: dict[str, int] = {}
        for ids in readings:
            for position, name in enumerate(ids):
                positions.setdefault(fold(name), position)
        return positions

    @cached_property
    def _others(self) -> set[str]:
        return set(map(fold, self._page.anchors)) - {fold(title.own_id) for title in self._page.titles}

    def find(self, name: str) -> Target | None:
        """For a folded id."""
        if self._page.anchors and name in self._others:
            return Target(self._path, anchor=name)
        return Target(self._path, self._positions[name]) if name in self._positions else None

    @cached_property
    def outline(self) -> Sequence[Heading]:
        titles = self._page.titles
        last_lines, still_open = [self._page.line_count] * len(titles), list[int]()
        for position, title in enumerate(titles):
            while still_open and titles[still_open[-1]].level >= title.level:
                last_lines[still_open.pop()] = title.line - 1
            still_open.append(position)
        return [
            Heading(title.level, title.bare, title.line, last_line, name)
            for title, last_line, name in zip(titles, last_lines, self._ids, strict=True)
        ]


class PageOutlines(Outlines):
    """Pages as their site renders them, or else as GitHub does. Get it with `state.shared(PageOutlines)`."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._anchors: dict[tuple[str, str], Anchors] = {}
        self._outlines: dict[str, Sequence[Heading]] = {}

    @property
    def built(self) -> "BuiltPages":
        from ascribe_hooks.sites.built_pages import BuiltPages

        return self.state.shared(BuiltPages)

    def as_file(self, page: str, seen_from: str) -> Anchors:
        """For a link to the page's file. The headings' positions are the same however a page is read."""
        slugs = slugs_of(self.state, page)
        key = page, slugs if slugs == slugs_of(self.state, seen_from) else "github"
        if key not in self._anchors:
            self._anchors[key] = Anchors(page, self.state.page(self.state.file(page)), key[1])
        return self._anchors[key]

    def outline(self, page: str) -> Sequence[Heading]:
        if page not in self._outlines:
            outline = self.as_file(page, page).outline
            if site := site_of(self.state, page):
                ids = self.built.page(site, page).written
                outline = [heading._replace(id=ids[Target(page, at)]) for at, heading in enumerate(outline)]
            self._outlines[page] = outline
        return self._outlines[page]

    def is_id_certain(self, heading: Target) -> bool:
        site = site_of(self.state, heading.path)
        return site is None or self.built.page(site, heading.path).is_certain(heading)

    def anchors(self, page: str) -> Collection[str]:
        facts = self.state.page(self.state.file(page))
        return set(map(fold, (*facts.anchors, *(label.name for label in facts.labels))))

    def renamed_label(self, old: Outlines, target: Target, now_in: str) -> str | None:
        was, now = _label_places(old.state, target.path), _label_places(self.state, now_in)
        if target.anchor in now or target.anchor not in was:
            return target.anchor if target.anchor in now else None
        lost, gained = (
            [name for name, place in own.items() if place == was[target.anchor] and name not in other]
            for own, other in ((was, now), (now, was))
        )
        return gained[0] if len(lost) == len(gained) == 1 else None


def _label_places(state: State, path: str) -> dict[str, tuple[str, ...]]:
    """Each folded label, with the first lines from its own on. They are the same under another name."""
    file, places = state.file(path), {}
    for label in state.page(file).labels:
        lines = [line.strip() for line in file.lines[label.line - 1 : label.line + _LINES_AFTER_LABEL] if line.strip()]
        declared = rf"(?:(?<=_)|(?<=_`)|(?<=\()|(?<=: )){re.escape(label.name)}(?![\w-])"
        places[fold(label.name)] = tuple(re.sub(declared, "", line).replace("`", "") for line in lines[:2])
    return places


def is_always_there(state: State, page: str, fragment: str) -> bool:
    """For a folded fragment. Renderers name a footnote by its label or its number, and some add to that."""
    if re.fullmatch(_ALWAYS_THERE, fragment):
        return True
    if not (named := re.fullmatch(_FOOTNOTE_ID, fragment)):
        return False
    labels = set(map(fold, re.findall(_FOOTNOTE, state.file(page).text)))
    is_number = named[1].removeprefix("-ref").partition("-")[0].isdigit()
    return any(is_number or f"{named[1]}-".startswith(f"{label}-") for label in labels)
