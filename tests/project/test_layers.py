"""Imports point down the layers, and in no circle. Those inside functions, and those for types, count too."""

import ast
import graphlib
import re

import pytest

from sandbox import PROJECT

PACKAGE = "ascribe_hooks"
TABLE = (PROJECT / "docs/architecture.md").read_text(encoding="utf-8").partition("## Layers")[2].partition("\n## ")[0]
LAYERS = re.findall(r"^\| `(\w+)", TABLE, re.MULTILINE)
FILES = {
    ".".join(file.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (PROJECT / PACKAGE).rglob("*.py")
}


def imported_in(node):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield name if (name := f"{node.module}.{alias.name}") in FILES else node.module
    for child in ast.iter_child_nodes(node):
        yield from imported_in(child)


def imports():
    trees = {module: ast.parse(file.read_bytes()) for module, file in FILES.items()}
    return {module: set(imported_in(tree)) & FILES.keys() - {PACKAGE} for module, tree in trees.items()}


def layer(module):
    return module.split(".")[1]


def test_the_docs_list_every_layer():
    assert set(LAYERS) == {layer(module) for module in FILES if module != PACKAGE} - {"__main__"}


def test_imports_point_down():
    upward = [
        f"{module} imports {other}"
        for module, others in imports().items()
        for other in others
        if layer(module) != "__main__" and LAYERS.index(layer(other)) < LAYERS.index(layer(module))
    ]
    assert upward == []


def test_there_is_no_circle():
    try:
        graphlib.TopologicalSorter(imports()).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" <- ".join(error.args[1]))
