"""The entries of the folder trees that a page draws, with box-drawing characters or by indentation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ascribe_hooks.formats.markdown.code import Code, code_in
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import Locator, with_line_feeds

KIND = "tree-entry"
_PLAIN_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "tree", "none", "bash", "sh", "shell", "console")
_LINE = re.compile(
    r"[ \t\xa0│┃|]*?(?P<branch>[├└┣┗╰][─━-]*+┬?|[|`+\\]--++)?[ \t\xa0]*+(?:[📁📂📄]\s*+)?"
    r"(?![`+\\]--)(?P<name>[^\s#│┃|├└┣┗╰][^\s#]*+)(?P<rest>.*)"
)
_COMMENT = re.compile(r"\s*+\Z|\s++(?:#|//|--? |[—–←→(]|<-|->)|\s\s")
_LONGEST_LINE, _DEEPEST = 500, 40


class _Line(NamedTuple):
    name: str
    start: int
    column: int
    has_branch: bool
    is_bare: bool  # only a comment follows the name


def read_trees(data: bytes) -> list[list[Reference]]:
    """Each tree's entries. An entry's form is the names above it, joined by NUL, from the tree's title on."""
    data = with_line_feeds(data)
    may_have_one = re.search(rb"(?m)\xe2\x94|\xe2\x95|[|`+\\]--+ \S|^[ \t]*+[\w./-]*/(?:\s|$)", data)
    blocks = [code for code in code_in(data) if code.language is not None] if may_have_one else []
    positions = Locator(data)
    return [
        [
            Reference(
                KIND, line.name, *positions.at(line.start), line.start, line.start + len(line.name.encode()), form=above
            )
            for line, above in tree
        ]
        for block in blocks
        for tree in _trees(_lines_of_a_drawing(data, block))
        if tree
    ]


def _lines_of_a_drawing(data: bytes, block: Code) -> list[_Line]:
    lines, start = [], block.start
    for raw in data[block.start : block.end].split(b"\n"):
        text = raw.decode(errors="replace").rstrip("\r")
        if len(text) <= _LONGEST_LINE and (line := _LINE.fullmatch(text)) and line["name"] != "//":
            column, is_bare = line.start("name"), _COMMENT.match(line["rest"]) is not None
            at = start + len(text[:column].encode())
            lines.append(_Line(line["name"].removesuffix(":"), at, column, bool(line["branch"]), is_bare))
        start += len(raw) + 1
    if any(line.has_branch for line in lines):
        # A comment may go on below its entry.
        margin = min(line.column for line in lines)
        return [line for line in lines if line.has_branch or line.column == margin or line.name.endswith("/")]
    return lines if block.language in _PLAIN_LANGUAGES and all(line.is_bare for line in lines) else []


def _trees(lines: list[_Line]) -> Iterator[list[tuple[_Line, str]]]:
    """A title is no entry: it is a path like any other, or the project's name."""
    tree: list[tuple[_Line, str]] = []
    above: list[_Line] = []
    for line in lines:
        while above and above[-1].column >= line.column:
            above.pop()
        if not (above or line.has_branch):
            yield tree
            tree = []
            above = [line if line.is_bare and line.name not in (".", "./", "/") else line._replace(name="")]
            continue
        names = [one.name for one in above] if above and not above[0].has_branch else ["", *(one.name for one in above)]
        is_in_a_folder = line.has_branch or above[-1].name.endswith("/") or not above[-1].name
        is_whole_path = "/" in line.name.rstrip("/") and not any(names)
        if is_in_a_folder and not is_whole_path and len(above) < _DEEPEST:
            tree.append((line, "\0".join(name.rstrip("/") for name in names)))
        above.append(line)
    yield tree
