"""Routes in a page's frontmatter: the buttons of a home page, and where a page redirects to."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.syntax import IN_YAML, Search
from ascribe_hooks.formats.readers import references_reader
from ascribe_hooks.model.references import UNVERIFIABLE, Reference, Resolution, Target
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites import resolver_in
from ascribe_hooks.sites.changes import rerouted
from ascribe_hooks.sites.recognition import site_of, sites_of
from ascribe_hooks.syntaxes.file_links import IntoPages

_ROUTES = references_reader("page-routes", "ascribe_hooks.formats.page_settings:find_routes")


class FrontmatterRoutes(IntoPages):
    kind = "frontmatter"

    def _with_routes(self, pages: Sequence[str]) -> list[str]:
        return [page for page in pages if (site := site_of(self.state, page)) and site.navigation.frontmatter]

    def prepare(self, files: Sequence[str]) -> None:
        self.state.prepare(_ROUTES, self._with_routes(files))

    def find(self, file: File) -> Sequence[Reference]:
        site = site_of(self.state, file.path)
        if not (site and (forms := site.navigation.frontmatter)):
            return ()
        return [found._replace(form=forms[found.form]) for found in file.facts(_ROUTES) if found.form in forms]

    def resolve(self, path: str, reference: Reference) -> Resolution:
        """A theme may give these keys another meaning, so they count only if they held before."""
        resolver = resolver_in(self.state, path)
        return resolver.resolve(reference).unproven() if resolver else UNVERIFIABLE

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if resolver := resolver_in(self.state, path):
            yield from resolver.spellings(reference, was, target)

    def search(self, change: Change) -> Search:
        """A glance doesn't see frontmatter, so the few pages that have such routes are all read."""
        has_any = any(site.navigation.frontmatter for site in sites_of(self.state))
        if not (has_any and self.state is change.after and (change.reshaped_pages or rerouted(change))):
            return Search()
        pages = self._with_routes(self.state.pages)
        self.prepare(pages)
        return Search(files=[page for page in pages if self.find(self.state.file(page))])

    def comment_form(self, path: str, reference: Reference) -> str:
        return IN_YAML
