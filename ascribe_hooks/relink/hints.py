"""Hints that look further than a check may: at what relink would do, and at the work tree."""

import contextlib
from collections import Counter
from collections.abc import Sequence

from ascribe_hooks.core import engine
from ascribe_hooks.core.rule import Context
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.output import shell
from ascribe_hooks.repo import paths
from ascribe_hooks.text.secrets import without_secrets

# A hint must not make a check slow: history is searched for few findings, and not far back.
_MOST_TRACED = 25
_MOST_COMMITS = 300


def with_hints(workspace: Workspace, state: State, findings: Sequence[Finding]) -> list[Finding]:
    hints: dict[int, str] = {}
    # Whatever stops a hint, such as a half-edited ascribe.toml on disk, must not stop the check.
    with contextlib.suppress(CannotRun):
        hints |= _relink_hints(workspace, state, findings)
    with contextlib.suppress(CannotRun):
        if state.snapshot.is_index and any(found.level != "advice" for found in findings):
            hints |= _staging_hints(workspace, state, findings)
    return [
        found._replace(hints=(*found.hints, hints[at])) if at in hints else found for at, found in enumerate(findings)
    ]


def _relink_hints(workspace: Workspace, state: State, findings: Sequence[Finding]) -> dict[int, str]:
    subjects = {
        at: (found.path, found.problem.reference)
        for at, found in enumerate(findings)
        if found.repairable and found.problem.reference and state.is_checked(found.path) and not found.problem.by_hand
    }
    # Memos come first: many broken links don't cost them their hints.
    memos = {at for at, (path, one) in subjects.items() if state.owner(path).references.syntax(one).role is Role.ABOUT}
    traced = next((group for group in (subjects.keys(), memos) if len(group) <= _MOST_TRACED), set[int]())
    repository = workspace.repository
    if not repository.git.head or not (traced or (subjects and state.snapshot.differing(repository.head))):
        return {}
    from ascribe_hooks.relink.planner import Planner
    from ascribe_hooks.relink.scopes import trail_of

    # As plain `relink` would see it.
    head = workspace.at(state, [repository.git.head])
    trail = trail_of(repository, state, repository.git.parents_to_be(), f"--max-count={_MOST_COMMITS}")
    planner, tracer = Planner(state, head), Planner(state, head, trail, repairs_old=True)
    hints = {}
    for at, (path, reference) in subjects.items():
        owner = state.owner(path)
        link = owner.references.resolved(path, reference)
        for outcome in (tracer if at in traced else planner).plan_file(owner, state.file(path), [link]):
            if outcome.new is not None:
                hints[at] = f"`ascribe-hooks relink` would point it at {without_secrets(outcome.new)}"
    return hints


def _staging_hints(workspace: Workspace, staged: State, findings: Sequence[Finding]) -> dict[int, str]:
    """The exact `git add` for what is already fixed on disk, so that an agent doesn't fix it again and again."""
    repository = workspace.repository
    on_disk = workspace.state(repository.work_tree)
    unstaged = on_disk.snapshot.differing(staged.snapshot)
    involved = {
        at: files
        for at, found in enumerate(findings)
        if found.level != "advice" and (files := {path for path in unstaged if _bears_on(path, found)})
    }
    if not involved:
        return {}
    rules, their_files = {findings[at].rule for at in involved}, {findings[at].path for at in involved}
    remaining = Counter(
        (found.rule, found.path, found.subject)
        for found in engine.findings_in(on_disk, their_files, lambda rule: rule.name in rules, Context())
        if not found.suppressed
    )
    return {
        at: f"this is fixed, but not staged: {shell.command('git add', map(repository.from_here, files))}"
        for at, files in involved.items()
        if not remaining[findings[at].rule, findings[at].path, findings[at].subject]
    }


def _bears_on(path: str, finding: Finding) -> bool:
    target = finding.problem.target
    in_target = target is not None and bool(target.path) and paths.within(path, target.path)
    return in_target or path in (finding.path, *finding.problem.also_about)
