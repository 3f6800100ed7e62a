"""Follows the moves that a person has told us of, as if git had proved them.

References are read in a state that has each old place again, as git last saw it, so every syntax finds its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from ascribe_hooks.core import engine
from ascribe_hooks.core.broken_by_change import doubts_of_loose, loose_references_holding
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import owner_of, plain_collection
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.references import files_by_owner, links_of, references_of
from ascribe_hooks.core.rule import Context
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import Doubt, doubts_of
from ascribe_hooks.model.references import Link, Resolution, Status, Target
from ascribe_hooks.relink.fixing import may_be_made, with_its_text
from ascribe_hooks.relink.moved import Move, Place, find_id, views_of
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.rule_fixes import outcomes_of
from ascribe_hooks.relink.section_tree import sections_of
from ascribe_hooks.relink.sections import match_sections
from ascribe_hooks.relink.spelling import rewritten_as
from ascribe_hooks.relink.step import Successor
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text import destinations
from ascribe_hooks.text.destinations import fold


class _ToldChange(Change):
    def __init__(self, before: State, after: State, told: Mapping[str, str]) -> None:
        super().__init__(before, after)
        self._told = {old: new for old, new in told.items() if new in after.snapshot}

    def new_path(self, old: str) -> str | None:
        return self._told.get(old) or super().new_path(old)


class Told:
    def __init__(self, repository: Repository, state: State, moves: Sequence[Move]) -> None:
        self._state, self._head = state, state.earlier(repository.head)
        self._moves = sorted(moves, key=lambda move: (not move.old.id, -len(move.old.path)))  # the narrowest first
        gone: dict[str, Snapshot | None] = {}
        for move in moves:
            if not state.snapshot.exists(move.old.path):
                gone |= _last_seen(repository, state.snapshot, move)
        self._known = {path: snapshot for path, snapshot in gone.items() if snapshot}
        self._before = state.earlier(state.snapshot.with_files(gone))
        self._successors = cache(self._match_sections)
        self.used: set[Move] = set()

    def amend(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """What we are told comes before what git suggests."""
        meant = {(one.file.path, one.reference): one.was for one in outcomes if one.was}
        told: list[Outcome] = []
        for occurrence in self._occurrences():
            found = self._follow(occurrence, meant.get((occurrence.file.path, occurrence.reference)))
            told += may_be_made(occurrence.owner, occurrence.file, found)
        covered = {(one.file.path, one.beside or one.reference) for one in told}
        kept = [one for one in outcomes if (one.file.path, one.beside or one.reference) not in covered]
        # A rule gives a file one fix, which now has more to it.
        of_rules = self._rule_fixes()
        renewed = {(one.file.path, one.reason) for one in of_rules}
        return [*(one for one in kept if (one.file.path, one.reason) not in renewed), *told, *of_rules]

    def was_ever_there(self, place: Place) -> bool:
        if place.id:
            return any(find_id(view, place) for view in views_of(self._before, place.path))
        return self._state.snapshot.exists(place.path) or any(paths.within(path, place.path) for path in self._known)

    def _rule_fixes(self) -> list[Outcome]:
        """Such as the redirect for a page that was merged into another."""
        state, told = self._state, dict[str, str]()
        for path in self._known:
            move = next((move for move in self._moves if paths.within(path, move.old.path) and not move.old.id), None)
            if move and isinstance(move.new, Place):
                told[path] = paths.child(move.new.path, paths.below(path, move.old.path))
        if not told:
            return []
        change = _ToldChange(state.earlier(self._head.snapshot.with_files(self._known)), state, told)
        context = Context(change=change, before=change.before)
        findings = engine.findings_in(
            state, change.paths | {*told.values()}, lambda rule: rule.offers_fixes and bool(rule.hook), context
        )
        return list(outcomes_of(state, findings))

    def _occurrences(self) -> Iterator[Occurrence]:
        state, before = self._state, self._before
        for owner, files in files_by_owner(state, None).items():
            references_of(owner).prepare(files)
            for path in files:
                yield from (Occurrence(owner, state.file(path), *link) for link in links_of(owner, path))
        old_files = [path for move in self._moves for path in _files_at(before.snapshot, move.old.path)]
        loss = Change(before, state.earlier(before.snapshot.without(old_files)))
        words = {
            word
            for one in references_of(plain_collection(before)).loose_syntaxes.values()
            for word in one.lost_words(loss)
        }
        words.update(fold(f"#{move.old.id}") for move in self._moves if move.old.id)
        for file, reference in loose_references_holding(state, words, set()) if words else ():
            owner, old_owner = owner_of(state, file.path), owner_of(before, file.path)
            if not (was := references_of(old_owner).resolve(file.path, reference)).target.path:
                continue
            old_file = self._head.file(file.path) if self._head.snapshot.is_file(file.path) else file
            if (
                self._move_of(was)
                and (doubts := doubts_of_loose(old_owner, owner, old_file, file, Link(reference, was))) is not None
            ):
                yield Occurrence(
                    owner, file, reference, references_of(owner).resolve(file.path, reference), doubts=doubts
                )

    def _move_of(self, was: Resolution, view: Outlines | None = None) -> Move | None:
        """With no `view`, any that concerns its file."""
        for move in self._moves:
            old = move.old
            if was.target.path and paths.within(was.target.path, old.path):
                is_named = view is None or fold(was.fragment) == fold(old.id) or was.target == find_id(view, old)
                if not old.id or is_named:
                    return move
        return None

    def _follow(self, occurrence: Occurrence, meant: Resolution | None) -> list[Outcome]:
        path, reference, old_owner = (
            occurrence.file.path,
            occurrence.reference,
            owner_of(self._before, occurrence.file.path),
        )
        if not (occurrence.syntax.is_rewritten and (old_syntax := references_of(old_owner).of_kind(reference.kind))):
            return []
        view, readings = old_syntax.outlines, filter(None, [old_syntax.resolve(path, reference), meant])
        was, move = next(((was, move) for was in readings if (move := self._move_of(was, view))), (None, None))
        if was is None or move is None or was.status in (Status.UNVERIFIABLE, Status.AMBIGUOUS):
            return []
        if occurrence.now.found and not move.old.id and _is_within_either(path, move):
            return []  # a page that stays keeps its own links, and the new one may point back at it
        self.used.add(move)
        reason = f"{move.old} moved to {move.new}"
        if isinstance(move.new, str):
            return [_to_url(occurrence, was, move.old, move.new, reason)]
        target = self._target(occurrence.syntax.outlines, view, was, move.old, move.new)
        if isinstance(target, str):
            return [occurrence.left(f"{reason}, which has no {target}", was=was)]
        drops_fragment = bool(move.old.id and not move.new.id)
        successor = Successor(target, reason, is_told=True, drops_fragment=drops_fragment)
        return with_its_text(occurrence, Explanation(was._replace(status=Status.FOUND), successor, old_view=view))

    def _target(self, view: Outlines, old_view: Outlines, was: Resolution, old: Place, new: Place) -> Target | str:
        """Or what the new place lacks."""
        rest = paths.below(was.target.path, old.path)
        if not self._state.snapshot.exists(page := paths.child(new.path, rest)):
            return rest
        if old.id or not was.fragment:
            return self._in_view(view, new) if new.id else Target(page)
        if not is_page(page):
            return Target(page)
        if kept := find_id(view, Place(page, was.fragment)):
            return kept
        old_section = find_id(old_view, Place(was.target.path, was.fragment)) or was.target
        heading = self._successors(old_view, view, was.target.path, page).get(old_section.heading)
        return f"`#{was.fragment}`" if heading is None else Target(page, heading)

    def _in_view(self, view: Outlines, place: Place) -> Target:
        """An id that was given as another view has it names the heading on the same line."""
        for other in (view, *views_of(self._state, place.path)):
            if (target := find_id(other, place)) and target.heading is not None:
                lines, line = (
                    [one.line for one in view.outline(place.path)],
                    other.outline(place.path)[target.heading].line,
                )
                return Target(place.path, lines.index(line) if line in lines else None)
        return Target(place.path, anchor=fold(place.id))

    @staticmethod
    def _match_sections(old_view: Outlines, view: Outlines, old: str, new: str) -> dict[int | None, int]:
        if not old_view.state.has_page(old):
            return {}
        olds, news = (
            sections_of(page, one.outline(page), one.state.file(page).lines)
            for one, page in ((old_view, old), (view, new))
        )
        pairs = match_sections(olds, news, {old: new}).successors
        return {before.position: after.position for before, after in pairs.items()}


def _to_url(occurrence: Occurrence, was: Resolution, old: Place, url: str, reason: str) -> Outcome:
    if not occurrence.syntax.takes_url(occurrence.reference):
        return occurrence.left(f"{reason}, and a URL can't stand here")
    # We can't see what a page in a folder is called on another site.
    rest, fragment = paths.below(was.target.path, old.path), destinations.split(occurrence.reference.text).fragment
    text = f"{url.rstrip('/')}/{destinations.spell(rest, '', '')}" if rest else url
    if fragment and not old.id and "#" not in url:
        text += f"#{fragment}"
    text = destinations.percent_encode(text, r"[()']")
    return rewritten_as(occurrence, text, reason, doubts_of(Doubt.UNSEEN if rest else None))


def _is_within_either(path: str, move: Move) -> bool:
    return paths.within(path, move.old.path) or (isinstance(move.new, Place) and path == move.new.path)


def _files_at(snapshot: Snapshot, place: str) -> list[str]:
    return [place] if place in snapshot else snapshot.under(place)


def _last_seen(repository: Repository, present: Snapshot, move: Move) -> dict[str, Snapshot | None]:
    """The old place's files, each with a snapshot that has it. None stands in for one that git never had."""
    old, git, snapshot = move.old.path, repository.git, repository.head
    if git.head and not snapshot.exists(old):
        parents = git.ask("log", "-1", "--format=%P", "--", old).split()
        snapshot = next((one for one in map(repository.commit, parents) if one.exists(old)), snapshot)
    if snapshot.exists(old):
        return dict.fromkeys(_files_at(snapshot, old), snapshot)
    inside = present.under(move.new.path) if isinstance(move.new, Place) else []
    return dict.fromkeys([paths.child(old, paths.below(path, str(move.new))) for path in inside] or [old])
