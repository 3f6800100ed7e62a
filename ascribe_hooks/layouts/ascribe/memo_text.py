"""Reading a memo's text, and writing a new `about` into it."""

import json
import re

from ascribe_hooks.formats import suppressions, yaml_nodes
from ascribe_hooks.formats.frontmatter import StrictHandler
from ascribe_hooks.formats.yaml_nodes import Node, Position, YamlError
from ascribe_hooks.layouts.ascribe.about import BadAbout, parse_about
from ascribe_hooks.layouts.ascribe.memo import Memo
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import BOM, decode

_FIRST_YAML_LINE = 2
_PROPERTIES = r"(?:(?:&[A-Za-z0-9_-]+|!\S*)(?:[ \t\r\n]++(?:#[^\r\n]*+)?)*+)*+"  # an anchor or a tag, and comments
_ARTICLES = {"null": "empty", "number": "a number", "boolean": "a boolean", "list": "a list", "map": "a map"}


def read_memo(data: bytes) -> Memo:
    try:
        text = decode(data)
    except Unreadable as error:
        return Memo([(1, f"this memo {error}")], parses=False)
    ignored = [*suppressions.find(data, [(0, len(data))], b"<!--")]
    handler = StrictHandler()
    if not handler.detect(text):
        return Memo([(1, _why_no_frontmatter(text))], length=len(text.strip()), suppressions=ignored)
    yaml_text, body = handler.split(text)
    start = (len(BOM) if data.startswith(BOM) else 0) + text.index("\n") + 1
    ignored += suppressions.find(data, [(start, start + len(yaml_text.encode()))], b"#")
    memo = Memo(length=len(body.strip()), suppressions=ignored)
    try:
        root = handler.load(yaml_text)
    except YamlError as error:
        return memo._replace(
            faults=[(1, f"the frontmatter is not YAML: {error} (line {error.line + _FIRST_YAML_LINE})")], parses=False
        )
    if root.type not in ("map", "null"):
        return memo._replace(faults=[(1, "the frontmatter must be keys and values, such as `about: page.md`")])
    return _with_keys(memo, root, yaml_text, start)


def _why_no_frontmatter(text: str) -> str:
    if re.match(r"\s*---", text) and not re.match(r"---\r?\n", text):
        return "the frontmatter isn't read: the file's first line must be exactly `---`"
    if text.startswith("---") and not re.match(r"---\r?\n---", text):
        return "the frontmatter isn't closed by a line that is exactly `---`"
    return "this memo has no frontmatter with an `about`"


def _with_keys(memo: Memo, root: Node, yaml_text: str, start: int) -> Memo:
    faults, texts = [], {}
    for key, value in root.pairs():
        line = key.start[0] + _FIRST_YAML_LINE
        if key.text == "about":
            memo = memo._replace(about_line=line)
        if key.text not in ("about", "quote"):
            faults.append((line, f"`{key.text}` is not a memo's key; it has only `about` and `quote`"))
        elif value.type != "text" or not value.text.strip():
            faults.append((line, f"`{key.text}` must be text, and is {_ARTICLES.get(value.type, 'blank')}"))
        else:
            texts[key.text] = line, key.start[1] + 1, value
    if "about" not in root.by_key():
        faults.append((1, "the frontmatter has no `about`"))
    if "quote" in texts:
        memo = memo._replace(quote=texts["quote"][2].text.strip(), quote_line=texts["quote"][0])
    if "about" in texts:
        line, column, value = texts["about"]
        try:
            about = parse_about(value.text.strip())
        except BadAbout as error:
            faults.append((line, f"`about` can't be `{value.text.strip()}`: {error}"))
        else:
            first, last = _value_span(yaml_text, value)
            span = (start + len(yaml_text[:offset].encode()) for offset in (first, last))
            memo = memo._replace(
                about=Reference("about", value.text.strip(), line, column, next(span), next(span), value.style)
            )
            if memo.quote and about.prefix not in ("", "term"):
                faults.append((memo.quote_line, f"a {about.prefix} has no text to quote; remove `quote`"))
    return memo._replace(faults=sorted(faults))


def _value_span(yaml_text: str, value: Node) -> tuple[int, int]:
    """The scalar with its quotes, but without an anchor, a tag, or the header and margins of a block."""
    stray_bom = int(yaml_text.startswith("\ufeff"))  # the parser gives it no column
    line_starts = [stray_bom, *(end.end() for end in re.finditer(r"\r\n?|\n", yaml_text)), len(yaml_text)]

    def offset(position: Position) -> int:
        return line_starts[position[0]] + position[1]

    first, last = offset(value.start), offset(value.end)
    written = yaml_text[first:last].rstrip()
    lead = re.match(_PROPERTIES + (r"[|>][^\r\n]*\s*" if value.style in ("|", ">") else ""), written)
    return first + (lead.end() if lead else 0), first + len(written)


def as_yaml(text: str, style: str, in_flow: bool) -> str:
    """A scalar in the old value's style, with quotes added only where YAML needs them."""
    if style in ("|", ">"):
        return text
    if style == "'":
        return "'" + text.replace("'", "''") + "'"
    if not style and not (in_flow and re.search(r"[,\[\]{}]", text)):
        try:
            value = yaml_nodes.parse(f"about: {text}").by_key().get("about")
        except YamlError:
            value = None
        if value and (value.type, value.text, value.style) == ("text", text, ""):
            return text
    return json.dumps(text, ensure_ascii=False)
