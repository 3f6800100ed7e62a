"""The facts and the prose of a page in a site's dialect: each reader rewrites it as CommonMark, and reads that.

`features` is the name of a `Dialect`.
"""

from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.dialect_scanner import DialectScan
from ascribe_hooks.formats.markdown.page import Page
from ascribe_hooks.formats.markdown.prose import Block, Prose, Reading
from ascribe_hooks.formats.markdown.rewriting import rewrite
from ascribe_hooks.text.source import Locator, parsed


def scan(data: bytes, features: str) -> Page:
    return parsed(
        data, lambda text: DialectScan(text, Dialect.named(features)).page(), lambda why: Page(unreadable=why)
    )


def read_prose(data: bytes, features: str) -> Prose:
    return parsed(data, lambda text: _prose(text, Dialect.named(features)), lambda _: Prose())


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
