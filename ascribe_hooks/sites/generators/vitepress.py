"""VitePress."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.literals.value import MAP, NOTHING, SCRIPT_SUFFIXES, SPREAD, TEXT, Literals, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import redirects, routes
from ascribe_hooks.sites.files import Files, Served
from ascribe_hooks.sites.heading_ids import HeadingIds, without_emoji
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import ROUTE_ENTRY, Address, Entry, Linking, Navigation, Site
from ascribe_hooks.sites.ways import MarkdownRouteWay, ModuleWay, OutsideWay, page_ways
from ascribe_hooks.text.slugs import vitepress_slug

_DIALECT = Dialect(vitepress=True, containers=True, attribute_lists=True)
_PLAIN_COMPONENTS = r"Badge|ClientOnly|VP\w+"


class VitePress(Site):
    generator = "vitepress"

    def settings_in(self, root: Value) -> Value:
        return root.at("default").unwrapped()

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

    @cached_property
    def address(self) -> Address:
        host, base = self._setting("sitemap", "hostname").text_or(""), self._setting("base").known_text("/")
        base = base and routes.of(base, "/")
        links = self._setting("themeConfig", "socialLinks").items()
        repository = next((link.at("link").text for link in links if link.at("icon").text == "github"), "")
        if not (host and base):
            return Address("", repository, base)
        return Address(host if routes.base_of(host) != "/" else host.rstrip("/") + base, repository, base)

    @cached_property
    def files(self) -> Files:
        def leaves_out(inner: str) -> bool:
            return paths.has_dot_name(inner) or inner.startswith("public/")

        folder = self.inside(self._setting("srcDir").text_or(""))
        return Files(self.snapshot, [folder], (".md",), [Served(paths.child(folder, "public"))], leaves_out)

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

    def _page_route(self, source: str) -> str | None:
        inner = paths.below(source, self.files.folders[0])
        if "[" in inner:
            return None
        for rewrite in self._rewrites.entries():
            if (values := redirects.match(rewrite.key, inner)) is not None:
                inner = redirects.filled(rewrite.text, values)
                break
        if paths.name(inner) == "index.md":
            return routes.of(paths.parent(inner), "/")
        return routes.of(inner.removesuffix(".md") + ("" if self._setting("cleanUrls").is_on() else ".html"))

    @cached_property
    def routing(self) -> Routing:
        def is_plain(rewrite: Value) -> bool:
            parts = rewrite.key.split("/")
            has_odd_part = any(":" in part[1:] or "(" in part or (part[:1] == ":" and "." in part) for part in parts)
            return rewrite.kind == TEXT and rewrite.key != SPREAD and not has_odd_part

        is_computed = self._rewrites.is_computed or self._setting("srcDir").is_computed
        return Routing(
            self._page_route,
            is_known=not is_computed and all(map(is_plain, self._rewrites.entries())),
            checks_links=not self._setting("ignoreDeadLinks").is_on(),
            generates=self._generates,
            is_spelling=lambda written, route: routes.names_folder(written) == routes.names_folder(route),
        )

    def _generates(self, route: str) -> bool:
        """A page named `[name].md` stands for many."""
        dynamic = (paths.below(source, self.files.folders[0]) for source in self.files.sources if "[" in source)
        return any(routes.of(source.partition("[")[0]).rstrip("/") in route for source in dynamic)

    @cached_property
    def linking(self) -> Linking:
        return Linking(like=lambda page: f"./{paths.name(page)}")

    def is_read_on_github(self, page: str) -> bool:
        return paths.stem(page).isupper()

    # References

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        source, folder = self.files.folders[0], paths.parent(path)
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
            return [way.doubting() for way in page_ways(self, path, name, MarkdownRouteWay)]
        if name.startswith("/"):
            urls: list[Way] = [MarkdownRouteWay(self, "route"), OutsideWay(self, path, name)]
        else:
            urls = page_ways(self, path, name, MarkdownRouteWay)
        if name.endswith(".md"):
            return [*urls, as_file.as_fallback()] if self._rewrites.is_set else [as_file, *urls]
        return [as_file, *urls] if routes.is_asset(name) and not name.startswith("/") else [*urls, as_file]

    @cached_property
    def navigation(self) -> Navigation:
        keys = ("themeConfig", "head", "vite")
        return Navigation(self._entries, self._navigation_files, keys, {"link": ROUTE_ENTRY}, takes_md=True)

    def _navigation_files(self) -> Iterable[str]:
        """A `config.ts` in a folder of pages holds that folder's own settings."""
        named = (path for suffix in SCRIPT_SUFFIXES for path in self.snapshot.named(f"config{suffix}"))
        nearby = (path for path in named if self.files.claim(path) is not None)
        return [*self._modules, *(path for path in nearby if "vitepress" in self.literals(path).imports)]

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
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
