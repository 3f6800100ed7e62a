"""Turns an Ascribe page into its sections, includes and leaf blocks."""

import re
from itertools import accumulate
from typing import Any

from markdown_it.token import Token

from ascribe_hooks.layouts.ascribe.directives import Directive, parser
from ascribe_hooks.layouts.ascribe.source import Include, Leaf, Section, Source, collapse
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import BOM, decode, split_lines

_CONTAINER_MARKS = re.compile(r"(?:[ \t]*+(?:>|[-+*](?=[ \t])|[0-9]{1,9}[.)](?=[ \t])))*+")
_LEAF_TOKENS = ("paragraph_open", "heading_open", "fence", "code_block", "html_block", "table_open")
_INLINE_MARKUP = re.compile(r"[\n\\`*_\[<&]")
_LONGEST_PARSED_TITLE = 2000  # the inline parser takes minutes over a megabyte of brackets
_WITHOUT_HEADING = re.compile(r'(?:^|,)\s*heading\s*=\s*"?false\b')


def read_source(data: bytes, widgets: str) -> Source:
    try:
        lines = split_lines(decode(data))
    except Unreadable:
        return Source()
    return _Reading(data, lines, widgets).source()


class _Parent:
    """A page, list item, quote, container or arm: sections end when it does."""

    def __init__(self, directive: str = "") -> None:
        self.directive = directive  # empty for CommonMark's own
        self.open_sections: list[int] = []


class _Reading:
    def __init__(self, data: bytes, lines: list[str], widgets: str) -> None:
        self.data, self.lines, self.parser = data, lines, parser(widgets)
        self.sections: list[Section] = []
        self.includes: list[tuple[int, Directive]] = []
        self.leaves: list[Leaf] = []
        self.raw_lines: list[tuple[int, int]] = []
        self.parents = [_Parent()]
        self.binding = False  # only heading-bound directives have followed the last heading
        self.definitions: dict[str, Any] = {}

    def source(self) -> Source:
        lines = self.lines
        closing = lines.index("---", 1) if lines[0] == "---" and "---" in lines[1:] else 0
        skipped = closing + 1 if closing > 1 else 0
        tokens: list[Token] = []
        markdown = "\n" * skipped + "\n".join(lines[skipped:]).replace("\0", "\ufffd")
        self.parser.block.parse(markdown, self.parser, self.definitions, tokens)
        ends = []
        for index, token in enumerate(tokens):
            first, last = (token.map[0] + 1, token.map[1]) if token.map else (0, 0)
            if token.type == "directive":
                self._directive(token.meta["directive"], first, last)
            elif token.type in ("list_item_open", "blockquote_open"):
                self.parents.append(_Parent())
                ends.append(last)
                self.binding = False
            elif token.type in ("list_item_close", "blockquote_close"):
                self._close_to(self._enclosing(""), ends.pop())
            elif token.type in (*_LEAF_TOKENS, "hr"):
                self.binding = False
                if token.type != "hr":
                    self._leaf(first, last, token.level > 0)
                if token.type == "heading_open":
                    self._heading(int(token.tag[1]), tokens[index + 1].content, first)
        self._close_to(0, len(lines))
        return Source(self.sections, self._located_includes(), self.leaves, self.raw_lines)

    def _enclosing(self, directive: str) -> int:
        """The depth of the nearest such container, looking no further out than a list item or quote."""
        depth = len(self.parents) - 1
        while self.parents[depth].directive not in (directive, ""):
            depth -= 1
        return depth

    def _close_to(self, depth: int, last_line: int) -> None:
        for parent in self.parents[depth:]:
            for index in parent.open_sections:
                self.sections[index] = self.sections[index]._replace(last_line=last_line)
        del self.parents[depth:]
        self.binding = False

    def _heading(self, level: int, content: str, line: int) -> None:
        siblings = self.parents[-1].open_sections
        while siblings and self.sections[siblings[-1]].level >= level:
            index = siblings.pop()
            self.sections[index] = self.sections[index]._replace(last_line=line - 1)
        siblings.append(len(self.sections))
        self.sections.append(Section(level, self._title_parts(content), line, line))
        self.binding = True

    def _title_parts(self, content: str) -> list[tuple[str, bool]]:
        if len(content) > _LONGEST_PARSED_TITLE or not _INLINE_MARKUP.search(content):
            return [(content, True)]
        inline: list[Token] = []
        self.parser.inline.parse(content, self.parser, self.definitions, inline)
        return [
            ("\n" if token.type.endswith("break") else token.content, token.type == "text")
            for token in inline
            if token.type in ("text", "text_special", "code_inline", "softbreak", "hardbreak")
        ]

    def _directive(self, directive: Directive, first: int, last: int) -> None:
        name = directive.name
        if name == "memo":
            if directive.opens:
                self.raw_lines.append((first, last))
        elif name == "end":
            if self.parents[-1].directive:
                self._close_to(len(self.parents) - 1, first - 1)
        elif directive.opens:
            if directive.traits.groupable and self.parents[depth := self._enclosing(name)].directive:
                self._close_to(depth, first - 1)
            self.parents.append(_Parent(name))
            self.binding = False
        else:
            self._leaf(first, last, nested=True)
            if name == "include" and directive.primary:
                self.includes.append((first, directive))
            elif name == "term" and self.binding:
                self.sections[-1] = self.sections[-1]._replace(is_term=True)
            elif name == "id" and self.binding and directive.primary and not self.sections[-1].own_id:
                self.sections[-1] = self.sections[-1]._replace(own_id=_token(directive.primary))
        self.binding &= directive.traits.heading

    def _leaf(self, first: int, last: int, nested: bool) -> None:
        opening, *later = self.lines[first - 1 : last]
        if nested and (marks := _CONTAINER_MARKS.match(opening)):
            opening = opening[marks.end() :]
        self.leaves.append(Leaf(first, last, collapse(" ".join([opening, *(line.lstrip(" \t>") for line in later)]))))

    def _located_includes(self) -> list[Include]:
        if not self.includes:
            return []
        bom = len(BOM) if self.data.startswith(BOM) else 0
        starts = [*accumulate(map(len, self.data[bom:].splitlines(keepends=True)), initial=bom)]
        located = []
        for line, directive in self.includes:
            text, written = self.lines[line - 1], _token(directive.primary)
            if (column := text.rfind(directive.primary)) >= 0:
                start = starts[line - 1] + len(text[:column].encode())
                reference = Reference("include", written, line, column + 1, start, start + len(written.encode()))
                located.append(Include(reference, not _WITHOUT_HEADING.search(directive.attributes)))
        return located


def _token(primary: str) -> str:
    """An identifier ends at the first blank."""
    return re.split("[ \t]", primary, maxsplit=1)[0]
