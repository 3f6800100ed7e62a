"""What to relink once git has merged, rebased, picked or switched."""

from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.hooks.moments import Moment
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.planning import plan_personal_since, planner_for


def plan_after(workspace: Workspace, committed: State, moment: Moment) -> list[Outcome]:
    personal = plan_personal_since(workspace, moment.bases, with_history=not moment.switched)
    if moment.switched:
        # Every switch to a branch that lacks a memo's page would say so again.
        return [one for one in personal if one.new and one.file.path not in committed.snapshot]
    return (planner_for(workspace, committed, moment.bases, ["HEAD"]).plan() if moment.tracked else []) + personal
