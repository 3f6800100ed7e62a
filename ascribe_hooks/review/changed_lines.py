"""The lines of a changed source that hold a name which a page uses, and how much they tell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from ascribe_hooks.formats.identifiers import IDENTIFIERS, defines, holds, is_coined
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.secrets import without_secrets

_LONGEST_QUOTE, _LONGEST_DEFINITION = 120, 12  # characters, lines
_TOKEN = re.compile(r"""[\w.]++|[^\w\s,;'"]""")  # a formatter adds and drops the rest
_VALUE = re.compile(r"(?<![\w.])[0-9]++(?:[._,][0-9]++)*+|\b(?i:true|false)\b")


class Weight(IntEnum):
    """The most telling first."""

    CONTRADICTED = 0  # the page gives a name the value that it had
    REDEFINED = 1
    USED = 2  # a changed line holds the name
    UNNAMED = 3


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

    def evidence_for(self, page: File) -> list[Evidence]:
        changed = "\n".join([*self.removed, *self.added])
        found = (self._about(name, page) for name in page.facts(IDENTIFIERS) if holds(changed, name))
        return sorted(filter(None, found), key=lambda one: (one.weight, one.page_line))

    def _about(self, name: str, page: File) -> Evidence | None:
        lines = [span.line for span in page.facts(IDENTIFIERS)[name]]
        # A name with several definitions is a parameter or a field of many things, and the page may mean any.
        was, now = list(_definitions(self.old, name)), list(_definitions(self.new, name))
        if len(was) == 1 and len(now) <= 1 and [*map(_TOKEN.findall, was)] != [*map(_TOKEN.findall, now)]:
            lost_values = _values(was[0]) - _values("".join(now))
            stating = [line for line in lines if lost_values & _values(page.lines[line - 1])]
            if stating and now:
                return Evidence(Weight.CONTRADICTED, name, stating[0], was, now)
            if is_coined(name) or name.isupper() or _is_called(page, name):
                is_harmless = bool(now) and _keeps_calls_working(page, name, was[0], now[0])
                return Evidence(Weight.USED if is_harmless else Weight.REDEFINED, name, lines[0], was, now)
        if not is_coined(name):
            return None
        removed, added = ([line for line in side if holds(line, name)] for side in (self.removed, self.added))
        return Evidence(Weight.USED, name, lines[0], removed, added)


def _is_called(page: File, name: str) -> bool:
    return any(f"{name}(" in span.text for span in page.facts(IDENTIFIERS)[name])


def _keeps_calls_working(page: File, name: str, was: str, now: str) -> bool:
    """Whether a function needs as many arguments as it did, and has lost no parameter that the page names."""
    old, new = _required_parameters(was, name), _required_parameters(now, name)
    if old is None or old != new:
        return False
    spans = " ".join(span.text for spans in page.facts(IDENTIFIERS).values() for span in spans)
    return not any(holds(spans, word) for word in re.findall(r"\w+", was, re.ASCII) if not holds(now, word))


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


def _definitions(lines: Sequence[str], name: str) -> Iterator[str]:
    """Each on one line, with the lines that its round and square brackets run over."""
    for at, line in enumerate(lines):
        if defines(line, name):
            text = line.strip()
            for following in lines[at + 1 : at + _LONGEST_DEFINITION]:
                if text.count("(") + text.count("[") <= text.count(")") + text.count("]"):
                    break
                text += f" {following.strip()}"
            yield text


def _values(text: str) -> set[str]:
    return {re.sub("[_,]", "", value).lower() for value in _VALUE.findall(text)}


def quoted(line: str) -> str:
    """A line of code, fit for a report. Secrets go first, since half of one has no telling shape."""
    text = without_secrets(line.strip())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
