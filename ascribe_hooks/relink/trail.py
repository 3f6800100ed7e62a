"""Finds the commit that broke a reference, and follows its target from there to the present."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.glance_search import NAMELESS
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import LooseSyntax, Syntax
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import NO_DOUBT
from ascribe_hooks.model.references import Link, Resolution, Status, Target
from ascribe_hooks.relink.step import Step, Successor, Views
from ascribe_hooks.relink.versions import may_drop_anchor
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.history import Commit, Edit, History
from ascribe_hooks.repo.repository import Repository

# Lines that can add, drop or rename an anchor. An edit that leaves them all alone isn't worth a step.
_SHAPING_LINE = re.compile(
    rb"^(?:[ \t>*+0-9.)-]*+(?:[#@]|```|~~~|<).*|.*+\n[ \t>]*+[=-]++[ \t\r]*+$|.*(?:\b(?:id|name)[ ]*=|\{:? ?#|\^).*)",
    re.MULTILINE,
)
# A section that is cut in one commit is often pasted in one of the next few.
_PATIENCE = 3
_MOST_NAMESAKES = 3
_FEW_SUSPECTS = 8
_STATES_KEPT, _MOST_VERSIONS_READ = 32, 50


class Origin(NamedTuple):
    commit: Commit  # it broke the reference
    source: str  # the referring file's path, just before
    was: Resolution


class _Logged(NamedTuple):
    position: int  # of its commit in the log: lower is newer
    edit: Edit


class _Index(NamedTuple):
    """The log's paths, by the words that a reference must hold to be concerned."""

    edited: dict[str | None, list[str]]
    deleted: dict[str | None, list[str]]  # also by the words of their folders, which may have gone with them


_position = attrgetter("position")


