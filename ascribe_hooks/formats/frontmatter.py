"""Frontmatter, through python-frontmatter with a handler that is as strict as Ascribe."""

import re
from typing import Any

from frontmatter.default_handlers import BaseHandler

from ascribe_hooks.formats import yaml_nodes
from ascribe_hooks.text.source import page_parts, with_line_feeds


class StrictHandler(BaseHandler):
    """The default handler accepts `----` and leading blank lines, and loses the position of every key."""

    FM_BOUNDARY = re.compile(r"^---\r?$\n?", re.MULTILINE)

    def detect(self, text: str) -> bool:
        """There is a closed block at the very start, with something in it."""
        opening = self.FM_BOUNDARY.match(text)
        closing = opening and self.FM_BOUNDARY.search(text, opening.end())
        return bool(opening and closing and closing.start() > opening.end())

    def load(self, fm: str) -> Any:
        return yaml_nodes.parse(fm)


def frontmatter_error(data: bytes) -> tuple[int, str] | None:
    """The line and cause, when a page has a closed frontmatter block that isn't YAML."""
    span, _ = page_parts(with_line_feeds(data))
    try:
        if span:
            StrictHandler().load(data[span[0] : span[1]].decode(errors="replace"))
    except yaml_nodes.YamlError as error:
        return error.line + 2, str(error)
    return None
