"""YAML as positioned nodes, typed by YAML 1.2, with limits on size, depth and aliases.

Built from parser events because a loader gives none of that: it reads `no` as false, lets a
repeated key pass, and recurses on whatever it is given.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

import yaml

from ascribe_hooks.text.source import split_lines

MAX_BYTES = 256 * 1024
_MAX_DEPTH = 64
_MAX_NODES = 200_000  # with every alias expanded
_CHARACTERS_TO_A_NODE = 64  # so that aliases of a long text count for more
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# YAML 1.1 breaks lines at these three and 1.2 doesn't, so private characters stand in for them.
_HIDE = str.maketrans("\x85\u2028\u2029", "\U0010fff0\U0010fff1\U0010fff2")
_REVEAL = {stand_in: character for character, stand_in in _HIDE.items()}
_PLAIN_TYPES = {
    "null": re.compile("null|Null|NULL|~|"),
    "boolean": re.compile("true|True|TRUE|false|False|FALSE"),
    "number": re.compile(
        r"[-+]?(?:\.[0-9]+|[0-9]++(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?|0o[0-7]+|0x[0-9a-fA-F]+"
        r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
    ),
}
_TAGGED_TYPES = {"null": "null", "bool": "boolean", "int": "number", "float": "number"}

Position = tuple[int, int]  # line and column in the YAML text, from 0


class YamlError(Exception):
    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.line = line  # from 0


class Node(NamedTuple):
    type: str  # text, number, boolean, null, list or map
    start: Position
    end: Position
    text: str = ""
    style: str = ""  # of a scalar: empty when plain, else ' " | or >
    children: Sequence["Node"] = ()  # a map's keys and values alternate
    size: int = 1
    tag: str = ""

    def pairs(self) -> Iterator[tuple["Node", "Node"]]:
        return zip(self.children[::2], self.children[1::2], strict=True)

    def by_key(self) -> Mapping[str, "Node"]:
        return {key.text: value for key, value in self.pairs()} if self.type == "map" else {}


def plain_type(text: str) -> str:
    return next((name for name, pattern in _PLAIN_TYPES.items() if pattern.fullmatch(text)), "text")


def offsets(data: bytes) -> Callable[[Position], int]:
    """The way from a position in some YAML to its byte."""
    lines = data.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, lines))]

    @cache
    def columns(line: int) -> Sequence[int]:
        if lines[line].isascii():
            return range(len(lines[line]) + 1)
        return [0, *accumulate(len(character.encode()) for character in lines[line].decode())]

    return lambda at: starts[at[0]] + columns(at[0])[at[1]] if at[0] < len(lines) else len(data)


def parse(text: str, allow_repeats: bool = False, max_bytes: int = MAX_BYTES) -> Node:
    if len(text.encode()) > max_bytes:
        raise YamlError(f"it is over the limit of {max_bytes // 1024} KiB")
    events = (
        event
        for event in yaml.parse("\n".join(split_lines(text)).translate(_HIDE), _LOADER)
        if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent)
    )
    try:
        first = next(events, None)
        root = _build(first, events, {}, 0) if first else Node("null", (0, 0), (0, 0))
        if next(events, None):
            raise YamlError("it holds more than one document")
    except yaml.MarkedYAMLError as error:
        raise YamlError(str(error.problem), error.problem_mark.line if error.problem_mark else 0) from None
    except (yaml.YAMLError, ValueError) as error:
        raise YamlError(str(error).splitlines()[0]) from None
    if not allow_repeats:
        _refuse_repeats(root)
    return root


def _refuse_repeats(node: Node) -> None:
    for child in node.children:
        _refuse_repeats(child)
    if node.type != "map":
        return
    seen = set()
    for key, _ in node.pairs():
        if not key.children and (key.type, key.text) in seen:
            raise YamlError(f"the key `{key.text}` is repeated", key.start[0])
        seen.add((key.type, key.text))


def _position(mark: Any) -> Position:
    return mark.line, mark.column


def _build(event: Any, events: Iterator[Any], anchors: dict[str, Node], depth: int) -> Node:
    start, end = _position(event.start_mark), _position(event.end_mark)
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise YamlError(f"the alias *{event.anchor} has no anchor", start[0])
        return anchors[event.anchor]._replace(start=start, end=end, style="")
    if isinstance(event, yaml.ScalarEvent):
        if event.tag:
            kind = _TAGGED_TYPES.get(event.tag.rpartition(":")[2], "text")
        else:
            kind = "text" if event.style else plain_type(event.value)
        node = Node(kind, start, end, event.value.translate(_REVEAL), event.style or "")
        node = node._replace(size=1 + len(node.text) // _CHARACTERS_TO_A_NODE)
    else:
        node = _build_collection(event, events, anchors, depth)
    if event.tag:
        node = node._replace(tag=event.tag)
    if event.anchor:
        anchors[event.anchor] = node
    return node


def _build_collection(opening: Any, events: Iterator[Any], anchors: dict[str, Node], depth: int) -> Node:
    start = _position(opening.start_mark)
    if depth >= _MAX_DEPTH:
        raise YamlError(f"it is nested over the limit of {_MAX_DEPTH} levels", start[0])
    children = []
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        children.append(_build(event, events, anchors, depth + 1))
    size = 1 + sum(child.size for child in children)
    if size > _MAX_NODES:
        raise YamlError(f"with its aliases expanded, it is over the limit of {_MAX_NODES:,} values", start[0])
    is_map = isinstance(opening, yaml.MappingStartEvent)
    return Node("map" if is_map else "list", start, _position(event.end_mark), children=children, size=size)
