"""`ascribe-hooks review`."""

import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from ascribe_hooks.catalog import all_rules
from ascribe_hooks.commands.check import by_key
from ascribe_hooks.core import engine
from ascribe_hooks.core.settings import OFF
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.memo_index.memos import MemoIndex
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.findings import LEVELS, Finding
from ascribe_hooks.model.review import Action, Question, Review
from ascribe_hooks.output import markdown
from ascribe_hooks.output import review as output
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.relink.hints import with_hints
from ascribe_hooks.review import NEED_HISTORY, RULES, SUGGESTIONS
from ascribe_hooks.review.contradictions import contradictions
from ascribe_hooks.review.evidence import Evidence, Past
from ascribe_hooks.review.questions import claims, generalizations
from ascribe_hooks.review.summary import choose_questions, summarise
from ascribe_hooks.text.dates import as_date

_FORMATS = {"text": output.as_text, "json": output.as_json, "markdown": markdown.review_report}


def run(arguments: Namespace, workspace: Workspace) -> int:
    today = date.today() if arguments.today is None else as_date(arguments.today)
    if today is None:
        raise CannotRun(f"--today is `{arguments.today}`, and must be a real YYYY-MM-DD")
    repository, in_store = workspace.repository, bool(arguments.slate)
    state = workspace.slate_store(arguments.slate) if in_store else workspace.state(repository.work_tree)
    narrowed_to = arguments.paths if in_store else workspace.narrowing(arguments.paths, [state])
    no_history = "a Slate store has no history" if in_store else _why_no_history(workspace)

    findings, questions = _examine(state, today, None if no_history else Past(repository, state))
    shown = engine.report(findings, [*narrowed_to, *(f"{key}.md" for key in narrowed_to if in_store)])
    chosen = None if in_store or not narrowed_to else {*narrowed_to}.union(*map(state.snapshot.under, narrowed_to))
    summaries = [summarise(owner, pages, shown.findings) for owner, pages in state.by_keeper(chosen).items()]
    if in_store:
        shown, questions = shown._replace(findings=by_key(shown.findings)), [*map(_by_key, questions)]
    elif repository.has_git:
        shown = shown._replace(findings=with_hints(workspace, state, shown.findings))
    skipped = [rule.name for rule in NEED_HISTORY if no_history]
    review = Review(
        str(today),
        shown,
        summaries,
        _actions(shown.findings),
        *choose_questions(questions, narrowed_to),
        skipped,
        no_history,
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


def _examine(state: State, today: date, past: Past | None) -> tuple[list[Finding], list[Question]]:
    findings, questions = engine.check(state, [], lambda name: True), list[Question]()
    for collection, pages in state.by_keeper(None).items():
        if isinstance(collection, MemoIndex):  # its memos are generated, and are no prose
            questions += claims(collection)
            continue
        files = engine.scope_of(collection, pages).files
        state.prepare(PROSE, pages)
        for rule in tracked(RULES, f"Reviewing {collection.root or 'the repository'}"):
            level, options = engine.configured(rule, collection)
            if level != OFF:
                findings += engine.as_findings(
                    state, rule.name, level, rule.check(collection, Evidence(files, options, today, past))
                )
        questions += (*contradictions(collection, files), *generalizations(collection, files))
    return findings, questions


def _by_key(question: Question) -> Question:
    text = question.question
    for region in question.regions:
        text = text.replace(f"{region.path}:", f"{region.path.removesuffix('.md')}:")
    return question._replace(
        question=text, regions=[one._replace(path=one.path.removesuffix(".md")) for one in question.regions]
    )


def _actions(findings: Sequence[Finding]) -> list[Action]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.level, finding.rule].append(finding)
    # Within a level: what has gone stale, then what is out of shape, and suggestions last.
    order = [rule.name for rule in (*RULES, *all_rules().values()) if rule not in SUGGESTIONS]
    order += [rule.name for rule in SUGGESTIONS]
    return [
        Action(rule, level, all_rules()[rule].summary, groups[level, rule])
        for level, rule in sorted(groups, key=lambda key: (-LEVELS.index(key[0]), order.index(key[1])))
    ]
