"""Plain Markdown, as GitHub renders it."""

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.layout import Layout
from ascribe_hooks.layouts.common import COMMON_RULES
from ascribe_hooks.layouts.knowledge import secret_stored
from ascribe_hooks.layouts.wiki_rules import link_ambiguous
from ascribe_hooks.syntaxes.canvas import Canvas
from ascribe_hooks.syntaxes.common import COMMON_SYNTAXES
from ascribe_hooks.syntaxes.foam import Labels
from ascribe_hooks.syntaxes.links import Links
from ascribe_hooks.syntaxes.unmarked_wikilinks import UnmarkedWikilinks

LAYOUT = Layout(
    Collection,
    (Links, UnmarkedWikilinks, Labels, Canvas, *COMMON_SYNTAXES),
    (*COMMON_RULES, link_ambiguous, secret_stored),
)
