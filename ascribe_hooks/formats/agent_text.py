"""What an agent's file names outside its links: `@path` imports, and Serena's `mem:name`."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.markdown.code import code_in
from ascribe_hooks.formats.markdown.places import Place, Span, Spans, references_found
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import page_parts

# An import opens a word, perhaps inside brackets, quotes or emphasis. A space in its path is escaped.
_IMPORT = re.compile(rb"""@(?<![^\s(\[*_"'>|\xbf]@)((?:[\w./~+#@\x80-\xff-]|\\ )++)""")
_MEMORY = re.compile(rb" ?mem:([^`\r\n]*[^`\s]) ?")
_NOT_IN_A_PATH = re.compile(r"[^\w ./~+#@\\\u0300-\u036f-]")  # punctuation beyond ASCII
_LONGEST = 1000


def read_names(data: bytes) -> list[Reference]:
    return references_found(data, lambda text: _places(text, page_parts(text)[1]))


def _places(data: bytes, body: int) -> Iterator[Place]:
    imports = list(_imports(data, body))
    if not imports and b"mem:" not in data:
        return
    pieces = code_in(data)
    code = Spans((piece.start, piece.end) for piece in pieces)
    comments = Spans(_comments(data, body, code))
    for start, end in imports:
        if start not in code and start not in comments:
            yield Place(start, end, "import")
    for start, end, language in pieces:
        if language is None and end - start <= _LONGEST and (memory := _MEMORY.fullmatch(data, start, end)):
            yield Place(*memory.span(1), "memory")


def _imports(data: bytes, body: int) -> Iterator[Span]:
    for found in _IMPORT.finditer(data, body):
        path = _NOT_IN_A_PATH.split(found[1].decode(), maxsplit=1)[0].rstrip("._#")
        is_versioned_package = "@" in path and "/@" not in path
        is_pattern = (
            path.endswith("/")
            and data.startswith(b"*", found.end())
            and data[found.start() - 1 : found.start()] != b"*"
        )
        if path and len(path) <= _LONGEST and not (is_versioned_package or is_pattern):
            yield found.start(1), found.start(1) + len(path.encode())


def _comments(data: bytes, position: int, code: Spans) -> Iterator[Span]:
    while (start := data.find(b"<!--", position)) >= 0:
        if start in code:
            position = start + 1
        elif (position := data.find(b"-->", start)) >= 0:
            yield start, position
        else:
            return
