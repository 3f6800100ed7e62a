"""The places where a site or its host keeps redirects, and how each spells one."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ascribe_hooks.formats.literals.value import ABSENT, LIST, MAP, NOTHING, TEXT, Value
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.redirects import has_folder_routes, is_pattern
from ascribe_hooks.sites.site import Site
from ascribe_hooks.text.destinations import percent_decode, percent_encode

HOSTED = ("mintlify", "gitbook")  # services that publish a site, and whose routes we know well enough to redirect

_FROM_TO, _SOURCE_DESTINATION = ("from", "to"), ("source", "destination")
_NOT_IN_A_HOSTS_URL = r"[^\w./~@-]|[^\x00-\x7f]"


class Move(NamedTuple):
    """What to redirect."""

    old_route: str
    new_route: str
    old_name: str  # the page's path below the folder of pages
    new_name: str


class Rule(NamedTuple):
    """One source of a redirect, as it is written."""

    source: Value
    destination: Value
    holder: Value  # the list or map that holds `item`
    item: Value  # what goes when this source does


class Table(NamedTuple):
    path: str
    name: str  # completes "add ... to"
    keys: tuple[str, ...]  # from `holder` to the redirects
    spell: Callable[[Move], tuple[str, str]]  # the source and the destination
    route_of: Callable[[str], str | None] = routes.of  # a source
    fields: tuple[str, str] | None = None  # of the items of a list; None for a map from source to destination
    is_in_page: bool = False  # a list of the page's old routes, in its frontmatter
    holder: Callable[[Value], Value] = lambda root: root
    is_on: bool = True  # False: it needs a plugin or a file that the site lacks
    wins: Callable[[Rule, str], bool] = lambda rule, route: False  # over a page with a route like its source
    doubt: Doubt | None = None

    def rules(self, root: Value) -> list[Rule]:
        listed = self.holder(root).at(*self.keys)
        if self.is_in_page:
            return [Rule(item, NOTHING, listed, item) for item in listed.items()]
        if self.fields is None:
            ends = ((item, item.at("destination") if item.kind == MAP else item) for item in listed.entries())
            return [Rule(Value(TEXT, item.key), end, listed, item) for item, end in ends]
        rules = []
        for item in listed.items():
            sources, end = map(item.at, self.fields)
            holder = sources if len(sources.items()) > 1 else None
            rules += [Rule(one, end, holder or listed, one if holder else item) for one in sources.items()]
        return rules


def tables_of(site: Site, page: str) -> list[Table]:
    """Where a redirect to a page may go, the generator's own first. The last is only advice."""
    own = _OWN_TABLES.get(site.generator, _in_plugin)
    hosts = [_at_host(site, path) for path in site.host_files]
    return [*own(site, page), *hosts, _at_host(site, "_redirects")._replace(is_on=False)]


def table_for(site: Site, page: str) -> Table:
    """The one that the site uses already; or else one that it could, as it is."""

    def is_used(table: Table) -> bool:
        if table.is_in_page:
            return any(site.own_redirects.read())
        return any(map(is_plain, table.rules(site.literals(table.path).root)))

    return max(tables_of(site, page), key=lambda table: (table.is_on, table.is_on and is_used(table)))


def is_plain(rule: Rule, statuses: str = "30[1278]!?|true|false") -> bool:
    """Whether it redirects one route, and for everyone."""
    usual = (*_FROM_TO, *_SOURCE_DESTINATION, "force")
    others = (entry.text for entry in rule.item.entries() if entry.key not in usual)
    return all(re.fullmatch(statuses, text) for text in others) and not is_pattern(rule.source.text)


def _always(rule: Rule, route: str) -> bool:
    return True


def _as_file(route: str) -> str:
    return f"{route}index.html" if route.endswith("/") else route


def _by_names(move: Move) -> tuple[str, str]:
    return move.old_name, move.new_name


def _without_slash(route: str) -> str:
    return route.rstrip("/") or "/"


# The generators


