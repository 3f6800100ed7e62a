"""MDX: takes out the JavaScript and the JSX tags, and keeps what they refer to."""

import re

from ascribe_hooks.formats.markdown import forms, markup
from ascribe_hooks.formats.markdown.draft import Draft, Inclusion
from ascribe_hooks.formats.markdown.page import Unseen
from ascribe_hooks.formats.markdown.places import Place, Span, Spans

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

# An apostrophe after a letter and the slashes of a URL are text of some JSX, and open nothing.
_JAVASCRIPT = re.compile(
    rb"""[{}()\[\]]|\n[ \t\r\xff]*+(?=\n|\Z)|\\.|"(?:[^"\\\n]++|\\.)*+"|'(?<!\w')(?:[^'\\\n]++|\\.)*+'"""
    rb"""|`(?:[^`\\]++|\\.)*+`|/\*.*?(?:\*/|\Z)|//(?<![:\w]//)[^\n]*+""",
    re.DOTALL,
)
_STRING_EXPRESSION = re.compile(rb"""\{[\s\xff]*+("[^"\\]*+"|'[^'\\]*+'|`[^`\\$]*+`)[\s\xff]*+\}""")
_COMMENT_EXPRESSION = re.compile(rb"\{[\s\xff]*+/\*")
# Webpack's loaders come before a path, and Vite's query after it.
_MODULE = rb"""(?P<quote>["'])(?:[^"'!\n]*+!)*+(?P<path>(?:\.\.?|@site|[~@])?/[^"'?\n]++)[^"'\n]*+(?P=quote)"""
# A statement starts after a line feed, a semicolon or the last byte of a BOM.
_IMPORT = re.compile(
    rb"(?<![^\n;\xbf])(?:import|export)\b\s*+(?P<names>(?:(?!from\b|import\b|export\b)[\w$]++|[\s\xff{},*]++)*+)(?:from\s*+)?"
    + _MODULE
)
_REQUIRE = re.compile(rb"require\([\s\xff]*+" + _MODULE + rb"[\s\xff]*+\)")
_BASE_URL = re.compile(
    rb"""\{[\s\xff]*+useBaseUrl\(\s*+(?P<quote>["'])(?P<path>[^"'\n]++)(?P=quote)\s*+\)[\s\xff]*+\}"""
)
_IMPORTED_NAME = re.compile(rb"(?<![\w$])(?!(?:as|type)\b)[\w$]++(?!\s++as\b)")
_IDENTIFIER = re.compile(rb"[A-Za-z_$][\w$]*+")
# Something that never closes is read to the page's end. After this many readings, the rest is taken as Markdown.
_MOST_WASTED_READINGS = 8


def rewrite_mdx(draft: Draft) -> None:
    _Reading(draft).run()


class _Reading:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.data = draft, bytes(draft.text)
        self.wasted = 0  # bytes read for an end that wasn't there
        self.imports: list[re.Match[bytes]] = []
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
        for statement in self.imports:
            self._add_import(statement)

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

    def _javascript_end(self, start: int, is_module_code: bool = False) -> int | None:
        """The end of the `{expression}` at `start`, or of statements that a blank line ends."""
        depth = 0
        for token in _JAVASCRIPT.finditer(self.data, start):
            text = token[0]
            if text == b"{" or (is_module_code and text in (b"(", b"[")):
                depth += 1
            elif text == b"}" or (is_module_code and text in (b")", b"]")):
                depth -= 1
                if depth == 0 and not is_module_code:
                    return token.end()
            elif is_module_code and depth <= 0 and text.startswith(b"\n"):
                return token.start()
        if is_module_code and depth <= 0:
            return len(self.data)
        self.wasted += len(self.data) - start
        return None

    def _module_code(self, start: int) -> int:
        end = self._javascript_end(start, is_module_code=True)
        if end is None:
            return start + 1
        # Strings and comments may hold examples of imports.
        tokens = _JAVASCRIPT.finditer(self.data, start, end)
        quoted = Spans(token.span() for token in tokens if token[0].startswith((b"`", b"/")))
        for statement in _IMPORT.finditer(self.data, start, end):
            if statement.start() not in quoted:
                self.imports.append(statement)
        self._add_requires(start, end)
        self.draft.cut(start, end)
        return end

    def _expression(self, start: int) -> int | None:
        end = self._javascript_end(start)
        if end is None:
            return None
        if _COMMENT_EXPRESSION.match(self.data, start) and self.data[start : end - 1].rstrip(b" \t\r\n\xff").endswith(
            b"*/"
        ):
            return self._comment(start, end)
        self._read_expression(start, end)
        self.draft.mask(start, end)
        return end

    def _read_expression(self, start: int, end: int) -> None:
        self._add_requires(start, end)
        for name in _IDENTIFIER.finditer(self.data, start, end):
            self.first_uses.setdefault(name[0], name.start())

    def _add_requires(self, start: int, end: int) -> None:
        if self.data.find(b"require(", start, end) < 0:
            return
        quoted = Spans(token.span() for token in _JAVASCRIPT.finditer(self.data, start, end))
        for call in _REQUIRE.finditer(self.data, start, end):
            if call.start() not in quoted:
                self.draft.refer(Place(*call.span("path"), "link", forms.REQUIRE, call["quote"].decode()))

    def _tag(self, start: int) -> int | None:
        opening = _TAG_NAME.match(self.data, start)
        assert opening, "the name may be missing"
        attributes: list[tuple[bytes, Span]] = []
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
                if (end := self._javascript_end(reached)) is None:
                    break
                attributes.append(((part["name"] or b"").lower(), (reached, end)))
                reached = end
        self.wasted += reached - start
        return None

    def _read_tag(self, tag: bytes, start: int, attributes: list[tuple[bytes, Span]]) -> None:
        if markup.is_component(tag):
            self.draft.unseen.append(Unseen("component", tag.decode()))
            self.first_uses.setdefault(tag.partition(b".")[0], start)
        for name, value in attributes:
            if not self.data.startswith(b"{", value[0]):
                self._read_attribute(tag, name, value)
            elif string := _STRING_EXPRESSION.fullmatch(self.data, *value):
                self._read_attribute(tag, name, string.span(1))
            elif url := _BASE_URL.fullmatch(self.data, *value):
                self.draft.refer(Place(*url.span("path"), "link", forms.BASE_URL, url["quote"].decode()))
            else:
                self._read_expression(*value)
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

    def _add_import(self, statement: re.Match[bytes]) -> None:
        place = Place(*statement.span("path"), "include", forms.IMPORT, statement["quote"].decode())
        names = _IMPORTED_NAME.findall(statement["names"])
        first_use = min((self.first_uses[name] for name in names if name in self.first_uses), default=None)
        if self.draft.refer(place):
            self.draft.inclusions.append(Inclusion(place.start, first_use, name=names[0].decode() if names else ""))
