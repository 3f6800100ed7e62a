"""Jekyll, as it builds with or without the plugins of GitHub Pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from types import MappingProxyType

from ascribe_hooks.formats.literals.value import TEXT, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.page_settings import UNREAD
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.heading_ids import HeadingIds, with_smart_dashes
from ascribe_hooks.sites.redirects import Redirect
from ascribe_hooks.sites.site import ROUTE_ENTRY, Entry, Site
from ascribe_hooks.sites.ways import PAGE_ENDINGS, FileWay, RouteWay, Way, page_ways
from ascribe_hooks.text.slugs import KramdownSlugger, kramdown_slug

_DIALECT = Dialect(liquid=True, attribute_lists=True, markdown_in_html=True)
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
    def find(self, name: str) -> Resolution | None:
        posts = (source for source in self.site.sources if "/_posts/" in f"/{source}")
        post = next((source for source in posts if paths.stem(source) == paths.name(name)), None)
        return self.found(post) if post else None

    def explain(self, name: str) -> Resolution:
        return self.missing(paths.child(self.site.folders[0], f"_posts/{name}"))

    def names(self, target: Target, old: str) -> Iterator[str]:
        inner = routes.without_suffix(target.path.rpartition("_posts/")[2])
        yield ("/" if old.startswith("/") else "") + inner


class Jekyll(Site):
    generator = "jekyll"
    frontmatter_routes = MappingProxyType({"redirect_to": ROUTE_ENTRY})
    source_suffixes = (".md", ".markdown", ".html")

    def is_recognised(self) -> bool:
        """Hexo and Jupyter Book name their settings alike."""
        is_hexo = self.settings.at("source_dir").is_set or self.settings.at("public_dir").is_set
        return not is_hexo and self.inside("_toc.yml") not in self.snapshot

    def address(self) -> str:
        host = self.settings.at("url").text_or("")
        return host.rstrip("/") + self.settings.at("baseurl").text_or("") if host else ""

    @cached_property
    def base(self) -> str | None:
        """GitHub Pages sets one of its own for a site that has neither an address nor a domain."""
        if self.settings.at("baseurl").is_set:
            return routes.of(self.settings.at("baseurl").text_or(""), "/")
        has_domain = self.address() or paths.child(self.folders[0], "CNAME") in self.snapshot
        return routes.base_of(self.address()) if has_domain else None

    @property
    def repository_url(self) -> str | None:
        name = self.settings.at("repository").text_or("")
        return (name if "://" in name else f"https://github.com/{name}") if name else None

    @cached_property
    def folders(self) -> Sequence[str]:
        return [self.inside(self.settings.at("source").text_or(""))]

    def _inner(self, path: str) -> str:
        return paths.below(path, self.folders[0])

    @cached_property
    def _excluded(self) -> tuple[str, ...]:
        names = [*self.settings.at("exclude").texts(), "node_modules", "vendor"]
        return tuple(routes.as_folder(name.strip("/").removeprefix("./")) for name in names)

    def claim(self, page: str) -> int | None:
        inner = self._inner(page)
        is_left_out = paths.has_dot_name(inner) or f"{inner}/".startswith(self._excluded)
        return None if is_left_out else super().claim(page)

    def is_read_on_github(self, page: str) -> bool:
        return not self.page_settings(page).has_frontmatter

    def is_published(self, page: str) -> bool:
        return super().is_published(page) and not self.page_settings(page).text("redirect_to")

    def dialect(self, page: str) -> Dialect:
        return _DIALECT

    @cached_property
    def ids(self) -> HeadingIds:
        is_gfm = self.settings.at("kramdown", "input").text_or("GFM") == "GFM"
        return HeadingIds(
            kramdown_slug,
            KramdownSlugger,
            prose=with_smart_dashes,
            is_known=is_gfm,
            built_in="markdown-toc.*",
            harmless="(?:end)?highlight|avatar|gist",
        )

    def templates(self) -> Iterable[str]:
        folders = (paths.child(self.folders[0], name) for name in ("_layouts", "_includes"))
        return [path for folder in folders for path in self.snapshot.under(folder)]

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

    def page_route(self, source: str) -> str | None:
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
        return (
            route.removesuffix("index.html")
            if route.endswith(("/", ".html")) or paths.suffix(route)
            else f"{route}.html"
        )

    def _has_index(self, folder: str) -> bool:
        return any(paths.child(folder, f"index{suffix}") in self.snapshot for suffix in self.source_suffixes)

    def _document_values(self, source: str, path: str) -> dict[str, str]:
        settings, dated = self.page_settings(source), _POST_NAME.fullmatch(paths.stem(path))
        slug = settings.text("slug") or (dated[2] if dated else paths.stem(path))
        above = f"/{path}".partition("/_posts/")[0].split("/") if "/_posts/" in f"/{path}" else []
        listed = settings.texts("categories")
        categories = [*above, *settings.texts("category"), *(listed[0].split() if len(listed) == 1 else listed)]
        values = {
            "path": routes.without_suffix(path),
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

    def asset_route(self, path: str) -> str | None:
        place = self._collection_of(self._inner(path)) if self.claim(path) is not None else None
        if place is None or place[0] == "posts":
            return None
        return routes.of(place[1]) if place[0] == "pages" else routes.of(*place)

    def file_at(self, route: str) -> str | None:
        if (file := super().file_at(route)) or route.count("/") < 2:
            return file
        asset = paths.child(self.folders[0], f"_{route[1:]}")
        return asset if asset in self.snapshot and self.route_of(asset) == route else None

    @cached_property
    def may_generate(self) -> bool:
        plugins = [*self.settings.at("plugins").texts(), *self.settings.at("gems").texts()]
        has_own = bool(self.snapshot.under(paths.child(self.folders[0], "_plugins")))
        return has_own or not all(map(_PLAIN_PLUGINS.fullmatch, plugins))

    def generates(self, route: str) -> bool:
        """A post's day depends on the time zone of the machine that builds it, and a theme brings assets."""
        if routes.is_asset(route):
            return paths.suffix(route) in (".css", ".js")
        if dated := re.search(r"/\d{4}/\d\d?/\d\d?(/.+)", routes.key(route)):
            return any(key.endswith(dated[1]) for key in self.map.pages)
        return re.search(r"/page/?\d+\Z", routes.key(route)) is not None

    def own_redirects(self) -> Iterator[Redirect]:
        self.prepare_routes()
        for source in self.sources:
            for old in self.page_settings(source).texts("redirect_from"):
                if route := self.route_of(source):
                    yield Redirect(routes.of(old), route)

    def redirect_advice(self, old: Site, old_page: str, new_page: str) -> str:
        return f"in the frontmatter of {new_page}, add `redirect_from: {old.route_of(old_page)}` (jekyll-redirect-from)"

    # References

    def link_like(self, page: str) -> str:
        return paths.name(page) if self.is_read_on_github(page) else "/"

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        source, prefix = self.folders[0], "/" if name.startswith("/") else ""
        if form == forms.LIQUID_LINK:
            collections = paths.child(source, self.settings.at("collections_dir").text_or(""))
            return [FileWay(self, "source", source, prefix), FileWay(self, "collections", collections, prefix)]
        if form == forms.POST_URL:
            return [_PostName(self, "post")]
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
        return [as_file, *urls] if is_page(name) else [*urls, as_file.as_fallback()]

    def navigation_files(self) -> Iterable[str]:
        """There is no standard navigation, but this is where themes look for it."""
        data = self.snapshot.under(paths.child(self.folders[0], "_data"))
        return [path for path in data if re.search(r"(?:nav|menu|toc|sidebar)[\w/-]*\.ya?ml\Z", self._inner(path))]

    def entries(self, path: str, root: Value) -> Iterator[Entry]:
        for value in root.walk():
            if value.kind == TEXT and value.key in ("url", "link", "href", "path") and value.text.startswith("/"):
                yield Entry(value, ROUTE_ENTRY, is_sure=False)
