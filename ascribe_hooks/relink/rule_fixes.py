"""The fixes that rules offer with their findings, such as a redirect."""

from collections.abc import Iterable, Iterator, Sequence

from ascribe_hooks.core import engine
from ascribe_hooks.core.collection import is_checked, is_for, owner_of
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.model.fixes import Fix
from ascribe_hooks.relink.outcome import DECLINED, Outcome, of_an_edit
from ascribe_hooks.repo.facts import File


def plan_rule_fixes(state: State, baselines: Sequence[State]) -> list[Outcome]:
    findings = engine.check(state, baselines, lambda rule: rule.offers_fixes and rule.hook is not None)
    return list(outcomes_of(state, findings))


def outcomes_of(state: State, findings: Iterable[Finding]) -> Iterator[Outcome]:
    """Findings may share a fix."""
    fixes = {tuple(fix.edits): fix for finding in findings if (fix := fix_of(state, finding))}
    for fix in fixes.values():
        yield from (of_an_edit(owner_of(state, edit.path), state.file(edit.path), fix, edit) for edit in fix.edits)


def fix_of(state: State, finding: Finding) -> Fix | None:
    """None if it is declined, or would edit a file that we must leave."""
    if finding.suppressed or not (finding.problem.fix and (fix := finding.problem.fix())):
        return None
    suppressions = owner_of(state, finding.path).suppressions(state.file(finding.path))
    files = [state.file(edit.path) for edit in fix.edits]
    may_edit = all(_may_edit(state, file) for file in files)
    return fix if may_edit and not is_suppressed(suppressions, DECLINED, finding.line) else None


def _may_edit(state: State, file: File) -> bool:
    if state.snapshot.is_symlink(file.path):
        return not state.is_excluded(file.path)
    return is_checked(state, file.path) and not is_for(state, file.path, Purpose.SEALED)
