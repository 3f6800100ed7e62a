"""The hook ids, and what runs at each of git's stages. With nothing to say, a hook prints nothing."""

import os
from collections.abc import Collection, Sequence

from ascribe_hooks import checking
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.errors import CannotRun

RELINK_AND_CHECK = "ascribe"
RELINK = "ascribe-relink"
CHECKS = (checking.WHOLE_CHECK, *checking.CHECK_PARTS)
RELINK_AFTERWARDS = "ascribe-relink-merge"
AGENT_CREDIT = "mem-agent-credit"

# A plain hook names its stage, and pre-commit names an id.
STAGES = {
    "pre-commit": RELINK_AND_CHECK,
    "commit-msg": AGENT_CREDIT,
    "post-commit": RELINK_AFTERWARDS,
    "post-merge": RELINK_AFTERWARDS,
    "post-rewrite": RELINK_AFTERWARDS,
    "post-checkout": RELINK_AFTERWARDS,
}


def run(workspace: Workspace, name: str, arguments: Sequence[str]) -> int:
    """`name` is a stage or an id."""
    stage = name if name in STAGES else None
    hook = STAGES.get(name, name)
    skipped = {word.strip() for word in os.environ.get("SKIP", "").split(",")}
    if stage and hook in skipped:
        return 0
    if hook == RELINK_AFTERWARDS:
        return _relink_afterwards(workspace, stage, arguments)
    if hook == AGENT_CREDIT:
        return _check_message(workspace, arguments)
    if hook in (RELINK_AND_CHECK, RELINK, *CHECKS):
        return _before_commit(workspace, hook, skipped, is_committing=bool(stage) or "GIT_INDEX_FILE" in os.environ)
    raise CannotRun(f"there is no hook `{hook}`")


def _before_commit(workspace: Workspace, hook: str, skipped: Collection[str], is_committing: bool) -> int:
    from ascribe_hooks.hooks import committing

    if hook == RELINK_AND_CHECK:
        # Pre-commit knows only the one id, so SKIP for a part of it is ours to honour.
        relinks = RELINK not in skipped
        rules = None if checking.WHOLE_CHECK in skipped else checking.rules_of_hook(checking.WHOLE_CHECK, skipped)
    else:
        relinks = hook == RELINK
        rules = None if relinks else checking.rules_of_hook(hook)
    return committing.run(workspace, hook, relinks, rules, is_committing)


def _relink_afterwards(workspace: Workspace, stage: str | None, arguments: Sequence[str]) -> int:
    from ascribe_hooks.hooks import afterwards

    try:
        afterwards.run(workspace, RELINK_AFTERWARDS, stage, arguments)
    except Exception as error:  # git has done its work, and must not seem to have failed
        from ascribe_hooks.output.errors import complain

        complain(error)
    return 0


def _check_message(workspace: Workspace, arguments: Sequence[str]) -> int:
    from ascribe_hooks.output.findings import finding_lines

    if not arguments:
        raise CannotRun(f"{AGENT_CREDIT} needs the file that holds the commit message")
    state = workspace.state(workspace.repository.index)
    report = checking.judge_message(workspace, state, arguments[0])
    for finding in report.findings:
        print(*finding_lines(finding), sep="\n")
    return int(bool(report.findings) and report.fails(state.settings.fail_on))
