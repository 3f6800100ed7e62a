"""What to search any text for, to find the loose references that a change may have broken."""

import re
from collections.abc import Iterable

from ascribe_hooks.core import glance_search
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.state import State
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.slugs import GitHubSlugger


def searchable(name: str) -> str:
    """The longest part of a name that reads the same whether or not it is percent-encoded."""
    return fold(max(re.findall(r"[\w.-]+", name, re.ASCII), key=len, default=name))


def lost_names(change: Change) -> set[str]:
    """The names of the files and folders that went, and the fragments that no longer hold."""
    places = {place for path in change.lost for place in (path, *_symlinks_to(change.before, path))}
    names = {searchable(paths.name(place)) for place in places}
    for page in change.reshaped_pages:
        lost = _ids(change.before, page) - _ids(change.after, page)
        names.update(f"#{name}" if searchable(name) == name else searchable(name) for name in lost if name)
    return names


def _symlinks_to(state: State, path: str) -> Iterable[str]:
    return filter(state.snapshot.is_symlink, glance_search.places_of(state, path))


def _ids(state: State, path: str) -> set[str]:
    """As GitHub has them, and as the page's site does."""
    outlines, titles = state.shared(PageOutlines), state.page(state.file(path)).titles
    on_github = map(GitHubSlugger(), (title.text for title in titles))
    return {*map(fold, on_github), *(fold(heading.id) for heading in outlines.outline(path)), *outlines.anchors(path)}
