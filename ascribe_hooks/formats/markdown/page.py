"""The facts of one page, in any format, as GitHub or a site generator renders it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ascribe_hooks.model.references import Reference
from ascribe_hooks.text import destinations
from ascribe_hooks.text.slugs import docutils_name

WHOLE_FILE = 0
Suppression = tuple[str, int]  # a rule, and the line it covers or WHOLE_FILE


def is_suppressed(suppressions: Sequence[Suppression], rule: str, line: int) -> bool:
    return (rule, line) in suppressions or (rule, WHOLE_FILE) in suppressions


class Title(NamedTuple):
    """A heading before any layout has given it an id."""

    level: int
    text: str  # as rendered
    line: int
    own_id: str  # from `{#id}`, or from whatever else gives a heading its id in the page's dialect
    attributes: str = ""  # the attribute list that `text` ends with
    code: Sequence[tuple[int, int]] = ()  # the slices of `text` that were code spans. Only in a dialect
    computed: bool = False  # its slug comes from more than `text`: it holds a template's tag, say
    typed: str = ""  # with its markup, in a format that makes its own ids

    @property
    def bare(self) -> str:
        """The text without its attribute list."""
        return self.text.removesuffix(self.attributes).rstrip() if self.attributes else self.text

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The bare text in order, each piece with whether it was code."""
        text, reached = self.bare, 0
        for start, end in self.code:
            yield text[reached:start], False
            yield text[start:end], True
            reached = end
        yield text[reached:], False

    @staticmethod
    def restore(stored: Any) -> "Title":
        level, text, line, own_id, attributes, code, computed, typed = stored
        return Title(level, text, line, own_id, attributes, tuple(map(tuple, code)) if code else (), computed, typed)


class Include(NamedTuple):
    """What a reference of the kind "include" brings into its page."""

    start: int  # that of the reference
    line: int  # where its content goes: for an import, where it is first used, or 0 if it never is
    part: str = ""  # which part of the file, as written after the path; empty for all of it
    as_code: bool = False  # it is shown as code, so it brings no headings
    name: str = ""  # what an import calls it


class Label(NamedTuple):
    """A place that any page of a Sphinx site can name."""

    name: str
    line: int
    heading: int | None = None  # the position among the page's titles of the heading that it stands before


class Unseen(NamedTuple):
    """Something that may put ids in the built page."""

    kind: str  # mkdocstrings, component, shortcode, directive or template
    name: str


class Page(NamedTuple):
    references: Sequence[Reference] = ()  # local links, wikilinks and includes, in order
    titles: Sequence[Title] = ()
    anchors: Sequence[str] = ()  # HTML ids and names, ids from attribute lists, and block ids with their ^
    suppressions: Sequence[Suppression] = ()
    line_count: int = 0
    unreadable: str = ""  # why, or empty
    includes: Sequence[Include] = ()
    labels: Sequence[Label] = ()
    unseen: Sequence[Unseen] = ()
    targets: Sequence[str] = ()  # the names that only the page itself can use, such as those that it gives to URLs

    @staticmethod
    def restore(stored: Any) -> "Page":
        references, titles, anchors, suppressions, line_count, unreadable, includes, labels, unseen, targets = stored
        return Page(
            [*map(Reference._make, references)],
            [*map(Title.restore, titles)],
            anchors,
            [*map(tuple, suppressions)],
            line_count,
            unreadable,
            tuple(map(Include._make, includes)),
            tuple(map(Label._make, labels)),
            tuple(map(Unseen._make, unseen)),
            tuple(targets),
        )


ANYTHING = "\0"


class Glance(NamedTuple):
    """What a page may point at, found without parsing it."""

    unreadable: str  # why the page can't be read, or empty
    mentions: str  # decoded, case-folded destinations, one to a line; ANYTHING when there are too many
    # Where Sphinx may read it: what `:ref:` may name in it, one to a line, as docutils compares them.
    labels: str = ""
    titles: str = ""

    @staticmethod
    def of(page: Page) -> "Glance":
        """For a format in which no pattern can stand in for the parser."""
        written = {reference.text for reference in page.references}
        names = written | set(map(destinations.read, written)) | {" ".join(name.split()) for name in written}
        mentions = destinations.fold("\n".join(sorted(names) + ["@include"] * bool(page.includes)))
        labels = [*(label.name for label in page.labels), *page.anchors]
        titles = [title.typed or title.bare for title in page.titles]
        return Glance(page.unreadable, mentions, *("\n".join(map(docutils_name, some)) for some in (labels, titles)))

    @property
    def may_include(self) -> bool:
        return "@include" in self.mentions or self.mentions == ANYTHING
