"""Plain Markdown, as GitHub renders it."""

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.layout import Layout
from ascribe_hooks.layouts.common import COMMON_RULES
from ascribe_hooks.layouts.knowledge import secret_stored
from ascribe_hooks.layouts.wiki_rules import link_ambiguous
from ascribe_hooks.sites.changes import counterpart
from ascribe_hooks.sites.recognition import site_of
from ascribe_hooks.syntaxes.canvas import Canvas
from ascribe_hooks.syntaxes.common import COMMON_SYNTAXES
from ascribe_hooks.syntaxes.foam import Labels
from ascribe_hooks.syntaxes.links import Links
from ascribe_hooks.syntaxes.unmarked_wikilinks import UnmarkedWikilinks
from ascribe_hooks.text import destinations


class Markdown(Collection):
    def successor_of(self, change: Change, path: str) -> str | None:
        """The page that its site now redirects a deleted page's route to."""
        old = site_of(change.before, path)
        new = counterpart(old, change.after) if old else None
        route = old.routes.route_of(path) if old else None
        end = new.redirects.end_of(route) if new and route else None
        return new.routes.page_at(destinations.split(end).path) if new and end and end.startswith("/") else None


LAYOUT = Layout(
    Markdown,
    (Links, UnmarkedWikilinks, Labels, Canvas, *COMMON_SYNTAXES),
    (*COMMON_RULES, link_ambiguous, secret_stored),
)
