"""mdBook."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.formats.literals.value import Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.heading_ids import HeadingIds, as_written, with_smart_dashes
from ascribe_hooks.sites.redirects import Redirect
from ascribe_hooks.sites.site import HOST_ENTRY, Entry, Site
from ascribe_hooks.sites.ways import FileWay, OutsideWay, RouteWay, Way, page_ways
from ascribe_hooks.text.destinations import is_external
from ascribe_hooks.text.slugs import Slugger, mdbook_slug

_DIALECT = Dialect(mdbook=True, attribute_lists=True)
_RELATIVE_ENTRY = "redirect-from"


class _ChapterLink(RouteWay):
    """All that mdBook does to a link is turn `.md` into `.html`, so a README is linked to as `index.md`."""

    def route_named(self, name: str) -> str:
        return name.removesuffix(".md") + ".html" if name.endswith(".md") else name

    def explain(self, name: str) -> Resolution:
        resolution = super().explain(name)
        if not (resolution.dangling and name.endswith(".md")) or self.route(name)[1]:
            return resolution
        place = routes.without_suffix(resolution.target.path) + ".md"
        return self.unverifiable(place) if self.site.state.is_ignored(place) else self.missing(place)

    def styled(self, route: str, old: str) -> str:
        if not old.endswith((".md", ".html")):
            return super().styled(route, old)
        return routes.key(route) + ("/index" if route.endswith("/") else "") + paths.suffix(old)

    def names(self, target: Target, old: str) -> Iterator[str]:
        if target.path in self.snapshot:
            yield from super().names(target, old)


class MdBook(Site):
    generator = "mdbook"
    source_suffixes = (".md",)
    reads_frontmatter = False

    @cached_property
    def _html(self) -> Value:
        return self.settings.at("output", "html")

    def address(self) -> str:
        host, base = self._html.at("cname").text_or(""), self._html.at("site-url").text_or("")
        return f"https://{host}{routes.base_of(base)}" if host else base

    @property
    def repository_url(self) -> str | None:
        return self._html.at("git-repository-url").text_or("") or None

    @cached_property
    def folders(self) -> Sequence[str]:
        return [self.inside(self.settings.at("book", "src").text_or(self.default_folder("src")))]

    @cached_property
    def _summary(self) -> str:
        return paths.child(self.folders[0], "SUMMARY.md")

    def dialect(self, page: str) -> Dialect:
        return _DIALECT

    @cached_property
    def ids(self) -> HeadingIds:
        setting = self._html.at("smart-punctuation")
        # Smart punctuation is on by default only since 0.5, and the settings don't say which version builds the book.
        plain = HeadingIds(mdbook_slug, Slugger)
        return plain._replace(
            prose=with_smart_dashes if setting.is_on(True) else as_written,
            also=() if setting.is_set else (plain.of,),
        )

    def page_route(self, source: str) -> str | None:
        inner = paths.below(source, self.folders[0])
        if source == self._summary:
            return None
        has_index = self.settings.at("build", "use-default-preprocessors").is_on(True) or (
            self.settings.at("preprocessor", "index").is_set
        )
        if paths.name(inner) == "index.md" or (has_index and paths.stem(inner).lower() == "readme"):
            return routes.of(paths.parent(inner), "/")
        return routes.of(inner.removesuffix(".md") + ".html")

    @property
    def may_generate(self) -> bool:
        return self.settings.at("preprocessor").is_set

    def generates(self, route: str) -> bool:
        return routes.key(route) in ("", "/print", "/toc")

    def _redirect_table(self, settings: Value) -> Sequence[Value]:
        return settings.at("output", "html", "redirect").entries()

    def own_redirects(self) -> Iterable[Redirect]:
        for entry in self._redirect_table(self.settings):
            source = routes.of(entry.key)
            path, mark, fragment = entry.text.partition("#")
            yield Redirect(
                source, entry.text if is_external(path) else routes.follow(source, path)[0] + mark + fragment
            )

    def redirect_advice(self, old: Site, old_page: str, new_page: str) -> str:
        source, destination = (
            f"{route}index.html" if route.endswith("/") else route
            for route in (old.route_of(old_page) or "", self.route_of(new_page) or "")
        )
        entry = f'"{source}" = "{routes.relative(destination, source, "")}"'
        return f"in {self.settings_path}, add `{entry}` under `[output.html.redirect]`"

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        if form.startswith(_RELATIVE_ENTRY):
            return [RouteWay(self, "route", form.partition(" ")[2])]
        if form == forms.MDBOOK_INCLUDE or path == self._summary:
            return [FileWay(self, "page", paths.parent(path), folders=True)]
        ways = page_ways(self, path, name, _ChapterLink)
        if routes.is_asset(name) and not name.startswith("/") and not name.endswith(".md"):
            return [FileWay(self, "page", paths.parent(path)), *ways]
        return ways if self.route_of(path) else [OutsideWay(self, path, name)]

    def entries(self, path: str, root: Value) -> Iterator[Entry]:
        for entry in self._redirect_table(root):
            if entry.text.startswith("/"):
                yield Entry(entry, HOST_ENTRY)
            else:
                yield Entry(entry, _RELATIVE_ENTRY, routes.of(entry.key.partition("#")[0]))
