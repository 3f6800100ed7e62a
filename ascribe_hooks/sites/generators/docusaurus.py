"""Docusaurus."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.literals.value import LIST, NOTHING, SCRIPT_SUFFIXES, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.page import Title
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files, Served
from ascribe_hooks.sites.generators.docusaurus_content import BLOG, DOCS, PAGES, Content, contents_of, plugins_of
from ascribe_hooks.sites.generators.docusaurus_sidebars import DOC_ID, DOCS_FOLDER, generated_indexes, sidebar_entries
from ascribe_hooks.sites.heading_ids import HeadingIds
from ascribe_hooks.sites.redirects import FROM_TO, Move, Table
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import ROUTE_ENTRY, Address, Entry, Linking, Navigation, Site
from ascribe_hooks.sites.ways import ModuleWay, RouteWay, page_ways
from ascribe_hooks.text.slugs import github_slug

_MDX = Dialect(mdx=True, containers=True, attribute_lists=True)
_COMMONMARK = Dialect(containers=True, attribute_lists=True, comment_ids=True)
_PLAIN_COMPONENTS = (
    "Tabs|TabItem|Admonition|Details|CodeBlock|Link|Image|ThemedImage|Head|Mermaid|DocCardList|DocCard|TOCInline"
    "|BrowserOnly|Translate"
)
_POST_DATE = re.compile(r"(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)")


def _without_number(name: str) -> str:
    if re.match(r"\d+[-_.]\d+", name):
        return name  # a date or a version
    return re.sub(r"\A\d++\s*+[-_.]++\s*+(?=[^-_.\s])", "", name)


def _redirect_plugins(settings: Value) -> list[Value]:
    """The options of each, or its name where it has none."""
    named = (item for item in settings.at("plugins").items() if "".join(item.texts()[:1]).endswith("client-redirects"))
    return [item.children[-1] if item.kind == LIST else item for item in named]


class _DocId(Way):
    def __init__(self, site: "Docusaurus", content: Content) -> None:
        super().__init__(site.state, "id")
        self._site, self._content = site, content

    def find(self, name: str) -> Resolution | None:
        site, folder = self._site, self._content.folder
        place = paths.child(folder, name)
        for page in (f"{place}.md", f"{place}.mdx"):
            if page in self.snapshot and site.doc_id(page) == name:
                return self.found(self.snapshot.locate(page) or page)
        known = site.doc_ids.get((folder, name))
        return self.found(known) if known else None

    def explain(self, name: str) -> Resolution:
        site, folder = self._site, self._content.folder
        place = paths.child(folder, name)
        if self.snapshot.locate(place) is None or site.state.is_ignored(f"{place}.md"):
            return self.unverifiable(place)
        is_in_new_folder = site.routing.may_generate and not self.snapshot.exists(paths.parent(place))
        return self.missing(place, is_in_new_folder or not self.snapshot.exists(folder))

    def names(self, target: Target, old: str) -> Iterator[str]:
        if paths.within(target.path, self._content.folder):
            yield self._site.doc_id(target.path)


class Docusaurus(Site):
    generator = "docusaurus"

    def settings_in(self, root: Value) -> Value:
        return root.at("default").unwrapped()

    def settings_files(self) -> Iterable[str]:
        versions = (content.versions_file for content in self._contents)
        return [*super().settings_files(), *versions, *filter(self._indexes_in, self._sidebars)]

    @cached_property
    def address(self) -> Address:
        host, base = self.settings.at("url").text_or(""), self.settings.at("baseUrl").known_text("/")
        base = base and routes.of(base, "/")
        owner, name = (self.settings.at(key).text_or("") for key in ("organizationName", "projectName"))
        repository = f"https://{self.settings.at('githubHost').text_or('github.com')}/{owner}/{name}"
        return Address(host.rstrip("/") + base if host and base else "", repository if owner and name else "", base)

    @cached_property
    def _contents(self) -> list[Content]:
        return contents_of(self)

    def _content_of(self, path: str) -> Content | None:
        holding = (content for content in self._contents if paths.within(path, content.folder))
        return max(holding, key=lambda content: len(content.folder), default=None)

    @cached_property
    def files(self) -> Files:
        def is_plain(path: str) -> bool:
            content = self._content_of(path)
            return content is None or not (is_markdown(path) or content.kind == PAGES)

        folders = [content.folder for content in self._contents] or [self.inside("docs")]
        static = [Served(self.inside(name)) for name in self.settings.at("staticDirectories").texts() or ["static"]]
        return Files(self.snapshot, folders, (".md", ".mdx", ".js", ".jsx", ".ts", ".tsx"), static, is_plain=is_plain)

    def dialect(self, page: str) -> Dialect:
        chosen = self.settings.at("markdown", "format").text
        return _COMMONMARK if chosen == "md" or (chosen == "detect" and not page.endswith(".mdx")) else _MDX

    @cached_property
    def ids(self) -> HeadingIds:
        def without_comment_ids(titles: Sequence[Title]) -> list[str]:
            """Whether `<!-- #id -->` is an id depends on the version. Where it isn't, the space before it counts."""
            return [github_slug(f"{title.bare.strip()} ") if title.own_id else "" for title in titles]

        return HeadingIds(also=[without_comment_ids], built_in="__docusaurus.*", harmless=_PLAIN_COMPONENTS)

    # Routes

    def _plain_segments(self, content: Content, source: str) -> list[str]:
        segments = paths.without_suffix(paths.below(source, content.folder)).split("/")
        keeps_numbers = not content.drops_numbers or self.page_settings(source).text("parse_number_prefixes") == "false"
        return segments if keeps_numbers else [*map(_without_number, segments)]

    def doc_id(self, page: str) -> str:
        content = self._content_of(page)
        *folders, name = self._plain_segments(content, page) if content else [""]
        return "/".join([*folders, self.page_settings(page).text("id") or name])

    @cached_property
    def doc_ids(self) -> dict[tuple[str, str], str]:
        self.routes.prepare()
        in_contents = ((self._content_of(source), source) for source in self.files.sources)
        return {(content.folder, self.doc_id(source)): source for content, source in in_contents if content}

    def _page_route(self, source: str) -> str | None:
        content = self._content_of(source)
        if content is None or "/_" in f"/{paths.below(source, content.folder)}":
            return None
        slug = self.page_settings(source).text("slug") if is_markdown(source) else ""
        if content.kind == DOCS:
            slug = self._doc_slug(content, source, slug)
        elif not slug:
            slug = re.sub(r"(?:\A|(?<=/))index\Z", "", paths.without_suffix(paths.below(source, content.folder)))
            if content.kind == BLOG and (dated := _POST_DATE.fullmatch(slug.rstrip("/"))):
                folder, year, month, day, name = dated.groups()
                slug = f"{year}/{month}/{day}/{folder}{name}"
        route = routes.of(content.route, slug or "/")
        if (setting := self.settings.at("trailingSlash")).is_set:
            return routes.as_folder(route) if setting.is_on() else routes.without_slash(route)
        return route

    def _doc_slug(self, content: Content, source: str, slug: str) -> str:
        if slug.startswith("/"):
            return slug
        folder = "/".join(self._plain_segments(content, source)[:-1])
        own_folder = paths.name(paths.parent(paths.below(source, content.folder)))
        if not slug and paths.stem(source).lower() in ("index", "readme", own_folder.lower()):
            return f"{folder}/"
        return routes.of(folder, slug or paths.name(self.doc_id(source)))

    @cached_property
    def routing(self) -> Routing:
        def is_spelling(written: str, route: str) -> bool:
            return (
                route.endswith(".html") or not written.endswith((".html", "/index")) or written.endswith("/index.html")
            )

        return Routing(
            self._page_route,
            self._asset_route,
            self._find_other,
            reads_frontmatter=True,
            is_known=all(content.is_known and not content.latest_route for content in self._contents),
            checks_links=True,
            may_generate=any("docusaurus/" not in name for name, _ in plugins_of(self.settings, "plugins")),
            generates=self._generates,
            is_spelling=is_spelling,
            keeps_final_slash=not self.settings.at("trailingSlash").is_set,
            locales={content.locale for content in self._contents if content.locale},
        )

    def _indexes_in(self, path: str) -> list[str]:
        """The routes of the generated indexes that a sidebar or a `_category_` file asks for."""
        root, label = self.literals(path).root, _without_number(paths.name(paths.parent(path)))
        slugs = generated_indexes(root.at("default") if path.endswith(SCRIPT_SUFFIXES) else root, label)
        return [routes.of(self._sidebars[path].route, slug) for slug in slugs]

    @cached_property
    def _indexes(self) -> dict[str, str]:
        return {routes.key(route): path for path in self._sidebars for route in self._indexes_in(path)}

    def _asset_route(self, path: str) -> str | None:
        if "/_category_." in path and path in self._sidebars:
            return next(iter(self._indexes_in(path)), None)
        static = (served.folder for served in self.files.served if paths.within(path, served.folder))
        return next((routes.of(paths.below(path, folder)) for folder in static), None)

    def _find_other(self, route: str) -> str | None:
        plain = route.removeprefix(self.routes.locale_prefix(route)) or "/"  # each locale has a copy of these
        if found := self.routes.asset_at(plain) or self._indexes.get(routes.key(plain)):
            return found
        may_be_latest = (one for one in self._contents if one.latest_route and route.startswith(one.latest_route))
        in_versions = (routes.of(one.route, route.removeprefix(one.latest_route) or "/") for one in may_be_latest)
        return next(filter(None, map(self.routes.page_at, in_versions)), None)

    def _generates(self, route: str) -> bool:
        for content in self._contents:
            inner = route.removeprefix(routes.as_folder(content.route))
            lists = ("tags", "page", "archive", "authors", "") if content.kind == BLOG else ("tags", "category")
            if routes.as_folder(route).startswith(routes.as_folder(content.route)) and inner.partition("/")[0] in lists:
                return True
        if any(routes.key(route) == routes.key(content.route) for content in self._contents if content.kind == BLOG):
            return True
        # A category's generated index may have any slug.
        values = (value for path in self._navigation_files() for value in self.literals(path).root.walk())
        return any(value.key == "slug" and routes.key(route).endswith(value.text.strip("/")) for value in values)

    def redirect_tables(self, page: str) -> Iterator[Table]:
        def spell(move: Move) -> tuple[str, str]:
            """Each locale is built with the same list."""
            old, new = (route.removeprefix(self.routes.locale_prefix(route)) or "/" for route in move[:2])
            return old, new

        def options(at: int, root: Value) -> Value:
            return next(iter(_redirect_plugins(self.settings_in(root))[at:]), NOTHING)

        name, count = "`redirects` of @docusaurus/plugin-client-redirects", len(_redirect_plugins(self.settings))
        table = Table(self.settings_path, name, ("redirects",), spell, fields=FROM_TO, is_on=bool(count))
        return (table._replace(holder=partial(options, at)) for at in range(count or 1))

    def has_unread_redirects(self) -> bool:
        plugins = _redirect_plugins(self.settings)
        return any(one.at("createRedirects").is_set or one.at("redirects").is_computed for one in plugins)

    # References

    @cached_property
    def linking(self) -> Linking:
        return Linking(adds_base=True)

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        if form.startswith((DOC_ID, DOCS_FOLDER)):
            form, _, folder = form.partition(" ")
            docs = (content for content in self._contents if content.folder == folder)
            if form == DOCS_FOLDER:
                return [FileWay(self, "content", content.folder, folders=True) for content in docs]
            return [_DocId(self, content) for content in docs]
        if form in (forms.IMPORT, forms.REQUIRE) or name.startswith("@site/"):
            if name.startswith(("/", "@site/")):
                return [ModuleWay(self, "site", self.root, "/" if name.startswith("/") else "@site/")]
            return self._from_page(path, ModuleWay) if name.startswith(".") else []
        urls, content = page_ways(self, path, name), self._content_of(path)
        if (
            content
            and content.locale
            and name.startswith("/")
            and not (self.routes.locale_prefix(name) or routes.is_asset(name))
        ):
            # A translation's base ends in its locale.
            urls.insert(0, RouteWay(self, "route in the locale", prefix=f"/{content.locale}/"))
        if content and content.is_known and self._stays_inside(content, path, name):
            urls[0].doubt = None  # wherever the rest of the site is published
        if form not in (forms.MARKDOWN, forms.IMAGE):
            return [way.doubting() for way in urls] if form == forms.JSX_SRC else urls
        if not (is_markdown(name) or routes.is_asset(name)):
            return urls
        prefix = "/" if name.startswith("/") else ""
        nearby = [] if prefix else self._from_page(path, FileWay)
        if not is_markdown(name) or name.startswith(("./", "../")) or content is None:
            return [*nearby, *urls]
        original = FileWay(self, "original", content.original or content.folder, prefix).as_fallback()
        roots = [FileWay(self, "content", content.folder, prefix), original, FileWay(self, "site", self.root, prefix)]
        return [*nearby, *roots, *urls]

    def _stays_inside(self, content: Content, page: str, name: str) -> bool:
        if name.startswith("/") or (route := self.routes.route_of(page)) is None:
            return False
        return not routes.follow(routes.of(route.removeprefix(content.route) or "/"), name)[1]

    def _from_page(self, page: str, way: type[FileWay]) -> list[Way]:
        """From the page's folder; for a translation, also from that of the original."""
        folder, content = paths.parent(page), self._content_of(page)
        if not (content and content.original):
            return [way(self, "page", folder)]
        original = paths.child(content.original, paths.below(folder, content.folder))
        return [way(self, "page", folder), way(self, "original page", original).as_fallback()]

    @cached_property
    def _sidebars(self) -> dict[str, Content]:
        found = {}
        for content in self._contents:
            if content.kind == DOCS and not content.locale:
                stem = (
                    paths.without_suffix(content.sidebars) if "." in paths.name(content.sidebars) else content.sidebars
                )
                options = (content.sidebars, *(stem + suffix for suffix in (*SCRIPT_SUFFIXES, ".json")))
                found[next((path for path in options if path in self.snapshot), "")] = content
        categories = self.snapshot.containing("/_category_.")
        return found | {path: holder for path in categories if (holder := self._content_of(path))}

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(self._entries, self._navigation_files, ("themeConfig", "customFields"))

    def _navigation_files(self) -> Iterable[str]:
        return [self.settings_path, *self._sidebars]

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
        if path in self._sidebars:
            top = root.at("default") if path.endswith(SCRIPT_SUFFIXES) else root
            if "_category_." not in path:
                return sidebar_entries(top, self._sidebars[path].folder)
            # An id with no slash may be that of a page in the category's own folder.
            found = sidebar_entries(top.at("link"), self._sidebars[path].folder)
            return (entry._replace(is_sure="/" in entry.value.text) for entry in found)
        return self._settings_entries(self.settings_in(root))

    def _settings_entries(self, settings: Value) -> Iterator[Entry]:
        for options in _redirect_plugins(settings):
            yield from (Entry(rule.at("to"), ROUTE_ENTRY) for rule in options.at("redirects").items())
        for item in settings.at("themeConfig").walk():
            yield Entry(item.at("to"), ROUTE_ENTRY)
            if self._contents and not item.at("docsPluginId").is_set:
                yield Entry(item.at("docId"), DOC_ID, self._contents[0].folder, is_sure=False)
