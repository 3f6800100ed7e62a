"""The identifiers that a page has in code spans, and what a line of code does with one."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from ascribe_hooks.formats.table import format_by_name, is_markdown
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File, Reader
from ascribe_hooks.text.similarity import BLANK_BETWEEN_WORDS
from ascribe_hooks.text.source import is_text

# `name`, `a.b.name`, `name(x)`, `Name<T>`, `NAME=1`, `@name` or `$NAME`
_SPAN = re.compile(
    r"[@$.]?(?P<names>(?:[A-Za-z_]\w*+(?:\.|::|->|#))*+[A-Za-z_]\w*+)(?P<rest>\(.*\)|<.*>|\[.*\]| ?= ?\S.*|: \S.*)?",
    re.ASCII,
)
_FILE_NAME = re.compile(r"[\w.]+\.(?:[a-z]{1,3}|html|json|lock|toml|yaml)")
_COINED = re.compile(r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|\A_+[A-Za-z]")
_SHORTEST = 3
_DECLARES = "class|const|def|define|enum|fn|fun|func|function|interface|let|module|struct|trait|type|val|var"
_NAME = "ǁ"  # a letter that stands in for the name, since compiling a pattern for each would be slow
_DEFINITION = "|".join(
    [
        rf"\b(?:{_DECLARES})\b\*?\s++(?:\([^()]*+\)\s*+)?{_NAME}\b",
        rf"""\A\s*+(?:[\w<>\[\]]++\s++){{0,4}}(?:self\.|this\.)?["']?{_NAME}["']?\??\s*+(?:=(?![=>])|:(?!:))""",
        rf"\A\s*+(?:[\w<>\[\]]++[\s*&]++){{0,4}}{_NAME}\s*+\([^()]*+\)[^;()]*\{{\s*+\Z",  # a method
    ]
)
_LONGEST_LINE = 500
_COMMENT_OR_STRING = "|".join(
    [
        r"""(?m)(?P<key>^[ \t]*+["'][\w-]++["']\s*+:)""",  # a name, in quotes
        r"""(?s:"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)|(?<![\w/*"'])/\*.*?(?:\*/|\Z))""",
        r"""`[^`]*+`|"(?:[^"\\\n]|\\.)*+"?|(?<![\w&<])'(?:[^'\\\n]|\\.)*+'?""",
        r"//.*+|(?<!\S)#(?![\[!]|define).*+",
    ]
)
_KEYWORD_ARGUMENT = r"(?m)^[ \t]++{0}=\S.*,\r?$"
_OWN_USE = r"(?m)(?<![\w./-])(?<!::)(?<!->){0}(?:[(<{{,;)]|\??:|\s++=|\s*+$|  )"
_IMPORTS = r"(?m)^[ \t]*+(?:from \S++ )?(?:import|use|using)\b(?:[^\n({{]*?|[^\n({{]*+[({{][^(){{}}]*?)\b{0}\b"
_READS_A_VARIABLE = r"(?:(?i:env|secrets|vars)[\w:!]{{0,12}}(?:\.get|\.var)?[.(\[=]\s*+[\"']?|\$\{{?){0}\b"


def read_identifiers(data: bytes, suffix: str = ".md") -> dict[str, list[Reference]]:
    """Each with the code spans that have it."""
    found: dict[str, list[Reference]] = {}
    if b"`" in data:
        for span in format_by_name(suffix).prose.parse(data).code_spans:
            for name in _names_in(span.text):
                found.setdefault(name, []).append(span)
    return found


def _names_in(span: str) -> Iterator[str]:
    if (parts := _SPAN.fullmatch(span)) and not _FILE_NAME.fullmatch(span):
        *owners, last = re.findall(r"\w+", parts["names"])
        yield from (name for name in (*filter(is_coined, owners), last) if len(name) >= _SHORTEST)


def _restore(stored: Any) -> dict[str, list[Reference]]:
    return {name: [*map(Reference._make, spans)] for name, spans in stored.items()}


IDENTIFIERS = Reader("identifiers", f"{__name__}:read_identifiers", _restore, slow=True)  # of Markdown


@cache
def _reader_for(suffix: str) -> Reader[dict[str, list[Reference]]]:
    return Reader(IDENTIFIERS.kind, IDENTIFIERS.function, _restore, suffix)


def identifiers_in(page: File) -> dict[str, list[Reference]]:
    return page.facts(IDENTIFIERS if is_markdown(page.path) else _reader_for(paths.suffix(page.path)))


def read_numbered_files(data: bytes) -> str:
    """The names of the files of which a page cites a line, with a `/` on each side of each."""
    names = re.findall(rb"(?<![\w.@+-])([\w.@+-]++)(?::L?|#L)[1-9]", data) if re.search(rb"[:L][1-9]", data) else ()
    return f"/{b'/'.join(sorted(set(names))).decode()}/"


NUMBERED_FILES = Reader("numbered-files", f"{__name__}:read_numbered_files", str)


def is_coined(name: str) -> bool:
    """Whether it can only be an identifier, as `read_gauge` and `readGauge` can and `read` can't."""
    return _COINED.search(name) is not None


def words_in(code: bytes) -> set[bytes]:
    """Several times quicker than a regular expression, for searching a whole repository. A binary file has none."""
    return set(code.translate(BLANK_BETWEEN_WORDS).split()) if is_text(code) else set()


def words_among(words: set[bytes], code: bytes) -> set[bytes]:
    """Quicker than taking all of its words first."""
    return words.intersection(code.translate(BLANK_BETWEEN_WORDS).split()) if is_text(code) else set()


def without_comment_lines(code: bytes) -> bytes:
    """A comment often outlives the name that it speaks of."""
    return re.sub(rb"\n[ \t]*+(?://|# |\* |/\*).*+", b"\n", b"\n" + code)


def has_as_its_own(code: str, name: str, must_define: bool) -> bool:
    """Whether a word is one of a file's own names, and not prose, a value or a library's name.

    Pygments would be exact, but is too slow for the many old versions that a review reads.
    """
    if name.isupper() and "_" in name and re.search(_READS_A_VARIABLE.format(name), code):
        return True
    bare = re.sub(_KEYWORD_ARGUMENT.format(name), "", re.sub(_COMMENT_OR_STRING, r"\g<key>", code))
    if not holds(bare, name) or re.search(_IMPORTS.format(name), bare):
        return False
    if any(defines(line, name) for line in bare.split("\n")):
        return True
    # No pattern knows every language's fields and variants, so a use counts too, unless it is another thing's member.
    return is_coined(name) and not must_define and re.search(_OWN_USE.format(name), bare) is not None


def holds(code: str, name: str) -> bool:
    """As a whole word."""
    # The look-behind comes second, so that the pattern opens with a literal, which is found quickly.
    return name in code and re.search(rf"{name}(?<!\w{name})(?!\w)", code, re.ASCII) is not None


def defines(line: str, name: str) -> bool:
    """Whether a line declares a name or gives it a value, in any common language."""
    if len(line) > _LONGEST_LINE or name not in line:
        return False
    return re.search(_DEFINITION, _marked(line, name)) is not None


def _marked(line: str, name: str) -> str:
    return "".join(_NAME if word == name else word for word in re.split(r"(\w++)", line))
