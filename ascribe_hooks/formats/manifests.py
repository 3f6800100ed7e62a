"""The scripts, targets, recipes and tasks that a manifest defines."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from ascribe_hooks.repo.facts import Reader

_VARIABLE = r"\$[({](\w*+)[^)}]*+[)}]"
_MAKE_RULE = r"(?m)^([^\s:=#][^:=#\n]*+)::?+(?![:=])([^\n#]*+).*((?:\n++\t.*)*+)"
_RECIPE = r"""(?m)^@?([\w-]++)((?:"[^"\n]*+"|'[^'\n]*+'|[^:\n])*+:(?!=)[^\n#]*+).*((?:\n++[ \t].*)*+)"""


class Manifest(NamedTuple):
    bodies: Mapping[str, str] = {}  # by name
    patterns: Sequence[str] = ()  # globs of the other names that it may answer to
    includes: Sequence[str] = ()  # globs of the files that define more, from its folder


_UNREADABLE = Manifest(patterns=["*"])


@cache
def manifest_reader(tool: str) -> Reader[Manifest]:
    return Reader("manifest", f"{__name__}:read_manifest", Manifest._make, tool)


def read_manifest(data: bytes, tool: str) -> Manifest:
    return _READERS[tool](data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))


def _words(*texts: str) -> str:
    return " ".join(" ".join(texts).split())


def _package(text: str) -> Manifest:
    try:
        scripts = json.loads(text).get("scripts", {})
        return Manifest({name: str(body) for name, body in scripts.items()})
    except (ValueError, AttributeError, RecursionError):
        return _UNREADABLE


def _makefile(text: str) -> Manifest:
    text = text.replace("\\\n", " ")
    values = dict(re.findall(r"(?m)^(\w++)[ \t]*+[:?+]*+=(.*)", text))
    bodies: dict[str, str] = {}
    for targets, needs, recipe in re.findall(_MAKE_RULE, text):
        for target in re.sub(_VARIABLE, lambda used: values.get(used[1], used[0]), targets).split():
            bodies[target] = _words(bodies.get(target, ""), needs, recipe)
    included = " ".join(re.findall(r"(?m)^[ \t]*+[-s]?include[ \t]([^\n#]*+)", text))
    patterns = [target.replace("%", "*") for target in bodies if "%" in target]
    if re.search(r"(?m)^\.DEFAULT[ \t]*+:|\$[({]MAKE[)}].*\$[({]MAKECMDGOALS\b", text):
        patterns.append("*")  # it hands any target on
    return Manifest(bodies, patterns, re.sub(_VARIABLE, "**", included).split())


def _justfile(text: str) -> Manifest:
    bodies = {name: _words(opening, lines) for name, opening, lines in re.findall(_RECIPE, text)}
    bodies |= dict(re.findall(r"(?m)^alias[ \t]++([\w-]++)[ \t]*+:=(.*)", text))
    modules = re.findall(r"(?m)^mod\??[ \t]++([\w-]++)", text)
    return Manifest(bodies, modules, re.findall(r"""(?m)^import\??[ \t]++["']([^"'\n]++)""", text))


def _taskfile(text: str) -> Manifest:
    from ascribe_hooks.formats import yaml_nodes

    def words_in(node: Any) -> str:
        return _words(node.text, *map(words_in, node.children))

    try:
        root = yaml_nodes.parse(text, allow_repeats=True).by_key()
    except yaml_nodes.YamlError:
        return _UNREADABLE
    tasks, includes = (root[key].by_key() if key in root else {} for key in ("tasks", "includes"))
    bodies = {name: words_in(task.by_key().get("cmds", task)) for name, task in tasks.items()}
    aliases = (
        alias.text
        for task in tasks.values()
        for alias in task.by_key().get("aliases", task._replace(children=())).children
    )
    spaces = ["*" if "flatten" in include.by_key() else f"{name}:*" for name, include in includes.items()]
    return Manifest(dict.fromkeys(aliases, "") | bodies, [*spaces, *includes, *(name for name in tasks if "*" in name)])


_READERS: dict[str, Callable[[str], Manifest]] = {
    "npm": _package,
    "make": _makefile,
    "just": _justfile,
    "task": _taskfile,
}
