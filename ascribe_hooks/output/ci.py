"""Findings for code review: GitHub annotations, SARIF 2.1.0 and GitLab Code Quality."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from ascribe_hooks import __version__
from ascribe_hooks.model.findings import Finding, Report
from ascribe_hooks.output.findings import totals
from ascribe_hooks.output.terminal import safe

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "advice": "notice"}
_SARIF_LEVELS = {"error": "error", "warning": "warning", "advice": "note"}
_GITLAB_SEVERITIES = {"error": "major", "warning": "minor", "advice": "info"}
_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def _full_text(finding: Finding) -> str:
    return "\n".join(map(safe, (finding.message, *finding.hints)))


def _fingerprinted(report: Report) -> Iterator[tuple[Finding, str]]:
    """Made from what a finding is about, never its line; repeats within a file are numbered."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for finding in report.findings:
        seen[key := (finding.rule, finding.path, finding.subject)] += 1
        yield finding, hashlib.sha256(json.dumps([*key, seen[key]]).encode()).hexdigest()


def _escaped(text: str, characters: str) -> str:
    return "".join(f"%{ord(character):02X}" if character in characters else character for character in text)


def as_github(report: Report) -> str:
    lines = []
    for finding in report.findings:
        path = "\n".join(map(safe, finding.path.split("\n")))
        properties = (
            f"file={_escaped(path, chr(10) + '%:,')},line={finding.line},col={finding.column},title={finding.rule}"
        )
        lines.append(f"::{_GITHUB_LEVELS[finding.level]} {properties}::{_escaped(_full_text(finding), chr(10) + '%')}")
    return "\n".join([*lines, totals(report), *report.next_steps]) + "\n"


def _sarif_text(text: str) -> str:
    """In a SARIF message, `[text](n)` is a link and `{0}` a placeholder."""
    for special, escaped in (("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")):
        text = text.replace(special, escaped)
    return text


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _sarif_fixes(finding: Finding) -> dict[str, Any]:
    if not (fix := finding.fix):
        return {}
    replacements = defaultdict(list)
    for span in finding.spans:
        region = {
            "startLine": span.line,
            "startColumn": span.column,
            "endLine": span.end_line,
            "endColumn": span.end_column,
        }
        replacements[span.path].append({"deletedRegion": region, "insertedContent": {"text": span.text}})
    changes = [{"artifactLocation": _artifact(path), "replacements": some} for path, some in replacements.items()]
    description = {"text": _sarif_text(safe(f"A {fix.certainty} fix: {fix.reason}"))}
    return {
        "fixes": [{"description": description, "artifactChanges": changes, "properties": {"certainty": fix.certainty}}]
    }


def as_sarif(report: Report, manuals: Mapping[str, tuple[str, str]]) -> str:
    """`manuals` has each rule's default level and its manual page."""
    names = sorted({finding.rule for finding in report.findings})
    rules = [
        {
            "id": name,
            "shortDescription": {"text": _sarif_text(manuals[name][1].partition("\n")[0])},
            "fullDescription": {"text": _sarif_text(" ".join(manuals[name][1].split()))},
            "help": {"text": _sarif_text(manuals[name][1])},
            "defaultConfiguration": {"level": _SARIF_LEVELS[manuals[name][0]]},
        }
        for name in names
    ]
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": names.index(finding.rule),
            "level": _SARIF_LEVELS[finding.level],
            "message": {"text": _sarif_text(_full_text(finding))},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": _artifact(finding.path),
                        "region": {"startLine": finding.line, "startColumn": finding.column},
                    }
                }
            ],
            "partialFingerprints": {"ascribeHooks/v1": fingerprint},
        }
        | _sarif_fixes(finding)
        for finding, fingerprint in _fingerprinted(report)
    ]
    tool = {"driver": {"name": "ascribe-hooks", "version": __version__, "rules": rules}}
    run = {"tool": tool, "columnKind": "unicodeCodePoints", "results": results}
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def as_gitlab(report: Report) -> str:
    issues = [
        {
            "type": "issue",
            "check_name": finding.rule,
            "description": _full_text(finding).replace("\n", "; "),
            "categories": ["Clarity"],
            "severity": _GITLAB_SEVERITIES[finding.level],
            "fingerprint": fingerprint,
            "location": {"path": finding.path, "lines": {"begin": finding.line, "end": finding.line}},
        }
        for finding, fingerprint in _fingerprinted(report)
    ]
    return json.dumps(issues, indent=2) + "\n"
