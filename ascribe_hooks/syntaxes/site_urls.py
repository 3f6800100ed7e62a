"""URLs of this repository's published site."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.glance_search import NAMELESS
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.syntax import LooseSyntax, Treatment
from ascribe_hooks.formats.paths_in_text import urls_in
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites.changes import rerouted
from ascribe_hooks.sites.lookup import Lookup
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.recognition import sites_of
from ascribe_hooks.sites.site import ROUTE_ENTRY
from ascribe_hooks.sites.ways import PAGE_ENDINGS
from ascribe_hooks.syntaxes.addresses import addresses_of, bare
from ascribe_hooks.syntaxes.certainty import MENTION
from ascribe_hooks.syntaxes.file_links import FileLinks, Start
from ascribe_hooks.syntaxes.links import Links
from ascribe_hooks.syntaxes.lost_names import lost_names, searchable
from ascribe_hooks.syntaxes.repository_urls import as_a_link
from ascribe_hooks.text import destinations

# These follow the work. Under any other version a URL names no route of ours, and so is left.
_VERSION = "(?:/[a-z]{2}(?:-[a-z]+)?)?/(?:latest|stable|dev)"
_SHORTEST_NAME = 4
_IF_OURS = "if this address is your site's, give it in the site's settings or in `urls`, and relink will follow it"


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text)


class _Routes(Protocol):
    def resolve(self, reference: Reference) -> Resolution: ...

    def spellings(self, reference: Reference, was: Resolution, target: Target) -> Iterator[str]: ...


class _FolderLinks(FileLinks):
    """A folder that the settings say is published, by a generator that we don't know."""

    def __init__(self, collection: Collection, folder: str) -> None:
        super().__init__(collection)
        self.folder = folder

    def starts(self, path: str, name: str) -> Iterator[Start]:
        yield Start("published", self.folder, "/")

    def readings(self, path: str, name: str, place: str) -> list[str]:
        return [(place.removesuffix(".html") + ending).lstrip("/") for ending in PAGE_ENDINGS]

    def path_names(self, path: str, old: str, was: Resolution, target: Target) -> Iterator[str]:
        if paths.within(target.path, self.folder):
            yield from super().path_names(path, old, was, target)


class _FolderRoutes(NamedTuple):
    links: _FolderLinks

    @property
    def _seen_from(self) -> str:
        return paths.child(self.links.folder, "index.md")

    def resolve(self, reference: Reference) -> Resolution:
        return self.links.resolve(self._seen_from, reference)

    def spellings(self, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        return self.links.spellings(self._seen_from, reference, was, target)


class _Reading(NamedTuple):
    """One way to take a URL apart."""

    opening: str
    route: Reference
    routes: _Routes


def lost_routes(change: Change) -> set[str]:
    words = {word for page in rerouted(change) for site in sites_of(change.before) for word in site.words_for(page)}
    return lost_names(change) | set(map(searchable, words - {NAMELESS}))


class SiteUrls(LooseSyntax):
    kind = "site-url"

    @cached_property
    def _published(self) -> list[tuple[str, _Routes]]:
        """Each address, with what is published there. A wrong one is harmless, since nothing resolves under it."""
        sites, found = sites_of(self.state), list[tuple[str, _Routes]]()
        for url, folder in self.state.settings.urls.items():
            site = next((site for site in sites if folder in (site.home, site.folders[0]) and site.knows_routes), None)
            routes = Lookup(site, "") if site else _FolderRoutes(_FolderLinks(self.collection, folder))
            found.append((bare(url), routes))
        for site in sites:
            addresses = {bare(site.url)} if site.url else self.state.shared(addresses_of).documentation
            found += ((re.sub(f"{_VERSION}\\Z", "", address), Lookup(site, "")) for address in sorted(addresses))
        return found

    def _likely_published(self, url: str) -> list[tuple[str, _Routes]]:
        """For a site that doesn't give its address: a host that has the repository's name in it, or its owner's."""
        host = bare(url).partition("/")[0]
        repositories = self.state.shared(addresses_of).repositories
        names = {_letters(name) for repository in repositories for name in repository.split("/")[1:]}
        if not any(len(name) >= _SHORTEST_NAME and name in _letters(host) for name in names):
            return []
        return [(host, Lookup(site, "")) for site in sites_of(self.state) if not site.url]

    def _readings(self, reference: Reference) -> list[_Reading]:
        known = list(self._readings_under(self._published, reference))
        return known or list(self._readings_under(self._likely_published(reference.text), reference))

    @staticmethod
    def _readings_under(published: Sequence[tuple[str, _Routes]], reference: Reference) -> Iterator[_Reading]:
        for address, routes in published:
            for version in ("", _VERSION):
                if opening := re.match(rf"(?i)https?://(?:www\.)?{re.escape(address)}{version}(?=/)", reference.text):
                    route = reference._replace(text=reference.text[opening.end() :], form=ROUTE_ENTRY)
                    yield _Reading(opening[0], route, routes)

    def find(self, file: File) -> Sequence[Reference]:
        if not (self._published or sites_of(self.state)):
            return ()
        return [url._replace(kind=self.kind) for url in urls_in(file.data) if self._readings(url)]

    @property
    def outlines(self) -> Outlines:
        return self.state.shared(PageOutlines)

    def resolve(self, path: str, reference: Reference) -> Resolution:
        """Its `start` has the URL's opening in front, so that a rewrite keeps the version."""
        results = []
        for reading in self._readings(reference):
            found = reading.routes.resolve(reading.route)
            results.append(found._replace(start=f"{reading.opening} {found.start}").unproven())
        return max(results, key=lambda one: (one.found, self.snapshot.is_file(one.target.path)), default=UNVERIFIABLE)

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        opening, _, start = was.start.partition(" ")
        for reading in self._readings(reference):
            if reading.opening == opening:
                for text in reading.routes.spellings(reading.route, was._replace(start=start), target):
                    yield opening + destinations.as_url(text, like=reference.text)

    def search_terms(self) -> set[str]:
        return {address for address, _ in self._published}

    def lost_words(self, change: Change) -> set[str]:
        if not (sites_of(self.state) or self.state.settings.urls):
            return set()
        pages = filter(is_page, change.removed) if self.state.settings.urls else ()
        stems = {paths.name(paths.parent(page)) if paths.is_index(page) else paths.stem(page) for page in pages}
        return lost_routes(change) | {searchable(stem) for stem in stems if stem}

    def words_for(self, path: str) -> set[str] | None:
        return Links(self.collection).words_for(path)

    def is_only_mentioned(self, reference: Reference) -> bool:
        return not any(self._readings_under(self._published, reference))

    def treatment(self, file: File, link: Link, old_file: File | None, was: Resolution) -> Treatment | None:
        # Either may be a redirect's source: one that led through a redirect, and one that the change wrote in settings.
        is_new = old_file is None or link.reference.text not in old_file.text
        if was.indirect or (is_new and not is_page(file.path)):
            return None
        return MENTION._replace(hint=_IF_OURS) if self.is_only_mentioned(link.reference) else as_a_link(link)
