"""The facts of one Markdown page, as GitHub renders it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ascribe_hooks.model.references import Reference

WHOLE_FILE = 0
Suppression = tuple[str, int]  # a rule, and the line it covers or WHOLE_FILE


def is_suppressed(suppressions: Sequence[Suppression], rule: str, line: int) -> bool:
    return (rule, line) in suppressions or (rule, WHOLE_FILE) in suppressions


class Title(NamedTuple):
    """A heading before any layout has given it an id."""

    level: int
    text: str  # as rendered
    line: int
    own_id: str  # from `{#id}`, which `text` then ends with


class Page(NamedTuple):
    references: Sequence[Reference] = ()  # local links and wikilinks, in order
    titles: Sequence[Title] = ()
    anchors: Sequence[str] = ()  # HTML ids and names, and block ids with their ^
    suppressions: Sequence[Suppression] = ()
    line_count: int = 0
    unreadable: str = ""  # why, or empty

    @staticmethod
    def restore(stored: Any) -> "Page":
        references, titles, anchors, suppressions, *rest = stored
        return Page(
            [*map(Reference._make, references)],
            [*map(Title._make, titles)],
            anchors,
            [*map(tuple, suppressions)],
            *rest,
        )


ANYTHING = "\0"


class Glance(NamedTuple):
    """What a page may point at, found without parsing it."""

    unreadable: str  # why the page can't be read, or empty
    mentions: str  # decoded, case-folded destinations, one to a line; ANYTHING when there are too many

    @property
    def may_include(self) -> bool:
        return "@include" in self.mentions or self.mentions == ANYTHING
