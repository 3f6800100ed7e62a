"""What a change does to the sites."""

from collections.abc import Hashable
from functools import lru_cache
from typing import TYPE_CHECKING

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Search
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.recognition import notes, site_of, sites_of

if TYPE_CHECKING:
    from ascribe_hooks.formats.literals.value import Value
    from ascribe_hooks.sites.site import Site

SETTINGS_ENDINGS = (".yml", ".yaml", ".toml", ".json", ".py", ".rst", "js", "ts", "_redirects", "CNAME")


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


def _with_new_settings(change: Change) -> set[str]:
    """The edited pages whose frontmatter may give them another route, id or redirect."""
    found = set()
    for page in change.edited_pages:
        old, new = site_of(change.before, page), site_of(change.after, page)
        if old and new and new.routing.reads_frontmatter and old.page_settings(page) != new.page_settings(page):
            found.add(page)
    return found


@lru_cache(maxsize=4)
def rerouted(change: Change) -> set[str]:
    """The old paths of the pages whose route is gone or different."""
    is_everything = alters_sites(change)
    if not (is_everything or change.removed or change.edited_pages):
        return set()
    found = set()
    for old in sites_of(change.before):
        new = counterpart(old, change.after)
        pages = (
            old.files.sources
            if is_everything
            else filter(old.files.is_source, change.removed | _with_new_settings(change))
        )
        for page in pages:
            now = new.routes.route_of(page) if new and page in new.snapshot else None
            if old.routes.route_of(page) not in (None, now):
                found.add(page)
    return found


@lru_cache(maxsize=4)
def search_in_sites(change: Change) -> Search:
    """What to search for beyond the files that are lost and the pages that are reshaped."""
    if alters_sites(change):
        return Search(everything=True)
    before, after = change.before, change.after
    edited = [page for page in change.edited_pages if site_of(before, page)]
    reshaped = {page for page in edited if _loses_included_ids(change, page)}
    targets = _with_new_settings(change)
    for path in (*edited, *(path for path in change.edited if path.endswith(".rst"))):
        old, new = site_of(before, path), site_of(after, path)
        if old and new and not old.linking.labels_in(path) <= new.linking.labels_in(path):
            targets.add(path)
    files = set[str]()
    for page in filter(is_page, reshaped | change.reshaped_pages | change.removed | targets):
        for state in (before, after):
            if sites_of(state) and state.has_page(page):
                built, site = state.shared(PageOutlines).built, site_of(state, page)
                files.update(built.hosts(page), built.page(site, page).files if site else ())
    return Search(targets, reshaped, files)


def _loses_included_ids(change: Change, page: str) -> bool:
    old, new = (state.page(state.file(page)) for state in (change.before, change.after))
    old_includes, new_includes = (
        [
            *(one.text for one in facts.references if one.kind == "include"),
            *((one.part, bool(one.line)) for one in facts.includes),
        ]
        for facts in (old, new)
    )
    return old_includes != new_includes or not set(old.unseen) <= set(new.unseen)
