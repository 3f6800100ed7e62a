"""A reference in a site: what it leads to, and how to write it for another target."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ascribe_hooks.core.ways import Way, look_up
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.references import UNVERIFIABLE, Reference, Resolution, Start, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.outlines import PageOutlines, is_always_there
from ascribe_hooks.sites.recognition import site_of
from ascribe_hooks.sites.site import HOST_ENTRY, RELATIVE_ENTRY, ROUTE_ENTRY, Site
from ascribe_hooks.sites.ways import MarkdownRouteWay, RouteWay, route_ways
from ascribe_hooks.text import destinations
from ascribe_hooks.text.destinations import Destination, fold
from ascribe_hooks.text.respelling import respell, wrapped_like

_URL_FORMS = (
    *(forms.MARKDOWN, forms.IMAGE, forms.HTML_HREF, forms.HTML_SRC, forms.JSX_HREF, forms.JSX_SRC, forms.BASE_URL),
    *(forms.HYPERLINK, ROUTE_ENTRY, HOST_ENTRY),
)
_TAG_FORMS = (forms.REF, forms.LIQUID_LINK, forms.POST_URL)
# A tag's path, the rest of the tag, and the fragment after it: `a.md %}#b`.
_TAG_WITH_FRAGMENT = r"""([^"'`%>]{0,500}[^"'`%>\s-])([^#]*+)(?<=\})#(.*)"""
_FILTER_WITH_FRAGMENT = r"""([^"'#]*+)(["'][^#]*+)(?<=\})#(.*)"""  # `/a' | url }}#b`
_PARTIAL = re.compile(r"(?:\A|/)(?:_[^/]*\Z|_?(?:parts|partials|snippets|includes)/)")
_AS_LABEL = "label"


def parts_of(reference: Reference) -> tuple[Destination, str]:
    """The reference's parts as written, and the name that its path stands for."""
    text, form = reference.text, reference.form.partition(" ")[0]
    if form == forms.BASE_URL and (tag := re.fullmatch(_FILTER_WITH_FRAGMENT, text, re.DOTALL)):
        return Destination(tag[1], tag[2], tag[3]), destinations.read(tag[1])
    if form in _URL_FORMS:
        written = destinations.split(text)
        return written, destinations.read(written.path)
    if form in _TAG_FORMS and (tag := re.fullmatch(_TAG_WITH_FRAGMENT, text, re.DOTALL)):
        return Destination(tag[1], tag[2], tag[3]), tag[1]
    if form in (forms.IMPORT, forms.REQUIRE):
        path, mark, query = text.partition("?")
        return Destination(path, mark + query, None), path
    has_no_fragment = reference.kind == "include" or form in (forms.DOC_ROLE, *forms.NAMING_LABELS)
    path, mark, fragment = (text, "", "") if has_no_fragment else text.partition("#")
    return Destination(path, "", fragment if mark else None), path


class Resolver:
    """For the references in one file of a site."""

    def __init__(self, site: Site, path: str) -> None:
        self.site, self.path, self._state = site, path, site.state
        self._linking = site.linking
        self._outlines = site.state.shared(PageOutlines)

    def _ways(self, name: str, form: str) -> Iterable[Way]:
        kind, _, context = form.partition(" ")
        if kind == ROUTE_ENTRY:
            way = MarkdownRouteWay if self.site.navigation.takes_md else RouteWay
            return [way(self.site, "route", prefix=context or "/")]
        if kind == RELATIVE_ENTRY:
            return [RouteWay(self.site, "route", context)]
        if kind == HOST_ENTRY:
            return route_ways(self.site, self.path, name)
        return self.site.ways(self.path, name, form)

    def resolve(self, reference: Reference) -> Resolution:
        has_scheme = destinations.is_external(reference.text) and reference.form not in forms.NAMING_LABELS
        if has_scheme and not reference.text.startswith(self._linking.schemes):
            return UNVERIFIABLE
        written, name = parts_of(reference)
        fragment = destinations.read(written.fragment or "")
        if name in ("", *self._linking.schemes):
            return self._on_own_page(fragment)
        found = look_up(self._ways(name, reference.form), name)
        if found.fragment or not fragment:
            return found._replace(fragment=fragment)  # a redirect that names a fragment has the last word
        found = found._replace(fragment=fragment)
        return self.find_fragment(found) if found.found else found

    @cached_property
    def is_in_partial(self) -> bool:
        """Whether the page is likely there to be pasted into others. An MDX import keeps its own links."""
        dialect = self.site.dialect(self.path)
        if dialect is None or dialect.mdx:
            return False
        return self.site.routes.route_of(self.path) is None or _PARTIAL.search(self.path) is not None

    def for_included(self, path: str) -> "Resolver":
        """For the links of a file that this page includes."""
        files = self._outlines.built.page(self.site, self.path).files if self._linking.rebases else ()
        references = (
            one
            for file in filter(self._state.has_page, files)
            for one in self._state.page(self._state.file(file)).references
        )
        rebased = (one.text for one in references if one.form == forms.INCLUDE_MARKDOWN)
        return Resolver(self.site, path) if paths.name(path) in map(paths.name, rebased) else self

    def _on_own_page(self, fragment: str) -> Resolution:
        status = Status.FOUND if self.path in self.site.snapshot else Status.NO_FILE
        found = Resolution(status, Target(self.path), fragment)
        if not (fragment and found.found):
            return found
        if not (way := self._linking.label_way):
            return self.find_fragment(found)
        built = self._outlines.built.page(self.site, self.path)
        if not built.find(fragment) and (labelled := way.find(fragment)):
            return labelled._replace(fragment=fragment, start=Start(_AS_LABEL))
        if (found := self.find_fragment(found)).found:
            return found
        if way.is_typo(fragment) or built.is_typo(fragment):
            return found._replace(doubt=None)
        return found.unproven(way.explain(fragment).doubt)

    def _site_showing(self, page: str) -> Site | None:
        """None for a page that is read only on GitHub."""
        if site := site_of(self._state, page):
            return site
        is_in_folder = is_markdown(page) and self.site.files.claim(page) is not None
        return self.site if is_in_folder or page in self.site.files.symlinks else None

    def find_fragment(self, found: Resolution) -> Resolution:
        """`found` has the page, and the fragment to look for in it."""
        state, page = self._state, found.target.path
        if not state.has_page(page):
            return found
        site, name = self._site_showing(page), fold(found.fragment)
        built = self._outlines.built.page(site, page) if site else None
        target = built.find(found.fragment) if built else None
        if target is None and (site is None or site.is_read_on_github(self.path) or site.routes.route_of(page) is None):
            target = self._outlines.as_file(page, self.path).find(name.removeprefix("user-content-"))
        if target:
            start = found.start if target.path == page else found.start._replace(is_included=True)
            return found._replace(target=target, start=start)
        if state.page(state.file(page)).unreadable or state.why_unopened(page) or is_always_there(state, page, name):
            return found
        return found._replace(status=Status.NO_ANCHOR).unproven(built and built.may_have(found.fragment))

    # Spelling

    def spellings(self, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        yield reference.text
        if was.indirect and target.path == was.target.path and self._has_own_page(reference, target):
            return
        written, old = parts_of(reference)
        label = was.start.way
        if label == _AS_LABEL and (way := self._linking.label_way):
            names = (wrapped_like(old, name) for name in way.names(target, old))
            yield from (name if written.fragment is None else f"{written.path}#{name}" for name in names)
            return
        for page in self._pages_showing(target, was, old):
            fragments = [written.fragment]
            if target.heading is not None and (name := self.id_of(page, target)):
                fragments.append(destinations.spell(name, reference.text, reference.quoting))
            elif target.anchor and written.fragment and target.anchor != was.target.anchor:
                fragments.append(self.site.ids.label_id(target.anchor))
            for path in (
                written.path,
                *self._paths(reference, label, Target(self.site.files.symlinks.get(page, page))),
            ):
                yield from (str(written._replace(path=path, fragment=fragment)) for fragment in fragments)

    def _has_own_page(self, reference: Reference, stand_in: Target) -> bool:
        """Whether a name that only fell back on a page now has one of its own: a translation, say."""
        now = self.resolve(reference)
        return now.status in (Status.FOUND, Status.NO_ANCHOR) and now.target.path != stand_in.path and not now.indirect

    def id_of(self, page: str, heading: Target) -> str | None:
        """The id of a heading in a page that holds or includes it."""
        if site := self._site_showing(page):
            return self._outlines.built.page(site, page).id_of(heading)
        return None if heading.heading is None else self._outlines.as_file(page, self.path).outline[heading.heading].id

    def _pages_showing(self, target: Target, was: Resolution, old: str) -> list[str]:
        """The page to name so as to reach the target. For an included heading, one that includes it."""
        is_included = was.start.is_included
        is_inside = target.heading is not None or bool(target.anchor)
        if not is_inside or (
            not is_included and (target.path == was.target.path or self.site.routes.route_of(target.path))
        ):
            return [target.path]
        hosts = [page for page in self._outlines.built.hosts(target.path) if self.site.routes.route_of(page)]
        named = [page for page in hosts if page == self.path and not old]
        named += [page for page in hosts if paths.stem(page) == paths.stem(old.rstrip("/"))]
        if not hosts and (self.site.routes.route_of(target.path) or not is_included):
            return [target.path]
        return next((pages for pages in (named, hosts) if len(pages) == 1), [])

    def _paths(self, reference: Reference, label: str, target: Target) -> Iterator[str]:
        written, old = parts_of(reference)
        # A link within its own page had no path, and takes the site's way of naming a page.
        like = old or self._linking.like(target.path)
        ways = list(self._ways(like, reference.form))
        same = [way for way in ways if way.label == label]
        is_url = reference.form.partition(" ")[0] in _URL_FORMS
        # Where a route can't be written, the path of the file would only seem to work.
        others = [] if any(isinstance(way, RouteWay) for way in same) else [way for way in ways if not way.doubt]
        for way in dict.fromkeys(same + others):
            for name in way.names(target, like):
                if is_url:
                    scheme = next((scheme for scheme in self._linking.schemes if name.startswith(scheme)), "")
                    yield scheme + respell(name.removeprefix(scheme), written.path, reference.text, reference.quoting)
                elif name and not re.search(r"""["'`\\\n]""", name):
                    yield name
