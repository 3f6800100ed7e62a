"""What is said of the routes that a change takes away, and of new pages that a redirect hides."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, owner_of
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Lost
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.redirect_plan import LostRoute, RedirectPlan
from ascribe_hooks.sites.redirect_writing import shown


@lru_cache(maxsize=4)
def _plan(change: Change) -> RedirectPlan:
    return RedirectPlan(change, change.new_path)


def problems(collection: Collection, change: Change) -> Iterator[Problem]:
    plan, groups = _plan(change), defaultdict(list)
    for lost in plan.lost:
        if owner_of(change.after, lost.new_page or lost.old_page) is collection:
            gone = [folder for folder in paths.ancestors(lost.old_page) if folder in change.lost]
            groups[lost.site, gone[-1] if gone else paths.parent(lost.old_page), bool(lost.new_page)].append(lost)
    for group in groups.values():
        first = group[0]
        fix = partial(plan.fix_for, group) if first.new_page else None
        problem = Problem(first.new_page or first.old_page, 1, _message(group), first.route, partial(_hint, group))
        yield problem._replace(fix=fix, lost=None if fix else Lost(first.old_page, "", is_whole_file=True))


def _message(group: list[LostRoute]) -> str:
    first = group[0]
    if len(group) > 1:
        folder = posixpath.commonpath([lost.route for lost in group]).rstrip("/")
        fate = "changed" if first.new_page else "are gone"
        return f"{len(group)} routes under `{folder}/` {fate}, and nothing redirects them"
    fate = f"is now `{first.site.routes.route_of(first.new_page)}`" if first.new_page else "is gone"
    return f"the route `{first.route}` {fate}, and nothing redirects it"


def _hint(group: list[LostRoute]) -> str:
    site, table = group[0].site, group[0].table
    entry = shown(table, site.state.file(table.path).data, group[0].pair)
    if table.path.endswith("_redirects") and not table.is_on:
        advice = f"redirect it at your host; in a `_redirects` file that is `{entry}`"
    else:
        advice = f"in {'the frontmatter of ' * table.is_in_page}{table.path}, add `{entry}` to {table.name}"
    return advice if len(group) == 1 else f"{advice}, and likewise for the other {len(group) - 1}"


def hidden_pages(collection: Collection, change: Change) -> Iterator[Problem]:
    plan = _plan(change)
    for site, page, table, rule, _ in plan.hidden:
        if owner_of(change.after, page) is collection:
            message = f"{table.path} redirects `{site.routes.route_of(page)}`, so nobody would see this page"
            hint = f"take `{rule.source.text}` out of {table.name}, or give the page another route"
            yield Problem(page, 1, message, hint=hint, fix=partial(plan.fix, site, table))
