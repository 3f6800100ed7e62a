"""The published routes that a change takes away, with the redirect that each needs."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.changes import counterpart, rerouted
from ascribe_hooks.sites.recognition import site_of
from ascribe_hooks.sites.redirect_advice import redirect_advice
from ascribe_hooks.sites.site import Site


class _LostRoute(NamedTuple):
    old: Site
    new: Site
    route: str
    old_page: str
    new_page: str | None


def _is_public(old: Site, new: Site, page: str) -> bool:
    """Whether there is any sign that others link to a page."""
    settings = old.page_settings(page)
    is_draft = settings.text("draft") == "true" or settings.text("published") == "false" or old.routing.is_draft(page)
    return not is_draft and bool(new.url or new.redirects.all)


def _lost_routes(change: Change) -> Iterator[_LostRoute]:
    for page in sorted(filter(is_page, rerouted(change))):
        old = site_of(change.before, page)
        new = counterpart(old, change.after) if old else None
        if not (old and new and old.routing.is_known and new.routing.is_known) or new.own_redirects.has_unread:
            continue
        route = old.routes.route_of(page)
        if route is None or not _is_public(old, new, page) or new.routes.file_at(route) or new.redirects.end_of(route):
            continue
        moved = change.new_path(page)
        if moved and new.files.is_source(moved) and new.routes.route_of(moved) is None and page in new.snapshot:
            continue  # it has a route that we can't tell
        yield _LostRoute(old, new, route, page, moved if moved and new.routes.route_of(moved) else None)


def problems(collection: Collection, change: Change) -> Iterator[Problem]:
    groups = defaultdict(list)
    for lost in _lost_routes(change):
        if change.after.owner(lost.new_page or lost.old_page) is collection:
            gone = [folder for folder in paths.ancestors(lost.old_page) if folder in change.lost]
            groups[lost.new, gone[-1] if gone else paths.parent(lost.old_page), bool(lost.new_page)].append(lost)
    for group in groups.values():
        first = group[0]
        yield Problem(first.new_page or first.old_page, 1, _message(group), first.route, _hint(group))


def _message(group: list[_LostRoute]) -> str:
    first = group[0]
    if len(group) > 1:
        folder = posixpath.commonpath([lost.route for lost in group]).rstrip("/")
        fate = "changed" if first.new_page else "are gone"
        return f"{len(group)} routes under `{folder}/` {fate}, and nothing redirects them"
    fate = f"is now `{first.new.routes.route_of(first.new_page)}`" if first.new_page else "is gone"
    return f"the route `{first.route}` {fate}, and nothing redirects it"


def _hint(group: list[_LostRoute]) -> str:
    first = group[0]
    # For a page that is gone, the author has to choose where its readers go.
    destination = first.new_page or paths.child(first.new.files.folders[0], "other-page.md")
    advice = redirect_advice(first.old, first.new, first.old_page, destination)
    return advice if len(group) == 1 else f"{advice}, and likewise for the other {len(group) - 1}"
