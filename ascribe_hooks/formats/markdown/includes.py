"""The includes of MkDocs, VitePress and mdBook. They are expanded before Markdown is read, so in code too."""

import re

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.draft import Draft
from ascribe_hooks.formats.markdown.page import Unseen
from ascribe_hooks.formats.markdown.places import Place, Span
from ascribe_hooks.text import destinations

_SNIPPET_LINE = re.compile(
    rb"(?:^|(?<=\A\xef\xbb\xbf))[ \t>]*+"
    rb"""(?P<tag>-++8<-++(?:[ \t]++(?P<quote>["'])(?P<file>(?:(?!(?P=quote))[^\r\n])++)(?P=quote))?)[ \t]*+\r?$""",
    re.MULTILINE,
)
_LISTED_FILE = re.compile(rb"^[ \t>]*+([^\r\n]++)", re.MULTILINE)
_VITEPRESS = re.compile(rb"<!--\s*+@include:\s*+((?:[^\r\n<-]++|-(?!->))++)-->")
_VITEPRESS_PATH = re.compile(rb"[^#{]*+")
_MDBOOK = re.compile(rb"\{\{(?<!\\\{\{)\s*+#(?P<name>\w++)\s++(?P<file>[^\s{}]++)[^{}]*+\}\}")
_MDBOOK_CODE = (b"rustdoc_include", b"playground", b"playpen")


def rewrite_snippets(draft: Draft) -> None:
    data, opening = draft.original, None
    for line in _SNIPPET_LINE.finditer(data, draft.body):
        if line["file"]:
            if not opening:
                _add_snippet(draft, line.start("tag"), line.span("file"), line["quote"].decode())
                draft.mask(*line.span("tag"))
        elif opening:
            for listed in _LISTED_FILE.finditer(data, opening.end(), line.start()):
                _add_snippet(draft, listed.start(1), listed.span(1), "")
                draft.mask(*listed.span(1))
            draft.mask(*opening.span("tag"))
            draft.mask(*line.span("tag"))
            opening = None
        else:
            opening = line


def _add_snippet(draft: Draft, tag_start: int, file: Span, quoting: str) -> None:
    start, end = file
    written = draft.original[start:end]
    start += len(written) - len(written.lstrip())
    path, colon, part = written.strip().partition(b":")
    if destinations.is_web(written.strip().decode()):
        draft.unseen.append(Unseen("template", "snippet"))
    elif not path.startswith(b";"):
        place = Place(start, start + len(path), "include", forms.SNIPPET, quoting)
        draft.include(place, tag_start, (colon + part).decode())


def rewrite_vitepress_includes(draft: Draft) -> None:
    for tag in _VITEPRESS.finditer(draft.original, draft.body):
        add_vitepress_include(draft, tag, as_code=False)
        draft.mask(*tag.span())


def add_vitepress_include(draft: Draft, tag: re.Match[bytes], as_code: bool) -> None:
    """The tag's group holds a path, then perhaps `#region` and `{1,2}`."""
    start, end = tag.span(1)
    path = _VITEPRESS_PATH.match(draft.original, start, end)
    assert path, "it may be empty"
    place = Place(start, start + len(path[0].rstrip()), "include", forms.VITEPRESS_INCLUDE)
    draft.include(place, tag.start(), draft.written(path.end(), end).strip(), as_code)


def rewrite_mdbook_includes(draft: Draft) -> None:
    for tag in _MDBOOK.finditer(draft.original, draft.body):
        name = tag["name"]
        if name == b"include" or name in _MDBOOK_CODE:
            path, colon, part = tag["file"].partition(b":")
            place = Place(tag.start("file"), tag.start("file") + len(path), "include", forms.MDBOOK_INCLUDE)
            draft.include(place, tag.start(), (colon + part).decode(), as_code=name in _MDBOOK_CODE)
        elif name != b"title":  # a preprocessor's
            draft.unseen.append(Unseen("template", name.decode()))
        draft.mask(*tag.span())
