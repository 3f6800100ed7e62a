"""The hooks before a commit: relink, then check. Pre-commit also runs them by hand, and in CI."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ascribe_hooks import checking
from ascribe_hooks.core.change import change_between
from ascribe_hooks.core.engine import Wanted
from ascribe_hooks.core.reach import unsettled_files
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.findings import Finding, Report
from ascribe_hooks.relink import own_rewrites

if TYPE_CHECKING:
    from ascribe_hooks.relink.outcome import Outcome


class _Range(NamedTuple):
    """What `pre-commit run --from-ref A --to-ref B` asks about."""

    state: State
    base: str
    tip: str


def run(workspace: Workspace, hook: str, relinks: bool, rules: Wanted | None, is_committing: bool) -> int:
    """`rules` is None for no check."""
    repository = workspace.repository
    asked = None if is_committing else _asked_range(workspace)
    outcomes = _plan(workspace, asked) if relinks else []
    rewrites = [outcome for outcome in outcomes if outcome.is_chosen]

    repairs = None
    if outcomes:
        # Most commits have nothing to repair, and needn't pay for these imports.
        from ascribe_hooks.hooks import frameworks
        from ascribe_hooks.relink.repairs import carry_out

        repairs = carry_out(repository, outcomes, write=True, set_aside=frameworks.set_aside(repository.git))

    report, fails, bases = Report([]), False, [asked.base] if asked else repository.git.parents_to_be()
    try:
        if rules:
            # A run by hand that has repairs to stage fails anyway, so it needn't bury them under every old finding.
            state, bases = _to_judge(workspace, asked, is_staged=is_committing or bool(rewrites))
            report = checking.judge(workspace, state, bases, rules, keep=_is_not_among(rewrites))
            if rewrites:
                report = _without_side_effects(workspace, report, bases)
            fails = report.fails(state.settings.fail_on)
    finally:  # files may have changed, even if the check could not run
        if repairs or report.findings:
            from ascribe_hooks.hooks import commit_report

            relink = commit_report.relink_since(workspace.state(repository.index), bases)
            commit_report.tell(repository, hook, repairs, report, fails, is_committing, relink)
    # Whatever became of a rewrite, the index doesn't have it.
    return int(fails or bool(rewrites))


def _asked_range(workspace: Workspace) -> _Range | None:
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if not (start and end):
        return None
    git = workspace.repository.git
    tip = git.require_commit(end, "PRE_COMMIT_TO_REF")
    base = git.merge_base(start, tip, "PRE_COMMIT_FROM_REF")
    return _Range(workspace.state(workspace.repository.commit(tip)), base, tip)


def _plan(workspace: Workspace, asked: _Range | None) -> list["Outcome"]:
    if not asked and _is_settled(workspace):
        return []
    from ascribe_hooks.relink import scopes

    if asked:
        return scopes.planner_for(workspace, asked.state, [asked.base], [asked.tip]).plan()
    return scopes.plan_staged(workspace)


def _is_settled(workspace: Workspace) -> bool:
    """Whether the planner would look at no file. Most commits are such, and needn't pay for loading it."""
    repository, git = workspace.repository, workspace.repository.git
    if not git.head or git.brought_in() or own_rewrites.recall(git, git.head):
        return False
    state = workspace.state(repository.index)
    return unsettled_files(change_between(workspace.at(state, [git.head])[0], state)) == set()


def _to_judge(workspace: Workspace, asked: _Range | None, is_staged: bool) -> tuple[State, list[str]]:
    """The state to check, and its baselines."""
    repository = workspace.repository
    if asked:
        return asked.state, [asked.base]
    if is_staged:
        return workspace.state(repository.index), repository.git.parents_to_be()
    state = workspace.state(repository.work_tree)
    return state, checking.adoption(workspace, state)


def _is_not_among(rewrites: Sequence["Outcome"]) -> Callable[[Finding], bool]:
    """A reference that has a repair is told as that, and not as a finding too."""
    repaired = {(outcome.file.path, outcome.reference) for outcome in rewrites}
    return lambda finding: (finding.path, finding.problem.reference) not in repaired


def _without_side_effects(workspace: Workspace, report: Report, bases: Sequence[str]) -> Report:
    """Drop what the repairs have cured besides the references, such as a page that only a broken link led to."""

    def identity(finding: Finding) -> tuple[str, str, str]:
        return finding.rule, finding.path, finding.subject

    in_doubt = {finding.rule for finding in report.findings if not finding.problem.reference}
    if not in_doubt:
        return report
    on_disk = workspace.state(workspace.repository.work_tree)
    remaining = set(
        map(identity, checking.judge(workspace, on_disk, bases, lambda rule: rule.name in in_doubt).findings)
    )
    kept = [finding for finding in report.findings if finding.problem.reference or identity(finding) in remaining]
    return report._replace(findings=kept)
