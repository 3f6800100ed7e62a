"""Which pages may point at a file, answered from each page's glance and never from its text."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import ANYTHING
from ascribe_hooks.repo import paths
from ascribe_hooks.text.destinations import fold

# A link such as `../#usage` or `/` names a folder without using its name. This word stands for all of those.
NAMELESS = "."
_NAMELESS_LINK = r"""(?:(?<![^\n/<"'])\.\.?+|(?<![^\n<"'])/)/*+(?![\w.])"""
_MOST_WORDS_SEARCHED = 40


def _symlinks_by_target(state: State) -> dict[str | None, list[str]]:
    found = defaultdict(list)
    for link in state.snapshot.symlinks:
        found[state.snapshot.locate(link)].append(link)
    return dict(found)


def places_of(state: State, path: str) -> set[str]:
    """The paths that lead to a file or folder: its own, its symlinks', and an index page's folder."""
    symlinks = state.shared(_symlinks_by_target)
    places = {path, *symlinks.get(path, ())}
    for folder in [paths.parent(place) for place in places if paths.is_index(place)]:
        places.update([folder, *symlinks.get(folder, ())])
    return places


def names_of(places: Collection[str]) -> set[str]:
    """The words of which a path to one of the places holds one."""
    names = {fold(paths.stem(place)) for place in places if place}
    return names | {NAMELESS} if any(map(paths.is_index, places)) else names


def mentioning(
    state: State, words: Iterable[str], by_fragment: bool = False, among: Sequence[str] | None = None
) -> set[str]:
    """The pages with a destination that holds one of the words; `by_fragment`, with a # after it."""
    words = set(words)
    if not words:
        return set()
    pages = state.pages if among is None else among
    mentions = {path: glance.mentions for path, glance in state.glances(pages).items() if glance.mentions}
    if len(words) > _MOST_WORDS_SEARCHED:
        return set(mentions)
    ending = r"[^\n#]*+#" if by_fragment else ""
    searches = [re.compile(_pattern(word) + ending).search for word in words]
    return {path for path, found in mentions.items() if found == ANYTHING or any(search(found) for search in searches)}


def _pattern(word: str) -> str:
    if word == NAMELESS:
        return _NAMELESS_LINK
    # The look-behind comes second, so that the pattern opens with a literal, which is found quickly.
    return rf"{re.escape(word)}(?<![^\W_]{re.escape(word)})(?![^\W_])"
