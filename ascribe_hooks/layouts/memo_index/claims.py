"""A memo's header and claims, and whether a claim's anchor holds."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from ascribe_hooks.model.errors import Unreadable
from ascribe_hooks.repo.facts import Reader
from ascribe_hooks.text.source import decode, split_lines

MARKS = ("PENDING", "NEEDS_AGENT", "CONFIRMED", "DRIFTED", "REFUTED", "UNSUPPORTED", "STALE")
_NEAR_LINES, _FAR_LINES, _DISTINCTIVE_LENGTH = 3, 60, 24
_OPENING = re.compile(r"- \[(C[0-9]+)\]")
_MARK = re.compile(r"\s++\[([^\]]*+)\]\s++")
_ANCHOR = re.compile(
    r"@(?:L(?P<line>[0-9]{1,9})\s++`(?P<snippet>[^`]*+)`|semantic\s++L(?P<first>[0-9]{1,9})(?:-L?(?P<last>[0-9]{1,9}))?)"
    r"\s*+(?:\Z|(?=<!--))"
)

Verdict = Literal["confirmed", "drifted", "refuted"]


class Claim(NamedTuple):
    id: str
    line: int  # in the memo
    mark: str
    text: str
    first: int  # lines of the source
    last: int
    snippet: str | None  # None for a semantic claim


class Claims(NamedTuple):
    faults: Sequence[tuple[int, str]] = ()
    source: str = ""
    source_line: int = 1
    sha256: str = ""
    claims: Sequence[Claim] = ()

    @staticmethod
    def restore(stored: Any) -> "Claims":
        return Claims(*stored)._replace(claims=[*map(Claim._make, stored[-1])])


CLAIMS = Reader("claims", f"{__name__}:read_claims", Claims.restore)


def read_claims(data: bytes) -> Claims:
    try:
        lines = [line.rstrip() for line in split_lines(decode(data))]
    except Unreadable as error:
        return Claims([(1, f"this memo {error}")])
    if lines[0] != "---" or "---" not in lines[1:]:
        return Claims([(1, "this memo has no header between `---` lines")])
    end = lines.index("---", 1)
    pairs = ((number, line.partition(":")) for number, line in enumerate(lines[1:end], 2))
    header = {key.strip(): (number, value.strip()) for number, (key, _, value) in pairs}
    source_line, source = header.get("source", (1, ""))
    hash_line, sha256 = header.get("sha256", (1, ""))
    faults = [] if source else [(source_line, "the header has no `source`")]
    if "sha256" in header and not re.fullmatch("[0-9a-fA-F]{64}", sha256):
        faults.append((hash_line, "`sha256` must be 64 hex digits"))
        sha256 = ""
    claims: dict[str, Claim] = {}
    for number, line in enumerate(lines[end + 1 :], end + 2):
        if not (opening := _OPENING.match(line)):
            continue
        claim = _claim(opening[1], number, line[opening.end() :])
        if claim is None:
            faults.append(
                (
                    number,
                    f"{opening[1]} must read: [MARK] its text, then @L<line> `snippet` or @semantic L<first>-<last>",
                )
            )
        elif claim.mark not in MARKS:
            faults.append((number, f"{claim.id} has the mark `{claim.mark}`; the marks are: {', '.join(MARKS)}"))
        elif claims.setdefault(claim.id, claim) is not claim:
            faults.append((number, f"the id {claim.id} is repeated"))
    return Claims(faults, source.replace("\\", "/"), source_line, sha256.lower(), list(claims.values()))


def _claim(name: str, line: int, rest: str) -> Claim | None:
    mark = _MARK.match(rest)
    anchor = mark and _ANCHOR.search(rest, mark.end())
    if not (mark and anchor) or (anchor.end() < len(rest) and not rest.endswith("-->")):
        return None
    first = int(anchor["line"] or anchor["first"])
    return Claim(
        name,
        line,
        mark[1],
        rest[mark.end() : anchor.start()].strip(),
        first,
        int(anchor["last"] or first),
        anchor["snippet"],
    )


def plain(text: str) -> str:
    return " ".join(text.replace("`", "").split())


def verdict(claim: Claim, source: Sequence[str]) -> Verdict:
    """Whether a line-anchored claim holds in a source whose lines are already `plain`."""
    snippet = plain(claim.snippet or "")
    if not snippet or not 1 <= claim.first <= len(source):
        return "refuted"
    window = range(max(1, claim.first - _FAR_LINES), min(len(source), claim.first + _FAR_LINES) + 1)
    distances = [abs(number - claim.first) for number in window if snippet in source[number - 1]]
    if 0 in distances:
        return "confirmed"
    is_near = any(distance <= _NEAR_LINES for distance in distances)
    return "drifted" if is_near or (len(snippet) >= _DISTINCTIVE_LENGTH and len(distances) == 1) else "refuted"
