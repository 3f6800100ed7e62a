"""The names that were in the code when a page got them, and have left it since."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ascribe_hooks.core.collection import is_for, owner_of
from ascribe_hooks.core.past import Past, Version
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.identifiers import (
    IDENTIFIERS,
    defines,
    has_as_its_own,
    holds,
    identifiers_in,
    is_coined,
    without_comment_lines,
    words_among,
)
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.layouts.symbols import evidence
from ascribe_hooks.layouts.upkeep import cited_sources
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.text.source import is_text

# Searching the code of every commit would take minutes. A name that came and went between two of these is missed.
_MOST_COMMITS_SEARCHED = 12
_MOST_FILES_FOLLOWED = 20  # for one name


class _Suspect(NamedTuple):
    """A name on a page that the code doesn't have."""

    page: str
    name: str
    written: Version  # when the page got it
    has_a_field: bool  # the code has it as a library of settings would spell it


def lost_in_history(state: State, past: Past) -> Iterator[Problem]:
    uncited = []
    for suspect in _suspects(state, past):
        if problem := _traced(state, past, suspect, _first_edits_to_its_sources(state, past, suspect)):
            yield problem
        elif is_coined(suspect.name):
            uncited.append(suspect)
    holders = _search_old_code(state, past, uncited)
    for suspect in uncited:
        edits = holders[suspect.name]
        if not owner_of(state, suspect.page).keeps_knowledge(suspect.page):
            # Any other page may be speaking of a library that the code merely stopped using.
            edits = [edit for edit in edits if _was_own_name(past, edit, suspect.name)]
        if problem := _traced(state, past, suspect, edits):
            yield problem


def _was_own_name(past: Past, version: Version, name: str) -> bool:
    """Tests, and the settings in a hidden file or folder, give values to other programs' names."""
    if is_for(past.state, version.edit.old_path, Purpose.EXAMPLE) or version.edit.old_path.startswith("."):
        return False
    return any(defines(line, name) for line in past.lines(version.edit.old_blob))


def _suspects(state: State, past: Past) -> Iterator[_Suspect]:
    pages = [page for page in state.pages if evidence.is_reviewed(state, page)]
    state.prepare(IDENTIFIERS, filter(is_markdown, pages))
    names = {page: identifiers_in(state.file(page)) for page in pages}
    used = set[str]().union(*names.values())
    absent = evidence.absent_from_code(state, used.union(map(_serialised, used), *map(evidence.fields_for, used)))
    for page in pages:
        for name in sorted(absent.intersection(names[page])):
            if _serialised(name) not in absent and not owner_of(state, page).keeps_knowledge(page):
                continue
            if evidence.spans_meaning(state, page, name) and (written := past.first_holding(page, name)):
                yield _Suspect(page, name, written, has_a_field=not evidence.fields_for(name) <= absent)


def _serialised(name: str) -> str:
    """A field `MaxTries` is `maxTries` in JSON and YAML, and a manual calls it either."""
    return name[0].lower() + name[1:] if is_coined(name) else name


def _first_edits_to_its_sources(state: State, past: Past, suspect: _Suspect) -> list[Version]:
    """For each source that the page cites, the first edit since it got the name, or else the one that brought it."""
    found = []
    for source in cited_sources(owner_of(state, suspect.page), suspect.page):
        # The page may be older than the name in the code, as a plan is.
        for then in (suspect.written, past.last_change(suspect.page) or suspect.written):
            found += past.since(source, then)[-1:]
    return found


def _search_old_code(state: State, past: Past, suspects: Sequence[_Suspect]) -> dict[str, list[Version]]:
    """For each name, edits to files that had it. Only the files that have changed since can have had it."""
    positions = sorted({suspect.written.position for suspect in suspects})
    step = max(1, math.ceil(len(positions) / _MOST_COMMITS_SEARCHED))
    edits = {
        version.edit.old_blob: version
        for version in past.history.next_edits(set(positions[::step]))
        if version.edit.old_blob and evidence.may_define_names(state, version.edit.old_path)
    }
    unfetched = past.git.partial.absent(edits) if past.git.partial else set()
    blobs = sorted(edits.keys() - unfetched, key=lambda blob: (edits[blob].edit.path, edits[blob].position))
    # Tests are long and change often, and seldom give a page a name: the newest and the oldest version will do.
    by_path = [list(group) for _, group in groupby(blobs, key=lambda blob: edits[blob].edit.path)]
    blobs = [
        blob
        for group in by_path
        for blob in (group[:1] + group[1:][-1:] if is_for(state, edits[group[0]].edit.path, Purpose.EXAMPLE) else group)
    ]
    names, holders = {suspect.name.encode() for suspect in suspects}, defaultdict(list)
    path, newer_lines = "", set[bytes]()
    for blob, code in zip(blobs, past.git.blobs(blobs), strict=True):
        # A file's versions share most of their lines, and the newest that has a name is the one that lost it.
        lines = set((code or b"").split(b"\n")) if is_text(code or b"") else set()
        for name in words_among(names, b"\n".join(lines - newer_lines if edits[blob].edit.path == path else lines)):
            holders[name.decode()].append(edits[blob])
        path, newer_lines = edits[blob].edit.path, lines
    return holders


def _traced(state: State, past: Past, suspect: _Suspect, edits: Sequence[Version]) -> Problem | None:
    """The problem, if the name left one of the edited files after the page got it."""
    page, name, written, has_a_field = suspect
    removals = {}
    for edit in sorted(edits, key=lambda edit: edit.position)[:_MOST_FILES_FOLLOWED]:
        removal = _removal(past, edit, name)
        if removal and removal.position < written.position:
            removals[removal.edit.old_path] = removal
    if not removals:
        return None
    source = evidence.home_of(
        state, name, {path: past.lines(removal.edit.old_blob) for path, removal in removals.items()}
    )
    removal = removals[source]
    if not removal.edit.blob and evidence.cites(state, page, source) and source not in state.snapshot:
        return None
    if has_a_field and evidence.only_gives_values(source):
        return None
    became = evidence.successors(past.lines(removal.edit.old_blob), past.lines(removal.edit.blob), name)
    spans = evidence.spans_meaning(state, page, name)
    problem = evidence.about_symbol(page, name, spans, f"left {source} in {removal}", became)
    # A part of the code that went whole is one matter, however many names it had.
    return problem if removal.edit.blob else problem._replace(group=f"names that went with their files in {removal}")


def _removal(past: Past, first: Version, name: str) -> Version | None:
    """The edit, from `first` on, that took a name out of its file."""
    old_text = past.text(first.edit.old_blob)
    if not (
        holds(old_text, name)
        and has_as_its_own(old_text, name, is_for(past.state, first.edit.old_path, Purpose.EXAMPLE))
    ):
        return None
    versions = past.history.from_then_on(first)
    at = bisect_left(versions, True, key=lambda version: not _is_in_code(past.text(version.edit.blob), name))
    return versions[at] if at < len(versions) else None


def _is_in_code(text: str, name: str) -> bool:
    return holds(text, name) and holds(without_comment_lines(text.encode()).decode(), name)
