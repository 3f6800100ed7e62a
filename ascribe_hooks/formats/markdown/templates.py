"""Liquid's tags and Hugo's shortcodes. Both run before Markdown does, so they count in code too."""

import re

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.draft import Draft
from ascribe_hooks.formats.markdown.page import Unseen
from ascribe_hooks.formats.markdown.places import Place, is_local

# A tag that isn't closed ends at the next one's opening, so that no byte is read twice.
_LIQUID = re.compile(
    rb"\{(?:%-?\s*+(?P<name>[\w-]*+)(?P<arguments>(?:[^%{-]++|-(?!%\})|%(?!\})|\{(?!%))*+)-?%\}|\{[^{}]*+\}\})"
)
_SHORTCODE = re.compile(
    rb"\{\{[<%](?!/\*)\s*+(?P<closing>/\s*+)?(?P<name>[\w./-]*+)"
    rb"(?P<arguments>(?:[^{>%]++|\{(?!\{[<%])|[>%](?!\}\}))*+)[>%]\}\}"
)
_VALUE = rb"""(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)'|`(?P<raw>[^`]*+)`|(?P<bare>[^\s"'`,]++))"""
_ARGUMENT = re.compile(rb"(?:(?P<key>[\w-]++)=)?" + _VALUE)
_QUOTING = {"double": '"', "single": "'"}
_FRAGMENT = re.compile(rb"""#[^\s()"'<>{}\]]++(?!\{)""")

_BASE_URL = re.compile(rb"(?:\{\{-?\s*+site\.url\s*+-?\}\})?\{\{-?\s*+site\.(?:baseurl|github\.url)\s*+-?\}\}(?=/)")
_URL_FILTER = re.compile(
    rb"""\{\{-?\s*+(?P<quote>["'])(?P<path>[^"'{}\n]++)(?P=quote)\s*+\|\s*+"""
    rb"""(?:relative_url|absolute_url|url|prepend:\s*+site\.baseurl)\s*+-?\}\}(?![\w/{.-])"""
)
_LIQUID_LINKS = {"link": forms.LIQUID_LINK, "post_url": forms.POST_URL}
_LIQUID_INCLUDES = {
    "include": forms.LIQUID_INCLUDE,
    "include_relative": forms.INCLUDE_RELATIVE,
    "include-markdown": forms.INCLUDE_MARKDOWN,
}
_CUTTING_OPTIONS = {b"start": "start-after", b"end": "end-before"}  # include-markdown's, as MyST calls them
_LIQUID_ENDS = {
    name: re.compile(rb"\{%-?\s*+end" + name.encode() + rb"\s*+-?%\}") for name in ("raw", "comment", "highlight")
}
_LIQUID_WITHOUT_IDS = {
    "if",
    "elsif",
    "elif",
    "else",
    "unless",
    "case",
    "when",
    "for",
    "break",
    "continue",
    "assign",
    "set",
    "capture",
    "raw",
    "comment",
    "highlight",
    "",
}

_CODE_SHORTCODES = ("highlight", "code", "code-block", "codeblock", "code-toggle", "mermaid", "math", "katex")
_SHORTCODE_ENDS = {
    name: re.compile(rb"\{\{[<%]\s*+/\s*+" + name.encode() + rb"\s*+[>%]\}\}")
    for name in (*_CODE_SHORTCODES, "comment")
}
_SHORTCODES_WITHOUT_IDS = {"ref", "relref", "figure", "param", "youtube", "vimeo", "details", *_SHORTCODE_ENDS}


class _Ends:
    """Finds the tag that closes a block, and doesn't look again for one that the page lacks."""

    def __init__(self, data: bytes, patterns: dict[str, re.Pattern[bytes]]) -> None:
        self._data, self._patterns = data, dict(patterns)

    def after(self, name: str, offset: int) -> re.Match[bytes] | None:
        if name not in self._patterns:
            return None
        found = self._patterns[name].search(self._data, offset)
        if not found:
            del self._patterns[name]
        return found


def rewrite_liquid(draft: Draft) -> None:
    data, reached = draft.original, draft.body
    ends = _Ends(data, _LIQUID_ENDS)
    while tag := _LIQUID.search(data, reached):
        if tag["name"] is None:
            reached = _take_output(draft, tag)
            continue
        name, reached = tag["name"].decode(), tag.end()
        if not (end := ends.after(name, tag.end())):
            _read_liquid_tag(draft, name, tag)
            draft.mask(*tag.span())
            continue
        reached = end.end()
        if name == "raw":
            draft.cut(*tag.span())
            draft.cut(*end.span())
        else:
            _take_block(draft, name, tag, end)


