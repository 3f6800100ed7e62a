"""A MEM as a collection: which files are pages, and what kind of page each is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Scope
from ascribe_hooks.layouts.mem.options import OPTIONS, Options
from ascribe_hooks.layouts.mem.sources import LISTED, SOURCES, has_extension
from ascribe_hooks.layouts.wiki.pages import Wiki
from ascribe_hooks.model.references import UNVERIFIABLE, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.destinations import nfc

CONFIG = "MEM.config.md"
ITEM_AREAS = ("tasks", "troubleshooting")
INDEXED_AREAS = (*ITEM_AREAS, "archive")
_FOLDERS = (
    *INDEXED_AREAS,
    *("architecture", "docs", "conventions", "decisions", "logs", "drafts", "references", "glossary"),
    *("changelog", "extensions"),
)
_NOT_PAGES = ("MEM.md", "MEM.remote-cache.md", "MEM.upgrade.md", "MEM.upgrades.md")
_VERSION_LINE = re.compile(rb"^[^\w\n]*+MEM version[*_ ]*+:[^\w\n]*+v?\d+\.\d+", re.MULTILINE | re.IGNORECASE)


def is_front_page(path: str) -> bool:
    return paths.stem(path).lower() in ("index", "_index", "readme")


class Mem(Wiki):
    layout = "mem"
    index_names = ("MEM.index.md",)

    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        return [
            paths.parent(path)
            for path in snapshot.named("MEM.md")
            if _VERSION_LINE.search(snapshot.read_or_empty(path))
        ]

    @cached_property
    def options(self) -> Options:
        return self.state.file(self.at(CONFIG)).facts(OPTIONS) if self.snapshot.is_file(self.at(CONFIG)) else Options()

    def _places(self, option: str) -> list[str]:
        """Where a path in the settings may point: MEM doesn't say whether from its root or the repository's."""
        places = (paths.join(start, self.options.value(option)) for start in (self.root, ""))
        return [place for place in dict.fromkeys(places) if place and place != self.root]

    @cached_property
    def temporary_folders(self) -> list[str]:
        return self._places("agent_tmp_dir")

    @cached_property
    def remote_caches(self) -> list[str]:
        return sorted({self.at("MEM.remote-cache.md"), *self._places("mem_remote_cache_path")})

    def is_temporary(self, path: str) -> bool:
        return any(path.startswith(f"{folder}/") for folder in self.temporary_folders)

    def area(self, path: str) -> str:
        """The page's first folder; empty for one at the root or outside."""
        return self.inner(path).rpartition("/")[0].partition("/")[0] if paths.within(path, self.root) else ""

    def stage(self, path: str) -> str:
        """`current` or `done` for a task or troubleshooting page that lies in one; otherwise empty."""
        folders = self.inner(path).split("/")[:-1] if self.area(path) in ITEM_AREAS else []
        return folders[1] if folders[1:2] in (["current"], ["done"]) else ""

    def is_entry(self, path: str, *areas: str) -> bool:
        """A page of one of the areas, other than an index or README."""
        return self.area(path) in areas and not is_front_page(path)

    def is_decision(self, path: str) -> bool:
        return self.is_entry(path, "decisions") or (
            self.is_entry(path, "archive") and paths.within(path, self.at("archive/decisions"))
        )

    def claim(self, path: str) -> int | None:
        if not self.root and not (
            self.area(path) in _FOLDERS or re.fullmatch(r"MEM\.[^/]+", path) or self.is_temporary(path)
        ):
            return None
        return super().claim(path)

    def is_page(self, path: str) -> bool:
        inner = self.inner(path)
        segments = inner.split("/")
        is_vendored = segments[0] == "extensions" and len(segments) > 2 and segments[2] != "custom"
        return not (
            inner in _NOT_PAGES
            or inner.endswith(".template.md")
            or is_vendored
            or path in self.remote_caches
            or self.is_temporary(path)
        )

    def affected(self, change: Change) -> Iterable[str]:
        if self.at(CONFIG) in change.paths:
            return [*self.pages, *self.remote_caches, self.at("MEM.md")]
        is_ours = any(
            self.area(path) == "extensions" or self.is_temporary(path) or path in self.remote_caches
            for path in change.paths
        )
        # A new top-level folder turns code spans into citations.
        shifted = change.removed | change.folders_changed
        return [*self._citing(shifted), *[self.at("MEM.md")] * is_ours]

    def _citing(self, places: set[str]) -> list[str]:
        """A superset of the pages that cite one of the places, or something in it."""
        if not places:
            return []
        names = {nfc(paths.name(place)) for place in (*places, *self.snapshot.symlinks)}
        self.state.prepare(SOURCES, self.pages)
        return [
            page
            for page in self.pages
            if any(names.intersection(nfc(source.text).split("/")) for source in self.state.file(page).facts(SOURCES))
        ]

    def searched_for_secrets(self, scope: Scope) -> list[str]:
        caches = [
            path for path in self.remote_caches if self.snapshot.is_file(path) and not self.state.is_excluded(path)
        ]
        return [*super().searched_for_secrets(scope), *caches]

    def is_history(self, path: str) -> bool:
        return self.area(path) == "logs"

    def explains(self, resolution: Resolution) -> bool:
        return self.is_temporary(resolution.target.path)

    # Indexes

    def area_index(self, area: str) -> str | None:
        index = self.at(f"{area}/index.md")
        return index if self.snapshot.is_file(index) else None

    def entry_points(self) -> list[str]:
        return [*super().entry_points(), *filter(None, map(self.area_index, INDEXED_AREAS))]

    def may_be_orphan(self, path: str) -> bool:
        inner = self.inner(path)
        return super().may_be_orphan(path) and not (
            inner in (CONFIG, "MEM.project.md")
            or self.area(path) in ("logs", "extensions", *INDEXED_AREAS)
            or (is_front_page(path) and inner.count("/") == 1)
        )

    def unindexed(self) -> Iterator[tuple[str, str]]:
        for area in INDEXED_AREAS:
            if (index := self.area_index(area)) and not self.unreadable(self.state.file(index)):
                listed = {page for _, found in self.links(index) for page in (found.target.path, *found.choices)}
                yield from ((path, index) for path in self.pages if self.is_entry(path, area) and path not in listed)

    # Source references

    def cites_sources(self, path: str) -> bool:
        """History is left as it was written."""
        return self.area(path) not in ("logs", "decisions", "changelog", "archive") and self.stage(path) != "done"

    def prepare(self, pages: Sequence[str]) -> None:
        super().prepare(pages)
        self.state.prepare(SOURCES, pages)

    def references(self, file: File) -> Sequence[Reference]:
        sources = file.facts(SOURCES) if self.cites_sources(file.path) else ()
        return sorted([*super().references(file), *sources], key=lambda reference: reference.start)

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if reference.kind != "source":
            return super().resolve(path, reference)
        snapshot, wanted = self.snapshot, paths.join("", reference.text)
        if not wanted or (place := snapshot.locate(wanted)) is None:
            return UNVERIFIABLE
        if snapshot.exists(place):
            return Resolution(Status.FOUND, Target(place))
        names_own_file = any(snapshot.exists(paths.child(start, wanted)) for start in (self.root, paths.parent(path)))
        if names_own_file or self.is_ignored(place):
            return UNVERIFIABLE
        is_plan = self.area(path) in ("drafts", "tasks")
        if reference.form == LISTED:
            is_path = "/" in reference.text or has_extension(wanted)
        else:
            is_path = wanted.partition("/")[0] in snapshot.folders
        # Like a site's route, a doubtful path counts only when a change takes its file away.
        return Resolution(Status.NO_FILE if is_path and not is_plan else Status.NO_ROUTE, Target(place))

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if reference.kind != "source":
            yield from super().spellings(path, reference, was, target)
        elif not set(target.path) & set("`\r\n"):
            yield "./" * reference.text.startswith("./") + target.path + "/" * reference.text.endswith("/")
