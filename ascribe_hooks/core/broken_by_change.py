"""The loose references that a change has cut from their targets."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, is_checked, owner_of, plain_collection
from ascribe_hooks.core.reach import may_take_names_away
from ascribe_hooks.core.references import references_in, references_of
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.model.fixes import Doubts
from ascribe_hooks.model.references import Link, Reference, Resolution, Status, Target
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.destinations import fold

_MOST_WORDS_SEARCHED = 40  # git takes time for each


class Broken(NamedTuple):
    """A loose reference that named something, and now doesn't."""

    path: str
    link: Link
    was: Resolution
    doubts: Doubts  # that it meant what it named
    is_redirected: bool  # so it still works
    commit: str | None = None  # the one that did it, unless that is the change at hand


@lru_cache(maxsize=4)
def broken_by_change(change: Change) -> list[Broken]:
    if not may_take_names_away(change):
        return []
    syntaxes = references_of(plain_collection(change.before)).loose_syntaxes.values()
    words = {word for syntax in syntaxes for word in syntax.lost_words(change)}
    if not words:
        return []
    # A file that moved may have cited its neighbours.
    moved = set(change.moves.origins) if change.removed and change.added else set()
    found = (
        broken_since(change.before, change.old_path(file.path), change.after, file, reference)
        for file, reference in loose_references_holding(change.after, words, moved)
    )
    return list(filter(None, found))


def loose_references_holding(state: State, words: set[str], whole_files: set[str]) -> Iterator[tuple[File, Reference]]:
    """Those that hold one of the folded words, and all that stand in `whole_files`."""
    holds_word = re.compile("|".join(map(re.escape, sorted(words)))).search
    is_many = len(words) > _MOST_WORDS_SEARCHED
    hits = files_with_loose_references(state) if is_many else state.snapshot.files_holding(words)
    for file in read_texts(state, {*hits, *whole_files}):
        is_whole = file.path in whole_files
        for reference in references_in(state, file.path).find_loose(file, None if is_whole else holds_word):
            if is_whole or holds_word(fold(reference.text)):
                yield file, reference


def files_with_loose_references(state: State) -> set[str]:
    """A superset."""
    syntaxes = references_of(plain_collection(state)).loose_syntaxes.values()
    holding = state.snapshot.files_holding({word for one in syntaxes for word in one.search_terms()})
    return {*state.pages, *holding, *(path for one in syntaxes for path in one.other_files())}


def read_texts(state: State, chosen: Iterable[str]) -> Iterator[File]:
    """The checked files among some, read in few round trips to git."""
    wanted = state.snapshot.fetched(sorted(filter(partial(is_checked, state), chosen)))
    for first in range(0, len(wanted), 50):
        batch = wanted[first : first + 50]
        yield from [state.file(path, data) for path, data in zip(batch, state.snapshot.read_each(batch), strict=True)]


def broken_since(before: State, old_path: str | None, state: State, file: File, reference: Reference) -> Broken | None:
    """`old_path` is where the file was in the earlier state; None if it is new."""
    home = old_path or file.path
    was = references_in(before, home).resolve(home, reference)
    if was.status in (Status.NO_FILE, Status.UNVERIFIABLE):
        return None
    syntax = references_in(state, file.path).loose_syntaxes[reference.kind]
    now = syntax.resolve(file.path, reference)
    if gone := [choice for choice in was.choices if choice not in state.snapshot]:
        was = was._replace(target=Target(gone[0]))
    is_gone = not state.snapshot.exists(was.target.path)
    if not (lost := _as_lost(was, now, is_gone, fitted_mostly_gone=2 * len(gone) > len(was.choices))):
        return None
    if syntax.role is Role.CITATION and is_gone and state.is_ignored(was.target.path):
        return None  # a build may still write it
    old_file = before.file(home) if before.snapshot.is_file(home) and old_path else None
    doubts = doubts_of_loose(owner_of(before, home), owner_of(state, file.path), old_file, file, Link(reference, was))
    is_redirected = now.found and not now.doubt and syntax.role is Role.LINK
    return None if doubts is None else Broken(file.path, Link(reference, lost), was, doubts, is_redirected)


def _as_lost(was: Resolution, now: Resolution, is_gone: bool, fitted_mostly_gone: bool) -> Resolution | None:
    """How to report a reference that named something. None if it still does."""
    missing = Resolution(Status.NO_FILE, Target(was.target.path), now.fragment).unproven()
    if now.status is Status.NO_ANCHOR:
        if is_gone and now.indirect and was.indirect:
            return missing  # the page that it finds is only a namesake
        return now if was.found else None  # with a fragment that we never could see, it still follows its page
    is_only_guessed_now = was.found and not was.indirect and (now.indirect or now.status is Status.AMBIGUOUS)
    if is_only_guessed_now or fitted_mostly_gone:
        return missing
    return now if now.dangling else None


def doubts_of_loose(
    old_owner: Collection, owner: Collection, old_file: File | None, file: File, meant: Link
) -> Doubts | None:
    """None for a text that was no reference, though it named something in the state of `old_owner`."""
    old_syntax, syntax = (references_of(one).loose_syntaxes[meant.reference.kind] for one in (old_owner, owner))
    doubts = syntax.doubts_since(old_file, file, meant)
    if doubts is None or not old_syntax.is_reference(file, meant):
        return None
    return doubts | owner.doubts_about_text(file.path)
