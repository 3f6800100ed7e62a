"""Markdown links as GitHub reads them: the destination is the path of a file."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from ascribe_hooks.core import glance_search
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.syntax import ParsedSyntax, Syntax
from ascribe_hooks.core.ways import FileWay, Way, look_in_folders
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites import resolver_in
from ascribe_hooks.sites.outlines import Anchors, PageOutlines, is_always_there
from ascribe_hooks.syntaxes import near_misses
from ascribe_hooks.text import destinations
from ascribe_hooks.text.respelling import respell

if TYPE_CHECKING:
    from ascribe_hooks.sites.resolver import Resolver

# What GitHub shows for a folder.
_READMES = ("README.md", "readme.md", "Readme.md", "README.markdown", "README.rst")
_LONGEST_LABEL = 200
_URL_FORMS = (
    forms.MARKDOWN,
    forms.IMAGE,
    forms.HTML_HREF,
    forms.HTML_SRC,
    forms.JSX_HREF,
    forms.JSX_SRC,
    forms.HYPERLINK,
)


class IntoPages(Syntax):
    """One whose references can name a page's headings and anchors."""

    @property
    def outlines(self) -> Outlines:
        return self.state.shared(PageOutlines)


class LinkWay(FileWay):
    def forms(self, path: str, old: str) -> Iterator[str]:
        """A page's path, first without what the old link left out: its suffix, or its name in its folder."""
        if old and is_page(path) and not is_page(old):
            if paths.is_index(path) and paths.stem(old) != paths.stem(path) and not old.endswith(".html"):
                yield paths.parent(path)
            yield paths.without_suffix(path)
        yield path


class FileLinks(IntoPages, ParsedSyntax):
    kind = "link"
    leads_to_sections = True
    kind_of_way = LinkWay

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        self.way = cache(partial(self.kind_of_way, self, folders=True))  # made once for all the links of a folder
        self._reading, self._look_up = cache(self._reading_of), cache(look_in_folders)
        self.own_page = cache(self._own_page)

    def label(self, file: File, reference: Reference) -> bytes:
        return link_text(file, reference)

    # Resolving

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if destinations.is_external(reference.text):
            return UNVERIFIABLE
        written = destinations.split(reference.text)
        name = destinations.read(written.path)
        found = self.find_file(path, name) if name else self.own_page(path)
        if not written.fragment:
            return found
        found = found._replace(fragment=destinations.read(written.fragment))
        return self.find_fragment(path, found) if found.found else found

    def is_read_exactly(self, path: str, reference: Reference) -> bool:
        """A relative path to a `.md` file, outside any site, means what it does on GitHub."""
        name = destinations.split(reference.text).path
        is_plain = name.endswith(".md") and not name.startswith("/") and resolver_in(self.state, path) is None
        return is_plain and self.resolve(path, reference).status is Status.NO_FILE

    def _own_page(self, path: str) -> Resolution:
        return Resolution(Status.FOUND if path in self.snapshot else Status.NO_FILE, Target(path))

    def ways(self, path: str, name: str) -> Sequence[Way]:
        """Those in which a name is looked for, in order."""
        usual = self.way("root", "", "/") if name.startswith("/") else self.way("page", paths.parent(path))
        return [*self.alias_ways(name), usual]

    def alias_ways(self, name: str) -> list[LinkWay]:
        if not (aliases := self.collection.setting.aliases):
            return []
        slash, first = "/" if name.startswith("/") else "", name.removeprefix("/").partition("/")[0]
        return [self.way("alias", aliases[first], f"{slash}{first}/")] if first in aliases else []

    def find_file(self, path: str, name: str) -> Resolution:
        return self._look_up(tuple(self.ways(path, name)), name)

    def page_shown_for(self, place: str) -> str:
        """A folder's fragments are its README's."""
        if place in self.snapshot or not self.snapshot.exists(place):
            return place
        readmes = (self.snapshot.locate(paths.child(place, name)) or "" for name in _READMES)
        return next(filter(self.snapshot.is_file, readmes), place)

    def _reading_of(self, place: str, path: str) -> "tuple[str, Anchors | Resolver | None]":
        """The page shown for a place, and what knows its ids: from the page itself, its site does."""
        state, page = self.state, self.page_shown_for(place)
        if not state.has_page(page) or state.page(state.file(page)).unreadable or state.why_unopened(page):
            return page, None
        resolver = resolver_in(state, page) if path == page else None
        return page, resolver or state.shared(PageOutlines).as_file(page, path)

    def find_fragment(self, path: str, found: Resolution) -> Resolution:
        page, anchors = self._reading(found.target.path, path)
        if not isinstance(anchors, Anchors):
            return anchors.find_fragment(found) if anchors else found
        fragment = destinations.fold(found.fragment)
        if target := anchors.find(fragment) or anchors.find(fragment.removeprefix("user-content-")):
            return found._replace(target=target)
        if is_always_there(self.state, page, fragment):
            return found
        return found._replace(status=Status.NO_ANCHOR, target=Target(page))

    # Spelling

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        written = destinations.split(reference.text)
        fragments = [written.fragment]
        if target.heading is not None:
            names = self.heading_names(path, was, target.path, target.heading)
            fragments += [destinations.spell(name, reference.text, reference.quoting) for name in names]
        old = destinations.read(written.path)
        ways = sorted(self.ways(path, old), key=lambda way: way.label != was.start.way)
        names = (name for way in ways for name in way.names(target, old))
        places = (respell(name, written.path, reference.text, reference.quoting) for name in names)
        for place in (written.path, *places):
            for fragment in fragments:
                yield str(written._replace(path=place, fragment=fragment))

    def takes_url(self, reference: Reference) -> bool:
        return reference.kind == FileLinks.kind and reference.form in _URL_FORMS

    def probable_files(self, path: str, link: Link) -> Iterable[str]:
        if not (resolver := resolver_in(self.state, path)):
            return ()
        from ascribe_hooks.syntaxes.site_hints import files_meant

        return files_meant(resolver, link)

    def heading_names(self, path: str, was: Resolution, page: str, heading: int) -> Iterator[str]:
        if path == page and (resolver := resolver_in(self.state, page)):
            yield from filter(None, [resolver.id_of(page, Target(page, heading))])
        else:
            yield self.state.shared(PageOutlines).as_file(page, path).outline[heading].id

    # Searching and reporting

    def words_for(self, path: str) -> set[str] | None:
        places = glance_search.places_of(self.state, path)
        aliases = {alias for alias, folder in self.collection.setting.aliases.items() if folder in places}
        return glance_search.names_of(places | aliases)

    def hint(self, path: str, link: Link) -> str | None:
        reference, resolution = link
        page = resolution.target.path
        if resolution.status is Status.NO_FILE:
            return near_misses.scheme_hint(reference.text) or near_misses.file_hint(self.snapshot, page)
        ids = [heading.id for heading in self.state.shared(PageOutlines).as_file(page, path).outline]
        return near_misses.fragment_hint(resolution.fragment, [*ids, *self.state.page(self.state.file(page)).anchors])


class LinksThrough(FileLinks):
    """Links that are looked for in the ways given, wherever they stand."""

    def __init__(self, collection: Collection, ways: Sequence[Way]) -> None:
        super().__init__(collection)
        self._ways = ways

    def ways(self, path: str, name: str) -> Sequence[Way]:
        return self._ways


def link_text(file: File, reference: Reference) -> bytes:
    return file.data[max(0, reference.start - _LONGEST_LABEL) : reference.start].rpartition(b"[")[2]
