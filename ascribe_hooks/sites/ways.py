"""The ways that sites have in common: imports, URLs, and paths that lead out of the site."""

from collections.abc import Iterator

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.dead_routes import is_surely_dead
from ascribe_hooks.sites.site import Site

PAGE_ENDINGS = (".md", ".markdown", ".mdx", "/index.md", "/index.mdx", "/README.md", "/_index.md")


class ModuleWay(FileWay):
    """An import, where a name without `./` would be a package."""

    def __init__(self, site: Site, label: str, folder: str, prefix: str = "") -> None:
        suffixes = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".json", ".vue")
        super().__init__(site, label, folder, prefix, (*suffixes, *(f"/index{suffix}" for suffix in suffixes)))

    def readings(self, place: str) -> list[str]:
        # TypeScript lets `./a.js` name `a.ts`.
        typed = [place.replace(".js", ".ts")] if place.endswith((".js", ".jsx")) else []
        return super().readings(place) + typed

    def needs_dot(self, old: str) -> bool:
        return True


class OutsideWay(FileWay):
    """A path to something that the site doesn't publish. Such a link is for those who read the page on GitHub."""

    def __init__(self, site: Site, page: str, name: str) -> None:
        folder, prefix = ("", "/") if name.startswith("/") else (paths.parent(page), "")
        super().__init__(site, "repository", folder, prefix, folders=True)
        self.site, self._page = site, page
        self.as_fallback()

    def find(self, name: str) -> Resolution | None:
        if (found := super().find(name)) is None or self.site.is_read_on_github(self._page):
            return found
        is_published = self.site.files.claim(found.target.path) is not None or self.site.routes.route_of(
            found.target.path
        )
        return None if is_published else found


class RouteWay(Way):
    """A URL, which a browser follows from the route `start`. The host's root is `base` above the site's."""

    def __init__(self, site: Site, label: str, start: str = "/", base: str = "/", prefix: str = "") -> None:
        super().__init__(site.state, label)
        self.site = site
        self._base, self._start = base, base + start[1:]
        self._prefix = prefix  # put before each name, which then is never relative
        if not site.routing.is_known:
            self.doubt = Doubt.UNSEEN

    def route_named(self, name: str) -> str:
        """For a generator that changes what an author wrote."""
        return name

    def route(self, name: str) -> tuple[str | None, bool]:
        """None if the name leads out of the site; and whether it climbs above the host's root."""
        name = self.route_named(name)
        if self._prefix:
            name = self._prefix + (name.removeprefix("/") if self._prefix.endswith("/") else name)
        path, has_climbed = routes.follow(self._start, name)
        is_below_base = routes.as_folder(path).startswith(self._base)
        return "/" + path[len(self._base) :] if is_below_base else None, has_climbed

    def find(self, name: str) -> Resolution | None:
        route, has_climbed = self.route(name)
        if route is None:
            return None
        if file := self.site.routes.file_at(route):
            return self.found(file)._replace(indirect=self.is_fallback or has_climbed)
        destination, _, fragment = (self.site.redirects.end_of(route) or "").partition("#")
        file = self.site.routes.file_at(destination.partition("?")[0]) if destination.startswith("/") else None
        return self.found(file)._replace(indirect=True, fragment=fragment) if file else None

    def explain(self, name: str) -> Resolution:
        site = self.site
        route, has_climbed = self.route(name)
        end = "" if route is None else site.redirects.follow(route).partition("#")[0]
        if not end.startswith("/") or end.startswith("//"):
            return self.unverifiable()
        is_relative = not (self._prefix or name.startswith("/"))
        is_above_site = has_climbed and not (site.address.base == "/" and site.url)
        is_proven = not (self.is_fallback or is_above_site) and is_surely_dead(site, end, is_relative)
        return self.missing(paths.child(site.files.folders[0], end.strip("/")), not is_proven)

    def styled(self, route: str, old: str) -> str:
        return self.site.routes.styled(route, old)

    def names(self, target: Target, old: str) -> Iterator[str]:
        site = self.site
        route = site.routes.route_like(target.path, self.route(old)[0] or "/")
        if route is None:
            return
        is_built = is_page(target.path) or site.files.is_source(target.path) or route.endswith(".html")
        for form in (self.styled(route, old), route) if is_built else (route,):
            path = self._base + form[1:]
            if not self._prefix:
                yield path if old.startswith("/") else routes.relative(path, self._start, old)
            elif path.startswith(self._prefix):
                slash = "/" if old.startswith("/") or path == self._prefix else ""
                yield slash + path[len(self._prefix) :]


class MarkdownRouteWay(RouteWay):
    """A URL in which `.md` stands for `.html`."""

    def route_named(self, name: str) -> str:
        return name.removesuffix(".md") + ".html" if name.endswith(".md") else name

    def styled(self, route: str, old: str) -> str:
        if not old.endswith((".md", ".html")):
            return super().styled(route, old)
        return routes.key(route) + ("/index" if route.endswith("/") else "") + paths.suffix(old)


def route_ways(site: Site, page: str, name: str, way: type[RouteWay] = RouteWay) -> list[Way]:
    """The ways of a URL in a page."""
    base = site.address.base or "/"
    if not name.startswith("/"):
        start = site.routes.route_of(page)
        return [] if start is None else [way(site, "route", start, base)]
    bare, based = way(site, "route"), way(site, "route with base", base=base)
    if site.address.base is None:
        first, _, rest = name[1:].partition("/")
        guesses = [way(site, "route with a guessed base", base=f"/{first}/").as_guess()] if rest else []
        return [bare, *guesses]
    if base == "/":
        return [bare]
    if site.linking.adds_base:
        return [based, bare] if name.startswith(base) else [bare]
    return [based, bare.as_fallback()]


def page_ways(site: Site, page: str, name: str, way: type[RouteWay] = RouteWay) -> list[Way]:
    """`route_ways`, then what GitHub would find. On a page whose route we can't tell, a miss proves nothing."""
    outside = OutsideWay(site, page, name)
    ways = route_ways(site, page, name, way)
    return [*ways, outside] if ways else [outside.doubting()]
