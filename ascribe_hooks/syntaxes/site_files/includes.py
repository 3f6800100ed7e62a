"""The includes, imports and toctree entries of a site's pages."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.core.syntax import Syntax
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Target
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites import resolver_in
from ascribe_hooks.sites.recognition import site_of
from ascribe_hooks.syntaxes import near_misses
from ascribe_hooks.syntaxes.links import holds_variable


class Includes(Syntax):
    kind = "include"

    def find(self, file: File) -> Sequence[Reference]:
        return self.state.written_references(file, self.kind) if site_of(self.state, file.path) else ()

    def resolve(self, path: str, reference: Reference) -> Resolution:
        resolver = resolver_in(self.state, path)
        return resolver.resolve(reference) if resolver and not holds_variable(reference.text) else UNVERIFIABLE

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if resolver := resolver_in(self.state, path):
            yield from resolver.spellings(reference, was, target)

    def hint(self, path: str, link: Link) -> str | None:
        return near_misses.file_hint(self.snapshot, link.resolution.target.path)
