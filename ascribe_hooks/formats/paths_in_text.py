"""The words of any text that look like a path or a URL.

It reads bytes, so that spans are exact in any encoding that extends ASCII.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ascribe_hooks.formats.table import PAGE_SUFFIXES
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import Locator, is_readable_text, with_line_feeds

PATH, URL = "path", "url"  # kinds

# The forms of a path.
LINK_TEXT = "link-text"  # [docs/a.md](...)
IN_VARIABLE = "in-variable"  # ${OUT}/docs/a.md
IMPORTED = "imported"  # by a program's own import statement
INCLUDED = "included"  # {% include 'a/b.yaml' %}
ARGUMENT = "argument"  # of a tag that we don't know: {* a.py *}, {{< sample file="a.py" >}}
VARIABLES = ("CLAUDE_SKILL_DIR", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT")  # each is the form of a path after it

_LONGEST = 500
_MOST_WORDS = 20_000
# Accented and Cyrillic letters belong to a word. Chinese doesn't, since it stands right beside one.
_LETTER = rb"[\w./@+~%-]|[\xc3-\xdf][\x80-\xbf]"
# File-based routers name folders and files `[id]`, `[[...rest]]`, `(group)` and `$name`.
_ROUTER_NAME = rb"(?<=/)(?:\[{1,2}[\w.=-]++\]{1,2}(?![(\[:])|\([\w.-]++\)(?=/)|\$(?=[a-z]))"
_WORD = rb"(?:" + _LETTER + rb"|" + _ROUTER_NAME + rb")++"
_URL = rb"""://(?:[^\s<>"'`()\[\]{}|\\^\x80-\xff]|[\xc3-\xdf][\x80-\xbf]|\([\w-]*+\))++"""
# Between quotes or brackets it is clear where a URL ends, so there it may go on in any script. After `http`:
_ENCLOSED_URL = rb"""(?<=["'`(<]....)[Ss]?://[^\s<>"'`()\[\]{}|\\^]++(?=["'`)>])"""
_HOST = re.compile(rb"\A\w++://[^\s/?#.,;:!*_~]")  # which `https://...` lacks
_FRAGMENT = rb"#(?![Ll][0-9])(?:[\w.%-]|[\xc3-\xdf][\x80-\xbf])++"
_WIDE_CODE_SPAN = rb"(?<=`)(?=[!-_a-~]{0,200}+[\xe0-\xf4])[^\s`]{1,500}+(?=`)"
_CANDIDATE = (
    rb"(?P<word>"
    + _WIDE_CODE_SPAN
    + rb"|"
    + _WORD
    + rb")(?:(?P<url>"
    + _URL
    + rb")|(?P<fragment>"
    + _FRAGMENT
    + rb"))?"
)
# Most of any text, passed over in one step: words that nothing joins to more, and what stands between them.
_PLAIN_WORDS = rb"(?<!`)(?:[\w-]++\.*+(?![\w/@+~%#\xc3-\xdf-]|://)[^\w./@+~%`\x80-\xff-]*+)++"
_ROUTE = (
    rb"""\b(?:href|src|to|link|url)["']?[ \t]*+[:=][ \t]*+\{?["'`]?(?P<route>(?=/[^/])""" + _WORD + rb"(?:#[\w.%-]++)?)"
    rb"""(?=["'`\s>,]|\Z)"""
)
_HAS_SUFFIX = rb"\.[0-9]*[A-Za-z]\w*\Z"
_IMPORT = rb"(?:\bfrom|\bimport|\brequire|\binclude(?:_str!|_bytes!)?|go:embed)[ \t(]*+[\"'<]?\Z"
_INCLUDE = rb"\{%-?[ \t]*+include[\w-]*+[ \t]++[\"']\Z"
_IN_A_TAG = rb"""(?:\{(?:[*!%]|\{[<%#])[^{}]*+|\bfile=["'{]*+)\Z"""
_LONGEST_TAG = 200
_AFTER_VARIABLE = rb"\$\{(\w++)\}\"?\Z|[})]\"?\Z"
# Relink reads a file to plan, to pair and to verify its rewrite.
_remembered = lru_cache(maxsize=64)


