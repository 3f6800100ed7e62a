"""Where in the sites a change may have altered a reference, beyond its lost files and reshaped pages."""

import re
from collections.abc import Hashable, Iterator
from functools import lru_cache

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.glance_search import mentioning
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Search
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Resolution
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.changes import alters_sites, counterpart, rerouted, with_new_settings
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.recognition import site_of, sites_of
from ascribe_hooks.text.destinations import fold

_TEXT_SUFFIXES = (".html", ".htm", ".txt", ".inc", ".liquid", ".njk")


def has_built_pages(state: State) -> bool:
    """An MDX page is built by some site, even if we find none."""
    return bool(sites_of(state) or state.snapshot.containing(".mdx\0"))


def may_hold_headings(path: str) -> bool:
    """Any other file is included as code."""
    return is_page(path) or path.endswith(_TEXT_SUFFIXES)


@lru_cache(maxsize=4)
def search_in_sites(change: Change) -> Search:
    before, after = change.before, change.after
    if alters_sites(change) or _alters_conclusions(change) or _loses_page_maker(change):
        return Search(everything=True)
    if not has_built_pages(before):
        return Search()
    targets = with_new_settings(change) | rerouted(change)
    for old in sites_of(before):
        # Labels also come from files outside a site's folders, through includes and docstrings.
        had, has = old.linking.labels_in, (counterpart(old, after) or old).linking.labels_in
        targets.update(path for path in change.edited if not had(path) <= has(path))
    # Finding who includes a file means a glance at every page, so that is asked last.
    thinned = (path for path in change.edited if sites_of(before) and _may_bring_less(change, path))
    reshaped = _losing_ids(change) | {path for path in thinned if before.shared(PageOutlines).built.hosts(path)}
    files = mentioning(after, _lost_words(change))
    for path in filter(may_hold_headings, reshaped | change.reshaped_pages | change.removed | targets):
        for state in (before, after):
            if state.snapshot.is_file(path):
                built, site = state.shared(PageOutlines).built, site_of(state, path)
                files.update(built.hosts(path), built.page(site, path).files if site and is_page(path) else ())
    return Search(targets, reshaped, files)


def may_have_held(change: Change, missed: Resolution) -> bool:
    """For a link whose target we couldn't see before a change: whether that takes away what may have made it."""
    return _takes_a_maker_away(change) or routes.key(missed.target.path) in _places_of_lost_routes(change)


@lru_cache(maxsize=4)
def _takes_a_maker_away(change: Change) -> bool:
    old, new = ({(site.generator, site.root) for site in sites_of(state)} for state in (change.before, change.after))
    if old != new or not has_built_pages(change.before):
        return False
    return search_in_sites(change).everything or bool(_lost_words(change) or _losing_ids(change))


@lru_cache(maxsize=4)
def _places_of_lost_routes(change: Change) -> set[str]:
    """Where any spelling of those routes is looked for. Some hosts serve them all."""
    lost = ((site, site.routes.route_of(page)) for page in rerouted(change) for site in sites_of(change.before))
    return {paths.child(site.files.folders[0], routes.key(route)[1:]) for site, route in lost if route}


def _alters_conclusions(change: Change) -> bool:
    """Whether a site's records differ, whichever files they are drawn from: a plugin's folder, say, or a CNAME."""
    changed = change.paths.difference(change.edited_pages)

    def conclusions(state: State) -> Iterator[Hashable]:
        for site in sites_of(state):
            files, routing = site.files, site.routing
            yield site.root, site.url, site.address.base, *files.folders, *files.served, *sorted(routing.locales)
            yield site.root, routing.is_known, routing.may_generate, site.ids.is_known, *site.ids.templates
            yield from ((path, state.file(path).data) for path in changed.intersection(routing.scripts))

    return bool(changed) and set(conclusions(change.before)) != set(conclusions(change.after))


def _loses_page_maker(change: Change) -> bool:
    """A source with no route that we can tell, such as `[name].md`, may stand for many pages."""
    gone = change.removed | with_new_settings(change)
    sources = ((site, path) for site in sites_of(change.before) for path in gone if site.files.is_source(path))
    return any(site.routes.route_of(path) is None and not paths.name(path).startswith("_") for site, path in sources)


@lru_cache(maxsize=4)
def _lost_words(change: Change) -> set[str]:
    """A sidebar may make a page, and a template an id. A link to either holds a word that the file has lost."""
    changed, lost = change.paths.difference(change.added, change.edited_pages), set[str]()
    for old in sites_of(change.before) if changed else ():
        new = counterpart(old, change.after) or old
        for path in changed.intersection((old.navigation.files or old.own_files)()):
            was, now = ({value.text for value in site.literals(path).root.walk()} for site in (old, new))
            lost.update(
                max(re.findall(r"[^\W_]+", paths.name(text.rstrip("/"))), key=len, default="") for text in was - now
            )
        if not changed.isdisjoint(old.ids.templates):
            was, now = (site.state.shared(PageOutlines).built.template_ids(site) for site in (old, new))
            lost |= was - now
    return set(map(fold, lost)) - {""}


@lru_cache(maxsize=4)
def _losing_ids(change: Change) -> set[str]:
    """The pages that may have lost an id that no heading or anchor of their own gave."""
    edited = (page for page in change.edited_pages if site_of(change.before, page))
    return {page for page in edited if _loses_included_ids(change, page)} | _using_plainer_components(change)


def _loses_included_ids(change: Change, page: str) -> bool:
    old, new = (state.page(state.file(page)) for state in (change.before, change.after))
    old_includes, new_includes = (
        [
            *(one.text for one in facts.references if one.kind == "include"),
            *((one.part, one.as_code, bool(one.line)) for one in facts.includes),
        ]
        for facts in (old, new)
    )
    return old_includes != new_includes or not set(old.unseen) <= set(new.unseen)


def _using_plainer_components(change: Change) -> set[str]:
    """The pages with a component or a shortcode that may have made ids, and now plainly makes none."""
    from ascribe_hooks.sites.built_pages import COMPONENT_SUFFIXES, may_make_ids

    before, after = change.before, change.after
    dialects = (site.dialect("page.mdx") for site in sites_of(after))
    if sites_of(after) and not any(one and (one.mdx or one.vitepress or one.shortcodes) for one in dialects):
        return set()
    names = {paths.stem(path) for path in change.paths if path.endswith(COMPONENT_SUFFIXES)}
    plainer = {name for name in names if not may_make_ids(after, name) and may_make_ids(before, name)}
    pages = (page for page in after.snapshot.files_holding(plainer) if is_page(page) and site_of(after, page))
    return {page for page in pages if any(one.name in plainer for one in after.page(after.file(page)).unseen)}


def _may_bring_less(change: Change, path: str) -> bool:
    """Whether an include of the file, or of a part of it, may have lost a heading that the file's own facts keep."""
    before, after = change.before, change.after
    if not all(state.has_page(path) and site_of(state, path) for state in (before, after)):
        return may_hold_headings(path)  # it is read as its host is, so its own facts tell nothing
    pages = (state.page(state.file(path)) for state in (before, after))
    old, new = ([*(one.line for one in page.titles), *(one.line for one in page.includes)] for page in pages)
    dialects = (site.dialect("page.md") for site in sites_of(before))
    return old != new and any(dialect and dialect.includes_parts for dialect in dialects)
