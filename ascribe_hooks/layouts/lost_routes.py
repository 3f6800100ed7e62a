"""The published routes that a change takes away, with the redirect that each needs."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.changes import counterpart, rerouted
from ascribe_hooks.sites.recognition import site_of

if TYPE_CHECKING:
    from ascribe_hooks.sites.site import Site


class _LostRoute(NamedTuple):
    old: "Site"
    new: "Site"
    route: str
    old_page: str
    new_page: str | None


def _lost_routes(change: Change) -> Iterator[_LostRoute]:
    for page in sorted(filter(is_page, rerouted(change))):
        old = site_of(change.before, page)
        new = counterpart(old, change.after) if old else None
        if not (old and new and new.is_public and old.knows_routes and new.knows_routes) or new.may_redirect():
            continue
        route = old.route_of(page)
        if route is None or not old.is_published(page) or new.file_at(route) or new.redirect_of(route):
            continue
        moved = change.new_path(page)
        if moved and new.is_source(moved) and new.route_of(moved) is None and page in new.snapshot:
            continue  # it has a route that we can't tell
        yield _LostRoute(old, new, route, page, moved if moved and new.route_of(moved) else None)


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
    fate = f"is now `{first.new.route_of(first.new_page)}`" if first.new_page else "is gone"
    return f"the route `{first.route}` {fate}, and nothing redirects it"


def _hint(group: list[_LostRoute]) -> str:
    first = group[0]
    # For a page that is gone, the author has to choose where its readers go.
    destination = first.new_page or paths.child(first.new.folders[0], "other-page.md")
    advice = first.new.redirect_advice(first.old, first.old_page, destination)
    return advice if len(group) == 1 else f"{advice}, and likewise for the other {len(group) - 1}"
