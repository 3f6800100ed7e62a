"""One generator's reading of a folder. Each generator's module fills in what is particular to it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from ascribe_hooks.core.glance_search import NAMELESS
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.literals.value import Value
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.heading_ids import HeadingIds
from ascribe_hooks.sites.home import PAGE_SETTINGS, SiteHome
from ascribe_hooks.sites.redirects import HOST_FILES, Redirect, Redirects, host_redirects, is_pattern
from ascribe_hooks.sites.route_map import RouteMap
from ascribe_hooks.sites.ways import RouteWay, Way
from ascribe_hooks.text.destinations import fold, percent_decode

# The forms of entries that several generators have.
ROUTE_ENTRY = "route"  # a route below the base
HOST_ENTRY = "host-route"  # the destination of a host's redirect, with the base


class Entry(NamedTuple):
    """A value in a site's settings that names a page: navigation, or where a redirect leads."""

    value: Value
    form: str
    context: str = ""  # what its form needs to look it up, such as the folder that it is from
    is_sure: bool = True  # False: it may be meant otherwise, so it counts only if it held before


class Served(NamedTuple):
    """A folder whose files are published as they are."""

    folder: str
    route: str = "/"


class Site(SiteHome, ABC):
    generator: ClassVar[str]
    source_suffixes: ClassVar[tuple[str, ...]] = (".md", ".markdown")  # of the files that are built into pages
    reads_frontmatter: ClassVar[bool] = True  # whether that can change a route
    adds_base: ClassVar[bool] = False  # to a link that starts with /
    route_way: ClassVar[type[RouteWay]] = RouteWay  # for the routes in its navigation
    schemes: ClassVar[tuple[str, ...]] = ()  # those that name something in the site
    frontmatter_routes: ClassVar[Mapping[str, str]] = {}  # the keys that name a route, and the form that it has
    navigation_keys: ClassVar[tuple[str, ...]] = ()  # settings that change no route and no id

    def __init__(self, state: State, home: str, settings_path: str = "") -> None:
        super().__init__(state, home, settings_path)
        self._routes: dict[str, str | None] = {}

    def settings_files(self) -> Iterable[str]:
        """Every file, other than a page, whose text can change a route or an id."""
        return [*self.own_files(), *self.host_files]

    # Its address

    def address(self) -> str:
        """The public URL in its settings, with any base path; or nothing."""
        return ""

    @cached_property
    def url(self) -> str | None:
        """Its public address, ending in `/`."""
        if re.match(r"https?://[^/]", address := self.address()):
            return routes.as_folder(address)
        folders = [*(served.folder for served in self.served), self.home]
        for path in filter(self.snapshot.is_file, (paths.child(folder, "CNAME") for folder in folders)):
            if re.fullmatch(r"[\w.-]+", host := self.state.file(path).text.strip()):
                return f"https://{host}{self.base or '/'}"
        return None

    @cached_property
    def base(self) -> str | None:
        """The path that its routes are below. None if the settings don't say."""
        return routes.base_of(self.address()) if self.address() else None

    def below_base(self, path: str) -> str:
        base = self.base or "/"
        return "/" + path.removeprefix(base) if path.startswith(base) else path

    @property
    def is_public(self) -> bool:
        """Whether there is any sign that others link to it."""
        return bool(self.url or self.redirects.all)

    @property
    def repository_url(self) -> str | None:
        return None

    # Its files

    @property
    @abstractmethod
    def folders(self) -> Sequence[str]:
        """Where its pages are, the main folder first."""

    @property
    def served(self) -> Sequence[Served]:
        return [Served(folder) for folder in self.folders]

    def claim(self, page: str) -> int | None:
        """How near its folder is to a page that it reads, whether or not that exists."""
        return max((len(folder) for folder in self.folders if paths.within(page, folder)), default=None)

    @cached_property
    def sources(self) -> list[str]:
        """The files that may be built into pages."""
        found = {path for folder in self.folders for path in self.snapshot.under(folder) if self.is_source(path)}
        return sorted(found)

    @cached_property
    def symlinks(self) -> dict[str, str]:
        """The pages from elsewhere that it publishes, each with the symlink that stands for it."""
        links = {self.snapshot.locate(path): path for path in self.sources if not self.snapshot.is_file(path)}
        return {page: link for page, link in links.items() if page and self.claim(page) is None}

    def is_source(self, path: str) -> bool:
        return path.endswith(self.source_suffixes) and self.claim(path) is not None

    def prepare_routes(self) -> None:
        if self.reads_frontmatter:
            self.state.prepare(PAGE_SETTINGS, filter(self.snapshot.is_file, self.sources))

    def is_published(self, page: str) -> bool:
        settings = self.page_settings(page)
        return settings.text("draft") != "true" and settings.text("published") != "false"

    @abstractmethod
    def dialect(self, page: str) -> Dialect | None:
        """None: as any other file with that suffix."""

    @cached_property
    def ids(self) -> HeadingIds:
        return HeadingIds()

    def templates(self) -> Iterable[str]:
        """The files that the pages are set in, which may add ids of their own."""
        return ()

    @cached_property
    def _template_ids(self) -> set[str]:
        texts = (self.state.file(path).text for path in self.templates() if path.endswith(".html"))
        return {fold(name) for text in texts for name in re.findall(r"""\sid=["']?([\w:.-]++)""", text)}

    def may_have_id(self, page: str, name: str) -> bool:
        """Whether something in or round a page, other than its headings and anchors, has a folded id."""
        return name in self._template_ids

    # Routes

    @abstractmethod
    def page_route(self, source: str) -> str | None:
        """None for a file that isn't published, or whose route we can't tell."""

    def asset_route(self, path: str) -> str | None:
        served = next((served for served in self.served if paths.within(path, served.folder)), None)
        return routes.of(served.route, paths.below(path, served.folder)) if served else None

    def route_of(self, path: str) -> str | None:
        """The route of a page or an asset."""
        if path not in self._routes:
            self._routes[path] = self.page_route(path) if self.is_source(path) else self.asset_route(path)
        return self._routes[path]

    def route_like(self, path: str, old: str) -> str | None:
        """Of a file's routes, the one to put in place of another. A route in a locale stays in that locale."""
        route, prefix = self.route_of(path), self.locale_prefix(old)
        if route is None or not prefix or self.locale_prefix(route) == prefix or not self.is_source(path):
            return route
        in_locale = prefix + route.removeprefix(self.locale_prefix(route))
        return in_locale if self.file_at(in_locale) == path else None

    def locale_prefix(self, route: str) -> str:
        """Such as `/fr`, where a page that isn't translated is built from the original."""
        return ""

    @cached_property
    def map(self) -> RouteMap:
        return RouteMap(self)

    def file_at(self, route: str) -> str | None:
        """The page or asset at a route."""
        return self.map.page_at(route) or self.map.asset_at(route)

    def is_spelling(self, written: str, route: str) -> bool:
        """Whether hosts serve a route when asked for another with the same key."""
        if routes.names_folder(route):
            return routes.names_folder(written) or not written.endswith(".html")
        return not routes.names_folder(written) if route.endswith(".html") else not written.endswith(".html")

    def styled(self, route: str, like: str) -> str:
        """A page's route, ending as an author's link does where that works too."""
        stem = routes.key(route)
        if routes.names_folder(route):
            if paths.name(like) in ("index", "index.html"):
                return f"{stem}/{paths.name(like)}"
            is_bare = paths.name(like) not in ("", ".", "..") and not like.endswith(".html")
            return stem if is_bare and stem and self.is_spelling(stem, route) else route
        if like.endswith("/"):
            return f"{stem}/" if self.is_spelling(f"{stem}/", route) else route
        return route if like.endswith(".html") else stem

    @property
    def knows_routes(self) -> bool:
        """False if something that we can't read decides them, so that ours are a guess."""
        return True

    @property
    def checks_links(self) -> bool:
        """Whether its build fails on a link to a route that it doesn't make."""
        return False

    @property
    def may_generate(self) -> bool:
        """Whether a plugin may add folders of pages."""
        return False

    def generates(self, route: str) -> bool:
        """Whether it may well make a page at the route that has no file: a list of tags, say."""
        return False

    def words_for(self, path: str) -> set[str]:
        """Folded words, of which any route to the file holds one. `NAMELESS` stands for links such as `../`."""
        if (route := self.route_of(path)) is None:
            return set()
        found = [route, *self._redirected_to.get(routes.key(route), ())]
        plain = ([part for part in routes.key(one).split("/") if not is_pattern(part)] for one in found)
        return {fold(segments[-1]) for segments in plain if segments[-1]} | {NAMELESS}

    # Redirects

    def own_redirects(self) -> Iterable[Redirect]:
        return ()

    @cached_property
    def host_files(self) -> list[str]:
        folders = [*(served.folder for served in self.served), self.home, ""]
        found = {paths.child(folder, name) for folder in folders for name in HOST_FILES}
        return sorted(filter(self.snapshot.is_file, found))

    @cached_property
    def redirects(self) -> Redirects:
        found = list(self.own_redirects())
        for path in self.host_files:
            for source, destination in host_redirects(self.literals(path).root):
                found.append(Redirect(*(self.below_base(percent_decode(end)) for end in (source, destination.text))))
        return Redirects(found)

    @cached_property
    def _redirected_to(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for source, destination in self.redirects.all:
            found.setdefault(routes.key(self.after_redirects(destination).partition("#")[0]), []).append(source)
        return found

    def may_redirect(self) -> bool:
        """Whether it has redirects that we can't read."""
        return False

    def redirect_of(self, route: str) -> str | None:
        """Where a route with no page is sent: a route, perhaps with a fragment, or a URL."""
        end = self.after_redirects(route)
        return None if end == route else end

    def after_redirects(self, route: str) -> str:
        for _ in range(10):  # they may go in a circle
            path, mark, fragment = route.partition("#")
            destination = self.redirects.destination_of(path) if path.startswith("/") else None
            if destination is None or self.file_at(path):
                break
            route = destination if "#" in destination else destination + mark + fragment
        return route

    def redirect_advice(self, old: "Site", old_page: str, new_page: str) -> str:
        """How to redirect a page's old route, in the generator's own words."""
        base = (self.base or "/").rstrip("/")
        rule = f"{base}{old.route_of(old_page)} {base}{self.route_of(new_page)}"
        return f"redirect it at your host; in a `_redirects` file that is `{rule}`"

    # References

    @abstractmethod
    def ways(self, path: str, name: str, form: str) -> Iterable[Way]:
        """The ways in which a name in a file is looked up, in order. With none, we can't tell what it names."""

    def link_like(self, page: str) -> str:
        """A link to a page in the style that is usual here, for one that had only a fragment."""
        return paths.name(page)

    def way_to_label(self) -> Way | None:
        """How `#name` is looked up when its own page has no such id."""
        return None

    def names_of(self, path: str) -> set[str]:
        """Folded words that may name a file, other than those of its path and its route."""
        return set()

    def is_read_on_github(self, page: str) -> bool:
        """Whether a page in the site's folders is as likely to be written for GitHub."""
        return is_page(page) and paths.stem(page).upper() == "README" and self.route_of(page) is None

    def navigation_files(self) -> Iterable[str]:
        return [self.settings_path]

    def entries(self, path: str, root: Value) -> Iterator[Entry]:
        """The references in one of its navigation files."""
        return iter(())

    def host_entries(self, root: Value) -> Iterator[Entry]:
        """A host may serve more than this site."""
        for _, destination in host_redirects(root):
            if destination.text.startswith("/") and not is_pattern(destination.text):
                yield Entry(destination, HOST_ENTRY, is_sure=False)
