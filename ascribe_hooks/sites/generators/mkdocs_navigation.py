"""The files that MkDocs's settings name, and those in the lists of awesome-pages and awesome-nav."""

from collections.abc import Iterator

from ascribe_hooks.core.ways import FileWay
from ascribe_hooks.formats.literals.value import TEXT, Value
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.references import Resolution
from ascribe_hooks.sites.generators.mkdocs_monorepo import INCLUDE
from ascribe_hooks.sites.site import ROUTE_ENTRY, Entry

# From the folder of pages; from the folder of the file that has the entry; and only directly in that.
DOCS_FILE, NEARBY_FILE, SIBLING = "docs-file", "nearby-file", "sibling"
LIST_FILES = {"awesome-pages": (".pages", SIBLING), "awesome-nav": (".nav.yml", NEARBY_FILE)}
_THEMES_WE_KNOW = ("material", "mkdocs", "readthedocs", "")


class SiblingWay(FileWay):
    """To awesome-pages, a name with a slash is a URL."""

    def find(self, name: str) -> Resolution | None:
        return None if "/" in name else super().find(name)

    def explain(self, name: str) -> Resolution:
        return self.unverifiable() if "/" in name else super().explain(name)


def _piece(value: Value, before: str, text: str) -> Value:
    start = value.start + len(before.encode())
    return Value(TEXT, text, start=start, end=start + len(text.encode())) if value.has_span else value


def _leaves(nav: Value) -> Iterator[Value]:
    pending = [nav]
    for value in pending:
        pending += value.children if not value.is_computed else ()
        if value.kind == TEXT and not value.text.startswith("...") and "*" not in value.text:
            yield value


def nav_entries(nav: Value, has_literate_nav: bool) -> Iterator[Entry]:
    for value in _leaves(nav):
        if value.text.startswith(INCLUDE):
            yield Entry(_piece(value, INCLUDE, value.text.removeprefix(INCLUDE)), NEARBY_FILE)
        elif is_markdown(value.text) and not value.text.startswith(("/", "!")):
            yield Entry(value, DOCS_FILE)
        elif value.text.endswith("/"):
            yield Entry(value, DOCS_FILE if has_literate_nav else ROUTE_ENTRY)


def asset_entries(settings: Value) -> Iterator[Entry]:
    """Styles, scripts, the logo and the icon. A theme that we don't know may bring them."""
    theme = settings.at("theme")
    is_sure = theme.text_or(theme.at("name").text_or("")) in _THEMES_WE_KNOW
    listed = (*settings.at("extra_css").items(), *settings.at("extra_javascript").items())
    for item in (*listed, theme.at("logo"), theme.at("favicon")):
        value = item if item.kind == TEXT else item.at("path")
        if value.kind == TEXT and not value.text.startswith("/"):
            yield Entry(_piece(value, "", value.text.partition("?")[0]), DOCS_FILE, is_sure=is_sure)


def list_entries(root: Value, form: str) -> Iterator[Entry]:
    """What has a title and isn't a page may be a URL."""
    for value in (*_leaves(root.at("nav")), *_leaves(root.at("arrange"))):
        if not value.text.startswith("/") and set(value.text).isdisjoint("?[{|"):
            yield Entry(value, form, is_sure=is_markdown(value.text) or not value.key)
