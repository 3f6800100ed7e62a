"""A check's findings as text and as JSON."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from ascribe_hooks.model.findings import LEVELS, Finding, Problem, Report
from ascribe_hooks.output.screen import Block, short_list, whole
from ascribe_hooks.output.terminal import count, paint, safe

SCHEMA_VERSION = 1


def document(**keys: Any) -> str:
    return json.dumps({"schema_version": SCHEMA_VERSION, **keys}, indent=2) + "\n"


def finding_lines(finding: Finding) -> Iterator[str]:
    place = paint(f"{safe(finding.path)}:{finding.line}:{finding.column}:", "strong")
    yield f"{place} {paint(finding.level, finding.level)} {finding.rule}: {safe(finding.message)}"
    yield from (f"  {safe(hint)}" for hint in finding.hints)


def totals(report: Report) -> str:
    summary = report.summary()
    counted = ", ".join(count(summary[level], level) for level in reversed(LEVELS) if summary[level])
    nothing = "No new findings" if report.only_new else "No findings"
    return (counted or nothing) + (f" ({report.suppressed:,} suppressed)" if report.suppressed else "") + "."


def finding_blocks(findings: Iterable[Finding]) -> list[Block]:
    """A block for each finding, or for all the findings of one rule that name the same group."""
    together: dict[Hashable, list[Finding]] = {}
    for position, finding in enumerate(findings):
        key = (finding.rule, finding.level, finding.problem.group) if finding.problem.group else position
        together.setdefault(key, []).append(finding)
    return [_group_block(found) if found[0].problem.group else _single_block(found[0]) for found in together.values()]


def _single_block(finding: Finding) -> Block:
    return Block(next(finding_lines(finding)), [], [safe(hint) for hint in finding.hints])


def _group_block(findings: Sequence[Finding]) -> Block:
    first = findings[0]
    places = list(dict.fromkeys(f"{safe(finding.path)}:{finding.line}" for finding in findings))
    shared_hints = [hint for hint in first.hints if all(hint in finding.hints for finding in findings)]
    heading = f"{paint(first.level, first.level)} {first.rule}: {safe(first.problem.group)}"
    return Block(heading, [], [short_list(places), *map(safe, shared_hints)], stands_for=len(findings))


def closing_line(report: Report, program: str = "ascribe-hooks") -> str:
    if report.only_new:
        return f"{totals(report)} Older findings are not shown: `{program} check --all` lists them."
    return totals(report)


def folded(findings: Sequence[Finding]) -> list[Finding]:
    """The findings of a folder that we may be misreading, as one."""
    counts = Counter(finding.problem.group for finding in findings if finding.problem.group_hint)
    kept = []
    for finding in findings:
        problem = finding.problem
        if not problem.group_hint:
            kept.append(finding)
        elif number := counts.pop(problem.group, 0):
            message = f"{problem.group}: {number:,} of them, which `check` lists when given the folder"
            summary = Problem(problem.path, problem.line, message, problem.group)
            kept.append(Finding(finding.rule, finding.level, summary, hints=(problem.group_hint,)))
    return kept


def as_text(report: Report) -> str:
    findings = report.findings if report.only_new or report.is_narrowed else folded(report.findings)
    return "\n".join([*whole(finding_blocks(findings)), closing_line(report), *report.next_steps]) + "\n"


def finding_keys(finding: Finding) -> dict[str, Any]:
    keys = {key: getattr(finding, key) for key in ("rule", "level", "path", "line", "column", "message", "hint")}
    if not (fix := finding.fix):
        return keys | {"fix": None}
    edits = [span._asdict() for span in finding.spans]
    return keys | {"fix": {"certainty": fix.certainty, "reason": fix.reason, "doubts": fix.why_unsure, "edits": edits}}


def as_json(report: Report) -> str:
    return document(findings=[*map(finding_keys, report.findings)], summary=report.summary())
