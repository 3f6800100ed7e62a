"""What relink did, or would do."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ascribe_hooks.output.findings import document
from ascribe_hooks.output.terminal import paint, safe


class Rewrite(NamedTuple):
    path: str
    line: int
    old: str
    new: str
    commit: str | None
    reason: str
    decline: str | None  # for a re-aim: the comment that declines it


class Left(NamedTuple):
    path: str
    line: int
    old: str
    reason: str
    candidates: Sequence[str]
    commit: str | None


def _cause(reason: str, commit: str | None) -> str:
    return f"  {safe(reason)}" + (f" (commit {commit[:7]})" if commit else "")


def rewrite_lines(rewrites: Sequence[Rewrite], left: Sequence[Left]) -> Iterator[str]:
    for one in left:
        yield f"{paint(f'{safe(one.path)}:{one.line}:', 'strong')} {paint('left', 'warning')} {safe(one.old)}"
        yield _cause(one.reason, one.commit)
        if one.candidates:
            yield f"  candidates: {safe(', '.join(one.candidates))}"
    for rewrite in rewrites:
        place = paint(f"{safe(rewrite.path)}:{rewrite.line}:", "strong")
        yield f"{place} {paint(safe(rewrite.old), 'old')} -> {paint(safe(rewrite.new), 'new')}"
        yield _cause(rewrite.reason, rewrite.commit)
        if rewrite.decline:
            yield f"  the old text still resolves, but elsewhere; to keep it, add `{rewrite.decline}` to its line"


def as_json(rewrites: Sequence[Rewrite], left: Sequence[Left]) -> str:
    return document(rewrites=[one._asdict() for one in rewrites], left=[one._asdict() for one in left])


def diff_lines(path: str, old: bytes, new: bytes) -> Iterator[str]:
    from difflib import unified_diff

    old_lines, new_lines = (re.findall(r"[^\n]*\n|[^\n]+", data.decode(errors="replace")) for data in (old, new))
    for line in unified_diff(old_lines, new_lines, f"a/{safe(path)}", f"b/{safe(path)}", n=1):
        text = line.removesuffix("\n")
        # Tabs stay, and so does a CRLF unless a terminal would show it, so that the diff applies.
        ending = "\r" if text.endswith("\r") and not sys.stdout.isatty() else ""
        text = "\t".join(map(safe, text.removesuffix("\r").split("\t")))
        yield (paint(text, "new" if text[0] == "+" else "old") if text[:1] in ("+", "-") else text) + ending
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
