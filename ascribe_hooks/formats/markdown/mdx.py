"""MDX: takes out the JavaScript and the JSX tags, and keeps what they refer to."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from ascribe_hooks.formats.markdown import markup
from ascribe_hooks.formats.markdown.draft import Draft, Inclusion
from ascribe_hooks.formats.markdown.page import Unseen
from ascribe_hooks.formats.markdown.places import Place, Span, Spans

if TYPE_CHECKING:
    from ascribe_hooks.formats.markdown.mdx_code import Code

# Escapes, destinations and a heading's {#id} are matched only to be passed over.
_TOKEN = re.compile(
    rb"\\.|\][(:][ \t]*+<[^<>\n]*+>|\{#|`++|<!--|<(?=[A-Za-z/>])|\{|\n(?:import|export)(?=[ \t{*])", re.DOTALL
)
_MODULE_CODE = re.compile(rb"(?:import|export)[ \t{*]")
_BACKTICKS_OR_BLANK_LINE = re.compile(rb"`++|\n[ \t\r\xff]*+(?=\n|\Z)")
_TAG_NAME = re.compile(rb"<(?P<closing>/?)(?P<name>[A-Za-z][\w.:-]*+)?")
_TAG_PART = re.compile(
    rb"""[\s\xff]*+(?:(?P<end>/?\s*+>)|(?P<spread>(?=\{))|(?P<name>[A-Za-z_$][\w:.$-]*+)"""
    rb"""(?:\s*+=[\s\xff]*+(?:(?P<string>"[^"]*+"|'[^']*+')|(?P<expression>(?=\{))))?)"""
)
_TEXT_FOLLOWS = re.compile(rb"[ \t]*+[^\s<{]")

_BRACE = re.compile(rb"[{}]")
_BLANK_LINE = re.compile(rb"\n[ \t\r\xff]*+(?=\n|\Z)|\Z")
_MAY_HIDE_A_BRACE = re.compile(rb"[\"'`/]")
_IDENTIFIER = re.compile(rb"[A-Za-z_$][\w$]*+")
_MOST_ENDS_TRIED = 200
_MOST_BYTES_PARSED_IN_VAIN = 2_000_000
_LEAST_COST = 1000  # of starting the parser, in bytes
# Something that never closes is read to the page's end. After this many readings, the rest is taken as Markdown.
_MOST_WASTED_READINGS = 8


def rewrite_mdx(draft: Draft) -> None:
    _Reading(draft).run()


class _Reading:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.data = draft, bytes(draft.text)
        self.wasted = 0  # bytes read for an end that wasn't there
        self.parsed_in_vain = 0
        self.imports: list[tuple[Place, list[bytes]]] = []  # each with the names that it brings
        self.first_uses: dict[bytes, int] = {}

    def run(self) -> None:
        draft, data = self.draft, self.data
        fences = Spans(draft.fences)
        reached = self._module_code(draft.body) if _MODULE_CODE.match(data, draft.body) else draft.body
        while self.wasted <= _MOST_WASTED_READINGS * len(data) and (token := _TOKEN.search(data, reached)):
            if fence := fences.around(token.end() - 1):
                reached = fence[1]
                continue
            reached = self._take(token) or token.end()
        for place, names in self.imports:
            first_use = min((self.first_uses[name] for name in names if name in self.first_uses), default=None)
            if draft.refer(place):
                draft.inclusions.append(Inclusion(place.start, first_use, name=names[0].decode() if names else ""))

    def _take(self, token: re.Match[bytes]) -> int | None:
        """Deal with what a token opens, and say where that ends. None if it opens nothing."""
        start, text = token.start(), token[0]
        if text.startswith(b"`"):
            return self._code_span_end(token)
        if text.startswith(b"\n"):
            return self._module_code(start + 1) if self._follows_a_blank_line(start) else None
        if text == b"<!--":  # an error to MDX itself, but Docusaurus allows it
            return self._html_comment(start)
        if text == b"<":
            return self._tag(start)
        if text == b"{":
            return self._expression(start)
        return None

    def _follows_a_blank_line(self, line_feed: int) -> bool:
        """Or a line that was taken out, or a heading or fence: anything but a paragraph."""
        start = max(self.draft.body, self.data.rfind(b"\n", 0, line_feed) + 1)
        line = self.draft.text[start:line_feed].strip(b" \t\r\xff")
        return not line or line.startswith((b"#", b"```"))

    def _code_span_end(self, opening: re.Match[bytes]) -> int | None:
        reached = len(self.data)
        for found in _BACKTICKS_OR_BLANK_LINE.finditer(self.data, opening.end()):
            if found[0] == opening[0]:
                return found.end()
            if found[0].startswith(b"\n"):
                reached = found.end()
                break
        self.wasted += reached - opening.end()
        return None

    def _html_comment(self, start: int) -> int | None:
        closing = self.data.find(b"-->", start)
        if closing < 0:
            self.wasted += len(self.data) - start
            return None
        return self._comment(start, closing + len(b"-->"))

    def _comment(self, start: int, end: int) -> int:
        self.draft.comments.append((start, end))
        return self._remove(start, end)

    def _remove(self, start: int, end: int) -> int:
        """Take out a tag or a comment, so that the text after it opens no block."""
        is_one_line = self.data.find(b"\n", start, end) < 0
        if is_one_line and _TEXT_FOLLOWS.match(self.data, end):
            self.draft.replace(start, end, b"<x>")
        else:
            self.draft.cut(start, end)
        return end

    def _code(self, start: int, end: int) -> "Code":
        from ascribe_hooks.formats.markdown.mdx_code import Code  # most pages have none

        return Code(self.data, start, end)

    def _first_valid(self, start: int, ends: Iterable[int]) -> "Code | None":
        """As in MDX itself, code ends at the first place where it is whole."""
        for end in islice(ends, _MOST_ENDS_TRIED):
            if self.parsed_in_vain > _MOST_BYTES_PARSED_IN_VAIN:
                break
            if (code := self._code(start, end)).is_valid:
                return code
            self.parsed_in_vain += max(end - start, _LEAST_COST)
        return None

    def _module_code(self, start: int) -> int:
        ends = (blank.start() for blank in _BLANK_LINE.finditer(self.data, start))
        first = next(ends)
        code = self._first_valid(start, chain([first], ends)) or self._code(start, first)
        self.imports += code.imports()
        for place in code.requires():
            self.draft.refer(place)
        self.draft.cut(start, code.end)
        return code.end

    def _braces(self, start: int) -> "Code | None":
        """The `{expression}` at `start`. Its braces nearly always pair, so that end is tried first."""
        depth, paired = 0, []
        for brace in _BRACE.finditer(self.data, start):
            self.parsed_in_vain += 1
            if not (depth := depth + (1 if brace[0] == b"{" else -1)):
                paired = [brace.end()]
                break
        if paired and not _MAY_HIDE_A_BRACE.search(self.data, start, *paired):
            return self._code(start, *paired)
        code = self._first_valid(start, chain(paired, self._closing_braces(start)))
        if not paired:
            self.wasted += 0 if code else len(self.data) - start
            return code
        return code or self._code(start, *paired)

    def _closing_braces(self, start: int) -> Iterator[int]:
        while start := self.data.find(b"}", start) + 1:
            yield start

    def _expression(self, start: int) -> int | None:
        if (code := self._braces(start)) is None:
            return None
        if code.is_comment:
            return self._comment(start, code.end)
        self._read_expression(code)
        self.draft.mask(start, code.end)
        return code.end

    def _read_expression(self, code: "Code") -> None:
        for place in code.requires():
            self.draft.refer(place)
        for name in _IDENTIFIER.finditer(self.data, code.start, code.end):
            self.first_uses.setdefault(name[0], name.start())

    def _tag(self, start: int) -> int | None:
        opening = _TAG_NAME.match(self.data, start)
        assert opening, "the name may be missing"
        attributes: list[tuple[bytes, Span | Code]] = []
        reached = opening.end()
        while part := _TAG_PART.match(self.data, reached):
            reached = part.end()
            if part["end"]:
                if not opening["closing"]:
                    self._read_tag(opening["name"] or b"", start, attributes)
                return self._remove(start, reached)
            if part["string"]:
                attributes.append((part["name"].lower(), part.span("string")))
            elif part.lastgroup in ("spread", "expression"):
                if (code := self._braces(reached)) is None:
                    break
                attributes.append(((part["name"] or b"").lower(), code))
                reached = code.end
        self.wasted += reached - start
        return None

    def _read_tag(self, tag: bytes, start: int, attributes: list[tuple[bytes, "Span | Code"]]) -> None:
        if markup.is_component(tag):
            self.draft.unseen.append(Unseen("component", tag.decode()))
            self.first_uses.setdefault(tag.partition(b".")[0], start)
        for name, value in attributes:
            if isinstance(value, tuple):
                self._read_attribute(tag, name, value)
            elif string := value.string():
                self._read_attribute(tag, name, string)
            elif url := value.base_url():
                self.draft.refer(url)
            else:
                self._read_expression(value)
                if name == b"id":
                    self.draft.unseen.append(Unseen("template", ""))

    def _read_attribute(self, tag: bytes, name: bytes, string: Span) -> None:
        start, end = string[0] + 1, string[1] - 1
        if markup.is_anchor(tag, name):
            self.draft.anchors.append(self.draft.written(start, end))
        else:
            quoting = self.draft.written(end, end + 1).strip("`")
            is_component = markup.is_component(tag)
            self.draft.places += markup.links(self.draft.original, name, (start, end), quoting, is_component)
