"""Literal values from YAML, TOML, JSON and lists of redirects, and the way to the readers of code."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ascribe_hooks.formats.literals.value import (
    CALL,
    LIST,
    MAP,
    NOTHING,
    SCALAR,
    TEXT,
    Literals,
    Value,
    text_value,
)
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.text.source import BOM, decode

if TYPE_CHECKING:
    from ascribe_hooks.formats.yaml_nodes import Node

_MAX_BYTES = 1024 * 1024
_MOST_LEVELS = 64
# Comments, the names of tables, long strings and keys are matched only to be passed over.
_TOML_STRING = re.compile(
    rb'''#[^\n]*+|^[ \t]*+\[[^\n=,#]*+(?=#|$)|"""(?:\\.|[^"\\]|"(?!""))*+"{3,5}|\'\'\'(?:[^']|'(?!''))*+'{3,5}'''
    rb"""|("(?:\\.|[^"\\\n])*+"|'[^'\n]*+')([ \t]*+[=.])?""",
    re.DOTALL | re.MULTILINE,
)
_SPAN_MARK = "\U0010fff3"
_REDIRECT_LINE = re.compile(
    rb"^[ \t]*+([^\s#]\S*+)[ \t]++(\S++)(?:[ \t]++(\d++!?))?((?:[ \t]++[^\s#]\S*+)*+)", re.MULTILINE
)


def read_literals(data: bytes, language: str) -> Literals:
    try:
        if len(data) > _MAX_BYTES:
            raise Unreadable("is over the limit of 1 MiB")
        decode(data)
        # Blanks in place of a BOM would indent the first line, so it is cut off and the spans are moved back.
        literals = _LANGUAGES[language](data.removeprefix(BOM))
        return literals._replace(root=_shifted(literals.root, len(BOM) if data.startswith(BOM) else 0))
    except Unreadable as error:
        return Literals(NOTHING, problem=str(error))
    except RecursionError:
        return Literals(NOTHING, problem=f"is nested too deeply: the limit is {_MOST_LEVELS} levels")


def _shifted(value: Value, offset: int, level: int = 0) -> Value:
    if level > _MOST_LEVELS:
        raise RecursionError
    children = [_shifted(child, offset, level + 1) for child in value.children]
    whole = tuple(place + offset for place in value.whole)
    return value._replace(children=children, start=value.start + offset, end=value.end + offset, whole=whole)


def _yaml(data: bytes) -> Literals:
    from ascribe_hooks.formats import yaml_nodes

    offset = yaml_nodes.offsets(data)

    def inside(node: "Node") -> int:
        start = offset(node.start)
        return start + 1 if data.startswith((b"[", b"{"), start) else 0

    def item(first: "Node", node: "Node") -> Value:
        # A block ends only where the next thing starts.
        last = node
        while last.children and not inside(last):
            last = last.children[-1]
        start = offset(first.start)
        return value_of(node)._replace(whole=(start, start + len(data[start : offset(last.end)].rstrip())))

    def value_of(node: "Node") -> Value:
        if node.type in ("map", "list"):
            children = entries_of(node) if node.type == "map" else [item(child, child) for child in node.children]
            value = Value(MAP if node.type == "map" else LIST, "", children, start=inside(node), end=inside(node))
        elif node.type == "text":
            value = text_value(node.text, data, offset(node.start), offset(node.end))
        else:
            value = Value(SCALAR, "null" if node.type == "null" else node.text.lower())
        # `!ENV NAME` and `!!python/name:x` stand for what some code makes of them.
        is_called = node.tag.startswith("!") or ":python/" in node.tag
        return Value(CALL, node.tag.rpartition(":")[2], [value]) if is_called else value

    def entries_of(node: "Node") -> list[Value]:
        merged: list[Value] = []
        own = []
        for key, child in node.pairs():
            value = item(key, child)
            if key.text == "<<":
                merged += [entry for source in value.items() or [value] for entry in source.entries()]
            else:
                own.append(value._replace(key=key.text))
        return merged + own

    try:
        return Literals(value_of(yaml_nodes.parse(data.decode(), allow_repeats=True, max_bytes=_MAX_BYTES)))
    except yaml_nodes.YamlError as error:
        raise Unreadable(f"can't be read as YAML (line {error.line + 1}: {error})") from None


def _toml(data: bytes) -> Literals:
    import tomllib

    # tomllib gives no positions, so each string is made to carry its own through the parser.
    def with_span(found: re.Match[bytes]) -> bytes:
        if not found[1] or found[2]:
            return found[0]
        return found[0][:-1] + f"{_SPAN_MARK}{found.start()} {found.end()}".encode() + found[0][-1:]

    def value_of(parsed: Any) -> Value:
        if isinstance(parsed, dict):
            return Value(MAP, children=[value_of(child)._replace(key=key) for key, child in parsed.items()])
        if isinstance(parsed, list):
            return Value(LIST, children=[*map(value_of, parsed)])
        if not isinstance(parsed, str):
            return Value(SCALAR, str(parsed).lower())
        if marked := re.fullmatch(rf"(.*){_SPAN_MARK}(\d+) (\d+)", parsed, re.DOTALL):
            return text_value(marked[1], data, int(marked[2]), int(marked[3]))
        return Value(TEXT, parsed)

    try:
        tomllib.loads(data.decode())  # so that an error has its true column, and only valid text is marked
        return Literals(value_of(tomllib.loads(_TOML_STRING.sub(with_span, data).decode())))
    except ValueError as error:
        raise Unreadable(f"is not valid TOML ({error})") from None


def _redirects(data: bytes) -> Literals:
    """The lines of Netlify's and Cloudflare's `_redirects`, in the shape that `netlify.toml` gives them."""
    rules = []
    for line in _REDIRECT_LINE.finditer(data):
        entries = [
            Value(TEXT, line[1].decode(), key="from"),
            Value(TEXT, line[2].decode(), key="to", start=line.start(2), end=line.end(2)),
            Value(SCALAR, (line[3] or b"301").decode(), key="status"),
        ]
        entries += [Value(TEXT, line[4].decode(), key="conditions")] if line[4] else []
        rules.append(Value(MAP, children=entries, whole=(line.start(1), line.end())))
    return Literals(Value(MAP, children=[Value(LIST, children=rules, key="redirects")]))


def _pairs(data: bytes) -> Literals:
    """The `old new` lines of rediraffe's file, as the map that it stands for."""
    lines = re.finditer(rb"""(?m)^[ \t]*+(?!#)("[^"\n]++"|'[^'\n]++'|\S++)[ \t]++("[^"\n]++"|'[^'\n]++'|\S++)""", data)
    entries = [
        text_value(line[2].decode().strip("\"'"), data, *line.span(2))._replace(
            key=line[1].decode().strip("\"'"), whole=(line.start(1), line.end())
        )
        for line in lines
    ]
    return Literals(Value(MAP, children=entries))


def _script(language: str, data: bytes) -> Literals:
    from ascribe_hooks.formats.literals.javascript import read_json, read_module

    return read_json(data) if language == "json" else read_module(data, language)


def _python(data: bytes) -> Literals:
    from ascribe_hooks.formats.literals.python import read_module

    return read_module(data)


_LANGUAGES: dict[str, Callable[[bytes], Literals]] = {
    "yaml": _yaml,
    "toml": _toml,
    "redirects": _redirects,
    "pairs": _pairs,
    **{language: partial(_script, language) for language in ("javascript", "typescript", "json")},
    "python": _python,
}
