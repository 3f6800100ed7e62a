"""Tells a commit in which relink can have nothing to do. Most are such, and needn't pay for loading the planner."""

from collections.abc import Sequence
from itertools import pairwise

from ascribe_hooks.core.change import Change, change_between
from ascribe_hooks.core.reach import may_take_names_away, reach_of
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.formats.markdown.page import Title
from ascribe_hooks.model.references import Heading, Link, Status
from ascribe_hooks.relink import own_rewrites
from ascribe_hooks.repo.facts import File

Headings = Sequence[Heading] | Sequence[Title]


def ordinary_change(workspace: Workspace) -> Change | None:
    """From HEAD to the index. None for a first commit, a merge or a pick, and while relink's own rewrites wait."""
    repository, git = workspace.repository, workspace.repository.git
    if not git.head or git.brought_in() or own_rewrites.recall(git, git.head):
        return None
    state = workspace.state(repository.index)
    return change_between(workspace.at(state, [git.head])[0], state)


def is_plain_edit(change: Change) -> bool:
    """When unsure, False."""
    if change.removed or change.new_pages or reach_of(change) != frozenset(change.paths) or may_take_names_away(change):
        return False
    for owner, files in change.after.by_owner(change.paths).items():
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
    old, new = (state.owner(page).references.syntaxes for state in (change.before, change.after))
    old_file, new_file = change.before.file(page), change.after.file(page)
    for views in {(old[kind].outlines, new[kind].outlines) for kind in old.keys() & new.keys()}:
        old_headings, new_headings = (view.outline(page) for view in views)
        if [heading.id for heading in old_headings] != [heading.id for heading in new_headings]:
            return False
        if edits_several_sections(old_file, old_headings, new_file, new_headings):
            return False
    return True


def edits_several_sections(old: File, old_headings: Headings, new: File, new_headings: Headings) -> bool:
    """For a page that kept its headings. With new text under at most one of them, no two can have swapped."""
    if len(old_headings) < 2:
        return False
    pairs = zip(_section_texts(old, old_headings), _section_texts(new, new_headings), strict=True)
    return sum(before != after for before, after in pairs) > 1


def _section_texts(file: File, headings: Headings) -> list[Sequence[str]]:
    starts = [heading.line - 1 for heading in headings]
    return [file.lines[start:end] for start, end in pairwise([*starts, len(file.lines)])]
