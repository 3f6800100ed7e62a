"""How a site gives its headings their ids, and what else in a page may make ids that we can't see."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ascribe_hooks.formats.markdown.page import Title, Unseen
from ascribe_hooks.text.slugs import Slug, Slugger, github_slug

Reading = Callable[[Sequence[Title]], Sequence[str]]


def as_written(text: str) -> str:
    return text


def with_smart_dashes(text: str) -> str:
    """Of smart punctuation, only this changes a slug."""
    return re.sub("-{2,}", "\u2013", text)


def without_emoji(text: str) -> str:
    # `a:b:c` is no emoji, and we hold no list of their names; those written apart from words nearly all are.
    def is_apart(found: re.Match[str]) -> bool:
        return not (text[found.start() - 1 : found.start()].isalnum() and text[found.end() : found.end() + 1].isalnum())

    return re.sub(":[a-z0-9_+-]{1,60}:", lambda found: "" if is_apart(found) else found[0], text)


class HeadingIds(NamedTuple):
    slug: Slug = github_slug
    slugger: type[Slugger] = Slugger
    prose: Callable[[str], str] = as_written  # what the generator does to a title outside its code spans
    is_known: bool = True  # False: the site has a slug function of its own, and ours only stands in
    is_assumed: bool = False  # we don't know the generator, so ours holds only where all generators agree
    avoids_own_ids: bool = False  # a slug is numbered if any heading has it as its explicit id
    counts_own_ids: bool = False  # or if an earlier one has
    reads_attributes: bool = True  # False: `{#id}` after a heading is part of its text
    preferred: Reading | None = None  # ids that are written in place of the slugs, where a heading has one
    also: Sequence[Reading] = ()  # further ids that each heading answers to
    built_in: str = ""  # a pattern for the ids that every page may have
    templates: Sequence[str] = ()  # the files that the pages are set in, which may add ids of their own
    may_add: Callable[[str, str], bool] | None = None  # whether a plugin may give a page a folded id
    harmless: str = ""  # a pattern for the components, shortcodes or directives that make no ids
    label_id: Callable[[str], str] = as_written  # what the generator does to an explicit id
    read_fragment: Callable[[str], str] = as_written  # what the generator does to a link's fragment

    def of(self, titles: Sequence[Title]) -> list[str]:
        taken = [title.own_id for title in titles if title.own_id] if self.avoids_own_ids else []
        slugger = self.slugger(self.slug, taken)
        ids = []
        for title in titles:
            if title.own_id and self.counts_own_ids:
                slugger.take(title.own_id)
            ids.append(title.own_id or slugger(self.text_of(title)))
        return ids

    def as_read(self, title: Title) -> Title:
        return title._replace(own_id="", attributes="") if title.attributes and not self.reads_attributes else title

    def text_of(self, title: Title) -> str:
        if not title.code:
            return self.prose(title.bare)
        return "".join(text if is_code else self.prose(text) for text, is_code in title.pieces())

    def is_certain(self, title: Title) -> bool:
        """Whether a heading's id is known, and no guess."""
        if title.own_id or not self.slug(self.text_of(title)):
            return bool(title.own_id)
        if self.is_assumed and not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*+(?:[ -][A-Za-z0-9]++)*+", title.bare):
            return False
        return self.is_known and not title.computed

    def may_make(self, unseen: Unseen, fragment: str) -> bool:
        if unseen.kind == "mkdocstrings" and re.fullmatch(r"[\w.]+", unseen.name):
            return "." in fragment or fragment.startswith(unseen.name.partition(".")[0].casefold())
        return bool(unseen.name) and not re.fullmatch(self.harmless, unseen.name)
