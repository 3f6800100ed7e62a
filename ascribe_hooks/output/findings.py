"""A check's findings as text and as JSON."""

import json
from collections.abc import Iterator
from typing import Any

from ascribe_hooks.model.findings import LEVELS, Finding, Report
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


def as_text(report: Report) -> str:
    lines = [line for finding in report.findings for line in finding_lines(finding)]
    older = " Older findings are not shown: `ascribe-hooks check --all` lists them." if report.only_new else ""
    return "\n".join([*lines, totals(report) + older]) + "\n"


def finding_keys(finding: Finding) -> dict[str, Any]:
    return {key: getattr(finding, key) for key in ("rule", "level", "path", "line", "column", "message", "hint")}


def as_json(report: Report) -> str:
    return document(findings=[*map(finding_keys, report.findings)], summary=report.summary())
