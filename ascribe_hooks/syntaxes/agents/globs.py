"""The globs that say which files an agent's rule, an owner or a workflow is for.

A glob's target is its fixed leading folder.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from ascribe_hooks.core.agent_files import agent_files, project_folder, tool_folder
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.core.syntax import IN_YAML, Role, Search, Syntax
from ascribe_hooks.formats.readers import references_reader
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import UNVERIFIABLE, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import MemorySnapshot, Snapshot

_CURSOR = ".cursor/rules"
_KEYS = {".claude/rules": "paths", ".clinerules": "paths", _CURSOR: "globs", ".github/instructions": "applyTo"}
# A path that means itself in a glob and in YAML, with or without quotes.
_PLAIN_PATH = r"[\w.(][\w ./@+()-]*"
_OWNERS = ("CODEOWNERS", ".github/CODEOWNERS", ".gitlab/CODEOWNERS", "docs/CODEOWNERS")
_WORKFLOWS, _PACKAGE = ".github/workflows", "package.json"
_READ_GLOBS = "ascribe_hooks.formats.rule_globs:read_globs"
_READ_LISTED = "ascribe_hooks.formats.path_lists:read_listed"


def _key(path: str) -> str | None:
    folder = tool_folder(path) if paths.has_dot_name(path) else None
    return _KEYS.get(folder.name) if folder else None


def _fixed_part(glob: str) -> str:
    """The leading segments that hold no wildcard. For a plain path, that is all of it."""
    return "/".join(takewhile(frozenset("*?[{\\").isdisjoint, glob.split("/")))


def _unanchored(text: str) -> str:
    return text.removeprefix("./").removeprefix("/")


@lru_cache(maxsize=4)
def _removed_by(change: Change) -> Snapshot:
    return MemorySnapshot(dict.fromkeys(change.removed, b""))


class Globs(Syntax):
    kind = "glob"
    role = Role.SCOPE

    def reads(self, path: str) -> bool:
        return _key(path) is not None and is_page(path)

    def holders(self) -> Iterable[str]:
        """A superset of the files that it reads."""
        return agent_files(self.snapshot)

    def find(self, file: File) -> Sequence[Reference]:
        return file.facts(references_reader("globs", _READ_GLOBS, _key(file.path) or ""))

    def project(self, path: str) -> str:
        """The folder that a file's globs start from."""
        return project_folder(path)

    def pattern(self, path: str, text: str) -> str:
        """A glob as `text.globs` reads one, from the project."""
        if _key(path) == _KEYS[_CURSOR] and "/" not in text.rstrip("/"):
            return f"**/{text}"  # Cursor alone looks for a bare `*.py` in every folder
        return _unanchored(text)

    def matching(self, path: str, reference: Reference, among: Snapshot | None = None) -> Iterator[str]:
        from ascribe_hooks.text import globs

        snapshot, project, glob = among or self.snapshot, self.project(path), self.pattern(path, reference.text)
        place, piece = self._place(path, reference) or project, globs.plain_piece(glob)
        if place in snapshot:
            files = [place]
        elif place or among is None:
            files = snapshot.under(place)
        else:
            files = snapshot.containing(piece or "\0/")
        if glob.removeprefix(_fixed_part(glob)) in ("", "/**") and self._place(path, reference):
            return iter(files)
        matches = globs.matcher(glob)
        return (file for file in files if piece in file and matches(paths.below(file, project)))

    def _place(self, path: str, reference: Reference) -> str | None:
        fixed = _fixed_part(self.pattern(path, reference.text))
        return paths.join(self.project(path), fixed) if fixed else None

    def resolve(self, path: str, reference: Reference) -> Resolution:
        """Its choices are the files that it matches."""
        if not (place := self._place(path, reference)):
            return UNVERIFIABLE
        if not self.snapshot.exists(place):
            return Resolution(Status.NO_FILE, Target(place)).unproven()
        matches = tuple(self.matching(path, reference))
        doubt = None if matches else Doubt.MAY_BE_NO_REFERENCE
        return Resolution(Status.FOUND, Target(place), choices=matches, doubt=doubt)

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        project, glob = self.project(path), _unanchored(reference.text)
        if not paths.within(target.path, project) or not self._moved_whole(was, target.path):
            return
        opening, rest = reference.text.removesuffix(glob), glob.removeprefix(_fixed_part(glob).rstrip("/"))
        if re.fullmatch(_PLAIN_PATH, place := paths.below(target.path, project)):
            yield opening + place + rest

    def _moved_whole(self, was: Resolution, place: str) -> bool:
        """Whether the glob would match there, and none of its files may have gone somewhere else."""
        expected = {paths.child(place, paths.below(old, was.target.path)) for old in was.choices}
        missing = {paths.name(file) for file in expected if file not in self.snapshot}
        namesakes = (file for name in missing for file in self.snapshot.by_name.get(name, ()))
        return any(file in self.snapshot for file in expected) and all(paths.within(file, place) for file in namesakes)

    def search(self, change: Change) -> Search:
        if not change.removed or self.state is not change.before:
            return Search()
        holders = (path for path in filter(self.reads, self.holders()) if owner_of(self.state, path) is self.collection)
        return Search(files=[path for path in holders if any(self._reduced_by(change, path))])

    def at_risk(self, change: Change, path: str) -> Iterator[Reference]:
        """The globs of a file that matched files before the change, and may now match fewer."""
        old_path = change.old_path(path) or path
        if self.project(old_path) == self.project(path):
            return self._reduced_by(change, path)
        before = Globs(owner_of(change.before, old_path))
        return (glob for glob in self.find(self.state.file(path)) if any(before.matching(old_path, glob)))

    def _reduced_by(self, change: Change, path: str) -> Iterator[Reference]:
        return (glob for glob in self.find(self.state.file(path)) if any(self.taken_away(change, path, glob)))

    def taken_away(self, change: Change, path: str, glob: Reference) -> Iterator[str]:
        """The files that a glob matched, and that a change moves or deletes."""
        return self.matching(path, glob, _removed_by(change))

    def comment_form(self, path: str, reference: Reference) -> str:
        return IN_YAML


