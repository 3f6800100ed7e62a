"""Obsidian vaults, agents' wikis and agents' memory folders."""

from ascribe_hooks.core.collection import Layout
from ascribe_hooks.layouts import markdown
from ascribe_hooks.layouts.markdown.knowledge import secret_stored
from ascribe_hooks.layouts.wiki.pages import Wiki
from ascribe_hooks.layouts.wiki.rules import frontmatter_invalid, link_ambiguous, page_orphan

LAYOUT = Layout(Wiki, (*markdown.LAYOUT.rules, link_ambiguous, frontmatter_invalid, page_orphan, secret_stored))