@_remembered
def urls_in(data: bytes) -> Sequence[Reference]:
    """Web addresses, without the punctuation of the sentence round them."""
    if not is_readable_text(data):
        return []
    # Looking behind comes second, since a pattern that opens with letters is found several times as quickly.
    urls = re.finditer(rb"[Hh][Tt][Tt][Pp](?:" + _ENCLOSED_URL + rb"|(?<![\w./]....)[Ss]?" + _URL + rb")", data)
    spans = ((url.start(), url.start() + len(url[0].rstrip(b".,;:!?*_~")), "") for url in urls if _HOST.search(url[0]))
    return _references(URL, data, (span for span in spans if not _has_a_blank_to_fill(data, span[1])))


def _has_a_blank_to_fill(data: bytes, end: int) -> bool:
    """As in `/rules/{code}`, `/rules/<code>` and `/rules/*.html`."""
    is_open_ended = data[end - 1] in b"/#-=$"
    return (
        re.match(rb"\{|_[{$<]|<(?!br\b)\w|\[|\*[./]|\\\(" if is_open_ended else rb"_?\{", data[end : end + 4])
        is not None
    )


def is_joined_to_more(data: bytes, reference: Reference) -> bool:
    """Whether it is the start or the end of a string to which code adds something other than further words."""
    before, after = data[max(0, reference.start - 40) : reference.start], data[reference.end : reference.end + 80]
    if re.match(
        rb"""["'`](?:\s*+(?:\+|\.concat\()|\s++(?:\.\.?|~|<>|\|\|)[ \t])(?!\s*+["'`](?:[ ,;)]|\\n|\.[ "'`]))""", after
    ):
        return True
    is_url = "://" in reference.text
    return not is_url and re.search(rb"""[\w)\]/]["'`]?\s*+(?:\+|\s\.\.?\s|\s~)\s*+["'`]\Z""", before) is not None


def runs_into_a_word(data: bytes, reference: Reference) -> bool:
    """Whether a letter of a script without blanks touches it, so that it may be a piece of a longer name."""
    before = data[max(0, reference.start - 4) : reference.start].decode(errors="ignore")[-1:]
    after = data[reference.end : reference.end + 4].decode(errors="ignore")[:1]
    if "://" in reference.text:
        return after.isalnum()
    return before.isalnum() or (after.isalnum() and reference.text.endswith("/"))


@_remembered
def routes_in(data: bytes) -> Sequence[Reference]:
    """Paths that start with `/` and are the value of `href`, `to`, `link` or the like."""
    if not is_readable_text(data):
        return []
    routes = re.finditer(_ROUTE, data)
    return _references(PATH, data, ((*route.span("route"), "") for route in routes))


@_remembered
def paths_in(data: bytes) -> Sequence[Reference]:
    """For a page: every word with a `/` or a suffix, and any word that is a whole code span."""
    return _references(PATH, data, _paths(data, 0, len(data))) if is_readable_text(data) else []


@_remembered
def page_paths_in(data: bytes) -> Sequence[Reference]:
    """For any other text: only the words that end as a page's name does."""
    if not is_readable_text(data):
        return []
    suffixes = b"|".join(re.escape(suffix.encode()) for suffix in PAGE_SUFFIXES)
    ends_as_page = re.compile(rb"(?i)(?:" + suffixes + rb")(?:#|\Z)").search
    # Most of a program has no such word, so only the lines with a suffix are read.
    lines = re.finditer(rb"(?im)^(?=[^\n]*(?:" + suffixes + rb"))[^\n]*+", data)
    spans = (span for line in lines for span in _paths(data, *line.span()) if ends_as_page(data[span[0] : span[1]]))
    return _references(PATH, data, spans)


