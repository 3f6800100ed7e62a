"""Finds a page's headings, anchors and links, with the exact span of each destination."""

import re
from typing import Any, NamedTuple

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.events import definitions, events
from ascribe_hooks.formats.markdown.page import Page, Suppression, Title
from ascribe_hooks.formats.markdown.places import Place, Span, Spans, is_local, references_at
from ascribe_hooks.text import destinations
from ascribe_hooks.text.source import Locator, page_parts, parsed

_DESTINATION_START = re.compile(rb"[ \t]*+(?:\r?\n[ \t>]*+)?")
_BRACKETED = re.compile(rb"<((?:\\.|[^<>\\\n])*+)>")
_BARE = re.compile(rb"[^\x00-\x20]*+")
_LABEL = re.compile(rb"\[(?:\\.|[^\]\\])*+\]:", re.DOTALL)
_OWN_ID = r"\{:?\s*+(?:\.[\w-]++\s++)*+#([^\s{}]++)[^{}]*+\}\s*+\Z"
_ATTRIBUTE_LIST_ID = re.compile(rb"\{:?[ \t]*+#([^\s{}]++)[^{}\n]*+\}")
_LITERAL_EVENTS = ("Code", "InlineMath", "DisplayMath")
_MOST_NESTED_LINKS = 100


class ParsedHeading(NamedTuple):
    start: int
    level: int
    text: str
    code: tuple[Span, ...]  # slices of `text`


def scan(data: bytes) -> Page:
    return parsed(data, _plain_page, lambda why: Page(unreadable=why))


def _plain_page(data: bytes) -> Page:
    found = Scan(data, page_parts(data))
    ids = _ATTRIBUTE_LIST_ID.finditer(data, found.body)
    anchors = found.anchors + [match[1].decode() for match in ids if match.start() not in found.not_text]
    lines = Locator(data)
    titles = [_plain_title(heading, lines.line(heading.start)) for heading in found.headings]
    ignored = suppressions_in(data, found.html)
    return Page(references_at(data, found.places), titles, anchors, ignored, data.count(b"\n") + 1)


def _plain_title(heading: ParsedHeading, line: int) -> Title:
    text = heading.text
    if "{" in text and (own_id := re.match(_OWN_ID, text[text.rfind("{") :])):
        return Title(heading.level, text, line, own_id[1], own_id[0])
    return Title(heading.level, text, line, "")


def suppressions_in(data: bytes, comments: list[Span]) -> list[Suppression]:
    """Those in the given spans, and in the frontmatter."""
    if b"ascribe-hooks:" not in data.lower():
        return []
    from ascribe_hooks.formats import suppressions

    found = [*suppressions.find(data, comments, b"<!--"), *suppressions.find(data, comments, b"{/*")]
    if frontmatter := page_parts(data)[0]:
        found += suppressions.find(data, [frontmatter], b"#")
    return found


