"""Tells the findings that a change introduced from those that only moved."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.state import State
from ascribe_hooks.model.findings import Finding

# What a finding shares with its twin in the other state; None if it can have no such twin.
Likeness = Callable[[Finding, State, Change], Hashable | None]


def without_older(new: list[Finding], old: list[Finding], change: Change) -> list[Finding]:
    """Each old finding cancels one new one, the most alike first."""
    for likeness in (_same_line, _same_subject, _same_target, _moved_line):
        if new:
            new, old = _cancel(new, old, change, likeness)
    return new


def _cancel(
    new: list[Finding], old: list[Finding], change: Change, likeness: Likeness
) -> tuple[list[Finding], list[Finding]]:
    unmatched = defaultdict(list)
    for finding in old:
        unmatched[finding.rule, finding.suppressed, likeness(finding, change.before, change)].append(finding)
    left = []
    for finding in new:
        key = likeness(finding, change.after, change)
        if key is not None and (twins := unmatched.get((finding.rule, finding.suppressed, key))):
            twins.pop()
        else:
            left.append(finding)
    return left, [finding for twins in unmatched.values() for finding in twins]


def _path_now(path: str, state: State, change: Change) -> str:
    return (change.new_path(path) or path) if state is change.before else path


def _lines_by_path(state: State) -> Callable[[str], list[str]]:
    return cache(lambda path: state.file(path).lines)


def _line_text(finding: Finding, state: State, change: Change) -> str:
    """Only a changed file is read."""
    lines = state.shared(_lines_by_path)(finding.path) if finding.path in change.paths else []
    return lines[finding.line - 1] if finding.line <= len(lines) else ""


def _same_line(finding: Finding, state: State, change: Change) -> Hashable:
    """Of two links to one missing page, the new one is the one on a new line."""
    line = _line_text(finding, state, change) if finding.path in change.paths else finding.line
    return _same_subject(finding, state, change), line


def _same_subject(finding: Finding, state: State, change: Change) -> Hashable:
    reference = finding.problem.reference
    return _path_now(finding.path, state, change), finding.subject, reference.form if reference else ""


def _same_target(finding: Finding, state: State, change: Change) -> Hashable | None:
    """A broken link that was respelled because a page moved is as old as it was."""
    target, reference = finding.problem.target, finding.problem.reference
    if not (target and reference):
        return None
    fragment = reference.text.partition("#")[2]
    return _path_now(finding.path, state, change), _path_now(target.path, state, change), target.anchor, fragment


def _moved_line(finding: Finding, state: State, change: Change) -> Hashable | None:
    """A broken link goes along when its section moves to another page."""
    if not finding.problem.reference or not (line := _line_text(finding, state, change).strip()):
        return None
    return finding.subject, line
