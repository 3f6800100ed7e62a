"""How a Markdown link resolves, and how it is spelled again."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.settings import CollectionSetting
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.readers import GLANCE, PAGE
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.layouts.markdown import near_misses
from ascribe_hooks.layouts.markdown.anchors import ALWAYS_THERE, Anchors, anchors_of
from ascribe_hooks.model.references import UNVERIFIABLE, Heading, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites.recognition import Site
from ascribe_hooks.text import destinations

_READMES = ("README.md", "readme.md", "Readme.md", "README.markdown")
_INDEXES = ("index.md", "README.md", "_index.md")
_ROUTE_ENDINGS = (".md", ".markdown", ".mdx", *(f"/{name}" for name in _INDEXES))


class Start(NamedTuple):
    """A folder that a path may be taken from, and how the path then begins."""

    name: str
    folder: str
    prefix: str = ""


class Markdown(Collection):
    layout = "markdown"
    kinds: ClassVar[tuple[str, ...]] = ("link",)
    may_omit_suffix: ClassVar[bool] = False

    def __init__(self, state: State, setting: CollectionSetting) -> None:
        super().__init__(state, setting)
        self._anchors: dict[tuple[str, Sequence[str]], Anchors] = {}

    def prepare(self, pages: Sequence[str]) -> None:
        super().prepare(pages)
        self.state.prepare(PAGE, [path for path in pages if self.state.file(path).facts(GLANCE).mentions])

    def references(self, file: File) -> Sequence[Reference]:
        if not file.facts(GLANCE).mentions:
            return ()
        return [reference for reference in file.facts(PAGE).references if reference.kind in self.kinds]

    def is_history(self, path: str) -> bool:
        """Whether a page records the past, so that a link to something deleted is only worth advice."""
        return False

    def explains(self, resolution: Resolution) -> bool:
        """Whether a rule of the layout's own reports this broken link."""
        return False

    def missing_file_hint(self, reference: Reference, resolution: Resolution) -> str | None:
        return near_misses.scheme_hint(reference.text) or near_misses.file_hint(self, resolution)

    def unreadable(self, file: File) -> str:
        cause = super().unreadable(file)
        return cause or (file.facts(PAGE).unreadable if file.facts(GLANCE).mentions else "")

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

    def own_page(self, path: str) -> Resolution:
        return Resolution(Status.FOUND if path in self.snapshot else Status.NO_FILE, Target(path))

    def site_of(self, path: str) -> Site | None:
        return next((site for site in self.state.sites if paths.within(path, site.source)), None)

    def _route_site(self, path: str, name: str) -> Site | None:
        site = self.site_of(path)
        is_route = site and site.routes and (name.startswith("/") or paths.suffix(name) in ("", ".html"))
        return site if is_route else None

    def starts(self, path: str, name: str) -> Iterator[Start]:
        slash = "/" if name.startswith("/") else ""
        first, _, rest = name.removeprefix("/").partition("/")
        if first in self.setting.aliases:
            yield Start("alias", self.setting.aliases[first], f"{slash}{first}/")
        site = self._route_site(path, name)
        if not slash:
            yield Start("page", paths.parent(path))
            if site and paths.name(path) not in _INDEXES:
                yield Start("page as a folder", paths.child(paths.parent(path), paths.stem(path)))
            return
        for folder in site.served if site else ():
            yield Start(f"site {folder}", folder, "/")
        yield Start("root", "", "/")
        if site and rest.strip("/"):
            yield Start("base URL", site.served[0], f"/{first}/")

    def find_file(self, path: str, name: str) -> Resolution:
        snapshot, is_route = self.snapshot, self._route_site(path, name) is not None
        missing = None
        for start in self.starts(path, name):
            wanted = paths.join(start.folder, name[len(start.prefix) :])
            if wanted is None or (place := snapshot.locate(wanted)) is None:
                missing = missing or Resolution(Status.UNVERIFIABLE, Target(wanted or ""), start=start.name)
                continue
            options = [place]
            if place not in snapshot and is_route:
                options[:0] = [(place.removesuffix(".html") + ending).lstrip("/") for ending in _ROUTE_ENDINGS]
            elif place not in snapshot and self.may_omit_suffix:
                options.insert(name.endswith("/"), f"{place}.md")
            for option in options:
                if (real := snapshot.locate(option)) is not None and snapshot.exists(real):
                    return Resolution(Status.FOUND, Target(real), start=start.name)
            missing = missing or Resolution(
                Status.NO_ROUTE if is_route else Status.NO_FILE, Target(place), start=start.name
            )
        assert missing, "there is always a start"
        if missing.dangling and self.is_ignored(missing.target.path):
            return missing._replace(status=Status.UNVERIFIABLE)
        return missing

    def is_ignored(self, path: str) -> bool:
        ignores = self.state.ignores
        return ignores.covers(path) or (not paths.suffix(path) and ignores.covers(path, is_folder=True))

    def anchors(self, page: str, seen_from: str) -> Anchors:
        site = self.site_of(seen_from)
        key = page, site.slugs if site and paths.within(page, site.source) else ("github",)
        if key not in self._anchors:
            self._anchors[key] = anchors_of(self.state.file(page).facts(PAGE), key[1])
        return self._anchors[key]

    def outline(self, path: str) -> Sequence[Heading]:
        return self.anchors(path, path).outline

    def find_fragment(self, path: str, found: Resolution) -> Resolution:
        page, fragment = found.target.path, destinations.fold(found.fragment)
        if page not in self.snapshot and self.snapshot.exists(page):
            readmes = (self.snapshot.locate(paths.child(page, name)) or "" for name in _READMES)
            page = next(filter(self.snapshot.is_file, readmes), page)
        if not (is_page(page) and self.snapshot.is_file(page)):
            return found
        if self.state.file(page).facts(PAGE).unreadable or self.state.why_unreadable(page):
            return found
        anchors = self.anchors(page, path)
        for name in (fragment, fragment.removeprefix("user-content-")):
            if name in anchors.others:
                return found._replace(target=Target(page, anchor=name))
            if name in anchors.headings:
                return found._replace(target=Target(page, anchors.headings[name]))
        if ALWAYS_THERE.fullmatch(fragment):
            return found
        return found._replace(status=Status.NO_ANCHOR, target=Target(page))

    # Spelling

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        written = destinations.split(reference.text)
        fragments = [written.fragment]
        if target.heading is not None:
            names = self.heading_names(path, was, target.path, target.heading)
            fragments += [destinations.spell(name, reference.text, reference.quoting) for name in names]
        names = self.path_names(path, destinations.read(written.path), was, target)
        for place in (written.path, *(respell(name, written.path, reference) for name in names)):
            for fragment in fragments:
                yield str(written._replace(path=place, fragment=fragment))

    def heading_names(self, path: str, was: Resolution, page: str, heading: int) -> Iterator[str]:
        yield self.anchors(page, path).outline[heading].id

    def path_names(self, path: str, old: str, was: Resolution, target: Target) -> Iterator[str]:
        starts = [start for start in self.starts(path, old) if start.name == was.start]
        starts.append(Start("root", "", "/") if old.startswith("/") else Start("page", paths.parent(path)))
        for start in starts:
            for place in _short_forms(target.path, old):
                if start.prefix and not paths.within(place, start.folder):
                    continue
                name = paths.relative(place, start.folder)
                if start.prefix:
                    name = start.prefix + name.removesuffix(".")
                elif (old.startswith("./") and name.split("/")[0] not in (".", "..")) or ":" in name.split("/")[0]:
                    name = f"./{name}"
                wants_slash = old.endswith("/") and place not in self.snapshot
                yield f"{name.removesuffix('/')}/" if wants_slash else name


def _short_forms(page: str, old: str) -> Iterator[str]:
    """A page's path, first without what the old link left out: its suffix, or its name in its folder."""
    if old and is_page(page) and not is_page(old):
        ending = ".html" if old.endswith(".html") else ""
        if paths.name(page) in (*_INDEXES, *_READMES) and not ending and paths.stem(old) != paths.stem(page):
            yield paths.parent(page)
        yield page.removesuffix(paths.suffix(page)) + ending
        if paths.name(page) == "README.md" and ending:
            yield paths.child(paths.parent(page), "index.html")
    yield page


def respell(name: str, old_path: str, reference: Reference) -> str:
    """Write a path, keeping the author's spelling of each segment that the old one had too."""
    as_written = {destinations.read(segment): segment for segment in old_path.split("/")}
    return "/".join(
        as_written.get(segment) or destinations.spell(segment, reference.text, reference.quoting)
        for segment in name.split("/")
    )
