"""One state of the repository: a snapshot with its settings and its collections."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from ascribe_hooks import layouts
from ascribe_hooks.core import settings as config
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.settings import CollectionSetting, RuleOptions, Settings
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.errors import CannotRun, Unreadable
from ascribe_hooks.repo.facts import Facts, File, Reader, SnapshotFile
from ascribe_hooks.repo.ignores import Ignores
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.sites.recognition import Site, find_sites


class State:
    def __init__(
        self, snapshot: Snapshot, facts: Facts, rule_options: RuleOptions, judged: "State | None" = None
    ) -> None:
        self.snapshot, self._facts, self._rule_options = snapshot, facts, rule_options
        # Set on a state from the past. Its broken settings can't be fixed now, so those of `judged` stand in.
        self.judged = judged
        self._owners: dict[str, Collection | None] = {}

    def earlier(self, snapshot: Snapshot) -> "State":
        return State(snapshot, self._facts, self._rule_options, self.judged or self)

    @cached_property
    def settings(self) -> Settings:
        try:
            return config.load(self.snapshot, layouts.MARKS, self._rule_options)
        except CannotRun:
            if self.judged is None:
                raise
            return self.judged.settings

    @cached_property
    def _excluded(self) -> Ignores:
        return Ignores.of(self.settings.exclude)

    def is_excluded(self, path: str, is_folder: bool = False) -> bool:
        return bool(self.settings.exclude) and self._excluded.covers(path, is_folder)

    @cached_property
    def ignores(self) -> Ignores:
        snapshot = self.snapshot

        def read(path: str) -> bytes:
            unlisted = snapshot.is_work_tree and path not in snapshot
            return snapshot.read_from_disk(path) if unlisted else snapshot.read_or_empty(path)

        return Ignores(read, snapshot.git)

    @cached_property
    def sites(self) -> Sequence[Site]:
        return find_sites(self.snapshot, self.settings.collections)

    @cached_property
    def collections(self) -> list[Collection]:
        declared = {setting.root: setting for setting in self.settings.collections}
        found: dict[tuple[str, str], CollectionSetting] = {}
        for name, marks in layouts.MARKS.items():
            if any(map(self.snapshot.containing, marks)):
                for root in layouts.layout(name).collection.roots(self.snapshot):
                    setting = declared.get(root, CollectionSetting(root))
                    if setting.layout in ("", name) and not self.is_excluded(root, is_folder=True):
                        found[name, root] = setting
        for setting in self.settings.collections:
            if setting.layout:
                found[setting.layout, setting.root] = setting
            elif all(root != setting.root for _, root in found):
                found["markdown", setting.root] = setting
        found.setdefault(("markdown", ""), CollectionSetting(""))
        order = list(layouts.MARKS)
        return [
            layouts.layout(name).collection(self, found[name, root])
            for name, root in sorted(found, key=lambda key: (order.index(key[0]), key[1]))
        ]

    def counterpart(self, other: Collection) -> Collection | None:
        """The collection here that has the root and layout of one in another state."""
        return next((own for own in self.collections if (own.layout, own.root) == (other.layout, other.root)), None)

    def owner(self, path: str) -> Collection | None:
        """The collection with the nearest root, for a Markdown file that need not exist."""
        if path not in self._owners:
            owner, nearest = None, -1
            for collection in self.collections if is_page(path) else ():
                if (depth := collection.claim(path)) is not None and depth > nearest:
                    owner, nearest = collection, depth
            self._owners[path] = owner
        return self._owners[path]

    def keeper(self, path: str) -> Collection | None:
        """The owner, if the path is a page that is checked and rewritten."""
        if not (self.snapshot.is_file(path) and (owner := self.owner(path))):
            return None
        return owner if owner.is_page(path) and not self.is_excluded(path) else None

    @cached_property
    def markdown_files(self) -> list[str]:
        return [path for path, entry in self.snapshot.entries.items() if is_page(path) and entry[1] == "0"]

    def markdown_among(self, chosen: Iterable[str]) -> list[str]:
        return sorted(path for path in chosen if is_page(path) and self.snapshot.is_file(path))

    def by_keeper(self, chosen: Iterable[str] | None) -> dict[Collection, list[str]]:
        """The pages among the chosen paths, or all pages."""
        pages: dict[Collection, list[str]] = {}
        for path in sorted(self.markdown_files if chosen is None else chosen):
            if keeper := self.keeper(path):
                pages.setdefault(keeper, []).append(path)
        return pages

    def file(self, path: str) -> File:
        return SnapshotFile(path, self.snapshot, self._facts)

    def prepare(self, reader: Reader[Any], wanted: Iterable[str]) -> None:
        self._facts.prepare(reader, self.snapshot, wanted)

    def why_unreadable(self, path: str) -> str:
        """Why the file can't be opened, or nothing."""
        try:
            self.snapshot.blob_id(path)
        except Unreadable as error:
            return str(error)
        return ""
