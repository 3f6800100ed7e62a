"""A collection's references, through whichever of its syntaxes each belongs to."""

from collections.abc import Iterable, Sequence

from ascribe_hooks.core.syntax import Role, Syntax
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution
from ascribe_hooks.repo.facts import File


class References:
    def __init__(self, syntaxes: Iterable[Syntax]) -> None:
        self.syntaxes = {syntax.kind: syntax for syntax in syntaxes}
        self._links: dict[str, list[Link]] = {}

    def syntax(self, reference: Reference) -> Syntax:
        return self.syntaxes[reference.kind]

    def reads(self, path: str) -> bool:
        return any(syntax.reads(path) for syntax in self.syntaxes.values())

    def other_files(self) -> set[str]:
        return {path for syntax in self.syntaxes.values() for path in syntax.other_files()}

    def prepare(self, files: Sequence[str]) -> None:
        for syntax in self.syntaxes.values():
            syntax.prepare([path for path in files if syntax.reads(path)])

    def find(self, file: File) -> list[Reference]:
        found = [one for syntax in self.syntaxes.values() if syntax.reads(file.path) for one in syntax.find(file)]
        return sorted(found, key=lambda reference: reference.start)

    def resolve(self, path: str, reference: Reference) -> Resolution:
        """The reference may come from another state, in which the file had another layout."""
        syntax = self.syntaxes.get(reference.kind)
        return syntax.resolve(path, reference) if syntax else UNVERIFIABLE

    def links(self, file: File, role: Role | None = None) -> list[Link]:
        """A file's references with their resolutions: all, or those with one role."""
        if file.path not in self._links:
            self._links[file.path] = [Link(found, self.resolve(file.path, found)) for found in self.find(file)]
        links = self._links[file.path]
        return links if role is None else [link for link in links if self.syntax(link.reference).role is role]
