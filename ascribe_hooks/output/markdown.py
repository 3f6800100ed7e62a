"""Reports in Markdown, for a job summary or an issue."""

import re
from collections.abc import Iterator, Sequence

from ascribe_hooks.model.findings import Finding, Report
from ascribe_hooks.model.review import Action, CollectionSummary, Review
from ascribe_hooks.output.findings import totals
from ascribe_hooks.output.review import FIRST_ACTIONS, contents, skipped_line, told, where_to_start
from ascribe_hooks.output.terminal import count, safe

# A job summary holds 1 MiB, and an issue far less.
_MOST_IN_A_CHECK, _MOST_OF_A_RULE, _LONGEST_TEXT = 200, 25, 1000
_MOST_PLACES, _MOST_FOLDERS, _MOST_ARROWS = 10, 20, 40
_CODE_SPAN = r"(?<!`)`[^`]+`(?!`)"
_LINKED_BY_GITHUB = r"(?i)[@#]\w|://|www\.|GH-[0-9]"  # even when escaped, though never in code


def _code(text: str) -> str:
    text = safe(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def inert(text: str) -> str:
    """Text that renders as it reads: code spans stay, and nothing becomes markup, a link or a mention."""
    return re.sub(rf"(?:{_CODE_SPAN}|\S)+", _inert_word, safe(text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT)))


def _inert_word(word: re.Match[str]) -> str:
    pieces = re.split(f"({_CODE_SPAN})", word[0])
    if any(re.search(_LINKED_BY_GITHUB, piece) for piece in pieces[::2]):
        return _code(word[0])
    pieces[::2] = [re.sub(r"[\\`*_\[\]<>&|~$!]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces)


def _item(finding: Finding, with_rule: bool) -> Iterator[str]:
    rule = f" **{finding.level}** {finding.rule}:" if with_rule else ""
    yield f"- {_code(f'{finding.path}:{finding.line}')}{rule} {inert(finding.message)}"
    yield from (f"  - *Hint:* {inert(hint)}" for hint in finding.hints)


def _more(number: int) -> list[str]:
    return [f"- and {number:,} more, which the JSON report lists"] if number > 0 else []


def _findings(findings: Sequence[Finding]) -> Iterator[str]:
    yield from (line for finding in findings[:_MOST_IN_A_CHECK] for line in _item(finding, with_rule=True))
    yield from _more(len(findings) - _MOST_IN_A_CHECK)


def _causes(action: Action, is_whole: bool) -> Iterator[str]:
    for first, places in (told(item, is_whole) for item in action.items[:_MOST_OF_A_RULE]):
        yield from _item(first, with_rule=False)
        yield from (f"  - also at {_code(place)}" for place in places[:_MOST_PLACES])
        yield from (f"  {line}" for line in _more(len(places) - _MOST_PLACES))
    yield from _more(sum(map(len, action.items[_MOST_OF_A_RULE:])))


def _steps(report: Report) -> Iterator[str]:
    for step in report.next_steps:
        words, _, command = step.partition(": ")
        yield from ("", f"{inert(words)}: {_code(command)}")


def check_summary(report: Report) -> str:
    items = _findings(report.findings)
    return "\n".join(["## ascribe-hooks", "", totals(report), "", *items, *_steps(report)]).rstrip() + "\n"


def _graph(summary: CollectionSummary) -> Iterator[str]:
    def busiest(folder: str) -> tuple[int, str]:
        return -summary.folders[folder] - sum(links for pair, links in summary.links.items() if folder in pair), folder

    nodes = {folder: f"f{number}" for number, folder in enumerate(sorted(summary.folders, key=busiest)[:_MOST_FOLDERS])}
    yield from ("```mermaid", "graph LR")
    for folder, node in nodes.items():
        label = re.sub(r"[^\w ./-]", lambda found: f"#{ord(found[0])};", safe(f"{folder or '.'}/"))
        yield f'  {node}["{label} ({summary.folders[folder]})"]'
    arrows = sorted(
        (pair for pair in summary.links if nodes.keys() >= set(pair)), key=lambda pair: (-summary.links[pair], pair)
    )
    yield from (f"  {nodes[pair[0]]} -->|{summary.links[pair]}| {nodes[pair[1]]}" for pair in arrows[:_MOST_ARROWS])
    yield "```"
    if len(nodes) < len(summary.folders) or len(arrows) > _MOST_ARROWS:
        yield from ("", "Only the busiest folders and links are drawn.")


def _review_lines(review: Review) -> Iterator[str]:
    yield from (f"# Review of {review.today}", "", totals(review.report), "")
    yield from (f"- {_code(one.root or '.')} ({one.layout}): {contents(one)}" for one in review.collections)
    if review.skipped:
        yield from ("", skipped_line(review))
    if review.actions:
        yield from ("", "## Do first", "")
    for number, action in enumerate(review.actions[:FIRST_ACTIONS], 1):
        place = inert(where_to_start(action))
        yield f"{number}. **{action.rule}** ({len(action.findings):,}): {action.meaning} In {place}."
    for action in review.actions:
        yield from ("", f"## {action.rule} ({action.level}, {len(action.findings):,})", "")
        yield from _causes(action, review.is_narrowed)
    yield from _steps(review.report)
    if review.questions:
        yield from ("", "## Questions", "")
        yield from (f"- **{question.kind}**: {inert(question.question)}" for question in review.questions)
    if review.questions_left_out:
        yield f"- {count(review.questions_left_out, 'more question')} left out"
    for summary in review.collections:
        yield from ("", f"## Folders of {_code(summary.root or '.')} ({summary.layout})", "", *_graph(summary))


def review_report(review: Review) -> str:
    return "\n".join(_review_lines(review)) + "\n"
