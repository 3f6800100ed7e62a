"""`@path` imports, and Serena's `mem:name`."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.core.agent_files import agent_files, project_folder, skill_folder, tool_folder
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.core.syntax import Search
from ascribe_hooks.core.ways import Way
from ascribe_hooks.formats.readers import references_reader
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.references import UNVERIFIABLE, Reference, Resolution, Status
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.agents.anchored import Anchored
from ascribe_hooks.text import destinations

NAMES = references_reader("agent-names", "ascribe_hooks.formats.agent_text:read_names")

# Their tools take an import from the importing file, and from nowhere else.
_STRICT = ("CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_STRICT_FOLDER = "/.claude/rules/"
_EXPANDED = (*_STRICT, "AGENTS.md", "AGENTS.override.md")
_MEMORIES = ".serena/memories"


class Unglanced(Anchored):
    """References that a page's glance doesn't see."""

    def prepare(self, files: Sequence[str]) -> None:
        self.state.prepare(NAMES, files)

    def find(self, file: File) -> Sequence[Reference]:
        return [reference for reference in file.facts(NAMES) if reference.kind == self.kind]

    def search(self, change: Change) -> Search:
        if not (change.lost or change.replaced or change.reshaped_pages):
            return Search()
        files = [path for path in agent_files(self.snapshot) if owner_of(self.state, path) is self.collection]
        self.prepare(files)
        return Search(files=[path for path in files if self._may_be_reached(path, change)])

    def _may_be_reached(self, path: str, change: Change) -> bool:
        # By what they resolve to, since a symlink may lead there under any name.
        targets = (self.resolve(path, reference).target.path for reference in self.find(self.state.file(path)))
        return any(target in change.paths or target in change.lost for target in targets)


class Imports(Unglanced):
    kind = "import"

    def ways(self, path: str, reference: Reference) -> Iterator[Way]:
        if reference.text.startswith(("~", "/", "#")):
            return
        yield self.in_folder("file", paths.parent(path))
        if paths.name(path) not in _STRICT and _STRICT_FOLDER not in f"/{path}":
            if (skill := skill_folder(self.snapshot, path)) is not None:
                yield self.in_folder("skill", skill)
            yield self.in_folder("project", project_folder(path))

    def as_destination(self, reference: Reference) -> str:
        return reference.text.replace("\\ ", "%20")

    def from_destination(self, reference: Reference, destination: str) -> Iterator[str]:
        text = destinations.read(destination).replace(" ", "\\ ")
        yield text
        if "/" not in text:
            yield f"./{text}"

    def resolve(self, path: str, reference: Reference) -> Resolution:
        found, name = super().resolve(path, reference), reference.text.partition("#")[0]
        if found.status is Status.NO_FILE and _may_omit_its_suffix(name):
            with_suffix = super().resolve(path, reference._replace(text=f"{name}.md{reference.text[len(name) :]}"))
            found = found if with_suffix.status is Status.NO_FILE else with_suffix
        if found.found and found.target.path not in self.snapshot and not name.endswith("/"):
            return UNVERIFIABLE  # `@docs` is as likely a team, and `@app/core` a package
        if found.dangling:
            is_sure = found.status is Status.NO_FILE and name.endswith(".md") and _expands_imports(path)
            return found.unproven(not is_sure)
        return found

    def shown(self, reference: Reference) -> str:
        return f"@{reference.text}"


def _may_omit_its_suffix(name: str) -> bool:
    """`@README` and `@docs/guide` may, and `@alice` is a person even beside `alice.md`."""
    return not paths.suffix(name) and not name.endswith("/") and ("/" in name or name.isupper())


def _expands_imports(path: str) -> bool:
    tool = tool_folder(path)
    return paths.name(path) in _EXPANDED or (tool is not None and tool.name.startswith(".claude/"))


class Memories(Unglanced):
    kind = "memory"

    def ways(self, path: str, reference: Reference) -> Iterator[Way]:
        if reference.text.startswith(("global/", "/")):
            return
        homes = [paths.child(folder, _MEMORIES) for folder in paths.ancestors(path)]
        yield self.in_folder("memories", next(filter(self.snapshot.has_folder, homes), homes[-1]))

    def as_destination(self, reference: Reference) -> str:
        return destinations.spell(f"{reference.text.removesuffix('.md')}.md", "", "")

    def from_destination(self, reference: Reference, destination: str) -> Iterator[str]:
        name = destinations.read(destination)
        if not name.startswith("../"):
            yield name if is_markdown(reference.text) else name.removesuffix(".md")

    def resolve(self, path: str, reference: Reference) -> Resolution:
        return super().resolve(path, reference).unproven()

    def shown(self, reference: Reference) -> str:
        return f"mem:{reference.text}"
