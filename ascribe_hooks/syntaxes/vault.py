"""How a wiki finds a file from its name. Wikilinks and a wiki's Markdown links share it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.roles import is_in_trash
from ascribe_hooks.core.state import State
from ascribe_hooks.core.ways import FileWay
from ascribe_hooks.model.references import Resolution, Start, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.syntaxes.names import Fit, Names
from ascribe_hooks.text.destinations import fold


def folders_holding(snapshot: Snapshot, folder_name: str) -> set[str]:
    mark = f"/{folder_name}/"
    return {f"/{path}".partition(mark)[0].removeprefix("/") for path in snapshot.containing(mark)}


def obsidian_vaults(snapshot: Snapshot) -> set[str]:
    return folders_holding(snapshot, ".obsidian")


def marksman_projects(snapshot: Snapshot) -> set[str]:
    return set(map(paths.parent, snapshot.named(".marksman.toml")))


def title_slug(text: str) -> str:
    return "-".join(re.sub(r"[^\w\s-]", "", fold(text)).replace("-", " ").split())


def _names_by_folder(state: State) -> Callable[[str], Names]:
    return cache(lambda folder: Names(path for path in state.snapshot.under(folder) if not is_in_trash(path)))


class Vault:
    def __init__(self, collection: Collection, homes: Sequence[str] = ()) -> None:
        """`homes` are the folders in which a bare name is looked for, if they aren't the collection's."""
        self._collection, self._snapshot, self._given_homes = collection, collection.snapshot, homes
        self._names_in = collection.state.shared(_names_by_folder)

    @cached_property
    def obsidian_root(self) -> str | None:
        """Obsidian sees its whole vault, even from a collection further in."""
        around = (vault for vault in obsidian_vaults(self._snapshot) if paths.within(self._collection.root, vault))
        return max(around, key=len, default=None)

    @cached_property
    def goes_by_titles(self) -> bool:
        """Marksman names a page by its title's slug, unless it is told otherwise."""
        return self._collection.root in marksman_projects(self._snapshot)

    def titles_of(self, page: str) -> set[str]:
        state = self._collection.state
        titles = state.page(state.file(page)).titles if self.goes_by_titles and state.has_page(page) else ()
        return {title_slug(title.bare) for title in titles if title.level == 1}

    @cached_property
    def _by_title(self) -> dict[str, list[Fit]]:
        pages = self._collection.pages if self.goes_by_titles else []
        found: dict[str, list[Fit]] = {}
        for page in pages:
            for title in self.titles_of(page):
                found.setdefault(title, []).append(Fit(path=page, spelled=title))
        return found

    @cached_property
    def _homes(self) -> dict[str, Names]:
        """The folders in which a bare name is looked for, in order."""
        folders: Sequence[str | None] = self._given_homes or [self._collection.root, self.obsidian_root]
        return {folder: self._names_in(folder) for folder in folders if folder is not None}

    def ways(self, path: str, name: str) -> Iterator[FileWay]:
        """They only say where to look, since a wiki matches names more loosely than they do."""
        slash, aliases = "/" if name.startswith("/") else "", self._collection.setting.aliases
        if (first := name.removeprefix("/").partition("/")[0]) in aliases and "/" in name[1:]:
            yield FileWay(self._collection, "alias", aliases[first], f"{slash}{first}/")
        if not slash:
            yield FileWay(self._collection, "page", paths.parent(path))
        for rank, folder in enumerate(self._homes):
            yield FileWay(self._collection, f"root {rank}", folder, slash)
        if "/" in name:
            yield FileWay(self._collection, "repository", "", slash)

    def find(self, path: str, name: str) -> Resolution:
        places = [(way.start, place) for way in self.ways(path, name) if (place := way.place(name)) is not None]
        groups = zip(self._names_in("").fits(name), *(names.fits(name) for names in self._homes.values()), strict=True)
        for anywhere, *by_home in groups:
            for start, place in places:
                if fitting := [fit for fit in anywhere if fold(fit.spelled) == fold(place)]:
                    return self._choose(fitting, place, start)
            for group in by_home:
                if fitting := [fit for fit in group if fold(f"/{fit.spelled}").endswith(fold(f"/{name}"))]:
                    return self._choose(fitting, name, Start("name"))
        if titled := self._by_title.get(title_slug(name)):
            return self._choose(titled, name, Start("title"))
        wanted = [place if paths.suffix(place) else f"{place}.md" for _, place in places]
        if not wanted or any(map(self._is_out_of_sight, wanted)):
            return Resolution(Status.UNVERIFIABLE, Target(""))
        return Resolution(Status.NO_FILE, Target(wanted[0]))

    def _is_out_of_sight(self, place: str) -> bool:
        return self._snapshot.locate(place) is None or self._collection.state.is_ignored(place)

    def _choose(self, fitting: list[Fit], written: str, start: Start) -> Resolution:
        same_case = [fit for fit in fitting if fit.spelled.endswith(written)]
        files = sorted({self._snapshot.locate(fit.path) or fit.path for fit in same_case or fitting})
        if len(files) > 1:
            return Resolution(Status.AMBIGUOUS, Target(files[0]), choices=tuple(files))
        return Resolution(Status.FOUND, Target(files[0]), start=start)
