"""What a JavaScript or TypeScript module plainly exports.

A name stands for its value if it is declared once and never changed, and a call of the module's own function for
what that returns. Anything else is computed, and keeps only the literals that stand in it.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from ascribe_hooks.formats.literals.tokens import GROUP, MARK, STRING, WORD, Token, tokenise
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
from ascribe_hooks.model.errors import Unreadable

Tokens = Sequence[Token]

_DECLARING = ("const", "let", "var")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_MOST_VALUES = 200_000  # with every name expanded


def read_expression(data: bytes) -> Literals:
    return Literals(_Module(data, []).value(tokenise(data)))


def read_module(data: bytes) -> Literals:
    tokens = tokenise(data)
    module = _Module(data, tokens)
    exports = [module.value(expression)._replace(key=name) for name, expression in _exports(tokens)]
    calls = Value(LIST, children=[*module.method_calls()], key=CALLS)
    return Literals(Value(MAP, children=[*exports, calls]), sorted(set(_imports(tokens))))


def _texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def _runs(tokens: Tokens) -> Iterator[Tokens]:
    """These tokens, and those inside each group at any depth."""
    yield tokens
    for token in tokens:
        if token.inside:
            yield from _runs(token.inside)


def _split(tokens: Tokens, separator: str) -> list[Tokens]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _statements(tokens: Tokens) -> Iterator[Tokens]:
    """A statement ends at a `;`, or where a line starts with a word and the line before is complete."""
    for part in _split(tokens, ";"):
        start = 0
        for at in range(1, len(part)):
            token, last = part[at], part[at - 1]
            is_continued = last.kind == MARK or last.text in ("export", "default") or token.text in ("as", "satisfies")
            if token.starts_line and token.kind == WORD and not is_continued:
                yield part[start:at]
                start = at
        yield part[start:]


def _declaration(statement: Tokens) -> tuple[str, Tokens] | None:
    """The name that a statement declares, and its value."""
    statement = list(dropwhile(lambda token: token.text in ("export", "default", "async"), statement))
    words = _texts(statement)
    if len(words) < 3 or statement[1].kind != WORD:
        return None
    if words[0] == "function":
        return words[1], statement
    if words[0] in _DECLARING and "=" in words:
        return words[1], statement[words.index("=") + 1 :]
    return None


def _exports(tokens: Tokens) -> Iterator[tuple[str, Tokens]]:
    for statement in _statements(tokens):
        words = _texts(statement[:6])
        if words[:2] == ["export", "default"]:
            yield "default", statement[2:]
        elif words[:4] == ["module", ".", "exports", "="]:
            yield "default", statement[4:]
        elif words[:4] == ["module", ".", "exports", "."] and words[5:] == ["="]:
            yield words[4], statement[6:]
        elif words[0] == "export" and (declared := _declaration(statement)):
            yield declared
        elif words == ["export", "{"]:
            yield from ((names[-1].text, names[:1]) for names in _split(statement[1].inside, ","))


def _imports(tokens: Tokens) -> Iterator[str]:
    for run in _runs(tokens):
        for word, token in itertools.pairwise(run):
            source = token.inside[0] if token.text == "(" and token.inside else token
            if word.text in ("from", "import", "require") and source.kind == STRING:
                yield source.text[1:-1]


def _unquoted(written: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t", "\n": ""}.get(escape[2], escape[2])

    return _ESCAPE.sub(character, written[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _bare(tokens: Tokens) -> Tokens:
    """An expression without what doesn't change its value: `await`, `as const`, `.filter(Boolean)`."""
    if len(tokens) > 1 and tokens[0].text in ("await", "async", "new"):
        tokens = tokens[1:]
    words = _texts(tokens)
    for at, word in enumerate(words):
        if word == "=>":
            break
        if at and word in ("as", "satisfies"):
            return tokens[:at]
    if words == ["[", ".", "filter", "("] and _texts(tokens[-1].inside) == ["Boolean"]:
        return tokens[:1]
    return tokens


def _function_body(tokens: Tokens) -> Tokens | None:
    words = _texts(tokens)
    if words[:1] == ["function"]:
        return tokens[-1:]
    if "=>" in words and (words[0] == "(" or words[1] == "=>") and "?" not in words[: words.index("=>")]:
        return tokens[words.index("=>") + 1 :]
    return None


