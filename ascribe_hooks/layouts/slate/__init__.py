"""Slate's memory, as files or as its own SQLite store."""

from ascribe_hooks.core.layout import Layout
from ascribe_hooks.layouts.citation_rules import CITATION_RULES
from ascribe_hooks.layouts.knowledge import secret_stored
from ascribe_hooks.layouts.link_rules import link_broken, page_unreadable
from ascribe_hooks.layouts.slate import rules
from ascribe_hooks.layouts.slate.pages import KeyLinks, Slate
from ascribe_hooks.layouts.symbols import symbol_missing

LAYOUT = Layout(
    Slate,
    (KeyLinks,),
    (
        link_broken,
        page_unreadable,
        *CITATION_RULES,
        symbol_missing,
        secret_stored,
        rules.slate_page_long,
        rules.slate_title,
        rules.slate_canvas_link,
        rules.slate_subpage_list,
        rules.slate_section,
        rules.slate_undated,
        rules.slate_result_unlinked,
    ),
)