def without_paths(line: str) -> str:
    """What is left of a line when any of its paths is rewritten."""
    words = re.sub(_CANDIDATE, _blank_if_path, line.encode(errors="replace"))
    return " ".join(words.decode(errors="replace").split())


def _blank_if_path(candidate: re.Match[bytes]) -> bytes:
    word = candidate["word"].rstrip(b".")
    return b"" if candidate["url"] or b"/" in word or b"." in word else candidate[0]


def _paths(data: bytes, first: int, last: int) -> Iterator[tuple[int, int, str]]:
    for candidate in re.compile(_PLAIN_WORDS + b"|" + _CANDIDATE).finditer(data, first, last):
        if not (word := candidate["word"]):
            continue
        start = candidate.start()
        is_code_span = data[start - 1 : start] == b"`" and data.startswith(b"`", candidate.end())
        if candidate["url"] or not (b"/" in word or b"." in word or is_code_span):
            continue
        word = word.rstrip(b".")
        has_suffix = re.search(_HAS_SUFFIX, word[-20:]) is not None
        if not word.strip(b"./") or not (b"/" in word or has_suffix or is_code_span):
            continue
        end = start + len(word)
        if candidate["fragment"] and has_suffix and end == candidate.end("word"):
            end += len(candidate["fragment"].rstrip(b"."))
        if has_suffix and re.match(rb"@[\w.]", word):
            start += 1  # as agents are pointed at a file
        if _is_whole_word(data, start, end):
            yield start, end, _form(data, start, end)


def _is_whole_word(data: bytes, start: int, end: int) -> bool:
    """Not `v1.0:docs/a.md`, `$HOME/a`, `a\\b.md`, or a piece of `docs/guide*.md`."""
    before, after = data[max(0, start - 2) : start], data[end : end + 2]
    is_emphasis = before.endswith(b"*") and after.startswith(b"*")
    if data.startswith(b"/", start) and re.search(rb"(?:\]|/\{[\w, -]*+\})\Z", data[max(0, start - 60) : start]):
        return False
    if re.search(rb"(?:\w:|[$\\]|[\w/]\*|\w>)\Z", before) or (before.endswith(b"*") and not is_emphasis):
        return False
    if after.startswith(b"[") and _is_in_a_tag(data, start):
        return True  # an option follows
    return is_emphasis or data[end - 1 : end] == b"/" or not re.match(rb"[*{$]|<\w|\[\w|\?\w|\\_", after)


def _is_in_a_tag(data: bytes, start: int) -> bool:
    before = data[max(0, start - _LONGEST_TAG) : start]
    return (b"{" in before or b"file=" in before) and re.search(_IN_A_TAG, before) is not None


def _form(data: bytes, start: int, end: int) -> str:
    before = data[max(0, start - 40) : start]
    if data[start : start + 1] == b"/" and (variable := re.search(_AFTER_VARIABLE, before)):
        name = (variable[1] or b"").decode()
        return name if name in VARIABLES else IN_VARIABLE
    if re.search(rb"\[[`*]*+\Z", before) and re.match(rb"[`*]*+\][(\[:]", data[end : end + 6]):
        return LINK_TEXT
    if re.search(_INCLUDE, before):
        return INCLUDED
    if _is_in_a_tag(data, start):
        return ARGUMENT
    is_quoted = before.endswith((b'"', b"'", b"<", b"embed "))
    return IMPORTED if is_quoted and re.search(_IMPORT, before) else ""


def _references(kind: str, data: bytes, spans: Iterator[tuple[int, int, str]]) -> list[Reference]:
    positions, found = Locator(with_line_feeds(data)), list[Reference]()
    for start, end, form in spans:
        if end - start <= _LONGEST:
            text = data[start:end].decode(errors="surrogateescape")
            found.append(Reference(kind, text, *positions.at(start), start, end, form=form))
            if len(found) == _MOST_WORDS:
                break
    return found
