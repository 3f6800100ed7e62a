"""The redirects that a change calls for, and those that its new pages put in the way. Each table has one fix."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import Doubt, Fix, doubts_of
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.changes import counterpart, new_pages_at_redirects, rerouted
from ascribe_hooks.sites.recognition import site_of
from ascribe_hooks.sites.redirect_tables import HOSTED, table_for, tables_of
from ascribe_hooks.sites.redirect_writing import Pair, edits_for, rules_in
from ascribe_hooks.sites.redirects import Move, Rule, Table
from ascribe_hooks.sites.site import Site

LOST_RULE, HIDDEN_RULE = "route-moved", "page-redirected"


class LostRoute(NamedTuple):
    site: Site
    route: str
    old_page: str
    new_page: str | None
    table: Table
    pair: Pair  # for a page that is gone, only an example


class HiddenPage(NamedTuple):
    site: Site
    page: str
    table: Table
    rule: Rule
    wins: bool


class RedirectPlan:
    def __init__(self, change: Change, successor: Callable[[str], str | None]) -> None:
        self._change, self._successor, self._state = change, successor, change.after
        self._tables: dict[Site, Table] = {}
        self._rules: dict[tuple[Site, str, tuple[str, ...]], dict[str, list[Rule]]] = {}
        self._fixes: dict[tuple[Site, str], Fix | None] = {}

    @cached_property
    def lost(self) -> list[LostRoute]:
        return list(filter(None, map(self._lost_route, sorted(filter(is_page, rerouted(self._change))))))

    def _lost_route(self, page: str) -> LostRoute | None:
        old = site_of(self._change.before, page)
        new = counterpart(old, self._state) if old else None
        if not (old and new and _has_known_routes(old) and _has_known_routes(new)) or new.has_unread_redirects():
            return None
        route = old.routes.route_of(page)
        if route is None or _is_draft(old, page) or new.routes.file_at(route) or new.redirects.end_of(route):
            return None
        if not (new.url or new.redirects.all or new.generator in HOSTED):
            return None  # there is no sign that others link to it
        moved = self._successor(page)
        new_route = (
            new.routes.route_of(moved) if moved and not (new.routing.is_known and _is_draft(new, moved)) else None
        )
        if moved == page and new.files.is_source(page) and new.routes.route_of(page) is None:
            return None  # it has a route that we can't tell
        destination = moved if moved and new_route else paths.child(new.files.folders[0], "other-page.md")
        table = self._table(new, destination)
        names = _name_in(old, page), _name_in(new, destination)
        pair = table.spell(Move(route, new.routes.route_of(destination) or "/", *names))
        if (source := table.route_of(pair[0])) and source != route and new.redirects.end_of(source):
            return None  # one redirect serves every locale
        return LostRoute(new, route, page, moved if new_route else None, table, pair)

    def _table(self, site: Site, page: str) -> Table:
        if site not in self._tables:
            self._tables[site] = table_for(site, page)
        table = self._tables[site]
        return tables_of(site, page)[0] if table.is_in_page else table

    @cached_property
    def hidden(self) -> list[HiddenPage]:
        return [one for one in self._in_the_way if one.wins]

    @cached_property
    def _in_the_way(self) -> list[HiddenPage]:
        """The redirects from the route of a new page, whether or not they win."""
        found = []
        for site, page, route in new_pages_at_redirects(self._change):
            holder = site.routes.file_at(site.redirects.destination_of(route) or route) or page
            for table in tables_of(site, holder):
                rules = self._rules_by_route(site, table).get(routes.key(route), ()) if table.is_on else ()
                found += [
                    HiddenPage(site, page, table, rule, table.wins(rule, route))
                    for rule in rules
                    if not _is_draft(site, page)
                ]
        return found

    def _rules_by_route(self, site: Site, table: Table) -> dict[str, list[Rule]]:
        if (site, table.path, table.keys) not in self._rules:
            by_route = self._rules[site, table.path, table.keys] = {}
            for rule in rules_in(table, self._state.file(table.path).data):
                by_route.setdefault(routes.key(table.route_of(rule.source.text) or "?"), []).append(rule)
        return self._rules[site, table.path, table.keys]

    def fix_for(self, group: Sequence[LostRoute]) -> Fix | None:
        """For routes of one site. Where each page holds its own redirects, the fix edits them all."""
        tables = {one.table.path: one.table for one in group}.values()
        fixes = list(filter(None, (self.fix(group[0].site, table) for table in tables)))
        return fixes[0]._replace(edits=[edit for fix in fixes for edit in fix.edits]) if fixes else None

    def fix(self, site: Site, table: Table) -> Fix | None:
        if (site, table.path) not in self._fixes:
            self._fixes[site, table.path] = self._fix(site, table) if table.is_on else None
        return self._fixes[site, table.path]

    def _fix(self, site: Site, table: Table) -> Fix | None:
        data = self._state.file(table.path).data
        lost = self._to_write.get((site, table.path), [])
        added, dropped = dict(one.pair for one in reversed(lost)), set[str]()
        for one in self._in_the_way:
            is_here = (one.site, one.table.path, one.table.keys) == (site, table.path, table.keys)
            # One from another spelling of the route, such as `/a` for `/a/`, may be there to lead to the page.
            is_stale = one.wins or site.routes.file_at(_end_of(one)) != one.page or table.is_in_page
            if is_here and is_stale and not self._is_declined(one.page, HIDDEN_RULE):
                dropped.add(one.rule.source.text)
        for old, new in self._reaimed_aliases(site, table, lost):
            dropped.add(old)
            added[new] = ""
        edits = edits_for(table, data, sorted(added.items()), lambda rule: rule.source.text in dropped)
        unless_asked = (
            None if self._state.settings.redirects == "write" else Doubt.ADDS if added else Doubt.AUTHORS_WORDS
        )
        doubts = doubts_of(unless_asked, table.doubt, None if site.routing.is_known else Doubt.UNSEEN)
        reason = "a published route moved" if added else "a page has taken a redirected route"
        return Fix(edits, reason, doubts) if edits else None

    @cached_property
    def _to_write(self) -> dict[tuple[Site, str], list[LostRoute]]:
        found: dict[tuple[Site, str], list[LostRoute]] = {}
        for one in self.lost:
            source = one.table.route_of(one.pair[0])
            is_free = source and not one.site.routes.file_at(source)  # a name may stand for the page's new route
            if one.new_page and is_free and not self._is_declined(one.new_page, LOST_RULE):
                found.setdefault((one.site, one.table.path), []).append(one)
        return found

    def _reaimed_aliases(self, site: Site, table: Table, lost: list[LostRoute]) -> Iterator[tuple[str, str]]:
        """A relative alias means another route once its page has moved. Each with the text that keeps its meaning."""
        for one in lost if table.is_in_page else ():
            if old := site_of(self._change.before, one.old_page):
                old_table, here = tables_of(old, one.old_page)[0], site.routes.route_of(table.path) or "/"
                for alias in old.page_settings(one.old_page).texts(table.keys[0].lower()):
                    was = old_table.route_of(alias)
                    if was and was != table.route_of(alias) and not site.routes.file_at(was):
                        yield alias, table.spell(Move(was, here, "", ""))[0]

    def _is_declined(self, page: str, rule: str) -> bool:
        return is_suppressed(owner_of(self._state, page).suppressions(self._state.file(page)), rule, 1)


def _name_in(site: Site, page: str) -> str:
    """A page's path in the folder of pages, where another folder may be mounted."""
    mounts = (one for one in site.files.served if one.folder in site.files.folders and paths.within(page, one.folder))
    folder, route = next(mounts, (site.files.folders[0], "/"))
    return route[1:] + paths.below(page, folder)


def _has_known_routes(site: Site) -> bool:
    return site.routing.is_known or site.generator in HOSTED


def _is_draft(site: Site, page: str) -> bool:
    settings = site.page_settings(page)
    return settings.text("draft") == "true" or settings.text("published") == "false" or site.routing.is_draft(page)


def _end_of(hidden: HiddenPage) -> str:
    return hidden.table.route_of(hidden.rule.destination.text) or "/"


def leads_to_itself(site: Site, path: str, start: int, page: str) -> bool:
    """Whether the destination at an offset of a file is that of a redirect from the page's own route."""
    route = routes.key(site.routes.route_of(page) or "?")
    for table in tables_of(site, page) if site.redirects.destination_of(route or "/") else ():
        rules = table.rules(site.literals(path).root) if table.path == path else ()
        sources = [table.route_of(rule.source.text) or "" for rule in rules if rule.destination.start == start]
        if [*map(routes.key, sources)] == [route]:
            return True
    return False
