"""Ascribe projects: their pages, and the memo files about them."""

from ascribe_hooks.core.collection import Layout
from ascribe_hooks.layouts.ascribe import rules
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.layouts.markdown.rules import page_unreadable

LAYOUT = Layout(
    Project,
    (
        rules.memo_invalid,
        rules.memo_detached,
        rules.memo_outdated,
        rules.memo_long,
        rules.memo_touched,
        page_unreadable,
    ),
)
