"""The labels of a page's link definitions, which Foam pairs with its wikilinks."""

import re

from ascribe_hooks.formats.markdown.places import Place, references_at
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import decode, with_line_feeds

# As in a wikilink, what follows a | is shown, and names nothing.
_LABEL = re.compile(rb"^ {0,3}\[ *+([^\[\]|\r\n]++)(?:\|[^\[\]\r\n]*+)?\]:", re.MULTILINE)


def read_labels(data: bytes) -> list[Reference]:
    """A superset: some may stand in code."""
    try:
        decode(data)
    except Unreadable:
        return []
    data = with_line_feeds(data)
    spans = ((label.start(1), label.start(1) + len(label[1].rstrip(b" \\"))) for label in _LABEL.finditer(data))
    return references_at(data, (Place(start, end, "label") for start, end in spans if start < end))
