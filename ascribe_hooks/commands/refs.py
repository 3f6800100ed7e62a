"""`ascribe-hooks refs`: what points at a target."""

import sys
from argparse import Namespace
from typing import Any

from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.lookup import Mention, all_mentions, as_about, as_path, marked
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.references import Status
from ascribe_hooks.output.findings import document
from ascribe_hooks.output.terminal import paint, safe
from ascribe_hooks.repo import paths
from ascribe_hooks.text.destinations import fold


def run(arguments: Namespace, workspace: Workspace) -> int:
    found = _mentions_of(workspace, workspace.state(workspace.repository.work_tree), arguments.target)
    if arguments.format == "json":
        sys.stdout.write(document(references=[*map(_keys, found)]))
    else:
        print(*map(_line, found) if found else [f"Nothing refers to {safe(arguments.target)}."], sep="\n")
    return 0


def _mentions_of(workspace: Workspace, state: State, argument: str) -> list[Mention]:
    path, fragment = as_path(workspace, state, argument)
    abouts = [] if path is not None and state.snapshot.exists(path) else as_about(workspace, state, argument)
    if path is None and not abouts:
        raise CannotRun(f"{argument} is outside {workspace.repository.root}")

    def names(mention: Mention, file: str | None, name: str) -> bool:
        found = mention.resolution
        if file is None or not any(paths.within(place, file) for place in (found.target.path, *found.choices) if place):
            return False
        heading = found.target.heading
        own_id = mention.syntax.outlines.outline(found.target.path)[heading].id if heading is not None else ""
        return not name or fold(name) in (fold(found.fragment), fold(own_id))

    def is_wanted(mention: Mention) -> bool:
        return names(mention, path, fragment) or any(
            about.target == mention.resolution.target
            if about.target.anchor or about.target.heading is not None
            else names(mention, about.target.path, about.fragment)
            for about in abouts
            if about.target.path
        )

    wanted = filter(is_wanted, all_mentions(workspace, state))
    return sorted(wanted, key=lambda one: (one.file.path, one.reference.start))


def _keys(one: Mention) -> dict[str, Any]:
    written = {key: getattr(one.reference, key) for key in ("line", "column", "kind", "text")}
    return {"path": one.file.path, **written, "resolves": one.resolution.found, "personal": one.is_personal}


def _line(one: Mention) -> str:
    place = paint(f"{safe(one.file.path)}:{one.reference.line}:{one.reference.column}:", "strong")
    is_ambiguous = one.resolution.status is Status.AMBIGUOUS
    marks = marked(personal=one.is_personal, dangling=one.resolution.dangling, ambiguous=is_ambiguous)
    return f"{place} {one.reference.kind} {safe(one.reference.text)}{marks}"
