"""The ways that sites have in common: paths, imports and URLs."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.dead_routes import is_surely_dead
from ascribe_hooks.sites.site import Site
from ascribe_hooks.sites.way import Way

PAGE_ENDINGS = (".md", ".markdown", ".mdx", "/index.md", "/index.mdx", "/README.md", "/_index.md")


class FileWay(Way):
    """A path from a folder. After a `prefix` such as `/` or `@site/`, it can't climb out of that."""

    def __init__(
        self,
        site: Site,
        label: str,
        folder: str,
        prefix: str = "",
        endings: Sequence[str] = (),
        folders: bool = False,
    ) -> None:
        super().__init__(site.state, label)
        self.site = site
        self._folder, self._prefix = folder, prefix
        self._endings = endings  # which the name may leave out
        self._finds_folders = folders

    def readings(self, place: str) -> list[str]:
        stem = place.removesuffix(".html")
        return [place, *((stem + ending).lstrip("/") for ending in self._endings)]

    def _place(self, name: str) -> str | None:
        return paths.join(self._folder, name.removeprefix(self._prefix))

    def find(self, name: str) -> Resolution | None:
        if (wanted := self._place(name)) is None:
            return None
        for reading in self.readings(wanted):
            if (real := self.snapshot.locate(reading)) is not None and real in self.snapshot:
                return self.found(real)
        place = self.snapshot.locate(wanted) if self._finds_folders else None
        return self.found(place) if place is not None and self.snapshot.exists(place) else None

    def explain(self, name: str) -> Resolution:
        wanted = self._place(name)
        if wanted is None or (place := self.snapshot.locate(wanted)) is None:
            return self.unverifiable(wanted or "")
        return self.unverifiable(place) if self.site.state.is_ignored(place) else self.missing(place)

    def forms(self, path: str, old: str) -> Iterator[str]:
        """A path, first without what the old name left out."""
        if self._endings and not old.endswith(tuple(ending for ending in self._endings if "/" not in ending)):
            html = ".html" if old.endswith(".html") else ""
            says_index = paths.stem(old) == paths.stem(path)
            for ending in sorted(self._endings, key=len, reverse=True):
                if f"/{path}".endswith(ending) and not ("/" in ending and (html or says_index)):
                    yield f"/{path}".removesuffix(ending)[1:] + html
        yield path

    def names(self, target: Target, old: str) -> Iterator[str]:
        for place in self.forms(target.path, old):
            name = paths.relative(place, self._folder)
            first = name.partition("/")[0]
            if self._prefix.endswith("/"):
                if first == ".." and not old.startswith(f"{self._prefix}../"):
                    continue
                name = "" if name == "." else name
            elif first not in (".", "..") and (":" in first or self.needs_dot(old)):
                name = f"./{name}"
            wants_slash = old.endswith("/") and place not in self.snapshot
            yield routes.as_folder(self._prefix + name) if wants_slash else self._prefix + name

    def needs_dot(self, old: str) -> bool:
        return old.removeprefix(self._prefix).startswith("./")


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
        self._page = page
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
