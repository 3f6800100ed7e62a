"""Any other site. A route resolves to a page where one fits, and counts only if a change breaks it."""

from collections.abc import Sequence
from functools import cached_property

from ascribe_hooks.core.state import State
from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files, Served
from ascribe_hooks.sites.heading_ids import HeadingIds
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import Site
from ascribe_hooks.sites.ways import PAGE_ENDINGS, ModuleWay

_MDX = Dialect(mdx=True, containers=True, attribute_lists=True)
_USUAL_FOLDERS = ("docs", "content", "pages", "src", "src/pages", "src/content", "src/content/docs", "source")


class Cautious(Site):
    generator = "unknown"

    def __init__(self, state: State, root: str, folders: Sequence[str] = ()) -> None:
        """Folders are given for a generator that we know, whose settings can't be read."""
        super().__init__(state, root)
        self._is_unread = bool(folders)
        self._folders = folders or [root]

    @cached_property
    def files(self) -> Files:
        usual = (self.inside(name) for name in (*_USUAL_FOLDERS, "public", "static"))
        served = dict.fromkeys([*self._folders, *filter(self.snapshot.under, usual)])
        return Files(self.snapshot, self._folders, (".md", ".markdown", ".mdx"), [*map(Served, served)])

    def dialect(self, page: str) -> Dialect | None:
        return _MDX if page.endswith(".mdx") else None

    @cached_property
    def ids(self) -> HeadingIds:
        return HeadingIds(is_known=not self._is_unread, is_assumed=True)

    def _page_route(self, source: str) -> str | None:
        inner = paths.without_suffix(paths.below(source, self.files.folders[0]))
        return routes.of(paths.parent(inner), "/") if paths.is_index(source) else routes.of(inner)

    @cached_property
    def routing(self) -> Routing:
        return Routing(self._page_route, is_known=False, is_spelling=lambda written, route: True)

    def is_read_on_github(self, page: str) -> bool:
        return True

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        ways = self._ways(path, name, form)
        for way in ways if self._is_unread else ():
            way.doubt = Doubt.UNSEEN
        return ways

    def _ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        folder = paths.parent(path)
        if name.startswith(("@", "~")):
            return []  # an alias
        if form in (forms.IMPORT, forms.REQUIRE) and name.startswith("."):
            return [ModuleWay(self, "page", folder)]
        if not name.startswith("/"):
            if is_markdown(name) or routes.is_asset(name):
                from_route = FileWay(self, "page as a folder", paths.without_suffix(path)).as_fallback()
                dotted = FileWay(self, "page with a dot in its name", folder, endings=PAGE_ENDINGS)  # `Node.js`
                return [FileWay(self, "page", folder), dotted, from_route]
            starts = [("page", folder, "")]
            if not paths.is_index(path):
                starts.append(("page as a folder", paths.without_suffix(path), ""))
        else:
            tops = dict.fromkeys(
                [*(served.folder for served in self.files.served), *reversed([*paths.ancestors(path)])]
            )
            starts = [(f"site {top}", top, "/") for top in tops]
        ways = [FileWay(self, *start, PAGE_ENDINGS, folders=True).doubting() for start in starts]
        first, _, rest = name[1:].partition("/")
        if name.startswith("/") and rest.strip("/"):
            ways.append(FileWay(self, "guessed base", self.files.folders[0], f"/{first}/", PAGE_ENDINGS).as_guess())
        return ways
