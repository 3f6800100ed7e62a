"""The keys of a page's frontmatter that decide where a site publishes it, and those that name a route."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ascribe_hooks.formats.fields import read_fields
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import BOM, Locator, page_parts, with_line_feeds

_KEYS = frozenset(
    {"slug", "id", "url", "permalink", "title", "date", "category", "categories", "draft", "published"}
    | {"aliases", "redirect_from", "redirect_to", "parse_number_prefixes"}
)
_BLOCK_SCALAR = re.compile(r"[|>][+-]?")
_ROUTE_LINE = rb"""^[ \t-]*+(link|redirect_to):[ \t]++["']?(/(?!/)[^\s"'\\{]*+)["']?[ \t\r]*+$"""
UNREAD = "{{"  # stands for a value that isn't plainly there, as a template would


class PageSettings(NamedTuple):
    has_frontmatter: bool
    values: Mapping[str, Sequence[str]]

    def text(self, key: str) -> str:
        return next(iter(self.values.get(key, ())), "")

    def texts(self, key: str) -> Sequence[str]:
        return self.values.get(key, ())


def read_page_settings(data: bytes) -> PageSettings:
    """YAML is read line by line, since importing its parser would cost every commit more than all of this."""
    fields = read_fields(data)
    if fields is None:
        return _from_toml(data.removeprefix(BOM))
    values = {}
    for key, field in fields.items():
        if key.lower() in _KEYS:
            value = UNREAD if _BLOCK_SCALAR.fullmatch(field.value) else field.value
            written = [item for _, item in field.items] or [value]
            values[key.lower()] = [text for text in written if text not in ("", "null", "~")]
    return PageSettings(True, values)


def find_routes(data: bytes) -> list[Reference]:
    """The routes that YAML frontmatter gives to `link` or `redirect_to`, at any depth. The key is their form."""
    span, _ = page_parts(with_line_feeds(data))
    places, references = Locator(data), []
    for found in re.compile(_ROUTE_LINE, re.MULTILINE).finditer(data, *span or (0, 0)):
        key, route, (start, end) = found[1].decode(), found[2].decode(errors="replace"), found.span(2)
        references.append(Reference("frontmatter", route, *places.at(start), start, end, "'", key))
    return references


def _from_toml(data: bytes) -> PageSettings:
    _, end = page_parts(with_line_feeds(data))
    if not end:
        return PageSettings(False, {})
    import tomllib

    def texts(value: Any) -> list[str]:
        items = value if isinstance(value, list) else [value]
        return [str(item).lower() if isinstance(item, bool) else str(item) for item in items]

    try:
        table = tomllib.loads(data[:end].decode().strip().strip("+"))
    except (ValueError, RecursionError):
        return PageSettings(True, {"url": [UNREAD]})
    return PageSettings(True, {key.lower(): texts(value) for key, value in table.items() if key.lower() in _KEYS})