def _list_name(path: str) -> str:
    if path in _OWNERS:
        return "owners"
    if paths.parent(path) == _WORKFLOWS and path.endswith((".yml", ".yaml")):
        return "workflow"
    return "package" if paths.name(path) == _PACKAGE else ""


class ListedPaths(Globs):
    """`CODEOWNERS`, a workflow's `paths`, and `repository.directory`. Nothing else tells when one matches nothing."""

    kind = "listed-path"

    def reads(self, path: str) -> bool:
        return bool(_list_name(path))

    def other_files(self) -> Iterable[str]:
        found = (
            *self.snapshot.containing(f"\0/{_WORKFLOWS}/"),
            *self.snapshot.named("CODEOWNERS"),
            *self.snapshot.named(_PACKAGE),
        )
        return (path for path in found if self.reads(path) and self.snapshot.is_file(path))

    holders = other_files

    def find(self, file: File) -> Sequence[Reference]:
        return file.facts(references_reader("listed-paths", _READ_LISTED, _list_name(file.path)))

    def project(self, path: str) -> str:
        return ""

    def pattern(self, path: str, text: str) -> str:
        if path not in _OWNERS:
            return re.sub(r"\*\*(?=[^/*])", "**/*", _unanchored(text))  # a workflow's `**.py` is in any folder
        glob = re.sub(r"\\(.)", r"\1", text).replace("[", "[[]")  # GitHub has no ranges of characters here
        return _unanchored(glob) if "/" in glob.rstrip("/") else f"**/{glob}"

    def resolve(self, path: str, reference: Reference) -> Resolution:
        found = super().resolve(path, reference)
        # A page's path is rewritten wherever it stands. Who owns code, and what a job watches, is for a person to say.
        is_for_a_person = found.found and not found.doubt and not is_page(found.target.path)
        return found._replace(doubt=Doubt.AUTHORS_WORDS) if is_for_a_person else found

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        for text in super().spellings(path, reference, was, target):
            if path not in _OWNERS:
                yield text
            else:
                yield from (opening + text.replace(" ", "\\ ") for opening in ("", "/"))
