"""Joins what the rewriting of a dialect found with what the parser finds in the result."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.formats.markdown import attribute_lists, forms, python_markdown
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.page import Include, Label, Page, Title, Unseen
from ascribe_hooks.formats.markdown.places import Place, Spans, references_at
from ascribe_hooks.formats.markdown.rewriting import rewrite
from ascribe_hooks.formats.markdown.scanner import ParsedHeading, Scan, suppressions_in
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import Locator, page_parts

# What can lie between a cut and a destination, when the cut is within the syntax that leads to it.
_LEAD_IN = rb"""(?:[(:\[]|\w{0,6}+\s{0,80}+=)?[\s>]{0,80}+[<"']?\s{0,80}+"""


class DialectScan:
    def __init__(self, data: bytes, dialect: Dialect) -> None:
        self.data, self.dialect = data, dialect
        self.draft = rewrite(data, dialect)
        self.rewritten = self.draft.finished()
        self.scan = Scan(self.rewritten.data, page_parts(data), forms.IMAGE, components=dialect.vitepress)
        self.listed_ids = list(attribute_lists.ids(self.scan)) if dialect.attribute_lists else []

    def page(self) -> Page:
        draft, scan = self.draft, self.scan
        references = references_at(self.data, self._places())
        titles = self._titles()
        anchors = [*scan.anchors, *draft.anchors, *(name for _, name in self.listed_ids)]
        comments = sorted([*draft.comments, *(self.rewritten.original_span(*span) for span in scan.html)])
        return Page(
            references,
            titles,
            anchors,
            suppressions_in(self.data, comments),
            self.data.count(b"\n") + 1,
            includes=tuple(self._includes(references)),
            labels=tuple(self._labels(titles)),
            unseen=tuple(dict.fromkeys(self._unseen(anchors))),
        )

    @cached_property
    def _code(self) -> Spans:
        return Spans(self.rewritten.original_span(*span) for span in self.scan.literal)

    @cached_property
    def _lines(self) -> list[str]:
        return self.data.decode().removeprefix("\ufeff").split("\n")

    @cached_property
    def _raw_html(self) -> Spans:
        """Where the parser finds Markdown and the generator doesn't. In the offsets of the rewritten text."""
        if not (self.dialect.indented_blocks and self.scan.html):
            return Spans([])
        return Spans(python_markdown.raw_blocks(self.scan.data, Spans(self.scan.html), self._is_at_margin))

    def _is_at_margin(self, offset: int) -> bool:
        start = self.rewritten.original_offset(offset)
        return start == self.draft.body or self.data.endswith(b"\n", 0, start)

    def _places(self) -> Iterator[Place]:
        yield from self.draft.places
        yield from (place for place in self.draft.places_unless_code if place.start not in self._code)
        for place in (*self.scan.places, *self._roles(), *self._python_markdown_links()):
            if place.form in (forms.MARKDOWN, forms.IMAGE) and place.start in self._raw_html:
                continue
            start, end = self.rewritten.original_span(place.start, place.end)
            if self.data[start:end] != self.rewritten.data[place.start : place.end]:
                continue  # a tag stands in the middle of it
            if start in self.draft.behind_base_url:
                yield Place(start, end, place.kind, forms.BASE_URL, place.quoting)
            elif not self._is_made_by_a_cut(place):
                yield Place(start, end, place.kind, place.form, place.quoting)

    def _is_made_by_a_cut(self, place: Place) -> bool:
        """In `[a]<>(b)`, taking out the tag makes a link where the page has none."""
        at, (start, end) = self.rewritten.last_cut(place.start)
        return bool(
            self.data[start:end].strip() and re.compile(_LEAD_IN).fullmatch(self.rewritten.data, at, place.start)
        )

    def _roles(self) -> list[Place]:
        if not self.dialect.myst:
            return []
        from ascribe_hooks.formats.markdown.myst import roles

        code_starts = {start for start, _ in self.scan.literal}
        return [place for code_start, place in roles(self.rewritten.data) if code_start in code_starts]

    def _python_markdown_links(self) -> list[Place]:
        if not self.dialect.indented_blocks:
            return []
        scan = self.scan
        known = {place.start for place in scan.places}
        links = [
            *python_markdown.links_with_blanks(scan.data, scan.body),
            *python_markdown.definitions(scan.data, scan.body),
        ]
        return [place for place in links if place.start not in known and place.start not in scan.not_text]

    def _titles(self) -> list[Title]:
        lines = Locator(self.rewritten.data)
        return [
            attribute_lists.title(heading, lines.line(heading.start), self._lines, self.dialect)
            for heading in sorted([*self.scan.headings, *self._tight_headings()])
            if heading.start not in self._raw_html
        ]

    def _tight_headings(self) -> Iterator[ParsedHeading]:
        if not self.dialect.indented_blocks:
            return
        for start, spelled in python_markdown.tight_headings(self.scan.data, self.scan.body):
            if start not in self.scan.not_text:
                yield from (heading._replace(start=start) for heading in Scan(spelled, (None, 0)).headings)

    def _includes(self, references: Sequence[Reference]) -> list[Include]:
        starts = {reference.start for reference in references if reference.kind == "include"}
        inclusions = [inclusion for inclusion in self.draft.inclusions if inclusion.start in starts]
        forms_by_start = {reference.start: reference.form for reference in references}
        lines, includes = Locator(self.data), []
        for start, lands_at, part, as_code, name in sorted(inclusions, key=lambda inclusion: inclusion.lands_at or 0):
            if lands_at is None:
                includes.append(Include(start, 0, name=name))
                continue
            # MyST's include is a fence itself.
            is_in_code = lands_at in self._code and forms_by_start[start] != forms.MYST_INCLUDE
            includes.append(Include(start, lines.line(lands_at), part, as_code or is_in_code, name))
        return sorted(includes)

    def _labels(self, titles: Sequence[Title]) -> Iterator[Label]:
        if not self.dialect.myst:
            return
        listed = [(self.rewritten.original_offset(offset), name) for offset, name in self.listed_ids]
        lines = Locator(self.data)
        labels = [Label(name, lines.line(offset)) for offset, name in sorted(self.draft.labels + listed)]
        # From each heading, up through the blank lines and labels that stand before it.
        label_lines = {label.line for label in labels}
        headings = {}
        for position, title in enumerate(titles):
            line = title.line - 1
            while line > 0 and self._may_precede_its_heading(line, line in label_lines):
                headings[line] = position
                line -= 1
        yield from (label._replace(heading=headings.get(label.line)) for label in labels)

    def _may_precede_its_heading(self, line: int, has_label: bool) -> bool:
        written = self._lines[line - 1].strip(" \t\r>")
        return not written or (has_label and written.startswith(("(", "{")) and written.endswith((")=", "}")))

    def _unseen(self, anchors: Sequence[str]) -> Iterator[Unseen]:
        yield from self.draft.unseen
        if any("{{" in anchor for anchor in anchors):
            yield Unseen("template", "")
        if self.dialect.vitepress:
            from ascribe_hooks.formats.markdown import markup

            for span in self.scan.html:
                names = (tag["name"] for tag in markup.tags(self.scan.data, *span))
                yield from (Unseen("component", name.decode()) for name in names if markup.is_component(name))
