"""The rules that hold a memo to its source."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.layouts.memo_index.memos import MemoIndex, has_hash
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths

_REGENERATE = "regenerate the memo with memo-index"
_INDEX_ROW = re.compile(r"\s*\|\s*`[^`]+`\s*\|(?:.*\|)?\s*\[?`([^`]+\.memo\.md)`[^|]*\|?\s*")
_MOST_FILES_HASHED = 2000


@rule("claims-invalid", "error")
def claims_invalid(index: MemoIndex, context: Context) -> Iterator[Problem]:
    """A memo has no header or `source`, a malformed hash, or a claim that doesn't parse.

    A repeated id and an unknown mark count too.

    Passes: ``- [C1] [CONFIRMED] totals are rounded @L12 `round(total, 2)` ``
    """
    for path in context.pages:
        yield from (Problem(path, line, fault, hint=_REGENERATE) for line, fault in index.memo(path).faults)


@rule("claims-source-missing", "warning")
def claims_source_missing(index: MemoIndex, context: Context) -> Iterator[Problem]:
    """A memo's source is gone. The finding says where it moved, if it did.

    A source that git ignores can't be verified, and is not reported.
    """
    for path in context.pages:
        if (source := index.source_of(path)) and not index.snapshot.is_file(source):
            memo = index.memo(path)
            hint = partial(_where_it_went, index, context, source, memo.sha256)
            yield Problem(path, memo.source_line, f"the source `{memo.source}` is gone", hint=hint)


def _where_it_went(index: MemoIndex, context: Context, source: str, sha256: str) -> str:
    snapshot = index.snapshot
    moved = context.change.new_path(source) if context.change and source in context.change.removed else None
    if not moved and sha256:
        alike = snapshot.by_name.get(paths.name(source), []) + snapshot.containing(
            f"{paths.suffix(source) or source}\0"
        )
        files = [path for path in alike if snapshot.is_file(path)][:_MOST_FILES_HASHED]
        moved = next(
            (path for path, data in zip(files, snapshot.read_each(files), strict=True) if has_hash(data, sha256)), None
        )
    return f"it moved to {moved}; {_REGENERATE}" if moved else f"delete the memo, or {_REGENERATE}"


@rule("claims-stale", "advice")
def claims_stale(index: MemoIndex, context: Context) -> Iterator[Problem]:
    """A memo's source has changed since it was written, line ends aside.

    The finding says how many anchors still hold, have drifted, and fail.
    """
    for path in context.pages:
        if index.is_stale(path):
            counts, memo = Counter(verdict for _, verdict in index.verdicts(path)), index.memo(path)
            anchors = f"{counts['confirmed']} hold, {counts['drifted']} drifted, {counts['refuted']} fail"
            yield Problem(
                path, memo.source_line, f"`{memo.source}` has changed; of its anchors, {anchors}", "", _REGENERATE
            )


@rule("claim-unfounded", "error")
def claim_unfounded(index: MemoIndex, context: Context) -> Iterator[Problem]:
    """A memo isn't stale, yet a claim marked CONFIRMED or DRIFTED has an anchor that fails.

    memo-index never writes that, so someone edited the memo by hand.
    """
    for path in context.pages:
        if index.is_stale(path):
            continue
        for claim, verdict in index.verdicts(path):
            if verdict == "refuted" and claim.mark in ("CONFIRMED", "DRIFTED"):
                place = f"line {claim.first} of {index.memo(path).source}"
                message = f"{claim.id} is marked {claim.mark}, and its snippet isn't at or near {place}"
                yield Problem(path, claim.line, message, f"{claim.id} {claim.snippet}", _REGENERATE)


@rule("claims-index", "advice")
def claims_index(index: MemoIndex, context: Context) -> Iterator[Problem]:
    """`INDEX.md` lacks a memo, or lists one that is gone. Having no `INDEX.md` is fine."""
    path = paths.child(index.folder, "INDEX.md")
    if not index.snapshot.is_file(path) or owner_of(index.state, path) is not index:
        return
    rows = ((number, _INDEX_ROW.fullmatch(line)) for number, line in enumerate(index.state.file(path).lines, 1))
    listed = {paths.name(row[1].replace("\\", "/")): number for number, row in rows if row}
    for name, line in listed.items():
        if paths.child(index.folder, name) not in index.snapshot:
            yield Problem(path, line, f"the index lists `{name}`, which is gone")
    for name in map(paths.name, index.pages):
        if name not in listed:
            yield Problem(path, 1, f"the index lacks `{name}`")
