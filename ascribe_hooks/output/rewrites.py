"""What relink did, or would do."""

import re
import sys
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ascribe_hooks.output.findings import document
from ascribe_hooks.output.screen import Block
from ascribe_hooks.output.terminal import paint, safe


class Rewrite(NamedTuple):
    path: str
    line: int
    old: str
    new: str
    commit: str | None
    reason: str
    decline: str | None  # for a re-aim: the comment that declines it
    certainty: str
    doubts: Sequence[str]


class Left(NamedTuple):
    path: str
    line: int
    old: str
    reason: str
    candidates: Sequence[str]
    commit: str | None
    likely: str | None  # the new text of its likely fix
    doubts: Sequence[str]


def _heading(label: str, style: str, reason: str, commit: str | None) -> str:
    heading = f"{paint(f'{label}:', style)} {safe(reason)}"
    return f"{heading} (commit {commit[:7]})" if commit else heading


def _place(reference: Rewrite | Left) -> str:
    return paint(f"{safe(reference.path)}:{reference.line}:", "strong")


def _change(reference: Rewrite | Left, new: str) -> str:
    old, shown = (" ".join(text.split()) if "\n" in text else text for text in (reference.old, new))
    if not old:
        return f"{_place(reference)} add {paint(safe(shown), 'new')}"
    return f"{_place(reference)} {paint(safe(old), 'old')} -> {paint(safe(shown) or 'nothing', 'new')}"


def rewrite_blocks(label: str, rewrites: Iterable[Rewrite]) -> list[Block]:
    """One block for each cause. Re-aims come first, since the user may want to decline them; then the largest."""
    blocks: dict[Hashable, Block] = {}
    for one in rewrites:
        notes = []
        if one.decline:
            notes.append(f"the old text still resolves, but elsewhere; to keep it, add `{one.decline}` to its line")
        empty = Block(_heading(label, "strong", one.reason, one.commit), [], notes)
        block = blocks.setdefault((one.reason, one.commit, one.decline), empty)
        block.items.append(_change(one, one.new))
    return sorted(blocks.values(), key=lambda block: (not block.notes, -len(block.items)))


def left_blocks(left: Iterable[Left]) -> list[Block]:
    blocks: dict[Hashable, Block] = {}
    for one in left:
        if one.likely is None:
            label, notes = "Left", [safe(candidates_note(one.candidates))] if one.candidates else []
        else:
            label, notes = "Likely", [f"not sure, since {' and '.join(one.doubts)}"]
        empty = Block(_heading(label, "warning", one.reason, one.commit), [], notes)
        block = blocks.setdefault((one.reason, one.commit, *notes), empty)
        block.items.append(f"{_place(one)} {safe(one.old)}" if one.likely is None else _change(one, one.likely))
    return list(blocks.values())


def candidates_note(candidates: Sequence[str]) -> str:
    return f"candidates: {', '.join(candidates)}"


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
