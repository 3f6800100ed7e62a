"""Astro with Starlight."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.literals.value import CALL, LIST, NOTHING, TEXT, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files, Served
from ascribe_hooks.sites.heading_ids import HeadingIds, as_written, with_smart_dashes
from ascribe_hooks.sites.redirects import Move, Table, always, is_pattern
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import HOST_ENTRY, ROUTE_ENTRY, Address, Entry, Linking, Navigation, Site
from ascribe_hooks.sites.ways import ModuleWay, RouteWay, page_ways
from ascribe_hooks.text.slugs import github_slug

_MARKDOWN, _MDX = Dialect(containers=True), Dialect(containers=True, mdx=True)
_SUFFIXES = (".md", ".mdx", ".markdown", ".mdown", ".mkdn", ".mkd", ".mdwn", ".mdoc", ".astro")
_SLUG_ENTRY, _FOLDER_ENTRY = "slug", "docs-folder"
_PLAIN_COMPONENTS = "Aside|Badge|Card|CardGrid|Code|FileTree|Icon|LinkButton|LinkCard|Steps|Tabs?|TabItem|Image|Picture"


class _Slug(RouteWay):
    def __init__(self, site: Site, prefix: str) -> None:
        super().__init__(site, "slug", prefix=prefix)

    def route_named(self, name: str) -> str:
        return routes.key(f"/{name}") or "/"

    def names(self, target: Target, old: str) -> Iterator[str]:
        yield from (name.strip("/") or "index" for name in super().names(target, old))


class Starlight(Site):
    generator = "starlight"

    def settings_in(self, root: Value) -> Value:
        return root.at("default").unwrapped()

    def is_recognised(self) -> bool:
        return "@astrojs/starlight" in self.literals(self.settings_path).imports

    def settings_files(self) -> Iterable[str]:
        return [*super().settings_files(), self.inside("tsconfig.json")]

    @staticmethod
    def _options_in(settings: Value) -> Value:
        calls = (value for value in settings.walk() if value.kind == CALL and value.text == "starlight")
        return next(calls, NOTHING).unwrapped()

    @cached_property
    def _options(self) -> Value:
        return self._options_in(self.settings)

    @cached_property
    def address(self) -> Address:
        host, base = self.settings.at("site").text_or(""), self.settings.at("base").known_text("/")
        social = self._options.at("social")
        listed = (link.at("href").text for link in social.items() if link.at("icon").text == "github")
        repository = next(listed, social.at("github").text)
        base = base and routes.of(base, "/")
        if not (host and base):
            return Address("", repository, base)
        return Address(
            host if host.rstrip("/").endswith(base.rstrip("/")) else host.rstrip("/") + base, repository, base
        )

    @cached_property
    def files(self) -> Files:
        source = self.inside(self.settings.at("srcDir").text_or("src"))
        folders = [paths.child(source, "content/docs"), paths.child(source, "pages")]
        public = Served(self.inside(self.settings.at("publicDir").text_or("public")))
        return Files(
            self.snapshot, folders if self.default_folder("src/content/docs") else [self.root], _SUFFIXES, [public]
        )

    def dialect(self, page: str) -> Dialect:
        return _MDX if page.endswith(".mdx") else _MARKDOWN

    @cached_property
    def ids(self) -> HeadingIds:
        imports = self.literals(self.settings_path).imports
        return HeadingIds(
            prose=with_smart_dashes if self.settings.at("markdown", "smartypants").is_on(True) else as_written,
            is_known=not any("heading-id" in name or "custom-id" in name for name in imports),
            built_in=r"_top|footnote-label|tab-(?:panel-)?\d+",
            harmless=_PLAIN_COMPONENTS,
        )

    # Routes

    def _page_route(self, source: str) -> str | None:
        is_doc = paths.within(source, self.files.folders[0])
        inner = paths.without_suffix(paths.below(source, self.files.folders[0 if is_doc else 1]))
        if paths.name(inner).startswith("_") or (not is_doc and ("[" in inner or "/_" in f"/{inner}")):
            return None
        if is_doc:
            inner = self.page_settings(source).text("slug") or "/".join(map(github_slug, inner.split("/")))
        route = routes.key(routes.of(inner))
        if route and self.settings.at("build", "format").text == "file":
            return f"{route}.html"
        return route if route and self.settings.at("trailingSlash").text == "never" else f"{route}/"

    @cached_property
    def _locales(self) -> list[str]:
        """Where the settings compute them, the folders that are named like a language."""
        if not (listed := self._options.at("locales")).is_computed:
            return [entry.key for entry in listed.entries() if entry.key != "root"]
        tops = {paths.below(source, self.files.folders[0]).partition("/")[0] for source in self.files.sources}
        return sorted(name for name in tops if len(name.partition("-")[0]) == 2)

    @cached_property
    def _default_prefix(self) -> str:
        default = self._options.at("defaultLocale").text_or("root")
        return f"/{default}" if default in self._locales else ""

    @cached_property
    def routing(self) -> Routing:
        def is_spelling(written: str, route: str) -> bool:
            return routes.is_spelling(written, route if route.endswith(".html") else routes.as_folder(route))

        loaders = (self.inside(f"src/{name}") for name in ("content.config.ts", "content.config.mjs"))
        has_own_ids = any(value.key == "generateId" for path in loaders for value in self.literals(path).root.walk())
        return Routing(
            self._page_route,
            reads_frontmatter=True,
            is_known=not (has_own_ids or self.settings.at("srcDir").is_computed),
            may_generate=self._options.at("plugins").is_set or len(self.settings.at("integrations").items()) > 1,
            generates=self._generates,
            is_spelling=is_spelling,
            locales=self._locales,
            original_prefix=self._default_prefix,
        )

    def _generates(self, route: str) -> bool:
        route = route.removeprefix(self.routes.locale_prefix(route))
        dynamic = (paths.below(source, self.files.folders[-1]) for source in self.files.sources if "[" in source)
        folders = [folder for source in dynamic if (folder := source.partition("[")[0])]
        return route.startswith(("/blog/tags/", "/blog/authors/", *(f"/{folder}" for folder in folders)))

    def redirect_tables(self, page: str) -> Iterator[Table]:
        sources = [entry.key for entry in self.settings.at("redirects").entries() if not is_pattern(entry.key)]
        styled = routes.without_slash if sources and not sources[-1].endswith("/") else str

        def spell(move: Move) -> tuple[str, str]:
            needs_slash = self.settings.at("trailingSlash").text == "always"
            destination = (self.address.base or "/") + move.new_route[1:]
            return styled(move.old_route), destination if needs_slash else styled(destination)

        yield Table(
            self.settings_path,
            "`redirects`",
            ("redirects",),
            spell,
            end_of=lambda rule: self.address.below_base(rule.destination.text),
            holder=self.settings_in,
            wins=always,
            doubt=None if self.address.base else Doubt.UNSEEN,
        )

    def has_unread_redirects(self) -> bool:
        return self.settings.at("redirects").is_computed

    # References

    @cached_property
    def linking(self) -> Linking:
        return Linking(like=lambda page: "/")

    def _alias_ways(self, name: str) -> list[Way]:
        options = self.literals(self.inside("tsconfig.json")).root.at("compilerOptions")
        start = options.at("baseUrl").text_or(".")
        return [
            ModuleWay(self, f"alias {alias.key}", self.inside(f"{start}/{folder[:-1]}"), alias.key[:-1])
            for alias in options.at("paths").entries()
            for folder in alias.texts()
            if alias.key.endswith("/*") and folder.endswith("/*") and name.startswith(alias.key[:-1])
        ]

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        if form == _SLUG_ENTRY:
            return [_Slug(self, f"{self._default_prefix}/")]
        if form == _FOLDER_ENTRY:
            folder = paths.child(self.files.folders[0], self._default_prefix[1:])
            return [FileWay(self, "docs", folder, "/" if name.startswith("/") else "", folders=True).doubting()]
        if (aliases := self._alias_ways(name)) or name.startswith(("@", "~")):
            return aliases
        if form in (forms.IMPORT, forms.REQUIRE):
            return [
                ModuleWay(self, "site", self.root, "/")
                if name[0] == "/"
                else ModuleWay(self, "page", paths.parent(path))
            ]
        urls = page_ways(self, path, name)
        as_file = FileWay(self, "site", self.root, "/") if name[0] == "/" else FileWay(self, "page", paths.parent(path))
        if form == forms.IMAGE:
            return [*urls, as_file] if name.startswith("/") else [as_file, *urls]
        if is_markdown(name):
            # Astro leaves such a link as it is, and so dead, unless a plugin rewrites it.
            has_plugins = self.routing.may_generate or self.settings.at("markdown").is_set
            return [as_file, *urls] if has_plugins and not name.startswith("/") else urls
        return [way.doubting() for way in (*urls, as_file)] if form == forms.JSX_SRC else urls

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(self._entries, keys=("sidebar", "head", "social", "vite"), frontmatter={"link": HOST_ENTRY})

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
        for table in self.redirect_tables(""):
            yield from (Entry(rule.destination, HOST_ENTRY) for rule in table.rules(root))
        prefix = f"{self._default_prefix}/"
        pending = [self._options_in(self.settings_in(root)).at("sidebar")]
        for item in pending:
            pending += item.children if item.kind == LIST else item.at("items").items()
            yield Entry(item if item.kind == TEXT else item.at("slug"), _SLUG_ENTRY)
            yield Entry(item.at("link"), ROUTE_ENTRY, prefix)
            yield Entry(item.at("autogenerate", "directory"), _FOLDER_ENTRY)
