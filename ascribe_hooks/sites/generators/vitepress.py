"""VitePress."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from types import MappingProxyType

from ascribe_hooks.formats.literals.value import MAP, NOTHING, SCRIPT_SUFFIXES, SPREAD, TEXT, Literals, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import redirects, routes
from ascribe_hooks.sites.heading_ids import HeadingIds, without_emoji
from ascribe_hooks.sites.site import ROUTE_ENTRY, Entry, Served, Site
from ascribe_hooks.sites.ways import FileWay, ModuleWay, OutsideWay, RouteWay, Way, page_ways
from ascribe_hooks.text.slugs import vitepress_slug

_DIALECT = Dialect(vitepress=True, containers=True, attribute_lists=True)
_PLAIN_COMPONENTS = r"Badge|ClientOnly|VP\w+"


class _PageLink(RouteWay):
    """A link to a page may end in `.md`."""

    def route_named(self, name: str) -> str:
        return name.removesuffix(".md") + ".html" if name.endswith(".md") else name

    def styled(self, route: str, old: str) -> str:
        if not old.endswith((".md", ".html")):
            return super().styled(route, old)
        return routes.key(route) + ("/index" if route.endswith("/") else "") + paths.suffix(old)


class VitePress(Site):
    generator = "vitepress"
    frontmatter_routes = MappingProxyType({"link": ROUTE_ENTRY})
    source_suffixes = (".md",)
    reads_frontmatter = False
    route_way = _PageLink
    navigation_keys = ("themeConfig", "head", "vite")

    @cached_property
    def settings(self) -> Value:
        return self.literals(self.settings_path).root.at("default").unwrapped()

    def literals(self, path: str) -> Literals:
        """The site may have been recognised by its theme, and have no settings."""
        is_theme = path == self.settings_path and "/.vitepress/config" not in f"/{path}"
        return Literals(NOTHING) if is_theme else super().literals(path)

    @cached_property
    def _shared_settings(self) -> list[Value]:
        """What the other modules in `.vitepress/` export, which the settings are often put together from."""
        modules = (self.literals(path).root for path in self._modules if path != self.settings_path)
        return [export.unwrapped() for module in modules for export in module.entries()]

    def _setting(self, *keys: str) -> Value:
        """A setting that comes from another module is looked for there. If none has it, it is taken as left out."""
        value = self.settings.at(*keys)
        if not value.is_computed or any(entry.key == keys[-1] for entry in self.settings.at(*keys[:-1]).entries()):
            return value
        found = (entry for shared in self._shared_settings for entry in shared.at(*keys[:-1]).entries())
        return next((entry for entry in found if entry.key == keys[-1]), NOTHING)

    @cached_property
    def _modules(self) -> list[str]:
        folder = self.inside(".vitepress")
        scripts = (path for path in self.snapshot.under(folder) if path.endswith((*SCRIPT_SUFFIXES, ".json")))
        return [path for path in scripts if not paths.below(path, folder).startswith(("theme/", "cache/", "dist/"))]

    def settings_files(self) -> Iterable[str]:
        is_whole = self.settings.kind == MAP and all(entry.key != SPREAD for entry in self.settings.entries())
        return [self.settings_path, *self.host_files, *([] if is_whole else self._modules)]

    def address(self) -> str:
        host = self._setting("sitemap", "hostname").text_or("")
        if not host or self.base is None:
            return ""
        return host if routes.base_of(host) != "/" else host.rstrip("/") + self.base

    @cached_property
    def base(self) -> str | None:
        base = self._setting("base").known_text("/")
        return base and routes.of(base, "/")

    @property
    def repository_url(self) -> str | None:
        links = self._setting("themeConfig", "socialLinks").items()
        return next((link.at("link").text for link in links if link.at("icon").text == "github"), None)

    @cached_property
    def folders(self) -> Sequence[str]:
        return [self.inside(self._setting("srcDir").text_or(""))]

    @property
    def served(self) -> Sequence[Served]:
        return [Served(paths.child(self.folders[0], "public"))]

    def claim(self, page: str) -> int | None:
        inner = paths.below(page, self.folders[0])
        return None if paths.has_dot_name(inner) or inner.startswith("public/") else super().claim(page)

    def dialect(self, page: str) -> Dialect:
        return _DIALECT

    @cached_property
    def ids(self) -> HeadingIds:
        anchor = self._setting("markdown", "anchor")
        return HeadingIds(
            vitepress_slug,
            prose=without_emoji,
            is_known=not (anchor.at("slugify").is_set or anchor.at("getTokensText").is_set),
            built_in="vpcontent|app",
            harmless=_PLAIN_COMPONENTS,
            read_fragment=vitepress_slug,
        )

    # Routes

    @cached_property
    def _rewrites(self) -> Value:
        return self._setting("rewrites")

    def page_route(self, source: str) -> str | None:
        inner = paths.below(source, self.folders[0])
        if "[" in inner:
            return None
        for rewrite in self._rewrites.entries():
            if (values := redirects.match(rewrite.key, inner)) is not None:
                inner = redirects.filled(rewrite.text, values)
                break
        if paths.name(inner) == "index.md":
            return routes.of(paths.parent(inner), "/")
        return routes.of(inner.removesuffix(".md") + ("" if self._setting("cleanUrls").is_on() else ".html"))

    def is_spelling(self, written: str, route: str) -> bool:
        return routes.names_folder(written) == routes.names_folder(route)

    @cached_property
    def knows_routes(self) -> bool:
        def is_plain(rewrite: Value) -> bool:
            parts = rewrite.key.split("/")
            has_odd_part = any(":" in part[1:] or "(" in part or (part[:1] == ":" and "." in part) for part in parts)
            return rewrite.kind == TEXT and rewrite.key != SPREAD and not has_odd_part

        is_computed = self._rewrites.is_computed or self._setting("srcDir").is_computed
        return not is_computed and all(map(is_plain, self._rewrites.entries()))

    @property
    def checks_links(self) -> bool:
        return not self._setting("ignoreDeadLinks").is_on()

    def generates(self, route: str) -> bool:
        """A page named `[name].md` stands for many."""
        dynamic = (paths.below(source, self.folders[0]) for source in self.sources if "[" in source)
        return any(routes.of(source.partition("[")[0]).rstrip("/") in route for source in dynamic)

    def link_like(self, page: str) -> str:
        return f"./{paths.name(page)}"

    def is_read_on_github(self, page: str) -> bool:
        return paths.stem(page).isupper()

    # References

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        source, folder = self.folders[0], paths.parent(path)
        if form == forms.VITEPRESS_INCLUDE:
            return [FileWay(self, "source", source, "@/") if name.startswith("@/") else FileWay(self, "page", folder)]
        if name.startswith(("@", "~")):
            return []  # an alias of Vite's
        if form == forms.IMPORT:
            return [] if name.startswith("/") else [ModuleWay(self, "page", folder)]
        as_file = FileWay(self, "source", source, "/") if name.startswith("/") else FileWay(self, "page", folder)
        if form == forms.HTML_HREF:
            return [*page_ways(self, path, name), as_file.as_fallback()]
        if form == forms.JSX_HREF:
            return [way.doubting() for way in page_ways(self, path, name, _PageLink)]
        if name.startswith("/"):
            urls: list[Way] = [_PageLink(self, "route"), OutsideWay(self, path, name)]
        else:
            urls = page_ways(self, path, name, _PageLink)
        if name.endswith(".md"):
            return [*urls, as_file.as_fallback()] if self._rewrites.is_set else [as_file, *urls]
        return [as_file, *urls] if routes.is_asset(name) and not name.startswith("/") else [*urls, as_file]

    def navigation_files(self) -> Iterable[str]:
        """A `config.ts` in a folder of pages holds that folder's own settings."""
        named = (path for suffix in SCRIPT_SUFFIXES for path in self.snapshot.named(f"config{suffix}"))
        nearby = (path for path in named if self.claim(path) is not None)
        return [*self._modules, *(path for path in nearby if "vitepress" in self.literals(path).imports)]

    def entries(self, path: str, root: Value) -> Iterator[Entry]:
        pending = [(root, "")]
        for value, inherited in pending:
            base, link = value.at("base"), value.at("link")
            prefix = base.text if base.kind == TEXT and not value.at("themeConfig").is_set else inherited
            if value.kind == MAP and link.kind == TEXT and value.at("text").is_set:
                # Without a base in sight, the link may be for one that another module gives.
                if prefix or (link.text.startswith("/") and path == self.settings_path):
                    yield Entry(link, ROUTE_ENTRY, prefix or "/")
                else:
                    yield Entry(link, ROUTE_ENTRY, is_sure=False)
            if not (base.is_computed and base in value.entries()):
                pending += [(child, prefix) for child in value.children]
