"""Follows a target across one change."""

from collections.abc import Sequence
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.readers import PAGE
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Target
from ascribe_hooks.relink.authored import Authored
from ascribe_hooks.relink.section_tree import Section, sections_of
from ascribe_hooks.relink.sections import Matching, match_sections, plainly_kept
from ascribe_hooks.text.destinations import fold

_MOST_CANDIDATES = 5


class Successor(NamedTuple):
    target: Target | None
    reason: str = ""  # what happened, or why there is none
    candidates: Sequence[str] = ()


class Viewers(NamedTuple):
    """The collection of the referring file, before and after. It decides what counts as a heading."""

    old: Collection
    new: Collection


def _sections(viewer: Collection, page: str) -> list[Section]:
    return sections_of(page, viewer.outline(page), viewer.state.file(page).lines)


def _name(section: Section) -> str:
    return f"{section.page}#{section.heading.id}"


class Step:
    def __init__(self, change: Change) -> None:
        self.change, self.authored = change, Authored(change)
        self._kept: dict[tuple[Viewers, str], dict[int, int]] = {}
        self._matchings: dict[Viewers, tuple[Matching, dict[Target, Section], list[Section]]] = {}

    def follow(self, viewers: Viewers, target: Target, quote: str = "") -> Successor:
        change = self.change
        if target.path not in change.before.snapshot:
            return self._follow_folder(target)
        is_entry = bool(target.anchor) and not is_page(target.path)  # it may come from another file
        if target.path not in change.paths and not is_entry:
            return Successor(target)
        if target.heading is not None:
            found = self._follow_section(viewers, target, target.heading)
        else:
            found = self._follow_anchor(viewers, target) if target.anchor else self._follow_file(target.path)
        return self._follow_quote(viewers, target, quote, found) if quote else found

    def _follow_folder(self, folder: Target) -> Successor:
        if folder.path in self.change.after.snapshot.folders:
            return Successor(folder)
        if (place := self.change.moves.folder(folder.path)) is None:
            return Successor(None, f"the folder {folder.path} is gone, and its files didn't move together")
        return Successor(Target(place), f"{folder.path} moved to {place or 'the root'}")

    def _follow_file(self, path: str) -> Successor:
        new = self.change.new_path(path)
        if new is None and len(chosen := self.authored.retargeted.get(Target(path), ())) == 1:
            new = next((target.path for target in chosen if target.path in self.change.added), None)
        if new is None:
            candidates = sorted(self.change.moves.candidates.get(path, ()))[:_MOST_CANDIDATES]
            return Successor(None, f"{path} is gone, and no new file is clearly the same", candidates)
        return Successor(Target(new), "" if new == path else f"{path} moved to {new}")

    def _follow_anchor(self, viewers: Viewers, target: Target) -> Successor:
        page = self._follow_file(target.path)
        if not is_page(target.path):
            if page.target and (key := viewers.new.renamed_anchor(viewers.old, target)):
                return Successor(
                    page.target._replace(anchor=key), f"`{target.anchor}` became `{key}`" * (key != target.anchor)
                )
            return Successor(None, f"`{target.anchor}` is gone, and no one new key has its value")

        def holds(state: State, path: str | None) -> bool:
            return bool(
                path
                and state.snapshot.is_file(path)
                and target.anchor in map(fold, state.file(path).facts(PAGE).anchors)
            )

        change = self.change
        if page.target and (
            holds(change.after, page.target.path) or self._is_heading_id(viewers.new, page.target.path, target.anchor)
        ):
            return page._replace(target=target._replace(path=page.target.path))
        gained = [
            path
            for path in change.after.markdown_among(change.paths)
            if holds(change.after, path) and not holds(change.before, change.old_path(path))
        ]
        if len(gained) == 1:
            return Successor(target._replace(path=gained[0]), f"the anchor `{target.anchor}` moved to {gained[0]}")
        return Successor(None, f"the anchor `{target.anchor}` is gone", gained[:_MOST_CANDIDATES])

    @staticmethod
    def _is_heading_id(viewer: Collection, page: str, name: str) -> bool:
        return is_page(page) and any(fold(heading.id) == name for heading in viewer.outline(page))

    # Sections

    def kept_in(self, viewers: Viewers, page: str) -> dict[int, int]:
        """The new position of each heading of a page that is plainly itself still."""
        if (viewers, page) not in self._kept:
            new, kept = self.change.new_path(page), {}
            if (
                new
                and self.change.is_untouched(page, new)
                and len(viewers.old.outline(page)) == len(viewers.new.outline(new))
            ):
                kept = {position: position for position in range(len(viewers.old.outline(page)))}
            elif new and is_page(new):
                pairs = plainly_kept(_sections(viewers.old, page), _sections(viewers.new, new), {page: new})
                kept = {before.position: after.position for before, after in pairs.items()}
            self._kept[viewers, page] = kept
        return self._kept[viewers, page]

    def _matching(self, viewers: Viewers) -> tuple[Matching, dict[Target, Section], list[Section]]:
        if viewers not in self._matchings:
            change = self.change
            moved = {
                page: place for page in change.before.markdown_among(change.removed) if (place := change.new_path(page))
            }
            same = {path for pair in moved.items() if change.is_untouched(*pair) for path in pair}
            old, new = (
                [
                    section
                    for page in viewer.state.markdown_among(change.paths - same)
                    for section in _sections(viewer, page)
                ]
                for viewer in viewers
            )
            by_target = {Target(section.page, section.position): section for section in old}
            self._matchings[viewers] = match_sections(old, new, moved), by_target, new
        return self._matchings[viewers]

    def _new_sections(self, viewers: Viewers, heir: Target | None = None) -> dict[Target, Section]:
        """Those that no old section became, and the heir."""
        matching, _, new = self._matching(viewers)
        taken = set(matching.successors.values())
        return {
            place: section
            for section in new
            if (place := Target(section.page, section.position)) == heir or section not in taken
        }

    def _follow_section(self, viewers: Viewers, target: Target, position: int) -> Successor:
        if (kept := self.kept_in(viewers, target.path).get(position)) is not None:
            return self._became(viewers, target, Target(self.change.new_path(target.path) or "", kept))
        matching, by_target, _ = self._matching(viewers)
        if (old := by_target.get(target)) is None:
            return Successor(None, f"{target.path} is no longer read the same way")
        heir = matching.successors.get(old)
        place = Target(heir.page, heir.position) if heir else None
        if heir and place and heir.heading.title == old.heading.title and heir.page == self.change.new_path(old.page):
            return self._became(viewers, target, place)
        # The author's own retargeting settles a doubt, and raises one where it disagrees.
        available = self._new_sections(viewers, place)
        claims = {choice for choice in self.authored.retargeted.get(target, ()) if choice in available} | (
            {place} if place else set()
        )
        if len(claims) == 1:
            return self._became(viewers, target, claims.pop())
        candidates = dict.fromkeys([*(available[claim] for claim in sorted(claims)), *matching.candidates.get(old, ())])
        fate = "no one section clearly succeeds it" if candidates else "no section succeeds it"
        return Successor(
            None, f'the section "{old.heading.title}" is gone, and {fate}', [*map(_name, candidates)][:_MOST_CANDIDATES]
        )

    def _became(self, viewers: Viewers, old: Target, new: Target) -> Successor:
        assert old.heading is not None and new.heading is not None
        before, after = viewers.old.outline(old.path)[old.heading], viewers.new.outline(new.path)[new.heading]
        events = []
        if new.path != old.path:
            whole_page = new.path == self.change.new_path(old.path)
            events.append(f"{old.path} moved to {new.path}" if whole_page else f"the section moved to {new.path}")
        if before.title != after.title:
            events.append(f'"{before.title}" became "{after.title}"')
        elif before.id != after.id:
            events.append(f'the id of "{after.title}" became `{after.id}`')
        return Successor(new, ", and ".join(events))

    def _follow_quote(self, viewers: Viewers, target: Target, quote: str, found: Successor) -> Successor:
        """After a split, go where the quote went."""
        if viewers.old.quoted_line(target, quote) is None or (
            found.target and viewers.new.quoted_line(found.target, quote)
        ):
            return found
        if target.heading is None:
            places = [Target(page) for page in self.change.after.markdown_among(self.change.added)]
        else:
            places = list(self._new_sections(viewers))
        # Sections nest, so the last that holds a given line is the innermost.
        holders = {(place.path, line): place for place in places if (line := viewers.new.quoted_line(place, quote))}
        if len(holders) == 1:
            (place,) = holders.values()
            return Successor(place, f"its quote is now in {describe(viewers.new, place)}")
        return found


def describe(viewer: Collection, target: Target) -> str:
    if target.heading is not None:
        return f"{target.path}#{viewer.outline(target.path)[target.heading].id}"
    return f"{target.path}#{target.anchor}" if target.anchor else target.path
