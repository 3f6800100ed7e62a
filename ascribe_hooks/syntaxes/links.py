"""The links of pages in a repository that may have sites, where a page means what its generator makes of it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.syntax import Search
from ascribe_hooks.core.ways import Way
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.readers import NOTEBOOK, RST
from ascribe_hooks.formats.table import INCLUDED_TEXT_SUFFIXES, is_markdown, is_page, page_format
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Start, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites import resolver_in
from ascribe_hooks.sites.narrowing import has_built_pages, may_hold_headings, search_in_sites
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.recognition import site_of, sites_of
from ascribe_hooks.syntaxes.file_links import FileLinks

if TYPE_CHECKING:
    from ascribe_hooks.sites.resolver import Resolver
    from ascribe_hooks.sites.site import Site

_FROM_AN_ISSUE = r"\.\./(?:blob|tree|raw)/(?:main|master|HEAD|develop|dev|trunk)/"
_ONLY_IN_SPHINX = (forms.DOC_ROLE, forms.TOCTREE, *forms.NAMING_LABELS)


def holds_variable(text: str) -> bool:
    """Whether a build fills in some part of it."""
    return re.search(r"\$\{|\$\(\w+\)|(?<![^/])\$[A-Z][A-Z_]+(?![^/])|%\(\w+\)s|<%|@[A-Z][A-Z_]+@", text) is not None


def _is_issue_template(path: str) -> bool:
    pattern = r"(?i)(?:\.github/|docs/)?(?:issue|pull_request)_template(?:\.md|/[^/]+)"
    return "_template" in path.lower() and re.fullmatch(pattern, path) is not None


def _read_in(reader: Literal["site", "host"], found: Resolution) -> Resolution:
    return found._replace(start=Start(found.start.way, reader, is_included=found.start.is_included))


class Links(FileLinks):
    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        self._resolver = cache(self._resolver_for)

    def reads(self, path: str) -> bool:
        return is_page(path) or (path.endswith(INCLUDED_TEXT_SUFFIXES) and self._is_read_by_sphinx(path))

    def _is_read_by_sphinx(self, path: str) -> bool:
        sites = self._sites_with_labels
        hosts = self.state.shared(PageOutlines).built.hosts(path) if sites else ()
        return any(self.state.format(host) is RST for host in hosts) or any(one.files.is_source(path) for one in sites)

    @cached_property
    def _sites_with_labels(self) -> list["Site"]:
        return [site for site in sites_of(self.state) if site.linking.label_way]

    def other_files(self) -> Iterable[str]:
        suffixes = INCLUDED_TEXT_SUFFIXES if self._sites_with_labels else ()
        return [path for suffix in suffixes for path in self.snapshot.containing(f"{suffix}\0") if self.reads(path)]

    def find(self, file: File) -> Sequence[Reference]:
        found: list[Reference] = []
        for reference in super().find(file):
            if reference.form != forms.TAG_FRAGMENT:
                found.append(reference)
            elif found:  # `{% link a.md %}#b` is one reference, with the tag's end in its middle
                tag = found.pop()
                found.append(tag._replace(text=file.data[tag.start : reference.end].decode(), end=reference.end))
        return found

    def shown(self, reference: Reference) -> str:
        return re.sub(r"""["'`]? ?[%>]\}\}?#""", "#", reference.text)

    # Resolving

    def _resolver_for(self, path: str) -> "Resolver | None":
        resolver = resolver_in(self.state, path)
        return None if resolver and _is_issue_template(path) else resolver

    def _host_resolvers(self, path: str, reference: Reference) -> list["Resolver"]:
        """An included file's links are read from the page that includes it."""
        hosts = self.state.shared(PageOutlines).built.hosts(path) if sites_of(self.state) else ()
        if not hosts and reference.form in _ONLY_IN_SPHINX and not self._resolver(path):
            # A fragment of a changelog is gathered by some tool, and its labels mean the same wherever it goes.
            sites = self._sites_with_labels
            hosts = [site.files.symlinks[path] for site in sites if path in site.files.symlinks]
            if not hosts and len(sites) == 1 and reference.form == forms.REF_ROLE:
                hosts = [paths.child(sites[0].files.folders[0], "index.rst")]
        resolvers = filter(None, map(self._resolver, hosts))
        return [host if reference.text.startswith("#") else host.for_included(path) for host in resolvers]

    def resolve(self, path: str, reference: Reference) -> Resolution:
        found = self._from_page_or_host(path, reference)
        return found.unproven(self._may_be_for_another_reader(path, reference, found)) if found.dangling else found

    def _may_be_for_another_reader(self, path: str, reference: Reference, missed: Resolution) -> bool:
        """A page that isn't Markdown is often built by something that we don't see."""
        if missed.status is Status.NO_ANCHOR and page_format(missed.target.path) is NOTEBOOK:
            return True  # each of its viewers has other ids
        if is_markdown(path):  # a web application serves its `public` folder at the root
            return reference.text.startswith("/") and "/public/" in f"/{path}"
        if missed.start.read_in == "host":
            return not self.state.shared(PageOutlines).built.hosts(path)
        if resolver := self._resolver(path):
            return not resolver.site.files.is_source(path)
        if reference.form not in (forms.MARKDOWN, forms.HYPERLINK, forms.IMAGE_DIRECTIVE, forms.HTML_SRC):
            return True
        if paths.stem(path).upper() == "README":
            return False
        is_in_a_site = any(site.files.claim(path) is not None for site in sites_of(self.state))
        return is_in_a_site or reference.text[0] == "/" or paths.suffix(missed.target.path) in ("", ".html", ".*")

    def _from_page_or_host(self, path: str, reference: Reference) -> Resolution:
        resolver = self._resolver(path)
        needs_host = reference.form in _ONLY_IN_SPHINX and not resolver
        is_left_out = resolver and not (is_markdown(path) or resolver.site.files.is_source(path))
        if needs_host or is_left_out or not (resolver or is_page(path)):
            readings = [host.resolve(reference) for host in self._host_resolvers(path, reference)]
            if readings or needs_host:
                found = max(readings, key=lambda reading: reading.found, default=UNVERIFIABLE)
                return UNVERIFIABLE if holds_variable(reference.text) else _read_in("host", found)
        found = self._as_written(path, reference)
        if found.dangling and holds_variable(reference.text):
            return UNVERIFIABLE
        if not self._may_be_read_from_host(path, reference, found):
            return found
        for host in self._host_resolvers(path, reference):
            if (in_host := host.resolve(reference)).found:
                return _read_in("host", in_host)
            found = found.unproven(not in_host.dangling or in_host.doubt)
        return found

    def _may_be_read_from_host(self, path: str, reference: Reference, found: Resolution) -> bool:
        """Finding who includes a page means a glance at every page, so a page that is built itself isn't asked."""
        if (resolver := self._resolver(path)) is None:
            climbs_out = found.status is Status.UNVERIFIABLE and "/" in path and reference.text.startswith("../")
            return climbs_out or (found.dangling and not found.doubt)
        if resolver.is_in_partial:
            return found.dangling or not reference.text.startswith(("#", "/"))
        return found.dangling and resolver.site.routes.route_of(path) is None

    def _as_written(self, path: str, reference: Reference) -> Resolution:
        if not (resolver := self._resolver(path)):
            found, setting = super().resolve(path, reference), self.collection.setting
            if found.status is not Status.NO_ANCHOR or setting.slugs or setting.site is False:
                return found
            from ascribe_hooks.syntaxes.other_ids import is_in_another_spelling

            return UNVERIFIABLE if is_in_another_spelling(self.state, path, found) else found
        # An alias, and a knowledge base's own ways of naming a page, hold inside a site too.
        is_own = self.alias_ways(reference.text) or self.collection.layout != self.state.catalog.plain_layout
        if is_own and (as_file := super().resolve(path, reference)).found:
            return as_file
        return _read_in("site", resolver.resolve(reference))

    def ways(self, path: str, name: str) -> Sequence[Way]:
        if _is_issue_template(path) and (prefix := re.match(_FROM_AN_ISSUE, name)):
            return [self.way("issue", "", prefix[0])]
        return super().ways(path, name)

    def find_file(self, path: str, name: str) -> Resolution:
        found = super().find_file(path, name)
        # A template is read from an issue's URL, where `../discussions` is a page of the forge.
        if found.dangling and found.start.way != "issue" and _is_issue_template(path):
            return found.unproven(not is_page(name) or name.startswith(("../blob/", "/")))
        return found

    # Spelling

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        resolver = self._resolver(path)
        hosts = self._host_resolvers(path, reference) if was.start.read_in == "host" else []
        if was.start.read_in == "host" and not (hosts or resolver):
            return iter(())  # until the include is mended, we can't tell where it is read from
        if reader := next(iter(hosts), None if was.start.read_in == "file" else resolver):
            return reader.spellings(reference, was, target)
        if resolver and self.collection.layout == self.state.catalog.plain_layout and was.start.way != "alias":
            return resolver.spellings(reference, was, target)  # the page has moved into a site
        return super().spellings(path, reference, was, target)

    def names_near(self, path: str, reference: Reference) -> Sequence[str]:
        way = site.linking.label_way if (site := site_of(self.state, path)) else None
        return way.names_near(reference.text) if way else ()

    # Searching and reporting

    def search(self, change: Change) -> Search:
        own, in_sites = super().search(change), search_in_sites(change)
        return Search(
            {*own.targets, *in_sites.targets}, {*own.reshaped, *in_sites.reshaped}, in_sites.files, in_sites.everything
        )

    def words_for(self, path: str) -> set[str] | None:
        may_be_included = may_hold_headings(path) and has_built_pages(self.state)
        hosts = self.state.shared(PageOutlines).built.hosts(path) if may_be_included else ()
        words = set[str]()
        for file in (path, *hosts):
            words.update(super().words_for(file) or ())
            for site in sites_of(self.state):
                words.update(site.words_for(file), site.linking.labels_in(file))
        return words

    def deciding_files(self, link: Link) -> set[str] | None:
        """For a route with no page, the path that was looked for has the same last name as the page had."""
        page = link.resolution.target.path
        if link.resolution.status is Status.NO_ANCHOR and (site := site_of(self.state, page)):
            return set(self.state.shared(PageOutlines).built.page(site, page).files)
        return {page}

    def hint(self, path: str, link: Link) -> str | None:
        resolver = self._resolver(path)
        if resolver and link.resolution.status in (Status.NO_FILE, Status.NO_ANCHOR):
            from ascribe_hooks.syntaxes.site_hints import site_hint

            return site_hint(resolver, link)
        return super().hint(path, link)
