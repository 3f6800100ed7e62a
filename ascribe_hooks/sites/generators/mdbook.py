"""mdBook."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.literals.value import Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files
from ascribe_hooks.sites.heading_ids import HeadingIds, as_written, with_smart_dashes
from ascribe_hooks.sites.redirects import Move, Rule, Table, always
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import HOST_ENTRY, RELATIVE_ENTRY, Address, Entry, Navigation, Site
from ascribe_hooks.sites.ways import MarkdownRouteWay, OutsideWay, page_ways
from ascribe_hooks.text.destinations import is_external
from ascribe_hooks.text.slugs import Slugger, mdbook_slug

_DIALECT = Dialect(mdbook=True, attribute_lists=True)
_REDIRECTS = ("output", "html", "redirect")


def _spelled(move: Move) -> tuple[str, str]:
    return routes.with_index(move.old_route), routes.relative(routes.with_index(move.new_route), move.old_route, "")


def _end_of(rule: Rule) -> str:
    path, mark, fragment = rule.destination.text.partition("#")
    return (path if is_external(path) else routes.follow(routes.of(rule.source.text), path)[0]) + mark + fragment


class _ChapterLink(MarkdownRouteWay):
    """All that mdBook does to a link is turn `.md` into `.html`, so a README is linked to as `index.md`."""

    def explain(self, name: str) -> Resolution:
        resolution = super().explain(name)
        if not (resolution.dangling and name.endswith(".md")) or self.route(name)[1]:
            return resolution
        place = paths.without_suffix(resolution.target.path) + ".md"
        return self.unverifiable(place) if self.site.state.is_ignored(place) else self.missing(place)

    def names(self, target: Target, old: str) -> Iterator[str]:
        if target.path in self.snapshot:
            yield from super().names(target, old)


class MdBook(Site):
    generator = "mdbook"

    @cached_property
    def _html(self) -> Value:
        return self.settings.at("output", "html")

    @cached_property
    def address(self) -> Address:
        host, base, repository = (self._html.at(key).text_or("") for key in ("cname", "site-url", "git-repository-url"))
        return Address.at(f"https://{host}{routes.base_of(base)}" if host else base, repository)

    @cached_property
    def files(self) -> Files:
        folder = self.inside(self.settings.at("book", "src").text_or(self.default_folder("src")))
        return Files(self.snapshot, [folder], (".md",))

    @cached_property
    def _summary(self) -> str:
        return paths.child(self.files.folders[0], "SUMMARY.md")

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

    def _page_route(self, source: str) -> str | None:
        inner = paths.below(source, self.files.folders[0])
        if source == self._summary:
            return None
        has_index = self.settings.at("build", "use-default-preprocessors").is_on(True) or (
            self.settings.at("preprocessor", "index").is_set
        )
        if paths.name(inner) == "index.md" or (has_index and paths.stem(inner).lower() == "readme"):
            return routes.of(paths.parent(inner), "/")
        return routes.of(inner.removesuffix(".md") + ".html")

    @cached_property
    def routing(self) -> Routing:
        return Routing(
            self._page_route,
            may_generate=self.settings.at("preprocessor").is_set,
            generates=lambda route: routes.key(route) in ("", "/print", "/toc"),
        )

    def redirect_tables(self, page: str) -> Iterator[Table]:
        yield Table(self.settings_path, "`[output.html.redirect]`", _REDIRECTS, _spelled, end_of=_end_of, wins=always)

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        if form == forms.MDBOOK_INCLUDE or path == self._summary:
            return [FileWay(self, "page", paths.parent(path), folders=True)]
        ways = page_ways(self, path, name, _ChapterLink)
        if routes.is_asset(name) and not name.startswith("/") and not name.endswith(".md"):
            return [FileWay(self, "page", paths.parent(path)), *ways]
        return ways if self.routes.route_of(path) else [OutsideWay(self, path, name)]

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(self._entries)

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
        for entry in root.at(*_REDIRECTS).entries():
            if entry.text.startswith("/"):
                yield Entry(entry, HOST_ENTRY)
            else:
                yield Entry(entry, RELATIVE_ENTRY, routes.of(entry.key.partition("#")[0]))