def _take_output(draft: Draft, tag: re.Match[bytes]) -> int:
    """Rewrite a `{{ value }}`, and say where the text goes on."""
    if base := _BASE_URL.match(draft.original, tag.start()):
        draft.cut(*base.span())
        draft.behind_base_url.add(base.end())
        return base.end()
    if url := _URL_FILTER.match(draft.original, tag.start()):
        if is_local(url["path"].decode()):
            place = Place(*url.span("path"), "link", forms.BASE_URL, url["quote"].decode())
            draft.places_unless_code += [place, *_fragment_after(tag)]
    elif draft.margin(*tag.span()) is not None:
        draft.unseen.append(Unseen("template", ""))
    draft.mask(*tag.span())
    return tag.end()


def _read_liquid_tag(draft: Draft, name: str, tag: re.Match[bytes]) -> None:
    first = _ARGUMENT.search(draft.original, *tag.span("arguments"))
    if first and name in _LIQUID_LINKS:
        place = _value(first, "link", _LIQUID_LINKS[name])
        if not place.quoting:  # then it is the whole of the tag, blanks and all
            place = place._replace(end=tag.start("arguments") + len(tag["arguments"].rstrip()))
        if draft.refer(place):
            draft.places += _fragment_after(tag)
        return
    if first and name in _LIQUID_INCLUDES:
        _read_include(draft, _value(first, "include", _LIQUID_INCLUDES[name]), tag)
        if name != "include" and is_local(first[0].decode()):
            return
    if name not in _LIQUID_WITHOUT_IDS and not name.startswith("end"):
        draft.unseen.append(Unseen("template", name))


def _read_include(draft: Draft, place: Place, tag: re.Match[bytes]) -> None:
    arguments = _ARGUMENT.finditer(draft.original, *tag.span("arguments")) if place.quoting else ()
    options = {argument["key"]: argument[argument.lastgroup or 0].decode() for argument in arguments}
    if options.get(b"rewrite-relative-urls") == "false":
        place = place._replace(form=forms.LIQUID_INCLUDE)
    # A text with an escape in it isn't written as it is in the file.
    cuts = (f"{name}: {options[key]}" for key, name in _CUTTING_OPTIONS.items() if "\\" not in options.get(key, "\\"))
    draft.include(place, tag.start(), "\n".join(cuts))


def rewrite_shortcodes(draft: Draft) -> None:
    data, reached = draft.original, draft.body
    ends = _Ends(data, _SHORTCODE_ENDS)
    while tag := _SHORTCODE.search(data, reached):
        name, reached = tag["name"].decode(), tag.end()
        if not tag["closing"]:
            _read_shortcode(draft, name, tag)
            if not tag["arguments"].rstrip().endswith(b"/") and (end := ends.after(name, tag.end())):
                _take_block(draft, name, tag, end)
                reached = end.end()
                continue
        draft.mask(*tag.span())


def _read_shortcode(draft: Draft, name: str, tag: re.Match[bytes]) -> None:
    if name not in _SHORTCODES_WITHOUT_IDS:
        draft.unseen.append(Unseen("shortcode", name))
        return
    arguments: dict[bytes | None, re.Match[bytes]] = {}
    for argument in _ARGUMENT.finditer(draft.original, *tag.span("arguments")):
        arguments.setdefault(argument["key"], argument)
    if name == "figure" and b"src" in arguments:
        draft.refer(_value(arguments[b"src"], "link", forms.SHORTCODE_SRC))
    # With `lang`, the page is one of another language's folder.
    if name in ("ref", "relref") and b"lang" not in arguments:
        path = arguments.get(b"path") or arguments.get(None)
        if path and draft.refer(_value(path, "link", forms.REF)):
            draft.places += _fragment_after(tag)


def _take_block(draft: Draft, name: str, opening: re.Match[bytes], closing: re.Match[bytes]) -> None:
    """A comment, or code."""
    if name != "comment":
        draft.hide_code(opening.end(), closing.start())
    draft.cut(opening.start(), closing.end())


def _value(argument: re.Match[bytes], kind: str, form: str) -> Place:
    assert argument.lastgroup, "every value is a named group"
    return Place(*argument.span(argument.lastgroup), kind, form, _QUOTING.get(argument.lastgroup, ""))


def _fragment_after(tag: re.Match[bytes]) -> list[Place]:
    fragment = _FRAGMENT.match(tag.string, tag.end())
    return [Place(*fragment.span(), "link", forms.TAG_FRAGMENT)] if fragment else []
