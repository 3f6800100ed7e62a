"""Where a page's code spans and code blocks are."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ascribe_hooks.text.source import page_parts, parsed


class Code(NamedTuple):
    start: int  # of what stands between its backticks or fences
    end: int
    language: str | None = None  # None for a span


@lru_cache(maxsize=256)  # trees, commands and scripts are each read from them
def code_in(data: bytes) -> Sequence[Code]:
    """An unreadable page has none."""
    return parsed(data, _code, lambda _: [])


def _code(data: bytes) -> list[Code]:
    from ascribe_hooks.formats.markdown.events import events

    body, found = page_parts(data)[1], []
    for event, span in events(data[body:].decode()):
        start, end = body + span["start"], body + span["end"]
        if type(event) is not dict:
            continue
        if "Code" in event:
            ticks = end - start - len(data[start:end].lstrip(b"`"))
            found.append(Code(start + ticks, end - ticks))
        elif "CodeBlock" in event.get("Start", ()):
            found.append(_block(data, start, end, event["Start"]["CodeBlock"]))
    return found


def _block(data: bytes, start: int, end: int, kind: str | dict[str, str]) -> Code:
    if isinstance(kind, str):
        return Code(data.rfind(b"\n", 0, start) + 1, end, "")
    opening, _, rest = data[start:end].partition(b"\n")
    first = min(end, start + len(opening) + 1)
    return Code(first, first + len(rest.rstrip().rstrip(b"`~")), kind["Fenced"].lower().partition(" ")[0])
