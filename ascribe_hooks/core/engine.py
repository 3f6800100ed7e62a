"""The one runner of rules. It owns what they don't: levels, suppression, baselines and order."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from collections.abc import Collection as Some
from typing import Any

from ascribe_hooks.core.broken_by_change import broken_by_change
from ascribe_hooks.core.change import Change, change_between
from ascribe_hooks.core.collection import Collection, collections_of, owner_of
from ascribe_hooks.core.layout import layout_of
from ascribe_hooks.core.reach import reach_of
from ascribe_hooks.core.references import files_by_owner, references_of
from ascribe_hooks.core.rule import Context, Rule
from ascribe_hooks.core.settings import OFF, RuleSetting
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.findings import Finding, Problem, Report
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.repo import paths

Wanted = Callable[[Rule[Any]], bool]  # whether to run a rule


def check(state: State, baselines: Sequence[State], wanted: Wanted) -> list[Finding]:
    """The findings of a state that none of its baselines has."""
    if not baselines:
        return softened(findings_in(state, None, wanted, Context()), state)
    changes = [change_between(baseline, state) for baseline in baselines]
    found = _introduced(changes[0], wanted)
    for change in changes[1:]:
        if found:
            also_new = {_place(finding) for finding in _introduced(change, wanted)}
            found = [finding for finding in found if _place(finding) in also_new]
    return softened(found, state, changes)


def softened(findings: list[Finding], state: State, changes: Sequence[Change] = ()) -> list[Finding]:
    """A link that dangles as its neighbours do is only advice, unless it held before one of the changes."""
    if not findings:
        return findings
    from ascribe_hooks.core import neighbours

    contexts = [Context(change=change, before=change.before) for change in changes]
    return neighbours.softened(findings, state, lambda path, link: any(one.held_before(path, link) for one in contexts))


def _place(finding: Finding) -> Hashable:
    return finding.rule, finding.path, finding.subject


def _introduced(change: Change, wanted: Wanted) -> list[Finding]:
    if not change.paths:
        return []
    reach = reach_of(change)
    given = Context(broken_loose=broken_by_change(change), change=change, before=change.before)
    new = findings_in(change.after, reach, wanted, given)
    if not new:
        return new
    from ascribe_hooks.core.older_findings import without_older

    concerned = {finding.rule for finding in new}
    old = findings_in(change.before, reach, lambda rule: rule.name in concerned, Context(change=change))
    return without_older(new, old, change)


def findings_in(state: State, reach: Some[str] | None, wanted: Wanted, given: Context) -> list[Finding]:
    """The findings of each layout's rules on some paths, or on all. Rules about a whole collection may add others."""
    files = files_by_owner(state, reach)
    concerned = (
        collections_of(state)
        if reach is None
        else {owner_of(state, path) for path in (*reach, *(one.path for one in given.broken_loose))}
    )
    found: list[Finding] = []
    for collection in collections_of(state):
        rules = [rule for rule in layout_of(collection).rules if wanted(rule)]
        if rules and collection in concerned:
            found += run(rules, collection, with_files(given, collection, files.get(collection, [])))
    return found


def with_files(context: Context, collection: Collection, files: Sequence[str]) -> Context:
    state, pages = collection.state, list(filter(is_page, files))
    references_of(collection).prepare(files)
    state.prepare_glances(pages)
    return context._replace(
        pages=pages,
        broken_loose=[one for one in context.broken_loose if owner_of(state, one.path) is collection],
        files=[file for file in map(state.file, pages) if not collection.unreadable(file)],
        other_files=[state.file(path) for path in files if not is_page(path)],
    )


def run(rules: Sequence[Rule[Any]], collection: Collection, context: Context) -> Iterator[Finding]:
    for rule in tracked(rules, "Running rules"):
        level, options = _configured(rule, collection)
        if level != OFF and rule.can_run(context):
            for problem in rule.check(collection, context._replace(options=options)):
                if not (collection.state.is_excluded(problem.path) or collection.snapshot.is_skipped(problem.path)):
                    yield _as_finding(collection.state, rule, level, problem)


def _configured(rule: Rule[Any], collection: Collection) -> tuple[str, dict[str, int]]:
    """A rule's level and options: ours win over the layout's own settings, and those over the defaults."""
    ours, theirs = collection.state.settings.rules.get(rule.name, RuleSetting()), collection.rule_setting(rule.name)
    return ours.level or theirs.level or rule.level, {**rule.options, **theirs.options, **ours.options}


def _as_finding(state: State, rule: Rule[Any], level: str, problem: Problem) -> Finding:
    path = problem.path
    suppressions = owner_of(state, path).suppressions(state.file(path)) if state.snapshot.is_file(path) else ()
    suppressed = is_suppressed(suppressions, rule.name, problem.line)
    level = "advice" if problem.only_advice else level
    return Finding(rule.name, level, problem, suppressed, repairable=rule.repairable, lost=problem.lost)


def report(findings: Iterable[Finding], narrowed_to: Sequence[str] = (), only_new: bool = False) -> Report:
    """Put findings in order, and work out the hints of those that will be shown."""
    chosen = [
        found for found in findings if not narrowed_to or any(paths.within(found.path, path) for path in narrowed_to)
    ]
    shown = in_order(finding for finding in chosen if not finding.suppressed)
    suppressed = len(chosen) - len(shown)
    return Report(list(map(_as_shown, shown)), suppressed, only_new, bool(narrowed_to))


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda found: (found.path, found.line, found.column, found.rule, found.message))


def _as_shown(finding: Finding) -> Finding:
    # Any message may quote a page, and a page may hold a secret.
    from ascribe_hooks.text.secrets import without_secrets

    problem = finding.problem._replace(message=without_secrets(finding.message))
    hint = problem.hint() if callable(problem.hint) else problem.hint
    hints = [*problem.evidence, hint] if hint else problem.evidence
    return finding._replace(problem=problem, hints=tuple(map(without_secrets, hints)))
