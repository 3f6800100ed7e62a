"""The labels of a page's link definitions, which Foam pairs with its wikilinks."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.markdown.places import Place, references_found
from ascribe_hooks.model.references import Reference

# As in a wikilink, what follows a | is shown, and names nothing.
_LABEL = re.compile(rb"^ {0,3}\[ *+([^\[\]|\r\n]++)(?:\|[^\[\]\r\n]*+)?\]:(\s*+<?https?:)?", re.MULTILINE)


def read_labels(data: bytes) -> list[Reference]:
    """A superset: some may stand in code. The form is "web" where the definition is a web address."""
    return references_found(data, _places)


def _places(data: bytes) -> Iterator[Place]:
    for label in _LABEL.finditer(data):
        if name := label[1].rstrip(b" \\"):
            yield Place(label.start(1), label.start(1) + len(name), "label", "web" if label[2] else "")
