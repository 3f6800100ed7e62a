"""Rewrites a page in a site's dialect as CommonMark. A step is skipped when the page has none of its marks."""

import re

from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.draft import Draft

_INDENTED = rb"    |\t"
# An admonition, a foldable one, a tab and a definition. Each opens with a literal, which is found quickly.
_INDENTED_BLOCKS = (rb"!!! ?[\w-]", rb"\?\?\?\+? ?[\w-]", rb'===[+!]{0,2} ++"', rb"\n[ \t]*+:[ \t]")
_MARKDOWN_ATTRIBUTE = rb"markdown(?<=\smarkdown)(?:[=>]|\s++[\w-]++=|\s++>)"
_MYST_LINE = rb"[`~:]{3}[ \t]*+\{|\)=|%(?<![^\s>\xbf]%)"


def rewrite(data: bytes, dialect: Dialect) -> Draft:
    """The steps run in the order that generators run them. The larger are imported only when needed."""
    draft = expand_tags(data, dialect)
    if _has_blocks(data, dialect):
        from ascribe_hooks.formats.markdown.blocks import rewrite_blocks

        rewrite_blocks(draft, dialect)
    if dialect.mdx:
        from ascribe_hooks.formats.markdown.mdx import rewrite_mdx

        rewrite_mdx(draft)
    return draft


def expand_tags(data: bytes, dialect: Dialect) -> Draft:
    """The steps that come before a generator reads any Markdown."""
    draft = Draft(data)
    if (dialect.liquid or dialect.shortcodes) and (b"{{" in data or b"{%" in data):
        from ascribe_hooks.formats.markdown import templates

        if dialect.shortcodes:
            templates.rewrite_shortcodes(draft)
        if dialect.liquid:
            templates.rewrite_liquid(draft)
    if dialect.snippets and b"-8<-" in data:
        from ascribe_hooks.formats.markdown.includes import rewrite_snippets

        rewrite_snippets(draft)
    if dialect.vitepress and b"@include:" in data:
        from ascribe_hooks.formats.markdown.includes import rewrite_vitepress_includes

        rewrite_vitepress_includes(draft)
    if dialect.mdbook and b"{{" in data:
        from ascribe_hooks.formats.markdown.includes import rewrite_mdbook_includes

        rewrite_mdbook_includes(draft)
    return draft


def _has_blocks(data: bytes, dialect: Dialect) -> bool:
    if dialect.mdx or (dialect.free_indentation and re.search(_INDENTED, data)):
        return True
    if b":::" in data and (dialect.containers or dialect.indented_blocks or dialect.myst):
        return True
    if dialect.indented_blocks and any(re.search(opener, data) for opener in _INDENTED_BLOCKS):
        return True
    if dialect.markdown_in_html and re.search(_MARKDOWN_ATTRIBUTE, data):
        return True
    if dialect.myst and re.search(_MYST_LINE, data):
        return True
    return dialect.vitepress and b"<<<" in data
