"""How Hugo finds the page that `ref`, `relref` or a link hook names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.ways import Way

if TYPE_CHECKING:
    from ascribe_hooks.sites.generators.hugo import Hugo

_FROM_PAGE, _FROM_BUNDLE, _FROM_TOP, _BY_NAME = "page", "above the bundle", "content", "name"


def _page_path(path: str) -> str:
    """A path in the tree of content without its suffix, and without `index` or `_index`."""
    return re.sub(r"(?:\A|/)_?index\Z", "", re.sub(r"\.(?:md|markdown|html|adoc|org|rst)\Z", "", path))


def _key(path: str) -> str:
    return _page_path(path).lower().replace(" ", "-")


class PageRef(Way):
    class Index:
        def __init__(self, site: "Hugo") -> None:
            self.by_path: dict[str, dict[str, str]] = defaultdict(dict)  # each language's page
            self.by_name: dict[str, set[str]] = defaultdict(set)
            for source in site.sources:
                language, inner = site.place_of(source)
                self.by_path[_key(inner)][language] = source
                self.by_name[paths.name(_key(inner))].add(_key(inner))

    @staticmethod
    def ways(site: "Hugo", path: str, name: str, by_name: bool = True) -> list[Way]:
        language, inner = site.place_of(path if site.claim(path) is not None else "")
        starts = {} if name.startswith("/") else {_FROM_PAGE: paths.parent(inner)}
        if starts and paths.stem(inner) == "index":
            starts[_FROM_BUNDLE] = paths.parent(paths.parent(inner))
        if not name.startswith("."):
            starts[_FROM_TOP] = ""
        if by_name and not name.startswith("/"):
            starts[_BY_NAME] = ""
        return [PageRef(site, label, folder, language) for label, folder in starts.items()]

    def __init__(self, site: "Hugo", label: str, folder: str, language: str) -> None:
        super().__init__(site, f"ref from {label}")
        self._site, self._folder, self._language, self._is_by_name = site, folder, language, label == _BY_NAME

    def find(self, name: str) -> Resolution | None:
        index = self._site.page_refs
        wanted = paths.join(self._folder, name) or ""
        key = _key(wanted)
        if self._is_by_name:
            named = index.by_name.get(_key(paths.name(name)), set()) if "/" not in name.lstrip("./") else set()
            key = min(named) if len(named) == 1 else "\0"
        if (wanted or not name.startswith("..")) and (pages := index.by_path.get(key)):
            page = pages.get(self._language) or min(pages.values())
            found = self.found(self.snapshot.locate(page) or page)
            return found if self._language in pages else found._replace(indirect=True)
        return None

    def explain(self, name: str) -> Resolution:
        site, wanted = self._site, paths.join(self._folder, name) or ""
        place = paths.child(site.folders[0], wanted)
        if self.snapshot.locate(place) is None or site.state.is_ignored(place):
            return self.unverifiable(place)
        is_in_new_folder = site.may_generate and not self.snapshot.exists(paths.parent(place))
        return self.missing(place, is_in_new_folder or site.generates(routes.of(_key(wanted))))

    def names(self, target: Target, old: str) -> Iterator[str]:
        if self._site.claim(target.path) is None:
            return
        inner = self._site.place_of(target.path)[1]
        if _page_path(old) == old:
            inner = _page_path(inner)
        elif not paths.suffix(old):
            inner = routes.without_suffix(inner)
        slash = "/" if old.endswith("/") else ""
        if self._is_by_name:
            yield paths.name(inner) + slash
        name = paths.relative(inner, self._folder)
        if old.startswith("/") or self._is_by_name:
            yield routes.of(inner + slash)
        else:
            yield ("./" if old.startswith("./") and not name.startswith(".") else "") + name + slash
