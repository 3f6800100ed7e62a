"""The facts of one Markdown page, as GitHub renders it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ascribe_hooks.references import Reference
from ascribe_hooks.text.suppressions import Suppression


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
    problem: str = ""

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
