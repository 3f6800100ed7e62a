"""Obsidian's `.canvas` files."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.collection import collections_of, owner_of
from ascribe_hooks.core.ways import FileWay, look_in_folders
from ascribe_hooks.formats.readers import references_reader
from ascribe_hooks.model.references import UNVERIFIABLE, Reference, Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.file_links import IntoPages
from ascribe_hooks.syntaxes.wikilinks import Wikilinks

CANVAS = references_reader("canvas", "ascribe_hooks.formats.canvas:read_canvas")
_SUFFIX = ".canvas"
_CARD = "card"


class Canvas(IntoPages):
    kind = "canvas"

    def reads(self, path: str) -> bool:
        return path.endswith(_SUFFIX)

    def other_files(self) -> Iterable[str]:
        return self.snapshot.containing(f"{_SUFFIX}\0")

    def prepare(self, files: Sequence[str]) -> None:
        self.state.prepare(CANVAS, files)

    def find(self, file: File) -> Sequence[Reference]:
        return file.facts(CANVAS)

    @cached_property
    def _wikilinks_by_root(self) -> dict[str, Wikilinks]:
        return {collection.root: Wikilinks(collection) for collection in reversed(collections_of(self.state))}

    def _wikilinks(self, path: str) -> Wikilinks:
        """Those of a page that stood beside the canvas."""
        return self._wikilinks_by_root[owner_of(self.state, f"{path}.md").root]

    def resolve(self, path: str, reference: Reference) -> Resolution:
        wikilinks = self._wikilinks(path)
        if reference.form == _CARD:
            found = UNVERIFIABLE if reference.text.startswith("#") else wikilinks.resolve(path, reference)
        else:
            name, _, heading = reference.text.partition("#")
            found = look_in_folders([FileWay(self, root, root) for root in self._roots(path)], name)
            if heading and found.found:
                inside = wikilinks.resolve(found.target.path, reference._replace(text=f"#{heading}"))
                found = inside._replace(start=found.start)
        # A canvas has no comments, so a finding that is older than the change could never be put aside.
        return found._replace(choices=()).unproven()

    def _roots(self, path: str) -> list[str]:
        """A node is a path from the vault's root. Unless the vault is marked, that may be any folder above."""
        vault = self._wikilinks(path).vault_of(path).obsidian_root
        return [*reversed(list(paths.ancestors(path)))] if vault is None else [vault]

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        wikilinks = self._wikilinks(path)
        if reference.form == _CARD:
            yield from wikilinks.spellings(path, reference, was, target)
            return
        _, mark, old = reference.text.partition("#")
        roots = self._roots(path)
        root = roots[0] if len(roots) == 1 else was.start.way
        if root in roots and paths.within(target.path, root):
            headings = wikilinks.fragments(old, target) if mark else [""]
            for heading in headings:
                yield paths.below(target.path, root) + mark + heading

    def written(self, file: File, reference: Reference, text: str) -> str:
        from ascribe_hooks.formats.canvas import as_json

        return as_json(text, file.data[reference.start : reference.end].decode())

    def shown(self, reference: Reference) -> str:
        return f"[[{reference.text}]]" if reference.form == _CARD else reference.text
