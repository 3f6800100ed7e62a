"""Sphinx, with MyST for its Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.formats.literals.value import TEXT, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.page import Title
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files, Served
from ascribe_hooks.sites.heading_ids import HeadingIds
from ascribe_hooks.sites.redirects import OwnRedirects, Redirect
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import RELATIVE_ENTRY, Address, Entry, Linking, Navigation, Site
from ascribe_hooks.sites.way import Way
from ascribe_hooks.sites.ways import FileWay, page_ways
from ascribe_hooks.text.destinations import fold, is_external
from ascribe_hooks.text.slugs import Slugger, docutils_slug, myst_slug
from ascribe_hooks.text.typos import is_typo

_DIALECT = Dialect(myst=True, attribute_lists=True)
_SUFFIXES = (".md", ".rst", ".ipynb")
_PARSERS = ("myst_parser", "myst_nb")
_BUILT_IN_PAGES = ("genindex", "modindex", "py-modindex", "search", "self")
_PLAIN_DIRECTIVES = "(?:grid|tab|card|button|dropdown|div|article|mermaid|list-table|csv-table).*"


class _Label(Way):
    def __init__(self, site: "Sphinx") -> None:
        super().__init__(site.state, "label")
        self._site = site

    def is_typo(self, name: str) -> bool:
        return "." not in name and is_typo(fold(name), self._site.labels)

    def find(self, name: str) -> Resolution | None:
        target = self._site.labels.get(fold(name))
        return Resolution(Status.FOUND, target, start=self.label) if target else None

    def explain(self, name: str) -> Resolution:
        return self.missing(name, self._site.may_make_label(name) and not self.is_typo(name))

    def names(self, target: Target, old: str) -> Iterator[str]:
        labels = self.state.page(self.state.file(target.path)).labels if is_page(target.path) else ()
        yield from (label.name for label in labels if target.heading is not None and label.heading == target.heading)


class Sphinx(Site):
    generator = "myst"

    @cached_property
    def _extensions(self) -> list[str]:
        return [value.text for value in self.settings.at("extensions").walk() if value.kind == TEXT]

    def is_recognised(self) -> bool:
        return any(name in _PARSERS for name in self._extensions)

    @cached_property
    def address(self) -> Address:
        options = self.settings.at("html_theme_options")
        named = (options.at(key).text_or("") for key in ("repository_url", "source_repository", "github_url"))
        url = self.settings.at("html_baseurl").text_or(self.settings.at("ogp_site_url").text_or(""))
        return Address.at(url, next(filter(None, named), ""))

    @cached_property
    def files(self) -> Files:
        served = [Served(self.inside(name), "/_static/") for name in self.settings.at("html_static_path").texts()]
        served += [Served(self.inside(name)) for name in self.settings.at("html_extra_path").texts()]
        return Files(self.snapshot, [self.root], _SUFFIXES, served, leaves_out=paths.has_dot_name)

    def is_read_on_github(self, page: str) -> bool:
        return paths.stem(page).isupper()

    def dialect(self, page: str) -> Dialect:
        return _DIALECT

    @cached_property
    def ids(self) -> HeadingIds:
        """A heading has an id from docutils, and down to some level a slug from MyST, which is the one to write."""
        setting = self.settings.at("myst_heading_anchors")
        deepest = int(setting.text) if setting.text.isdigit() else 6 if setting.is_computed else 0

        def slugs(titles: Sequence[Title]) -> list[str]:
            slugger = Slugger(myst_slug)
            return [slugger(title.bare) if title.level <= deepest and myst_slug(title.bare) else "" for title in titles]

        return HeadingIds(
            docutils_slug,
            is_known=not self.settings.at("myst_heading_slug_func").is_set,
            preferred=slugs,
            label_id=docutils_slug,
            built_in=r"id\d+|(?:term|equation|index|module|cmdoption|envvar)-.+",
            harmless=_PLAIN_DIRECTIVES,
        )

    # Routes

    def _page_route(self, source: str) -> str | None:
        return routes.of(routes.without_suffix(paths.below(source, self.root)) + ".html").removesuffix("index.html")

    @cached_property
    def routing(self) -> Routing:
        return Routing(
            self._page_route,
            may_generate=any(
                re.search("auto(?:summary|doc2|api)|apidoc|gallery|exhale", name) for name in self._extensions
            ),
            generates=lambda route: route.startswith("/_") or routes.key(route)[1:] in _BUILT_IN_PAGES,
            is_spelling=lambda written, route: True,  # which builder is used is said on the command line
        )

    def _may_be_made(self, place: str) -> bool:
        if paths.name(place) in _BUILT_IN_PAGES or (
            self.routing.may_generate and not self.snapshot.exists(paths.parent(place))
        ):
            return True
        return any(self.state.is_ignored(place + suffix) for suffix in _SUFFIXES)

    def _redirects(self) -> Iterator[Redirect]:
        def route_of(name: str) -> str:
            return self._page_route(self.inside(name if name.endswith(_SUFFIXES) else f"{name}.md")) or ""

        for entry in self.settings.at("rediraffe_redirects").entries():
            yield Redirect(route_of(entry.key), route_of(entry.text))
        for entry in self.settings.at("redirects").entries():
            source = routes.of(f"{entry.key}.html")
            yield Redirect(source, entry.text if is_external(entry.text) else routes.follow(source, entry.text)[0])

    @cached_property
    def own_redirects(self) -> OwnRedirects:
        is_in_a_file = self.settings.at("rediraffe_redirects").kind == TEXT
        return OwnRedirects(self._redirects, is_in_a_file or self.settings.at("redirects").is_computed)

    # References

    @cached_property
    def labels(self) -> dict[str, Target]:
        state, found = self.state, dict[str, Target]()
        pages = [source for source in self.files.sources if is_page(source)]
        for page_format, group in state.by_format(filter(self.snapshot.is_file, pages)).items():
            state.prepare(page_format.page, group)
        for source in self.files.sources:
            if source.endswith(".rst"):
                names = self.literals(source).root.at("labels").texts()
                found |= {fold(name): Target(source, anchor=fold(name)) for name in names}
        for page in pages:
            facts = state.page(state.file(page))
            found |= {fold(name): Target(page, anchor=fold(name)) for name in facts.anchors}
            for label in facts.labels:
                anchor = fold(label.name) if label.heading is None else ""
                found[fold(label.name)] = Target(page, label.heading, anchor)
        return found

    def may_make_label(self, name: str) -> bool:
        """Whether a name may be that of some code, of a heading, or of something in another project."""
        if self.settings.at("extensions").is_computed or "sphinx.ext.autosectionlabel" in self._extensions:
            return True
        if "." in name or ":" in name or name in _BUILT_IN_PAGES:
            return True
        if any(
            f"({name})=" in self.state.file(path).text for path in self.state.pages if self.files.claim(path) is None
        ):
            return True  # in a file that a page may include
        return "sphinx.ext.intersphinx" in self._extensions or any("auto" in one for one in self._extensions)

    def _labels_in(self, path: str) -> set[str]:
        if path.endswith(".rst"):
            return set(map(fold, self.literals(path).root.at("labels").texts()))
        facts = self.state.page(self.state.file(path)) if self.state.has_page(path) else None
        return set(map(fold, (*facts.anchors, *(label.name for label in facts.labels)))) if facts else set()

    @cached_property
    def linking(self) -> Linking:
        return Linking(schemes=("project:", "path:"), label_way=_Label(self), labels_in=self._labels_in)

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        if form == forms.REF_ROLE:
            return [_Label(self)]
        if form in (forms.HTML_HREF, forms.HTML_SRC):
            return [*page_ways(self, path, name), FileWay(self, "page", paths.parent(path))]
        scheme = next((scheme for scheme in self.linking.schemes if name.startswith(scheme)), "")
        is_rooted = name.removeprefix(scheme).startswith("/")
        folder, prefix = (self.root, f"{scheme}/") if is_rooted else (paths.parent(path), scheme)
        if form not in (forms.MARKDOWN, forms.DOC_ROLE, forms.TOCTREE):
            return [FileWay(self, "file", folder, prefix).doubting(lambda place: "*" in place)]
        document = FileWay(self, "document", folder, prefix, _SUFFIXES).doubting(self._may_be_made)
        if form != forms.MARKDOWN:
            may_be_elsewhere = "*" in name or (form == forms.DOC_ROLE and "sphinx.ext.intersphinx" in self._extensions)
            return [document.doubting() if may_be_elsewhere and "/" not in name else document]
        urls = page_ways(self, path, name)
        if name.endswith((".html", "/")):
            return urls
        if name.endswith(_SUFFIXES) or name.startswith((".", "/")) or scheme:
            return [document, *urls]
        label = _Label(self)

        def is_unproven(place: str) -> bool:
            if label.is_typo(name) or is_typo(
                paths.name(place), map(paths.stem, self.snapshot.under(paths.parent(place)))
            ):
                return False
            return self._may_be_made(place) or self.may_make_label(name)

        return [document.doubting(is_unproven), label, *urls]

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(self._entries, self._navigation_files)

    def _navigation_files(self) -> Iterable[str]:
        return [self.settings_path, *(source for source in self.files.sources if source.endswith(".rst"))]

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
        yield from (Entry(value, forms.TOCTREE) for value in root.at("toctree").items())
        sources = {entry.key for entry in root.at("rediraffe_redirects").entries()}
        for entry in root.at("rediraffe_redirects").entries():
            if entry.text not in sources:
                yield Entry(entry, forms.TOCTREE, is_sure=False)
        for entry in root.at("redirects").entries():
            yield Entry(entry, RELATIVE_ENTRY, routes.of(f"{entry.key}.html"))
