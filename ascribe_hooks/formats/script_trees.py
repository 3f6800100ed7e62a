"""JavaScript and TypeScript as tree-sitter's trees."""

from collections.abc import Iterator
from functools import cache

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from ascribe_hooks.model.errors import Unreadable

_GRAMMARS = {"javascript": tree_sitter_javascript.language, "typescript": tree_sitter_typescript.language_typescript}
_CHUNK_BYTES = 256
_MOST_READINGS = 16  # a line of `/[/[/[` is read again from each slash


@cache
def _language(name: str) -> Language:
    return Language(_GRAMMARS[name]())


def parse(code: bytes, language: str = "javascript") -> Node:
    """Only valid code has a tree. The parser is stopped at an error, since recovering is slow and is a guess."""
    chunks_left, reached = _MOST_READINGS * (len(code) // _CHUNK_BYTES + 1), 0

    def read(offset: int, _point: object) -> bytes:
        nonlocal chunks_left
        chunks_left -= 1
        return code[offset : offset + _CHUNK_BYTES]

    def should_stop(offset: int, has_error: bool) -> bool:
        nonlocal reached
        reached = offset
        return has_error or chunks_left < 0

    try:
        root = Parser(_language(language)).parse(read, progress_callback=should_stop).root_node
        if not root.has_error:
            return root
        reached = max(node.start_byte for node in descendants(root) if node.has_error)
    except ValueError:  # it was stopped
        pass
    line = code.count(b"\n", 0, reached) + 1
    raise Unreadable(f"can't be parsed (near line {line})")


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def descendants(top: Node) -> Iterator[Node]:
    """In the order of the text."""
    pending = [top]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def field(node: Node, name: str) -> Node:
    """A part that the grammar requires."""
    found = node.child_by_field_name(name)
    assert found, f"a {node.type} has a {name}"
    return found


def is_plain_string(node: Node) -> bool:
    return node.type in ("string", "template_string") and all(
        part.type != "template_substitution" for part in node.named_children
    )
