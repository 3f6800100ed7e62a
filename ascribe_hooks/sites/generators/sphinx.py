"""Sphinx: reStructuredText, and with MyST or nbsphinx also Markdown and notebooks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.literals.value import TEXT, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.page import Title
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files, Served
from ascribe_hooks.sites.generators.sphinx_labels import BUILT_IN_PAGES, Labels
from ascribe_hooks.sites.generators.sphinx_names import WILDCARD, AnyImageWay, DocumentWay, GlobWay, matcher
from ascribe_hooks.sites.heading_ids import HeadingIds
from ascribe_hooks.sites.redirects import Move, Redirect, Rule, Table, always, by_names
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import RELATIVE_ENTRY, Address, Entry, Linking, Navigation, Site
from ascribe_hooks.sites.ways import page_ways
from ascribe_hooks.text.destinations import is_external
from ascribe_hooks.text.slugs import Slugger, docutils_slug, myst_slug
from ascribe_hooks.text.typos import is_typo

_DIALECT = Dialect(myst=True, attribute_lists=True)
_SUFFIXES = (".rst", ".md", ".ipynb")
_PARSERS = {"myst_parser": (".md",), "myst_nb": (".md", ".ipynb"), "nbsphinx": (".ipynb",)}
_OWN_SETTINGS = ("extensions", "project", "master_doc", "root_doc", "html_theme", "html_baseurl", "source_suffix")
_PLAIN_DIRECTIVES = "(?:grid|tab|card|button|dropdown|div|article|mermaid|list-table|csv-table).*"


class Sphinx(Site):
    generator = "myst"

    @cached_property
    def _extensions(self) -> list[str]:
        return _texts_in(self.settings.at("extensions"))

    def is_recognised(self) -> bool:
        has_index = self.snapshot.is_file(self.inside("index.rst"))
        return has_index or any(self.settings.at(key).is_set for key in _OWN_SETTINGS)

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
        return Files(self.snapshot, [self._source_folder], self._suffixes, served, self._leaves_out, self._is_excluded)

    @cached_property
    def _source_folder(self) -> str:
        """With `-c`, the settings may lie one folder above the documents."""
        top = self.settings.at("root_doc").text_or(self.settings.at("master_doc").text_or("index"))
        folders = (self.root, self.inside("source"), self.inside("src"), self.inside("docs"))
        tops = ((folder, paths.child(folder, top + suffix)) for folder in folders for suffix in self._suffixes)
        return next((folder for folder, path in tops if path in self.snapshot), self.root)

    @cached_property
    def _suffixes(self) -> tuple[str, ...]:
        """Markdown that MyST doesn't build is left to be read as GitHub does."""
        declared = (one.root for one in self.state.settings.collections if one.generator == self.generator)
        is_declared = any(paths.within(self.root, root) or paths.within(root, self.root) for root in declared)
        parsers = [*self._extensions, *["myst_parser"] * is_declared]
        setting = self.settings.at("source_suffix")
        own = [name for name in (*_texts_in(setting), *(entry.key for entry in setting.entries())) if name[:1] == "."]
        built = (suffix for name in parsers for suffix in _PARSERS.get(name, ()))
        return tuple(dict.fromkeys([".rst", *built, *(name for name in own if name not in _SUFFIXES)]))

    def _leaves_out(self, inner: str) -> bool:
        return paths.has_dot_name(inner) or (is_page(inner) and not inner.endswith(self._suffixes))

    @cached_property
    def _exclusions(self) -> list[Callable[[str], object]]:
        patterns = (*_texts_in(self.settings.at("exclude_patterns")), *_texts_in(self.settings.at("templates_path")))
        # Code may leave a file out of only some builds.
        return (
            [] if self.settings.at("exclude_patterns").is_computed else [matcher(one.rstrip("/")) for one in patterns]
        )

    def _is_excluded(self, path: str) -> bool:
        inner = paths.below(path, self._source_folder)
        return any(
            matches(place) for matches in self._exclusions for place in (inner, *paths.ancestors(inner)) if place
        )

    def is_read_on_github(self, page: str) -> bool:
        return paths.stem(page).isupper()

    def dialect(self, page: str) -> Dialect | None:
        return None if page.endswith(".ipynb") and "myst_nb" not in self._extensions else _DIALECT

    @cached_property
    def ids(self) -> HeadingIds:
        """A heading has an id from docutils, and down to some level a slug from MyST, which is the one to write."""
        setting = self.settings.at("myst_heading_anchors")
        deepest = int(setting.text) if setting.text.isdigit() else 6 if setting.is_computed else 0

        def slugs(titles: Sequence[Title]) -> list[str]:
            slugger = Slugger(myst_slug)
            have_one = (title.level <= deepest and not title.typed and myst_slug(title.bare) for title in titles)
            return [slugger(title.bare) if has_one else "" for title, has_one in zip(titles, have_one, strict=True)]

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
        return routes.without_index(routes.of(paths.without_suffix(paths.below(source, self._source_folder)) + ".html"))

    @cached_property
    def routing(self) -> Routing:
        return Routing(
            self._page_route,
            may_generate=any(
                re.search("auto(?:summary|doc2|api)|apidoc|gallery|exhale", name) for name in self._extensions
            ),
            generates=lambda route: route.startswith("/_") or routes.key(route)[1:] in BUILT_IN_PAGES,
            is_spelling=lambda written, route: True,  # which builder is used is said on the command line
        )

    def _may_be_made(self, place: str) -> bool:
        if paths.name(place) in BUILT_IN_PAGES or (
            self.routing.may_generate and not self.snapshot.exists(paths.parent(place))
        ):
            return True
        stem = re.sub(r"\.(?:rst|md|ipynb)\Z", "", paths.name(place))
        beside = self.snapshot.by_folder.get(paths.parent(place), ()) if self.labels.has_unknown_maker else ()
        if any(name.startswith(f"{stem}.") and not name.endswith(_SUFFIXES) for name in beside):
            return True  # an extension may build a document from a script, say
        return any(self.state.is_ignored(place + suffix) for suffix in _SUFFIXES)

    @cached_property
    def _rediraffe_files(self) -> list[str]:
        """The redirects may be in a file of their own."""
        name = self.settings.at("rediraffe_redirects").text_or("")
        path = paths.join(self._source_folder, name)
        return [path] if path and path.endswith(".txt") and self.snapshot.is_file(path) else []

    @cached_property
    def _rediraffe(self) -> Value:
        in_files = (self.literals(path).root for path in self._rediraffe_files)
        return next(in_files, self.settings.at("rediraffe_redirects"))

    def own_files(self) -> Iterable[str]:
        return [self.settings_path, *self._rediraffe_files]

    def _document_route(self, name: str) -> str | None:
        return self._page_route(
            paths.child(self._source_folder, name if name.endswith(self._suffixes + _SUFFIXES) else f"{name}.rst")
        )

    @cached_property
    def _is_dirhtml(self) -> bool:
        """Nothing but the destinations of sphinx-reredirects shows which builder is used."""
        ends = [one.text.partition("#")[0] for one in self.settings.at("redirects").entries() if "//" not in one.text]
        return any(end.endswith("/") for end in ends) and not any(end.endswith(".html") for end in ends)

    def _as_built(self, route: str) -> str:
        return routes.as_folder(routes.key(route)) if self._is_dirhtml else routes.with_index(route)

    def _followed_from(self, rule: Rule) -> str:
        return self._as_built(routes.of(f"{rule.source.text}.html"))

    @cached_property
    def _reredirects(self) -> Table:
        def spell(move: Move) -> tuple[str, str]:
            old, new = map(self._as_built, move[:2])
            return paths.without_suffix(move.old_name), routes.relative(new, old, "")

        def end_of(rule: Rule) -> str:
            end = rule.destination.text
            return end if is_external(end) else routes.follow(self._followed_from(rule), end)[0]

        name, is_on = "`redirects` (sphinx-reredirects)", "sphinx_reredirects" in self._extensions
        return Table(
            self.settings_path, name, ("redirects",), spell, self._document_route, end_of, is_on=is_on, wins=always
        )

    def redirect_tables(self, page: str) -> Iterator[Table]:
        yield self._reredirects
        if "sphinxext.rediraffe" in self._extensions:
            keys = ("rediraffe_redirects",)
            table = Table(self.settings_path, "`rediraffe_redirects`", keys, by_names, self._document_route)
            if file := self.settings.at(*keys).text_or(""):
                table = table._replace(path=paths.join(self._source_folder, file) or "", name="its lines", keys=())
            yield table

    def own_redirects(self) -> Iterator[Redirect]:
        for entry in self._rediraffe.entries():
            yield Redirect(self._document_route(entry.key) or "", self._document_route(entry.text) or "")
        yield from self._reredirects.redirects(self.settings)

    def has_unread_redirects(self) -> bool:
        return self._rediraffe.kind == TEXT or self.settings.at("redirects").is_computed

    # References

    @cached_property
    def labels(self) -> Labels:
        return Labels(self, self._extensions)

    @cached_property
    def linking(self) -> Linking:
        return Linking(schemes=("project:", "path:"), label_way=self.labels, labels_in=self.labels.in_file)

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        if form == forms.REF_ROLE:
            return [self.labels]
        # nbsphinx turns a link to a document's file into one to its page.
        if form == forms.HYPERLINK and "nbsphinx" in self._extensions and name.endswith(self._suffixes):
            form = forms.MARKDOWN
        if form == forms.HYPERLINK:
            return page_ways(self, path, name)
        if form in (forms.HTML_HREF, forms.HTML_SRC):
            return [*page_ways(self, path, name), FileWay(self, "page", paths.parent(path))]
        scheme = next((scheme for scheme in self.linking.schemes if name.startswith(scheme)), "")
        is_rooted = name.removeprefix(scheme).startswith("/")
        folder, prefix = (self._source_folder, f"{scheme}/") if is_rooted else (paths.parent(path), scheme)
        if form == forms.MYST_INCLUDE and not path.endswith(".md"):
            return [FileWay(self, "file", folder, prefix).doubting(self._may_be_written)]
        if form not in (forms.MARKDOWN, forms.DOC_ROLE, forms.ANY_ROLE, forms.TOCTREE):
            return [(AnyImageWay if name.endswith(".*") else FileWay)(self, "file", folder, prefix)]
        suffixes = tuple(dict.fromkeys([*self._suffixes, *_SUFFIXES]))  # a parser that we don't know may build them
        if form == forms.MARKDOWN:
            return self._markdown_ways(path, name, FileWay(self, "document", folder, prefix, suffixes), bool(scheme))
        if form == forms.TOCTREE and WILDCARD.search(name):
            return [GlobWay(self, "pattern", folder, prefix, suffixes).doubting()]
        document = DocumentWay(self, folder, prefix, suffixes, takes_suffix=form == forms.TOCTREE)
        if form == forms.ANY_ROLE:
            return [document.doubting(), self.labels]
        may_be_elsewhere = form == forms.DOC_ROLE and self.settings.at("intersphinx_disabled_reftypes").is_set
        return [document.doubting() if may_be_elsewhere else document.doubting(self._may_be_made)]

    def _may_be_written(self, place: str) -> bool:
        """An extension may write a file for the length of the build. One that is nearly another's name is a typo."""
        name, beside = paths.name(place), self.snapshot.by_folder.get(paths.parent(place), ())
        return self.labels.has_unknown_maker and not (self.snapshot.named(name) or is_typo(name, beside))

    def _markdown_ways(self, path: str, name: str, document: Way, has_scheme: bool) -> list[Way]:
        urls = page_ways(self, path, name)
        if name.endswith((".html", "/")):
            return urls
        if name.endswith(_SUFFIXES) or name.startswith((".", "/")) or has_scheme:
            return [document.doubting(self._may_be_made), *urls]

        def is_unproven(place: str) -> bool:
            if self.labels.is_typo(name) or is_typo(
                paths.name(place), map(paths.stem, self.snapshot.under(paths.parent(place)))
            ):
                return False
            return self._may_be_made(place) or self._may_name_code(name) or self.labels.explain(name).doubt is not None

        return [document.doubting(is_unproven), self.labels, *urls]

    def _may_name_code(self, name: str) -> bool:
        """A Markdown link may, which `:ref:` may not."""
        return "." in name or any("auto" in extension for extension in self._extensions)

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(self._entries)

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
        rediraffe = (root if path in self._rediraffe_files else root.at("rediraffe_redirects")).entries()
        sources = {entry.key for entry in rediraffe}
        for entry in rediraffe:
            if entry.text not in sources:
                yield Entry(entry, forms.TOCTREE, is_sure=False)
        for rule in self._reredirects.rules(root):
            yield Entry(rule.destination, RELATIVE_ENTRY, self._followed_from(rule))


def _texts_in(setting: Value) -> list[str]:
    return [value.text for value in setting.walk() if value.kind == TEXT]
