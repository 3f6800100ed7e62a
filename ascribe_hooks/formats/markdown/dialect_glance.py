"""The glance at a page in a site's dialect. It leaves out the costly steps of the rewriting where a pattern will do."""

import re

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.glance import glance_at
from ascribe_hooks.formats.markdown.page import Glance
from ascribe_hooks.formats.markdown.python_markdown import links_with_blanks
from ascribe_hooks.formats.markdown.rewriting import expand_tags
from ascribe_hooks.text.source import parsed

_STRING = r"""(?=("[^"]{1,2000}|'[^']{1,2000}|`[^`]{1,2000}))"""
_MODULE_START = r"(?:\.\.?|@site|[~@])?/"
_MDX_NAMES = (
    re.compile(rf"=(?<=[fctro\s]=)\s*+\{{\s*+{_STRING}", re.IGNORECASE),  # href={"x"}
    re.compile(rf"=(?:(?<=to=)|(?<=to\s=)|(?<=\s\s=))\s*+{_STRING}", re.IGNORECASE),
    re.compile(rf"useBaseUrl\(\s*+{_STRING}"),
    re.compile(rf"""["'!](?=({_MODULE_START}[^"'?\n]{{1,2000}}))"""),
)
_IMPORT = re.compile(rf"""(?:from|import)\s*+["'](?:[^"'!\n]*+!)*+{_MODULE_START}""".encode())
_CODE_INCLUDE = re.compile(r"<<<([^\r\n]*)")


def glance(data: bytes, features: str) -> Glance:
    dialect = Dialect.named(features)
    if dialect.myst:  # its labels are wanted too
        from ascribe_hooks.formats.markdown.dialect_readers import scan

        return Glance.of(scan(data, features))
    return parsed(data, lambda text: _glance(text, dialect), lambda why: Glance(why, ""))


def _glance(data: bytes, dialect: Dialect) -> Glance:
    draft = expand_tags(data, dialect)
    text = draft.finished().data
    places = list(links_with_blanks(text, draft.body)) if dialect.indented_blocks else []
    names = [text[place.start : place.end].decode() for place in places]
    for place in draft.places + draft.places_unless_code:
        # The fragment after a tag is part of the same destination.
        path = names.pop() if place.form == forms.TAG_FRAGMENT else ""
        names.append(path + draft.written(place.start, place.end))
    patterns = list(_MDX_NAMES) if dialect.mdx else []
    if dialect.vitepress:
        patterns.append(_CODE_INCLUDE)
    if draft.inclusions or (dialect.mdx and _IMPORT.search(text)) or (dialect.vitepress and b"<<<" in text):
        names.append("@include")  # see `Glance.may_include`
    return glance_at(text.decode(), names, patterns)
