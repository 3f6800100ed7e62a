"""The difference between two states, and the pages whose findings it can have changed."""

from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from ascribe_hooks.core.mentions import mentioning
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.readers import PAGE
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.recognition import is_site_file

if TYPE_CHECKING:
    from ascribe_hooks.core.moves import Moves

_FEW_FOLDERS = 10  # quicker to look up one by one than to list all


class Change:
    def __init__(self, before: State, after: State) -> None:
        self.before, self.after = before, after
        old, new = before.snapshot, after.snapshot
        self.paths = new.differing(old)
        self.added = {path for path in self.paths if path not in old}
        self.removed = {path for path in self.paths if path not in new}
        self.edited = self.paths - self.added - self.removed

    @cached_property
    def moves(self) -> "Moves":
        from ascribe_hooks.core.moves import Moves

        return Moves(self.before.snapshot, self.after.snapshot, self.removed, self.added)

    def new_path(self, old: str) -> str | None:
        return self.moves.files.get(old) if old in self.removed else old

    def old_path(self, new: str) -> str | None:
        if new not in self.added:
            return new
        return self.moves.origins.get(new) if self.removed else None

    def is_untouched(self, old: str, new: str) -> bool:
        """Whether git holds the same bytes for a file before and after its move."""
        before, after = self.before.snapshot, self.after.snapshot
        return before.is_stored(old) and after.is_stored(new) and before.blob_id(old) == after.blob_id(new)

    @cached_property
    def folders_changed(self) -> set[str]:
        """The folders that only one of the two states has."""
        old, new = self.before.snapshot, self.after.snapshot
        around = {folder for path in self.added | self.removed for folder in paths.ancestors(path) if folder}
        if len(around) > _FEW_FOLDERS:
            return old.folders ^ new.folders
        return {folder for folder in around if bool(old.under(folder)) != bool(new.under(folder))}

    @cached_property
    def reach(self) -> set[str] | None:
        """Every path whose findings may differ between the two states; None for all of them."""
        if not self.paths:
            return set()
        if self._changes_the_rules():
            return None
        new_pages = set(filter(is_page, self.added))
        gone_folders = self.folders_changed.intersection(chain(*map(paths.ancestors, self.removed)))
        reach = self.paths | mentioning(self.after, self.removed | gone_folders | new_pages)
        reach |= mentioning(self.after, filter(self._lost_anchors, filter(is_page, self.edited)), by_fragment=True)
        for collection in self.after.collections:
            if collection.finds_by_name and self.added > new_pages:
                reach |= mentioning(self.after, self.added - new_pages, among=collection.pages)
        for collection in (*self.before.collections, *self.after.collections):
            reach.update(collection.affected(self))
        return reach

    def _changes_the_rules(self) -> bool:
        before, after = self.before, self.after
        return (
            before.settings != after.settings
            or [(c.layout, c.root) for c in before.collections] != [(c.layout, c.root) for c in after.collections]
            or any(
                (is_site_file(path) and before.sites != after.sites)
                or (paths.name(path) == ".gitignore" and self._stops_ignoring(path))
                or self._is_detour(path)
                for path in self.paths
            )
        )

    def _is_detour(self, path: str) -> bool:
        """A symlink or submodule came, went or turned, so paths through it mean something else."""
        snapshots = self.before.snapshot, self.after.snapshot
        return not all(s.is_submodule(path) for s in snapshots) and any(
            path in s and not s.is_file(path) for s in snapshots
        )

    def _stops_ignoring(self, path: str) -> bool:
        old, new = (state.file(path).text.split() for state in (self.before, self.after))
        return not set(old) <= set(new) or any(line.startswith("!") for line in new)

    def _lost_anchors(self, path: str) -> bool:
        old, new = (state.file(path).facts(PAGE) for state in (self.before, self.after))
        old_titles, new_titles = ([(title.level, title.text) for title in page.titles] for page in (old, new))
        return (
            old_titles != new_titles[: len(old_titles)]
            or not set(old.anchors) <= set(new.anchors)
            or old.unreadable != new.unreadable
        )

    @cached_property
    def may_strand_pages(self) -> bool:
        """Whether a page can newly be out of reach of every chain of links."""
        return self.reach is None or bool(self.added or self.removed) or any(map(self._drops_links, self.edited))

    def _drops_links(self, path: str) -> bool:
        if paths.name(path) in ("ascribe.toml", "MEM.config.md"):
            return True  # these say which files are pages
        if not is_page(path):
            return False
        old, new = (state.file(path).facts(PAGE) for state in (self.before, self.after))
        old_links, new_links = ({(link.kind, link.text) for link in page.references} for page in (old, new))
        # An index's first link counts too: until then, nothing was an orphan.
        return old.unreadable != new.unreadable or not old_links <= new_links or bool(new_links and not old_links)
