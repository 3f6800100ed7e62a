"""MyST's directives, roles and labels."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.draft import Draft
from ascribe_hooks.formats.markdown.page import Unseen
from ascribe_hooks.formats.markdown.places import Place, Span, is_local

DIRECTIVE = re.compile(rb"[ \t]*+\{(?P<name>[\w:.+-]++)\}[ \t]*+(?P<argument>[^\r\n]*+)\r?")
_OPTIONS = re.compile(
    rb"\n[ \t>]*+---++[ \t\r]*+(?:\n[ \t>]*+(?![-`:~]{3})[^\n]*+)*+\n[ \t>]*+---++[ \t\r]*+"
    rb"|(?:\n[ \t>]*+:[\w-]++:(?!\S)[^\n]*+)*+"
)
_OPTION = re.compile(rb"\n[ \t>]*+:?(?P<key>[\w-]++):[ \t]*+(?P<value>[^\r\n]*+)")
_ENTRY = re.compile(rb"\n[ \t>]*+(?![`~:]{3})([^\r\n]++)")
_LABEL = re.compile(rb"\(([^()\n]++)\)=\s*+")
_ROLE = re.compile(rb"\{(?<!\\\{)(?:std:)?(?P<name>doc|ref|numref|any|download)\}(?P<code>`)(?P<content>[^`]++)`")
_LINK_TYPES = {
    "doc": forms.DOC_ROLE,
    "ref": forms.REF_ROLE,
    "url": forms.HTML_HREF,
    **dict.fromkeys(("any", "myst"), forms.MARKDOWN),
}

_HOLDING_MARKDOWN = {
    *("admonition", "attention", "caution", "danger", "error", "hint", "important", "note", "seealso", "tip", "todo"),
    *("warning", "deprecated", "versionadded", "versionchanged", "versionremoved"),
    *("centered", "compound", "container", "epigraph", "highlights", "hlist", "margin", "only", "pull-quote", "rubric"),
    *("sidebar", "toggle", "topic", "figure", "figure-md", "list-table", "table"),
    *("card", "card-carousel", "div", "dropdown", "grid", "grid-item", "grid-item-card"),
    *("group-tab", "tab", "tab-item", "tab-set", "tab-set-code", "tabs"),
}
_HOLDING_NO_MARKDOWN = {
    *("code", "code-block", "code-cell", "code-tab", "csv-table", "graphviz", "highlight", "image", "include"),
    *("literalinclude", "math", "mermaid", "meta", "parsed-literal", "sourcecode", "toctree"),
}
# These make ids of their own, as any directive that we don't know may.
_MAKING_IDS = {"glossary": True, "eval-rst": False, "raw": False}  # and whether it holds Markdown


def holds_markdown(name: str, has_colons: bool) -> bool:
    if name in _HOLDING_MARKDOWN or name in _HOLDING_NO_MARKDOWN:
        return name in _HOLDING_MARKDOWN
    return _MAKING_IDS.get(name, has_colons)  # writers choose colons for Markdown


def open_directive(draft: Draft, directive: re.Match[bytes]) -> None:
    """Take out all that comes before the Markdown of a directive, except a title."""
    content = _read_directive(draft, directive)
    draft.cut(directive.start(), directive.start("argument"))
    draft.cut(directive.end(), content)


def read_code_directive(draft: Draft, start: int, end: int) -> None:
    """The span is a fence without its opening marker. It may be no directive at all."""
    if not (directive := DIRECTIVE.match(draft.original, start, end)):
        return
    content = _read_directive(draft, directive)
    if directive["name"] == b"toctree":
        for entry in _ENTRY.finditer(draft.original, content, end):
            target = _target(draft.original, *entry.span(1))
            if not re.search(r"\Aself\Z|[*?\[]", draft.written(*target)):
                draft.refer(Place(*target, "include", forms.TOCTREE))
    elif directive["name"] == b"eval-rst":
        _read_restructuredtext(draft, content, end)


def _read_restructuredtext(draft: Draft, start: int, end: int) -> None:
    from ascribe_hooks.formats.rst.scanner import Scan

    found = Scan(re.sub(rb"\n[ \t>]*+[`~:]{3,}+\s*+\Z", b"", draft.original[start:end]))
    includes = {include.start: include for include in found.includes}
    for place in found.places:
        moved = place._replace(start=start + place.start, end=start + place.end)
        if include := includes.get(place.start):
            draft.include(moved, moved.start, include.part, include.as_code)
        elif place.kind != "name":
            draft.refer(moved)
    lines = [start, *(start + line.end() for line in re.finditer(b"\n", draft.original[start:end]))]
    draft.labels += [(lines[label.line - 1], label.name) for label in found.labels]


def _read_directive(draft: Draft, directive: re.Match[bytes]) -> int:
    """Note what its argument and options name, and say where its content starts."""
    name = directive["name"].decode()
    block = _OPTIONS.match(draft.original, directive.end())
    assert block, "it may be empty"
    options = {option["key"].decode(): option["value"].decode().strip() for option in _OPTION.finditer(block[0])}
    start = directive.start("argument")
    end = start + len(directive["argument"].rstrip())
    if label := options.get("name") or options.get("label"):
        draft.labels.append((directive.start(), label.strip("\"'")))
    if name == "figure-md" and start < end:
        draft.labels.append((directive.start(), draft.written(start, end)))
    elif name in ("image", "figure") and "*" not in draft.written(start, end):
        draft.refer(Place(start, end, "link", forms.IMAGE_DIRECTIVE))
    elif name in ("include", "literalinclude") and not directive["argument"].startswith(b"<"):  # one of docutils' own
        part, as_code = forms.included_part(name, options)
        draft.include(Place(start, end, "include", forms.MYST_INCLUDE), directive.start(), part, as_code)
    elif name not in _HOLDING_MARKDOWN and name not in _HOLDING_NO_MARKDOWN:
        draft.unseen.append(Unseen("directive", name))
    _read_card(draft, directive, block, options)
    return block.end()


def _read_card(draft: Draft, directive: re.Match[bytes], block: re.Match[bytes], options: dict[str, str]) -> None:
    """What sphinx-design's cards and buttons name."""
    if directive["name"] == b"button-ref" and (form := _LINK_TYPES.get(options.get("ref-type", "any"))) is not None:
        draft.refer(Place(*_target(draft.original, *directive.span("argument")), "link", form))
    if directive["name"] not in (b"card", b"grid-item-card"):
        return
    option_forms = dict.fromkeys((b"img-top", b"img-bottom", b"img-background"), forms.IMAGE_DIRECTIVE)
    if (form := _LINK_TYPES.get(options.get("link-type", "url"))) is not None:
        option_forms[b"link"] = form
    for option in _OPTION.finditer(draft.original, *block.span()):
        if option["key"] in option_forms:
            value = option["value"].rstrip().strip(b"\"'")
            start = option.start("value") + option["value"].index(value)
            draft.refer(Place(start, start + len(value), "link", option_forms[option["key"]]))


def read_line(draft: Draft, start: int, end: int) -> None:
    """Take out a line that is a label or a comment."""
    if label := _LABEL.fullmatch(draft.original, start, end):
        draft.labels.append((start, label[1].decode().strip()))
        draft.cut(start, end)
    elif draft.text.startswith(b"%", start):
        draft.cut(start, end)


def roles(data: bytes) -> Iterator[tuple[int, Place]]:
    """What looks like a role that names something, with the offset at which its code span would start."""
    for role in _ROLE.finditer(data):
        start, end = _target(data, *role.span("content"))
        target = data[start:end].decode()
        if is_local(target) and "\n" not in target and not target.startswith("!"):
            yield role.start("code"), Place(start, end, "link", forms.OF_ROLES[role["name"].decode()])


def _target(data: bytes, start: int, end: int) -> Span:
    """Of `target`, or of `Title <target>`."""
    written = data[start:end].rstrip()
    if written.endswith(b">") and b"<" in written:
        return start + written.rindex(b"<") + 1, start + len(written) - 1
    return start + len(written) - len(written.lstrip()), start + len(written)