def _in_plugin(site: Site, page: str) -> Iterator[Table]:
    """mkdocs-redirects, which MkDocs's successors read too."""

    def plugin(root: Value) -> Value:
        plugins = root.at("plugins")
        named = (one for item in plugins.items() for one in item.entries() or [item])
        return next((one for one in (*plugins.entries(), *named) if (one.key or one.text) == "redirects"), NOTHING)

    def is_in(path: str) -> bool:
        root = site.literals(path).root
        return plugin(root.at("project") if root.at("project").is_set else root).kind != ABSENT

    holding = next(filter(is_in, site.own_files()), None)
    if holding or site.generator in ("mkdocs", "zensical"):
        table = Table(
            holding or site.settings_path,
            "`redirect_maps` of the `redirects` plugin",
            ("redirect_maps",),
            _by_names,
            lambda name: site.routes.route_of(paths.child(site.files.folders[0], name)),
            is_on=bool(holding),
            wins=_always,
        )
        if table.path.endswith(".toml"):
            top = ("project",) if site.literals(table.path).root.at("project").is_set else ()
            yield table._replace(keys=(*top, "plugins", "redirects", *table.keys))
        else:
            yield table._replace(holder=plugin)


def _docusaurus(site: Site, page: str) -> Iterator[Table]:
    def options(root: Value) -> Value:
        for item in root.at("default").unwrapped().at("plugins").items():
            if any(name.endswith("client-redirects") for name in item.texts()[:1]):
                return item.children[-1] if item.kind == LIST else item
        return NOTHING

    def spell(move: Move) -> tuple[str, str]:
        """Each locale is built with the same list."""
        old, new = (route.removeprefix(site.routes.locale_prefix(route)) or "/" for route in move[:2])
        return old, new

    name, is_on = "`redirects` of @docusaurus/plugin-client-redirects", options(site.literals(site.settings_path).root)
    yield Table(site.settings_path, name, ("redirects",), spell, fields=_FROM_TO, holder=options, is_on=is_on.is_set)


def _astro(site: Site, page: str) -> Iterator[Table]:
    sources = [entry.key for entry in site.settings.at("redirects").entries() if not is_pattern(entry.key)]
    styled = _without_slash if sources and not sources[-1].endswith("/") else str

    def spell(move: Move) -> tuple[str, str]:
        needs_slash = site.settings.at("trailingSlash").text == "always"
        destination = (site.address.base or "/") + move.new_route[1:]
        return styled(move.old_route), destination if needs_slash else styled(destination)

    yield Table(
        site.settings_path,
        "`redirects`",
        ("redirects",),
        spell,
        holder=lambda root: root.at("default").unwrapped(),
        wins=_always,
        doubt=None if site.address.base else Doubt.UNSEEN,
    )


def _mdbook(site: Site, page: str) -> Iterator[Table]:
    def spell(move: Move) -> tuple[str, str]:
        return _as_file(move.old_route), routes.relative(_as_file(move.new_route), move.old_route, "")

    yield Table(site.settings_path, "`[output.html.redirect]`", ("output", "html", "redirect"), spell, wins=_always)


def _hugo(site: Site, page: str) -> Iterator[Table]:
    start = routes.key(site.routes.route_of(page) or "") or "/"

    def spell(move: Move) -> tuple[str, str]:
        """Versions differ on whether they put the language before an alias that starts with a slash."""
        languages = {f"/{language.key}/" for language in site.settings.at("languages").entries()}
        is_in_language = move.new_route.startswith(tuple(languages))
        return routes.relative(move.old_route, start, "").removeprefix("./") if is_in_language else move.old_route, ""

    written = re.search(r"(?im)^aliases(?=\s*[:=])", site.state.file(page).text)  # Hugo ignores the letter case of keys
    key = written[0] if written and site.page_settings(page).texts("aliases") else "aliases"
    yield Table(page, "`aliases`", (key,), spell, lambda alias: routes.follow(start, alias)[0], is_in_page=True)


