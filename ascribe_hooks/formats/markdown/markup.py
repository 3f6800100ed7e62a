"""Links and anchors in raw HTML."""

import re
from collections.abc import Iterator

_TAG = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?P<name>[a-zA-Z][\w:-]*+)(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>""", re.DOTALL
)
_ATTRIBUTE = re.compile(rb"""([^\s"'=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++)))?""")
_RAW_TEXT_END = {name: re.compile(b"</" + name, re.IGNORECASE) for name in (b"script", b"style", b"textarea")}
_QUOTING_BY_GROUP = {2: '"', 3: "'", 4: "="}


def attributes(data: bytes, start: int, end: int) -> Iterator[tuple[bytes, bytes, int, int, str]]:
    """Each attribute that has a value: its tag, its name, the value's span and what encloses it."""
    while tag := _TAG.search(data, start, end):
        start = tag.end()
        if not tag["name"]:
            continue
        name = tag["name"].lower()
        for attribute in _ATTRIBUTE.finditer(data, *tag.span("attributes")):
            if (group := attribute.lastindex) in _QUOTING_BY_GROUP:
                value = attribute[group]
                first = attribute.start(group) + len(value) - len(value.lstrip())
                yield name, attribute[1].lower(), first, first + len(value.strip()), _QUOTING_BY_GROUP[group]
        if name in _RAW_TEXT_END:
            closing = _RAW_TEXT_END[name].search(data, start, end)
            start = closing.end() if closing else end
