"""`ascribe-hooks refs`: what points at a target."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import Any, NamedTuple

from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.references import Resolution, Status
from ascribe_hooks.output.findings import document
from ascribe_hooks.output.terminal import paint, safe
from ascribe_hooks.reference_search import (
    Mention,
    all_mentions,
    as_about,
    as_path,
    loose_mentions,
    marked,
    name_mentions,
)
from ascribe_hooks.repo import paths
from ascribe_hooks.syntaxes.near_misses import fragment_hint
from ascribe_hooks.text.destinations import fold


class _Place(NamedTuple):
    path: str
    fragment: str


def run(arguments: Namespace, workspace: Workspace) -> int:
    state, argument = workspace.state(workspace.repository.work_tree), arguments.target
    path, fragment = as_path(workspace, state, argument)
    abouts = [] if path is not None and state.snapshot.exists(path) else as_about(workspace, state, argument)
    if path is None and not abouts:
        raise CannotRun(f"{argument} is outside {workspace.repository.root}")
    place = None if path is None else _Place(path, fragment)
    abouts = [about for about in abouts if about.target.path]
    found = [
        one
        for one in (*all_mentions(workspace, state), *loose_mentions(state))
        if (place and _names(one, place)) or any(_is_about_the_same(one, about) for about in abouts)
    ]
    if not (found or (place and state.snapshot.exists(place.path))):
        found = list(name_mentions(state, argument))
    found.sort(key=lambda one: (one.file.path, one.reference.start))
    missing = None if any(one.resolution.found for one in found) else _what_is_missing(state, place, abouts)
    if arguments.format == "json":
        sys.stdout.write(document(references=[*map(_keys, found)], missing=missing))
        return 0
    lines = list(map(_line, found))
    if missing:
        lines.append(safe(missing))
    print(*lines or [f"Nothing refers to {safe(argument)}."], sep="\n")
    return 0


def _names(mention: Mention, place: _Place) -> bool:
    found = mention.resolution
    if not any(paths.within(path, place.path) for path in (found.target.path, *found.choices) if path):
        return False
    if not place.fragment:
        return True
    heading = found.target.heading
    own_id = "" if heading is None else mention.syntax.outlines.outline(found.target.path)[heading].id
    return fold(place.fragment) in (fold(found.fragment), fold(own_id))


def _is_about_the_same(mention: Mention, about: Resolution) -> bool:
    if about.target.anchor or about.target.heading is not None:
        return about.target == mention.resolution.target
    return _names(mention, _Place(about.target.path, about.fragment))


def _what_is_missing(state: State, place: _Place | None, abouts: Sequence[Resolution]) -> str | None:
    """A mistyped target mustn't look as if it were safe to remove."""
    if place is None or any(about.found for about in abouts):
        return None
    for about in abouts:
        if about.status is Status.NO_ANCHOR:
            return f"{about.target.path} has no `{about.fragment}`."
    if not state.snapshot.exists(place.path):
        return f"There is no {place.path}."
    if not (place.fragment and state.has_page(place.path)):
        return None
    owner = owner_of(state, place.path)
    views = {syntax.outlines for syntax in references_of(owner).syntaxes.values()}
    ids = {
        name for view in views for name in (*view.anchors(place.path), *(one.id for one in view.outline(place.path)))
    }
    if fold(place.fragment) in map(fold, ids):
        return None
    hint = fragment_hint(place.fragment, sorted(ids))
    return f"{place.path} has no heading or anchor `#{place.fragment}`" + (f"; {hint}" if hint else ".")


def _keys(one: Mention) -> dict[str, Any]:
    written = {key: getattr(one.reference, key) for key in ("line", "column", "kind", "text")}
    return {"path": one.file.path, **written, "resolves": one.resolution.found, "personal": one.is_personal}


def _line(one: Mention) -> str:
    place = paint(f"{safe(one.file.path)}:{one.reference.line}:{one.reference.column}:", "strong")
    is_ambiguous = one.resolution.status is Status.AMBIGUOUS
    marks = marked(personal=one.is_personal, dangling=one.resolution.dangling, ambiguous=is_ambiguous)
    return f"{place} {one.reference.kind} {safe(one.reference.text)}{marks}"
