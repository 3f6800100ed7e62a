"""Symlinks that led somewhere and now don't, such as `CLAUDE.md` after `AGENTS.md` moves."""

from collections.abc import Iterator

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, is_for, owner_of
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.rule import Context
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.fixes import Doubt, Edit, Fix, doubts_of
from ascribe_hooks.repo import paths

_AGENTS_FOLDERS = (".claude", ".agents", ".codex", ".cursor", ".gemini", ".github", ".clinerules")


def dangling_symlinks(collection: Collection, context: Context) -> Iterator[Problem]:
    """The collection that owned a link's target answers for it, since a change to that target reaches it."""
    state = collection.state
    for link in state.snapshot.symlinks:
        if not (wanted := _missing_target(state, link)) or is_for(state, link, Purpose.SAMPLE):
            continue
        change, when = context.change, "in this change"
        if past := context.past:
            # Its target went, or it came here.
            causes = [*past.history.deletions.get(wanted, [])[:1], *past.history.touching.get(link, [])[:1]]
            if (cause := min(causes, key=lambda version: version.position, default=None)) and cause.commit.parents:
                change, when = (
                    Change(past.state_at(cause.commit.parents[0]), past.state_at(cause.commit.id)),
                    f"in {cause}",
                )
        if change and (was := _old_target(change, link)) and owner_of(state, was) is collection:
            yield _about_symlink(state, link, change, was, when)


def _target(state: State, link: str) -> str | None:
    """Where it leads in one step."""
    text = state.file(link).text
    return None if text.startswith("/") else paths.join(paths.parent(link), text)


def _missing_target(state: State, link: str) -> str | None:
    if (target := _target(state, link)) is None or target in state.snapshot:
        return None
    place = state.snapshot.locate(target)
    return None if place is None or state.snapshot.exists(place) or state.is_ignored(place) else place


def _old_target(change: Change, link: str) -> str | None:
    """What it led to before the change, unless the change gave it its text."""
    before, text = change.before, change.after.file(link).data
    homes = (link, *sorted(path for path in change.removed if paths.name(path) == paths.name(link)))
    home = next((path for path in homes if before.snapshot.is_symlink(path) and before.file(path).data == text), None)
    if not (home and (target := _target(before, home))):
        return None
    place = target if target in before.snapshot else before.snapshot.locate(target)
    return place if place and before.snapshot.exists(place) else None


def _about_symlink(state: State, link: str, change: Change, was: str, when: str) -> Problem:
    file, is_file = state.file(link), was in change.before.snapshot
    new = was if change.after.snapshot.exists(was) else change.new_path(was) if is_file else change.moves.folder(was)
    # Any other is a build's or a program's, which have checks of their own.
    is_read_by_agents = is_page(link) or not set(link.split("/")).isdisjoint(_AGENTS_FOLDERS)
    message = f"this symlink leads to `{file.text}`, which doesn't exist"
    problem = Problem(link, 1, message, "symlink", f"`{was}` went {when}", only_advice=not is_read_by_agents)
    if not (new and new != link and state.snapshot.exists(new)):
        return problem
    reason = f"{was} moved to {new}" if new != was else "the symlink moved"
    edit = Edit(link, 0, len(file.data), paths.relative(new, paths.parent(link)))
    return problem._replace(hint=f"{reason} {when}", fix=lambda: Fix([edit], reason, doubts_of(Doubt.AUTHORS_WORDS)))
