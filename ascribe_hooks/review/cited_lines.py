"""The cited lines that have moved since they were cited."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.core.past import Past
from ascribe_hooks.layouts.cited_lines import about_moved_line, cited_lines
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File
from ascribe_hooks.review.changed_lines import quoted


def moved_lines(past: Past, page: File, source: File, mentions: Sequence[Reference]) -> Iterator[Problem]:
    """A number is judged from when it was written, since an edit elsewhere on the page doesn't mend it."""
    for cited in cited_lines(page, mentions):
        if not (written := past.first_holding(page.path, cited.text)):
            continue
        later = past.since(source.path, written)
        old = past.lines(later[-1].edit.old_blob) if later else []
        if problem := about_moved_line(cited, old, source):
            evidence = f"when it was cited, in {written}, it read: {quoted(old[cited.number - 1])}"
            group = f"{page.path} cites lines that have moved"
            yield problem._replace(evidence=(evidence,), only_advice=False, group=group)
