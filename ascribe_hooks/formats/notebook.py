"""A Jupyter notebook, whose Markdown cells are a page. Positions are those of the JSON file.

One that is too large to read, or is no notebook, has no facts and gets no finding: outputs make many large, and
Git LFS leaves a pointer in the place of others. `features` is the name of a `Dialect`.
"""

from typing import Any

from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.page import Glance, Page, Title
from ascribe_hooks.formats.markdown.prose import Prose
from ascribe_hooks.formats.notebook_cells import markdown_cells
from ascribe_hooks.formats.readers import MARKDOWN, Format, format_of
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.model.references import Reference


def _markdown(features: str) -> Format:
    return format_of(Dialect.named(features)) if features else MARKDOWN


def scan(data: bytes, features: str = "") -> Page:
    """Jupyter renders each cell by itself."""
    gathered: dict[str, list[Any]] = {
        field: [] for field in ("references", "titles", "anchors", "suppressions", "includes", "labels", "unseen")
    }
    try:
        for cell in markdown_cells(data):
            page = cell.page(_markdown(features).page.parse(cell.text), len(gathered["titles"]))
            for field, values in gathered.items():
                values.extend(getattr(page, field))
    except Unreadable as error:
        return Page(unreadable=str(error))
    if not features:
        gathered["titles"] = [*map(_with_jupyter_id, gathered["titles"])]
    return Page(line_count=data.count(b"\n") + 1)._replace(**gathered)  # type: ignore[arg-type]


def _with_jupyter_id(title: Title) -> Title:
    return title._replace(own_id=title.own_id or title.text.strip().replace(" ", "-"), typed=title.text)


def glance(data: bytes, features: str = "") -> Glance:
    return Glance.of(scan(data, features)._replace(unreadable=""))


def read_prose(data: bytes, features: str = "") -> Prose:
    blocks, code_spans = [], list[Reference]()
    try:
        for cell in markdown_cells(data):
            prose = _markdown(features).prose.parse(cell.text)
            blocks += [
                one._replace(line=cell.line(one.line), last_line=cell.line(one.last_line)) for one in prose.blocks
            ]
            code_spans += map(cell.placed, prose.code_spans)
    except Unreadable:
        return Prose()
    return Prose(blocks, code_spans)
