"""Hugo."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ascribe_hooks.core.ways import FileWay, Way, look_up
from ascribe_hooks.formats.literals.value import ABSENT, MAP, Value, merged
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.page_settings import UNREAD
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files, Served
from ascribe_hooks.sites.generators.hugo_refs import PageRefs
from ascribe_hooks.sites.heading_ids import HeadingIds, as_written, with_smart_dashes
from ascribe_hooks.sites.redirects import Move, Redirect, Table
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import ROUTE_ENTRY, Address, Entry, Linking, Navigation, Site
from ascribe_hooks.sites.ways import RouteWay, page_ways
from ascribe_hooks.text import slugs

_DIALECT = Dialect(shortcodes=True, attribute_lists=True)
_SUFFIXES = (".md", ".markdown", ".html", ".adoc", ".org", ".rst")
_SETTINGS_SUFFIXES = (".toml", ".yaml", ".yml", ".json")
_SLUGS = {"github": slugs.hugo_slug, "github-ascii": slugs.hugo_ascii_slug, "blackfriday": slugs.blackfriday_slug}
# Hugo's own, and the names that themes give to boxes, tabs and pictures.
_PLAIN_SHORTCODES = (
    "figure|highlight|param|youtube|vimeo|gist|details|comment|qr|x|instagram"
    "|alert|callout|hint|note|notice|tip|warning|caution|admonition|pageinfo|badge"
    "|tabs?|tabpane|cards?|cardpane|steps|columns|icon|button|mermaid|img"
)


class Content(NamedTuple):
    folder: str
    inner: str  # where in the tree of content it is mounted
    language: str


def _lowered(value: Value) -> Value:
    """Hugo ignores the letter case of keys."""
    return value._replace(key=value.key.lower(), children=[*map(_lowered, value.children)])


def _alias_route(route: str, alias: str) -> str:
    return routes.follow(routes.key(route) or "/", alias)[0]


class Hugo(Site):
    generator = "hugo"

    @cached_property
    def _files(self) -> list[str]:
        folder = self.inside("config/_default")
        split = [path for path in self.snapshot.under(folder) if path.endswith(_SETTINGS_SUFFIXES)]
        return list(dict.fromkeys([self.settings_path, *split]))

    def _part(self, path: str, root: Value) -> Value:
        """In `config/_default/`, `markup.toml` holds the key `markup`."""
        key = paths.name(path).partition(".")[0].lower()
        root = _lowered(root)
        is_whole = key in ("hugo", "config") or root.at(key).is_set
        return root if is_whole else Value(MAP, children=[root._replace(key=key)])

    @cached_property
    def settings(self) -> Value:
        return merged(self._part(path, self.literals(path).root) for path in self._files if path)

    def own_files(self) -> Iterable[str]:
        return self._files

    def is_recognised(self) -> bool:
        is_plainly_hugo = paths.stem(self.settings_path) == "hugo" or "config/_default/" in self.settings_path
        keys = {entry.key for entry in self.settings.entries()}
        if self.settings_path.endswith(".toml") and "title" in keys and "base_url" not in keys:  # that is Zola's
            return True
        return is_plainly_hugo or bool(keys & {"baseurl", "languagecode", "contentdir"})

    @cached_property
    def address(self) -> Address:
        return Address.at(
            self.settings.at("baseurl").text_or(""), self.settings.at("params", "github_repo").text_or("")
        )

    # Its files

    @cached_property
    def _default_language(self) -> str:
        return self.settings.at("defaultcontentlanguage").text_or("en").lower()

    @cached_property
    def _languages(self) -> Sequence[Value]:
        return self.settings.at("languages").entries()

    def _mounts(self, component: str) -> Iterator[Content]:
        for mount in self.settings.at("module", "mounts").items():
            top, _, inner = mount.at("target").text.strip("/").partition("/")
            if top == component:
                languages = mount.at("lang").texts() or mount.at("sites", "matrix", "languages").texts()
                yield Content(self.inside(mount.at("source").text), inner, next(iter(languages), "").lower())

    @cached_property
    def contents(self) -> list[Content]:
        if mounted := list(self._mounts("content")):
            return sorted(mounted, key=lambda content: bool(content.inner))
        common = self.inside(self.settings.at("contentdir").text_or(self.default_folder("content")))
        named = ((language.at("contentdir").text_or(""), language.key) for language in self._languages)
        own = [Content(self.inside(folder), "", language) for folder, language in named if folder]
        has_default = any(content.language == self._default_language for content in own)
        return own if has_default else [Content(common, "", ""), *own]

    @cached_property
    def files(self) -> Files:
        mounted = [Served(mount.folder, routes.of(mount.inner, "/")) for mount in self._mounts("static")]
        own = [Served(self.inside(name)) for name in self.settings.at("staticdir").texts() or ["static"]]
        themes = [Served(self.inside(f"themes/{name}/static")) for name in self.settings.at("theme").texts()]
        return Files(
            self.snapshot, [content.folder for content in self.contents], _SUFFIXES, [*(mounted or own), *themes]
        )

    def place_of(self, path: str) -> tuple[str, str]:
        """A file's language, and its path in the tree of content without that."""
        holding = (content for content in self.contents if paths.within(path, content.folder))
        content = max(holding, key=lambda one: len(one.folder), default=Content("", "", ""))
        inner = paths.child(content.inner, paths.below(path, content.folder))
        stem, _, language = paths.without_suffix(inner).rpartition(".")
        if any(language.lower() == known.key for known in self._languages):
            return language.lower(), stem + paths.suffix(inner)
        return content.language or self._default_language, inner

    def dialect(self, page: str) -> Dialect:
        return _DIALECT

    @cached_property
    def ids(self) -> HeadingIds:
        goldmark = self.settings.at("markup", "goldmark")
        kind = goldmark.at("parser", "autoidtype").text_or(goldmark.at("parser", "autoheadingidtype").text_or("github"))
        typographer = goldmark.at("extensions", "typographer")
        return HeadingIds(
            _SLUGS.get(kind, slugs.hugo_slug),
            prose=with_smart_dashes if typographer.is_on(not typographer.at("disable").is_on()) else as_written,
            is_known=kind in _SLUGS and not goldmark.at("parser", "autodefinitiontermid").is_on(),
            counts_own_ids=True,
            built_in="tableofcontents",
            templates=self.snapshot.under(self.inside("layouts")),
            harmless=_PLAIN_SHORTCODES,
        )

    # Routes

    def _prefix(self, language: str) -> str:
        is_bare = language == self._default_language and not self.settings.at("defaultcontentlanguageinsubdir").is_on()
        return "" if is_bare else language

    def _as_route(self, text: str) -> str:
        kept = re.sub(r"[^\w./#+~@%-]", "", re.sub(r"\s+", "-", text.strip()))
        return kept if self.settings.at("disablepathtolower").is_on() else kept.lower()

    def _bundle_of(self, path: str) -> str | None:
        """The `index.md` of the folder that a file is a resource of."""
        folders = (
            folder for folder in paths.ancestors(path) if self.files.claim(folder) and folder not in self.files.folders
        )
        return next((index for folder in folders if (index := f"{folder}/index.md") in self.snapshot), None)

    def _page_route(self, source: str) -> str | None:
        language, inner = self.place_of(source)
        settings, prefix = self.page_settings(source), self._prefix(language)
        folder, name = paths.parent(inner), paths.stem(inner)
        if name != "index" and self._bundle_of(source):
            return None
        if url := settings.text("url"):
            route = routes.of("" if url.startswith("/") else prefix, url)
            return None if ":" in url or UNREAD in url else route if paths.suffix(route) else routes.as_folder(route)
        if name == "index":
            folder, _, name = folder.rpartition("/")
        is_section = name in ("_index", "")
        path = folder if is_section else paths.child(folder, settings.text("slug") or name)
        if pattern := self._permalink(inner.partition("/")[0] if "/" in inner else "", is_section):
            values = {"filename": name, "contentbasename": name, "sections": folder, "title": settings.text("title")}
            values |= {"section": inner.partition("/")[0], "slug": settings.text("slug") or settings.text("title")}
            values |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), settings.text("slug") or name)
            if date := re.match(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)", settings.text("date")):
                values |= date.groupdict()
            path = re.sub(r":(\w+)", lambda token: values.get(token[1]) or UNREAD, pattern)
        if UNREAD in path or "[" in pattern:
            return None
        is_ugly = self.settings.at("uglyurls").is_on() and not is_section
        route = routes.of(prefix, self._as_route(path).rstrip("/"))
        return f"{route}.html" if is_ugly else routes.as_folder(route)

    def _permalink(self, section: str, is_section: bool) -> str:
        table = self.settings.at("permalinks")
        pattern = table.at("section" if is_section else "page", section.lower() or "/").text_or("")
        return pattern or ("" if is_section else table.at(section.lower() or "/").text_or(""))

    def _resource_route(self, path: str) -> str | None:
        if bundle := self._bundle_of(path):
            route = self.routes.route_of(bundle)
            return route and routes.of(routes.key(route), paths.below(path, paths.parent(bundle)))
        language, inner = self.place_of(path)
        return routes.of(self._prefix(language), self._as_route(paths.parent(inner)), paths.name(inner))

    def _find_resource(self, route: str) -> str | None:
        named = self.snapshot.named(paths.name(route)) if routes.is_asset(route) else ()
        resources = (path for path in named if self.files.claim(path) is not None and not self.files.is_source(path))
        return next((path for path in resources if (self.routes.route_of(path) or "").lower() == route.lower()), None)

    @cached_property
    def routing(self) -> Routing:
        settings = self.settings
        has_mounts = any(one.at("mounts").is_set for one in settings.at("module", "imports").items())
        return Routing(
            self._page_route,
            self._resource_route,
            self._find_resource,
            reads_frontmatter=True,
            is_known=settings.at("permalinks").kind in (MAP, ABSENT) and settings.at("uglyurls").kind != MAP,
            may_generate=has_mounts or bool(self.snapshot.containing("/_content.gotmpl")),
            generates=self._generates,
        )

    def _generates(self, route: str) -> bool:
        segments = routes.key(route).split("/")[1:]
        if segments and any(segments[0] == language.key for language in self._languages):
            segments = segments[1:]
        taxonomies = [entry.text for entry in self.settings.at("taxonomies").entries()] or ["tags", "categories"]
        if not segments or segments[0] in taxonomies or segments[-2:-1] == ["page"] or route.endswith(".xml"):
            return True
        is_top_section = len(segments) == 1 and any(
            self.snapshot.under(f"{one}/{segments[0]}") for one in self.files.folders
        )
        return is_top_section or self.inside(f"assets{route}") in self.snapshot

    def redirect_tables(self, page: str) -> Iterator[Table]:
        route = self.routes.route_of(page) or ""

        def spell(move: Move) -> tuple[str, str]:
            """Versions differ on whether they put the language before an alias that starts with a slash."""
            if move.new_route.startswith(tuple(f"/{language.key}/" for language in self._languages)):
                return routes.relative(move.old_route, routes.key(route) or "/", "").removeprefix("./"), ""
            return move.old_route, ""

        written = re.search(r"(?im)^aliases(?=\s*[:=])", self.state.file(page).text)  # in any letter case
        key = written[0] if written and self.page_settings(page).texts("aliases") else "aliases"
        yield Table(page, "`aliases`", (key,), spell, lambda alias: _alias_route(route, alias), is_in_page=True)

    def own_redirects(self) -> Iterator[Redirect]:
        for source, alias, route in self.listed_in_pages("aliases"):
            yield Redirect(old := _alias_route(route, alias), route)
            if alias.startswith("/") and (prefix := self._prefix(self.place_of(source)[0])):
                yield Redirect(routes.of(prefix, old), route)

    # References

    @cached_property
    def _refs(self) -> PageRefs:
        return PageRefs(self, self.place_of)

    @cached_property
    def _has_own_link_hook(self) -> bool:
        return any("render-link" in path or "render-image" in path for path in self.ids.templates)

    @cached_property
    def _may_have_link_hook(self) -> bool:
        """A hook looks a link up as `ref` does. A theme may have one, and so has every site in several languages."""
        hooks = self.settings.at("markup", "goldmark", "renderhooks")
        has_theme = self.settings.at("theme").is_set or self.settings.at("module", "imports").is_set
        return (
            self._has_own_link_hook or hooks.is_set or has_theme or len(self._languages) > 1 or not self.settings_path
        )

    @cached_property
    def linking(self) -> Linking:
        return Linking(like=lambda page: "/")

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        if form == forms.REF:
            return self._refs.ways(path, name)
        urls = page_ways(self, path, name)
        if form in (forms.HTML_HREF, forms.HTML_SRC) or not (self._may_have_link_hook or form == forms.SHORTCODE_SRC):
            return urls
        if is_markdown(name):
            return [*self._refs.ways(path, name), *urls]
        if self._has_own_link_hook and name.isalnum():
            urls = [way.doubting() for way in urls]  # the hook may give a word a meaning of its own
        if not routes.is_asset(name):
            refs = self._refs.ways(path, name, by_name=False)
            is_translation = self.place_of(path)[0] != self._default_language
            if is_translation and name.startswith("/") and look_up(refs, name).found:
                return [*refs, *urls]  # the hook keeps to the page's language
            return [*urls, *(way.as_fallback() for way in refs)]
        prefix = "/" if name.startswith("/") else ""
        hooked: list[Way] = [FileWay(self, "assets", self.inside("assets"), prefix), RouteWay(self, "top", prefix="/")]
        nearby = [] if prefix else [FileWay(self, "page", paths.parent(path))]
        return [*urls, *(way.as_fallback() for way in (*nearby, *hooked))]

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(self._entries, keys=("menu", "menus", "params"))

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
        settings = self._part(path, root)
        is_for_one_language = paths.name(path).count(".") > 1
        for item in (*settings.at("menu").walk(), *settings.at("menus").walk()):
            yield Entry(item.at("pageref"), forms.REF, is_sure=not is_for_one_language)
            yield Entry(item.at("url"), ROUTE_ENTRY, is_sure=False)
