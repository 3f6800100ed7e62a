"""A review as text and as JSON."""

from collections import Counter
from collections.abc import Iterator

from ascribe_hooks.model.review import Action, CollectionSummary, Review
from ascribe_hooks.output.findings import document, finding_keys, finding_lines, totals
from ascribe_hooks.output.terminal import count, paint, safe

FIRST_ACTIONS = 5


def contents(summary: CollectionSummary) -> str:
    parts = [count(summary.pages, "page"), count(summary.references, "reference"), count(summary.findings, "finding")]
    if summary.anchors and summary.anchors[1]:
        holding, anchors = summary.anchors
        parts[1] = f"{holding} of {count(anchors, 'anchor')} hold ({holding / anchors:.0%})"
    return ", ".join(parts)


def skipped_line(review: Review) -> str:
    return (
        f"Skipped, because {review.skipped_because}: {', '.join(review.skipped)}, and the busy folders of page-wanted."
    )


def where_to_start(action: Action) -> str:
    """The file that has most of an action's findings."""
    files = Counter(finding.path for finding in action.findings)
    ((path, most),) = files.most_common(1)
    line = next(finding.line for finding in action.findings if finding.path == path)
    if len(files) == 1:
        return f"{path}:{line}"
    return f"{len(files):,} files; start with {path}:{line}" + f", which has {most}" * (most > 1)


def _lines(review: Review) -> Iterator[str]:
    yield paint(f"Review of {review.today}: {totals(review.report)}", "strong")
    for summary in review.collections:
        yield f"  {safe(summary.root or '.')} ({summary.layout}): {contents(summary)}"
    if review.skipped:
        yield skipped_line(review)
    if review.actions:
        yield from ("", paint("Do first", "strong"))
    for number, action in enumerate(review.actions[:FIRST_ACTIONS], 1):
        yield f"  {number}. {paint(action.rule, action.level)} ({len(action.findings):,}): {action.meaning}"
        yield f"     In {safe(where_to_start(action))}"
    for action in review.actions:
        yield from ("", paint(f"{action.rule} ({len(action.findings):,})", "strong"))
        yield from (line for finding in action.findings for line in finding_lines(finding))
    if review.questions:
        yield from ("", paint(f"Questions ({len(review.questions)})", "strong"))
        yield from (f"{question.kind}: {safe(question.question)}" for question in review.questions)
    if review.questions_left_out:
        yield f"{count(review.questions_left_out, 'more question')} left out."


def as_text(review: Review) -> str:
    return "\n".join(_lines(review)) + "\n"


def as_json(review: Review) -> str:
    return document(
        today=review.today,
        summary=review.report.summary(),
        collections=[
            {key: getattr(summary, key) for key in ("root", "layout", "pages", "references", "findings")}
            | ({"anchors_holding": summary.anchors[0], "anchors": summary.anchors[1]} if summary.anchors else {})
            for summary in review.collections
        ],
        actions=[
            {"rule": one.rule, "level": one.level, "count": len(one.findings), "meaning": one.meaning}
            for one in review.actions
        ],
        findings=[*map(finding_keys, review.report.findings)],
        questions=[
            {"kind": one.kind, "question": one.question, "regions": [region._asdict() for region in one.regions]}
            for one in review.questions
        ],
        questions_left_out=review.questions_left_out,
        skipped={"rules": review.skipped, "reason": review.skipped_because or None},
    )
