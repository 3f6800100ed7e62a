"""One generator's reading of a folder: a few small records, which each generator's module fills in."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from ascribe_hooks.core.glance_search import NAMELESS
from ascribe_hooks.core.ways import Way
from ascribe_hooks.formats.literals.value import Value
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files
from ascribe_hooks.sites.heading_ids import HeadingIds
from ascribe_hooks.sites.redirects import (
    HOST_FILES,
    Redirect,
    Redirects,
    Table,
    host_redirects,
    host_routes,
    is_pattern,
)
from ascribe_hooks.sites.route_map import RouteMap, Routing
from ascribe_hooks.sites.site_settings import SiteSettings
from ascribe_hooks.text.destinations import fold, percent_decode

# The forms of entries that several generators have.
ROUTE_ENTRY = "route"  # a route below the base
HOST_ENTRY = "host-route"  # the destination of a host's redirect, with the base
RELATIVE_ENTRY = "redirect-from"  # a URL from the route that is its context


class Address(NamedTuple):
    """Where a site is published, going by its settings."""

    url: str = ""  # with any base path
    repository: str = ""
    base: str | None = None  # the path that its routes are below, if the settings say

    @staticmethod
    def at(url: str, repository: str) -> "Address":
        return Address(url, repository, routes.base_of(url) if url else None)

    def below_base(self, path: str) -> str:
        base = self.base or "/"
        return "/" + path.removeprefix(base) if path.startswith(base) else path


class Entry(NamedTuple):
    """A value in a site's settings that names a page: navigation, or where a redirect leads."""

    value: Value
    form: str
    context: str = ""  # what its form needs to look it up, such as the folder that it is from
    is_sure: bool = True  # False: it may be meant otherwise, so it counts only if it held before


class Navigation(NamedTuple):
    """Where a site names its pages, other than in their text."""

    entries: Callable[[str, Value], Iterator[Entry]] = lambda path, root: iter(())  # in one of the files
    files: Callable[[], Iterable[str]] | None = None  # None: the settings' own
    keys: tuple[str, ...] = ()  # the settings that change no route and no id
    frontmatter: Mapping[str, str] = MappingProxyType({})  # the keys that name a route, and the form that it has
    takes_md: bool = False  # a route may end in `.md`


class Linking(NamedTuple):
    """How links are written in a site."""

    like: Callable[[str], str] = paths.name  # a link to a page in the usual style, for one that had only a fragment
    adds_base: bool = False  # to a link that starts with /
    schemes: tuple[str, ...] = ()  # those that name something in the site
    rebases: bool = True  # include-markdown has an included file's links read from that file
    label_way: Way | None = None  # how `#name` is looked up when its own page has no such id
    labels_in: Callable[[str], set[str]] = lambda path: set()  # folded names that lead into a file from anywhere


class Site(SiteSettings, ABC):
    generator: ClassVar[str]

    # What a generator fills in

    @cached_property
    @abstractmethod
    def files(self) -> Files:
        pass

    @cached_property
    @abstractmethod
    def routing(self) -> Routing:
        pass

    @cached_property
    def address(self) -> Address:
        return Address()

    @cached_property
    def ids(self) -> HeadingIds:
        return HeadingIds()

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation()

    @cached_property
    def linking(self) -> Linking:
        return Linking()

    @abstractmethod
    def dialect(self, page: str) -> Dialect | None:
        """None: as any other file with that suffix."""

    @abstractmethod
    def ways(self, path: str, name: str, form: str) -> Iterable[Way]:
        """The ways in which a name in a file is looked up, in order. With none, we can't tell what it names."""

    def redirect_tables(self, page: str) -> Iterable[Table]:
        """Where the generator would keep a redirect to a page."""
        return ()

    def own_redirects(self) -> Iterable[Redirect]:
        tables = self.redirect_tables("")
        return (one for table in tables for one in table.redirects(self.literals(table.path).root))

    def has_unread_redirects(self) -> bool:
        """Whether code makes some."""
        return False

    def is_read_on_github(self, page: str) -> bool:
        """Whether a page in the site's folders is as likely to be written for GitHub."""
        return is_page(page) and paths.stem(page).upper() == "README" and self.routes.route_of(page) is None

    def settings_files(self) -> Iterable[str]:
        """Every file, other than a page, whose text can change a route or an id."""
        return [*self.own_files(), *self.host_files]

    # What follows from that

    @cached_property
    def routes(self) -> RouteMap:
        return RouteMap(self.state, self.files, self.routing)

    @cached_property
    def url(self) -> str | None:
        """Its public address, ending in `/`."""
        if re.match(r"https?://[^/]", self.address.url):
            return routes.as_folder(self.address.url)
        folders = [*(served.folder for served in self.files.served), self.root]
        for path in filter(self.snapshot.is_file, (paths.child(folder, "CNAME") for folder in folders)):
            if re.fullmatch(r"[\w.-]+", host := self.state.file(path).text.strip()):
                return f"https://{host}{self.address.base or '/'}"
        return None

    @cached_property
    def host_files(self) -> list[str]:
        folders = [*(served.folder for served in self.files.served), self.root, ""]
        found = {paths.child(folder, name) for folder in folders for name in HOST_FILES}
        return sorted(filter(self.snapshot.is_file, found))

    @cached_property
    def redirects(self) -> Redirects:
        found = list(self.own_redirects())
        for path in self.host_files:
            for source, destination in host_redirects(self.literals(path).root):
                ends = (self.address.below_base(percent_decode(end)) for end in (source, destination.text))
                found.append(Redirect(*ends))
        return Redirects(found, self.routes.file_at)

    def listed_in_pages(self, key: str) -> Iterator[tuple[str, str, str]]:
        """Each text under a key of a published page's frontmatter, between the page and its route."""
        self.routes.prepare()
        for source in self.files.sources:
            for text in self.page_settings(source).texts(key):
                if route := self.routes.route_of(source):
                    yield source, text, route

    def entries(self, path: str, root: Value) -> Iterator[Entry]:
        """The references in a navigation file, or in a host's. A host may serve more than this site."""
        if path not in self.host_files:
            return self.navigation.entries(path, root)
        return (Entry(end, HOST_ENTRY, is_sure=False) for end in host_routes(root))

    def words_for(self, path: str) -> set[str]:
        """Folded words, of which any URL of the file holds one. `NAMELESS` stands for links such as `../`."""
        if (route := self.routes.route_of(path)) is None:
            return set()
        words = {NAMELESS}
        for one in (route, *self.redirects.sources_of(route)):
            key = routes.key(one)
            # All that names the front page is the base, or a locale.
            is_front = key == self.routing.original_prefix or not key
            words.update((paths.name(routes.key(self.address.base or "")), *self.routing.locales) if is_front else ())
            words.add(next(part for part in reversed(key.split("/")) if not is_pattern(part)))
            if self.routing.is_spelling(f"{key}/index.html", one):
                words.add("index")
        return set(map(fold, words)) - {""}
