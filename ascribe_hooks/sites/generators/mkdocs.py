"""MkDocs and ProperDocs, with Material's extensions and the plugins that name files."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.literals.value import NOTHING, TEXT, Value, merged
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.references import Resolution
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files, Served
from ascribe_hooks.sites.generators import mkdocs_navigation as entries
from ascribe_hooks.sites.generators.mkdocs_monorepo import Inclusions, Mount, MountedWay, as_built
from ascribe_hooks.sites.generators.mkdocs_slugs import slug_function
from ascribe_hooks.sites.heading_ids import HeadingIds, with_smart_dashes, without_emoji
from ascribe_hooks.sites.redirects import Redirect, Table, always, by_names
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import Address, Entry, Linking, Navigation, Site
from ascribe_hooks.sites.ways import page_ways
from ascribe_hooks.text import slugs
from ascribe_hooks.text.destinations import is_external

_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_MOST_PARENTS = 10
# Plugins that find a link's file in ways of their own.
_LINK_PLUGINS = {"i18n", "multirepo", "ezlinks", "autolinks", "roamlinks", "obsidian-bridge", "simple"}
# Plugins that add no pages.
_PLAIN_PLUGINS = {
    *("search", "redirects", "autorefs", "mkdocstrings", "minify", "social", "glightbox", "mike", "macros", "meta"),
    *("git-revision-date-localized", "git-committers", "git-authors", "literate-nav", "section-index", "privacy"),
    *("awesome-pages", "awesome-nav", "include-markdown", "markdown-exec", "offline", "optimize", "tags", "blog"),
    "monorepo",
}
_THEME_FILES = ("img/favicon.ico", "assets/images/favicon.png")


def _by_name(listed: Value) -> dict[str, Value]:
    """Plugins or extensions with their options. They may be written as a list or as a map."""
    found = {entry.key: entry for entry in listed.entries()}
    for item in listed.items():
        found |= {item.text: item} if item.kind == TEXT else {entry.key: entry for entry in item.entries()}
    return {name.removeprefix("markdown.extensions.").removeprefix("material/"): found[name] for name in found}


class _DottedWay(FileWay):
    """To include-markdown, only a name that starts with `./` or `../` is from the page."""

    def find(self, name: str) -> Resolution | None:
        return super().find(name) if name.startswith(("./", "../")) else None

    def needs_dot(self, old: str) -> bool:
        return True


class MkDocs(Site):
    generator = "mkdocs"

    @cached_property
    def _inherited_files(self) -> list[str]:
        """The settings file, then those that it inherits from."""
        files = [self.settings_path]
        while (parent := self.literals(files[-1]).root.at("INHERIT").text_or("")) and len(files) < _MOST_PARENTS:
            files.append(paths.join(paths.parent(files[-1]), parent) or "")
        return files

    def own_files(self) -> Iterable[str]:
        return self._inherited_files

    @cached_property
    def settings(self) -> Value:
        return merged(self.settings_in(self.literals(path).root) for path in reversed(self._inherited_files))

    def is_recognised(self) -> bool:
        return self.settings_path not in self.state.shared(Inclusions).included

    def settings_files(self) -> Iterable[str]:
        return [*super().settings_files(), *(mount.settings_path for mount in self._mounts)]

    @cached_property
    def _plugins(self) -> dict[str, Value]:
        return _by_name(self.settings.at("plugins"))

    @cached_property
    def _extensions(self) -> dict[str, Value]:
        return _by_name(self.settings.at("markdown_extensions"))

    @cached_property
    def _is_all_seen(self) -> bool:
        return all(path in self.snapshot for path in self._inherited_files if self.settings_path)

    @cached_property
    def address(self) -> Address:
        return Address.at(self.settings.at("site_url").text_or(""), self.settings.at("repo_url").text_or(""))

    @cached_property
    def _docs(self) -> str:
        return self.inside(self.settings.at("docs_dir").text_or(self.default_folder("docs")))

    @cached_property
    def _mounts(self) -> list[Mount]:
        return list(self.state.shared(Inclusions).mounts(self.settings_path, self._docs))

    def _inner(self, path: str) -> str:
        return paths.below(as_built(self._mounts, path), self._docs)

    @cached_property
    def files(self) -> Files:
        folders = [*(mount.folder for mount in self._mounts), self._docs]
        served = [Served(folder, routes.of(self._inner(folder), "/")) for folder in folders]
        return Files(
            self.snapshot, folders[::-1], _SUFFIXES, served, lambda inner: not self._docs and paths.has_dot_name(inner)
        )

    def _is_draft(self, page: str) -> bool:
        from ascribe_hooks.repo.ignores import Ignores

        left_out = "\n".join(self.settings.at(key).text_or("") for key in ("exclude_docs", "draft_docs"))
        return Ignores.of(["/templates/", *left_out.splitlines()]).covers(self._inner(page))

    @cached_property
    def _dialect(self) -> Dialect:
        # Extensions that the settings don't name may come from a parent file or a plugin, so these are always on.
        has_templates = bool({"macros", "include-markdown", "markdownextradata"} & self._plugins.keys())
        return Dialect(
            indented_blocks=True, markdown_in_html=True, attribute_lists=True, snippets=True, liquid=has_templates
        )

    def dialect(self, page: str) -> Dialect:
        return self._dialect

    @cached_property
    def ids(self) -> HeadingIds:
        def prose(text: str) -> str:
            text = without_emoji(text) if "pymdownx.emoji" in self._extensions else text
            return with_smart_dashes(text) if "smarty" in self._extensions else text

        slug = slug_function(self._extensions.get("toc", NOTHING))
        overrides = self.settings.at("theme", "custom_dir").text_or("")
        return HeadingIds(
            slug or slugs.github_slug,  # a site with a function of its own most often imitates GitHub
            slugs.PythonMarkdownSlugger,
            prose,
            is_known=bool(slug) and self._is_all_seen,
            avoids_own_ids=True,
            reads_attributes=bool({"attr_list", "extra", "pymdownx.extra"} & self._extensions.keys()),
            built_in=r"__\w+|_top",
            templates=self.snapshot.under(self.inside(overrides)) if overrides else (),
            may_add=self._may_add_id,
            harmless="include" if self._has_exact_includes else "",
        )

    def _may_add_id(self, page: str, name: str) -> bool:
        """A hook may turn a comment into an id. With `slugify`, a tab has its title's slug, perhaps after another."""
        if self.routing.may_generate:
            comments = re.findall(r"<!--([^<>\n]*+)>", self.state.file(page).text)
            if any(re.split(r"[.+]", name)[-1] in comment.casefold() for comment in comments):
                return True
        if self._extensions.get("pymdownx.tabbed", NOTHING).at("slugify").is_set:
            tabs = re.findall(r'===[+!]* "([^"\n]*)"', self.state.file(page).text)
            if any(slugs.python_markdown_slug(tab) in re.sub("-+", "-", name) for tab in tabs):
                return True
        return False

    # Routes

    @cached_property
    def _blog(self) -> str | None:
        blog = self._plugins.get("blog")
        return blog and routes.of(blog.at("blog_dir").text_or("blog"), "/")

    def _page_route(self, source: str) -> str | None:
        inner = self._inner(source)
        if paths.has_dot_name(inner) or (self._blog and f"/{inner}".startswith(f"{self._blog}posts/")):
            return None
        folder, stem = paths.parent(inner), paths.stem(inner)
        if stem == "README" and paths.child(paths.parent(source), "index.md") in self.snapshot:
            return None
        if stem in ("index", "README"):
            return routes.of(folder, "/")
        has_folder_routes = self.settings.at("use_directory_urls").is_on(True)
        return routes.of(folder, f"{stem}/" if has_folder_routes else f"{stem}.html")

    @cached_property
    def routing(self) -> Routing:
        is_computed = any(self.settings.at(key).is_computed for key in ("use_directory_urls", "docs_dir"))
        return Routing(
            self._page_route,
            is_known=self._is_all_seen and not is_computed and not _LINK_PLUGINS & self._plugins.keys(),
            may_generate=self.settings.at("hooks").is_set or not self._plugins.keys() <= _PLAIN_PLUGINS,
            generates=self._generates,
            scripts=self._scripts,
            is_draft=self._is_draft,
        )

    def _generates(self, route: str) -> bool:
        is_in_blog = bool(self._blog and route.startswith(self._blog)) and not routes.is_asset(route)
        return is_in_blog or (route.startswith("/assets/") and paths.suffix(route) in (".js", ".css"))

    @cached_property
    def _scripts(self) -> list[str]:
        names = [*self.settings.at("hooks").texts(), *self._plugins.get("gen-files", NOTHING).at("scripts").texts()]
        return [*map(self.inside, names)]

    def _may_be_made(self, place: str) -> bool:
        """Whether a plugin, a hook or the theme may put a file there."""
        inner = self._inner(place)
        if not self.routing.is_known or inner in _THEME_FILES:
            return True
        others = [self.inside(self.settings.at("theme", "custom_dir").text_or("\0"))]
        # Translations are often built over a copy of the pages of the site that they inherit from.
        others += [paths.child(paths.parent(path), "docs") for path in self._inherited_files[1:]]
        if any(paths.child(folder, inner) in self.snapshot for folder in others):
            return True
        if not self.routing.may_generate:
            return False
        is_converted = paths.without_suffix(place) + ".ipynb" in self.snapshot
        is_named = any(paths.name(place) in self.state.file(script).text for script in self._scripts)
        return is_converted or is_named or not self.snapshot.exists(paths.parent(place))

    @cached_property
    def _redirect_maps(self) -> Table:
        def route_of(name: str) -> str | None:
            path, mark, fragment = name.partition("#")
            route = name if is_external(name) else self.routes.route_of(paths.child(self.files.folders[0], path))
            return route if route in (None, name) else f"{route}{mark}{fragment}"

        return Table(
            self.settings_path,
            "`redirect_maps` of the `redirects` plugin",
            ("redirect_maps",),
            by_names,
            route_of,
            lambda rule: route_of(rule.destination.text),
            holder=lambda root: _by_name(self.settings_in(root).at("plugins")).get("redirects", NOTHING),
            wins=always,
        )

    def redirect_tables(self, page: str) -> Iterator[Table]:
        table = self._redirect_maps
        holding = [path for path in self.own_files() if table.holder(self.literals(path).root) is not NOTHING]
        table = table._replace(path=holding[0] if holding else table.path, is_on=bool(holding))
        if table.path.endswith(".toml"):  # where a table is written under its whole name
            top = ("project",) if self.literals(table.path).root.at("project").is_set else ()
            table = table._replace(keys=(*top, "plugins", "redirects", *table.keys), holder=lambda root: root)
        yield table

    def own_redirects(self) -> Iterator[Redirect]:
        return self._redirect_maps.redirects(self.settings)

    # References

    def ways(self, path: str, name: str, form: str) -> Iterable[Way]:
        docs = self._docs
        if form == entries.DOCS_FILE:
            folder = next((mount.folder for mount in self._mounts if mount.settings_path == path), docs)
            overrides = FileWay(self, "theme", self.inside(self.settings.at("theme", "custom_dir").text_or("\0")))
            return [self._file_way("docs", folder, folders=True), *([] if is_markdown(name) else [overrides])]
        if form in (entries.NEARBY_FILE, entries.SIBLING):
            way = entries.SiblingWay if form == entries.SIBLING else FileWay
            return [way(self, "page", paths.parent(path), folders=True).doubting(self._may_be_made)]
        if form == forms.INCLUDE_MARKDOWN or (form == forms.LIQUID_INCLUDE and self._has_exact_includes):
            if name.startswith("/") or not set(name).isdisjoint("*?[{"):
                return []
            from_page = _DottedWay(self, "page", paths.parent(path))
            return [from_page] if name.startswith(("./", "../")) else [FileWay(self, "docs", docs), from_page]
        if form == forms.SNIPPET:
            return self._snippet_ways()
        if form == forms.LIQUID_INCLUDE:
            chosen = self._plugins.get("macros", NOTHING).at("include_dir").text_or("")
            starts = {"includes": self.inside(chosen) if chosen else docs, "page": paths.parent(path)}
            return [FileWay(self, label, folder).doubting() for label, folder in starts.items()]
        if form not in (forms.MARKDOWN, forms.IMAGE):
            return page_ways(self, path, name) if form in (forms.HTML_HREF, forms.HTML_SRC) else []
        return self._link_ways(path, name)

    @cached_property
    def _has_exact_includes(self) -> bool:
        return "include-markdown" in self._plugins and "macros" not in self._plugins

    @cached_property
    def linking(self) -> Linking:
        return Linking(rebases=self._plugins.get("include-markdown", NOTHING).at("rewrite_relative_urls").is_on(True))

    def _file_way(self, label: str, folder: str, prefix: str = "", folders: bool = False) -> Way:
        return MountedWay(self, self._mounts, label, folder, prefix, folders).doubting(self._may_be_made)

    def url_ways(self, page: str, name: str) -> list[Way]:
        return page_ways(self, page, name)

    def _link_ways(self, page: str, name: str) -> Iterator[Way]:
        """Made one by one, since the first nearly always finds it."""
        if name.startswith("/"):
            as_file = self._file_way("docs", self._docs, "/")
            if self.settings.at("validation", "links", "absolute_links").text != "relative_to_docs":
                as_file.as_fallback()
        else:
            as_file = self._file_way("page", paths.parent(page))
        is_file_first = not as_file.is_fallback and (is_markdown(name) or routes.is_asset(name))
        if is_file_first:
            yield as_file
        yield from self.url_ways(page, name)
        if not is_file_first:
            yield as_file

    def _snippet_ways(self) -> list[Way]:
        """`base_path` is from the folder that MkDocs is run in: most often that of its settings, or the root."""
        setting = self._extensions.get("pymdownx.snippets", NOTHING).at("base_path")
        names = setting.texts() or ["."]
        folders = [
            folder for name in names for start in (self.root, "") if (folder := paths.join(start, name)) is not None
        ]
        ways: list[Way] = [FileWay(self, f"snippets in {folder}", folder) for folder in dict.fromkeys(folders)]
        if any(value.is_computed for value in setting.walk()) or not self._is_all_seen:
            return [way.doubting() for way in (*ways, FileWay(self, "docs", self.files.folders[0]))]
        return ways

    @cached_property
    def navigation(self) -> Navigation:
        keys = ("nav", "extra", "extra_css", "extra_javascript", "copyright", "logo", "favicon")
        return Navigation(self._entries, self._navigation_files, keys)

    @cached_property
    def _lists(self) -> dict[str, str]:
        """The files that order a folder's pages, each with the form of its entries."""
        return {
            path: form
            for plugin, (name, form) in entries.LIST_FILES.items()
            if plugin in self._plugins
            for path in self.snapshot.named(self._plugins[plugin].at("filename").text_or(name))
            if self.files.claim(path) is not None
        }

    def _navigation_files(self) -> Iterable[str]:
        return [*self.own_files(), *(mount.settings_path for mount in self._mounts), *self._lists]

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
        if path in self._lists:
            yield from entries.list_entries(root, self._lists[path])
            return
        settings = self.settings_in(root)
        yield from entries.nav_entries(settings.at("nav"), "literate-nav" in self._plugins)
        if path in self._inherited_files:
            yield from entries.asset_entries(settings)
            yield from (Entry(rule.destination, entries.DOCS_FILE) for rule in self._redirect_maps.rules(root))
