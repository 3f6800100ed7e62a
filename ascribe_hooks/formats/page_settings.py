"""The keys of a page's frontmatter that decide where a site publishes it, and those that name a route."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ascribe_hooks.formats.literals.value import MAP, reader_for
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import Locator, page_parts, with_line_feeds

_KEYS = frozenset(
    {"slug", "id", "url", "permalink", "title", "date", "category", "categories", "draft", "published"}
    | {"aliases", "redirect_from", "redirect_to", "parse_number_prefixes"}
)
_ROUTE = r"/(?!/)[^\s{]*+"
UNREAD = "{{"  # stands for a value that isn't plainly there, as a template would


class PageSettings(NamedTuple):
    has_frontmatter: bool
    values: Mapping[str, Sequence[str]]

    def text(self, key: str) -> str:
        return next(iter(self.values.get(key, ())), "")

    def texts(self, key: str) -> Sequence[str]:
        return self.values.get(key, ())


def read_page_settings(data: bytes) -> PageSettings:
    from ascribe_hooks.formats.fields import read_entries

    if (entries := read_entries(data)) is not None:
        values = {entry.key: [value.text for value in entry.values] for entry in entries}
    elif block := re.match(rb"(?s)[^+]{0,3}\+\+\+(.*)\+\+\+", data[: page_parts(with_line_feeds(data))[1]]):
        toml = reader_for("frontmatter.toml").parse(block[1])
        values = {entry.key: [one.text for one in entry.items() or [entry]] for entry in toml.root.entries()}
        values = values if toml.root.kind == MAP else {"url": [UNREAD]}
    else:
        return PageSettings(False, {})
    return PageSettings(True, {key.lower(): [*filter(None, values[key])] for key in values if key.lower() in _KEYS})


def find_routes(data: bytes) -> list[Reference]:
    """The routes that YAML frontmatter gives to `link` or `redirect_to`, at any depth. The key is their form."""
    start, end = page_parts(with_line_feeds(data))[0] or (0, 0)
    if not re.search(rb"link|redirect_to", data[start:end]):
        return []
    values = reader_for("frontmatter.yml").parse(data[start:end]).root.walk()
    routes = {start + one.start: one for one in values if one.key in ("link", "redirect_to") and one.has_span}
    places = Locator(data)
    return [
        Reference("frontmatter", route.text, *places.at(first), first, start + route.end, "'", route.key)
        for first, route in sorted(routes.items())
        if re.fullmatch(_ROUTE, route.text)
    ]
