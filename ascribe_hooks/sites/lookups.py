"""The way to a page's `Lookup`, which a repository with no site never imports."""

from typing import TYPE_CHECKING

from ascribe_hooks.core.state import State
from ascribe_hooks.sites.recognition import site_of

if TYPE_CHECKING:
    from ascribe_hooks.sites.lookup import Lookup


def lookup_in(state: State, page: str) -> "Lookup | None":
    """What resolves a page's references, if a site reads it."""
    if (site := site_of(state, page)) is None:
        return None
    from ascribe_hooks.sites.lookup import Lookup

    return Lookup(site, page)
