"""Plain Markdown, as GitHub renders it. Its link rules serve the other layouts too."""

from ascribe_hooks.core.collection import Layout
from ascribe_hooks.layouts.markdown.pages import Markdown
from ascribe_hooks.layouts.markdown.rules import anchor_broken, link_broken, page_unreadable

LAYOUT = Layout(Markdown, (link_broken, anchor_broken, page_unreadable))
