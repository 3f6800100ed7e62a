"""Frontmatter read line by line, as Hermes does: a value may hold an unquoted `: `."""

import re
from typing import NamedTuple

from ascribe_hooks.text.source import page_parts, split_lines, with_line_feeds

_KEY = re.compile(r"([^\s#:-][^:]*+):(.*)")
_ITEM = re.compile(r"\s*+-(?:\s(.*)|\Z)")
_QUOTED = re.compile(r"""(?:"((?:\\.|[^"\\])*+)"|'((?:''|[^'])*+)')\s*+(?:#.*)?""")
_FLOW_LIST = re.compile(r"\[([^\]]*+)\]\s*+(?:#.*)?")
_FLOW_ITEM = re.compile(r"""(?:"[^"]*+"|'[^']*+'|[^,])++""")


class Field(NamedTuple):
    line: int
    value: str  # empty for a list
    items: list[tuple[int, str]]  # each with its line


def _scalar(written: str) -> str:
    written = written.strip()
    if quoted := _QUOTED.fullmatch(written):
        return (quoted[1] or (quoted[2] or "").replace("''", "'")).strip()
    return re.split(r"(?<!\S)#", written, maxsplit=1)[0].strip()


def read_fields(data: bytes) -> dict[str, Field] | None:
    """The top-level keys, or None without frontmatter."""
    span, _ = page_parts(with_line_feeds(data))
    if span is None:
        return None
    fields: dict[str, Field] = {}
    key = None
    for number, line in enumerate(split_lines(data[span[0] : span[1]].decode(errors="replace")), 2):
        if pair := _KEY.fullmatch(line):
            key = pair[1].strip()
            if flow := _FLOW_LIST.fullmatch(pair[2].strip()):
                items = [(number, _scalar(item)) for item in _FLOW_ITEM.findall(flow[1]) if item.strip()]
                fields[key] = Field(number, "", items)
            else:
                fields[key] = Field(number, _scalar(pair[2]), [])
        elif key and (item := _ITEM.fullmatch(line)):
            fields[key].items.append((number, _scalar(item[1] or "")))
        elif key and line[:1].isspace() and not fields[key].value and not fields[key].items:
            fields[key] = fields[key]._replace(value=_scalar(line))
    return fields
