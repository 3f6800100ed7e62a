"""The review rule about a page that stayed as it was while a source that it cites changed."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.past import Past, Version
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.formats.identifiers import identifiers_in, words_in
from ascribe_hooks.formats.table import prose_of
from ascribe_hooks.layouts.upkeep import cited_sources, is_kept_current
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference
from ascribe_hooks.output.screen import short_list
from ascribe_hooks.repo.facts import File
from ascribe_hooks.review.changed_lines import Difference, Evidence, Weight, may_be_untrue, quoted
from ascribe_hooks.review.cited_lines import moved_lines
from ascribe_hooks.review.scope import is_turned_on

_COMMITS_NAMED, _NAMES_SHOWN, _LINES_SHOWN = 3, 2, 2


@rule("source-changed", "advice", needs=[Need.HISTORY], hook=None, offers_fixes=True, rank=3)
def source_changed(collection: Collection, context: Context) -> Iterator[Problem]:
    """A source file that a page cites changed after the page did.

    The finding names the commits, and shows the changed lines that hold a name which the page has in a code
    span. Those findings come first. A cited `path:12` or `#L12` whose line has moved says where it is now.
    A finding stands until its own lines change: an edit elsewhere on the page doesn't clear it.

    Outside a knowledge base, most changes leave the page true. There the page must give a moved line, an old
    value or a call that no longer fits, unless the settings give this rule a level.
    """
    if not (past := context.past):
        return
    needs_evidence = not is_turned_on("source-changed", collection)
    for page in context.files:
        if not is_kept_current(collection, page.path):
            continue
        for source, mentions in cited_sources(collection, page.path).items():
            if not collection.snapshot.is_file(source):
                continue
            moved = list(moved_lines(past, page, collection.state.file(source), mentions))
            yield from moved
            problem = _changed(past, page, collection.state.file(source), mentions, needs_evidence)
            if problem and (problem.rank <= Weight.REDEFINED or not moved):
                yield problem


def _changed(
    past: Past, page: File, source: File, mentions: Sequence[Reference], needs_evidence: bool
) -> Problem | None:
    """Each use of a name is judged from when its line was written, and the citation from when its paragraph was."""
    between = cache(partial(_difference, past))

    def difference(start: Version | None) -> Difference | None:
        later = _edits_since(past, source.path, start) if start else []
        return between(later[-1].edit.old_blob, later[0].edit.blob) if later else None

    cited = None if needs_evidence else _last_thought(past, page, mentions)
    names = words_in(source.data) | words_in("\n".join(one.removed if (one := difference(cited)) else ()).encode())
    found: list[tuple[Evidence, Version]] = []
    for name, spans in identifiers_in(page).items():
        for span in spans:
            is_beside, is_used = any(span.line == mention.line for mention in mentions), name.encode() in names
            # History is slow to read, so it is read only for what may turn out untrue.
            is_suspect = is_used and (not needs_evidence or may_be_untrue(page, name, span, source))
            if not (is_suspect or (is_beside and not is_used)):
                continue
            written = past.first_holding(page.path, page.lines[span.line - 1].strip())
            if written and (since := difference(written)) and (seen := since.about(page, name, span, is_beside)):
                found.append((seen, written))
    # That a name merely stands on a changed line is too little to outlast a rewrite of the citation.
    found = [(seen, written) for seen, written in found if seen.weight <= Weight.REDEFINED or difference(cited)]
    found.sort(key=lambda pair: (pair[0].weight, pair[0].page_line))
    evidence = [
        next(seen for seen, _ in found if seen.name == name) for name in dict.fromkeys(seen.name for seen, _ in found)
    ]
    start = found[0][1] if found else cited
    if not (start and (whole := difference(start))):
        return None
    size = f"+{whole.added.total()} -{whole.removed.total()} lines"
    lines = "this page's last change" if start == past.last_change(page.path) else "this page's lines about it did"
    return Problem(
        page.path,
        mentions[0].line,
        f"{source.path} changed ({size}) after {lines}, {start}",
        hint=_commits(_edits_since(past, source.path, start)),
        reference=mentions[0],
        evidence=tuple(_shown(evidence)),
        rank=evidence[0].weight if evidence else Weight.UNNAMED,
    )


def _last_thought(past: Past, page: File, mentions: Sequence[Reference]) -> Version | None:
    """The last edit to the paragraphs that cite a source. A path with no words round it speaks for the whole page."""
    numbers = {mention.line for mention in mentions}
    for block in prose_of(page).blocks:
        if any(block.line <= mention.line <= block.last_line for mention in mentions):
            if not re.search(r"\w\W*\s\W*\w", block.text):
                return past.last_change(page.path)
            numbers.update(range(block.line, block.last_line + 1))
    written = [past.first_holding(page.path, page.lines[number - 1].strip()) for number in numbers]
    return None if None in written else min(filter(None, written), key=lambda version: version.position)


def _edits_since(past: Past, source: str, start: Version) -> list[Version]:
    return [version for version in past.since(source, start) if version.edit.old_blob]


def _difference(past: Past, old_blob: str | None, new_blob: str | None) -> Difference | None:
    """None if it is only of white space, or if git lacks a version."""
    difference = Difference(past.lines(old_blob), past.lines(new_blob))
    return (
        difference if past.text(old_blob) and past.text(new_blob) and (difference.removed or difference.added) else None
    )


def _shown(evidence: Sequence[Evidence]) -> Iterator[str]:
    for one in evidence[:_NAMES_SHOWN]:
        if one.weight is Weight.CONTRADICTED:
            yield f"line {one.page_line} gives the old value of `{one.name}`:"
        else:
            yield f"line {one.page_line} uses `{one.name}`:"
        yield from (f"  - {quoted(line)}" for line in one.removed[:_LINES_SHOWN])
        yield from (f"  + {quoted(line)}" for line in one.added[:_LINES_SHOWN])
    if others := [f"`{one.name}`" for one in evidence[_NAMES_SHOWN:]]:
        yield f"changed lines also hold {short_list(others)}"


def _commits(versions: Sequence[Version]) -> str:
    named = ", ".join(f"{version} ({version.commit.subject[:50]})" for version in versions[:_COMMITS_NAMED])
    left_out = len(versions) - _COMMITS_NAMED
    return f"by {named} and {left_out} more" if left_out > 0 else f"by {named}"
