"""Which states and which history relink looks at, for each kind of change."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from ascribe_hooks.core import engine
from ascribe_hooks.core.rule import Need
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.relink.fixing import without_overlaps
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.personal import personal_files, plan_personal
from ascribe_hooks.relink.planner import Planner
from ascribe_hooks.relink.rule_fixes import outcomes_of
from ascribe_hooks.repo.repository import Repository

if TYPE_CHECKING:
    from ascribe_hooks.core.past import Past
    from ascribe_hooks.relink.trail import Trail

_LATE_COMMITS = 16


def trail_of(repository: Repository, state: State, tips: Sequence[str], *limits: str) -> "Callable[[], Trail]":
    """History is read when the first reference needs it, which on most commits is never."""

    @cache
    def trail() -> "Trail":
        from ascribe_hooks.relink.trail import Trail

        return Trail(repository, state, tips, *limits)

    return trail


def planner_for(
    workspace: Workspace, state: State, bases: Sequence[str], tips: Sequence[str], looks_further: bool = False
) -> Planner:
    """For one change: from the bases, through the commits that lead to the tips, to the state.

    `looks_further`: a reference that the change added may be mended from the history before it.
    """
    git = workspace.repository.git

    @cache
    def trail() -> "Trail":
        shared = git.ask("merge-base", "--octopus", *bases, *tips).split()
        return trail_of(workspace.repository, state, tips, "--not", *shared)()

    older_trail = trail_of(workspace.repository, state, tips) if looks_further else None
    return Planner(state, workspace.at(state, bases), trail if tips else None, older_trail=older_trail)


def plan_staged(workspace: Workspace) -> list[Outcome]:
    git = workspace.repository.git
    state = workspace.state(workspace.repository.index)
    if not git.head:
        return []
    others = git.brought_in()
    return planner_for(workspace, state, [git.head, *others], [git.head, *others] if others else []).plan()


def plan_since(workspace: Workspace, base: str) -> list[Outcome]:
    state = workspace.state(workspace.repository.work_tree)
    return planner_for(workspace, state, [base], ["HEAD"], looks_further=True).plan() + plan_personal_since(
        workspace, [base]
    )


def plan_personal_since(workspace: Workspace, bases: Sequence[str], with_history: bool = True) -> list[Outcome]:
    repository = workspace.repository
    committed = workspace.state(repository.head)
    if not any(personal_files(repository, committed)):
        return []
    return plan_personal(
        repository, committed, planner_for(workspace, committed, bases, ["HEAD"] if with_history else [])
    )


def plan_everything(workspace: Workspace, reviewing: "Callable[[State, Past], list[Finding]] | None") -> list[Outcome]:
    """Uncommitted work is the change at hand, and history explains the rest.

    `reviewing` gives the older findings that may have a fix of their own. It is None unless likely fixes are wanted.
    """
    repository = workspace.repository
    state, parents = workspace.state(repository.work_tree), repository.git.parents_to_be()
    if not parents:
        return Planner(state, [state.earlier(repository.index)], repairs_old=True).plan()
    baselines = workspace.at(state, [parents[0], *repository.git.brought_in()])
    trail = trail_of(repository, state, parents)
    outcomes = Planner(state, baselines, trail, repairs_old=True).plan(for_likely=bool(reviewing))
    if reviewing:
        outcomes += outcomes_of(state, reviewing(state, trail().past))
        outcomes = without_overlaps(outcomes + _fixes_of_late(workspace, state, outcomes))
    for_personal = Planner(baselines[0], [], trail_of(repository, baselines[0], parents[:1]), repairs_old=True)
    return outcomes + plan_personal(repository, baselines[0], for_personal)


def _fixes_of_late(workspace: Workspace, state: State, planned: Sequence[Outcome]) -> list[Outcome]:
    """After a move in one of the last few commits, a link still has its old text, and a route has no redirect."""
    commits = workspace.repository.git.ask(
        "rev-list", "--first-parent", f"--max-count={_LATE_COMMITS + 1}", "HEAD"
    ).split()
    bases = dict.fromkeys(commits[min(back, len(commits) - 1)] for back in (1, 2, 4, 8, _LATE_COMMITS))
    states = workspace.at(state, list(bases))
    texts = [one for base in states for one in Planner(state, [base]).plan_link_texts()]
    findings = engine.check(state, states[-1:], lambda rule: rule.offers_fixes and rule.needs == [Need.BASELINE])
    taken = {(one.file.path, one.reason) for one in planned}
    return texts + [one for one in outcomes_of(state, findings) if (one.file.path, one.reason) not in taken]
