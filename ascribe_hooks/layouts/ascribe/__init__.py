"""Ascribe projects: their pages, and the memo files about them."""

from ascribe_hooks.core.layout import Layout
from ascribe_hooks.layouts.ascribe import drift, rules
from ascribe_hooks.layouts.ascribe.abouts import Abouts
from ascribe_hooks.layouts.ascribe.links import Includes, SourceLinks
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.layouts.citation_rules import CITATION_RULES
from ascribe_hooks.layouts.link_rules import page_unreadable

LAYOUT = Layout(
    Project,
    (Abouts, SourceLinks, Includes),
    (
        rules.memo_invalid,
        rules.memo_detached,
        rules.memo_outdated,
        rules.memo_long,
        rules.memo_touched,
        page_unreadable,
        *CITATION_RULES,
        drift.memo_drifted,
    ),
)
