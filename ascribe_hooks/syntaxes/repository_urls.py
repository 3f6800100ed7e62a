"""URLs of this repository's own files on its forge, at a branch that follows the work."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core import roles
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.syntax import LooseSyntax
from ascribe_hooks.formats.paths_in_text import runs_into_a_word, urls_in
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.addresses import addresses_of
from ascribe_hooks.syntaxes.file_links import FileLinks
from ascribe_hooks.syntaxes.lost_names import lost_names
from ascribe_hooks.text import destinations

_VIEWS = "(?:-/)?(?:blob|tree|raw|edit|blame|src(?:/branch)?)"


class Urls(LooseSyntax):
    """A URL says exactly what it names, unless it may go on, or is a test's data."""

    leads_to_sections = True

    def takes_url(self, reference: Reference) -> bool:
        return True

    def doubts_since(self, old_file: File | None, file: File, link: Link) -> Doubts | None:
        is_data = not is_page(file.path) and any(map(roles.holds_test_data, paths.ancestors(file.path)))
        is_unsure = (is_data and not roles.is_code(file.path)) or runs_into_a_word(file.data, link.reference)
        return doubts_of(Doubt.MAY_BE_NO_REFERENCE if is_unsure else None)


class RepositoryUrls(Urls):
    kind = "repository-url"

    @cached_property
    def _links(self) -> FileLinks:
        return FileLinks(self.collection)

    @cached_property
    def _opening(self) -> re.Pattern[str]:
        """All that comes before the path. A commit or a tag in place of the branch pins a URL, which is then left."""
        addresses = self.state.shared(addresses_of)
        branch = f"(?:refs/heads/)?(?-i:{'|'.join(map(re.escape, addresses.branches))})"
        openings = ["(?!)"]
        for repository in addresses.repositories:
            openings += [f"{re.escape(repository)}/{_VIEWS}/{branch}", rf"{re.escape(repository)}(?=/?(?:\?[^#]*)?#)"]
            if (name := repository.removeprefix("github.com/")) != repository:
                openings.append(rf"raw\.githubusercontent\.com/{re.escape(name)}/{branch}")
        return re.compile(rf"(?i)https?://(?:www\.)?(?:{'|'.join(openings)})(?=[/?#])")

    def find(self, file: File) -> Sequence[Reference]:
        return [url._replace(kind=self.kind) for url in urls_in(file.data) if self._opening.match(url.text)]

    def _split(self, reference: Reference) -> tuple[str, Reference] | None:
        """The opening, and the rest as a link from the repository's root."""
        if not (opening := self._opening.match(reference.text)):
            return None
        return opening[0], reference._replace(text="/" + reference.text[opening.end() :].removeprefix("/"), form="")

    @property
    def outlines(self) -> Outlines:
        return self._links.outlines

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if not (parts := self._split(reference)):
            return UNVERIFIABLE
        return self._links.resolve("", parts[1]).unproven()

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if not (parts := self._split(reference)):
            return
        opening, link = parts
        has_slash = reference.text.startswith(f"{opening}/")
        for text in self._links.spellings("", link, was, target):
            yield opening + destinations.as_url(text if has_slash else text.removeprefix("/"), like=reference.text)

    def search_terms(self) -> set[str]:
        return {f"/{repository.partition('/')[2]}" for repository in self.state.shared(addresses_of).repositories}

    def lost_words(self, change: Change) -> set[str]:
        return lost_names(change)

    def named_paths(self, path: str, reference: Reference) -> set[str] | None:
        return {self.resolve(path, reference).target.path}

    def hint(self, path: str, link: Link) -> str | None:
        parts = self._split(link.reference)
        return self._links.hint("", Link(parts[1], link.resolution)) if parts else None
