"""Runs every rule and asks every question, on the whole of a state."""

from collections.abc import Callable

from ascribe_hooks.core import engine
from ascribe_hooks.core.collection import collections_of, owner_of, plain_collection
from ascribe_hooks.core.layout import layout_of
from ascribe_hooks.core.past import Past
from ascribe_hooks.core.references import files_by_owner
from ascribe_hooks.core.rule import Context
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.layouts.symbols import symbol_missing
from ascribe_hooks.layouts.upkeep import is_kept_current
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.model.review import LAST, Question
from ascribe_hooks.review.rules import QUESTIONS, RULES

_COMMITS_WORTH_A_WORKER = 200


def search_for_names(state: State, past: Past | None) -> Callable[[], list[Finding]]:
    """Start on `symbol-missing`, which reads much old code and needs nothing from the rest of a review."""

    def search() -> tuple[list[Finding], set[str]]:
        findings = list(engine.run([symbol_missing], plain_collection(state), Context(past=past)))
        return _weighed(state, findings), past.git.skipped if past else set()

    if past is None or past.git.partial or len(past.history.commits) < _COMMITS_WORTH_A_WORKER:
        return lambda: search()[0]
    from ascribe_hooks.repo.workers import started_aside

    past.git.close()  # two processes can't share one reader of blobs
    result = started_aside(search)

    def finish() -> list[Finding]:
        findings, skipped = result()
        past.git.skipped |= skipped
        return findings

    return finish


def examine(state: State, given: Context) -> tuple[list[Finding], list[Question]]:
    """With every rule but `symbol-missing`."""
    findings, questions, files = list[Finding](), list[Question](), files_by_owner(state, None)
    for collection in collections_of(state):
        layout = layout_of(collection)
        context = engine.with_files(given, collection, files.get(collection, []))
        rules, askers = list(layout.rules), list(layout.questions)
        if layout.is_prose:
            state.prepare(PROSE, filter(collection.keeps_knowledge, context.pages))
            rules += RULES
            askers += QUESTIONS
        others = [rule for rule in dict.fromkeys(rules) if rule is not symbol_missing]
        findings += engine.run(others, collection, context)
        questions += (question for ask in askers for question in ask(collection, context))
    return _weighed(state, findings), questions


def _weighed(state: State, findings: list[Finding]) -> list[Finding]:
    return [_ranked(state, one) for one in engine.softened(_at_their_source(state, findings), state)]


def _at_their_source(state: State, findings: list[Finding]) -> list[Finding]:
    """Of pages with the same bytes, the one nearest the root stands for the rest in what only a review finds."""
    of_a_review = {rule.name for rule in RULES}
    sources: dict[tuple[str, str, str], str] = {}

    def is_first(finding: Finding) -> bool:
        key = finding.rule, finding.message, state.snapshot.blob_id(finding.path)
        return sources.setdefault(key, finding.path) == finding.path

    nearest_first = sorted(findings, key=lambda finding: (finding.path.count("/"), finding.path))
    return [one for one in nearest_first if one.rule not in of_a_review or is_first(one)]


def _ranked(state: State, finding: Finding) -> Finding:
    """What `check` finds in a record of the past or a copy is still reported, but last."""
    if not is_page(finding.path) or is_kept_current(owner_of(state, finding.path), finding.path):
        return finding
    return finding._replace(problem=finding.problem._replace(rank=LAST))


def with_shown_paths(state: State, question: Question) -> Question:
    regions = [
        region._replace(path=owner_of(state, region.path).shown_path(region.path)) for region in question.regions
    ]
    return question._replace(regions=regions)
