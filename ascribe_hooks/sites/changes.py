"""What a change does to the sites."""

from collections.abc import Hashable
from functools import lru_cache
from typing import TYPE_CHECKING

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.state import State
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.recognition import notes, site_of, sites_of

if TYPE_CHECKING:
    from ascribe_hooks.formats.literals.value import Value
    from ascribe_hooks.sites.site import Site

SETTINGS_ENDINGS = (".yml", ".yaml", ".toml", ".json", ".py", ".txt", "js", "ts", "_redirects", "CNAME")


def _meaning(value: "Value", left_out: tuple[str, ...]) -> Hashable:
    children = (child for child in value.children if child.key not in left_out)
    return value.kind, value.key, value.text, tuple(_meaning(child, left_out) for child in children)


def _reading(state: State, changed: set[str]) -> Hashable:
    """Whatever decides how the sites are read, as far as the changed files bear on it."""

    def of(site: "Site") -> Hashable:
        files = sorted(changed.intersection(site.settings_files()))
        return site.generator, site.root, *(_meaning(site.literals(path).root, site.navigation.keys) for path in files)

    return frozenset(map(of, sites_of(state)))


@lru_cache(maxsize=4)
def alters_sites(change: Change) -> bool:
    """Whether any route or id may differ. Settings that have just been broken tell us nothing new."""
    changed = {path for path in change.paths if path.endswith(SETTINGS_ENDINGS)}
    if not (changed or change.added or change.removed):
        return False
    is_altered = _reading(change.before, changed) != _reading(change.after, changed)
    return is_altered and len(notes(change.after)) <= len(notes(change.before))


def counterpart(site: "Site", state: State) -> "Site | None":
    """The same site in another state, even if its folder has moved."""
    alike = [other for other in sites_of(state) if other.generator == site.generator]
    same = [other for other in alike if other.root == site.root]
    return next(iter(same), alike[0] if len(alike) == 1 and site.settings_path not in state.snapshot else None)


def with_new_settings(change: Change) -> set[str]:
    """The edited sources whose frontmatter may give them another route, id or redirect."""
    found = set[str]()
    for path in change.edited if sites_of(change.before) else ():
        old, new = site_of(change.before, path), site_of(change.after, path)
        if old and new and new.routing.reads_frontmatter and new.files.is_source(path):
            found.update([path] if old.page_settings(path) != new.page_settings(path) else ())
    return found


@lru_cache(maxsize=4)
def rerouted(change: Change) -> set[str]:
    """The old paths of the pages whose route is gone or different."""
    found, touched = set(), change.removed | with_new_settings(change)
    # An index takes its folder's route from a README, and may turn the pages beside it into its resources.
    indexed = {paths.parent(path) for path in change.added | change.removed if paths.stem(path) == "index"}
    for old in sites_of(change.before):
        new = counterpart(old, change.after)
        beside = (
            path for folder in indexed if old.files.claim(folder) is not None for path in old.snapshot.under(folder)
        )
        for page in old.files.sources if alters_sites(change) else filter(old.files.is_source, {*touched, *beside}):
            now = new.routes.route_of(page) if new and page in new.snapshot else None
            if old.routes.route_of(page) not in (None, now):
                found.add(page)
    return found


@lru_cache(maxsize=4)
def new_pages_at_redirects(change: Change) -> list[tuple["Site", str, str]]:
    """Each with its site, and its route, which had no page and is the source of a redirect."""
    found = []
    for page in sorted(change.new_pages | rerouted(change)) if sites_of(change.after) else ():
        site = site_of(change.after, page) if change.after.has_page(page) else None
        if site and (route := site.routes.route_of(page)) and site.redirects.destination_of(route) is not None:
            old = counterpart(site, change.before)
            if old and routes.key(route) not in old.routes.pages:
                found.append((site, page, route))
    return found


def is_redirected_in(state: State, path: str, page: str) -> bool:
    """Whether a file holds the settings of a site that redirects a page's route, and so has to name that page."""
    sites = (site for site in sites_of(state) if path in site.own_files())
    return any((route := site.routes.route_of(page)) and site.redirects.end_of(route) for site in sites)
