"""The one place that runs pyromark, so that every reader sees the same Markdown."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark

# Its own wikilinks stay off: they would swallow `[[1]](notes.md)`, which GitHub renders as a link.
_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
)
# Unlike CommonMark, it keeps such a tab in a heading, and doesn't let a fence that has one close its block.
_TRAILING_TAB = re.compile(r"\t(?=[ \t]{0,40}+(?:[\r\n]|\Z))")


def events(markdown: str) -> Iterator[tuple[Any, Any]]:
    """Pairs of an event and its range in bytes."""
    return _PARSER.events_with_range(_TRAILING_TAB.sub(" ", markdown), merge_text=True)


def definitions(markdown: str) -> dict[str, Any]:
    return _PARSER.reference_definitions(_TRAILING_TAB.sub(" ", markdown))
