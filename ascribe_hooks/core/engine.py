"""Runs the rules, and owns what they don't: levels, suppression, baselines and order."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from ascribe_hooks import layouts
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, Rule, Scope
from ascribe_hooks.core.settings import OFF, RuleSetting
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.model.findings import Finding, Problem, Report
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.repo import paths

Wanted = Callable[[str], bool]  # whether to run a rule


def check(state: State, baselines: Sequence[State], wanted: Wanted) -> list[Finding]:
    """The findings of a state that none of its baselines has."""
    if not baselines:
        return findings_in(state, None, wanted)
    found = _introduced(Change(baselines[0], state), wanted)
    for baseline in baselines[1:]:
        if found:
            also_new = {_place(finding) for finding in _introduced(Change(baseline, state), wanted)}
            found = [finding for finding in found if _place(finding) in also_new]
    return found


def _place(finding: Finding) -> Hashable:
    return finding.rule, finding.path, finding.subject


def findings_in(state: State, reach: set[str] | None, wanted: Wanted, change: Change | None = None) -> list[Finding]:
    """The findings on some paths, or on all. Rules about a whole collection may add others."""
    pages = state.by_keeper(reach)
    touched = {state.owner(path) for path in reach or ()}
    found: list[Finding] = []
    for collection in state.collections:
        if reach is not None and collection not in touched:
            continue
        if not (rules := [rule for rule in layouts.layout(collection.layout).rules if wanted(rule.name)]):
            continue
        scope = scope_of(collection, pages.get(collection, []))
        if change:
            scope = scope._replace(change=change, before=change.before if state is change.after else None)
        for rule in tracked(rules, "Running rules"):
            level, options = configured(rule, collection)
            if level != OFF:
                found += as_findings(state, rule.name, level, rule.check(collection, scope._replace(options=options)))
    return found


def scope_of(collection: Collection, pages: Sequence[str]) -> Scope:
    collection.prepare(pages)
    readable = [file for file in map(collection.state.file, pages) if not collection.unreadable(file)]
    return Scope(pages, readable, {}, None, None)


def configured(rule: Rule, collection: Collection) -> tuple[str, dict[str, int]]:
    """A rule's level and options: ours win over the layout's own settings, and those over the defaults."""
    ours, theirs = collection.state.settings.rules.get(rule.name, RuleSetting()), collection.rule_setting(rule.name)
    return ours.level or theirs.level or rule.level, {**rule.options, **theirs.options, **ours.options}


def as_findings(state: State, rule: str, level: str, problems: Iterable[Problem]) -> Iterator[Finding]:
    for problem in problems:
        if state.is_excluded(problem.path):
            continue
        owner = state.owner(problem.path) if state.snapshot.is_file(problem.path) else None
        suppressed = is_suppressed(owner.suppressions(state.file(problem.path)) if owner else (), rule, problem.line)
        yield Finding(rule, "advice" if problem.only_advice else level, problem, suppressed)


def _introduced(change: Change, wanted: Wanted) -> list[Finding]:
    new = findings_in(change.after, change.reach, wanted, change) if change.paths else []
    if not new:
        return new
    concerned = {finding.rule for finding in new}
    old = findings_in(change.before, change.reach, concerned.__contains__, change)
    return _without_twins(new, old, change)


def _without_twins(new: list[Finding], old: list[Finding], change: Change) -> list[Finding]:
    """Each old finding cancels one new one, the most alike first."""

    def carried(path: str, state: State) -> str:
        return (change.new_path(path) or path) if state is change.before else path

    def by_line_text(finding: Finding, state: State) -> Hashable:
        """Of two links to one missing page, the new one is the one on a new line."""
        lines = state.file(finding.path).lines if finding.path in change.paths else []
        return finding.subject, *lines[finding.line - 1 : finding.line]

    def by_subject(finding: Finding, state: State) -> Hashable:
        return finding.subject

    def by_target(finding: Finding, state: State) -> Hashable:
        """A broken link that was respelled because a page moved is as old as it was."""
        target = finding.problem.target
        return (carried(target.path, state), target.anchor, finding.subject.partition("#")[2]) if target else object()

    def kind(finding: Finding, state: State) -> Hashable:
        return finding.rule, finding.suppressed, carried(finding.path, state)

    for likeness in (by_line_text, by_subject, by_target):
        unmatched = defaultdict(list)
        for finding in old if new else ():
            unmatched[kind(finding, change.before), likeness(finding, change.before)].append(finding)
        left = []
        for finding in new:
            if twins := unmatched.get((kind(finding, change.after), likeness(finding, change.after))):
                twins.pop()
            else:
                left.append(finding)
        new, old = left, [finding for twins in unmatched.values() for finding in twins]
    return new


def report(findings: Iterable[Finding], narrowed_to: Sequence[str] = (), only_new: bool = False) -> Report:
    """Put findings in order, and work out the hints of those that will be shown."""
    chosen = [
        found for found in findings if not narrowed_to or any(paths.within(found.path, path) for path in narrowed_to)
    ]
    shown = []
    for finding in sorted(chosen, key=lambda found: (found.path, found.line, found.column, found.rule, found.message)):
        if not finding.suppressed:
            shown.append(_as_shown(finding))
    return Report(shown, len(chosen) - len(shown), only_new)


def _as_shown(finding: Finding) -> Finding:
    # Any message may quote a page, and a page may hold a secret.
    from ascribe_hooks.text.secrets import without_secrets

    problem = finding.problem._replace(message=without_secrets(finding.message))
    hint = problem.hint() if callable(problem.hint) else problem.hint
    return finding._replace(problem=problem, hints=(without_secrets(hint),) if hint else ())
