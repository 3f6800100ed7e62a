"""A review as text and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ascribe_hooks.model.findings import Finding
from ascribe_hooks.model.review import Action, CollectionSummary, Review
from ascribe_hooks.output.findings import document, finding_keys, finding_lines, folded, totals
from ascribe_hooks.output.screen import short_list
from ascribe_hooks.output.terminal import count, paint, safe

FIRST_ACTIONS = 5
# Together these keep the text report to about three screens.
_LINES_OF_FINDINGS, _MOST_COLLECTIONS, _MOST_QUESTIONS = 60, 8, 5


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
    """The file that has most of an action's best findings."""
    best = [finding for finding in action.findings if finding.problem.rank == action.items[0][0].problem.rank]
    ((path, _),) = Counter(finding.path for finding in best).most_common(1)
    place = f"{path}:{next(finding.line for finding in best if finding.path == path)}"
    files = Counter(finding.path for finding in action.findings)
    if len(files) == 1:
        return place
    start = f"{len(files):,} files; start with {place}"
    return f"{start}, which has {files[path]}" if files[path] > 1 else start


def _share_out(actions: Sequence[Action], room: int) -> list[int]:
    """How many items of each action to show in some lines. They take turns, and each shows at least one."""
    shown = [0] * len(actions)
    for turn in range(room):
        for at, action in enumerate(actions):
            if turn < len(action.items) and (turn == 0 or room > 0):
                shown[at] += 1
                room -= min(2, len(action.items[turn])) + len(action.items[turn][0].hints)
    return shown


def _opening(review: Review) -> Iterator[str]:
    yield paint(f"Review of {review.today}: {totals(review.report)}", "strong")
    summaries = review.collections
    if len(summaries) > _MOST_COLLECTIONS and not review.is_narrowed:
        summaries = sorted(summaries, key=lambda summary: -summary.findings)[:_MOST_COLLECTIONS]
    for summary in summaries:
        yield f"  {safe(summary.root or '.')} ({summary.layout}): {contents(summary)}"
    if left_out := len(review.collections) - len(summaries):
        yield f"  and {count(left_out, 'more collection')}"
    if review.skipped:
        yield skipped_line(review)
    if review.actions:
        yield from ("", paint("Do first", "strong"))
    for number, action in enumerate(review.actions[:FIRST_ACTIONS], 1):
        yield f"  {number}. {paint(action.rule, action.level)} ({len(action.findings):,}): {action.meaning}"
        yield f"     In {safe(where_to_start(action))}"


def told(item: Sequence[Finding], is_whole: bool) -> tuple[Finding, list[str]]:
    """The finding that stands for an item, and the other places at which its cause shows."""
    first = folded(item)[0] if item[0].problem.group_hint and not is_whole else item[0]
    return first, list(dict.fromkeys(f"{finding.path}:{finding.line}" for finding in item))[1:]


def _action_lines(action: Action, shown: int, is_whole: bool) -> Iterator[str]:
    yield from ("", paint(f"{action.rule} ({len(action.findings):,})", "strong"))
    for first, places in (told(item, is_whole) for item in action.items[:shown]):
        yield from finding_lines(first)
        if places:
            yield from (f"  also at {safe(some)}" for some in (places if is_whole else [short_list(places)]))
    if rest := [finding for item in action.items[shown:] for finding in item]:
        ((folder, most),) = Counter(finding.path.rpartition("/")[0] or finding.path for finding in rest).most_common(1)
        share = "all" if most == len(rest) else f"{most:,} of them"
        yield f"and {len(rest):,} more, {share} in {safe(folder)}"


def _lines(review: Review) -> Iterator[str]:
    everything = [len(action.items) for action in review.actions]
    shown = everything if review.is_narrowed else _share_out(review.actions, _LINES_OF_FINDINGS)
    questions = review.questions if review.is_narrowed else review.questions[:_MOST_QUESTIONS]
    yield from _opening(review)
    for action, how_many in zip(review.actions, shown, strict=True):
        yield from _action_lines(action, how_many, review.is_narrowed)
    if questions:
        yield from ("", paint(f"Questions ({len(review.questions)})", "strong"))
        yield from (f"{question.kind}: {safe(question.question)}" for question in questions)
    if left_out := review.questions_left_out + len(review.questions) - len(questions):
        yield f"{count(left_out, 'more question')} left out."
    items = (item for action in review.actions for item in action.items)
    has_joined_causes = not review.is_narrowed and any(len({one.message for one in item}) > 1 for item in items)
    if shown != everything or has_joined_causes or questions != review.questions:
        yield from ("", "For the rest, name a file or a folder: `ascribe-hooks review .` lists everything.")
    if review.report.next_steps:
        yield from ("", *review.report.next_steps)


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
