"""`ascribe-hooks review`."""

import sys
from argparse import Namespace
from datetime import date

from ascribe_hooks.catalog import all_rules
from ascribe_hooks.core import engine
from ascribe_hooks.core.references import files_by_owner
from ascribe_hooks.core.rule import Context, Need
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.hooks.frameworks import our_program
from ascribe_hooks.layouts.slate.store import as_shown, state_of_store
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.findings import Finding, Report
from ascribe_hooks.model.review import Review
from ascribe_hooks.output import markdown
from ascribe_hooks.output import review as output
from ascribe_hooks.relink.hints import with_hints
from ascribe_hooks.relink.next_steps import Relink, next_steps
from ascribe_hooks.relink.scopes import trail_of
from ascribe_hooks.review.evidence import with_history, without_harmless
from ascribe_hooks.review.examining import examine, search_for_names, with_shown_paths
from ascribe_hooks.review.summary import actions, choose_questions, summarise
from ascribe_hooks.text.dates import as_date

_FORMATS = {"text": output.as_text, "json": output.as_json, "markdown": markdown.review_report}


def run(arguments: Namespace, workspace: Workspace) -> int:
    today = date.today() if arguments.today is None else as_date(arguments.today)
    if today is None:
        raise CannotRun(f"--today is `{arguments.today}`, and must be a real YYYY-MM-DD")
    repository, in_store = workspace.repository, bool(arguments.slate)
    state = state_of_store(workspace, arguments.slate) if in_store else workspace.state(repository.work_tree)
    narrowed_to = arguments.paths if in_store else workspace.narrowing(arguments.paths, [state])
    no_history = "a Slate store has no history" if in_store else _why_no_history(workspace)

    context = Context(today=today)
    trail = None if no_history else trail_of(repository, state, ["HEAD"])
    lost_names = search_for_names(state, trail().past if trail else None)
    if trail:
        context = with_history(context, state, trail())
    findings, questions = examine(state, context)
    has_fixes = repository.has_git and not in_store

    def report_of(found: list[Finding]) -> Report:
        report = engine.report(found, [*narrowed_to, *(f"{key}.md" for key in narrowed_to if in_store)])
        if not has_fixes:
            return report
        hinted = with_hints(workspace, state, report.findings, history=trail)
        return report._replace(findings=without_harmless(state, hinted))

    # Tracing the fixes is slow, so it is done while the search for names still runs.
    shown, of_names = report_of(findings), report_of(lost_names())
    findings = engine.in_order([*shown.findings, *of_names.findings])
    shown = shown._replace(findings=findings, suppressed=shown.suppressed + of_names.suppressed)
    if has_fixes:
        shown = shown._replace(next_steps=[*next_steps(repository, Relink(our_program()), findings)])
    chosen = None if in_store or not narrowed_to else {*narrowed_to}.union(*map(state.snapshot.under, narrowed_to))
    summaries = [summarise(owner, pages, shown.findings) for owner, pages in files_by_owner(state, chosen).items()]
    if in_store:
        shown = shown._replace(findings=as_shown(state, shown.findings))
        questions = [with_shown_paths(state, question) for question in questions]
    shown = shown._replace(findings=sorted(shown.findings, key=lambda finding: finding.problem.rank))
    skipped = [rule.name for rule in all_rules().values() if no_history and Need.HISTORY in rule.needs]
    review = Review(
        str(today),
        shown,
        summaries,
        actions(state, shown.findings, all_rules(), is_whole=bool(arguments.paths)),
        *choose_questions(questions, narrowed_to),
        skipped,
        no_history,
        is_narrowed=bool(arguments.paths),
    )
    sys.stdout.write(_FORMATS[arguments.format](review))
    return int(bool(arguments.fail_on) and shown.fails(arguments.fail_on))


def _why_no_history(workspace: Workspace) -> str:
    repository = workspace.repository
    if not repository.has_git:
        return "this folder is not in git"
    if repository.git.shallow:
        return "this clone is shallow (`git fetch --unshallow` brings the history)"
    return "" if repository.git.head else "there is no commit yet"
