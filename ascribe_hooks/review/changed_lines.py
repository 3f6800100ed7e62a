"""The lines of a changed source that hold a name which a page uses, and how much they tell."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from ascribe_hooks.formats.identifiers import defines, holds, identifiers_in, is_coined
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.secrets import without_secrets
from ascribe_hooks.text.source import split_lines

_LONGEST_QUOTE, _LONGEST_DEFINITION = 120, 12  # characters, lines
_DEFINITIONS_KEPT = 2000
_TOKEN = re.compile(r"""[\w.]++|[^\w\s,;'"]""")  # a formatter adds and drops the rest
_VALUE = re.compile(r"(?<![\w.])[0-9]++(?:[._,][0-9]++)*+|\b(?i:true|false)\b")
# A code span is a value only after a word that says so: most are other names.
_QUOTED = re.compile(r"""(?i)(?<!\w)(["'])([^"'`]{2,}+)\1|\b(?:is|defaults?(?: to)?)\W{1,3}?`([^"'`]{2,}+)`""")
_NUMBERING = re.compile(r"\A[\s>#]*+[0-9.]++[.)]?\s")
_LINES_ABOUT_A_FUNCTION = 8  # its parameters are often listed under it


class Weight(IntEnum):
    """The most telling first."""

    CONTRADICTED = 0  # the page gives a name the value that it had
    REDEFINED = 1  # the page calls a function as it no longer can, or has a name in a file that it has left
    EDITED = 2  # the name's definition changed, in a way that the page doesn't speak of
    USED = 3  # a changed line holds the name
    UNNAMED = 4


class Evidence(NamedTuple):
    weight: Weight
    name: str
    page_line: int
    removed: Sequence[str]
    added: Sequence[str]


class Difference:
    """Between two versions of a source. White space, and a line that only moved, don't count."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self.old, self.new = old, new
        old_counts, new_counts = (Counter(filter(None, map(str.strip, lines))) for lines in (old, new))
        self.removed, self.added = old_counts - new_counts, new_counts - old_counts

    def about(self, page: File, name: str, span: Reference, is_beside_citation: bool) -> Evidence | None:
        """What the difference means for one use of a name."""
        removed, added = ([line for line in side if holds(line, name)] for side in (self.removed, self.added))
        if not (removed or added or f"{name}(" in span.text):  # a function's parameters may have lines of their own
            return None
        # A name with several definitions is a parameter or a field of many things, and the page may mean any.
        was, now = _definitions(self.old, name), _definitions(self.new, name)
        if len(was) == 1 and len(now) <= 1 and [*map(_TOKEN.findall, was)] != [*map(_TOKEN.findall, now)]:
            stated = _values(_NUMBERING.sub("", page.lines[span.line - 1])) - {name}
            lost, gained = _values(was[0]) - _values("".join(now)), _values("".join(now)) - _values(was[0])
            # A value that gave way to a name may well be that name's.
            if gained and stated & lost and not stated & gained:
                return Evidence(Weight.CONTRADICTED, name, span.line, was, now)
            if is_coined(name) or name.isupper() or f"{name}(" in span.text:
                has_left = is_beside_citation and not any(holds(line, name) for line in self.new)
                is_untrue = _breaks_calls(page, name, span, was[0], now[0]) if now else has_left
                return Evidence(Weight.REDEFINED if is_untrue else Weight.EDITED, name, span.line, was, now)
        is_telling = is_coined(name) and (removed or added)
        return Evidence(Weight.USED, name, span.line, removed, added) if is_telling else None


def may_be_untrue(page: File, name: str, span: Reference, source: File) -> bool:
    """Whether a use of a name says enough to be contradicted: how it is called, or a value that it doesn't have."""
    is_called = f"{name}(" in span.text and f"{name}()" not in span.text
    stated = _values(_NUMBERING.sub("", page.lines[span.line - 1]))
    definitions = _definitions_in(source.text, name) if is_called or stated else []
    return len(definitions) == 1 and (is_called or not stated <= _values(definitions[0]))


def _breaks_calls(page: File, name: str, span: Reference, was: str, now: str) -> bool:
    """Whether a function that the page calls needs other arguments, or has lost a parameter that the page names."""
    if (needed := _required_parameters(was, name)) is None:
        return False
    if needed != _required_parameters(now, name) and f"{name}(" in span.text and f"{name}()" not in span.text:
        return True
    spans: Iterable[Reference] = chain.from_iterable(identifiers_in(page).values())
    nearby = " ".join(one.text for one in spans if 0 <= one.line - span.line < _LINES_ABOUT_A_FUNCTION)
    parameters = re.findall(r"[(,]\s*+\**+(\w++)", was.partition(name)[2], re.ASCII)
    return any(holds(nearby, word) for word in parameters if not holds(now, word))


def _required_parameters(definition: str, name: str) -> int | None:
    """None unless it defines a function."""
    _, is_function, rest = definition.partition(f"{name}(")
    if not is_function:
        return None
    outermost, depth = "", 0
    for character in rest.replace("=>", "").replace("->", ""):
        if character in ")]}>" and (depth := depth - 1) < 0:
            break
        if character in "([{<":
            depth += 1
        elif depth == 0:
            outermost += character
    return sum(1 for parameter in outermost.split(",") if re.fullmatch(r"\s*+[^=?*.\s][^=?]*", parameter))


@lru_cache(maxsize=_DEFINITIONS_KEPT)
def _definitions_in(code: str, name: str) -> list[str]:
    """Many pages ask about one name in one file. Only the lines round its uses are split."""
    found: list[str] = []
    for use in re.finditer(rf"{name}(?<!\w{name})(?!\w).*", code, re.ASCII):
        start = code.rfind("\n", 0, use.start()) + 1
        if defines(code[start : use.end()], name):
            found += _definitions(split_lines(code[start : start + _LONGEST_DEFINITION * _LONGEST_QUOTE]), name)[:1]
            if len(found) > 1:
                break
    return found


def _definitions(lines: Sequence[str], name: str) -> list[str]:
    """The first two, each on one line, with the lines that its round and square brackets run over."""
    found = []
    for at in islice((at for at, line in enumerate(lines) if name in line and defines(line, name)), 2):
        text = lines[at].strip()
        for following in lines[at + 1 : at + _LONGEST_DEFINITION]:
            if text.count("(") + text.count("[") <= text.count(")") + text.count("]"):
                break
            text += f" {following.strip()}"
        found.append(text)
    return found


def _values(text: str) -> set[str]:
    numbers = {re.sub("[_,]", "", value).lower() for value in _VALUE.findall(text)}
    return numbers | {found[2] or found[3] for found in _QUOTED.finditer(text)}


def quoted(line: str) -> str:
    """A line of code, fit for a report. Secrets go first, since half of one has no telling shape."""
    text = without_secrets(line.strip())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
