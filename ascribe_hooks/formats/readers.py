"""A format, and the readers that draw its facts from a file."""

from functools import cache
from typing import NamedTuple

from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.page import Glance, Page
from ascribe_hooks.formats.markdown.prose import Prose
from ascribe_hooks.repo.facts import Reader

GLANCE = Reader("glance", "ascribe_hooks.formats.markdown.glance:glance", Glance._make)
PAGE = Reader("page", "ascribe_hooks.formats.markdown.scanner:scan", Page.restore, slow=True)
PROSE = Reader("prose", "ascribe_hooks.formats.markdown.prose:read_prose", Prose.restore, slow=True)


class Format(NamedTuple):
    """One way of reading a page. Ask `State.format` which a path has, since a site may have its own dialect."""

    name: str
    glance: Reader[Glance]
    page: Reader[Page]
    prose: Reader[Prose]


MARKDOWN = Format("markdown", GLANCE, PAGE, PROSE)


@cache
def format_of(dialect: Dialect) -> Format:
    """How to read the pages of a site that is written in `dialect`."""
    module, name = "ascribe_hooks.formats.markdown.dialect_readers", dialect.name
    return Format(
        f"markdown+{name}",
        Reader("glance", "ascribe_hooks.formats.markdown.dialect_glance:glance", Glance._make, name),
        Reader("page", f"{module}:scan", Page.restore, name, slow=True),
        Reader("prose", f"{module}:read_prose", Prose.restore, name, slow=True),
    )


MDX = format_of(Dialect(mdx=True, containers=True, attribute_lists=True))
