"""Opens up the blocks whose content is Markdown to a generator, but code or HTML to CommonMark."""

import re
from typing import NamedTuple

from ascribe_hooks.formats.markdown import includes, myst
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.draft import Draft
from ascribe_hooks.formats.markdown.indentation import LIST_MARKER, Indentation, dedent, width
from ascribe_hooks.formats.markdown.page import Unseen

_MARGIN_AND_CONTENT = rb"(?P<margin>[ \t\xff]*+)(?P<content>[^\n]*+)"
_LINE = re.compile(_MARGIN_AND_CONTENT)
_NEXT_LINE = re.compile(rb"\n" + _MARGIN_AND_CONTENT)
_LINE_NOT_PROSE = re.compile(rb"\n(?![A-Za-z\x80-\xfe\r\n])" + _MARGIN_AND_CONTENT)
_LINE_OF_MARKERS = re.compile(rb"\n(?=[ \t\xff>]*+[`~:]{3})" + _MARGIN_AND_CONTENT)
_QUOTES_AND_MARKERS = re.compile(rb"(?:>[ \t]*+|" + LIST_MARKER + rb")*+")
_MAY_OPEN_BLOCK = re.compile(_QUOTES_AND_MARKERS.pattern + rb"(?:[`~:!?=(%<]|#++ *+:)")
_FENCE = re.compile(rb"(?P<marker>`{3,}+(?![^`\n]*+`)|~{3,}+|:{3,}+)[ \t]*+(?P<info>[^\r\n]*+)")
_CLOSING_FENCE = re.compile(rb"[> \t]*+(`{3,}+|~{3,}+|:{3,}+)[\s\xff]*+")
_CONTAINER_NAME = re.compile(rb"[\w-]*+[ \t]*+")
_INDENTED_BLOCK = re.compile(rb"""(?:!!!|\?\?\?\+?) ?[\w-][\w \t-]*+|===[+!]{0,2} ++(?=")|:[ \t]{1,3}+(?=\S)""")
_MKDOCSTRINGS = re.compile(rb"(?:#{1,6} *+)?::: ?([^\s:]\S*+)")
_CODE_INCLUDE = re.compile(rb"<<<[ \t]*+([^\[\r\n]++)[^\n]*+")
_TAG = re.compile(
    rb"""<(?P<closing>/?)(?P<name>[a-zA-Z][\w-]*+)(?P<attributes>(?:"[^"<]*+"|'[^'<]*+'|[^<>"'])*+)>[ \t]*+"""
)
_MARKDOWN_ATTRIBUTE = re.compile(rb"""\smarkdown(?:=["']?(1|block|span)\b|(?![\w=-]))""")
_MOST_OPEN_DIRECTIVES = 50


class _Fence(NamedTuple):
    marker: bytes
    start: int
    indent: int  # of the marker
    removed: int = 0  # the columns that its first line lost
    in_quote: bool = False

    def is_closed_by(self, marker: bytes, indent: int) -> bool:
        return marker.startswith(self.marker) and indent < self.indent + 4


class _Element(NamedTuple):
    name: bytes
    holds_markdown: bool
    never_code: bool  # indentation means nothing in it


def rewrite_blocks(draft: Draft, dialect: Dialect) -> None:
    _Walk(draft, dialect).run()


