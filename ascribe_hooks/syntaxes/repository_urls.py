"""URLs of this repository's own files, on its forge or a service that mirrors it, at a branch that follows the work."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ascribe_hooks.core import roles
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import is_for
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.syntax import LooseSyntax
from ascribe_hooks.formats.paths_in_text import runs_into_a_word, urls_in
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import NO_DOUBT, Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.addresses import addresses_of
from ascribe_hooks.syntaxes.file_links import FileLinks, IntoPages
from ascribe_hooks.syntaxes.lost_names import lost_names
from ascribe_hooks.syntaxes.mirrors import Mirror, patterns_for
from ascribe_hooks.text import destinations

_ENCODED_SLASH = "(?i)%2F"
_PLACEHOLDER = r"\.\.\.|/path/to/|\$|%s|(?i:xxx|/(?:your|my)[-_])"


class Urls(IntoPages, LooseSyntax):
    """A URL says exactly what it names, unless it may go on, or is a test's data."""

    leads_to_sections = True

    def takes_url(self, reference: Reference) -> bool:
        return True

    def doubts_since(self, old_file: File | None, file: File, link: Link) -> Doubts | None:
        is_data = not is_page(file.path) and is_for(self.state, file.path, Purpose.TEST_DATA)
        is_unsure = (is_data and not roles.is_code(file.path)) or runs_into_a_word(file.data, link.reference)
        return doubts_of(Doubt.MAY_BE_NO_REFERENCE if is_unsure else None)

    def names_nothing(self, file: File, reference: Reference) -> bool:
        """For one that has no past: whether it is surely meant as a reference, and surely dangles."""
        link = Link(reference, self.resolve(file.path, reference))
        if not link.resolution.dangling or re.search(_PLACEHOLDER, reference.text):
            return False
        return self.doubts_since(file, file, link) == NO_DOUBT and self.is_reference(file, link)


class _Parts(NamedTuple):
    mirror: Mirror
    opening: str
    path: str
    ending: str  # all that follows, but a fragment that names a heading
    link: Reference  # the same target, as a link from the repository's root


class RepositoryUrls(Urls):
    kind = "repository-url"

    @cached_property
    def _links(self) -> FileLinks:
        return FileLinks(self.collection)

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], Mirror]]:
        addresses = self.state.shared(addresses_of)
        return patterns_for(addresses.repositories, addresses.branches) if addresses.repositories else []

    def find(self, file: File) -> Sequence[Reference]:
        return [url._replace(kind=self.kind) for url in urls_in(file.data) if self._split(url)]

    def _split(self, reference: Reference) -> _Parts | None:
        for pattern, mirror in self._patterns:
            if found := pattern.match(reference.text):
                rest = reference.text[found.end() :]
                ending, mark, fragment = rest.partition("#") if mirror.shows_headings else (rest, "", "")
                path = paths.child(mirror.folder, re.sub(_ENCODED_SLASH, "/", found["path"]))
                link = reference._replace(text=f"/{path}{mark}{fragment}", form="")
                return _Parts(mirror, reference.text[: found.start("path")], found["path"], ending, link)
        return None

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if not (parts := self._split(reference)):
            return UNVERIFIABLE
        return self._links.resolve("", parts.link).unproven()

    def doubts_since(self, old_file: File | None, file: File, link: Link) -> Doubts | None:
        parts = self._split(link.reference)
        return doubts_of(*(super().doubts_since(old_file, file, link) or ()), parts.mirror.doubt if parts else None)

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if not (parts := self._split(reference)):
            return
        for text in self._links.spellings("", parts.link, was, target):
            place, mark, fragment = destinations.as_url(text, like=reference.text).partition("#")
            place = place.removeprefix(f"/{parts.mirror.folder}").removeprefix("/")
            if "?" in parts.opening:
                place = destinations.percent_encode(place, "[&+]")
            if slash := re.search(_ENCODED_SLASH, parts.opening + parts.path):
                place = place.replace("/", slash[0])
            yield parts.opening + place + parts.ending + mark + fragment

    def search_terms(self) -> set[str]:
        return {f"/{repository.partition('/')[2]}" for repository in self.state.shared(addresses_of).repositories}

    def lost_words(self, change: Change) -> set[str]:
        return lost_names(change)

    def named_paths(self, path: str, reference: Reference) -> set[str] | None:
        return {self.resolve(path, reference).target.path}

    def hint(self, path: str, link: Link) -> str | None:
        parts = self._split(link.reference)
        return self._links.hint("", Link(parts.link, link.resolution)) if parts else None
