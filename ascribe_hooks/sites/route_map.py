"""From a route to its file, and whether a route with no file is surely dead."""

import re
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.text.destinations import nfc
from ascribe_hooks.text.typos import is_typo

if TYPE_CHECKING:
    from ascribe_hooks.sites.site import Site

_QUICK_LOOKUPS = 40


class RouteMap:
    def __init__(self, site: "Site") -> None:
        self._site, self._snapshot = site, site.snapshot
        self._found: dict[str, str | None] = {}

    @cached_property
    def pages(self) -> dict[str, list[str]]:
        """The sources at each route's key."""
        self._site.prepare_routes()
        found = defaultdict(list)
        for source in self._site.sources:
            if (route := self._site.route_of(source)) is not None:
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
        key, site = routes.key(route), self._site
        last = paths.name(key)
        if len(self._found) < _QUICK_LOOKUPS and "pages" not in vars(self):
            alike = [path for path in site.sources if last in path and _is_named(path, last)]
            if found := self._best(route, [path for path in alike if routes.key(site.route_of(path) or "?") == key]):
                return found
        at_key = self.pages.get(key, [])
        return self._best(route, [path for path in at_key if _is_named(path, last)]) or self._best(route, at_key)

    def _best(self, route: str, sources: list[str]) -> str | None:
        """`/a` is `a.md` and `/a/` is `a/index.md`, where a site has both."""
        own = {source: self._site.route_of(source) or "" for source in sources}
        fitting = [source for source in sources if self._site.is_spelling(route, own[source])]
        alike = [source for source in fitting if routes.names_folder(own[source]) == routes.names_folder(route)]
        return next((self._snapshot.locate(source) for source in alike or fitting), None)

    def places(self, route: str) -> list[str]:
        """Where an asset with this route would be."""
        served = (one for one in self._site.served if route.startswith(one.route))
        return [paths.child(one.folder, route[len(one.route) :].rstrip("/")) for one in served]

    def asset_at(self, route: str) -> str | None:
        for place in self.places(route):
            for option in (place, paths.child(place, "index.html"), f"{place}.html"):
                real = self._snapshot.locate(option)
                if real is not None and real in self._snapshot and not self._site.is_source(option):
                    return real
        return None

    @cached_property
    def _children(self) -> dict[str, set[str]]:
        """The names of the pages and folders directly in each folder of routes."""
        found = defaultdict(set)
        for key in self.pages:
            for route in (key, *paths.ancestors(key)):
                if route:
                    found[paths.parent(route)].add(paths.name(route))
        return dict(found)

    def neighbours(self, route: str) -> list[str]:
        folder = paths.parent(routes.key(route))
        return [f"{folder}/{name}" for name in self._children.get(folder, ())]

    def is_surely_dead(self, route: str, is_relative: bool) -> bool:
        """For a route with no file and no redirect."""
        site = self._site
        if not site.knows_routes or site.generates(route) or self._may_be_built(route):
            return False
        if routes.is_asset(route):
            return is_relative or self._is_beside_its_kind(route)
        key = routes.key(route)
        if not key or key in self.pages:
            return False  # some hosts take any spelling
        if key in self._children:
            return not site.may_generate  # a folder of pages with none of its own
        missing = key
        while missing and paths.parent(missing) not in self._children:
            missing = paths.parent(missing)
        folder, _, name = missing.rpartition("/")
        is_beside_pages = missing == key and any(f"{folder}/{other}" in self.pages for other in self._names_in(folder))
        if missing != key and re.fullmatch(r"v?\d[\w.-]*|next|latest|stable|dev|main|master", name):
            return False  # another version, built from another branch
        if folder and (is_beside_pages or not site.may_generate):
            return True
        if is_relative and (missing in self.pages or (is_beside_pages and site.checks_links)):
            return True
        # Anything may be published beside a site, so at the top only a slip is proof.
        rest = key[len(missing) :]
        return is_typo(name, (real for real in self._names_in(folder) if f"{folder}/{real}{rest}" in self.pages))

    def _names_in(self, folder: str) -> set[str]:
        return self._children.get(folder, set())

    def _may_be_built(self, route: str) -> bool:
        """Whether its file would lie in a submodule, or where git ignores what a build puts."""

        def is_unseen(place: str) -> bool:
            return self._snapshot.locate(place) is None or self._site.state.is_ignored(place)

        if routes.is_asset(route):
            return any(map(is_unseen, self.places(route)))
        # A folder of assets that is unseen as a whole, such as a theme's, is no reason to expect a page.
        whole = tuple(f"{one.folder}/" for one in self._site.served if is_unseen(paths.child(one.folder, "any")))
        places = [place for place in self.places(route) if not place.startswith(whole)]
        return any(map(is_unseen, places + self._site_places(route)))

    def _site_places(self, route: str) -> list[str]:
        """Where a page with this route would be, going by the pages nearest to it."""
        key, places = routes.key(route), []
        folder = next((folder for folder in paths.ancestors(key) if folder in self._children), "")
        for name in sorted(self._names_in(folder)):
            for source in self.pages.get(f"{folder}/{name}", ())[:1]:
                home = paths.parent(paths.parent(source) if paths.is_index(source) else source)
                place = paths.child(home, key[len(folder) + 1 :])
                places += [place, f"{place}.md"]
        return list(dict.fromkeys(places))

    def _is_beside_its_kind(self, route: str) -> bool:
        """An image is missing from a folder of images; a feed or a sitemap may be generated."""
        kind = routes.kind_of_asset(route)
        if kind == ".md":
            return bool(self._names_in(paths.parent(route)))
        folders = map(paths.parent, self.places(route))
        names = (name for folder in folders for name in self._snapshot.by_folder.get(folder, ()))
        return kind not in (".xml", ".txt", ".json") and any(routes.kind_of_asset(name) == kind for name in names)


def _is_named(source: str, name: str) -> bool:
    return paths.name(paths.parent(source)) == name if paths.is_index(source) else paths.stem(source) == name