class _Walk:
    def __init__(self, draft: Draft, dialect: Dialect) -> None:
        self.draft, self.dialect = draft, dialect
        self.data = bytes(draft.text)
        self.indentation = Indentation()
        self.code: _Fence | None = None
        self.directives: list[_Fence] = []  # open fences whose content is Markdown
        self.elements: list[_Element] = []  # open HTML, from the outermost that holds Markdown

    def run(self) -> None:
        line = _LINE.match(self.data, self.draft.body)
        while line:
            self._take_line(line)
            line = self._next_line(line.end())
        self._end_code(len(self.data))

    def _next_line(self, offset: int) -> re.Match[bytes] | None:
        """The next that can matter, after the line that ends at `offset`. Most of a page is passed over."""
        if self.code and not self.code.in_quote:
            return _LINE_OF_MARKERS.search(self.data, offset)
        if self.code or self.elements or self.indentation.is_nested:
            return _NEXT_LINE.search(self.data, offset)
        return _LINE_NOT_PROSE.search(self.data, offset)

    def _take_line(self, line: re.Match[bytes]) -> None:
        margin, content = line.group("margin", "content")
        indent = width(margin) if margin else 0
        if self.code and self.code.in_quote and not content.startswith(b">"):
            self._end_code(line.start())
        if self._close_fence(line, indent) or self.code or not content.strip():
            return
        if not self.dialect.has_indented_code or (self.elements and self.elements[-1].never_code):
            removed = self.indentation.excess_where_never_code(indent, content)
        else:
            removed = self.indentation.excess(indent)
        if removed:
            dedent(self.draft, line.start("margin"), margin, removed)
        if self.elements or _MAY_OPEN_BLOCK.match(content):
            self._read_line(*line.span("content"), indent, removed)

    def _close_fence(self, line: re.Match[bytes], indent: int) -> bool:
        if not (self.code or self.directives):
            return False
        closing = _CLOSING_FENCE.fullmatch(line["content"])
        if not closing:
            return False
        # A directive's extent is settled before its content is read, so the outermost one has the first claim.
        for depth, directive in enumerate(self.directives):
            if directive.is_closed_by(closing[1], indent):
                del self.directives[depth:]
                self._end_code(line.start())
                self.draft.cut(line.start("content") + closing.start(1), line.end("content"))
                return True
        if not self.code or (line["content"].startswith(b">") and not self.code.in_quote):
            return False
        if self.code.is_closed_by(closing[1], indent):
            # It lines up with the opening. The code between keeps its indentation.
            if removed := self.code.removed + max(0, indent - self.code.indent):
                dedent(self.draft, line.start("margin"), line["margin"], removed)
            self._end_code(line.end("content"))
            return True
        return False

    def _end_code(self, end: int) -> None:
        if fence := self.code:
            self.code = None
            self.draft.fences.append((fence.start, end))
            if self.dialect.myst:
                myst.read_code_directive(self.draft, fence.start + len(fence.marker), end)
            if fence.marker.startswith(b":"):
                self.draft.hide_code(fence.start, end)

    def _read_line(self, line_start: int, end: int, indent: int, removed: int) -> None:
        draft, dialect, data = self.draft, self.dialect, self.data
        prefix = _QUOTES_AND_MARKERS.match(data, line_start, end)
        assert prefix, "it may be empty"
        start = prefix.end()
        if dialect.indented_blocks:
            if generated := _MKDOCSTRINGS.match(data, start, end):
                draft.unseen.append(Unseen("mkdocstrings", generated[1].decode(errors="replace")))
            elif not prefix[0] and (opening := _INDENTED_BLOCK.match(data, start, end)):
                self.indentation.enter_indented_block(indent)
                draft.cut(*opening.span())
                start, removed = opening.end(), self.indentation.excess(indent + 4)
        if fence := _FENCE.match(data, start, end):
            column = indent + start - line_start
            self._open_fence(fence, _Fence(fence["marker"], start, column, removed, b">" in prefix[0]))
        elif dialect.vitepress and (code := _CODE_INCLUDE.match(data, start, end)):
            includes.add_vitepress_include(draft, code, as_code=True)
            draft.cut(*code.span())
        elif dialect.myst:
            myst.read_line(draft, start, end)
        if dialect.markdown_in_html and not fence and (self.elements or data.startswith(b"<", start)):
            self._read_html(start, end, indent - removed)

    def _open_fence(self, line: re.Match[bytes], fence: _Fence) -> None:
        has_colons = fence.marker.startswith(b":")
        has_room = len(self.directives) < _MOST_OPEN_DIRECTIVES
        if self.dialect.myst and (directive := myst.DIRECTIVE.match(self.data, line.start("info"))):
            if has_room and myst.holds_markdown(directive["name"].decode(), has_colons):
                self.draft.cut(fence.start, directive.start())
                myst.open_directive(self.draft, directive)
                self.directives.append(fence)
            else:
                self.code = fence
        elif has_colons:
            if (self.dialect.containers or self.dialect.myst) and (name := _CONTAINER_NAME.match(line["info"])):
                self.draft.cut(fence.start, line.start("info") + name.end())
        elif self.dialect.mdx and has_room and line["info"].strip() == b"mdx-code-block":  # Docusaurus unwraps it
            self.draft.cut(*line.span())
            self.directives.append(fence)
        else:
            self.code = fence

    def _read_html(self, start: int, end: int, indent: int) -> None:
        """Take out the tags of elements that hold Markdown."""
        is_html_line = self.data.startswith(b"<", start)
        for tag in _TAG.finditer(self.data, start, end):
            name = tag["name"].lower()
            innermost = self.elements[-1] if self.elements else None
            if tag["closing"]:
                if innermost and innermost.name == name and self.elements.pop().holds_markdown:
                    self.draft.cut(*tag.span())
            elif is_html_line and (mode := _MARKDOWN_ATTRIBUTE.search(tag["attributes"])):
                self.elements.append(_Element(name, True, never_code=mode[1] == b"span" or indent > 0))
                self.draft.take_html(*tag.span())
            elif innermost and innermost.name == name:
                self.elements.append(innermost._replace(holds_markdown=False))
