"""The top of a review: which questions are asked, and what each collection holds."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ascribe_hooks.core.collection import Collection, owner_of
from ascribe_hooks.core.references import links_of
from ascribe_hooks.core.rule import Rule
from ascribe_hooks.core.state import State
from ascribe_hooks.layouts.memo_index.memos import MemoIndex
from ascribe_hooks.model.findings import LEVELS, Finding
from ascribe_hooks.model.review import LAST, Action, CollectionSummary, Question
from ascribe_hooks.repo import paths

MOST_QUESTIONS_OF_A_KIND = 20


class Asked(NamedTuple):
    questions: list[Question]
    left_out: int


def choose_questions(questions: Iterable[Question], narrowed_to: Sequence[str]) -> Asked:
    chosen, left_out, counts = [], 0, Counter[str]()
    for question in sorted(questions, key=lambda question: (question.kind, -question.rank, question.question)):
        if narrowed_to and not any(
            paths.within(region.path, path) for region in question.regions for path in narrowed_to
        ):
            continue
        counts[question.kind] += 1
        if counts[question.kind] <= MOST_QUESTIONS_OF_A_KIND:
            chosen.append(question)
        else:
            left_out += 1
    return Asked(chosen, left_out)


def summarise(collection: Collection, pages: Sequence[str], findings: Sequence[Finding]) -> CollectionSummary:
    def folder(path: str) -> str:
        return paths.parent(collection.inner(path)).partition("/")[0] if paths.within(path, collection.root) else ".."

    references, between = 0, Counter[tuple[str, str]]()
    for path in pages:
        for _, resolution in links_of(collection, path):
            references += 1
            target = resolution.target.path
            if resolution.found and collection.has_page(target) and folder(path) != folder(target):
                between[folder(path), folder(target)] += 1
    anchors = None
    if isinstance(collection, MemoIndex):
        verdicts = [verdict for path in pages for _, verdict in collection.verdicts(path)]
        anchors = len(verdicts) - verdicts.count("refuted"), len(verdicts)
    own = sum(owner_of(collection.state, finding.path) is collection for finding in findings)
    return CollectionSummary(
        collection.root, collection.layout, len(pages), references, own, anchors, Counter(map(folder, pages)), between
    )


def _cause(state: State, finding: Finding) -> Hashable:
    """One dead target, one lost name, or else the very same words."""
    problem = finding.problem
    if problem.target and problem.target.path and problem.reference:
        is_there = state.snapshot.exists(problem.target.path)
        return problem.target.path, problem.reference.text.rpartition("#")[2].casefold() if is_there else ""
    if problem.subject and (problem.reference or finding.rule == "skill-invalid"):
        return problem.subject  # a project names all its skills in one way
    return finding.message, finding.hints


def _items(state: State, findings: Sequence[Finding], is_whole: bool) -> list[list[Finding]]:
    """A short report also joins what a reader decides on at once: a group, or all in records and copies."""
    by_cause, joined = defaultdict(list), defaultdict[Hashable, list[Finding]](list)
    for finding in findings:
        by_cause[(not is_whole and finding.problem.group) or _cause(state, finding)].append(finding)
    for cause, item in by_cause.items():
        can_wait = item[0].problem.rank == LAST and not (is_whole or item[0].problem.group_hint)
        joined[LAST if can_wait else cause] += item
    return list(joined.values())


def actions(state: State, findings: Sequence[Finding], rules: Mapping[str, Rule[Any]], is_whole: bool) -> list[Action]:
    """The most pressing first: by level, then by each rule's rank. Those only about copies and the past go last."""
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.level, finding.rule].append(finding)
    found = [
        Action(rule, level, rules[rule].summary, _items(state, group, is_whole))
        for (level, rule), group in groups.items()
    ]
    names = list(rules)
    return sorted(
        found, key=lambda one: (one.can_wait, -LEVELS.index(one.level), rules[one.rule].rank, names.index(one.rule))
    )
