"""The difference between two states."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from ascribe_hooks.core.overwrites import may_have_overwrites
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo import paths

if TYPE_CHECKING:
    from ascribe_hooks.core.moves import Moves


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

        return Moves(
            self.before.snapshot, self.after.snapshot, self.removed, self.added, self.edited, self._is_vendored
        )

    def _is_vendored(self, path: str) -> bool:
        return (self.before if path in self.removed else self.after).vendored.covers(path)

    @cached_property
    def replaced(self) -> set[str]:
        """The paths on both sides that hold another file now, as when numbered pages move up by one."""
        if not may_have_overwrites(self.before.snapshot, self.after.snapshot, self.removed, self.added, self.edited):
            return set()
        return self.edited.intersection([*self.moves.files, *self.moves.origins])

    def new_path(self, old: str) -> str | None:
        return self.moves.files.get(old) if old in self.removed or old in self.replaced else old

    def old_path(self, new: str) -> str | None:
        if new not in self.added and new not in self.replaced:
            return new
        return self.moves.origins.get(new) if self.removed or self.replaced else None

    def is_untouched(self, old: str, new: str) -> bool:
        """Whether git holds the same bytes for a file before and after its move."""
        before, after = self.before.snapshot, self.after.snapshot
        return before.is_stored(old) and after.is_stored(new) and before.blob_id(old) == after.blob_id(new)

    @cached_property
    def folders_changed(self) -> set[str]:
        """The folders that only one of the two states has."""
        old, new = self.before.snapshot, self.after.snapshot
        around = {folder for path in self.added | self.removed for folder in paths.ancestors(path) if folder}
        return {folder for folder in around if old.has_folder(folder) != new.has_folder(folder)}

    @cached_property
    def lost(self) -> set[str]:
        """The files and folders that are no longer there."""
        emptied = {folder for path in self.removed for folder in paths.ancestors(path)}
        return self.removed | (self.folders_changed & emptied)

    @cached_property
    def new_pages(self) -> set[str]:
        return set(filter(is_page, self.added))

    @cached_property
    def edited_pages(self) -> list[str]:
        return [page for page in self.after.pages_among(self.edited) if self.before.has_page(page)]

    @cached_property
    def reshaped_pages(self) -> set[str]:
        """The edited pages in which a heading or an anchor may have gone, or may have another id."""
        return set(filter(self._is_reshaped, self.edited_pages))

    def _is_reshaped(self, path: str) -> bool:
        old, new = (state.page(state.file(path)) for state in (self.before, self.after))
        old_titles, new_titles = ([title._replace(line=0) for title in page.titles] for page in (old, new))
        return (
            old_titles != new_titles[: len(old_titles)]
            or not set(old.anchors) <= set(new.anchors)
            or old.unreadable != new.unreadable
        )


@lru_cache(maxsize=4)
def change_between(before: State, after: State) -> Change:
    """The same one each time, so that relink, check and the hints of one run pair its files once."""
    return Change(before, after)
