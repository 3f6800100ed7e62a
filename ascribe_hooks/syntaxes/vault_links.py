"""Markdown links in a wiki, which may omit `.md`, name a file as a wikilink would, and a heading by its text."""

from collections.abc import Iterator
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.syntax import IN_YAML, Search
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.model.references import Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.syntaxes.file_links import LinkWay
from ascribe_hooks.syntaxes.links import Links
from ascribe_hooks.syntaxes.names import find_heading, heading_chains
from ascribe_hooks.syntaxes.vault import Vault


class _NoteWay(LinkWay):
    """A note goes before the folder of its name, unless the name ends in a slash."""

    def readings(self, place: str) -> list[str]:
        return [place, f"{place}.md"]

    def find(self, name: str) -> Resolution | None:
        place = self.place(name) if name.endswith("/") else None
        return self.found(place) if place is not None and self.snapshot.has_folder(place) else super().find(name)


class VaultLinks(Links):
    kind_of_way = _NoteWay

    @cached_property
    def vault(self) -> Vault:
        return Vault(self.collection)

    def find_file(self, path: str, name: str) -> Resolution:
        found = super().find_file(path, name)
        is_missing = found.status is Status.NO_FILE and not found.doubt
        if is_missing and self.vault.obsidian_root is not None and not name.startswith("."):
            # Obsidian writes Markdown links as it writes wikilinks: by name, or from the vault's root.
            by_name = self.vault.find(path, name)
            same_case = paths.name(name) in (paths.name(by_name.target.path), paths.stem(by_name.target.path))
            if by_name.found and same_case:
                return by_name._replace(indirect=True)
        return found

    def find_fragment(self, path: str, found: Resolution) -> Resolution:
        by_id = super().find_fragment(path, found)
        if by_id.found:
            return by_id
        return self.find_by_text(by_id._replace(status=Status.FOUND)) or by_id

    def find_by_text(self, found: Resolution) -> Resolution | None:
        page = found.target.path
        if found.fragment.startswith("^") or not self.state.has_page(page):
            return None
        position = find_heading(self.outlines.outline(page), found.fragment)
        return None if position is None else found._replace(target=Target(page, position))

    def heading_names(self, path: str, was: Resolution, page: str, heading: int) -> Iterator[str]:
        if " " in was.fragment or (self.vault.obsidian_root is not None and not was.fragment.islower()):
            yield from heading_chains(self.outlines.outline(page), heading, 1)
        yield from super().heading_names(path, was, page, heading)

    def search(self, change: Change) -> Search:
        """A new file of any kind can take a name from another."""
        search = super().search(change)
        return search._replace(targets={*search.targets, *change.added})


class PropertyLinks(VaultLinks):
    """A Markdown link that is the whole of a quoted value in frontmatter, which Obsidian reads as one in the body."""

    kind = "property-link"

    def resolve(self, path: str, reference: Reference) -> Resolution:
        return super().resolve(path, _as_in_body(reference))

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        for text in super().spellings(path, _as_in_body(reference), was, target):
            yield text.replace("'", "''") if reference.form == "'" else text

    def takes_url(self, reference: Reference) -> bool:
        return reference.form == '"'

    def comment_form(self, path: str, reference: Reference) -> str:
        return IN_YAML


def _as_in_body(reference: Reference) -> Reference:
    text = reference.text.replace("''", "'") if reference.form == "'" else reference.text
    return reference._replace(kind=VaultLinks.kind, text=text, form=forms.MARKDOWN)
