"""From a file to its route, and back."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from ascribe_hooks.core.state import State
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files, never
from ascribe_hooks.sites.site_settings import PAGE_SETTINGS
from ascribe_hooks.text.destinations import nfc

_QUICK_SEARCHES = 40


class Routing(NamedTuple):
    """How a generator gives routes."""

    page_route: Callable[[str], str | None]  # None for a file that isn't published, or whose route we can't tell
    asset_route: Callable[[str], str | None] | None = None  # for another file in the folders of pages
    find_asset: Callable[[str], str | None] | None = None  # the file at a route that no served folder has
    reads_frontmatter: bool = False  # whether that can change a route
    is_known: bool = True  # False: something that we can't read decides them, so ours are a guess
    checks_links: bool = False  # its build fails on a link to a route that it doesn't make
    may_generate: bool = False  # a plugin may add folders of pages
    generates: Callable[[str], bool] = never  # whether it may well make a page with no file there: a list of tags, say
    scripts: Sequence[str] = ()  # code that the build runs, and whose text tells what that may make
    is_draft: Callable[[str], bool] = never  # of a page that the settings keep from the public
    is_spelling: Callable[[str, str], bool] = routes.is_spelling
    keeps_final_slash: bool = False  # a link is written with it, whatever its author's style
    locales: Collection[str] = ()  # in these, a page that isn't translated is built from the original
    original_prefix: str = ""  # such as `/en`, where the originals have one


class RouteMap:
    def __init__(self, state: State, files: Files, routing: Routing) -> None:
        self._state, self._snapshot, self._files, self._routing = state, state.snapshot, files, routing
        self._routes: dict[str, str | None] = {}
        self._found: dict[str, str | None] = {}

    def prepare(self) -> None:
        """Read in bulk what every page's route needs."""
        if self._routing.reads_frontmatter:
            self._state.prepare(PAGE_SETTINGS, filter(self._snapshot.is_file, self._files.sources))

    # From a file to its route

    def route_of(self, path: str) -> str | None:
        """The route of a page or an asset."""
        if path not in self._routes:
            is_source = self._files.is_source(path)
            self._routes[path] = self._routing.page_route(path) if is_source else self._asset_route(path)
        return self._routes[path]

    def _asset_route(self, path: str) -> str | None:
        if self._routing.asset_route and any(paths.within(path, folder) for folder in self._files.folders):
            return self._routing.asset_route(path)
        served = next((served for served in self._files.served if paths.within(path, served.folder)), None)
        return routes.of(served.route, paths.below(path, served.folder)) if served else None

    def route_like(self, path: str, old: str) -> str | None:
        """Of a file's routes, the one to put in place of another. A route in a locale stays in that locale."""
        route, prefix = self.route_of(path), self.locale_prefix(old)
        if route is None or not prefix or self.locale_prefix(route) == prefix or not self._files.is_source(path):
            return route
        in_locale = prefix + route.removeprefix(self.locale_prefix(route))
        return in_locale if self.file_at(in_locale) == path else None

    def locale_prefix(self, route: str) -> str:
        """Such as `/fr`."""
        first = route[1:].partition("/")[0]
        return f"/{first}" if first in self._routing.locales else ""

    def styled(self, route: str, like: str) -> str:
        """A page's route, ending as an author's link does where that works too."""
        stem, is_spelling = routes.key(route), self._routing.is_spelling
        if self._routing.keeps_final_slash and route.endswith("/"):
            return route
        if routes.names_folder(route):
            if paths.name(like) in ("index", "index.html"):
                return f"{stem}/{paths.name(like)}"
            is_bare = paths.name(like) not in ("", ".", "..") and not like.endswith(".html")
            return stem if is_bare and stem and is_spelling(stem, route) else route
        if like.endswith("/"):
            return f"{stem}/" if is_spelling(f"{stem}/", route) else route
        return route if like.endswith(".html") else stem

    # From a route to its file

    def file_at(self, route: str) -> str | None:
        """The page or asset at a route."""
        routing = self._routing
        if file := self.page_at(route) or self.asset_at(route):
            return file
        prefix = self.locale_prefix(route)
        if prefix and (original := self.page_at(routing.original_prefix + route.removeprefix(prefix) or "/")):
            return original
        return routing.find_asset(route) if routing.find_asset else None

    @cached_property
    def pages(self) -> dict[str, list[str]]:
        """The sources at each route's key."""
        self.prepare()
        found = defaultdict(list)
        for source in self._files.sources:
            if (route := self.route_of(source)) is not None:
                found[nfc(routes.key(route))].append(source)
        return dict(found)

    def page_at(self, route: str) -> str | None:
        if routes.kind_of_asset(route) in ("image", ".md", ".mdx"):
            return None  # without reading every page's route
        if route not in self._found:
            self._found[route] = self._look_up(nfc(route))
        return self._found[route]

    def _look_up(self, route: str) -> str | None:
        # Most pages are named like their routes, and trying those first saves reading every page's frontmatter.
        key = routes.key(route)
        last = paths.name(key)
        if len(self._found) < _QUICK_SEARCHES and "pages" not in vars(self):
            alike = [path for path in self._files.sources if last in path and _is_named(path, last)]
            if found := self._best(route, [path for path in alike if routes.key(self.route_of(path) or "?") == key]):
                return found
        at_key = self.pages.get(key, [])
        return self._best(route, [path for path in at_key if _is_named(path, last)]) or self._best(route, at_key)

    def _best(self, route: str, sources: list[str]) -> str | None:
        """`/a` is `a.md` and `/a/` is `a/index.md`, where a site has both."""
        own = {source: self.route_of(source) or "" for source in sources}
        fitting = [source for source in sources if self._routing.is_spelling(route, own[source])]
        alike = [source for source in fitting if routes.names_folder(own[source]) == routes.names_folder(route)]
        return next((self._snapshot.locate(source) for source in alike or fitting), None)

    def places(self, route: str) -> list[str]:
        """Where an asset with this route would be."""
        served = (one for one in self._files.served if route.startswith(one.route))
        return [paths.child(one.folder, route[len(one.route) :].rstrip("/")) for one in served]

    def asset_at(self, route: str) -> str | None:
        for place in self.places(route):
            for option in (place, paths.child(place, "index.html"), f"{place}.html"):
                real = self._snapshot.locate(option)
                if real is not None and real in self._snapshot and not self._files.is_source(option):
                    return real
        return None

    @cached_property
    def children(self) -> dict[str, set[str]]:
        """The names of the pages and folders directly in each folder of routes."""
        found = defaultdict(set)
        for key in self.pages:
            for route in (key, *paths.ancestors(key)):
                if route:
                    found[paths.parent(route)].add(paths.name(route))
        return dict(found)


def _is_named(source: str, name: str) -> bool:
    return paths.name(paths.parent(source)) == name if paths.is_index(source) else paths.stem(source) == name
