"""Citations of a line, such as `src/pay.py:12` or `pay.py#L12`, whose line has moved."""

import re
from collections.abc import Iterator, Sequence

from ascribe_hooks.core.past import Past
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File
from ascribe_hooks.review.changed_lines import quoted
from ascribe_hooks.text.line_changes import position_now

_LINE = re.compile(r"(?P<mark>:L?|#L)(?P<first>[1-9][0-9]{0,6})(?:(?P<dash>-L?)(?P<last>[1-9][0-9]{0,6}))?(?![0-9])")
_LONGEST_SUFFIX = 20


def moved_lines(past: Past, page: File, source: File, mentions: Sequence[Reference]) -> Iterator[Problem]:
    """A number is judged from when it was written, since an edit elsewhere on the page doesn't mend it."""
    for mention in mentions:
        # A link's span holds its `#L12`, and a cited path's ends before its `:12`.
        name = page.data[mention.start : mention.end].decode(errors="replace").partition("#")[0]
        rest = page.data[mention.start + len(name.encode()) : mention.end + _LONGEST_SUFFIX].decode(errors="replace")
        if not (cited := _LINE.match(rest)) or not (written := past.first_holding(page.path, name + cited[0])):
            continue
        later = past.since(source.path, written)
        old = past.lines(later[-1].edit.old_blob) if later else []
        first = int(cited["first"])
        if first > len(old) or not re.search(r"\w", old[first - 1]):
            continue  # nobody cites a blank line or a bracket, so the number was wrong already
        position = position_now(old, source.lines, first - 1)
        if position == first - 1:
            continue
        name = source.path if "://" in name else name
        if position is None:
            message = f"the line that `{name}{cited[0]}` cited is gone from {source.path}"
        else:
            message = f"`{name}{cited[0]}` has moved to `{name}{_suffix_now(cited, position, old, source.lines)}`"
        evidence = (f"when it was cited, in {written}, it read: {quoted(old[first - 1])}",)
        group = f"the lines of {source.path} have moved"
        yield Problem(page.path, mention.line, message, reference=mention, group=group, evidence=evidence)


def _suffix_now(cited: re.Match[str], first: int, old: Sequence[str], new: Sequence[str]) -> str:
    """In the citation's own form. A range whose end is lost gives its start alone."""
    suffix = f"{cited['mark']}{first + 1}"
    if cited["last"] and int(cited["last"]) <= len(old):
        last = position_now(old, new, int(cited["last"]) - 1)
        if last is not None and last >= first:
            return f"{suffix}{cited['dash']}{last + 1}"
    return suffix
