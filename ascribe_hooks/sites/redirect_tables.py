"""Which table a new redirect goes in: the generator's own, or that of the site's host."""

import re
from collections.abc import Sequence

from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.redirects import FROM_TO, SOURCE_DESTINATION, Rule, Table, is_pattern
from ascribe_hooks.sites.site import Site
from ascribe_hooks.text.destinations import percent_decode, percent_encode

HOSTED = ("mintlify", "gitbook")  # services that publish a site, and whose routes we know well enough to redirect

_NOT_IN_A_HOSTS_URL = r"[^\w./~@-]|[^\x00-\x7f]"


def tables_of(site: Site, page: str) -> list[Table]:
    """Where a redirect to a page may go, the generator's own first. The last is only advice."""
    hosts = [_at_host(site, path) for path in site.host_files]
    return [*site.redirect_tables(page), *hosts, _at_host(site, "_redirects")._replace(is_on=False)]


def table_for(site: Site, page: str) -> Table:
    """The one that the site uses already; or else one that it could, as it is."""

    def is_used(table: Table) -> bool:
        if table.is_in_page:
            return any(site.own_redirects())
        return any(map(is_plain, table.rules(site.literals(table.path).root)))

    return max(tables_of(site, page), key=lambda table: (table.is_on, table.is_on and is_used(table)))


def is_plain(rule: Rule, statuses: str = "30[1278]!?|true|false") -> bool:
    """Whether it redirects one route, and for everyone."""
    usual = (*FROM_TO, *SOURCE_DESTINATION, "force")
    others = (entry.text for entry in rule.item.entries() if entry.key not in usual)
    return all(re.fullmatch(statuses, text) for text in others) and not is_pattern(rule.source.text)


def _at_host(site: Site, path: str) -> Table:
    settings, is_vercel = site.literals(path).root, paths.name(path) == "vercel.json"

    def url(route: str) -> str:
        """Vercel tidies a URL before it looks for a redirect."""
        whole = (site.address.base or "/") + route[1:]
        whole = whole.removesuffix(".html") if settings.at("cleanUrls").is_on() else whole
        whole = whole if settings.at("trailingSlash").is_on(True) else routes.without_slash(whole)
        return percent_encode(whole, _NOT_IN_A_HOSTS_URL)

    def route_of(source: str) -> str | None:
        return site.address.below_base(percent_decode(source)) if source.startswith(site.address.base or "/") else None

    def wins(rule: Rule, route: str) -> bool:
        """Netlify serves a page that is there, unless the rule is forced. Cloudflare reads `_redirects` too."""
        is_forced = rule.item.at("force").is_on() or rule.item.at("status").text.endswith("!")
        at_cloudflare = paths.name(path) == "_redirects" and _has_any(
            site, ("wrangler.toml", "wrangler.jsonc", "wrangler.json")
        )
        is_its_url = rule.source.text == url(route)
        return is_plain(rule) and (is_forced or ((is_vercel or at_cloudflare) and is_its_url))

    # A file above the site may be that of something else, unless it sends readers to this site's pages.
    ends = (route_of(item.at("destination" if is_vercel else "to").text) for item in settings.at("redirects").items())
    is_its_own = paths.within(path, site.root) or any(end and site.routes.file_at(end) for end in ends)
    return Table(
        path,
        "its lines" if paths.name(path) == "_redirects" else "`redirects`",
        ("redirects",),
        lambda move: (url(move.old_route), url(move.new_route)),
        route_of,
        fields=SOURCE_DESTINATION if is_vercel else FROM_TO,
        wins=wins,
        doubt=None if is_its_own and site.address.base else Doubt.UNSEEN,
    )


def _has_any(site: Site, names: Sequence[str]) -> bool:
    return any(name in site.snapshot or site.inside(name) in site.snapshot for name in names)
