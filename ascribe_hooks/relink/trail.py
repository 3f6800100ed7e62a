"""Finds the commit that broke a reference, and follows its target from there to the present."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import counterpart_in, owner_of
from ascribe_hooks.core.glance_search import NAMELESS, names_of
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.past import Past
from ascribe_hooks.core.references import references_in, references_of
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import LooseSyntax, Role, Syntax
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import NO_DOUBT, Doubt
from ascribe_hooks.model.references import Link, Resolution, Status, Target
from ascribe_hooks.relink.step import Step, Successor, Views
from ascribe_hooks.relink.versions import letters_at_risk, may_reshape, may_spell
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.history import Commit, Edit, Version, position_of
from ascribe_hooks.repo.repository import Repository

# A section that is cut in one commit is often pasted in one of the next few.
_PATIENCE = 3
_MOST_NAMESAKES = 3
_FEW_SUSPECTS, _MOST_TRIED_IN_TURN = 8, 24
_STEPS_KEPT, _MOST_VERSIONS_READ = 16, 50
_EDITS_KEPT, _MOST_EDITS_READ = 256, 1000


class Origin(NamedTuple):
    commit: Commit  # it broke the reference
    source: str  # the referring file's path, just before
    was: Resolution


class Trail:
    def __init__(self, repository: Repository, present: State, tips: Sequence[str], *limits: str) -> None:
        """`present` comes after the tips; `limits` are further arguments for git log."""
        self.past = Past(repository, present, [*tips, *limits])
        self._git, self._history, self.state_at = repository.git, self.past.history, self.past.state_at
        self._step = lru_cache(_STEPS_KEPT)(self._step_between)
        self._gone_by_word, self._names_of = cache(self._index_by_word), cache(lambda place: names_of([place]))
        self.origin = cache(self._origin)  # a review asks for a finding, and again for its fix
        self._cut_in = lru_cache(_STEPS_KEPT)(self._lines_cut_in)
        self._merge_base = cache(partial(self._git.ask, "merge-base"))
        self._reshapes, self._arrivals = cache(self._is_reshaping), cache(self._arrivals_of)
        self._at_risk = lru_cache(_EDITS_KEPT)(self._letters_at_risk)  # each dead anchor of a page asks about the same

    def _step_between(self, old: str, new: str | None) -> Step:
        return Step(Change(self.state_at(old), self.state_at(new)))

    # Which edits may have broken a reference. The index says, and only those cost a state.

    @cached_property
    def _gone(self) -> dict[str, list[Version]]:
        """The deletions of each file, and of each folder that is no longer there."""
        folders = self.past.state.snapshot.folders
        deletions = self._history.deletions.items()
        return {place: found for place, found in deletions if place not in folders or place in self._history.touching}

    @cached_property
    def _gone_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for place in self._gone:
            found[paths.name(place)].append(place)
        return dict(found)

    def _index_by_word(self, syntax: Syntax) -> dict[str | None, list[str]]:
        """Under None stand the places whose words aren't known."""
        found: dict[str | None, list[str]] = defaultdict(list)
        for place in self._gone:
            # Only a page has a route that its name may not show, and most of what is deleted is code.
            words = syntax.words_for(place) if is_page(place) else self._names_of(place)
            for word in [None] if words is None else list(_telling(words)):
                found[word].append(place)
        return dict(found)

    def _deletions_named(self, syntax: Syntax, source: str, link: Link) -> list[Version] | None:
        """For a loose reference to a missing file, which most likely never named one. None for any other."""
        if not isinstance(syntax, LooseSyntax) or link.resolution.status is not Status.NO_FILE:
            return None
        if (named := syntax.named_paths(source, link.reference)) is None:
            return None
        found: list[Version] = []
        for key in named:
            namesakes = self._gone_by_name.get(paths.name(key), ())
            places = [one for one in namesakes if one == key or (key.startswith("/") and f"/{one}".endswith(key))]
            found += (self._gone[place][0] for place in places[:_MOST_NAMESAKES])
        if syntax.role is Role.CITATION:  # a path that was written after its target went speaks of the past
            return [one for one in found if self.past.had_before(source, link.reference.text, one)]
        return found

    def _suspects(self, syntax: Syntax, source: str, link: Link) -> list[Version]:
        """Deletions, and for a fragment also the edits to the files that decide it."""
        found, by_word = list[Version](), self._gone_by_word(syntax)
        for file in syntax.deciding_files(link) or ():
            words = syntax.words_for(file)
            for word in by_word if words is None else [*sorted(_telling(words)), None]:
                places = (place for place in by_word.get(word, ()) if words is None or _may_have_been(file, place))
                found += (version for place in places for version in self._gone[place])
            if self.past.state.snapshot.is_file(file):
                found += self._edits_inside(file, link)
        if link.resolution.by_name:
            name = link.reference.text.rpartition(":")[2].split("\n")[0].strip().lower().encode()
            found += (version for version, lines in self._lines_lost if name in lines)
        if link.resolution.fragment and (change := self.past.uncommitted).removed:
            was = references_in(change.before, source).resolve(source, link.reference)
            found += self._edits_inside(was.target.path, link)
        return found

    @cached_property
    def _lines_lost(self) -> list[tuple[Version, bytes]]:
        """What the latest edits took out of pages. A label's name says nothing of the file that had it."""
        of_pages = (versions for path, versions in self._history.touching.items() if is_page(path))
        edits = _newest_first(one for versions in of_pages for one in versions if one.edit.old_blob)[:_MOST_EDITS_READ]
        texts = self._git.blobs([blob or "" for _, _, edit in edits for blob in (edit.old_blob, edit.blob) if blob])
        found = []
        for version in edits:
            old, new = next(texts) or b"", (next(texts) if version.edit.blob else None) or b""
            found.append((version, b"\n".join(set(old.split(b"\n")).difference(new.split(b"\n"))).lower()))
        return found

    def _edits_inside(self, file: str, link: Link) -> list[Version]:
        return list(filter(_is_edit_in_place, self._history.touching.get(file, ()))) if link.resolution.fragment else []

    def _arrivals_of(self, source: str) -> list[Version]:
        return [version for version in self._history.touching.get(source, ()) if not version.edit.old_blob]

    def _is_reshaping(self, edit: Edit) -> bool:
        if not (edit.blob and edit.old_blob and is_page(edit.path)):
            return True
        old, new = self._git.blobs([edit.old_blob, edit.blob])
        return may_reshape(edit.path, old or b"", new or b"")

    def _letters_at_risk(self, old_blob: str, new_blob: str) -> bytes | None:
        old, new = self._git.blobs([old_blob, new_blob])
        return letters_at_risk(old or b"", new or b"")

    def _may_break(self, edit: Edit, link: Link) -> bool:
        if not self._reshapes(edit):
            return False
        if edit.blob and edit.old_blob and is_page(edit.path) and link.resolution.fragment:
            return may_spell(self._at_risk(edit.old_blob, edit.blob), link.resolution.fragment)
        return True

    def _narrowed(self, waiting: list[Version], source: str, link: Link) -> list[Version]:
        """Of many edits in place, only the few round the one at which the reference stopped holding.

        A changelog has thousands of versions, and each try costs a state. So the steps back double until it holds,
        and are then halved. A target that came and went within one step is missed.
        """
        edits, others = list(filter(_is_edit_in_place, waiting)), [one for one in waiting if not _is_edit_in_place(one)]
        if len(edits) <= _FEW_SUSPECTS:
            return waiting

        def held_before(at: int) -> bool:
            return self._resolve(edits[at].commit.parents[0], source, link).found

        newest_untried, at = 0, 0
        while not held_before(at):
            if at == len(edits) - 1:
                return others
            newest_untried, at = at + 1, min(2 * at + 1, len(edits) - 1)
        first = bisect_left(range(at), True, newest_untried, key=held_before)
        return _newest_first([*others, *edits[first : first + _FEW_SUSPECTS]])

    # Backwards, to the commit that broke it

    def _origin(self, syntax: Syntax, source: str, link: Link) -> Origin | None:
        """The newest commit before which the reference held; failing that, before which its page was there."""
        if (deletions := self._deletions_named(syntax, source, link)) == []:
            return None
        source, is_loose = self.past.uncommitted.old_path(source) or source, isinstance(syntax, LooseSyntax)
        waiting = _newest_first([*(deletions or self._suspects(syntax, source, link)), *self._arrivals(source)])
        oldest = max(map(position_of, deletions)) if deletions else len(self._history.commits)
        merge, page_only, tries = None, None, 0 if is_loose else _MOST_TRIED_IN_TURN
        while waiting and waiting[0].position <= oldest:
            if not tries and _is_edit_in_place(waiting[0]):
                waiting, tries = self._narrowed(waiting, source, link), _FEW_SUSPECTS
                continue
            position, commit, edit = version = waiting.pop(0)
            if not commit.parents or not self._may_break(edit, link):
                continue
            tries -= _is_edit_in_place(version)
            old_source, more = self._path_before(position, source, link, is_loose), list[Version]()
            was = self._resolve(commit.parents[0], old_source, link)
            if was.found and not self._resolve(commit.id, source, link).found:
                if merge:
                    # Prefer the commit on the merged branch, which tells more than its merge.
                    on_branch = self._merge_base(commit.id, merge.commit.parents[0]) != commit.id
                    return Origin(commit, old_source, was) if on_branch else merge
                if not commit.is_merge:
                    return Origin(commit, old_source, was)
                merge = Origin(commit, old_source, was)
            elif was.status is Status.NO_ANCHOR and link.resolution.status is Status.NO_FILE:
                page_only = page_only or Origin(commit, old_source, was)
            if not _is_edit_in_place(version):  # the page was elsewhere then, and may have lost the anchor there
                more += self._edits_inside(was.target.path, link)
            if old_source != source and not merge:
                source = old_source
                more += self._arrivals(source)
            waiting = _newest_first(one for one in (*waiting, *more) if one.position > position)
        return merge or page_only or (None if is_loose else self._pasting(source, link))

    def _path_before(self, position: int, source: str, link: Link, is_loose: bool) -> str:
        """Where the referring file was before a commit, which may have moved it."""
        arrival = next((one for one in self._arrivals(source) if one.position == position), None)
        if arrival is None or all(edit.blob for edit in arrival.commit.edits):
            return source
        if is_loose:  # our own pairing is slow, so here it only decides between namesakes that had the reference
            old_path = self._history.as_rename(arrival).edit.old_path
            gone = (edit for edit in arrival.commit.edits if not edit.blob and edit.path != old_path)
            rivals = (edit for edit in gone if paths.name(edit.path) == paths.name(old_path))
            if old_path == source or not any(link.reference.text in self.past.text(edit.old_blob) for edit in rivals):
                return old_path
        return self._step(arrival.commit.parents[0], arrival.commit.id).change.old_path(source) or source

    def _pasting(self, source: str, link: Link) -> Origin | None:
        """The commit that wrote the reference here, if it cut the line from a page where it held."""
        text = link.reference.text
        for position, commit, edit in self._history.touching.get(source, ())[:_MOST_VERSIONS_READ]:
            if edit.old_blob and text.encode() in (next(self._git.blobs([edit.old_blob])) or b""):
                continue
            if any(text in lines for path, lines in self._cut_in(position).items() if path != source):
                home = self._step(commit.parents[0], commit.id).authored.cut_from(source, text)
                if home and (was := self._resolve(commit.parents[0], home, link)).found:
                    return Origin(commit, home, was)
            break
        return None

    def _lines_cut_in(self, position: int) -> dict[str, str]:
        """What a commit took out of each page. One that only moved has lost nothing."""
        edits, lines = self._history.commits[position].edits, self.past.lines
        kept = {edit.blob for edit in edits}
        edited = (edit for edit in edits if edit.old_blob and edit.old_blob not in kept and is_page(edit.path))
        return {one.path: "\n".join(Counter(lines(one.old_blob)) - Counter(lines(one.blob))) for one in edited}

    def _resolve(self, commit: str, source: str, link: Link) -> Resolution:
        return references_in(self.state_at(commit), source).resolve(source, link.reference)

    def last_edit(self, path: str) -> Commit | None:
        edits = [commit for _, commit, edit in self._history.touching.get(path, ()) if self._reshapes(edit)]
        return min(edits, key=lambda commit: len(commit.parents), default=None)

    # Forwards, to the present

    @cached_property
    def _children(self) -> dict[str, Commit]:
        """One way forward from each commit: along the newest one's first parents, and else along any first parents."""
        commits = self._history.commits
        main_line = self._history.first_parents(commits[0].id if commits else None)
        children = {commit.parents[0]: commit for commit in main_line if commit.parents}
        for commit in commits:
            for parent in commit.parents:
                if parent not in children or (commit.parents[0] == parent and children[parent].parents[0] != parent):
                    children[parent] = commit
        return children

    def follow(self, syntax: Syntax, origin: Origin, quote: str) -> Successor:
        route: list[Commit | None] = [origin.commit]
        while last := route[-1]:
            route.append(self._children.get(last.id))  # None is the present
        target, reasons, previous, at = origin.was.target, list[str](), origin.commit.parents[0], 0
        doubts, found_in = NO_DOUBT, previous
        while at < len(route):
            if self._concerns(route[at], previous, target):
                if target.heading is not None and not self._read_alike(target.path, found_in, previous):
                    previous = found_in  # a heading's position holds only in the reading that gave it
                found = self._cross(syntax, origin, previous, route[at], target, quote)
                if found.target is None and not found.candidates:
                    at = min(at + _PATIENCE, len(route) - 1)
                    later = self._cross(syntax, origin, previous, route[at], target, quote)
                    found = later if later.target else found
                if found.target is None:
                    return found
                target, doubts = found.target, doubts | found.doubts
                reasons += filter(None, [found.reason])
                found_in = reached.id if (reached := route[at]) else found_in
            if commit := route[at]:
                previous = commit.id
            at += 1
        return Successor(target, ", then ".join(reasons), doubts=doubts)

    def _read_alike(self, page: str, one: str, other: str) -> bool:
        return self.state_at(one).format(page) == self.state_at(other).format(page)

    def _concerns(self, commit: Commit | None, previous: str, target: Target) -> bool:
        if commit is None:
            return True
        if target.anchor and not is_page(target.path):  # it may come from another file of its kind
            is_alike = (paths.suffix(edit.path) == paths.suffix(target.path) for edit in commit.edits)
            return commit.parents[0] != previous or any(is_alike)
        is_whole_file = target.heading is None and not target.anchor
        versions = (self._history.deletions if is_whole_file else self._history.touching).get(target.path, [])
        if commit.parents[0] != previous:  # a merge, whose other side may have done anything that the log has
            return bool(versions)
        at = bisect_left(versions, self._history.positions[commit.id], key=position_of)
        return at < len(versions) and versions[at].commit is commit and self._reshapes(versions[at].edit)

    def _cross(
        self, syntax: Syntax, origin: Origin, old: str, new: Commit | None, target: Target, quote: str
    ) -> Successor:
        step = self._step(old, new and new.id)
        before, after = (_view_in(state, syntax, origin.source) for state in (step.change.before, step.change.after))
        found, change = step.follow(Views(before, after), target, quote), step.change
        snapshots = (change.before.snapshot, change.after.snapshot) if self._git.skipped else ()
        if any(snapshot.is_skipped(path) for snapshot in snapshots for path in change.paths):
            return found._replace(doubts=found.doubts | {Doubt.JUDGEMENT})  # a rival may be in what wasn't read
        return found


def _view_in(state: State, syntax: Syntax, source: str) -> Outlines:
    """How another state's instance of a syntax sees pages."""
    owner = counterpart_in(state, syntax.collection) or owner_of(state, source)
    same = references_of(owner).of_kind(syntax.kind)
    return same.outlines if same else state.shared(Outlines)


def _telling(words: set[str]) -> set[str]:
    """Any folder may have a README, and any route an `index.html`: those words would make suspects of all."""
    return words - {NAMELESS, "index", "readme"} or words - {NAMELESS}


def _may_have_been(wanted: str, place: str) -> bool:
    """A large repository has lost dozens of folders and files of code with a stem such as `node` or `setup`."""
    if is_page(place) or (paths.suffix(place) and paths.name(place) == paths.name(wanted)):
        return True
    return paths.name(paths.parent(place)) == paths.name(paths.parent(wanted))


def _is_edit_in_place(version: Version) -> bool:
    return bool(version.edit.blob and version.edit.old_blob)


def _newest_first(versions: Iterable[Version]) -> list[Version]:
    return sorted({(one.position, one.edit): one for one in versions}.values(), key=position_of)
