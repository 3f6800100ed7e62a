"""Foam pairs `[[page]]` with a link definition `[page]: page.md`, so that any Markdown reader can follow it."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.syntax import Role, Search, Syntax
from ascribe_hooks.model.references import Reference, Resolution, Target
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.file_links import IntoPages
from ascribe_hooks.syntaxes.wikilinks import LABELS, Wikilinks
from ascribe_hooks.text.destinations import fold


class Labels(IntoPages):
    """The label of such a definition. It means what its wikilink does, and so is rewritten in the same way."""

    kind = "label"
    role = Role.ECHO

    @property
    def _wikilinks(self) -> Syntax:
        return references_of(self.collection).syntaxes[Wikilinks.kind]

    def find(self, file: File) -> Sequence[Reference]:
        if not (wikilinks := self._wikilinks.find(file)):
            return ()
        # A definition in code has no link on its line.
        if not (lines := {link.line for link in self.state.written_references(file, "link")}):
            return ()
        names = {fold(wikilink.text) for wikilink in wikilinks}
        return [label for label in file.facts(LABELS) if label.line in lines and fold(label.text) in names]

    def resolve(self, path: str, reference: Reference) -> Resolution:
        return self._wikilinks.resolve(path, reference)

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        return self._wikilinks.spellings(path, reference, was, target)

    def search(self, change: Change) -> Search:
        return Search()  # its wikilink is on the same page

    def shown(self, reference: Reference) -> str:
        return f"[{reference.text}]:"
