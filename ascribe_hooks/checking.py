"""A check from start to finish, for the command and the hooks alike."""

import os
from collections.abc import Collection, Sequence

from ascribe_hooks.core import engine
from ascribe_hooks.core.settings import OFF
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.findings import Report

WHOLE_CHECK = "ascribe-check"
# Each rule belongs to one of these hooks, and together they are the whole check.
CHECK_PARTS = ("memo-invalid", "memo-detached", "kb-structure")


def rules_of_hook(hook: str, skipped: Collection[str] = ()) -> engine.Wanted:
    """The rules that the whole check or one of its parts runs, less those of the parts that are skipped."""

    def part(rule: str) -> str:
        if rule == "memo-invalid":
            return rule
        return "memo-detached" if rule.startswith("memo-") else "kb-structure"

    return lambda rule: hook in (WHOLE_CHECK, part(rule)) and part(rule) not in skipped


def adoption(workspace: Workspace, state: State) -> list[str]:
    """The baseline of a run that would otherwise report everything."""
    if not state.settings.adopted_at or not workspace.repository.has_git:
        return []
    return [workspace.repository.git.require_commit(state.settings.adopted_at, "the setting `adopted-at`")]


def judge(
    workspace: Workspace, state: State, bases: Sequence[str], wanted: engine.Wanted, paths: Sequence[str] = ()
) -> Report:
    """What a state has and the commits in `bases` don't, with hints."""
    baselines = workspace.at(state, bases)
    narrowed_to = workspace.narrowing(paths, [state, *baselines])
    report = engine.report(engine.check(state, baselines, wanted), narrowed_to, only_new=bool(baselines))
    if report.findings and workspace.repository.has_git:
        from ascribe_hooks.relink.hints import with_hints

        report = report._replace(findings=with_hints(workspace, state, report.findings))
    return report


def judge_message(workspace: Workspace, state: State, message_file: str) -> Report:
    """The findings on the message and the author of the commit that is being made."""
    if not state.snapshot.named("MEM.md"):
        return Report([])
    from ascribe_hooks.layouts.mem.credit import NewCommit, mem_agent_credit

    with open(message_file, encoding="utf-8", errors="replace") as file:
        message = file.read()
    author = workspace.repository.git.ask("var", "GIT_AUTHOR_IDENT").rpartition(">")[0] + ">"
    commit = NewCommit(os.path.basename(message_file), message, author)
    for mem in state.collections:
        level, _ = engine.configured(mem_agent_credit, mem)
        if mem.layout == "mem" and level != OFF:
            problems = mem_agent_credit.check(mem, commit)
            report = engine.report(engine.as_findings(state, mem_agent_credit.name, level, problems))
            if report.findings:
                return report
    return Report([])
