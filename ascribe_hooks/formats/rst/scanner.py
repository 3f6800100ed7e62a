"""Finds a document's titles, labels and references, with the exact span of each target's name."""

import re
from collections.abc import Sequence

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.page import WHOLE_FILE, Include, Label, Page, Title, Unseen
from ascribe_hooks.formats.markdown.places import Place, Span, is_local, references_at
from ascribe_hooks.formats.rst import directives, inline
from ascribe_hooks.formats.rst.blocks import SIMPLE_NAME, Node, nodes_of
from ascribe_hooks.formats.rst.lines import ByteOffsets, Joined, Line, lines_of
from ascribe_hooks.formats.suppressions import rules_ignored
from ascribe_hooks.text.slugs import docutils_name, docutils_slug
from ascribe_hooks.text.source import Locator

_ALIAS = re.compile(rf"(?:`([^`]++)`|({SIMPLE_NAME}))_\Z")
_MAY_HOLD_REFERENCE = re.compile(r"`|_(?!\w)")
_MAIL_ADDRESS = re.compile(r"[^/@]++@[^/@]++\Z")
_SPHINX_OWN_ENTRIES = ("self", "genindex", "modindex", "search")


class Scan:
    """Of text that `decode` has passed, with line feeds."""

    def __init__(self, data: bytes) -> None:
        self._data, self._text = data, data.decode()
        self._bytes, self._positions = ByteOffsets(self._text), Locator(data)
        self.places: list[Place] = []
        self.includes: list[Include] = []
        self.labels: list[Label] = []
        self.unseen: dict[Unseen, None] = {}
        self._titles: list[Title] = []
        self._targets: list[str] = []
        self._levels: dict[str, int] = {}
        self._ids: dict[str, None] = {}
        self._waiting: list[Node] = []  # labels, until we know what they stand before
        self._nodes = nodes_of(lines_of(self._text))
        for node in self._nodes:
            self._read(node)
        self._place_labels()

    def page(self) -> Page:
        own_ids = {title.own_id for title in self._titles}
        return Page(
            references_at(self._data, self.places),
            self._titles,
            [name for name in self._ids if name and name not in own_ids],
            self._suppressions() if "ascribe-hooks:" in self._text.lower() else [],
            self._data.count(b"\n") + 1,
            includes=tuple(self.includes),
            labels=tuple(self.labels),
            unseen=tuple(self.unseen),
            targets=tuple(self._targets),
        )

    def _line(self, offset: int) -> int:
        return self._positions.line(self._bytes(offset))

    def _read(self, node: Node) -> None:
        if node.kind == "target":
            self._read_target(node)
        elif node.kind == "title":
            self._read_title(node)
        elif node.kind != "comment" and node.name != "index":
            self._place_labels()
        if node.kind == "directive":
            self._read_directive(node)
        elif node.kind == "note":
            self._targets.append(docutils_name(node.name))
            self._ids[docutils_slug(node.name)] = None
        elif node.kind in ("title", "text", "item", "cell"):
            self._read_text(node.lines)

    # What can be named

    def _label(self, name: str, offset: int, heading: int | None = None) -> None:
        name = " ".join(inline.unescaped(name).split())
        self.labels.append(Label(name, self._line(offset), heading))
        self._ids[docutils_slug(name)] = None

    def _place_labels(self, heading: int | None = None) -> None:
        for node in self._waiting:
            self._label(node.name, node.start, heading)
        self._waiting.clear()

    def _read_title(self, node: Node) -> None:
        (line,) = node.lines
        text = inline.rendered(line.text)
        slug = docutils_slug(text)
        is_taken = bool(slug) and slug in self._ids  # it then gets `id1` or the like, which no link should rely on
        is_computed = is_taken or any(map(_is_filled_in, inline.markup_in(line.text)))
        self._place_labels(len(self._titles))
        self._ids[slug] = None
        level = self._levels.setdefault(node.name, len(self._levels) + 1)
        own_id = "" if is_computed else slug
        self._titles.append(Title(level, text, self._line(line.start), own_id, computed=is_computed, typed=line.text))

    def _read_target(self, node: Node) -> None:
        if not node.lines:
            self._waiting += [node] if node.name != "_" else []
            return
        # Labels just before it share its address.
        self._targets += [docutils_name(one.name) for one in (*self._waiting, node) if one.name != "_"]
        self._waiting.clear()
        self._read_address(node.lines)

    # What names something

    def _refer(self, span: Span, kind: str, form: str) -> bool:
        written = self._text[slice(*span)]
        may_wrap = kind == "name" or form in forms.NAMING_LABELS
        # In a table, a name that wraps has the other cells in its middle.
        if not is_local(written) or ("\n" in written and (not may_wrap or re.search(r"\|\s*\n|\S {2,}\S", written))):
            return False
        self.places.append(Place(self._bytes(span[0]), self._bytes(span[1]), kind, form))
        return True

    def _read_address(self, lines: Sequence[Line]) -> None:
        """A URL, or the name of another target."""
        joined = Joined(lines)
        if alias := _ALIAS.match(joined.text):
            self._refer(joined.span(*alias.span(alias.lastindex or 0)), "name", _name_form(bool(alias[1])))
        elif len(lines) == 1:
            self._refer_to_url((lines[0].start, lines[0].end))

    def _refer_to_url(self, span: Span) -> None:
        url = self._text[slice(*span)]
        if not (re.search(r"[\s|`]", url) or _MAIL_ADDRESS.match(url)):
            self._refer(span, "link", forms.HYPERLINK)

    def _read_text(self, lines: Sequence[Line]) -> None:
        joined = Joined(lines)
        if not _MAY_HOLD_REFERENCE.search(joined.text):
            return
        for markup in inline.markup_in(joined.text):
            if markup["name"]:
                self._refer(joined.span(*markup.span("name")), "name", forms.BARE_NAME)
            elif markup["substitution"] and markup[0].endswith("|_"):
                self._refer(joined.span(*markup.span("substitution")), "name", forms.SUBSTITUTED_NAME)
            elif markup["target"]:
                self._label(markup["content"], joined.span(*markup.span())[0])
            elif markup["suffix"] in ("_", "__"):
                self._read_hyperlink(joined, markup)
            elif markup["content"] and (form := forms.OF_ROLES.get(inline.role_of(markup).removeprefix("std:"))):
                target = inline.bracketed(joined.text, *markup.span("content")) or markup.span("content")
                if not markup["content"].startswith("!"):
                    self._refer(joined.span(*target), "link", form)

    def _read_hyperlink(self, joined: Joined, markup: re.Match[str]) -> None:
        text, (start, end), is_named = joined.text, markup.span("content"), markup["suffix"] == "_"
        address = inline.bracketed(text, start, end)
        if address is None or (address[0] - 1 > start and not text[address[0] - 2].isspace()):
            if is_named:
                self._refer(joined.span(start, end), "name", forms.QUOTED_NAME)
            return
        url = text[slice(*address)]
        if is_named:
            self._targets.append(docutils_name(text[start : address[0] - 1] or url))
        if len(url) > 1 and url.endswith("_") and not url.endswith("\\_") and "/" not in url:
            self._refer(joined.span(address[0], address[1] - 1), "name", forms.QUOTED_NAME)
        else:
            self._refer_to_url(joined.span(*address))

    def _read_directive(self, node: Node) -> None:
        name, options = node.name, {key: " ".join(line.text for line in lines) for key, lines in node.options.items()}
        argument = " ".join(line.text for line in node.lines)
        if label := options.get("name") or options.get("label"):
            self._label(label, node.start)
        if name in directives.IMAGES:
            self._refer_to_file(node.lines, forms.IMAGE_DIRECTIVE)
        elif name in directives.INCLUDES and not argument.startswith("<"):  # one of docutils' own
            self._include(node, options)
        elif name in directives.GRAPHS:
            self._refer_to_file(node.lines, forms.DOWNLOAD_ROLE)
        elif name == "toctree":
            self._read_toctree(node)
        elif name == "contents":
            self._targets.append(docutils_name(argument or "contents"))
            self._ids[docutils_slug(argument or "contents")] = None
        elif directives.may_make_ids(name) or name in directives.INCLUDES:
            self.unseen[Unseen("directive", name)] = None
        self._read_options(node, options)

    def _read_options(self, node: Node, options: dict[str, str]) -> None:
        for key, lines in node.options.items():
            if (node.name, key) in (("raw", "file"), ("csv-table", "file"), ("literalinclude", "diff")):
                self._refer_to_file(lines, forms.DOWNLOAD_ROLE)
            elif key == "target" and node.name in directives.IMAGES:
                self._read_address(lines)
            elif key == "link" and options.get("link-type") in forms.OF_ROLES:  # a card of sphinx-design
                self._refer_to_file(lines, forms.OF_ROLES[options["link-type"]])
            elif key == "caption" and node.name != "toctree":
                self._read_text(lines)

    def _refer_to_file(self, lines: Sequence[Line], form: str, kind: str = "link") -> bool:
        return len(lines) == 1 and self._refer((lines[0].start, lines[0].end), kind, form)

    def _include(self, node: Node, options: dict[str, str]) -> None:
        if self._refer_to_file(node.lines, forms.MYST_INCLUDE, "include"):
            part, as_code = forms.included_part(node.name, options)
            self.includes.append(Include(self.places[-1].start, self._line(node.start), part, as_code))

    def _read_toctree(self, node: Node) -> None:
        for line in (*node.lines, *node.content):
            start, end = inline.bracketed(line.text, 0, len(line.text)) or (0, len(line.text))
            if line.text[start:end] not in _SPHINX_OWN_ENTRIES and not line.text.startswith(".. "):
                self._refer((line.start + start, line.start + end), "include", forms.TOCTREE)

    def _suppressions(self) -> list[tuple[str, int]]:
        """A comment can't share a line, or stand inside a paragraph, so it covers the whole of the next block."""
        found, waiting = [], list[str]()
        for node in self._nodes:
            if node.kind == "comment":
                rules, is_for_file = rules_ignored(Joined(node.lines).text.lstrip().encode())
                found += [(rule, WHOLE_FILE) for rule in rules if is_for_file]
                waiting += [] if is_for_file else rules
            elif waiting:
                covered = range(self._line(node.start), self._line(node.end) + 1)
                found += [(rule, line) for rule in dict.fromkeys(waiting) for line in covered]
                waiting = []
        return found


def _name_form(is_quoted: bool) -> str:
    return forms.QUOTED_NAME if is_quoted else forms.BARE_NAME


def _is_filled_in(markup: re.Match[str]) -> bool:
    """Whether a piece of a title may be shown as other words, as `:pep:` is."""
    return bool(markup["substitution"]) or inline.role_of(markup) in ("pep", "rfc", "cve", "cwe")
