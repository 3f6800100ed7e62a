"""Markdown links in a repository that may have sites, where a destination may be a route."""

from collections.abc import Iterator

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.syntax import Search
from ascribe_hooks.model.references import Resolution
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.recognition import Site, find_sites, is_site_file, site_of
from ascribe_hooks.syntaxes.file_links import FileLinks, Start

_ROUTE_ENDINGS = (".md", ".markdown", ".mdx", "/index.md", "/README.md", "/_index.md")


class Links(FileLinks):
    def _route_site(self, path: str, name: str) -> Site | None:
        """The site in which the name is a route, if it is one."""
        site = site_of(self.state, path)
        is_route = site and site.routes and (name.startswith("/") or paths.suffix(name) in ("", ".html"))
        return site if is_route else None

    def starts(self, path: str, name: str) -> Iterator[Start]:
        site = self._route_site(path, name)
        if not site:
            yield from super().starts(path, name)
        elif not name.startswith("/"):
            yield from super().starts(path, name)
            if not paths.is_index(path):
                yield Start("page as a folder", paths.child(paths.parent(path), paths.stem(path)))
        else:
            yield from self.alias_starts(name)
            yield from (Start(f"site {folder}", folder, "/") for folder in site.served)
            yield Start("root", "", "/")
            first, _, rest = name.removeprefix("/").partition("/")
            if rest.strip("/"):
                yield Start("base URL", site.served[0], f"/{first}/")

    def readings(self, path: str, name: str, place: str) -> list[str]:
        if not self._route_site(path, name):
            return self.file_readings(name, place)
        return [*((place.removesuffix(".html") + ending).lstrip("/") for ending in _ROUTE_ENDINGS), place]

    def file_readings(self, name: str, place: str) -> list[str]:
        return [place]

    def find_file(self, path: str, name: str) -> Resolution:
        found = super().find_file(path, name)
        return found._replace(doubtful=True) if found.dangling and self._route_site(path, name) else found

    def search(self, change: Change) -> Search:
        if any(map(is_site_file, change.paths)) and change.before.shared(find_sites) != change.after.shared(find_sites):
            return Search(everything=True)
        return super().search(change)
