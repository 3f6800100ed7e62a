"""Ascribe's directives, as a block rule for markdown-it-py."""

import json
import re
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

_LINE = re.compile(
    r"""@(?P<name>[a-z][a-z0-9-]*+)[ \t]*+(?:\{(?P<attributes>(?:"(?:\\.|[^"\\])*+"|[^"}])*+)\})?[ \t]*+"""
    r"(?:(?P<colon>:)[ \t]*+(?P<primary>.*))?"
)
_TITLE = re.compile(r"\.[^\s.]")
_CODE_INDENT = 4


class Traits(NamedTuple):
    groupable: bool = False
    text: bool = False  # its primary runs on like a paragraph
    heading: bool = False  # at the top of a section, it binds the heading
    title: bool = False


_BUILT_IN = {
    **dict.fromkeys(("include", "steps", "snippet", "end"), Traits()),
    **dict.fromkeys(("id", "term", "available", "intended", "memo", "operation"), Traits(heading=True)),
    "summary": Traits(text=True, heading=True),
    "note": Traits(text=True, title=True),
    "details": Traits(title=True),
    "variant": Traits(groupable=True, title=True),
}


class Directive(NamedTuple):
    name: str
    traits: Traits
    attributes: str
    primary: str
    opens: bool


@cache
def parser(widgets: str) -> MarkdownIt:
    known = {name: Traits(**traits) for name, traits in json.loads(widgets).items()} | _BUILT_IN
    markdown = MarkdownIt("commonmark", {"maxNesting": 60}).enable("table").disable("text_join")
    interrupted = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.before("table", "directive", _DirectiveRule(known), {"alt": interrupted})
    return markdown


def _text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip(" \t")


class _DirectiveRule:
    def __init__(self, known: dict[str, Traits]) -> None:
        self._known = known

    def _directive_at(self, state: StateBlock, line: int) -> Directive | None:
        if state.sCount[line] - state.blkIndent >= _CODE_INDENT:
            return None
        parts = _LINE.fullmatch(_text(state, line))
        if not parts or parts["name"] not in self._known:
            return None
        name, primary = parts["name"], parts["primary"] or ""
        opens = name != "end" and (name == "variant" or (bool(parts["colon"]) and not primary))
        return Directive(name, self._known[name], parts["attributes"] or "", primary, opens)

    def __call__(self, state: StateBlock, start: int, end: int, silent: bool) -> bool:
        line, directive = start, self._directive_at(state, start)
        if silent:  # asked whether the line interrupts a paragraph, which a title doesn't
            return directive is not None
        if directive is None and self._may_be_title(state, start, end):
            line, directive = start + 1, self._directive_at(state, start + 1)
            if directive and not directive.traits.title:
                return False
        if directive is None:
            return False
        if directive.name == "memo" and directive.opens:
            state.line = _end_of_raw_text(state, line, end)
        elif directive.traits.text and directive.primary:
            state.line = _end_of_paragraph(state, line, end)
        else:
            state.line = line + 1
        token = state.push("directive", "", 0)
        token.map, token.meta = [start, state.line], {"directive": directive}
        return True

    @staticmethod
    def _may_be_title(state: StateBlock, line: int, end: int) -> bool:
        return (
            line + 1 < end
            and state.sCount[line] - state.blkIndent < _CODE_INDENT
            and state.sCount[line + 1] >= state.blkIndent
            and _TITLE.match(_text(state, line)) is not None
        )


def _end_of_raw_text(state: StateBlock, opener: int, end: int) -> int:
    for line in range(opener + 1, end):
        if not state.isEmpty(line) and state.sCount[line] < state.blkIndent:
            return line
        if state.sCount[line] == state.sCount[opener] and _text(state, line) == "@end":
            return line + 1
    return end


def _end_of_paragraph(state: StateBlock, first: int, end: int) -> int:
    # Not the table rule: a delimiter row continues a primary, as a setext underline does.
    interrupters = [
        rule for rule in state.md.block.ruler.getRules("paragraph") if getattr(rule, "__name__", "") != "table"
    ]
    parent, state.parentType = state.parentType, "paragraph"
    line = first + 1
    while line < end and not state.isEmpty(line):
        may_interrupt = state.sCount[line] >= 0 and state.sCount[line] - state.blkIndent < _CODE_INDENT
        if may_interrupt and any(rule(state, line, end, True) for rule in interrupters):
            break
        line += 1
    state.parentType = parent
    return line
