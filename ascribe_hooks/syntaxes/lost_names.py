"""What to search any text for, to find the loose references that a change may have broken."""

import re
import unicodedata
from collections.abc import Iterable

from ascribe_hooks.core import glance_search
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.state import State
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.text.destinations import fold, percent_encode
from ascribe_hooks.text.slugs import GitHubSlugger

_SHORTEST_WORD = 3  # a shorter one stands in nearly every file


def search_words(name: str) -> set[str]:
    """Texts of which the name holds one, however it is written: plainly or percent-encoded, in any case or form."""
    plain = max(re.findall(r"[\w.-]+", name, re.ASCII), key=len, default="")
    others = max(re.findall(r"[^\x00-\x7f]+", name), key=len, default="")
    if not others or len(plain.removesuffix(paths.suffix(name))) >= _SHORTEST_WORD:
        return {fold(plain or name)}
    # An encoded letter differs with its case, so one letter in each of its forms stands for the whole.
    first = unicodedata.normalize("NFC", others)[0]
    letters = {first, first.lower(), first.upper()}
    encoded = {percent_encode(form, r"[^\x00-\x7f]") for letter in letters for form in _forms(letter)}
    return {fold(others), *_forms(others.lower()), *map(str.lower, encoded)}


def _forms(text: str) -> set[str]:
    return {unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)}


def lost_names(change: Change) -> set[str]:
    """The names of the files and folders that went, and the fragments that no longer hold."""
    places = {place for path in change.lost for place in (path, *_symlinks_to(change.before, path))}
    names = {word for place in places for word in search_words(paths.name(place))}
    for page in change.reshaped_pages:
        lost = _ids(change.before, page) - _ids(change.after, page)
        for name in filter(None, lost):
            names.update(f"#{name}" if word == name and name.isascii() else word for word in search_words(name))
    return names


def _symlinks_to(state: State, path: str) -> Iterable[str]:
    return filter(state.snapshot.is_symlink, glance_search.places_of(state, path))


def _ids(state: State, path: str) -> set[str]:
    """As GitHub has them, and as the page's site does."""
    outlines, titles = state.shared(PageOutlines), state.page(state.file(path)).titles
    on_github = map(GitHubSlugger(), (title.text for title in titles))
    return {*map(fold, on_github), *(fold(heading.id) for heading in outlines.outline(path)), *outlines.anchors(path)}
