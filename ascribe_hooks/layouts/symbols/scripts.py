"""The scripts and targets that a page runs, and that the manifest which its command would read has lost."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.core.past import Past, Version
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.manifests import Manifest, manifest_reader, read_manifest
from ascribe_hooks.formats.readers import references_reader
from ascribe_hooks.formats.shell_commands import needs_run
from ascribe_hooks.layouts.symbols import evidence
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo import paths
from ascribe_hooks.syntaxes.claims.shell_paths import folder_after
from ascribe_hooks.text import globs

SCRIPTS = references_reader("scripts", "ascribe_hooks.formats.shell_commands:read_scripts")
# In the order in which each tool looks for them.
_MANIFESTS = {
    "npm": ("package.json",),
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "task": tuple(
        f"{stem}{part}.{suffix}"
        for part in ("", ".dist")
        for suffix in ("yml", "yaml")
        for stem in ("Taskfile", "taskfile")
    ),
}
_MOST_INCLUDED = 50


class _Use(NamedTuple):
    """A command of a page, with each place where the page has it."""

    page: str
    spans: Sequence[Reference]

    @property
    def name(self) -> str:
        return self.spans[0].text

    @property
    def command(self) -> str:
        """Such as `make` or `npm run`."""
        return self.spans[0].form.partition("\0")[0]

    @property
    def tool(self) -> str:
        return self.command if self.command in _MANIFESTS else "npm"


class _Definitions(NamedTuple):
    """What a manifest and the files that it includes define."""

    files: dict[str, Manifest]

    def home_of(self, name: str) -> str | None:
        return next((path for path, manifest in self.files.items() if name in manifest.bodies), None)

    def answers_to(self, name: str) -> bool:
        patterns = (pattern for manifest in self.files.values() for pattern in manifest.patterns)
        return bool(self.home_of(name)) or any(fnmatchcase(name, pattern) for pattern in patterns)


class _Manifests:
    """Those of one state. Get it with `state.shared`."""

    def __init__(self, state: State) -> None:
        self._state, self._snapshot = state, state.snapshot
        self._in_folder = cache(self._read_folder)

    def folders(self, use: _Use) -> list[str]:
        """Where the command may be typed. A page in a package may mean that package, or any folder above it."""
        if not (steps := use.spans[0].form.split("\0")[1:]):
            return list(paths.ancestors(use.page))
        if (folder := folder_after(self._snapshot, use.page, steps)) is None:
            return []
        upwards = [folder] if use.tool == "make" else [folder, *paths.ancestors(folder)]
        return [next((one for one in upwards if self.defined(one, use).files), folder)]

    def defined(self, folder: str, use: _Use) -> _Definitions:
        return self._in_folder(folder, use.tool)

    def _read_folder(self, folder: str, tool: str) -> _Definitions:
        found = (self._snapshot.locate(paths.child(folder, name)) or "" for name in _MANIFESTS[tool])
        waiting, files = list(filter(self._snapshot.is_file, found))[:1], dict[str, Manifest]()
        while waiting and len(files) < _MOST_INCLUDED:
            if (path := waiting.pop()) not in files:
                files[path] = self._state.file(path).facts(manifest_reader(tool))
                waiting += (file for glob in files[path].includes for file in self._included(folder, glob))
        return _Definitions(files)

    def _included(self, folder: str, glob: str) -> Iterable[str]:
        if not (piece := globs.plain_piece(paths.name(glob))):
            return ()
        matches = globs.matcher(glob if glob.startswith("**/") else paths.join(folder, glob) or "")
        return (path for path in self._snapshot.containing(piece) if matches(path) and self._snapshot.is_file(path))


def _uses(state: State) -> Iterator[_Use]:
    pages = [
        page for page in state.pages if owner_of(state, page).speaks_of_us(page) and evidence.is_reviewed(state, page)
    ]
    for page, spans in state.prepare(SCRIPTS, pages).items():
        alike = defaultdict(list)
        for span in spans:
            alike[span.text, span.form].append(span)
        yield from (_Use(page, spans) for spans in alike.values())


def scripts_lost_in_change(change: Change) -> Iterator[Problem]:
    for use in _uses(change.after):
        old_page = change.old_path(use.page)
        if old_page and any(span.text == use.name for span in change.before.file(old_page).facts(SCRIPTS)):
            yield from _lost_since(change.before, old_page, change.after, use, "leaves {} in this change")


def scripts_lost_in_history(state: State, past: Past) -> Iterator[Problem]:
    manifests, losses = state.shared(_Manifests), _Losses(past)
    for use in _uses(state):
        as_written = f"{use.command.split()[-1]} {use.name}"
        as_written = as_written if as_written in state.file(use.page).text else use.name
        for folder in manifests.folders(use):
            if (defined := manifests.defined(folder, use)).answers_to(use.name):
                break
            files = {*defined.files, *(paths.child(folder, name) for name in _MANIFESTS[use.tool])}
            if (loss := losses.newest(files, use)) and past.had_before(use.page, as_written, loss):
                before = past.state_at(loss.commit.parents[0])
                yield from _lost_since(before, use.page, state, use, f"left {{}} in {loss}")
                break


class _Losses:
    """The commits that took a name out of a manifest. Only a version that lost a line with the name is parsed."""

    def __init__(self, past: Past) -> None:
        self._past, self._lines_lost = past, cache(self._read_lost_lines)

    def _read_lost_lines(self, path: str) -> list[tuple[Version, str]]:
        lines, versions = self._past.lines, self._past.history.touching.get(path, ())
        return [
            (version, "\n".join(set(lines(version.edit.old_blob)).difference(lines(version.edit.blob))))
            for version in versions
            if version.edit.old_blob and not version.commit.is_merge
        ]

    def newest(self, files: Iterable[str], use: _Use) -> Version | None:
        def defines(blob: str | None) -> bool:
            return use.name in read_manifest(self._past.text(blob).encode(), use.tool).bodies

        suspects = [version for path in files for version, lost in self._lines_lost(path) if use.name in lost]
        suspects.sort(key=lambda version: version.position)
        return next((one for one in suspects if defines(one.edit.old_blob) and not defines(one.edit.blob)), None)


def _lost_since(before: State, old_page: str, after: State, use: _Use, what_happened: str) -> Iterator[Problem]:
    old, new, name = before.shared(_Manifests), after.shared(_Manifests), use.name
    for folder in old.folders(use._replace(page=old_page)):
        if home := (had := old.defined(folder, use)).home_of(name):
            break
    else:
        return
    # It may have gone to another manifest that the command reads, as when its package moves.
    places = [one for one in new.folders(use) if one == folder or not old.defined(one, use).answers_to(name)]
    if not new.folders(use) or any(new.defined(one, use).answers_to(name) for one in places):
        return
    body = had.files[home].bodies[name]
    if use.command in ("pnpm", "yarn", "bun") and body.partition(" ")[0] == name:
        return  # they then run the program of that name
    now = (manifest.bodies.items() for manifest in new.defined(folder, use).files.values())
    renamed = {other for bodies in now for other, text in bodies if body and text == body and not had.home_of(other)}
    became = {f"run {other}" if needs_run(use.command, other) else other for other in renamed}
    if evidence.is_still_meant(after.file(use.page), use.spans):
        message = f"`{use.command} {name}` no longer runs: `{name}` {what_happened.format(home)}"
        yield evidence.about_name(use.page, name, use.spans, message, became)._replace(subject=f"{use.command} {name}")
