"""Wikilinks: `[[page#Heading]]`."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.syntax import IN_HTML, IN_YAML, ParsedSyntax, Search
from ascribe_hooks.formats.readers import references_reader
from ascribe_hooks.model.references import Link, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.syntaxes import near_misses
from ascribe_hooks.syntaxes.file_links import IntoPages
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.similarity import did_you_mean

if TYPE_CHECKING:  # a plain repository loads this module on every commit, and most have no wikilink
    from ascribe_hooks.syntaxes.vault import Vault
    from ascribe_hooks.syntaxes.vault_links import VaultLinks

LABELS = references_reader("labels", "ascribe_hooks.formats.foam:read_labels")

_NOT_IN_A_NAME = frozenset("#|[]`\r\n")
_ESCAPED_QUOTES = {"'": "''", '"': '\\"'}  # in frontmatter, a wikilink is a YAML string


def name_and_fragment(reference: Reference) -> tuple[str, str | None]:
    text, quote = reference.text, reference.quoting
    name, mark, fragment = (text.replace(_ESCAPED_QUOTES[quote], quote) if quote else text).partition("#")
    return name.strip(), fragment.strip() if mark else None


class Wikilinks(IntoPages, ParsedSyntax):
    kind = "wikilink"
    leads_to_sections = True

    @cached_property
    def _links(self) -> "VaultLinks":
        """A wikilink can name whatever a Markdown link in the same wiki can."""
        from ascribe_hooks.syntaxes.vault_links import VaultLinks

        return VaultLinks(self.collection)

    def vault_of(self, path: str) -> "Vault":
        return self._links.vault

    def resolve(self, path: str, reference: Reference) -> Resolution:
        found = self._by_name(path, reference)
        # A link definition with its label says where it leads, and is checked in its own right.
        return found.unproven() if found.dangling and self.definition(path, reference) else found

    def definition(self, path: str, reference: Reference) -> Reference | None:
        """The label of the link definition that a wikilink is paired with."""
        if path not in self._labels:
            labels = self.state.file(path).facts(LABELS) if self.state.has_page(path) else ()
            self._labels[path] = {fold(label.text): label for label in labels}
        return self._labels[path].get(fold(reference.text))

    @cached_property
    def _labels(self) -> dict[str, dict[str, Reference]]:
        return {}

    def _by_name(self, path: str, reference: Reference) -> Resolution:
        links, (name, fragment) = self._links, name_and_fragment(reference)
        found = self.vault_of(path).find(path, name) if name else links.own_page(path)
        if not fragment:
            return found
        found = found._replace(fragment=fragment)
        if not found.found:
            return found
        return links.find_by_text(found) or links.find_fragment(path, found)

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        old, fragment = name_and_fragment(reference)
        is_whole = fragment is None and target.heading is None
        fragments = [None] if is_whole else self.fragments(fragment or "", target)
        quote = reference.quoting
        for name in filter(_NOT_IN_A_NAME.isdisjoint, (old, *self._names(path, old, was, target.path))):
            for part in fragments:
                text = name if part is None else f"{name}#{part}"
                yield text.replace(quote, _ESCAPED_QUOTES[quote]) if quote else text

    def fragments(self, old: str, target: Target) -> list[str]:
        """What may follow the #, the old text first."""
        from ascribe_hooks.syntaxes.names import heading_chains

        if target.heading is None:
            return [old]
        return [old, *heading_chains(self.outlines.outline(target.path), target.heading, old.count("#") + 1)]

    def _names(self, path: str, old: str, was: Resolution, file: str) -> Iterator[str]:
        if was.start.way == "title":
            yield from sorted(self.vault_of(path).titles_of(file))
        had_suffix = bool(old) and fold(old).endswith(fold(paths.suffix(was.target.path)))
        for place in (file,) if had_suffix else (paths.without_suffix(file), file):
            if "/" in old:
                yield from self._from_the_same_start(path, old, was, place)
            segments = place.split("/")
            for length in range(min(old.count("/") + 1, len(segments)), len(segments) + 1):
                yield "/".join(segments[-length:])
            yield paths.relative(place, paths.parent(path))

    def _from_the_same_start(self, path: str, old: str, was: Resolution, place: str) -> Iterator[str]:
        for way in self.vault_of(path).ways(path, old):
            if way.label == was.start.way == "page" and old.startswith("."):
                name = paths.relative(place, way.folder)
                yield f"./{name}" if old.startswith("./") and not name.startswith("../") else name
            elif way.label == was.start.way and paths.within(place, way.folder):
                yield way.prefix + paths.below(place, way.folder)

    def search(self, change: Change) -> Search:
        search = self._links.search(change)
        # A title may be spelled in many ways, so no word finds the links to it.
        loses_titles = search.targets or search.reshaped
        return (
            search._replace(files=self.collection.pages)
            if loses_titles and self._links.vault.goes_by_titles
            else search
        )

    def words_for(self, path: str) -> set[str] | None:
        return self._links.words_for(path)

    def shown(self, reference: Reference) -> str:
        return f"[[{reference.text}]]"

    def hint(self, path: str, link: Link) -> str | None:
        reference, resolution = link
        if resolution.status is Status.NO_FILE:
            stems = {paths.stem(page) for page in self.collection.pages}
            return did_you_mean(paths.name(name_and_fragment(reference)[0]), stems, least=80)
        page = resolution.target.path
        titles = [heading.title for heading in self.outlines.outline(page)]
        anchors = self.state.page(self.state.file(page)).anchors
        return near_misses.fragment_hint(resolution.fragment, [*titles, *anchors])

    def comment_form(self, path: str, reference: Reference) -> str:
        return IN_YAML if reference.quoting else IN_HTML
