"""Personal memos: outside git, so they follow only what is committed."""

import os
from collections.abc import Iterator
from functools import partial

from ascribe_hooks.core.collection import Collection, collections_of, counterpart_in
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.state import State
from ascribe_hooks.model.references import Link
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.planner import Planner
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.git import on_disk
from ascribe_hooks.repo.repository import Repository


def personal_files(repository: Repository, state: State) -> Iterator[tuple[Collection, File]]:
    for collection in collections_of(state):
        if collection.personal_folder:
            files = repository.untracked_under(collection.personal_folder)
            for path in sorted(filter(files.is_file, files.entries)):
                if collection.is_personal(path) and not state.is_excluded(path):
                    yield collection, File(path, files.read_or_empty(path))


def plan_personal(repository: Repository, committed: State, planner: Planner) -> list[Outcome]:
    outcomes = []
    for owner, file in personal_files(repository, committed):
        outcomes += planner.plan_file(
            owner, file, references_of(owner).links(file), partial(_is_older, repository.root, file.path)
        )
    if not outcomes:
        return []
    # A memo may be about a heading that is written and not yet committed.
    on_disk_now = committed.earlier(repository.work_tree)
    return [
        outcome
        for outcome in outcomes
        if outcome.reaimed
        or not (owner_now := counterpart_in(on_disk_now, outcome.owner))
        or not references_of(owner_now).resolve(outcome.file.path, outcome.reference).found
    ]


def _is_older(root: str, path: str, link: Link) -> bool:
    """With no old version to compare, a memo that was saved after its page is taken to speak of that page as it is."""
    try:
        memo, page = (os.stat(on_disk(root, name)).st_mtime_ns for name in (path, link.resolution.target.path))
    except OSError:
        return True
    return not link.resolution.found or memo <= page
