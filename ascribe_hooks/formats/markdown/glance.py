"""What a page may point at, found without parsing it.

A glance is a superset: it may list a name that stands in a code block, but it never misses one that
the scanner would find. That makes it safe for deciding which pages a change can't have broken.
"""

import re
from collections.abc import Iterable
from itertools import islice

from ascribe_hooks.formats.markdown.page import ANYTHING, Glance
from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.text import destinations
from ascribe_hooks.text.source import decode

# Each pattern opens with a literal, which the regex engine finds quickly. Look-aheads let matches overlap.
# As in the scanner, only ASCII blanks end a destination.
_LOCAL = f"(?!{destinations.WEB})"
# Only a title may follow a definition's destination, so `[Chair]: we agreed` is none.
_OPENING = r"\](?:\(|:(?![ \t]*+[^\s<{]{1,2000}+[ \t]++[\w\[*]))"
_LINK = re.compile(
    rf"{_OPENING}(?=[ \t]*+(?:[\r\n][\s>]*+)?+(<{_LOCAL}[^\r\n]{{1,2000}}|(?!<){_LOCAL}[^ \t\r\n]{{1,2000}}))",
    re.ASCII,
)
_ATTRIBUTE = re.compile(
    r"""=(?:(?<=[fFcCtTrR]=)|(?<=\s=))(?=[\s>]*+("[^"]{1,2000}|'[^']{1,2000}|[^\s>]{1,2000}))""", re.ASCII
)
_WIKILINK = re.compile(r"\[\[(?=([^\]\[\r\n|]{1,2000}+)(?!\][ (\[]|\]\]\())")  # not `[[1]](a)` or `[[1](a)]`
_LABEL_AFTER_A_WORD = re.compile(r"[A-Za-z] ?\[[^\[\]\\\r\n]*+\Z")  # a definition starts its line
_INCLUDE = re.compile(r"(@include\b[^\r\n]*)")
_CUT_SHORT, _LONGEST_LABEL = 2000, 100
_MOST_MATCHES, _MOST_CHARACTERS = 20_000, 1_000_000


def glance(data: bytes) -> Glance:
    try:
        return glance_at(decode(data))
    except Unreadable as error:
        return Glance(str(error), "")


def _is_in_a_sentence(match: re.Match[str]) -> bool:
    end = match.start()
    return match[0] == "]:" and _LABEL_AFTER_A_WORD.search(match.string, max(0, end - _LONGEST_LABEL), end) is not None


def glance_at(text: str, known: Iterable[str] = (), more_patterns: Iterable[re.Pattern[str]] = ()) -> Glance:
    """A dialect adds the names that it found some other way, and patterns whose group is a name."""
    patterns = (_ATTRIBUTE, _WIKILINK, _LINK, _INCLUDE, *more_patterns)
    found = [list(islice(pattern.finditer(text), _MOST_MATCHES)) for pattern in patterns]
    if _MOST_MATCHES in map(len, found):
        return Glance("", ANYTHING)
    values, wikilinks, *links = found
    written = {match[1] for matches in links for match in matches if not _is_in_a_sentence(match)}.union(known)
    for value in values:
        name = text[max(0, value.start() - 200) : value.start()].rstrip(" \t\n\v\f\r>")[-6:].lower()
        is_local = not destinations.is_web(value[1].lstrip("\"'"))
        if name == "srcset" or (is_local and name.endswith(("href", "src", "poster"))):
            written.add(value[1])
    # Layouts differ in how far they decode, so each form counts.
    names = written | {undo(name) for name in written for undo in (destinations.unescape, destinations.read)}
    names |= {link[1] for link in wikilinks}
    names |= {name.replace("''", "'") for name in names if "''" in name}  # as YAML quotes it
    if sum(map(len, names)) > _MOST_CHARACTERS or any(len(name) >= _CUT_SHORT for name in names):
        return Glance("", ANYTHING)
    return Glance("", destinations.fold("\n".join(sorted(names))))
