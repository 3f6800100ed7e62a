"""Links and anchors in raw HTML."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.places import Place, Span, is_local
from ascribe_hooks.text import destinations

_TAG = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?P<name>[a-zA-Z][\w:-]*+)(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>""", re.DOTALL
)
_ATTRIBUTE = re.compile(rb"""([^\s"'=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++)))?""")
_RAW_TEXT_END = {name: re.compile(b"</" + name, re.IGNORECASE) for name in (b"script", b"style", b"textarea")}
_QUOTING_BY_GROUP = {2: '"', 3: "'", 4: "="}
# A candidate's address runs to the next blank, commas and all. Its descriptor runs to the next comma.
_CANDIDATE = re.compile(rb"([^\s,]\S*+)(?:(?<!,)[^,]*+)?")
_SOURCES = (b"src", b"srcset", b"poster")


def read(data: bytes, start: int, end: int, components: bool = False) -> tuple[list[Place], list[str]]:
    """The local links and the anchors in some HTML. With `components`, a tag that has a capital is one."""
    places: list[Place] = []
    anchors = []
    for tag, name, value, quoting in _attributes(data, start, end):
        if is_anchor(tag.lower(), name):
            anchors.append(destinations.unescape(data[slice(*value)].decode()))
        elif name != b"to":  # Vue's means too many things to follow
            places += links(data, name, value, quoting, components and is_component(tag))
    return places, anchors


def is_anchor(tag: bytes, attribute: bytes) -> bool:
    return attribute == b"id" or (attribute == b"name" and tag == b"a")


def is_component(tag: bytes) -> bool:
    return tag[:1].isupper() or b"." in tag


def links(data: bytes, attribute: bytes, value: Span, quoting: str, of_component: bool) -> Iterator[Place]:
    """The local links in the value of one attribute."""
    if attribute in _SOURCES:
        form = forms.JSX_SRC if of_component else forms.HTML_SRC
    elif attribute == b"href" or (attribute == b"to" and of_component):
        form = forms.JSX_HREF if of_component else forms.HTML_HREF
    else:
        return
    addresses = _candidates(data, value) if attribute == b"srcset" else [value]
    for start, end in addresses:
        destination = destinations.unescape(data[start:end].decode())
        if is_local(destination) and "\n" not in destination:
            yield Place(start, end, "link", form, quoting)


def _candidates(data: bytes, srcset: Span) -> list[Span]:
    if re.search(rb"\{[{%]", data[slice(*srcset)]):
        return []  # the blanks in a template's tag separate nothing
    return [(found.start(), found.start() + len(found[1].rstrip(b","))) for found in _CANDIDATE.finditer(data, *srcset)]


def tags(data: bytes, start: int, end: int) -> Iterator[re.Match[bytes]]:
    """The opening tags outside comments, scripts and styles."""
    while tag := _TAG.search(data, start, end):
        start = tag.end()
        if not tag["name"]:
            continue
        yield tag
        if raw_text_end := _RAW_TEXT_END.get(tag["name"].lower()):
            closing = raw_text_end.search(data, start, end)
            start = closing.end() if closing else end


def _attributes(data: bytes, start: int, end: int) -> Iterator[tuple[bytes, bytes, Span, str]]:
    """Each attribute that has a value: its tag, its name, the value's span and what encloses it."""
    for tag in tags(data, start, end):
        for attribute in _ATTRIBUTE.finditer(data, *tag.span("attributes")):
            if (group := attribute.lastindex) in _QUOTING_BY_GROUP:
                value = attribute[group]
                first = attribute.start(group) + len(value) - len(value.lstrip())
                yield tag["name"], attribute[1].lower(), (first, first + len(value.strip())), _QUOTING_BY_GROUP[group]
