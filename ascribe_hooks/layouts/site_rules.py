"""The rules about documentation sites, in whichever layout they stand."""

from collections.abc import Iterator

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context, Need, Rule, rule
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.sites.changes import rerouted


@rule("route-moved", "advice", needs=[Need.BASELINE])
def route_moved(collection: Collection, context: Context) -> Iterator[Problem]:
    """A published page's route changed or went, and nothing redirects it.

    Links from other sites, bookmarks and search results will break. The hint gives the redirect in the
    generator's own words. A folder of pages gives one finding. A site counts as published if its settings
    give its address, or it has a `CNAME` file or any redirect.

    Fails: `docs/a.md` becomes `docs/b.md`. Passes: the same with `a.md: b.md` in `redirect_maps`.
    """
    if context.change and rerouted(context.change):
        from ascribe_hooks.layouts import lost_routes

        yield from lost_routes.problems(collection, context.change)


SITE_RULES: tuple[Rule[Collection], ...] = (route_moved,)
