"""Follows a target across one change."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import NO_DOUBT, Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import Target
from ascribe_hooks.relink.authored import Authored
from ascribe_hooks.relink.section_tree import Section, sections_of
from ascribe_hooks.relink.sections import Matching, match_sections, plainly_kept
from ascribe_hooks.relink.whole_pages import WholePages
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.changes import alters_sites
from ascribe_hooks.text.destinations import fold

_MOST_CANDIDATES = 5
_JUDGEMENT = doubts_of(Doubt.JUDGEMENT)


class Successor(NamedTuple):
    target: Target | None
    reason: str = ""  # what happened, or why there is none
    candidates: Sequence[str] = ()
    doubts: Doubts = NO_DOUBT
    is_page_lost: bool = False  # there is none, not even for the page round a section
    is_told: bool = False  # a person named it
    drops_fragment: bool = False  # a section has become a whole page


class Views(NamedTuple):
    """How a reference's syntax sees pages, before and after. That decides what counts as a heading."""

    old: Outlines
    new: Outlines


class _Matched(NamedTuple):
    """The sections of all the pages that a change edited."""

    matching: Matching
    old: dict[Target, Section]
    new: dict[Target, Section]
    unmatched: dict[Target, Section]  # the new ones that succeed none


def _sections(view: Outlines, page: str) -> list[Section]:
    return sections_of(page, view.outline(page), view.state.file(page).lines)


def _by_target(sections: Sequence[Section]) -> dict[Target, Section]:
    return {Target(section.page, section.position): section for section in sections}


def _name(section: Section) -> str:
    return f"{section.page}#{section.heading.id}"


