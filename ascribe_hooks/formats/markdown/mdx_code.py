"""What a piece of JavaScript in an MDX page refers to."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.draft import CUT
from ascribe_hooks.formats.markdown.places import Place, Span
from ascribe_hooks.formats.script_trees import descendants, field, is_plain_string, parse, parts
from ascribe_hooks.model.errors import Unreadable

# Webpack's loaders come before a path, and Vite's query after it.
_MODULE_PATH = re.compile(rb"(?:[^!\n]*+!)*+((?:\.\.?|@site|[~@])?/[^?\n]++)")


class Code:
    """An `{expression}`, or some imports and exports. It is parsed only when something is asked of it."""

    def __init__(self, data: bytes, start: int, end: int) -> None:
        self._data, self.start, self.end = data, start, end
        self._frame = (b"<a b=", b"/>") if data.startswith(b"{", start) else (b"", b"")
        self._shift = start - len(self._frame[0])

    @cached_property
    def _top(self) -> Node | None:
        """The program, or the braces."""
        opening, closing = self._frame
        try:
            program = parse(opening + self._data[self.start : self.end].replace(CUT, b" ") + closing)
        except Unreadable:
            return None
        if not opening:
            return program
        braces = next((node for node in descendants(program) if node.type == "jsx_expression"), None)
        return braces if braces and self._span(braces) == (self.start, self.end) else None

    @property
    def is_valid(self) -> bool:
        return self._top is not None

    @property
    def is_comment(self) -> bool:
        return self._holds(b"/*") and self._top is not None and not parts(self._top)

    def _holds(self, text: bytes) -> bool:
        return self._data.find(text, self.start, self.end) >= 0

    def _span(self, node: Node) -> Span:
        return node.start_byte + self._shift, node.end_byte + self._shift

    def _written(self, node: Node) -> bytes:
        return self._data[slice(*self._span(node))]

    def _string(self, nodes: list[Node]) -> Span | None:
        """The span, with its quotes, of a lone string that is written just as it reads."""
        is_plain = len(nodes) == 1 and is_plain_string(nodes[0]) and b"\\" not in self._written(nodes[0])
        return self._span(nodes[0]) if is_plain else None

    def _argument(self, node: Node, function: bytes) -> Span | None:
        is_call = node.type == "call_expression" and self._written(field(node, "function")) == function
        return self._string(parts(field(node, "arguments"))) if is_call else None

    def _module(self, string: Span | None, kind: str, form: str) -> Iterator[Place]:
        if string and (path := _MODULE_PATH.match(self._data, string[0] + 1, string[1] - 1)):
            yield Place(*path.span(1), kind, form, chr(self._data[string[0]]).strip("`"))

    def string(self) -> Span | None:
        return self._string(parts(self._top)) if self._top else None

    def base_url(self) -> Place | None:
        for call in parts(self._top) if self._top else ():
            if string := self._argument(call, b"useBaseUrl"):
                return Place(
                    string[0] + 1, string[1] - 1, "link", forms.BASE_URL, chr(self._data[string[0]]).strip("`")
                )
        return None

    def requires(self) -> Iterator[Place]:
        for node in descendants(self._top) if self._holds(b"require") and self._top else ():
            yield from self._module(self._argument(node, b"require"), "link", forms.REQUIRE)

    def imports(self) -> Iterator[tuple[Place, list[bytes]]]:
        """Each module, with the names that it brings."""
        for statement in parts(self._top) if self._top else ():
            if source := statement.child_by_field_name("source"):
                names = (node for node in descendants(statement) if node.type == "identifier")
                kept = [
                    self._written(name) for name in names if not (name.next_sibling and name.next_sibling.type == "as")
                ]
                yield from ((place, kept) for place in self._module(self._string([source]), "include", forms.IMPORT))
