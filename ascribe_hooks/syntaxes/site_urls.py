"""URLs of this repository's published site."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple, Protocol

from ascribe_hooks.core import roles
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.glance_search import NAMELESS
from ascribe_hooks.core.ways import FileWay
from ascribe_hooks.formats.paths_in_text import urls_in
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites.changes import rerouted
from ascribe_hooks.sites.recognition import sites_of
from ascribe_hooks.sites.resolver import Resolver
from ascribe_hooks.sites.site import ROUTE_ENTRY
from ascribe_hooks.sites.ways import PAGE_ENDINGS
from ascribe_hooks.syntaxes.addresses import addresses_of, bare
from ascribe_hooks.syntaxes.file_links import LinksThrough
from ascribe_hooks.syntaxes.links import Links
from ascribe_hooks.syntaxes.lost_names import lost_names, search_words
from ascribe_hooks.syntaxes.repository_urls import Urls
from ascribe_hooks.text import destinations

# These follow the work. Under any other version a URL names no route of ours, and so is left.
_VERSION = "(?:/[a-z]{2}(?:-[a-z]+)?)?/(?:latest|stable|dev)"
_TWIN_ENDING = r"(?:(?<=/)index)?(?:\.html)?\.md(?=[?#]|\Z)"
_SHORTEST_NAME = 4
_PINNED = r"(?i)v?[0-9].*|.*[0-9]\.[0-9x].*"
_MOST_IN_A_PREFIX = 3  # segments
_USUAL_FOLDERS = ("docs", "doc", "")  # where the pages are, if no generator says


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text)


class _Routes(Protocol):
    def resolve(self, reference: Reference) -> Resolution: ...

    def spellings(self, reference: Reference, was: Resolution, target: Target) -> Iterator[str]: ...


class _FolderRoutes:
    """A folder that the settings say is published, by a generator that we don't know."""

    def __init__(self, collection: Collection, folder: str) -> None:
        self._links = LinksThrough(collection, [FileWay(collection, "published", folder, "/", PAGE_ENDINGS)])
        self._seen_from = paths.child(folder, "index.md")

    def resolve(self, reference: Reference) -> Resolution:
        return self._links.resolve(self._seen_from, reference)

    def spellings(self, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        return self._links.spellings(self._seen_from, reference, was, target)


class _MarkdownTwins(NamedTuple):
    """Many sites serve each page as Markdown too, for `llms.txt`: at its route, with `.md` or `index.md` added."""

    routes: _Routes

    def resolve(self, reference: Reference) -> Resolution:
        return self.routes.resolve(reference._replace(text=re.sub(_TWIN_ENDING, "", reference.text)))

    def spellings(self, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        ending = "".join(re.findall(_TWIN_ENDING, reference.text)[:1])
        route = reference._replace(text=re.sub(_TWIN_ENDING, "", reference.text))
        for new in map(destinations.split, self.routes.spellings(route, was, target)):
            stem = new.path.removesuffix(".html").rstrip("/")
            yield str(
                new._replace(path=stem + ("/" if ending.startswith("index") else "" if stem else "/index") + ending)
            )


class _Reading(NamedTuple):
    """One way to take a URL apart."""

    opening: str
    route: Reference
    routes: _Routes
    is_probable: bool = False  # nothing says that the site is published at this opening


def lost_routes(change: Change) -> set[str]:
    words = {word for page in rerouted(change) for site in sites_of(change.before) for word in site.words_for(page)}
    return lost_names(change) | {word for name in words - {NAMELESS} for word in search_words(name)}


class SiteUrls(Urls):
    kind = "site-url"

    @cached_property
    def _published(self) -> list[tuple[str, _Routes]]:
        """Each address, with what is published there. A wrong one is harmless, since nothing resolves under it."""
        sites, found = sites_of(self.state), list[tuple[str, _Routes]]()
        for url, folder in self.state.settings.urls.items():
            site = next(
                (site for site in sites if folder in (site.root, site.files.folders[0]) and site.routing.is_known), None
            )
            routes = Resolver(site, "") if site else _FolderRoutes(self.collection, folder)
            found.append((bare(url), routes))
        for site in sites:
            addresses = {bare(site.url)} if site.url else self.state.shared(addresses_of).documentation
            found += ((re.sub(f"{_VERSION}\\Z", "", address), Resolver(site, "")) for address in sorted(addresses))
        return found

    @cached_property
    def _probably_published(self) -> list[_Routes]:
        folders = filter(self.snapshot.has_folder, _USUAL_FOLDERS)
        plain = [_FolderRoutes(self.collection, folder) for folder in folders]
        return [Resolver(site, "") for site in sites_of(self.state)] or [*plain]

    @cached_property
    def _our_hosts(self) -> set[str]:
        addresses = (*(address for address, _ in self._published), *self.state.shared(addresses_of).documentation)
        return {address for address in addresses if "/" not in address}

    def _is_probably_ours(self, host: str, prefix: Sequence[str]) -> bool:
        """An address that has the repository's name in it, or only a host with its owner's."""
        if any(re.fullmatch(_PINNED, segment) for segment in prefix):
            return False
        for repository in self.state.shared(addresses_of).repositories:
            *owners, name = (_letters(part) for part in repository.split("/")[1:])
            is_owners = any(len(owner) >= _SHORTEST_NAME and owner in _letters(host) for owner in owners)
            is_named = len(name) >= _SHORTEST_NAME and name in _letters(host) and name not in owners
            is_own_host = name in owners and is_owners and not host.endswith(".github.io")
            if is_named or is_own_host or (is_owners and (not prefix or name in map(_letters, prefix))):
                return True
        return host in self._our_hosts

    @cached_property
    def _may_be_our_host(self) -> Callable[[str], bool]:
        """Most URLs are on a few hosts of other people. A host that is ours with any prefix is so with none."""
        return cache(lambda host: self._is_probably_ours(bare(host), []))

    def _known_readings(self, reference: Reference) -> Iterator[_Reading]:
        for address, routes in self._published:
            for version in ("", _VERSION):
                if opening := re.match(rf"(?i)https?://(?:www\.)?{re.escape(address)}{version}(?=/)", reference.text):
                    route = _route_after(opening[0], reference)
                    if re.search(_TWIN_ENDING, route.text):
                        yield _Reading(opening[0], route, _MarkdownTwins(routes))
                    yield _Reading(opening[0], route, routes)

    def _probable_readings(self, reference: Reference) -> Iterator[_Reading]:
        """The end of the URL as a route, the longest first."""
        scheme, _, host, *segments = re.split("[?#]", reference.text)[0].rstrip("/").split("/")
        if not self._may_be_our_host(host):
            return
        for length in range(min(len(segments), _MOST_IN_A_PREFIX + 1)):
            if self._is_probably_ours(bare(host), [segment.lower() for segment in segments[:length]]):
                opening = "/".join([scheme, "", host, *segments[:length]])
                for routes in self._probably_published:
                    yield _Reading(opening, _route_after(opening, reference), routes, is_probable=True)

    def _readings(self, reference: Reference) -> Iterator[_Reading]:
        yield from self._known_readings(reference)
        yield from self._probable_readings(reference)

    def find(self, file: File) -> Sequence[Reference]:
        return [url._replace(kind=self.kind) for url in urls_in(file.data) if any(self._readings(url))]

    def resolve(self, path: str, reference: Reference) -> Resolution:
        """It means the same wherever it stands, and many files often have it."""
        if reference.text not in self._resolved:
            self._resolved[reference.text] = self._best_reading(reference)
        return self._resolved[reference.text]

    @cached_property
    def _resolved(self) -> dict[str, Resolution]:
        return {}

    def _best_reading(self, reference: Reference) -> Resolution:
        known = [self._read(reading) for reading in self._known_readings(reference)]
        best = max(known, key=lambda one: (one.found, self.snapshot.is_file(one.target.path)), default=None)
        if best and (best.found or self.snapshot.is_file(best.target.path)):
            return best
        probable = [self._read(reading) for reading in self._probable_readings(reference)]
        pages = (one for one in probable if self.snapshot.is_file(one.target.path))
        return next(pages, best or next((one for one in probable if one.dangling), UNVERIFIABLE))

    @staticmethod
    def _read(reading: _Reading) -> Resolution:
        found = reading.routes.resolve(reading.route)
        found = found._replace(start=found.start._replace(opening=reading.opening)).unproven()
        return found._replace(doubt=Doubt.UNSEEN, indirect=True) if reading.is_probable else found

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        for reading in self._readings(reference):
            if reading.opening == was.start.opening:
                for text in reading.routes.spellings(reading.route, was, target):
                    yield reading.opening + destinations.as_url(text, like=reference.text)

    def search_terms(self) -> set[str]:
        return {address for address, _ in self._published}

    def lost_words(self, change: Change) -> set[str]:
        pages = filter(is_page, change.removed)
        stems = {paths.name(paths.parent(page)) if paths.is_index(page) else paths.stem(page) for page in pages}
        return lost_routes(change) | {word for stem in stems if stem for word in search_words(stem)}

    def words_for(self, path: str) -> set[str] | None:
        return Links(self.collection).words_for(path)

    def is_worth_tracing(self, reference: Reference) -> bool:
        return any(self._known_readings(reference))

    def doubts_since(self, old_file: File | None, file: File, link: Link) -> Doubts | None:
        (reference, was), opening = link, link.resolution.start.opening
        is_probable = all(reading.opening != opening for reading in self._known_readings(reference))
        # Either may be a redirect's source: one that led through a redirect, and one that the change wrote in settings.
        is_new = old_file is None or reference.text not in old_file.text
        if (was.indirect and not is_probable) or (is_new and not is_page(file.path)):
            return None
        may_be_a_base = roles.is_code(file.path) and reference.text.endswith("/") and self._has_pages_below(was.target)
        return doubts_of(
            *(super().doubts_since(old_file, file, link) or ()),
            Doubt.UNSEEN if is_probable or opening.endswith("/stable") else None,
            Doubt.MAY_BE_NO_REFERENCE if may_be_a_base else None,
        )

    def names_nothing(self, file: File, reference: Reference) -> bool:
        """Not if the site may generate it."""
        known = [reading.routes.resolve(reading.route) for reading in self._known_readings(reference)]
        return any(one.dangling and not one.doubt for one in known) and super().names_nothing(file, reference)

    def _has_pages_below(self, target: Target) -> bool:
        folder = paths.parent(target.path) if paths.is_index(target.path) else target.path.rpartition(".")[0]
        return any(is_page(path) and path != target.path for path in self.snapshot.under(folder))


def _route_after(opening: str, url: Reference) -> Reference:
    return url._replace(text=url.text[len(opening) :], form=ROUTE_ENTRY)
