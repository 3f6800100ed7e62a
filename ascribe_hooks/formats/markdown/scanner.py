"""Finds a page's headings, anchors and links, with the exact span of each destination."""

import re
from typing import Any

from ascribe_hooks.formats import suppressions
from ascribe_hooks.formats.markdown import markup, wikilinks
from ascribe_hooks.formats.markdown.events import definitions, events, guarded
from ascribe_hooks.formats.markdown.page import Page, Suppression, Title
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text import destinations
from ascribe_hooks.text.source import Locator, decode, page_parts, with_line_feeds

_DESTINATION_START = re.compile(rb"[ \t]*+(?:\r?\n[ \t>]*+)?")
_BRACKETED = re.compile(rb"<((?:\\.|[^<>\\\n])*+)>")
_BARE = re.compile(rb"[^\x00-\x20]*+")
_LABEL = re.compile(rb"\[(?:\\.|[^\]\\])*+\]:", re.DOTALL)
_OWN_ID = re.compile(r"\{:?\s*(?:\.[\w-]+\s+)*#([^\s{}]+)[^{}]*\}\s*\Z")
_ATTRIBUTE_LIST_ID = re.compile(rb"\{:?[ \t]*+#([^\s{}]++)[^{}\n]*+\}")
_LITERAL_EVENTS = ("Code", "InlineMath", "DisplayMath")
_MOST_NESTED_LINKS = 100


def scan(data: bytes) -> Page:
    try:
        decode(data)
        return guarded(_Scan(with_line_feeds(data)).page)
    except Unreadable as error:
        return Page(unreadable=str(error))


def _is_local(destination: str) -> bool:
    return bool(destination) and not (destinations.is_web(destination) or "{{" in destination or "{%" in destination)


class _Scan:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.frontmatter, self.body = page_parts(data)
        self.markdown = data[self.body :].decode()
        self.spans: list[tuple[int, int, str, str]] = []  # start, end, kind, quoting
        self.headings: list[tuple[int, int, str]] = []  # start, level, text
        self.literal: list[tuple[int, int]] = []
        self.html: list[tuple[int, int]] = []
        self.anchors: list[str] = []
        self.used_labels: set[str] = set()

    def page(self) -> Page:
        data = self.data
        self._walk()
        if b"]:" in data:
            self._add_definitions()
        self._add_html()
        self._add_extensions()
        ignored: list[Suppression] = []
        if b"ascribe-hooks:" in data.lower():
            ignored += suppressions.find(data, self.html, b"<!--")
            ignored += suppressions.find(data, [self.frontmatter] if self.frontmatter else [], b"#")
        return Page(self._references(), self._titles(), self.anchors, ignored, data.count(b"\n") + 1)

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
                self.headings.append((body + span["start"], int(tag["Heading"]["level"][1]), self._title(stream)))
            else:
                self._note(event, body + span["start"], body + span["end"])

    def _note(self, event: dict[str, Any], start: int, end: int) -> None:
        ((name, tag),) = event.items()
        if name == "Start" and type(tag) is dict:
            if link := tag.get("Link") or tag.get("Image"):
                if link["link_type"] != "Inline":
                    self.used_labels.add(link["id"].casefold())
                elif _is_local(link["dest_url"]):
                    self._add_inline_link(start, end, link["dest_url"])
            elif "CodeBlock" in tag:
                self.literal.append((start, end))
        elif name in _LITERAL_EVENTS:
            self.literal.append((start, end))
        elif name == "InlineHtml":
            self.html.append((start, end))

    def _title(self, stream: Any) -> str:
        """Read up to the end of a heading, and give its rendered text."""
        parts, images = [], 0
        for event, span in stream:
            if type(event) is str:
                parts.append("\n")
                continue
            ((name, value),) = event.items()
            if name == "End":
                if "Heading" in value:
                    break
                images -= value == "Image"
            elif name == "Start":
                images += "Image" in value
            elif not images and name in ("Text", *_LITERAL_EVENTS):
                parts.append(f"${value}$" if name == "InlineMath" else value)
            self._note(event, self.body + span["start"], self.body + span["end"])
        return "".join(parts)

    def _add_inline_link(self, start: int, end: int, destination: str) -> None:
        # The parser gives the whole link. Its destination follows the last `](` that yields the same value.
        opener = end
        for _ in range(_MOST_NESTED_LINKS):
            opener = self.data.rfind(b"](", start, opener)
            if opener < 0 or self._add_destination(opener + 2, end - 1, destination):
                return

    def _add_destination(self, start: int, limit: int, destination: str) -> bool:
        gap = _DESTINATION_START.match(self.data, start, limit)
        start = gap.end() if gap else start
        bracketed = _BRACKETED.match(self.data, start, limit)
        found = bracketed or _BARE.match(self.data, start, limit)
        assert found, "a bare destination may be empty"
        start, end = found.span(1 if bracketed else 0)
        if destinations.unescape(self.data[start:end].decode()) != destination:
            return False
        self.spans.append((start, end, "link", "<" if bracketed else ""))
        return True

    def _add_definitions(self) -> None:
        for label, definition in definitions(self.markdown).items():
            destination = definition["dest"]
            # `[Chair]: agreed` in meeting notes is a definition to the parser, and no link to its writer.
            is_meant = label.casefold() in self.used_labels or re.search(r"[/#]|\.\w", destination)
            start, end = (self.body + definition["span"][edge] for edge in ("start", "end"))
            if is_meant and _is_local(destination) and (opening := _LABEL.search(self.data, start, end)):
                self._add_destination(opening.end(), end, destination)

    def _add_html(self) -> None:
        for span in self.html:
            for tag, name, start, end, quoting in markup.attributes(self.data, *span):
                value = destinations.unescape(self.data[start:end].decode())
                if name == b"id" or (name == b"name" and tag == b"a"):
                    self.anchors.append(value)
                elif name in (b"href", b"src") and _is_local(value) and "\n" not in value:
                    self.spans.append((start, end, "link", quoting))

    def _add_extensions(self) -> None:
        """What Obsidian and site generators add to CommonMark."""
        data, literal = self.data, wikilinks.Spans(self.literal + self.html)
        if b"[[" in data:
            found = [(*span, "") for span in wikilinks.in_body(data, self.body, literal)]
            found += wikilinks.in_frontmatter(data, self.frontmatter) if self.frontmatter else []
            self.spans += [
                (start, end, "wikilink", quote)
                for start, end, quote in found
                if start < end and not re.search(rb"\{[{%]|<%|://", data[start:end])
            ]
        self.anchors += wikilinks.block_ids(data, self.body, literal)
        ids = _ATTRIBUTE_LIST_ID.finditer(data, self.body)
        self.anchors += [found[1].decode() for found in ids if found.start() not in literal]

    def _references(self) -> list[Reference]:
        positions, references, reached = Locator(self.data), [], 0
        for start, end, kind, quoting in sorted(self.spans):
            if start >= reached:
                text = self.data[start:end].decode()
                references.append(Reference(kind, text, *positions.at(start), start, end, quoting))
                reached = end
        return references

    def _titles(self) -> list[Title]:
        lines, titles = Locator(self.data), []
        for start, level, text in self.headings:
            own_id = _OWN_ID.match(text, max(0, text.rfind("{"))) if "{" in text else None
            name, attributes = (own_id[1], own_id[0]) if own_id else ("", "")
            titles.append(Title(level, text, lines.line(start), name, attributes))
        return titles
