"""Whether a route with no file and no redirect is surely dead."""

import re

from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.site import Site
from ascribe_hooks.text.typos import is_typo


def is_surely_dead(site: Site, route: str, is_relative: bool) -> bool:
    routing = site.routing
    if not routing.is_known or routing.generates(route) or _may_be_built(site, route):
        return False
    if routes.is_asset(route):
        return is_relative or _is_beside_its_kind(site, route)
    key, pages, children = routes.key(route), site.routes.pages, site.routes.children
    if not key or key in pages:
        return False  # some hosts take any spelling
    if key in children:
        return not routing.may_generate  # a folder of pages with none of its own
    missing = key
    while missing and paths.parent(missing) not in children:
        missing = paths.parent(missing)
    folder, _, name = missing.rpartition("/")
    beside = children.get(folder, ())
    is_beside_pages = missing == key and any(f"{folder}/{other}" in pages for other in beside)
    if missing != key and re.fullmatch(r"v?\d[\w.-]*|next|latest|stable|dev|main|master", name):
        return False  # another version, built from another branch
    if folder and (is_beside_pages or not routing.may_generate):
        return True
    if is_relative and (missing in pages or (is_beside_pages and routing.checks_links)):
        return True
    # Anything may be published beside a site, so at the top only a typo is proof.
    rest = key[len(missing) :]
    return is_typo(name, (real for real in beside if f"{folder}/{real}{rest}" in pages))


def _may_be_built(site: Site, route: str) -> bool:
    """Whether its file would lie in a submodule, or where git ignores what a build puts."""

    def is_unseen(place: str) -> bool:
        return site.snapshot.locate(place) is None or site.state.is_ignored(place)

    if routes.is_asset(route):
        return any(map(is_unseen, site.routes.places(route)))
    # A folder of assets that is unseen as a whole, such as a theme's, is no reason to expect a page.
    whole = tuple(f"{one.folder}/" for one in site.files.served if is_unseen(paths.child(one.folder, "any")))
    places = [place for place in site.routes.places(route) if not place.startswith(whole)]
    return any(map(is_unseen, places + _page_places(site, route)))


def _page_places(site: Site, route: str) -> list[str]:
    """Where a page with this route would be, going by the pages nearest to it."""
    key, children, places = routes.key(route), site.routes.children, []
    folder = next((folder for folder in paths.ancestors(key) if folder in children), "")
    for name in sorted(children.get(folder, ())):
        for source in site.routes.pages.get(f"{folder}/{name}", ())[:1]:
            holder = paths.parent(paths.parent(source) if paths.is_index(source) else source)
            place = paths.child(holder, key[len(folder) + 1 :])
            places += [place, f"{place}.md"]
    return list(dict.fromkeys(places))


def _is_beside_its_kind(site: Site, route: str) -> bool:
    """An image is missing from a folder of images; a feed or a sitemap may be generated."""
    kind = routes.kind_of_asset(route)
    if kind == ".md":
        return paths.parent(route) in site.routes.children
    folders = map(paths.parent, site.routes.places(route))
    names = (name for folder in folders for name in site.snapshot.by_folder.get(folder, ()))
    return kind not in (".xml", ".txt", ".json") and any(routes.kind_of_asset(name) == kind for name in names)
