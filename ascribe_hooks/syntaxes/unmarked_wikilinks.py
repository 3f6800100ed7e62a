"""Wikilinks in plain Markdown, which count where the pages round them turn out to be a wiki.

The evidence is weighed only when a page has one, so other pages and other repositories pay nothing for it.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.syntax import Search, Syntax
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import UNVERIFIABLE, Reference, Resolution, Status
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.wikilinks import Wikilinks

if TYPE_CHECKING:
    from ascribe_hooks.syntaxes.vault import Vault
    from ascribe_hooks.syntaxes.wiki_evidence import Evidence

# A citation or a matrix, a shell's test, a POSIX class, a string, a template, a table of contents.
_NOT_A_NAME = r"""[\d\s,.]{1,7}\Z|[-!:'"<{(]|[^=$]*+[=$]|(?i:_?to[cs]p?_?)\Z"""


class UnmarkedWikilinks(Wikilinks):
    @cached_property
    def evidence(self) -> "Evidence":
        from ascribe_hooks.syntaxes.wiki_evidence import Evidence

        return Evidence(self)

    @cached_property
    def _is_declared_plain(self) -> bool:
        declared = ((setting.root, setting.layout) for setting in self.state.settings.collections)
        return (self.collection.root, self.collection.layout) in declared

    def prepare(self, files: Sequence[str]) -> None:
        """The layout's Markdown links have had the pages themselves parsed."""

    def find(self, file: File) -> Sequence[Reference]:
        if self._is_declared_plain:
            return ()
        return [wikilink for wikilink in super().find(file) if not re.match(_NOT_A_NAME, wikilink.text)]

    def vault_of(self, path: str) -> "Vault":
        return self.evidence.vault_of(path)

    def resolve(self, path: str, reference: Reference) -> Resolution:
        """Outside a wiki too, so that a change which leaves too little evidence still has its links followed."""
        if (label := self.definition(path, reference)) and label.form == "web":
            return UNVERIFIABLE  # a citation: brackets round an ordinary link
        found = super().resolve(path, reference)
        if not self.evidence.is_in_wiki(path):
            unread = found._replace(doubt=Doubt.MAY_BE_NO_REFERENCE)
            return UNVERIFIABLE if found.status is Status.AMBIGUOUS else unread
        # GitHub's wikis write `[[Read me]]` for Read-me.md.
        if found.status is Status.NO_FILE and self.vault_of(path).find(path, reference.text.replace(" ", "-")).found:
            return found.unproven()
        return found

    def search(self, change: Change) -> Search:
        """A new file that isn't a page is left out, or every commit that adds one would search all pages."""
        return Syntax.search(self, change)

    def words_for(self, path: str) -> set[str] | None:
        return Syntax.words_for(self, path)
