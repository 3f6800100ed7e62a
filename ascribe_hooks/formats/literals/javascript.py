"""What a JavaScript or TypeScript module plainly exports.

A name stands for its value if it is declared once, and a call of the module's own function for what that returns.
Anything else is computed, as is whatever the code changes later, and keeps only the literals that stand in it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ascribe_hooks.formats.literals.value import (
    CALL,
    CALLS,
    COMPUTED,
    LIST,
    MAP,
    SCALAR,
    SPREAD,
    UNKNOWN,
    Literals,
    Value,
    text_value,
)
from ascribe_hooks.formats.script_trees import descendants, field, is_plain_string, parse, parts
from ascribe_hooks.model.errors import Unreadable

_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_MOST_VALUES = 400_000  # with every name expanded
_BYTES_TO_A_VALUE = 64
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
_WRAPPERS = (
    "parenthesized_expression",
    "await_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
)
_CHANGING_METHODS = ("push", "unshift", "splice", "pop", "shift")
_BUILDING_METHODS = ("map", "flatMap", "join", "replace")
_EXPORTS = "module.exports"


def read_json(data: bytes) -> Literals:
    """Read as JavaScript, which gives spans and allows the comments of a `tsconfig.json`."""
    listed = parts(parts(parse(b"[" + data + b"\n]"))[0])[0]
    return Literals(next(iter(_Module(data, shift=1).items(listed)), UNKNOWN))


def read_module(data: bytes, language: str) -> Literals:
    program, module = parse(data, language), _Module(data)
    module.take_stock(program)
    exports = [value._replace(key=name) for line in parts(program) for name, value in module.exports(line)]
    calls = [Value(CALL, method, module.items(arguments)) for method, arguments in module.method_calls]
    return Literals(Value(MAP, children=[*exports, Value(LIST, children=calls, key=CALLS)]), sorted(module.imports))


def _unquoted(written: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t", "\n": ""}.get(escape[2], escape[2])

    return _ESCAPE.sub(character, written[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _changed(value: Value, keys: Sequence[str]) -> Value:
    """A value, once code has changed what lies under a chain of its keys."""
    if keys and value.kind == MAP and keys[0] != SPREAD:
        others = [entry for entry in value.children if entry.key != keys[0]]
        return value._replace(children=[*others, _changed(value.at(keys[0]), keys[1:])._replace(key=keys[0])])
    if keys and value.kind == CALL:
        return value._replace(children=[_changed(given, keys) for given in value.children])
    return value if value.kind == COMPUTED else Value(COMPUTED, children=[value])


class _Module:
    def __init__(self, data: bytes, shift: int = 0) -> None:
        self._data, self._shift = data, shift  # the bytes that the parser got before the data
        self.imports: set[str] = set()
        self.method_calls: list[tuple[str, Node]] = []
        self._declared: dict[str, list[Node]] = defaultdict(list)
        self._changes: dict[str, list[Sequence[str]]] = defaultdict(list)
        self._pieces: set[int] = set()  # where the strings start that others are built from
        self._expanding: set[str] = set()
        self._values_left = _MOST_VALUES

    def _written(self, node: Node | None) -> str:
        return self._data[node.start_byte - self._shift : node.end_byte - self._shift].decode() if node else ""

    def _key(self, node: Node) -> str:
        if is_plain_string(node):
            return _unquoted(self._written(node))
        return self._written(node) if node.type.endswith(("identifier", "number")) else SPREAD

    def _chain(self, node: Node) -> list[str]:
        """`a.b['c']` as its names. One that isn't plainly there is `SPREAD`."""
        if node.type in _WRAPPERS:
            return self._chain(parts(node)[0])
        if node.type not in ("member_expression", "subscript_expression"):
            return [self._key(node)]
        last = parts(node)[-1]
        names = [*self._chain(field(node, "object")), SPREAD if last.type == "identifier" else self._key(last)]
        return [_EXPORTS] if names == _EXPORTS.split(".") else names

    # What the module does with its names

    def take_stock(self, program: Node) -> None:
        pieces: list[Node] = []
        for node in descendants(program):
            match node.type:
                case "function_declaration":
                    self._declared[self._written(field(node, "name"))].append(node)
                case "variable_declarator" if given := node.child_by_field_name("value"):
                    self._declared[self._written(field(node, "name"))].append(given)
                case "assignment_expression" if self._chain(field(node, "left")) == [_EXPORTS]:
                    self._declared[_EXPORTS].append(field(node, "right"))
                case "assignment_expression" | "augmented_assignment_expression":
                    self._note_change(field(node, "left"))
                case "unary_expression" if field(node, "operator").type == "delete":
                    self._note_change(field(node, "argument"))
                case "import_statement" | "export_statement" if source := node.child_by_field_name("source"):
                    self.imports.add(self._key(source))
                case "expression_statement" if (call := parts(node)[0]).type == "call_expression":
                    self._note_statement(self._chain(field(call, "function")), field(call, "arguments"))
                case "call_expression":
                    pieces += self._note_call(field(node, "function"), parts(field(node, "arguments")))
                case "binary_expression" if field(node, "operator").type == "+":
                    pieces += parts(node)
                case "template_substitution":
                    pieces += parts(node)
        self._pieces = {
            text.start for piece in pieces if piece.type != "binary_expression" for text in self.value(piece).items()
        }

    def _note_change(self, changed: Node) -> None:
        name, *keys = self._chain(changed)
        self._changes[name].append(keys)

    def _note_statement(self, callee: Sequence[str], arguments: Node) -> None:
        if len(callee) == 1 or callee == ["Object", "assign"]:  # called only for what it does to its argument
            for given in parts(arguments)[:1]:
                self._note_change(given)
        elif len(callee) == 2:
            self.method_calls.append((callee[1], arguments))

    def _note_call(self, callee: Node, arguments: Sequence[Node]) -> Sequence[Node]:
        """Gives what the call builds strings from."""
        if callee.type in ("import", "identifier") and self._written(callee) in ("import", "require"):
            self.imports.update(map(self._key, arguments))
        method = self._written(callee.child_by_field_name("property"))
        if method in _CHANGING_METHODS:
            self._note_change(field(callee, "object"))
        return [field(callee, "object"), *arguments[:1]] if method in _BUILDING_METHODS else []

    def exports(self, statement: Node) -> Iterator[tuple[str, Value]]:
        if statement.type == "expression_statement" and (line := parts(statement)[0]).type == "assignment_expression":
            name, *keys = self._chain(field(line, "left"))
            if name == _EXPORTS:
                yield (keys[0], self.value(field(line, "right"))) if keys else ("default", self._named(name))
        elif statement.type == "export_statement" and any(word.type == "default" for word in statement.children):
            yield "default", self.value(parts(statement)[-1])
        elif statement.type == "export_statement":
            for node in (node for part in parts(statement) for node in (part, *parts(part))):
                if node.type in ("function_declaration", "variable_declarator", "export_specifier"):
                    name = self._written(field(node, "name"))
                    yield self._written(node.child_by_field_name("alias")) or name, self._named(name)

    # Values

    def value(self, node: Node) -> Value:
        self._spend(1)
        match node.type:
            case "string" | "template_string" if is_plain_string(node):
                start, end = node.start_byte - self._shift, node.end_byte - self._shift
                self._spend((end - start) // _BYTES_TO_A_VALUE)
                text = text_value(self._key(node), self._data, start, end)
                return text._replace(start=0, end=0) if text.start in self._pieces else text
            case "object":
                return self._holder(MAP, node, [entry for part in parts(node) for entry in self._entries(part)])
            case "array":
                return self._holder(LIST, node, self.items(node))
            case "true" | "false" | "null" | "undefined" | "number":
                return Value(SCALAR, self._written(node).replace("undefined", "null"))
            case "identifier" | "shorthand_property_identifier":
                return self._named(self._written(node))
            case "call_expression" | "new_expression" if arguments := node.child_by_field_name("arguments"):
                return self._call(parts(node)[0], arguments)
            case kind if kind in _WRAPPERS:
                return self.value(parts(node)[0])
            case kind if kind in _FUNCTIONS:
                return self._returned(field(node, "body"))
        # A loop, since a long sum is as deep as it is long.
        literals, pending = [], parts(node)[::-1]
        while pending:
            if (part := pending.pop()).type == "binary_expression":
                pending += parts(part)[::-1]
            elif not part.type.endswith(("identifier", "string_fragment", "substitution")):
                literals.append(self.value(part))
        return Value(COMPUTED, children=literals)

    def _holder(self, kind: str, node: Node, children: Sequence[Value]) -> Value:
        inside = node.start_byte - self._shift + 1
        return Value(kind, "", children, start=inside, end=inside)

    def _item(self, part: Node, value: Value, key: str = "") -> Value:
        return value._replace(key=key, whole=(part.start_byte - self._shift, part.end_byte - self._shift))

    def _spend(self, values: int) -> None:
        self._values_left -= values
        if self._values_left < 0:
            raise Unreadable(f"expands to more than the limit of {_MOST_VALUES:,} values")

    def _named(self, name: str) -> Value:
        if len(self._declared[name]) != 1 or name in self._expanding:
            return Value(COMPUTED, name)
        self._expanding.add(name)
        value = self.value(self._declared[name][0])
        self._expanding.remove(name)
        for keys in self._changes[name]:
            self._spend(len(value.children) + 1)
            value = _changed(value, keys)
        return value

    def _call(self, callee: Node, arguments: Node) -> Value:
        name, given = ".".join(self._chain(callee)), self.items(arguments)
        if name == "require.resolve" and given:
            return given[0]
        if name.endswith(".filter") and self._written(arguments) == "(Boolean)":
            return self.value(parts(callee)[0])
        if SPREAD in name:
            return Value(COMPUTED, children=[self.value(callee), *given])
        if len(declared := self._declared[name]) == 1 and declared[0].type in _FUNCTIONS:
            # What it is given may end up anywhere in what it returns.
            return Value(CALL, name, [*given, self._named(name)]) if given else self._named(name)
        return Value(CALL, name, given)

    def _returned(self, body: Node) -> Value:
        if body.type != "statement_block":
            return self.value(body)
        self._spend(body.named_child_count)
        returns = (line for line in parts(body) if line.type == "return_statement")
        results = [self.value(result) for line in returns for result in parts(line)] or [Value(SCALAR, "null")]
        return results[0] if len(results) == 1 else Value(COMPUTED, children=results)

    def items(self, listed: Node) -> list[Value]:
        items: list[Value] = []
        for part in parts(listed):
            if part.type != "spread_element":
                items.append(self._item(part, self.value(part)))
            elif (spread := self.value(parts(part)[0])).kind == LIST:
                items += spread.children
            else:
                items.append(self._item(part, Value(COMPUTED, children=[spread])))
        return items

    def _entries(self, part: Node) -> Sequence[Value]:
        if part.type == "spread_element":
            spread = self.value(parts(part)[0])
            return spread.children if spread.kind == MAP else [Value(COMPUTED, children=[spread], key=SPREAD)]
        if part.type == "pair":
            return [self._item(part, self.value(field(part, "value")), self._key(field(part, "key")))]
        if part.type == "method_definition":
            return [self._item(part, UNKNOWN, self._key(field(part, "name")))]
        return [self._item(part, self.value(part), self._key(part))]