class _Module:
    def __init__(self, data: bytes, tokens: Tokens) -> None:
        self._data, self._tokens = data, tokens
        self._declared: dict[str, list[Tokens]] = {}
        self._changed: set[str] = set()
        self._expanding: set[str] = set()
        self._values_left = _MOST_VALUES
        for run in _runs(tokens):
            for statement in _statements(run):
                self._note(statement)

    def _note(self, statement: Tokens) -> None:
        words = _texts(statement)
        if declared := _declaration(statement):
            self._declared.setdefault(declared[0], []).append(declared[1])
        elif words[1:2] in (["="], ["+="]) or words[1:3] == [".", "push"]:
            self._changed.add(words[0])

    def method_calls(self) -> Iterator[Value]:
        for run in _runs(self._tokens):
            for statement in _statements(run):
                if _texts(statement)[1::2] == [".", "("]:
                    yield Value(CALL, statement[2].text, self._items(statement[3].inside))

    def value(self, tokens: Tokens) -> Value:
        self._values_left -= len(tokens) + 1
        if self._values_left < 0:
            raise Unreadable("expands to too many values")
        tokens = _bare(tokens)
        if len(tokens) == 1:
            return self._single(tokens[0])
        if (body := _function_body(tokens)) is not None:
            return self._returned(body)
        callee = tokens[:-1]
        if callee and tokens[-1].text == "(" and all(token.kind == WORD or token.text == "." for token in callee):
            return self._call("".join(_texts(callee)), tokens[-1].inside)
        return self._computed(tokens)

    def _computed(self, tokens: Tokens) -> Value:
        parts = [self.value([token]) for token in tokens if token.kind in (STRING, GROUP)]
        return Value(COMPUTED, children=parts)

    def _single(self, token: Token) -> Value:
        if token.kind == STRING:
            return text_value(_unquoted(token.text), self._data, token.start, token.end)
        if token.text == "{":
            return Value(MAP, children=[entry for part in _split(token.inside, ",") for entry in self._entries(part)])
        if token.text == "[":
            return Value(LIST, children=self._items(token.inside))
        if token.text == "(":
            items = self._items(token.inside)
            return items[0] if len(items) == 1 else Value(COMPUTED, children=items)
        if token.text in ("true", "false", "null", "undefined") or token.text.isdigit():
            return Value(SCALAR, token.text.replace("undefined", "null"))
        return self._named(token.text) if token.kind == WORD else UNKNOWN

    def _named(self, name: str) -> Value:
        declared = self._declared.get(name, [])
        if len(declared) != 1 or name in self._expanding:
            return Value(COMPUTED, name)
        self._expanding.add(name)
        value = self.value(declared[0])
        self._expanding.remove(name)
        return Value(COMPUTED, name, [value]) if name in self._changed else value

    def _call(self, name: str, arguments: Tokens) -> Value:
        if name == "require.resolve":
            return self.value(arguments)
        declared = self._declared.get(name, [])
        if len(declared) == 1 and _function_body(_bare(declared[0])) is not None:
            returned = self._named(name)
            # What it is given may end up anywhere in what it returns.
            return Value(CALL, name, [*self._items(arguments), returned]) if arguments else returned
        return Value(CALL, name, self._items(arguments))

    def _returned(self, body: Tokens) -> Value:
        if _texts(body) != ["{"]:
            return self.value(body)
        if "return" not in _texts(body[0].inside):
            return Value(SCALAR, "null")
        results = [self.value(line[1:]) for line in _statements(body[0].inside) if line[0].text == "return"]
        return results[0] if len(results) == 1 else Value(COMPUTED, children=results)

    def _items(self, tokens: Tokens) -> list[Value]:
        items: list[Value] = []
        for part in _split(tokens, ","):
            if part[0].text != "...":
                items.append(self.value(part))
            elif (spread := self.value(part[1:])).kind == LIST:
                items += spread.children
            else:
                items.append(Value(COMPUTED, children=[spread]))
        return items

    def _entries(self, part: Tokens) -> Sequence[Value]:
        first = part[0]
        if first.text == "...":
            spread = self.value(part[1:])
            return spread.children if spread.kind == MAP else [Value(COMPUTED, children=[spread], key=SPREAD)]
        if first.text == "async" and len(part) > 2 and part[1].kind == WORD:
            return self._entries(part[1:])
        key = _unquoted(first.text) if first.kind == STRING else first.text
        if first.kind == GROUP:
            key = SPREAD
        if len(part) == 1:
            return [self._single(first)._replace(key=key)]
        value = self.value(part[2:]) if part[1].text == ":" else UNKNOWN
        return [value._replace(key=key)]
