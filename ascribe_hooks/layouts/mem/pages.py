"""A MEM as a collection: which files are pages, and what kind of page each is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.references import links_of
from ascribe_hooks.core.rule import Context
from ascribe_hooks.layouts.knowledge import KnowledgeBase
from ascribe_hooks.layouts.mem.options import OPTIONS, Options
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot

CONFIG = "MEM.config.md"
ITEM_AREAS = ("tasks", "troubleshooting")
INDEXED_AREAS = (*ITEM_AREAS, "archive")
_FOLDERS = (
    *INDEXED_AREAS,
    *("architecture", "docs", "conventions", "decisions", "logs", "drafts", "references", "glossary"),
    *("changelog", "extensions"),
)
_NOT_PAGES = ("MEM.md", "MEM.remote-cache.md", "MEM.upgrade.md", "MEM.upgrades.md")
_VERSION_LINE = re.compile(
    rb"^[^\w\n]*+MEM version[*_ ]*+:[^\w\n]*+v?(\d{1,9})\.(\d{1,9})", re.MULTILINE | re.IGNORECASE
)


class Mem(KnowledgeBase):
    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        return [
            paths.parent(path)
            for path in snapshot.named("MEM.md")
            if _VERSION_LINE.search(snapshot.read_or_empty(path))
        ]

    @cached_property
    def version(self) -> tuple[int, int]:
        """Major and minor; (0, 0) if a collection is declared as a MEM and its `MEM.md` gives none."""
        found = _VERSION_LINE.search(self.snapshot.read_or_empty(self.at("MEM.md")))
        return (int(found[1]), int(found[2])) if found else (0, 0)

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
        return paths.parent(self.inner(path)).partition("/")[0] if paths.within(path, self.root) else ""

    def stage(self, path: str) -> str:
        """`current` or `done` for a task or troubleshooting page that lies in one; otherwise empty."""
        folders = self.inner(path).split("/")[:-1] if self.area(path) in ITEM_AREAS else []
        return folders[1] if folders[1:2] in (["current"], ["done"]) else ""

    def is_entry(self, path: str, *areas: str) -> bool:
        """A page of one of the areas, other than an index or README."""
        return self.area(path) in areas and not paths.is_index(path)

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

    def checks(self, path: str) -> bool:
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

    def settings_files(self) -> Sequence[str]:
        return [self.at(CONFIG)]

    def affected(self, change: Change) -> Iterable[str]:
        if self.at(CONFIG) in change.paths or self.at("MEM.md") in change.paths:
            return [*self.pages, *self.remote_caches, self.at("MEM.md")]
        # Rules about the whole MEM read files that aren't its pages. Naming one of its own makes them run.
        return [self.at("MEM.md")] if any(map(self._is_support_file, change.paths)) else []

    def _is_support_file(self, path: str) -> bool:
        return self.area(path) == "extensions" or self.is_temporary(path) or path in self.remote_caches

    def searched_for_secrets(self, context: Context) -> list[str]:
        caches = [
            path for path in self.remote_caches if self.snapshot.is_file(path) and not self.state.is_excluded(path)
        ]
        return [*super().searched_for_secrets(context), *caches]

    def is_log(self, path: str) -> bool:
        return self.area(path) == "logs"

    def is_record(self, path: str) -> bool:
        return self.area(path) in ("logs", "decisions", "changelog", "archive") or self.stage(path) == "done"

    # Indexes

    @property
    def index(self) -> str | None:
        return self.at("MEM.index.md") if self.snapshot.is_file(self.at("MEM.index.md")) else None

    def area_index(self, area: str) -> str | None:
        index = self.at(f"{area}/index.md")
        return index if self.snapshot.is_file(index) else None

    def entry_points(self) -> list[str]:
        return [self.index, *filter(None, map(self.area_index, INDEXED_AREAS))] if self.index else []

    def may_be_orphan(self, path: str) -> bool:
        inner = self.inner(path)
        return super().may_be_orphan(path) and not (
            inner in (CONFIG, "MEM.project.md")
            or self.area(path) in ("logs", "extensions", *INDEXED_AREAS)
            or (paths.is_index(path) and inner.count("/") == 1)
        )

    def unindexed(self) -> Iterator[tuple[str, str]]:
        for area in INDEXED_AREAS:
            if (index := self.area_index(area)) and not self.unreadable(self.state.file(index)):
                listed = {page for _, found in links_of(self, index) for page in (found.target.path, *found.choices)}
                yield from ((path, index) for path in self.pages if self.is_entry(path, area) and path not in listed)
