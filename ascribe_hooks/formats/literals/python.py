"""What a Python module plainly assigns."""

import ast
import warnings
from itertools import accumulate
from typing import TypeGuard

from ascribe_hooks.formats.literals.value import (
    COMPUTED,
    LIST,
    MAP,
    SCALAR,
    SPREAD,
    Literals,
    Value,
    text_value,
)
from ascribe_hooks.model.errors import Unreadable


def read_module(data: bytes) -> Literals:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(data.decode())
    except (SyntaxError, ValueError, MemoryError) as error:
        raise Unreadable(f"is not valid Python ({error})") from None
    line_starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]

    def span(first: ast.expr, last: ast.expr) -> tuple[int, int]:
        end = line_starts[(last.end_lineno or 1) - 1] + (last.end_col_offset or 0)
        return line_starts[first.lineno - 1] + first.col_offset, end

    def value_of(node: ast.AST) -> Value:
        match node:
            case ast.Constant(value=str(text)):
                return text_value(text, data, *span(node, node))
            case ast.Constant(value=constant):
                return Value(SCALAR, "null" if constant is None else str(constant).lower())
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                return Value(LIST, children=[*map(value_of, items)])
            case ast.Dict(keys=keys, values=values):
                pairs, inside = zip(keys, values, strict=True), span(node, node)[0] + 1
                entries = [value_of(one)._replace(key=_key(key), whole=span(key or one, one)) for key, one in pairs]
                return Value(MAP, children=entries, start=inside, end=inside)
        parts = [value_of(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return Value(COMPUTED, children=parts)

    at_top = set(module.body)
    given: dict[str, list[Value]] = {}
    for statement in ast.walk(module):
        for name, expression, is_whole in _assignments(statement):
            value = value_of(expression)
            is_plain = is_whole and statement in at_top
            given.setdefault(name, []).append(value if is_plain else Value(COMPUTED, children=[value]))
    entries = [
        values[0]._replace(key=name) if len(values) == 1 else Value(COMPUTED, children=values, key=name)
        for name, values in given.items()
    ]
    if last_unseen := max((node.lineno for node in ast.walk(module) if _sets_any_name(node)), default=0):
        set_later = {name for line in module.body if line.lineno > last_unseen for name, _, _ in _assignments(line)}
        entries = [one if one.key in set_later else Value(COMPUTED, children=[one], key=one.key) for one in entries]
        entries.append(Value(COMPUTED, key=SPREAD))
    return Literals(Value(MAP, children=entries))


def _sets_any_name(node: ast.AST) -> TypeGuard[ast.stmt | ast.expr]:
    match node:
        case ast.ImportFrom(names=[ast.alias(name="*")]) | ast.Call(func=ast.Name(id="exec" | "globals")):
            return True
    return False


def _key(node: ast.expr | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else SPREAD


def _assignments(statement: ast.AST) -> list[tuple[str, ast.expr, bool]]:
    """The names that a statement sets or changes, with what, and whether that is their whole value."""
    match statement:
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))], value=value):
            return [(name, value, False)]
        case ast.Assign(targets=targets, value=value):
            return [(target.id, value, True) for target in targets if isinstance(target, ast.Name)]
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            return [(name, value, True)]
        case ast.AugAssign(target=ast.Name(id=name), value=value):
            return [(name, value, False)]
        case ast.ImportFrom(names=names):
            return [(one.asname or one.name, ast.Name(one.name), False) for one in names if one.name != "*"]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))) as call):
            return [(name, call, False)]
    return []
