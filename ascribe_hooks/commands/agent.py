"""`ascribe-hooks hook agent NAME read|stop`: what a coding agent's hooks call. Nothing here may block the agent."""

import contextlib
import json
import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.hooks.agents.protocols import AGENTS, READ, STOP, Call, read_call
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output.terminal import safe

if TYPE_CHECKING:
    from argparse import Namespace

# Codex takes the least: about 2,500 tokens.
_MOST_CHARACTERS, _MOST_ITEMS = 6000, 30
_OPENINGS = {
    READ: "This repository keeps notes on that file. A change to the file may have to respect them, or update them:",
    STOP: "The uncommitted changes in the work tree leave these references and claims untrue:",
}
_LISTINGS = {READ: "ascribe-hooks refs FILE", STOP: "ascribe-hooks check --since HEAD"}


def run(arguments: "Namespace", workspace: Workspace) -> int:
    try:
        _answer(arguments.arguments, workspace)
    except Exception as error:
        from ascribe_hooks.output.errors import complain

        complain(error)
    return 0


def _answer(words: Sequence[str], workspace: Workspace) -> None:
    if len(words) != 2 or words[0] not in AGENTS or words[1] not in (READ, STOP):
        raise CannotRun(f"`hook agent` takes one of {', '.join(AGENTS)}, and then {READ} or {STOP}")
    name, moment = words
    call = read_call(sys.stdin.buffer.read())
    if not call or (call.must_stop if moment == STOP else not call.files):
        return
    folder = call.folder if moment == STOP else os.path.dirname(call.files[0])
    with _workspace_round(folder, workspace) as there:
        if there and (items := _untold(there, call, _at_stop(there) if moment == STOP else _at_read(there, call))):
            lines = [_OPENINGS[moment], *_within_limits(items, _LISTINGS[moment])]
            if os.path.realpath(call.folder) != os.path.realpath(there.repository.root):
                lines.append(f"These paths start from {safe(there.repository.root)}.")
            print(json.dumps(AGENTS[name].answer(moment, "\n".join(lines))))


@contextlib.contextmanager
def _workspace_round(folder: str, here: Workspace) -> Iterator[Workspace | None]:
    """The hook starts in the project's folder, though the agent may have gone into a worktree."""
    root = os.path.realpath(folder)
    while not os.path.exists(os.path.join(root, ".git")):
        if root == (root := os.path.dirname(root)):
            yield None
            return
    if here.repository.has_git and root == os.path.realpath(here.repository.root):
        yield here
    else:
        with contextlib.chdir(root), contextlib.closing(Workspace(here.catalog)) as there:
            yield there


def _at_read(workspace: Workspace, call: Call) -> Iterator[tuple[str, str]]:
    """Each item with what makes it the same one later."""
    from ascribe_hooks.hooks.agents.reading import has_memos, worth_reading

    repository = workspace.repository
    # Looking for unstaged edits costs a `git status`, which only a memo that was just written is worth.
    if has_memos(state := workspace.state(repository.index)):
        state = workspace.state(repository.work_tree)
    for file in call.files:
        if (named := repository.path_of(file)) and (path := state.snapshot.locate(named)):
            yield from ((line, f"- {safe(line)}") for line in worth_reading(repository, state, path))


def _at_stop(workspace: Workspace) -> Iterator[tuple[str, str]]:
    from ascribe_hooks import checking
    from ascribe_hooks.model.findings import at_least
    from ascribe_hooks.output.findings import finding_lines

    repository = workspace.repository
    state, rules = workspace.state(repository.work_tree), checking.rules_of_hook(checking.WHOLE_CHECK)
    for found in checking.judge(workspace, state, repository.git.parents_to_be(), rules).findings:
        # Advice on a page's length or form is no reason to keep an agent working.
        if found.problem.reference or at_least(found.level, state.settings.fail_on):
            yield f"{found.rule} {found.path} {found.subject}", "\n".join(finding_lines(found))


def _untold(workspace: Workspace, call: Call, items: Iterator[tuple[str, str]]) -> list[str]:
    """What a conversation has been told is kept in the cache. If that is lost, something is only said twice."""
    marked = [(_checksum(identity), text) for identity, text in items]
    if not (call.conversation and marked):
        return [text for _, text in marked]
    cache, key = workspace.repository.cache, _checksum(call.conversation)
    told = set((cache.get("told", key) or "").split())
    cache.put("told", key, " ".join(told.union(mark for mark, _ in marked)))
    return [text for mark, text in marked if mark not in told]


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _within_limits(items: Sequence[str], listing: str) -> Iterator[str]:
    room = _MOST_CHARACTERS
    for shown, item in enumerate(items):
        if shown == _MOST_ITEMS or (room := room - len(item)) < 0:
            yield f"There are {len(items) - shown:,} more, which `{listing}` lists."
            return
        yield item
