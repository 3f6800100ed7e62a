"""Mintlify and GitBook. Their services build the site, so it is read as any other is, but for its redirects."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.state import State
from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.generators.cautious import Cautious
from ascribe_hooks.sites.redirects import (
    SOURCE_DESTINATION,
    Move,
    Redirect,
    Table,
    host_redirects,
    host_routes,
)
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import Entry, Navigation
from ascribe_hooks.text.destinations import percent_decode

_DESTINATION = "redirect-to"


class Mintlify(Cautious):
    generator = "mintlify"

    @cached_property
    def routing(self) -> Routing:
        listed = {routes.key(routes.of(value.text)) for value in self.settings.at("navigation").walk() if value.text}
        return super().routing._replace(is_draft=lambda page: routes.key(self._page_route(page) or "") not in listed)

    def redirect_tables(self, page: str) -> Iterator[Table]:
        def spell(move: Move) -> tuple[str, str]:
            return routes.without_slash(move.old_route), routes.without_slash(move.new_route)

        yield Table(self.settings_path, "`redirects`", ("redirects",), spell, fields=SOURCE_DESTINATION)

    def own_redirects(self) -> Iterator[Redirect]:
        return (Redirect(source, end.text) for source, end in host_redirects(self.settings))

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(
            lambda path, root: (Entry(end, _DESTINATION, is_sure=False) for end in host_routes(root)),
            keys=("navigation",),
        )


class GitBook(Cautious):
    generator = "gitbook"

    @cached_property
    def _top(self) -> str:
        return self.inside(self.settings.at("root").text_or(""))

    @cached_property
    def routing(self) -> Routing:
        summary = paths.child(self._top, self.settings.at("structure", "summary").text_or("SUMMARY.md"))

        def is_unlisted(page: str) -> bool:
            return paths.below(page, self._top) not in percent_decode(self.state.file(summary).text)

        return super().routing._replace(is_draft=is_unlisted)

    def redirect_tables(self, page: str) -> Iterator[Table]:
        top = paths.below(self._top, self.root)
        yield Table(
            self.settings_path,
            "`redirects`",
            ("redirects",),
            lambda move: (paths.below(move.old_route.strip("/"), top), paths.below(move.new_name, top)),
            lambda source: routes.of(top, source),
            lambda rule: self._page_route(paths.join(self._top, rule.destination.text) or ""),
        )

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(lambda path, root: (Entry(end, _DESTINATION) for end in root.at("redirects").entries()))

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        return [FileWay(self, "top", self._top).doubting()] if form == _DESTINATION else super().ways(path, name, form)


def other_site(state: State, root: str) -> Cautious:
    """For a folder with the mark of no generator that we know well."""
    for name, model in (("docs.json", Mintlify), ("mint.json", Mintlify), (".gitbook.yaml", GitBook)):
        if (path := paths.child(root, name)) in state.snapshot:
            site = model(state, root)
            site.settings_path = path
            return site
    return Cautious(state, root)
