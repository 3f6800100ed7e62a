"""A check from start to finish, for the command and the hooks alike."""

import os
from collections.abc import Callable, Collection, Sequence

from ascribe_hooks.core import engine
from ascribe_hooks.core.collection import collections_of
from ascribe_hooks.core.layout import layout_of
from ascribe_hooks.core.rule import STRUCTURE_HOOK, Context, Need, NewCommit
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.findings import Finding, Report

WHOLE_CHECK = "ascribe-check"
# Each rule belongs to one of these hooks, and together they are the whole check.
CHECK_PARTS = ("memo-invalid", "memo-detached", STRUCTURE_HOOK)


def rules_of_hook(hook: str, skipped: Collection[str] = ()) -> engine.Wanted:
    """The rules that the whole check or one of its parts runs, less those of the parts that are skipped."""
    return lambda rule: rule.hook in CHECK_PARTS and hook in (WHOLE_CHECK, rule.hook) and rule.hook not in skipped


def adoption(workspace: Workspace, state: State) -> list[str]:
    """The baseline of a run that would otherwise report everything."""
    if not state.settings.adopted_at or not workspace.repository.has_git:
        return []
    return [workspace.repository.git.require_commit(state.settings.adopted_at, "the setting `adopted-at`")]


def judge(
    workspace: Workspace,
    state: State,
    bases: Sequence[str],
    wanted: engine.Wanted,
    paths: Sequence[str] = (),
    keep: Callable[[Finding], bool] | None = None,
) -> Report:
    """What a state has and the commits in `bases` don't, with hints. `keep` drops some before hints are made."""
    baselines = workspace.at(state, bases)
    narrowed_to = workspace.narrowing(paths, [state, *baselines])
    report = engine.report(filter(keep, engine.check(state, baselines, wanted)), narrowed_to, only_new=bool(baselines))
    if report.findings:
        from ascribe_hooks.relink.hints import with_hints

        report = report._replace(findings=with_hints(workspace, state, report.findings, bases))
    return report


def judge_message(workspace: Workspace, state: State, message_file: str) -> Report:
    """The findings on the message and the author of the commit that is being made."""
    commit = None
    for collection in collections_of(state):
        if rules := [rule for rule in layout_of(collection).rules if Need.MESSAGE in rule.needs]:
            commit = commit or _new_commit(workspace, message_file)
            report = engine.report(engine.run(rules, collection, Context(commit=commit)))
            if report.findings:
                return report  # another collection would only say the same
    return Report([])


def _new_commit(workspace: Workspace, message_file: str) -> NewCommit:
    with open(message_file, encoding="utf-8", errors="replace") as file:
        message = file.read()
    author = workspace.repository.git.ask("var", "GIT_AUTHOR_IDENT").rpartition(">")[0] + ">"
    return NewCommit(os.path.basename(message_file), message, author)
