"""A page's YAML frontmatter, key by key.

Agents write theirs as `role: Lead: east` or `globs: *.ts`, and their tools take it. So where the whole isn't YAML,
each key is parsed alone, and one that still isn't stands for its lines as they are written.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ascribe_hooks.text.source import Locator, page_parts, with_line_feeds

if TYPE_CHECKING:
    from ascribe_hooks.formats.yaml_nodes import Node

_MAX_BYTES = 256 * 1024
# A key, the rest of its line, and the lines that continue it.
_ENTRY = rb"(?m)^([^\s#:-][^:\n]*+):([^\n]*+(?:\n(?:[ \t\r#\]-][^\n]*+|(?=\n)))*+)"
_LINE = rb"(?m)^[ \t]*+(-[ \t]++)?+((?:[^\s#]\S*+[ \t]*+)++)"


class Scalar(NamedTuple):
    """A list or a map in its place has the text that is written."""

    text: str  # empty for null
    start: int  # with any quotes
    end: int
    style: str = ""


class Entry(NamedTuple):
    key: str
    start: int
    values: list[Scalar]
    is_list: bool


class Field(NamedTuple):
    line: int
    value: str  # empty for a list
    items: list[tuple[int, str]]  # each with its line


def read_fields(data: bytes) -> dict[str, Field] | None:
    """The top-level keys, or None without frontmatter."""
    if (entries := read_entries(data)) is None:
        return None
    lines, fields = Locator(with_line_feeds(data)), {}
    for key, start, values, is_list in entries:
        line, items = lines.line(start), [(lines.line(value.start), value.text) for value in values]
        fields[key] = Field(line, "", items) if is_list else Field(line, " ".join(text for _, text in items), [])
    return fields


def read_entries(data: bytes) -> list[Entry] | None:
    data = with_line_feeds(data)
    span, _ = page_parts(data)
    if span is None:
        return None
    if span[1] - span[0] > _MAX_BYTES:
        return []
    return _parsed(data, *span) or [
        entry
        for found in re.compile(_ENTRY).finditer(data, *span)
        for entry in _parsed(data, *found.span()) or [_as_written(found)]
    ]


def _parsed(data: bytes, start: int, end: int) -> list[Entry]:
    from ascribe_hooks.formats import yaml_nodes

    offset = yaml_nodes.offsets(data[start:end])

    def scalar(node: "Node", key: "Node") -> Scalar:
        # What an alias brings is written elsewhere.
        first, last = (start + offset(max(position, key.end)) for position in (node.start, node.end))
        text = data[first:last].decode() if node.children else "" if node.type == "null" else node.text
        return Scalar(text.strip(), first, last, node.style)

    def entries(root: "Node") -> Iterator[Entry]:
        for key, node in root.pairs() if root.type == "map" else ():
            values = [scalar(item, key) for item in (node.children if node.type == "list" else [node])]
            yield Entry(key.text, start + offset(key.start), values, node.type == "list")

    with suppress(yaml_nodes.YamlError, UnicodeDecodeError):
        return list(entries(yaml_nodes.parse(data[start:end].decode(), allow_repeats=True)))
    return []


def _as_written(entry: re.Match[bytes]) -> Entry:
    values, is_list = [], False
    for line in re.finditer(_LINE, entry[2]):
        start, text = entry.start(2) + line.start(2), line[2].rstrip()
        values.append(Scalar(text.decode(errors="replace"), start, start + len(text)))
        is_list = is_list or bool(line[1])
    return Entry(entry[1].decode(errors="replace").strip(), entry.start(), values, is_list)