def _jekyll(site: Site, page: str) -> Iterator[Table]:
    plugin, gems = "jekyll-redirect-from", site.state.file(site.inside("Gemfile")).text
    listed = [*site.settings.at("plugins").texts(), *site.settings.at("gems").texts()]
    is_on = plugin in listed or re.search(rf":jekyll_plugins do\n(?:(?!end\b).*\n)*?\s*gem\W+{plugin}", gems)

    def wins(rule: Rule, route: str) -> bool:
        """`/a` is written to `a.html`, and `/a/` to `a/index.html`."""
        return routes.names_folder(rule.source.text) == routes.names_folder(route)

    yield Table(
        page,
        f"`redirect_from` ({plugin})",
        ("redirect_from",),
        lambda move: (move.old_route, ""),
        is_in_page=True,
        # Frontmatter would change how a plain file is built.
        is_on=bool(is_on) and site.page_settings(page).has_frontmatter,
        wins=wins,
    )


def _sphinx(site: Site, page: str) -> Iterator[Table]:
    extensions = {value.text for value in site.settings.at("extensions").walk()}
    is_dirhtml = has_folder_routes(site.settings.at("redirects"))

    def route_of(name: str) -> str | None:
        return site.routes.route_of(
            paths.child(site.files.folders[0], name if name.endswith(site.files.suffixes) else f"{name}.md")
        )

    def spell(move: Move) -> tuple[str, str]:
        """The destination is copied as it is, so it depends on the builder."""
        if is_dirhtml:
            old, new = (routes.as_folder(routes.key(route)) for route in move[:2])
        else:
            old, new = map(_as_file, move[:2])
        return routes.without_suffix(move.old_name), routes.relative(new, old, "")

    name, is_on = "`redirects` (sphinx-reredirects)", "sphinx_reredirects" in extensions
    yield Table(site.settings_path, name, ("redirects",), spell, route_of, is_on=is_on, wins=_always)
    if "sphinxext.rediraffe" in extensions:
        table = Table(site.settings_path, "`rediraffe_redirects`", ("rediraffe_redirects",), _by_names, route_of)
        if file := site.settings.at("rediraffe_redirects").text_or(""):
            table = table._replace(path=paths.join(site.files.folders[0], file) or "", name="its lines", keys=())
        yield table


def _mintlify(site: Site, page: str) -> Iterator[Table]:
    def spell(move: Move) -> tuple[str, str]:
        return _without_slash(move.old_route), _without_slash(move.new_route)

    yield Table(site.settings_path, "`redirects`", ("redirects",), spell, fields=_SOURCE_DESTINATION)


def _gitbook(site: Site, page: str) -> Iterator[Table]:
    top = paths.below(site.inside(site.settings.at("root").text_or("")), site.root)

    def spell(move: Move) -> tuple[str, str]:
        return paths.below(move.old_route.strip("/"), top), paths.below(move.new_name, top)

    yield Table(site.settings_path, "`redirects`", ("redirects",), spell, lambda source: routes.of(top, source))


_OWN_TABLES: dict[str, Callable[[Site, str], Iterator[Table]]] = {
    "docusaurus": _docusaurus,
    "starlight": _astro,
    "mdbook": _mdbook,
    "hugo": _hugo,
    "jekyll": _jekyll,
    "myst": _sphinx,
    "mintlify": _mintlify,
    "gitbook": _gitbook,
}


# The hosts


def _at_host(site: Site, path: str) -> Table:
    settings, is_vercel = site.literals(path).root, paths.name(path) == "vercel.json"

    def url(route: str) -> str:
        """Vercel tidies a URL before it looks for a redirect."""
        whole = (site.address.base or "/") + route[1:]
        whole = whole.removesuffix(".html") if settings.at("cleanUrls").is_on() else whole
        whole = whole if settings.at("trailingSlash").is_on(True) else _without_slash(whole)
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
        _SOURCE_DESTINATION if is_vercel else _FROM_TO,
        wins=wins,
        doubt=None if is_its_own and site.address.base else Doubt.UNSEEN,
    )


def _has_any(site: Site, names: Sequence[str]) -> bool:
    return any(name in site.snapshot or site.inside(name) in site.snapshot for name in names)