class Step:
    def __init__(self, change: Change) -> None:
        self.change, self.authored = change, Authored(change)
        self._kept: dict[tuple[Views, str], dict[int, int]] = {}
        self._folder_moves = cache(self._where_folder_went)
        self._matchings: dict[Views, _Matched] = {}
        self._whole_pages, self._follow_page = WholePages(change), cache(self._where_page_went)

    def follow(self, views: Views, target: Target, quote: str = "") -> Successor:
        change = self.change
        if target.path not in change.before.snapshot:
            return self._follow_folder(target)
        if target.anchor and not is_page(target.path):
            return self._follow_entry(views, target)  # even in an unchanged file: it may come from another
        if target.path not in change.paths and not self._is_read_with_other_headings(views, target):
            return Successor(target)
        if target.heading is not None:
            found = self._follow_section(views, target, target.heading)
        else:
            found = self._follow_anchor(views, target) if target.anchor else self._follow_page(views.new, target.path)
        if found.target is None:
            found = found._replace(is_page_lost=self._follow_page(views.new, target.path).target is None)
        return self._follow_quote(views, target, quote, found) if quote else found

    def _is_read_with_other_headings(self, views: Views, target: Target) -> bool:
        """A page that enters or leaves a site has another dialect, in which a heading may have another position."""
        old, new = views
        if target.heading is None or old.state.format(target.path) == new.state.format(target.path):
            return False
        return len(old.outline(target.path)) != len(new.outline(target.path))

    def follow_into_submodule(self, target: Target) -> Successor | None:
        """For a path inside a submodule that moved. What it holds is out of our sight, and is taken to be the same."""
        submodule = self.change.before.snapshot.submodule_round(target.path)
        if submodule not in self.change.removed or not (new := self.change.moves.through_submodule(target.path)):
            return None
        return Successor(Target(new), f"the submodule {submodule} moved to {self.change.moves.files[submodule]}")

    def _where_folder_went(self, folder: str) -> str | None:
        """Pairing the files is slow, and needless if most of the folder's names stand nowhere new."""
        inside = self.change.before.snapshot.under(folder)
        new_names = {paths.name(path) for path in self.change.paths - self.change.removed}
        may_have_moved = sum(paths.name(path) in new_names for path in inside)
        return self.change.moves.folder(folder) if 2 * may_have_moved > len(inside) else None

    def _follow_folder(self, folder: Target) -> Successor:
        if self.change.after.snapshot.has_folder(folder.path):
            return Successor(folder)
        if (place := self._folder_moves(folder.path)) is None:
            return Successor(None, f"the folder {folder.path} is gone, and its files didn't move together")
        return Successor(Target(place), self._move(folder.path, place or "the root"))

    def _follow_file(self, path: str) -> Successor:
        new = self.change.new_path(path)
        if new is None and (heir := owner_of(self.change.before, path).successor_of(self.change, path)):
            return Successor(Target(heir), f"{path} was folded into {heir}")
        chosen = self.authored.retargeted.get(Target(path), set()) if new is None else set()
        if len(chosen) == 1:
            new = next((target.path for target in chosen if target.path in self.change.added), None)
        if new is not None:
            return Successor(Target(new), "" if new == path else self._move(path, new))
        namesakes = [other for other in self.change.added if paths.name(other) == paths.name(path)]
        candidates = sorted(
            {target.path for target in chosen}
            or set(self.change.moves.candidates.get(path, ())).difference(self.change.moves.origins)
            or set(() if paths.is_index(path) else namesakes).difference(self.change.moves.origins)
        )
        if len(candidates) == 1:
            return Successor(Target(candidates[0]), f"{path} seems to have become {candidates[0]}", doubts=_JUDGEMENT)
        return Successor(None, f"{path} is gone, and no new file is clearly the same", candidates[:_MOST_CANDIDATES])

    def _where_page_went(self, view: Outlines, path: str) -> Successor:
        """For a reference to the whole of a file, which may be a page that was split or merged."""
        file = self._follow_file(path)
        moved_to = self.change.new_path(path)
        is_settled = file.target and not file.doubts and not moved_to
        if is_settled or not (path in self.change.removed and self.change.before.has_page(path)):
            return file
        if not (heir := self._whole_pages.heir_of(path, moved_to)) or not is_page(heir.page):
            return file
        place = self._whole_pages.place_of(heir, view)
        if heir.is_split:
            return Successor(place, f"{path} was split, and its opening is in {heir.page}", doubts=_JUDGEMENT)
        if moved_to and (place.heading is None or not self._whole_pages.has_taken_others(moved_to, path)):
            return file
        return Successor(place, f"{path} was merged into {heir.page}", doubts=_JUDGEMENT)

    def _move(self, old: str, new: str) -> str:
        """Files that went with their folder share one reason, so that a report tells it once."""
        while paths.parent(old) in self.change.lost and paths.parent(new) and paths.name(old) == paths.name(new):
            if self._folder_moves(paths.parent(old)) != paths.parent(new):
                break
            old, new = paths.parent(old), paths.parent(new)
        return f"{old} moved to {new}"

    def _follow_entry(self, views: Views, target: Target) -> Successor:
        """Something named inside a file that isn't a page, such as a key."""
        file = (whole := self._follow_file(target.path)).target
        old, new = views
        key = file and (new.renamed_anchor(old, target) or new.renamed_label(old, target, file.path))
        if whole.doubts or not (file and key):
            return Successor(None, f"`{target.anchor}` is gone, and no one new key has its value")
        return Successor(file._replace(anchor=key), "" if key == target.anchor else f"`{target.anchor}` became `{key}`")

    def _follow_anchor(self, views: Views, target: Target) -> Successor:
        def holds(view: Outlines, path: str | None) -> bool:
            return bool(path and view.state.has_page(path) and target.anchor in view.anchors(path))

        change, page = self.change, self._follow_file(target.path)
        if page.target and (
            holds(views.new, page.target.path) or self._is_heading_id(views.new, page.target.path, target.anchor)
        ):
            return page._replace(target=target._replace(path=page.target.path))
        gained = [
            path
            for path in change.after.pages_among(change.paths)
            if holds(views.new, path) and not holds(views.old, change.old_path(path))
        ]
        if len(gained) == 1:
            return Successor(target._replace(path=gained[0]), f"the anchor `{target.anchor}` moved to {gained[0]}")
        if page.target and not gained and (name := views.new.renamed_label(views.old, target, page.target.path)):
            return page._replace(target=page.target._replace(anchor=name), reason=f"`{target.anchor}` became `{name}`")
        return Successor(None, f"the anchor `{target.anchor}` is gone", gained[:_MOST_CANDIDATES])

    @staticmethod
    def _is_heading_id(view: Outlines, page: str, name: str) -> bool:
        return is_page(page) and any(fold(heading.id) == name for heading in view.outline(page))

    # Sections

    def kept_in(self, views: Views, page: str) -> dict[int, int]:
        """The new position of each heading of a page that is plainly itself still."""
        if (views, page) not in self._kept:
            new, kept = self.change.new_path(page), {}
            if (
                new
                and self.change.is_untouched(page, new)
                and len(views.old.outline(page)) == len(views.new.outline(new))
            ):
                kept = {position: position for position in range(len(views.old.outline(page)))}
            elif new and is_page(new):
                pairs = plainly_kept(_sections(views.old, page), _sections(views.new, new), {page: new})
                kept = {before.position: after.position for before, after in pairs.items()}
            self._kept[views, page] = kept
        return self._kept[views, page]

    def _matching(self, views: Views) -> _Matched:
        if views not in self._matchings:
            change = self.change
            moved = {
                page: place
                for page in change.before.pages_among(change.removed | change.replaced)
                if (place := change.new_path(page))
            }
            same = {path for pair in moved.items() if change.is_untouched(*pair) for path in pair}
            old, new = (
                [section for page in view.state.pages_among(change.paths - same) for section in _sections(view, page)]
                for view in views
            )
            matching = match_sections(old, new, moved)
            taken = set(matching.successors.values())
            unmatched = [section for section in new if section not in taken]
            self._matchings[views] = _Matched(matching, _by_target(old), _by_target(new), _by_target(unmatched))
        return self._matchings[views]

    def _follow_section(self, views: Views, target: Target, position: int) -> Successor:
        if (kept := self.kept_in(views, target.path).get(position)) is not None:
            return self._became(views, target, Target(self.change.new_path(target.path) or "", kept))
        matching, old_sections, new_sections, unmatched = self._matching(views)
        if (old := old_sections.get(target)) is None:
            return Successor(None, f"{target.path} is no longer read the same way")
        heir = matching.successors.get(old)
        place = Target(heir.page, heir.position) if heir else None
        if heir and place and heir.heading.title == old.heading.title and heir.page == self.change.new_path(old.page):
            return self._became(views, target, place)
        # The author's own retargeting settles a doubt, and raises one where it disagrees.
        claims = {choice for choice in self.authored.retargeted.get(target, ()) if choice in unmatched}
        if place:
            claims.add(place)
        if len(claims) == 1:
            return self._became(views, target, claims.pop())
        candidates = dict.fromkeys(
            [*(new_sections[claim] for claim in sorted(claims)), *matching.candidates.get(old, ())]
        )
        if not claims and len(candidates) == 1 and matching.is_plausible(old, only := next(iter(candidates))):
            return self._became(views, target, Target(only.page, only.position))._replace(doubts=_JUDGEMENT)
        fate = "no one section clearly succeeds it" if candidates else "no section succeeds it"
        return Successor(
            None, f'the section "{old.heading.title}" is gone, and {fate}', [*map(_name, candidates)][:_MOST_CANDIDATES]
        )

    def _became(self, views: Views, old: Target, new: Target) -> Successor:
        assert old.heading is not None and new.heading is not None
        before, after = views.old.outline(old.path)[old.heading], views.new.outline(new.path)[new.heading]
        events = []
        if new.path != old.path:
            whole_page = new.path == self.change.new_path(old.path)
            events.append(self._move(old.path, new.path) if whole_page else f"the section moved to {new.path}")
        if before.title != after.title:
            events.append(f'"{before.title}" became "{after.title}"')
        elif before.id != after.id:
            events.append(f'the id of "{after.title}" became `{after.id}`')
        is_read_otherwise = before.title == after.title and before.id != after.id and alters_sites(self.change)
        doubts = doubts_of(Doubt.READING_CHANGED if is_read_otherwise else None)
        return Successor(new, ", and ".join(events), doubts=doubts)

    def _follow_quote(self, views: Views, target: Target, quote: str, found: Successor) -> Successor:
        """After a split, go where the quote went."""
        if views.old.quoted_line(target, quote) is None or (
            found.target and views.new.quoted_line(found.target, quote)
        ):
            return found
        if target.heading is None:
            places = [Target(page) for page in self.change.after.pages_among(self.change.added)]
        else:
            places = list(self._matching(views).unmatched)
        # Sections nest, so the last that holds a given line is the innermost.
        holders = {(place.path, line): place for place in places if (line := views.new.quoted_line(place, quote))}
        if len(holders) == 1:
            (place,) = holders.values()
            return Successor(place, f"its quote is now in {views.new.describe(place)}")
        return found
