"""Documentation sites, as their generators build them. A repository with none loads only what recognises them."""

from typing import TYPE_CHECKING

from ascribe_hooks.core.state import State
from ascribe_hooks.sites.recognition import site_of

if TYPE_CHECKING:
    from ascribe_hooks.sites.resolver import Resolver


def resolver_in(state: State, page: str) -> "Resolver | None":
    """What resolves a page's references, if a site reads it."""
    if (site := site_of(state, page)) is None:
        return None
    from ascribe_hooks.sites.resolver import Resolver

    return Resolver(site, page)
