"""Who may point at a file, answered from each page's glance and never from its text."""

import re
from collections.abc import Iterable, Sequence

from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import ANYTHING
from ascribe_hooks.formats.readers import GLANCE
from ascribe_hooks.repo import paths
from ascribe_hooks.text.destinations import fold

_INDEX_STEMS = ("readme", "index", "_index")
# A link such as `../#usage` or `/` names a folder without using its name.
_NAMELESS = r"""(?:(?<![^\n/<"'])\.\.?+|(?<![^\n<"'])/)/*+(?![\w.])"""
_MOST_NAMES_SEARCHED = 40


def _names(state: State, targets: Iterable[str]) -> tuple[set[str], bool]:
    """The words of which a reference to a target must hold one, and whether a target stands for its folder."""
    targets = set(targets)
    folders = {paths.parent(path) for path in targets if fold(paths.stem(path)) in _INDEX_STEMS}
    targets |= folders
    if targets:
        snapshot = state.snapshot
        targets |= {link for link in snapshot.symlinks if snapshot.locate(link) in targets}
        aliases = (pair for setting in state.settings.collections for pair in setting.aliases.items())
        targets |= {alias for alias, folder in aliases if folder in targets}
    return {fold(paths.stem(path)) for path in targets if path}, bool(folders)


def mentioning(
    state: State, targets: Iterable[str], by_fragment: bool = False, among: Sequence[str] | None = None
) -> set[str]:
    """A superset of the pages that refer to one of the targets (or, `by_fragment`, to something in one)."""
    names, nameless = _names(state, targets)
    if not names:
        return set()
    pages = state.markdown_files if among is None else among
    state.prepare(GLANCE, pages)
    mentions = {path: found for path in pages if (found := state.file(path).facts(GLANCE).mentions)}
    if len(names) > _MOST_NAMES_SEARCHED:
        return set(mentions)
    ending = r"[^\n#]*+#" if by_fragment else ""
    patterns = [rf"{name}(?<![^\W_]{name})(?![^\W_]){ending}" for name in map(re.escape, names)]
    searches = [re.compile(pattern).search for pattern in (*patterns, *[_NAMELESS + ending] * nameless)]
    return {path for path, found in mentions.items() if found == ANYTHING or any(search(found) for search in searches)}
