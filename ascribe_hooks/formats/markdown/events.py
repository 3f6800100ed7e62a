"""The one place that runs pyromark, so that every reader sees the same Markdown."""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import pyromark

from ascribe_hooks.model.errors import Unreadable

T = TypeVar("T")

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


def guarded(parse: Callable[[], T]) -> T:
    """Turn a panic in the parser into one unreadable page. Its class can't be imported, and isn't an Exception."""
    try:
        return parse()
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        raise Unreadable(f"made the Markdown parser fail ({error})") from None
