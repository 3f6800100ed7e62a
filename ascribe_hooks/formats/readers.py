"""A format, and the readers that draw its facts from a file."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.page import Glance, Page
from ascribe_hooks.formats.markdown.prose import Prose
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import Reader

GLANCE = Reader("glance", "ascribe_hooks.formats.markdown.glance:glance", Glance._make)
PAGE = Reader("page", "ascribe_hooks.formats.markdown.scanner:scan", Page.restore, slow=True)
PROSE = Reader("prose", "ascribe_hooks.formats.markdown.prose:read_prose", Prose.restore, slow=True)


@cache
def references_reader(kind: str, function: str, *arguments: str, slow: bool = False) -> Reader[list[Reference]]:
    return Reader(kind, function, lambda stored: [*map(Reference._make, stored)], *arguments, slow=slow)


class Format(NamedTuple):
    """One way of reading a page. Ask `State.format` which a path has, since a site may have its own dialect."""

    language: str  # its dialects share it
    glance: Reader[Glance]
    page: Reader[Page]
    prose: Reader[Prose]
    comment: str = "<!-- {} -->"
    title: str = r"(?m)^(?:# |title:)(.*)"  # a pattern that finds a page's title well enough to pair moved files
    # A pattern for the lines that can add, drop or rename an anchor.
    shaping_line: bytes = (
        rb"^(?:[ \t>*+0-9.)-]*+(?:[#@]|```|~~~|<).*|.*+\n[ \t>]*+[=-]++[ \t\r]*+$"
        rb"|.*(?:\b(?:id|name)[ ]*=|\{:? ?#|\^|\)=|:name:).*)"
    )
    authored: Callable[[bytes], bytes] = lambda data: data  # the file, with blanks for what a program put in it


MARKDOWN = Format("markdown", GLANCE, PAGE, PROSE)


@cache
def format_of(dialect: Dialect) -> Format:
    """How to read the pages of a site that is written in `dialect`."""
    module, name = "ascribe_hooks.formats.markdown.dialect_readers", dialect.name
    return Format(
        MARKDOWN.language,
        Reader("glance", "ascribe_hooks.formats.markdown.dialect_glance:glance", Glance._make, name),
        Reader("page", f"{module}:scan", Page.restore, name, slow=True),
        Reader("prose", f"{module}:read_prose", Prose.restore, name, slow=True),
    )


def _read_by(language: str, module: str, *arguments: str) -> Format:
    return Format(
        language,
        Reader(f"{language}-glance", f"{module}:glance", Glance._make, *arguments, slow=True),
        Reader(f"{language}-page", f"{module}:scan", Page.restore, *arguments, slow=True),
        Reader(f"{language}-prose", f"{module}:read_prose", Prose.restore, *arguments, slow=True),
    )


def _only_sources(data: bytes) -> bytes:
    from ascribe_hooks.formats.notebook_cells import only_sources

    return only_sources(data)


@cache
def notebook_in(dialect: Dialect) -> Format:
    notebook = _read_by("notebook", "ascribe_hooks.formats.notebook", dialect.name)
    shaping_line = rb'^[ \t]*+".*?(?:#|(?:id|name) *=|\)=|===|---).*'
    return notebook._replace(title=r'"# ([^"\\]*)', shaping_line=shaping_line, authored=_only_sources)


MDX = format_of(Dialect(mdx=True, containers=True, attribute_lists=True))
NOTEBOOK = notebook_in(Dialect())
RST = _read_by("rst", "ascribe_hooks.formats.rst.readers")._replace(
    comment=".. {}",
    title=r"(?m)^(.*\w.*)\n([=*#~^-])\2\2",
    shaping_line=rb"^(?:.*+\n[!-/:-@\[-`{-~]++[ \t\r]*+$|.*(?:\.\. |_`|`_|:name:).*)",
)
