"""The pages whose names and line numbers a commit is held to."""

from ascribe_hooks.core.agent_files import agent_files
from ascribe_hooks.core.collection import collections_of, is_for
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.state import State
from ascribe_hooks.repo import paths

_GUIDES = ("/CONTRIBUTING.", "/contributing.", "/DEVELOP", "/develop", "/ARCHITECTURE.", "/architecture.", "/HACKING.")


def claiming_pages(state: State) -> list[str]:
    """Get them with `state.shared`. Most commits ask, so a guide counts only by its own name, and not its folder's."""
    bases = [collection for collection in collections_of(state) if collection.layout != state.catalog.plain_layout]
    named = state.pages_among({path for piece in _GUIDES for path in state.snapshot.containing(piece)})
    guides = (page for page in named if is_for(state, paths.name(page), Purpose.GUIDE))
    return sorted({*agent_files(state.snapshot), *guides, *(page for base in bases for page in base.pages)})
