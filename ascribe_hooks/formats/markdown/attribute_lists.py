"""Ids that a writer gives to a heading or another element, and a heading as a site's slug function needs it."""

import re
from collections.abc import Iterator, Sequence

from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.draft import COMPUTED
from ascribe_hooks.formats.markdown.page import Title
from ascribe_hooks.formats.markdown.scanner import ParsedHeading, Scan

_LIST = re.compile(rb"\{(?<![\\{]\{)[^{}\n]++\}")
_ATTRIBUTE = r"""([^\s=,{}]++)(?:=("[^"]*+"|'[^']*+'|[^\s,{}]*+))?"""
_KRAMDOWN_LINE = r"[ \t>]*+(\{:[^{}]*+\})\s*+"
_KRAMDOWN_HEADING_ID = r"\{#[A-Za-z][\w:-]*+\}"
_ENTITY = r"&#?\w++;"
_COMMENT_ID = r"(?:\{/\*\s*+#([^\s*]++)\s*+\*/\}|<!--\s*+#((?:[^\s<-]|-(?!->))++)\s*+-->)[\s#]*+\Z"
_MYST_MARKUP = r"\{\{|\{[\w:-]++\}\Z"  # a substitution, or a role before its code span


def _attributes(written: str) -> list[tuple[str, str]]:
    return re.findall(_ATTRIBUTE, written.removeprefix("{:"))


def _id_of(written: str) -> str:
    """The last one counts."""
    found = ""
    for name, value in _attributes(written):
        if name == "id":
            found = value.strip("\"'")
        elif name.startswith("#"):
            found = name[1:]
    return found


def ids(scan: Scan) -> Iterator[tuple[int, str]]:
    """The offset and id of each list that has one."""
    for found in _LIST.finditer(scan.data, scan.body):
        if found.start() not in scan.not_text and (name := _id_of(found[0].decode())):
            yield found.start(), name


def title(heading: ParsedHeading, line: int, lines: Sequence[str], dialect: Dialect) -> Title:
    """`lines` are the page's, as written."""
    attributes = _trailing_list(heading, dialect) if dialect.attribute_lists else ""
    last_line = line + heading.text.count("\n")
    written, own_id = lines[last_line - 1], ""
    if attributes:
        # As written, since rendering takes the underscores out of `{#__init__}`.
        own_id = _id_of(written[written.rfind("{") : written.rfind("}")].replace("\\", ""))
    if (dialect.mdx or dialect.comment_ids) and (comment := re.search(_COMMENT_ID, written)):
        own_id = comment[1] or comment[2]
    if dialect.attribute_lists and dialect.is_kramdown:
        own_id = _kramdown_id(lines, line, last_line) or own_id
    found = Title(heading.level, heading.text, line, own_id, attributes, heading.code)
    # VitePress makes its slug from an entity as it is written, which the rendered text doesn't tell.
    entities = re.findall(_ENTITY, written)[:10] if dialect.vitepress else ()
    has_lost_entity = any(entity not in heading.text for entity in entities)
    return found._replace(computed=has_lost_entity or _is_computed(found, dialect))


def _trailing_list(heading: ParsedHeading, dialect: Dialect) -> str:
    text = heading.text
    start = text.rfind("{")
    written = text[start:]
    if start < 0 or not written.rstrip().endswith("}") or text.endswith("{", 0, start):
        return ""
    if heading.code and heading.code[-1][1] > start:
        return ""
    follows_blank = text.endswith(" ", 0, start)
    if dialect.myst or (not follows_blank and (dialect.indented_blocks or dialect.is_kramdown)):
        return ""
    if dialect.is_kramdown and not re.fullmatch(_KRAMDOWN_HEADING_ID, written):
        return ""
    # Some parsers take any braces for a list. To the rest, those of `GET /users/{id}` are text.
    takes_any = dialect.vitepress or dialect.mdbook or dialect.indented_blocks
    if not (takes_any or any(value or name.startswith(("#", ".")) for name, value in _attributes(written))):
        return ""
    # The closing marks of `## Title ## {#id}` go with it.
    unclosed = text[:start].rstrip().rstrip("#")
    is_closed = unclosed.endswith(" ") and not (heading.code and heading.code[-1][1] > len(unclosed))
    return text[len(unclosed) :] if is_closed else written


def _kramdown_id(lines: Sequence[str], first: int, last: int) -> str:
    """From a list on the line after a heading, or on the line before it if that follows no other block."""
    is_underlined = not lines[first - 1].lstrip(" \t>").startswith("#")
    after = last + 1 if is_underlined else last
    neighbours = list(lines[after : after + 1])
    if first == 2 or (first > 2 and not lines[first - 3].strip()):
        neighbours.append(lines[first - 2])
    for neighbour in neighbours:
        if (found := re.fullmatch(_KRAMDOWN_LINE, neighbour)) and (name := _id_of(found[1])):
            return name
    return ""


def _is_computed(title: Title, dialect: Dialect) -> bool:
    if "{" not in title.bare:
        return False
    if dialect.myst and any(re.search(_MYST_MARKUP, text) for text, is_code in title.pieces() if not is_code):
        return True
    return COMPUTED.decode() in title.bare
