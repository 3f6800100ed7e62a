"""Follows the links of a built site on disk, as a static host such as GitHub Pages would serve them."""

from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

from site_records import documents

ORIGIN = "https://example.org"
MOST_REDIRECTS = 5


@dataclass(frozen=True)
class Destination:
    file: Path | None  # None when the link is dead
    fragment: str
    redirected: bool = False
    suffix_added: bool = False  # `/a` was served from `a.html`, which not every host does


@dataclass(frozen=True, order=True)
class DeadLink:
    route: str
    url: str
    lacks: str  # "file" or "fragment"


class BuiltSite:
    def __init__(self, folder, base="/", origin=ORIGIN):
        self.folder, self.base, self.origin = Path(folder), base, origin
        self.files = {path for path in self.folder.rglob("*") if path.is_file()}
        self.pages = sorted(path for path in self.files if path.suffix == ".html")
        self.anchors, self.redirects = {}, {}
        for page in self.pages:
            root = self.read(page)
            self.anchors[page] = set(documents.anchors(root))
            if url := documents.redirect_url(root):
                self.redirects[page] = url

    def read(self, page):
        return documents.parse(page.read_text(encoding="utf-8", errors="replace"))

    def route(self, file):
        route = self.base + file.relative_to(self.folder).as_posix()
        return route.removesuffix("index.html") if file.name == "index.html" else route

    def absolute(self, url, route):
        """The parts of `url` as a browser at `route` reads it, or None if it leaves the site's host."""
        try:
            parts = urlsplit(urljoin(self.origin + quote(route), url))
        except ValueError:
            return None
        return parts if parts.netloc == urlsplit(self.origin).netloc else None

    def follow(self, url, route, redirects_left=MOST_REDIRECTS):
        """Where `url` leads from the page at `route`. None if it leads to another host."""
        parts = self.absolute(url, route)
        if parts is None:
            return None
        path, fragment = unquote(parts.path), unquote(parts.fragment)
        file = self.served_file(path)
        if file not in self.redirects:
            suffix_added = file is not None and file.name == path.rpartition("/")[2] + ".html"
            return Destination(file, fragment, suffix_added=suffix_added)
        if not redirects_left:
            return Destination(None, fragment)
        onward = self.follow(self.redirects[file], self.route(file), redirects_left - 1)
        if onward is None:
            return None
        return replace(onward, fragment=onward.fragment or fragment, redirected=True)

    def served_file(self, path):
        if not (path + "/").startswith(self.base):
            return None
        inside = path[len(self.base) :].lstrip("/")
        names = [f"{inside}/index.html".lstrip("/")]
        if inside and not inside.endswith("/"):
            names = [inside, f"{inside}.html", *names]
        return next((self.folder / name for name in names if self.folder / name in self.files), None)

    def has_fragment(self, destination):
        if destination.fragment.lower() in ("", "top"):  # browsers need no element for these
            return True
        return destination.fragment in self.anchors.get(destination.file, ())


def dead_links(folder, base="/", origin=ORIGIN):
    """The dead links in the site built into `folder`, which is published at `origin` + `base`."""
    site = BuiltSite(folder, base, origin)
    dead = set()
    for page in site.pages:
        route = site.route(page)
        urls = {link.url for link in documents.links(site.read(page))}
        if page in site.redirects:
            urls.add(site.redirects[page])
        for url in urls:
            destination = site.follow(url, route)
            if destination is None:
                continue
            if destination.file is None:
                dead.add(DeadLink(route, url, "file"))
            elif destination.file.suffix == ".html" and not site.has_fragment(destination):
                dead.add(DeadLink(route, url, "fragment"))
    return sorted(dead)
