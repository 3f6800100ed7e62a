"""`ascribe-hooks check`."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from ascribe_hooks.checking import CHECK_PARTS, adoption, judge
from ascribe_hooks.core import engine
from ascribe_hooks.core.rule import Need
from ascribe_hooks.core.settings import unknown
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.layouts import wiki
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.findings import Report
from ascribe_hooks.output import findings as output
from ascribe_hooks.output.terminal import safe
from ascribe_hooks.sites import recognition


def run(arguments: Namespace, workspace: Workspace) -> int:
    wanted = _selection(
        arguments.select,
        arguments.ignore,
        has_baseline=not arguments.all and (arguments.staged or arguments.since is not None),
    )
    if arguments.slate:
        from ascribe_hooks.layouts.slate.store import as_shown, state_of_store

        state = state_of_store(workspace, arguments.slate)
        report = engine.report(as_shown(state, engine.check(state, [], wanted)), arguments.paths)
    else:
        repository = workspace.repository
        state = workspace.state(repository.index if arguments.staged else repository.work_tree)
        bases = _bases(arguments, workspace, state)
        report = judge(workspace, state, bases, wanted, arguments.paths)
        if report.findings and repository.has_git:
            report = _with_next_steps(workspace, report, bases)
        if not arguments.staged:
            _note_missing_roots(state)
        for note in (*recognition.notes(state), *([] if report.only_new else wiki.notes(state))):
            _note(note)
    sys.stdout.write(render(report, arguments.format))
    return int(report.fails(arguments.fail_on or state.settings.fail_on))


def _with_next_steps(workspace: Workspace, report: Report, bases: Sequence[str]) -> Report:
    from ascribe_hooks.hooks.frameworks import our_program
    from ascribe_hooks.relink.next_steps import Relink, next_steps

    relink = Relink.since(our_program(), bases)
    return report._replace(next_steps=list(next_steps(workspace.repository, relink, report.findings)))


def _note(text: str) -> None:
    print(f"ascribe-hooks: {safe(text)}", file=sys.stderr)


def _note_missing_roots(state: State) -> None:
    """A folder that is yet to come mustn't fail a run, but a mistyped one mustn't look checked."""
    for root in (collection.root for collection in state.settings.collections):
        if root and not state.snapshot.under(root):
            _note(f"`{root}` is a collection in the settings, but has no files")


def _bases(arguments: Namespace, workspace: Workspace, state: State) -> list[str]:
    if arguments.all:
        return []
    if arguments.since is not None:
        return [workspace.repository.git.merge_base(arguments.since, "HEAD", "--since")]
    return workspace.repository.git.parents_to_be() if arguments.staged else adoption(workspace, state)


def _selection(select: Sequence[str], ignore: Sequence[str], has_baseline: bool) -> engine.Wanted:
    selected, ignored = ({name.strip() for names in given for name in names.split(",")} for given in (select, ignore))
    if selected or ignored:
        from ascribe_hooks.catalog import all_rules

        for name in sorted((selected | ignored) - all_rules().keys()):
            raise CannotRun(f"`{name}` {unknown('rule', name, all_rules())}")
        for rule in (all_rules()[name] for name in sorted(selected)):
            if rule.hook not in CHECK_PARTS:
                runner = f"the hook `{rule.hook}`" if rule.hook else "`ascribe-hooks review`"
                _note(f"`{rule.name}` was not run, since only {runner} runs it")
            elif Need.BASELINE in rule.needs and not has_baseline:
                _note(f"`{rule.name}` was not run, since it needs `--staged` or `--since`")
    return lambda rule: rule.hook is not None and (not selected or rule.name in selected) and rule.name not in ignored


def render(report: Report, style: str) -> str:
    if style in ("text", "json"):
        return output.as_text(report) if style == "text" else output.as_json(report)
    if style == "markdown":
        from ascribe_hooks.output.markdown import check_summary

        return check_summary(report)
    from ascribe_hooks.output import ci

    if style == "sarif":
        from ascribe_hooks.catalog import all_rules

        return ci.as_sarif(report, {name: (rule.level, rule.manual) for name, rule in all_rules().items()})
    return ci.as_github(report) if style == "github" else ci.as_gitlab(report)
