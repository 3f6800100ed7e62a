"""Eleventy. Nearly all of it is set up in code, so little that is missing is proof."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.literals.value import CALL, CALLS, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files, Served
from ascribe_hooks.sites.heading_ids import HeadingIds
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import Address, Linking, Site
from ascribe_hooks.sites.ways import RouteWay, page_ways

_DIALECT = Dialect(liquid=True, attribute_lists=True, free_indentation=True)
_DATA_ENDINGS = (".json", ".11tydata.json", ".11tydata.js", ".11tydata.cjs", ".11tydata.mjs")


class Eleventy(Site):
    generator = "eleventy"

    @cached_property
    def settings(self) -> Value:
        exports = self.literals(self.settings_path).root
        return exports.at("config") if exports.at("config").is_set else exports.at("default")

    def _calls(self, method: str) -> list[Value]:
        """The first argument of each call of one of the configuration's methods."""
        calls = self.literals(self.settings_path).root.at(CALLS).items()
        return [call.children[0] for call in calls if call.kind == CALL and call.text == method and call.children]

    def _folder(self, key: str, default: str) -> str:
        called = [given.text_or(default) for given in self._calls(f"set{key.title()}Directory")]
        return self.settings.at("dir", key).text_or(called[-1] if called else default)

    def settings_files(self) -> Iterable[str]:
        data = (path for path in self.snapshot.under(self.files.folders[0]) if path.endswith(_DATA_ENDINGS))
        return [*super().settings_files(), *(path for path in data if self._is_data_file(path))]

    def _is_data_file(self, path: str) -> bool:
        return ".11tydata." in path or paths.stem(path) == paths.name(paths.parent(path))

    @cached_property
    def address(self) -> Address:
        base = self.settings.at("pathPrefix").known_text("/")
        return Address(base=base and routes.of(base, "/"))

    @cached_property
    def files(self) -> Files:
        """What is copied is often said with globs, so any file counts as served from where it lies."""
        folder = self.inside(self._folder("input", ""))
        moved = (entry for given in self._calls("addPassthroughCopy") for entry in given.entries())
        copies = [Served(self.inside(entry.key), routes.of(entry.text, "/")) for entry in moved]
        served = [*copies, Served(folder), Served(self.root)]
        return Files(self.snapshot, [folder], (".md", ".html", ".njk", ".liquid", ".webc"), served, paths.has_dot_name)

    @cached_property
    def _includes(self) -> str:
        return paths.join(self.files.folders[0], self._folder("includes", "_includes")) or ""

    def is_read_on_github(self, page: str) -> bool:
        return paths.stem(page).isupper() and not self.page_settings(page).has_frontmatter

    def dialect(self, page: str) -> Dialect:
        return _DIALECT

    @cached_property
    def ids(self) -> HeadingIds:
        return HeadingIds(is_known=False)  # there are none without a plugin, and each has a slug function of its own

    def _permalink(self, source: str) -> str | None:
        """From the page, or from the nearest data file. None if code decides."""
        if permalink := self.page_settings(source).text("permalink"):
            return permalink
        folders = (
            folder for folder in paths.ancestors(source) if folder and paths.within(folder, self.files.folders[0])
        )
        for stem in (paths.without_suffix(source), *(f"{folder}/{paths.name(folder)}" for folder in folders)):
            for path in (stem + ending for ending in _DATA_ENDINGS if stem + ending in self.snapshot):
                values = (value for value in self.literals(path).root.walk() if value.key == "permalink")
                if value := next(values, None):
                    return None if value.is_computed else value.text
        return ""

    def _page_route(self, source: str) -> str | None:
        inner, permalink = paths.without_suffix(paths.below(source, self.files.folders[0])), self._permalink(source)
        if paths.within(source, self._includes) or permalink in (None, "false"):
            return None
        folder, _, stem = inner.rpartition("/")
        if not permalink:
            return routes.of(folder if stem in ("index", paths.name(folder)) else inner, "/")
        slug = paths.name(folder) if stem == "index" else re.sub(r"\A\d{4}-\d\d-\d\d-", "", stem)
        values = {"fileSlug": slug, "filePathStem": f"/{inner}"}
        route = re.sub(r"\{\{ *page\.(\w+) *\}\}", lambda found: values.get(found[1], found[0]), permalink)
        return None if "{" in route else routes.without_index(routes.of(route))

    @cached_property
    def routing(self) -> Routing:
        is_moved = any(given.text == "permalink" for given in self._calls("addGlobalData"))
        is_known = not (is_moved or self.settings.at("dir", "input").is_computed)
        return Routing(
            self._page_route, reads_frontmatter=True, is_known=is_known, may_generate=True, generates=self._generates
        )

    def _generates(self, route: str) -> bool:
        if routes.is_asset(route) or routes.key(route).rpartition("/")[2].isdigit():
            return True
        # A page whose route we can't tell may be this one, and a template with pagination makes many.
        unknown = (source for source in self.files.sources if self.routes.route_of(source) is None)
        starts = [
            (self._permalink(source) or "").partition("{")[0]
            for source in unknown
            if not paths.within(source, self._includes)
        ]
        return any(start != "false" and route.startswith(routes.of(start)) for start in starts)

    @cached_property
    def linking(self) -> Linking:
        return Linking(like=lambda page: "/")

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        folder, prefix = paths.parent(path), "/" if name.startswith("/") else ""
        if form == forms.LIQUID_INCLUDE:
            starts = (
                {"page": folder}
                if name.startswith(".")
                else {"includes": self._includes, "input": self.files.folders[0]}
            )
            return [FileWay(self, label, start, endings=(".liquid",)).doubting() for label, start in starts.items()]
        if form == forms.BASE_URL:
            return [RouteWay(self, "route", prefix="/")]
        if form not in (forms.MARKDOWN, forms.IMAGE, forms.HTML_HREF, forms.HTML_SRC):
            return []
        urls = page_ways(self, path, name)
        if not (is_markdown(name) or routes.is_asset(name) or self.is_read_on_github(path)):
            return urls
        # Plugins take the path of a page or an image.
        nearby = [] if prefix else [FileWay(self, "page", folder, folders=self.is_read_on_github(path))]
        return [*nearby, *urls, FileWay(self, "input", self.files.folders[0], prefix)]
