"""The rules about documentation sites, in whichever layout they stand."""

from collections.abc import Iterator

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context, Need, Rule, rule
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.sites.changes import new_pages_at_redirects, rerouted


@rule("route-moved", "advice", needs=[Need.BASELINE], offers_fixes=True)
def route_moved(collection: Collection, context: Context) -> Iterator[Problem]:
    """A published page's route changed or went, and nothing redirects it.

    Links from other sites, bookmarks and search results will break. `relink --likely` writes the redirect
    where the site or its host keeps them, and with `redirects = "write"` the hook does. A folder of pages gives
    one finding. A site counts as published if its settings give its address, or it has a `CNAME` file or any
    redirect.

    Fails: `docs/a.md` becomes `docs/b.md`. Passes: the same with `a.md: b.md` in `redirect_maps`.
    """
    if context.change and rerouted(context.change):
        from ascribe_hooks.layouts import lost_routes

        yield from lost_routes.problems(collection, context.change)


@rule("page-redirected", "warning", needs=[Need.BASELINE], offers_fixes=True)
def page_redirected(collection: Collection, context: Context) -> Iterator[Problem]:
    """A new page has a route that is redirected, and the redirect would win.

    The generator or the host would serve the redirect in place of the page. `relink --likely` takes the
    redirect out. Where the page wins, as in Hugo and Docusaurus, nothing is reported.

    With `a.md: b.md` in `redirect_maps`, a new `docs/a.md` fails and a new `docs/c.md` passes.
    """
    if context.change and new_pages_at_redirects(context.change):
        from ascribe_hooks.layouts import lost_routes

        yield from lost_routes.hidden_pages(collection, context.change)


SITE_RULES: tuple[Rule[Collection], ...] = (route_moved, page_redirected)
