"""Reads one built HTML page: its ids, its links and where it redirects to."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
VOID_TAGS = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
MEDIA_TAGS = {"audio", "iframe", "img", "source", "video"}


@dataclass
class Element:
    tag: str
    attributes: dict
    parent: "Element | None" = None
    children: list = field(default_factory=list)

    def walk(self):
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.walk()

    def text(self):
        return "".join(child if isinstance(child, str) else child.text() for child in self.children)

    def find(self, selector):
        """The first element that matches `tag`, `.class` or `tag.class`, or None."""
        tag, _, class_name = selector.partition(".")
        for element in self.walk():
            classes = element.attributes.get("class", "").split()
            if (not tag or tag == element.tag) and (not class_name or class_name in classes):
                return element
        return None


@dataclass(frozen=True)
class Link:
    url: str
    element: Element

    @property
    def text(self):
        return self.element.attributes.get("alt") or self.element.text() or self.element.attributes.get("title", "")


class TreeBuilder(HTMLParser):
    def __init__(self):
        super().__init__()
        self.root = self.current = Element("", {})

    def handle_starttag(self, tag, attrs):
        element = Element(tag, {name: value or "" for name, value in attrs}, self.current)
        self.current.children.append(element)
        if tag not in VOID_TAGS:
            self.current = element

    def handle_endtag(self, tag):
        element = self.current
        while element.parent and element.tag != tag:
            element = element.parent
        if element.parent:
            self.current = element.parent

    def handle_data(self, data):
        if self.current.tag not in ("script", "style"):
            self.current.children.append(data)


def parse(html):
    builder = TreeBuilder()
    builder.feed(html)
    builder.close()
    return builder.root


def anchors(root):
    """Every name that a fragment can reach, in order."""
    found = []
    for element in root.walk():
        if element.attributes.get("id"):
            found.append(element.attributes["id"])
        if element.tag == "a" and element.attributes.get("name"):
            found.append(element.attributes["name"])
    return found


def heading_ids(root):
    found = []
    for element in root.walk():
        if element.tag not in HEADINGS:
            continue
        # Sphinx puts the id on the section round the heading.
        if "id" not in element.attributes and element.parent.tag == "section":
            identifier = element.parent.attributes.get("id")
        else:
            identifier = element.attributes.get("id")
        if identifier is not None:
            found.append(identifier)
    return found


def links(root):
    for element in root.walk():
        attributes = element.attributes
        if element.tag == "a" and "href" in attributes:
            yield Link(attributes["href"], element)
        if element.tag in MEDIA_TAGS:
            for name in ("src", "poster"):
                if attributes.get(name):
                    yield Link(attributes[name], element)
            for candidate in re.split(r",\s+", attributes.get("srcset", "").strip()):
                if candidate:
                    yield Link(candidate.split()[0], element)


def redirect_url(root):
    for element in root.walk():
        if element.tag == "meta" and element.attributes.get("http-equiv", "").lower() == "refresh":
            return element.attributes["content"].partition("=")[2].strip("'\" ") or None
    return None


def canonical_url(root):
    for element in root.walk():
        if element.tag == "link" and element.attributes.get("rel") == "canonical":
            return element.attributes.get("href")
    return None