class Trail:
    def __init__(self, repository: Repository, present: State, tips: Sequence[str], *limits: str) -> None:
        """`present` comes after the tips; `limits` are further arguments for git log."""
        self._repository, self._present = repository, present
        self._history = History(repository.git, [*tips, *limits], "--no-renames", "--diff-merges=first-parent")
        self.state_at = lru_cache(_STATES_KEPT)(self._state_at)
        self._step = lru_cache(_STATES_KEPT // 2)(self._step_between)
        self._by_word = cache(self._index_by_word)
        self._reshapes = lru_cache(None)(self._is_reshaping)

    def _state_at(self, commit: str | None) -> State:
        return self._present.earlier(self._repository.commit(commit)) if commit else self._present

    def _step_between(self, old: str, new: str | None) -> Step:
        return Step(Change(self.state_at(old), self.state_at(new)))

    def _is_reshaping(self, edit: Edit) -> bool:
        if not (edit.blob and edit.old_blob and is_page(edit.path)):
            return True
        old, new = self._repository.git.blobs([edit.old_blob, edit.blob])
        return _SHAPING_LINE.findall(old or b"") != _SHAPING_LINE.findall(new or b"")

    @cached_property
    def _last_deletions(self) -> dict[str, list[_Logged]]:
        """The newest deletion at or under each path: by that path, and by each of its endings after a `/`."""
        found, seen = defaultdict(list), set[str]()
        for newest in sorted((deletions[0] for deletions in self._deletions.values()), key=_position):
            for place in {newest.edit.path, *paths.ancestors(newest.edit.path)} - seen:
                seen.add(place)
                endings = (f"/{place.split('/', depth)[-1]}" for depth in range(place.count("/") + 1))
                for key in (place, *endings):
                    found[key].append(newest)
        return dict(found)

    def _deletions_named(self, syntax: Syntax, source: str, link: Link) -> list[_Logged] | None:
        """For a loose reference to a missing file, which most likely never named one. None for any other."""
        if not isinstance(syntax, LooseSyntax) or link.resolution.status is not Status.NO_FILE:
            return None
        if (named := syntax.named_paths(source, link.reference)) is None:
            return None
        return [pair for key in named for pair in self._last_deletions.get(key, [])[:_MOST_NAMESAKES]]

    @cached_property
    def _deletions(self) -> dict[str, list[_Logged]]:
        """By path, newest first."""
        return {
            path: deletions
            for path, edits in self._history.touching.items()
            if (deletions := [_Logged(position, edit) for position, edit in edits if not edit.blob])
        }

    def _index_by_word(self, syntax: Syntax) -> _Index:
        """Under None stand the paths whose words aren't known."""
        words_for, index = cache(syntax.words_for), _Index(defaultdict(list), defaultdict(list))
        for path in self._history.touching:
            for word in set(_or_unknown(words_for(path))) - {NAMELESS}:
                index.edited[word].append(path)
        for path in self._deletions:
            places = (path, *paths.ancestors(path))
            for word in {word for place in places for word in _or_unknown(words_for(place))} - {NAMELESS}:
                index.deleted[word].append(path)
        return index

    def _suspects(self, syntax: Syntax, link: Link) -> Iterator[_Logged]:
        """The edits that may have broken a reference: deletions, and for a fragment also changes of text."""
        files, now, touching = syntax.deciding_files(link), link.resolution, self._history.touching
        if files is None:
            yield from (_Logged(at, edit) for edits in touching.values() for at, edit in edits if edit.old_blob)
            return
        index = self._by_word(syntax)
        for file in files:
            words = syntax.words_for(file)
            for path in _under_words(index.deleted, words):
                yield from self._deletions[path]
            if not now.fragment:
                continue
            for path in _under_words(index.edited, words):
                if now.status is not Status.NO_ANCHOR or path == file:
                    yield from (_Logged(at, edit) for at, edit in touching[path] if edit.blob and edit.old_blob)

    def _may_break(self, edit: Edit, link: Link) -> bool:
        if edit.blob and edit.old_blob and is_page(edit.path) and link.resolution.fragment:
            old, new = self._repository.git.blobs([edit.old_blob, edit.blob])
            if not may_drop_anchor(old or b"", new or b"", link.resolution.fragment):
                return False
        return self._reshapes(edit)

    def _narrowed(self, suspects: list[_Logged], source: str, link: Link) -> list[_Logged]:
        """Of many suspects, newest first, the few round the place where the reference stopped holding.

        A changelog has thousands of versions, and each try costs a state. So the steps back double until it holds,
        and are then halved. A target that came and went within one step is missed.
        """
        if len(suspects) <= _FEW_SUSPECTS:
            return suspects

        def held_before(at: int) -> bool:
            parents = self._history.commits[suspects[at].position].parents
            return bool(parents) and self._resolve(parents[0], source, link).found

        newest_untried, at = 0, 0
        while not held_before(at):
            if at == len(suspects) - 1:
                return []
            newest_untried, at = at + 1, min(2 * at + 1, len(suspects) - 1)
        first = bisect_left(range(at), True, newest_untried, key=held_before)
        return suspects[first : first + _FEW_SUSPECTS]

    def _arrivals(self, source: str) -> list[_Logged]:
        return [
            _Logged(position, edit) for position, edit in self._history.touching.get(source, ()) if not edit.old_blob
        ]

    def origin(self, syntax: Syntax, source: str, link: Link) -> Origin | None:
        """The newest commit before which the reference held; failing that, before which its page was there."""
        deletions = self._deletions_named(syntax, source, link)
        if deletions == []:
            return None
        if self._history.commits and (tip := self._history.commits[0].id):
            source = self._step(tip, None).change.old_path(source) or source
        suspects = deletions or sorted(self._suspects(syntax, link), key=_position)
        if isinstance(syntax, LooseSyntax) and link.resolution.status is Status.NO_ANCHOR:
            suspects = self._narrowed(suspects, source, link)
        waiting = sorted([*suspects, *self._arrivals(source)], key=_position)
        oldest = max(map(_position, deletions)) if deletions else len(self._history.commits)
        merge, page_only = None, None
        while waiting and waiting[0].position <= oldest:
            position, edit = waiting.pop(0)
            commit = self._history.commits[position]
            if not commit.parents or not self._may_break(edit, link):
                continue
            waiting = waiting[bisect_left(waiting, position + 1, key=_position) :]
            old_source = self._path_before(position, source)
            was = self._resolve(commit.parents[0], old_source, link)
            if was.found and not self._resolve(commit.id, source, link).found:
                if merge:
                    # Prefer the commit on the merged branch, which tells more than its merge.
                    on_branch = self._repository.git.ask("merge-base", commit.id, merge.commit.parents[0]) != commit.id
                    return Origin(commit, old_source, was) if on_branch else merge
                if len(commit.parents) == 1:
                    return Origin(commit, old_source, was)
                merge = Origin(commit, old_source, was)
            elif was.status is Status.NO_ANCHOR and link.resolution.status is Status.NO_FILE:
                page_only = page_only or Origin(commit, old_source, was)
            if old_source != source and not merge:
                source = old_source
                older = (pair for pair in self._arrivals(source) if pair.position > position)
                waiting = sorted([*waiting, *older], key=_position)
        return merge or page_only or (None if isinstance(syntax, LooseSyntax) else self._pasting(source, link))

    def _path_before(self, position: int, source: str) -> str:
        """Where the referring file was before a commit, which may have moved it."""
        commit = self._history.commits[position]
        has_arrived = any(arrival.position == position for arrival in self._arrivals(source))
        if has_arrived and any(not edit.blob for edit in commit.edits):
            return self._step(commit.parents[0], commit.id).change.old_path(source) or source
        return source

    def _pasting(self, source: str, link: Link) -> Origin | None:
        """The commit that wrote the reference here, if it cut the line from a page where it held."""
        text = link.reference.text
        for position, edit in self._history.touching.get(source, ())[:_MOST_VERSIONS_READ]:
            if edit.old_blob and text.encode() in (next(self._repository.git.blobs([edit.old_blob])) or b""):
                continue
            commit = self._history.commits[position]
            if any(other.old_blob and other.path != source and is_page(other.path) for other in commit.edits):
                home = self._step(commit.parents[0], commit.id).authored.cut_from(source, text)
                if home and (was := self._resolve(commit.parents[0], home, link)).found:
                    return Origin(commit, home, was)
            break
        return None

    def _resolve(self, commit: str, source: str, link: Link) -> Resolution:
        return self.state_at(commit).owner(source).references.resolve(source, link.reference)

    def last_edit(self, path: str) -> Commit | None:
        edits = [self._history.commits[at] for at, edit in self._history.touching.get(path, ()) if self._reshapes(edit)]
        return min(edits, key=lambda commit: len(commit.parents), default=None)

    @cached_property
    def _children(self) -> dict[str, Commit]:
        """One way forward from each commit, along first parents where there is a choice."""
        children: dict[str, Commit] = {}
        for commit in self._history.commits:
            for parent in commit.parents:
                if parent not in children or (commit.parents[0] == parent and children[parent].parents[0] != parent):
                    children[parent] = commit
        return children

    def follow(self, syntax: Syntax, origin: Origin, quote: str) -> Successor:
        route: list[Commit | None] = [origin.commit]
        while last := route[-1]:
            route.append(self._children.get(last.id))  # None is the present
        target, reasons, previous, at = origin.was.target, list[str](), origin.commit.parents[0], 0
        doubts = NO_DOUBT
        while at < len(route):
            if self._concerns(route[at], previous, target):
                found = self._cross(syntax, origin, previous, route[at], target, quote)
                if found.target is None and not found.candidates:
                    at = min(at + _PATIENCE, len(route) - 1)
                    later = self._cross(syntax, origin, previous, route[at], target, quote)
                    found = later if later.target else found
                if found.target is None:
                    return found
                target, doubts = found.target, doubts | found.doubts
                reasons += filter(None, [found.reason])
            if commit := route[at]:
                previous = commit.id
            at += 1
        return Successor(target, ", then ".join(reasons), doubts=doubts)

    def _concerns(self, commit: Commit | None, previous: str, target: Target) -> bool:
        if commit is None or commit.parents[0] != previous:
            return True
        is_whole_file = target.heading is None and not target.anchor
        if target.anchor and not is_page(target.path):
            return any(
                paths.suffix(edit.path) == paths.suffix(target.path) for edit in commit.edits
            )  # it may come from another
        return any(
            paths.within(edit.path, target.path) and (not edit.blob or (not is_whole_file and self._reshapes(edit)))
            for edit in commit.edits
        )

    def _cross(
        self, syntax: Syntax, origin: Origin, old: str, new: Commit | None, target: Target, quote: str
    ) -> Successor:
        step = self._step(old, new and new.id)
        before, after = (_view_in(state, syntax, origin.source) for state in (step.change.before, step.change.after))
        return step.follow(Views(before, after), target, quote)


def _view_in(state: State, syntax: Syntax, source: str) -> Outlines:
    """How another state's instance of a syntax sees pages."""
    owner = state.counterpart(syntax.collection) or state.owner(source)
    same = owner.references.of_kind(syntax.kind)
    return same.outlines if same else state.shared(Outlines)


def _under_words(by_word: dict[str | None, list[str]], words: set[str] | None) -> list[str]:
    return sorted({path for word in (by_word if words is None else [*words, None]) for path in by_word.get(word, ())})


def _or_unknown(words: set[str] | None) -> Iterable[str | None]:
    return [None] if words is None else words
