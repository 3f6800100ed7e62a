"""The review rule about a page that stayed as it was while a source that it cites changed."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.past import Past, Version
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.layouts.upkeep import cited_sources, is_kept_current
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference
from ascribe_hooks.output.screen import short_list
from ascribe_hooks.repo.facts import File
from ascribe_hooks.review.changed_lines import Difference, Evidence, Weight, quoted
from ascribe_hooks.review.cited_lines import moved_lines
from ascribe_hooks.review.scope import is_turned_on

_COMMITS_NAMED, _NAMES_SHOWN, _LINES_SHOWN = 3, 2, 2


@rule("source-changed", "advice", needs=[Need.HISTORY], hook=None, rank=3)
def source_changed(collection: Collection, context: Context) -> Iterator[Problem]:
    """A source file that a page cites changed after the page did.

    The finding names the commits, and shows the changed lines that hold a name which the page has in a code
    span. Those findings come first. A cited `path:12` or `#L12` whose line has moved says where it is now.
    A change of white space alone doesn't count, and an edit that only follows a rename doesn't freshen a page.

    Outside a knowledge base, most changes leave the page true. There a finding needs a moved line or a changed
    definition of one of the page's names, unless the settings give this rule a level.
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
            problem = _changed(past, page, source, mentions[0])
            if problem and (problem.rank <= Weight.REDEFINED or not (moved or needs_evidence)):
                yield problem


def _changed(past: Past, page: File, source: str, mention: Reference) -> Problem | None:
    last = past.last_change(page.path)
    later = past.since(source, last) if last else []
    if not later:
        return None
    old_blob, new_blob = later[-1].edit.old_blob, later[0].edit.blob
    if not (past.text(old_blob) and past.text(new_blob)):
        return None  # it is newer than the page, or git lacks a version
    difference = Difference(past.lines(old_blob), past.lines(new_blob))
    if not (difference.removed or difference.added):
        return None
    evidence = difference.evidence_for(page)
    size = f"+{difference.added.total()} -{difference.removed.total()} lines"
    return Problem(
        page.path,
        mention.line,
        f"{source} changed ({size}) after this page's last change, {last}",
        source,
        _commits(later),
        mention,
        evidence=tuple(_shown(evidence)),
        rank=evidence[0].weight if evidence else Weight.UNNAMED,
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
