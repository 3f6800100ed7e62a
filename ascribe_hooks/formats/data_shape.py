"""The shape of a data file or a Python module: all but what its strings say. A rewrite must leave it as it was."""

import ast
import json
import tomllib
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ascribe_hooks.repo import paths


def _without_strings(value: Any) -> Any:
    """A key that is there twice makes a table shorter."""
    if isinstance(value, dict):
        return "table", *map(_without_strings, value.values())
    if isinstance(value, list):
        return list(map(_without_strings, value))
    return "text" if isinstance(value, str) else repr(value)


def _json(data: bytes) -> object:
    return _without_strings(json.loads(data))


def _toml(data: bytes) -> object:
    return _without_strings(tomllib.loads(data.decode("utf-8-sig")))


def _yaml(data: bytes) -> object:
    """From the parser's events, in which no alias is expanded and no tag is run."""
    import yaml

    shape: list[object] = []
    open_nodes: list[list[object]] = [[]]  # the children of each
    try:
        events = list(yaml.parse(data, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except yaml.YAMLError:
        return None
    for event in events:
        shape.append(type(event))
        if isinstance(event, yaml.NodeEvent):
            open_nodes[-1].append(getattr(event, "value", object()))
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append([])
        elif isinstance(event, yaml.CollectionEndEvent):
            keys = open_nodes.pop()[::2]
            if isinstance(event, yaml.MappingEndEvent):
                shape.append(len(set(keys)))
    return shape


def _xml(data: bytes) -> object:
    from xml.etree import ElementTree

    return [(element.tag, *element.attrib) for element in ElementTree.fromstring(data).iter()]


def _python(data: bytes) -> object:
    with warnings.catch_warnings(action="ignore"):
        return [type(node) for node in ast.walk(ast.parse(data))]


_READERS: dict[str, Callable[[bytes], object]] = {
    **dict.fromkeys((".json", ".ipynb", ".canvas"), _json),
    **dict.fromkeys((".yaml", ".yml", ".cff"), _yaml),
    **dict.fromkeys((".xml", ".csproj", ".props", ".nuspec", ".plist", ".resx"), _xml),
    **dict.fromkeys((".py", ".pyi"), _python),
    ".toml": _toml,
}


@lru_cache(maxsize=16)  # a file is asked about when its fix is planned, and again when it is made
def shape_of(path: str, data: bytes) -> object | None:
    """None for a file of another kind, and for one that doesn't parse."""
    reader = _READERS.get(paths.suffix(path).lower())
    try:
        return reader(data) if reader else None
    except (ValueError, SyntaxError, LookupError, RecursionError, MemoryError):
        return None
