"""Tells a commit in which relink can have nothing to do. Most are such, and needn't pay for loading the planner."""

from collections.abc import Sequence
from itertools import pairwise

from ascribe_hooks.core.change import Change, change_between
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.reach import may_take_names_away, reach_of
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.references import Link, Status
from ascribe_hooks.relink import own_rewrites


def is_plain_commit(workspace: Workspace) -> bool:
    """When unsure, False."""
    repository, git = workspace.repository, workspace.repository.git
    if not git.head or git.brought_in() or own_rewrites.recall(git, git.head):
        return False
    state = workspace.state(repository.index)
    change = change_between(workspace.at(state, [git.head])[0], state)
    if change.removed or change.new_pages or reach_of(change) != frozenset(change.paths) or may_take_names_away(change):
        return False
    for owner, files in state.by_owner(change.paths).items():
        owner.references.prepare(files)
        if any(_may_be_repairable(change, path, link) for path in files for link in owner.links(path)):
            return False
    return all(_keeps_its_sections(change, page) for page in change.edited_pages)


def _may_be_repairable(change: Change, path: str, link: Link) -> bool:
    """It doesn't resolve, and either it did, or its line may have come from another page."""
    if link.resolution.found or link.resolution.status is Status.UNVERIFIABLE:
        return False
    before = change.before.owner(path).references
    if before.resolve(path, link.reference).status is not link.resolution.status:
        return True
    return len(change.edited_pages) > 1 and link.reference.text not in change.before.file(path).text


def _keeps_its_sections(change: Change, page: str) -> bool:
    """The same ids, and new text under at most one of them, so that no two can have swapped."""
    old, new = (state.owner(page).references.syntaxes for state in (change.before, change.after))
    for views in {(old[kind].outlines, new[kind].outlines) for kind in old.keys() & new.keys()}:
        old_ids, new_ids = ([heading.id for heading in view.outline(page)] for view in views)
        if old_ids != new_ids:
            return False
        if len(old_ids) > 1:
            old_texts, new_texts = (_section_texts(view, page) for view in views)
            if sum(before != after for before, after in zip(old_texts, new_texts, strict=True)) > 1:
                return False
    return True


def _section_texts(view: Outlines, page: str) -> list[Sequence[str]]:
    lines = view.state.file(page).lines
    starts = [heading.line - 1 for heading in view.outline(page)]
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]
