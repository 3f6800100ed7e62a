"""How Hugo finds the page that `ref`, `relref` or a link hook names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from ascribe_hooks.core.ways import Way
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.site import Site

_FROM_PAGE, _FROM_BUNDLE, _FROM_TOP, _BY_NAME = "page", "above the bundle", "content", "name"


def _page_path(path: str) -> str:
    """A path in the tree of content without its suffix, and without `index` or `_index`."""
    return re.sub(r"(?:\A|/)_?index\Z", "", re.sub(r"\.(?:md|markdown|html|adoc|org|rst)\Z", "", path))


def _key(path: str) -> str:
    return _page_path(path).lower().replace(" ", "-")


class PageRefs:
    """`place_of` gives a file's language, and its path in the tree of content."""

    def __init__(self, site: Site, place_of: Callable[[str], tuple[str, str]]) -> None:
        self.site, self.place_of = site, place_of

    @cached_property
    def by_path(self) -> dict[str, dict[str, str]]:
        """Each language's page."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for source in self.site.files.sources:
            language, inner = self.place_of(source)
            found[_key(inner)][language] = source
        return found

    @cached_property
    def by_name(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for key in self.by_path:
            found[paths.name(key)].add(key)
        return found

    def ways(self, path: str, name: str, by_name: bool = True) -> list[Way]:
        language, inner = self.place_of(path if self.site.files.claim(path) is not None else "")
        starts = {} if name.startswith("/") else {_FROM_PAGE: paths.parent(inner)}
        if starts and paths.stem(inner) == "index":
            starts[_FROM_BUNDLE] = paths.parent(paths.parent(inner))
        if not name.startswith("."):
            starts[_FROM_TOP] = ""
        if by_name and not name.startswith("/"):
            starts[_BY_NAME] = ""
        return [_PageRef(self, label, folder, language) for label, folder in starts.items()]


class _PageRef(Way):
    def __init__(self, refs: PageRefs, label: str, folder: str, language: str) -> None:
        super().__init__(refs.site.state, f"ref from {label}")
        self._refs, self._site = refs, refs.site
        self._folder, self._language, self._is_by_name = folder, language, label == _BY_NAME

    def find(self, name: str) -> Resolution | None:
        wanted = paths.join(self._folder, name)
        key = "\0" if wanted is None else _key(wanted)
        if self._is_by_name:
            named = self._refs.by_name.get(_key(paths.name(name)), set()) if "/" not in name.lstrip("./") else set()
            key = min(named) if len(named) == 1 else "\0"
        if pages := self._refs.by_path.get(key):
            page = pages.get(self._language) or min(pages.values())
            found = self.found(self.snapshot.locate(page) or page)
            return found if self._language in pages else found._replace(indirect=True)
        return None

    def explain(self, name: str) -> Resolution:
        site, wanted = self._site, paths.join(self._folder, name) or ""
        place = paths.child(site.files.folders[0], wanted)
        if self.snapshot.locate(place) is None or site.state.is_ignored(place):
            return self.unverifiable(place)
        is_in_new_folder = site.routing.may_generate and not self.snapshot.exists(paths.parent(place))
        return self.missing(place, is_in_new_folder or site.routing.generates(routes.of(_key(wanted))))

    def names(self, target: Target, old: str) -> Iterator[str]:
        if self._site.files.claim(target.path) is None:
            return
        inner = self._refs.place_of(target.path)[1]
        if _page_path(old) == old:
            inner = _page_path(inner)
        elif not paths.suffix(old):
            inner = paths.without_suffix(inner)
        slash = "/" if old.endswith("/") else ""
        if self._is_by_name:
            yield paths.name(inner) + slash
        name = paths.relative(inner, self._folder)
        if old.startswith("/") or self._is_by_name:
            yield routes.of(inner + slash)
        else:
            yield ("./" if old.startswith("./") and not name.startswith(".") else "") + name + slash
