"""The three readers of a page in a site's dialect: each rewrites it as CommonMark, and reads that.

`features` is the name of a `Dialect`.
"""

from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.glance import glance_at
from ascribe_hooks.formats.markdown.page import Glance, Page
from ascribe_hooks.formats.markdown.prose import Block, Prose, Reading
from ascribe_hooks.formats.markdown.python_markdown import links_with_blanks
from ascribe_hooks.formats.markdown.rewriting import rewrite
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.text.source import Locator, decode, with_line_feeds


def glance(data: bytes, features: str) -> Glance:
    try:
        decode(data)
    except Unreadable as error:
        return Glance(str(error), "")
    dialect = Dialect.named(features)
    draft = rewrite(with_line_feeds(data), dialect)
    text = draft.finished().data
    names = [draft.written(place.start, place.end) for place in draft.places + draft.places_unless_code]
    if draft.inclusions:
        names.append("@include")  # see `Glance.may_include`
    if dialect.myst and b"}`" in text:
        from ascribe_hooks.formats.markdown.myst import roles

        names += [text[place.start : place.end].decode() for _, place in roles(text)]
    if dialect.indented_blocks:
        names += [text[place.start : place.end].decode() for place in links_with_blanks(text, draft.body)]
    return glance_at(text.decode(), names)


def scan(data: bytes, features: str) -> Page:
    from ascribe_hooks.formats.markdown.dialect_scanner import DialectScan
    from ascribe_hooks.formats.markdown.events import guarded

    try:
        decode(data)
        return guarded(lambda: DialectScan(with_line_feeds(data), Dialect.named(features)).page())
    except Unreadable as error:
        return Page(unreadable=str(error))


def read_prose(data: bytes, features: str) -> Prose:
    from ascribe_hooks.formats.markdown.events import guarded

    try:
        decode(data)
        return guarded(lambda: _prose(with_line_feeds(data), Dialect.named(features)))
    except Unreadable:
        return Prose()


def _prose(data: bytes, dialect: Dialect) -> Prose:
    draft = rewrite(data, dialect)
    rewritten = draft.finished()
    parsed = Reading(rewritten.data, draft.body).prose()
    positions, blocks, code_spans = Locator(data), list(parsed.blocks), []
    for start, end in sorted(draft.hidden_code):
        blocks.append(Block("code", positions.line(start), positions.line(end), draft.written(start, end)))
    for code in parsed.code_spans:
        start, end = rewritten.original_span(code.start, code.end)
        if draft.written(start, end) == code.text:
            code_spans.append(code._replace(column=positions.at(start)[1], start=start, end=end))
    return Prose(sorted(blocks, key=lambda block: block.line), code_spans)
