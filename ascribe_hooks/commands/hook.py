"""`ascribe-hooks hook`: what the git hooks call. With nothing to say, each prints nothing."""

import os
import sys
from argparse import Namespace
from collections.abc import Collection, Sequence

from ascribe_hooks import checking
from ascribe_hooks.core.engine import Wanted
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output.findings import as_text, finding_lines
from ascribe_hooks.output.terminal import safe

CHECKS = (checking.WHOLE_CHECK, *checking.CHECK_PARTS)
# What a plain hook runs at each of git's stages.
STAGES = {
    "pre-commit": ("ascribe-relink", "ascribe-check"),
    "commit-msg": ("mem-agent-credit",),
    **dict.fromkeys(("post-commit", "post-merge", "post-rewrite", "post-checkout"), ("ascribe-relink-merge",)),
}


def run(arguments: Namespace, workspace: Workspace) -> int:
    name, given = arguments.name, arguments.arguments
    if name not in STAGES:
        return _run_hook(name, workspace, given)
    skipped = {word.strip() for word in os.environ.get("SKIP", "").split(",")}
    return max(
        (_run_hook(hook, workspace, given, name, skipped) for hook in STAGES[name] if hook not in skipped), default=0
    )


def _run_hook(
    hook: str, workspace: Workspace, given: Sequence[str], stage: str = "", skipped: Collection[str] = ()
) -> int:
    """Only a plain hook knows its `stage`, and has to honour SKIP itself."""
    is_committing = bool(stage) or "GIT_INDEX_FILE" in os.environ
    if hook in CHECKS:
        return _check(workspace, checking.rules_of_hook(hook, skipped), is_committing)
    if hook == "ascribe-relink":
        return _relink(workspace, is_committing)
    if hook == "mem-agent-credit":
        return _agent_credit(workspace, given)
    if hook != "ascribe-relink-merge":
        raise CannotRun(f"there is no hook `{hook}`")
    try:
        _relink_afterwards(workspace, [stage, *given] if stage else None)
    except Exception as error:  # git has done its work, and must not seem to have failed
        print(f"ascribe-hooks: {safe(str(error))}", file=sys.stderr)
    return 0


def _range(workspace: Workspace) -> tuple[State, str, str] | None:
    """The state, base and tip of `pre-commit run --from-ref A --to-ref B`."""
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if not (start and end):
        return None
    git = workspace.repository.git
    tip = git.require_commit(end, "PRE_COMMIT_TO_REF")
    return workspace.state(workspace.repository.commit(tip)), git.merge_base(start, tip, "PRE_COMMIT_FROM_REF"), tip


def _check(workspace: Workspace, wanted: Wanted, is_committing: bool) -> int:
    repository = workspace.repository
    if is_committing:
        state, bases = workspace.state(repository.index), repository.git.parents_to_be()
    elif span := _range(workspace):
        state, bases = span[0], [span[1]]
    else:
        state = workspace.state(repository.work_tree)
        bases = checking.adoption(workspace, state)
    report = checking.judge(workspace, state, bases, wanted)
    if report.findings:
        sys.stdout.write(as_text(report))
    return int(report.fails(state.settings.fail_on))


def _relink(workspace: Workspace, is_committing: bool) -> int:
    from ascribe_hooks.relink import planning, repairs

    if not is_committing and (span := _range(workspace)):
        outcomes = planning.planner_for(workspace, span[0], [span[1]], [span[2]]).plan()
    else:
        outcomes = planning.plan_staged(workspace)
    done = repairs.carry_out_and_tell(workspace.repository, outcomes, "staged", write=True)
    return int(bool(done.files))


def _relink_afterwards(workspace: Workspace, stage: Sequence[str] | None) -> None:
    from ascribe_hooks.hooks import moments
    from ascribe_hooks.hooks.afterwards import plan_after
    from ascribe_hooks.relink import planning, repairs
    from ascribe_hooks.relink.editing import leave

    repository = workspace.repository
    if not (moment := moments.moment_of(repository.git, stage or moments.stage_under_framework())):
        return
    state = workspace.state(repository.index if moment.squashed else repository.head)
    outcomes = planning.plan_staged(workspace) if moment.squashed else plan_after(workspace, state, moment)
    if outcomes and (stashed := moments.autostashed(repository.git)):
        held = [one for one in outcomes if one.file.path in stashed and one.new]
        outcomes = [one for one in outcomes if one not in held]
        outcomes += leave(
            held, "git is about to restore your edits to this file; run `ascribe-hooks relink` afterwards"
        )
    write = state.settings.after_merge == "rewrite" or not moment.tracked
    repairs.carry_out_and_tell(repository, outcomes, "merged", write)


def _agent_credit(workspace: Workspace, given: Sequence[str]) -> int:
    if not given:
        raise CannotRun("mem-agent-credit needs the file that holds the commit message")
    state = workspace.state(workspace.repository.index)
    report = checking.judge_message(workspace, state, given[0])
    for finding in report.findings:
        print(*finding_lines(finding), sep="\n")
    return int(bool(report.findings) and report.fails(state.settings.fail_on))
