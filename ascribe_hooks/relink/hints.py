"""What looks further than a check may: each finding's fix, and whether the work tree has it already."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ascribe_hooks.core import engine
from ascribe_hooks.core.collection import is_checked, owner_of
from ascribe_hooks.core.references import references_in, references_of
from ascribe_hooks.core.rule import Context
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.model.fixes import Doubt, Fix, Span
from ascribe_hooks.model.references import Link
from ascribe_hooks.output import shell
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.rule_fixes import fix_of
from ascribe_hooks.repo import paths
from ascribe_hooks.text.secrets import without_secrets
from ascribe_hooks.text.source import Locator, with_line_feeds

if TYPE_CHECKING:
    from ascribe_hooks.relink.trail import Trail

# A hint must not make a check slow: history is searched for few findings, and not far back.
_MOST_TRACED = 25
_MOST_COMMITS = 300


def with_hints(
    workspace: Workspace,
    state: State,
    findings: Sequence[Finding],
    bases: Sequence[str] = (),
    history: "Callable[[], Trail] | None" = None,
) -> list[Finding]:
    """`bases` are the commits that the findings are new since. With `history`, which has been read, all are traced."""
    found = [_with_fix(state, one, fix) if one.problem.fix and (fix := fix_of(state, one)) else one for one in findings]
    # Whatever stops a hint, such as a half-edited ascribe.toml on disk, must not stop the check.
    with contextlib.suppress(CannotRun):
        for at, outcome in _outcomes(workspace, state, found, bases, history):
            found[at] = _with_outcome(state, found[at], outcome)
    with contextlib.suppress(CannotRun):
        if state.snapshot.is_index and any(one.level != "advice" for one in found):
            for at, hint in _staging_hints(workspace, state, found).items():
                found[at] = found[at]._replace(hints=(*found[at].hints, hint), fix=None, spans=(), lost=None)
    return found


def _with_outcome(state: State, finding: Finding, outcome: Outcome) -> Finding:
    if not (fix := outcome.fix):
        # Git knows what it named, so it is no misspelling.
        is_known = outcome.was is not None and outcome.was.found and outcome.is_page_lost
        return finding._replace(lost=outcome.lost, hints=tuple(finding.problem.evidence) if is_known else finding.hints)
    hint = f"`ascribe-hooks relink` would point it at {outcome.new}"
    if Doubt.NEVER_HELD in fix.doubts:
        hint = f"did you mean `{outcome.new}`? {fix.reason}"
    elif not fix.is_sure:
        hint = f"its likely fix is {outcome.new}, though {' and '.join(fix.why_unsure)}"
    # The rule's own hint is a guess, and this is the answer.
    hints = tuple(map(without_secrets, (*finding.problem.evidence, hint)))
    return _with_fix(state, finding._replace(hints=hints), fix)


def _with_fix(state: State, finding: Finding, fix: Fix) -> Finding:
    if any(without_secrets(text) != text for text in (fix.reason, *(edit.text for edit in fix.edits))):
        return finding  # a report may be published
    spans = []
    for edit in fix.edits:
        places = state.shared(_Locators)[edit.path]
        spans.append(Span(edit.path, *places.at(edit.start), *places.at(edit.end), edit.text))
    return finding._replace(fix=fix, spans=spans)


class _Locators(dict[str, Locator]):
    """One for each file, since findings come in order and it then reads the file once."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __missing__(self, path: str) -> Locator:
        return self.setdefault(path, Locator(with_line_feeds(self._state.file(path).data)))


def _outcomes(
    workspace: Workspace,
    state: State,
    findings: Sequence[Finding],
    bases: Sequence[str],
    history: "Callable[[], Trail] | None",
) -> Iterator[tuple[int, Outcome]]:
    """By the finding's position: what relink would make of its reference."""
    references = {
        at: found.problem.reference
        for at, found in enumerate(findings)
        if found.repairable and found.problem.reference and not found.fix and is_checked(state, found.path)
    }
    if not references:
        return
    from ascribe_hooks.relink.planner import Planner
    from ascribe_hooks.relink.scopes import trail_of

    # Memos come first: many broken links don't cost them their history.
    memos = {
        at for at, one in references.items() if references_in(state, findings[at].path).syntax(one).role is Role.ABOUT
    }
    traced = next((group for group in (references.keys(), memos) if history or len(group) <= _MOST_TRACED), set[int]())
    repository = workspace.repository
    head = [repository.git.head] if repository.has_git and repository.git.head else []
    baselines = workspace.at(state, bases or head)
    recent = (
        trail_of(repository, state, repository.git.parents_to_be(), f"--max-count={_MOST_COMMITS}") if head else None
    )
    trail = history or recent
    planners = {
        is_traced: Planner(state, baselines, trail if is_traced else None, repairs_old=True)
        for is_traced in (False, True)
    }
    groups = defaultdict(list)
    for at, reference in references.items():
        groups[findings[at].path, at in traced].append((at, reference))
    for (path, is_traced), group in groups.items():
        owner, problems = owner_of(state, path), {reference: findings[at].problem for at, reference in group}
        links = [
            Link(reference, problem.resolution)
            if problem.resolution
            else references_of(owner).resolved(path, reference)
            for reference, problem in problems.items()
        ]
        doubts = {reference: problem.doubts for reference, problem in problems.items()}
        planned = {
            one.reference: one for one in planners[is_traced].plan_file(owner, state.file(path), links, doubts=doubts)
        }
        yield from ((at, planned[reference]) for at, reference in group if reference in planned)


def _staging_hints(workspace: Workspace, staged: State, findings: Sequence[Finding]) -> dict[int, str]:
    """The exact `git add` for what is already fixed on disk, so that an agent doesn't fix it again and again."""
    repository = workspace.repository
    on_disk = workspace.state(repository.work_tree)
    unstaged = on_disk.snapshot.differing(staged.snapshot)
    involved = {
        at: files
        for at, found in enumerate(findings)
        if found.level != "advice" and (files := {path for path in unstaged if _bears_on(path, found)})
    }
    if not involved:
        return {}
    rules, their_files = {findings[at].rule for at in involved}, {findings[at].path for at in involved}
    remaining = Counter(
        (found.rule, found.path, found.subject)
        for found in engine.findings_in(on_disk, their_files, lambda rule: rule.name in rules, Context())
        if not found.suppressed
    )
    return {
        at: f"this is fixed, but not staged: {shell.command('git add', map(repository.from_here, files))}"
        for at, files in involved.items()
        if not remaining[findings[at].rule, findings[at].path, findings[at].subject]
    }


def _bears_on(path: str, finding: Finding) -> bool:
    target = finding.problem.target
    in_target = target is not None and bool(target.path) and paths.within(path, target.path)
    return in_target or path in (finding.path, *finding.problem.also_about)
