"""The globs that say which files an agent's rule is for. A glob's target is its fixed leading folder."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import takewhile

from ascribe_hooks.core.agent_files import agent_files, project_folder, tool_folder
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.syntax import IN_YAML, Role, Search, Syntax
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import UNVERIFIABLE, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File, Reader

_CURSOR = ".cursor/rules"
_KEYS = {".claude/rules": "paths", ".clinerules": "paths", _CURSOR: "globs", ".github/instructions": "applyTo"}
# A path that means itself in a glob and in YAML, with or without quotes.
_PLAIN_PATH = r"[\w.(][\w ./@+()-]*"


def _key(path: str) -> str | None:
    folder = tool_folder(path) if paths.has_dot_name(path) else None
    return _KEYS.get(folder.name) if folder else None


@cache
def _reader(key: str) -> Reader[list[Reference]]:
    function = "ascribe_hooks.formats.rule_globs:read_globs"
    return Reader("globs", function, lambda stored: [*map(Reference._make, stored)], key)


def _from_the_project(path: str, reference: Reference) -> str:
    glob = reference.text
    if _key(path) == _KEYS[_CURSOR] and "/" not in glob.rstrip("/"):
        return f"**/{glob}"  # Cursor alone looks for a bare `*.py` in every folder
    return glob.removeprefix("./").removeprefix("/")


def _fixed_part(glob: str) -> str:
    """The leading segments that hold no wildcard. For a plain path, that is all of it."""
    return "/".join(takewhile(frozenset("*?[{\\").isdisjoint, glob.split("/")))


class Globs(Syntax):
    kind = "glob"
    role = Role.SCOPE

    def reads(self, path: str) -> bool:
        return _key(path) is not None and is_page(path)

    def find(self, file: File) -> Sequence[Reference]:
        return file.facts(_reader(_key(file.path) or ""))

    def matcher(self, path: str, reference: Reference) -> Callable[[str], bool]:
        from ascribe_hooks.text.globs import matcher

        project, matches = project_folder(path), matcher(_from_the_project(path, reference))
        return lambda file: paths.within(file, project) and matches(paths.below(file, project))

    def matching(self, path: str, reference: Reference) -> Iterator[str]:
        place = self._place(path, reference) or project_folder(path)
        files = [place] if place in self.snapshot else self.snapshot.under(place)
        return filter(self.matcher(path, reference), files)

    def _place(self, path: str, reference: Reference) -> str | None:
        fixed = _fixed_part(_from_the_project(path, reference))
        return paths.join(project_folder(path), fixed) if fixed else None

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
        project, text = project_folder(path), reference.text
        if not paths.within(target.path, project) or not self._moved_whole(was, target.path):
            return
        glob = _from_the_project(path, reference)
        opening, rest = text.removesuffix(glob), glob.removeprefix(_fixed_part(glob).rstrip("/"))
        if text.endswith(glob) and re.fullmatch(_PLAIN_PATH, place := paths.below(target.path, project)):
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
        rules = (path for path in filter(self.reads, agent_files(self.snapshot)) if self._is_its_own(path))
        return Search(files=[path for path in rules if any(self._reduced_by(change, path))])

    def _is_its_own(self, path: str) -> bool:
        return self.state.owner(path) is self.collection

    def at_risk(self, change: Change, path: str) -> Iterator[Reference]:
        """The globs of a rule that matched files before the change, and may now match fewer."""
        old_path = change.old_path(path) or path
        if project_folder(old_path) == project_folder(path):
            return self._reduced_by(change, path)
        before = Globs(change.before.owner(old_path))
        return (glob for glob in self.find(self.state.file(path)) if any(before.matching(old_path, glob)))

    def _reduced_by(self, change: Change, path: str) -> Iterator[Reference]:
        """The globs of a rule that match a file which the change takes away."""
        return (glob for glob in self.find(self.state.file(path)) if any(map(self.matcher(path, glob), change.removed)))

    def comment_form(self, path: str, reference: Reference) -> str:
        return IN_YAML
