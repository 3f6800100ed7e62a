"""A site's routes where no link syntax reads them: in templates, components, data files and frontmatter."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import is_for
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.syntax import LooseSyntax
from ascribe_hooks.formats.paths_in_text import routes_in
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import NO_DOUBT, Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites.recognition import site_of, sites_of
from ascribe_hooks.sites.resolver import Resolver
from ascribe_hooks.sites.site import HOST_ENTRY, Site
from ascribe_hooks.syntaxes.file_links import IntoPages
from ascribe_hooks.syntaxes.links import Links
from ascribe_hooks.syntaxes.site_urls import lost_routes
from ascribe_hooks.text import destinations
from ascribe_hooks.text.source import page_parts

_TEMPLATE_SUFFIXES = (".html", ".njk", ".liquid", ".astro", ".yml", ".yaml", ".toml")


class SiteRoutes(IntoPages, LooseSyntax):
    kind = "route"

    def _site(self, path: str) -> Site | None:
        if is_page(path):
            return site_of(self.state, path)
        around = (
            site for site in sites_of(self.state) if paths.within(path, site.root) or site.files.claim(path) is not None
        )
        return max(around, key=lambda site: len(site.root), default=None)

    def reads(self, path: str) -> bool:
        return super().reads(path) and self._site(path) is not None

    def find(self, file: File) -> Sequence[Reference]:
        return [route._replace(kind=self.kind, form=HOST_ENTRY) for route in routes_in(file.data)]

    def resolve(self, path: str, reference: Reference) -> Resolution:
        site = self._site(path)
        return Resolver(site, "").resolve(reference).unproven() if site else UNVERIFIABLE

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if site := self._site(path):
            for text in Resolver(site, "").spellings(reference, was, target):
                yield destinations.as_url(text, like=reference.text)

    def search_terms(self) -> set[str]:
        return {'href="/', 'to="/', "link: /", "link: '/", 'link: "/', "url: /"} if sites_of(self.state) else set()

    def lost_words(self, change: Change) -> set[str]:
        return lost_routes(change) if sites_of(self.state) else set()

    def words_for(self, path: str) -> set[str] | None:
        return Links(self.collection).words_for(path)

    def doubts_since(self, old_file: File | None, file: File, link: Link) -> Doubts | None:
        # Either may be a redirect's source, or a page's own old address.
        if link.resolution.indirect or old_file is None or link.reference.text not in old_file.text:
            return None
        if self._is_the_sites_own(file, link.reference):
            return NO_DOUBT
        return None if self.collection.records_the_past(file.path) else doubts_of(Doubt.MAY_BE_NO_REFERENCE)

    def _is_the_sites_own(self, file: File, reference: Reference) -> bool:
        """In a page's body it is an example. Beside a site at the root, a program has routes of its own."""
        if is_page(file.path):
            return reference.end <= page_parts(file.data)[1]
        site = self._site(file.path)
        if site is None or is_for(self.state, file.path, Purpose.EXAMPLE):
            return False
        is_template = file.path.endswith(_TEMPLATE_SUFFIXES)
        return bool(site.root) or (
            is_template and (site.files.claim(file.path) is not None or file.path in site.ids.templates)
        )
