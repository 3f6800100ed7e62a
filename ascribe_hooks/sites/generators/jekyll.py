"""Jekyll, as it builds with or without the plugins of GitHub Pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.literals.value import TEXT, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.page_settings import UNREAD
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files
from ascribe_hooks.sites.heading_ids import HeadingIds, with_smart_dashes
from ascribe_hooks.sites.redirects import Redirect, Table
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import ROUTE_ENTRY, Address, Entry, Linking, Navigation, Site
from ascribe_hooks.sites.ways import PAGE_ENDINGS, RouteWay, page_ways
from ascribe_hooks.text.slugs import KramdownSlugger, kramdown_slug

_DIALECT = Dialect(liquid=True, attribute_lists=True, markdown_in_html=True)
_SUFFIXES = (".md", ".markdown", ".html")
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_POST_NAME = re.compile(r"(\d{4}-\d\d?-\d\d?)-(.+)")
_PLAIN_PLUGINS = re.compile(
    "jemoji|jekyll-(?:feed|seo-tag|sitemap|redirect-from|mentions|avatar|gist|remote-theme|relative-links"
    "|include-cache|github-metadata|optional-front-matter|readme-index)"
)


def _slugified(text: str, keeps_case: bool = False) -> str:
    dropped = r"[^\w.~!$&'()+,;=@]+" if keeps_case else r"[\W_]+"
    slug = re.sub(dropped, "-", text).strip("-")
    return slug if keeps_case else slug.lower()


class _PostName(Way):
    def __init__(self, site: Site) -> None:
        super().__init__(site.state, "post")
        self.site = site

    def find(self, name: str) -> Resolution | None:
        posts = (source for source in self.site.files.sources if "/_posts/" in f"/{source}")
        post = next((source for source in posts if paths.stem(source) == paths.name(name)), None)
        return self.found(post) if post else None

    def explain(self, name: str) -> Resolution:
        return self.missing(paths.child(self.site.files.folders[0], f"_posts/{name}"))

    def names(self, target: Target, old: str) -> Iterator[str]:
        inner = paths.without_suffix(target.path.rpartition("_posts/")[2])
        yield ("/" if old.startswith("/") else "") + inner


class Jekyll(Site):
    generator = "jekyll"

    def is_recognised(self) -> bool:
        """Hexo and Jupyter Book name their settings alike."""
        is_hexo = self.settings.at("source_dir").is_set or self.settings.at("public_dir").is_set
        return not is_hexo and self.inside("_toc.yml") not in self.snapshot

    @cached_property
    def address(self) -> Address:
        host, base, name = (self.settings.at(key).text_or("") for key in ("url", "baseurl", "repository"))
        url = host and host.rstrip("/") + base
        repository = name if "://" in name or not name else f"https://github.com/{name}"
        if self.settings.at("baseurl").is_set:
            return Address(url, repository, routes.of(base, "/"))
        # GitHub Pages sets a base of its own for a site that has neither an address nor a domain.
        has_domain = url or paths.child(self.files.folders[0], "CNAME") in self.snapshot
        return Address(url, repository, routes.base_of(url) if has_domain else None)

    @cached_property
    def files(self) -> Files:
        names = [*self.settings.at("exclude").texts(), "node_modules", "vendor"]
        excluded = tuple(routes.as_folder(name.strip("/").removeprefix("./")) for name in names)

        def leaves_out(inner: str) -> bool:
            return paths.has_dot_name(inner) or f"{inner}/".startswith(excluded)

        return Files(
            self.snapshot, [self.inside(self.settings.at("source").text_or(""))], _SUFFIXES, leaves_out=leaves_out
        )

    def _inner(self, path: str) -> str:
        return paths.below(path, self.files.folders[0])

    def is_read_on_github(self, page: str) -> bool:
        return not self.page_settings(page).has_frontmatter

    def dialect(self, page: str) -> Dialect:
        return _DIALECT

    @cached_property
    def ids(self) -> HeadingIds:
        is_gfm = self.settings.at("kramdown", "input").text_or("GFM") == "GFM"
        folders = (paths.child(self.files.folders[0], name) for name in ("_layouts", "_includes"))
        return HeadingIds(
            kramdown_slug,
            KramdownSlugger,
            prose=with_smart_dashes,
            is_known=is_gfm,
            built_in="markdown-toc.*",
            templates=[path for folder in folders for path in self.snapshot.under(folder)],
            harmless="(?:end)?highlight|avatar|gist",
        )

    # Routes

    @cached_property
    def _style(self) -> str:
        style = self.settings.at("permalink").text_or("date")
        return _STYLES.get(style, style)

    @cached_property
    def _ending(self) -> str:
        """The site's style for posts also says how the routes of other pages end."""
        return "/" if self._style.endswith("/") else ":output_ext" if self._style.endswith(":output_ext") else ""

    def _collection_of(self, inner: str) -> tuple[str, str] | None:
        """A file's collection, and its path in that. Pages are in the collection `pages`."""
        inner = inner.removeprefix(routes.as_folder(self.settings.at("collections_dir").text_or("\0")))
        if "/_posts/" in f"/{inner}":
            return "posts", inner
        top, _, rest = inner.partition("/")
        if top.startswith("_") and self.settings.at("collections", top[1:], "output").is_on():
            return None if "/_" in f"/{rest}" else (top[1:], rest)
        is_hidden = any(
            part.startswith("_") and part not in self.settings.at("include").texts() for part in inner.split("/")
        )
        return None if is_hidden else ("pages", inner)

    def _default_permalink(self, inner: str, collection: str) -> str:
        """From `defaults`, where the narrowest scope wins."""
        matching = []
        for default in self.settings.at("defaults").items():
            folder, kind = default.at("scope", "path").text_or("").strip("/"), default.at("scope", "type").text_or("")
            if (permalink := default.at("values", "permalink").text_or("")) and kind in ("", collection):
                if "*" in folder:
                    return UNREAD
                if paths.within(inner, folder):
                    matching.append((len(folder), permalink))
        return max(matching, default=(0, ""))[1]

    def _page_route(self, source: str) -> str | None:
        inner, settings = self._inner(source), self.page_settings(source)
        if (place := self._collection_of(inner)) is None:
            return None
        collection, path = place
        stem = paths.stem(path)
        if source.endswith(".html") and not settings.has_frontmatter:
            return routes.of(path) if collection == "pages" else None
        if stem == "README" and not settings.has_frontmatter and not self._has_index(paths.parent(source)):
            stem = "index"
        template = settings.text("permalink") or self._default_permalink(inner, collection)
        values = {"collection": collection, "basename": stem, "output_ext": ".html"}
        if collection == "pages":
            template = template or ("/:path/" if stem == "index" else f"/:path/:basename{self._ending}")
            values["path"] = paths.parent(path)
        else:
            default = self._style if collection == "posts" else f"/:collection/:path{self._ending}"
            template = template or self.settings.at("collections", collection, "permalink").text_or(default)
            values |= self._document_values(source, path)
        route = re.sub(r":([a-z_]+)", lambda token: values.get(token[1], UNREAD), _STYLES.get(template, template))
        if UNREAD in route:
            return None
        route = routes.of(route)
        return routes.without_index(route) if route.endswith(("/", ".html")) or paths.suffix(route) else f"{route}.html"

    def _has_index(self, folder: str) -> bool:
        return any(paths.child(folder, f"index{suffix}") in self.snapshot for suffix in _SUFFIXES)

    def _document_values(self, source: str, path: str) -> dict[str, str]:
        settings, dated = self.page_settings(source), _POST_NAME.fullmatch(paths.stem(path))
        slug = settings.text("slug") or (dated[2] if dated else paths.stem(path))
        above = f"/{path}".partition("/_posts/")[0].split("/") if "/_posts/" in f"/{path}" else []
        listed = settings.texts("categories")
        categories = [*above, *settings.texts("category"), *(listed[0].split() if len(listed) == 1 else listed)]
        values = {
            "path": paths.without_suffix(path),
            "name": _slugified(paths.stem(path)),
            "title": _slugified(slug, keeps_case=True),
            "slug": _slugified(slug),
            "categories": "/".join(dict.fromkeys(category.lower() for category in categories)),
        }
        if date := re.match(r"(\d{4})-(\d\d?)-(\d\d?)", settings.text("date") or (dated[1] if dated else "")):
            year, month, day = date.groups()
            values |= {"year": year, "short_year": year[2:], "month": month.zfill(2), "day": day.zfill(2)}
            values |= {"i_month": month.lstrip("0"), "i_day": day.lstrip("0")}
        return values

    def _asset_route(self, path: str) -> str | None:
        place = self._collection_of(self._inner(path)) if self.files.claim(path) is not None else None
        if place is None or place[0] == "posts":
            return None
        return routes.of(place[1]) if place[0] == "pages" else routes.of(*place)

    def _find_asset(self, route: str) -> str | None:
        """One in a collection."""
        asset = paths.child(self.files.folders[0], f"_{route[1:]}")
        return (
            asset if route.count("/") > 1 and asset in self.snapshot and self.routes.route_of(asset) == route else None
        )

    @cached_property
    def _plugins(self) -> list[str]:
        return [*self.settings.at("plugins").texts(), *self.settings.at("gems").texts()]

    @cached_property
    def routing(self) -> Routing:
        has_own = bool(self.snapshot.under(paths.child(self.files.folders[0], "_plugins")))
        return Routing(
            self._page_route,
            self._asset_route,
            self._find_asset,
            reads_frontmatter=True,
            may_generate=has_own or not all(map(_PLAIN_PLUGINS.fullmatch, self._plugins)),
            generates=self._generates,
            is_draft=lambda page: bool(self.page_settings(page).text("redirect_to")),
        )

    def _generates(self, route: str) -> bool:
        """A post's day depends on the time zone of the machine that builds it, and a theme brings assets."""
        if routes.is_asset(route):
            return paths.suffix(route) in (".css", ".js")
        if dated := re.search(r"/\d{4}/\d\d?/\d\d?(/.+)", routes.key(route)):
            return any(key.endswith(dated[1]) for key in self.routes.pages)
        return re.search(r"/page/?\d+\Z", routes.key(route)) is not None

    def redirect_tables(self, page: str) -> Iterator[Table]:
        plugin, gems = "jekyll-redirect-from", self.state.file(self.inside("Gemfile")).text
        is_on = plugin in self._plugins or re.search(rf":jekyll_plugins do\n(?:(?!end\b).*\n)*?\s*gem\W+{plugin}", gems)
        yield Table(
            page,
            f"`redirect_from` ({plugin})",
            ("redirect_from",),
            lambda move: (move.old_route, ""),
            is_in_page=True,
            # Frontmatter would change how a plain file is built.
            is_on=bool(is_on) and self.page_settings(page).has_frontmatter,
            # `/a` is written to `a.html`, and `/a/` to `a/index.html`.
            wins=lambda rule, route: routes.names_folder(rule.source.text) == routes.names_folder(route),
        )

    def own_redirects(self) -> Iterator[Redirect]:
        return (Redirect(routes.of(old), route) for _, old, route in self.listed_in_pages("redirect_from"))

    # References

    @cached_property
    def linking(self) -> Linking:
        return Linking(like=lambda page: paths.name(page) if self.is_read_on_github(page) else "/")

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        source, prefix = self.files.folders[0], "/" if name.startswith("/") else ""
        if form == forms.LIQUID_LINK:
            collections = paths.child(source, self.settings.at("collections_dir").text_or(""))
            return [FileWay(self, "source", source, prefix), FileWay(self, "collections", collections, prefix)]
        if form == forms.POST_URL:
            return [_PostName(self)]
        if form == forms.LIQUID_INCLUDE:
            folder = paths.child(source, self.settings.at("includes_dir").text_or("_includes"))
            return [FileWay(self, "includes", folder, prefix).doubting()]  # a theme has includes too
        if form == forms.INCLUDE_RELATIVE:
            return [FileWay(self, "page", paths.parent(path), prefix)]
        if form == forms.BASE_URL:
            return [RouteWay(self, "route", prefix="/"), FileWay(self, "source", source, prefix).as_fallback()]
        urls, folder = page_ways(self, path, name), source if prefix else paths.parent(path)
        if self.is_read_on_github(path) and not prefix:
            as_file = FileWay(self, "page", folder, endings=PAGE_ENDINGS, folders=True)
            return [FileWay(self, "file", folder, folders=True), *urls, as_file.as_fallback()]
        if form in (forms.HTML_HREF, forms.HTML_SRC):
            return urls
        # jekyll-relative-links, which GitHub Pages always runs, takes a link as the path of a file.
        as_file = FileWay(self, "file", folder, prefix)
        return [as_file, *urls] if is_markdown(name) else [*urls, as_file.as_fallback()]

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(self._entries, self._navigation_files, frontmatter={"redirect_to": ROUTE_ENTRY})

    def _navigation_files(self) -> Iterable[str]:
        """There is no standard navigation, but this is where themes look for it."""
        data = self.snapshot.under(paths.child(self.files.folders[0], "_data"))
        return [path for path in data if re.search(r"(?:nav|menu|toc|sidebar)[\w/-]*\.ya?ml\Z", self._inner(path))]

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
        for value in root.walk():
            if value.kind == TEXT and value.key in ("url", "link", "href", "path") and value.text.startswith("/"):
                yield Entry(value, ROUTE_ENTRY, is_sure=False)