class Scan:
    """What the parser finds in a page of CommonMark."""

    def __init__(
        self, data: bytes, parts: tuple[Span | None, int], image_form: str = forms.MARKDOWN, components: bool = False
    ) -> None:
        self.data, self.image_form = data, image_form
        self.frontmatter, self.body = parts
        self.markdown = data[self.body :].decode()
        self.places: list[Place] = []
        self.headings: list[ParsedHeading] = []
        self.literal: list[Span] = []  # code and math
        self.html: list[Span] = []
        self.anchors: list[str] = []
        self.label_forms: dict[str, str] = {}  # of the definitions that are used
        self._walk()
        self.not_text = Spans(self.literal + self.html)
        # Most pages have none of these, and a commit then needn't import what reads them.
        if b"]:" in data:
            self._add_definitions()
        if any(data.find(b"=", *span) >= 0 for span in self.html):
            self._add_markup(components)
        if b"[[" in data:
            self._add_wikilinks()
        if self.frontmatter and data.find(b"](", *self.frontmatter) >= 0:
            self._add_property_links(self.frontmatter)
        if b"^" in data:
            self._add_block_ids()

    def _walk(self) -> None:
        # The hottest loop of a cold run: most events are text, and leave at the first tests.
        body = self.body
        stream = events(self.markdown)
        for event, span in stream:
            if "Text" in event or "End" in event:
                continue
            tag: Any = event.get("Start") if type(event) is dict else "Break"
            if type(tag) is str:
                if tag == "HtmlBlock":
                    self.html.append((body + span["start"], body + span["end"]))
            elif tag and "Heading" in tag:
                level = int(tag["Heading"]["level"][1])
                self.headings.append(ParsedHeading(body + span["start"], level, *self._title(stream)))
            else:
                self._note(event, body + span["start"], body + span["end"])

    def _note(self, event: dict[str, Any], start: int, end: int) -> None:
        ((name, tag),) = event.items()
        if name == "Start" and type(tag) is dict:
            if link := tag.get("Link") or tag.get("Image"):
                form = self.image_form if "Image" in tag else forms.MARKDOWN
                if link["link_type"] != "Inline":
                    self.label_forms.setdefault(link["id"].casefold(), form)
                elif is_local(link["dest_url"]):
                    self._add_inline_link(start, end, link["dest_url"], form)
            elif "CodeBlock" in tag:
                self.literal.append((start, end))
        elif name in _LITERAL_EVENTS:
            self.literal.append((start, end))
        elif name == "InlineHtml":
            self.html.append((start, end))

    def _title(self, stream: Any) -> tuple[str, tuple[Span, ...]]:
        """Read up to the end of a heading. Give its rendered text, and the slices of it that were code."""
        text, code, images = "", [], 0
        for event, span in stream:
            if type(event) is str:
                text += "\n"
                continue
            ((name, value),) = event.items()
            if name == "End":
                if "Heading" in value:
                    break
                images -= value == "Image"
            elif name == "Start":
                images += "Image" in value
            elif not images and name in ("Text", *_LITERAL_EVENTS):
                if name == "Code":
                    code.append((len(text), len(text) + len(value)))
                text += f"${value}$" if name == "InlineMath" else value
            self._note(event, self.body + span["start"], self.body + span["end"])
        return text, tuple(code)

    def _add_inline_link(self, start: int, end: int, destination: str, form: str) -> None:
        # The parser gives the whole link. Its destination follows the last `](` that yields the same value.
        opener = end
        for _ in range(_MOST_NESTED_LINKS):
            opener = self.data.rfind(b"](", start, opener)
            if opener < 0 or self._add_destination(opener + 2, end - 1, destination, form):
                return

    def _add_destination(self, start: int, limit: int, destination: str, form: str) -> bool:
        gap = _DESTINATION_START.match(self.data, start, limit)
        start = gap.end() if gap else start
        bracketed = _BRACKETED.match(self.data, start, limit)
        found = bracketed or _BARE.match(self.data, start, limit)
        assert found, "a bare destination may be empty"
        start, end = found.span(1 if bracketed else 0)
        if destinations.unescape(self.data[start:end].decode()) != destination:
            return False
        self.places.append(Place(start, end, "link", form, "<" if bracketed else ""))
        return True

    def _add_definitions(self) -> None:
        for label, definition in definitions(self.markdown).items():
            destination = definition["dest"]
            # `[Chair]: agreed` in meeting notes is a definition to the parser, and no link to its writer.
            is_meant = label.casefold() in self.label_forms or re.search(r"[/#]|\.\w", destination)
            start, end = (self.body + definition["span"][edge] for edge in ("start", "end"))
            if is_meant and is_local(destination) and (opening := _LABEL.search(self.data, start, end)):
                form = self.label_forms.get(label.casefold(), forms.MARKDOWN)
                self._add_destination(opening.end(), end, destination, form)

    def _add_markup(self, components: bool) -> None:
        from ascribe_hooks.formats.markdown import markup

        for span in self.html:
            places, anchors = markup.read(self.data, *span, components)
            self.places += places
            self.anchors += anchors

    def _add_block_ids(self) -> None:
        from ascribe_hooks.formats.markdown import wikilinks

        self.anchors += wikilinks.block_ids(self.data, self.body, self.not_text)

    def _add_property_links(self, frontmatter: Span) -> None:
        from ascribe_hooks.formats.markdown import wikilinks

        self.places += wikilinks.property_links(self.data, frontmatter)

    def _add_wikilinks(self) -> None:
        from ascribe_hooks.formats.markdown import wikilinks

        found = [(*span, "") for span in wikilinks.in_body(self.data, self.body, self.not_text)]
        if self.frontmatter:
            found += wikilinks.in_frontmatter(self.data, self.frontmatter)
        self.places += [
            Place(start, end, "wikilink", quoting=quote)
            for start, end, quote in found
            if start < end and not re.search(rb"\{[{%]|<%|://", self.data[start:end])
        ]
