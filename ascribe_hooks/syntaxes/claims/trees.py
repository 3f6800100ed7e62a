"""The entries of a drawn folder tree."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.model.fixes import Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import Link, Reference, Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File, Reader
from ascribe_hooks.syntaxes.addresses import addresses_of
from ascribe_hooks.syntaxes.claims.placed_paths import PlacedPaths, usual_starts

_TREES = Reader(
    "trees",
    "ascribe_hooks.formats.drawn_trees:read_trees",
    lambda stored: [[*map(Reference._make, tree)] for tree in stored],
)
# Under a title that is neither a folder nor our name, a few entries may match by chance.
_FEWEST_PROVING_A_TITLE = 5
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml")
_PLACEHOLDER = r"[*<>{}…]|\.\.\.(?!\w)"


class TreeEntries(PlacedPaths):
    kind = "tree-entry"
    writable = r"[^\s#]+"

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        self._tops = cache(self._tops_of)
        self._held = cache(self._count_entries)

    def find(self, file: File) -> Sequence[Reference]:
        return [entry for tree in file.facts(_TREES) for entry in tree]

    def _tops_of(self, path: str, title: str) -> tuple[list[str], bool]:
        """The folders that a tree may draw, and whether its title names them."""
        starts = usual_starts(self.snapshot, path)
        named = [paths.join(start, title) for start in (*starts, *map(paths.parent, starts))] if title else []
        if title and not any(folder and self.snapshot.has_folder(folder) for folder in named):
            # Such as `tools/` for `src/relay/tools/`, if there is no other.
            ends = {f"/{file}".partition(f"/{title}/")[0][1:] for file in self.snapshot.containing(f"/{title}/")}
            named = [paths.child(end, title) for end in ends] if len(ends) == 1 else []
        found = [folder for folder in dict.fromkeys(named) if folder and self.snapshot.has_folder(folder)]
        # A project often has a package of its own name.
        return [*found, *(starts if not found or self._is_our_name(title) else [])], bool(found) or self._is_our_name(
            title
        )

    def _is_our_name(self, title: str) -> bool:
        if not title or title.lower() in map(paths.name, self.state.shared(addresses_of).repositories):
            return True
        named = rf"""(?m)(?:^|[{{,])\s*+"?name"?\s*+[:=]\s*+["'](?:@[\w-]++/)?{re.escape(title)}["']"""
        return any(re.search(named, self.state.file(manifest).text) for manifest in _MANIFESTS)

    def folders(self, path: str, reference: Reference) -> list[str]:
        """When a folder goes, only its own entry is reported."""
        title, *above = reference.form.split("\0")
        places = (paths.join(top, "/".join(above)) for top in self._tops(path, title)[0])
        return [place for place in places if place is not None and self.snapshot.has_folder(place)]

    def is_reference(self, file: File, link: Link) -> bool:
        """Not in an example, which is a tree whose other entries mostly don't exist."""
        title, *above = link.reference.form.split("\0")
        trees = file.facts(_TREES)
        position = bisect_right(trees, link.reference.line, key=lambda tree: tree[0].line) - 1
        held, drawn = self._held(file, position, link.resolution.start.way.removesuffix("/".join(above)).rstrip("/"))
        is_titled = self._tops(file.path, title)[1]
        return 2 * (held - 1) >= drawn - 1 and (is_titled or held >= _FEWEST_PROVING_A_TITLE)

    def _count_entries(self, file: File, position: int, top: str) -> tuple[int, int]:
        """How many of a tree's entries exist below a folder, and how many it has."""
        entries = [entry for tree in file.facts(_TREES)[position : position + 1] for entry in tree]
        drawn = ["/".join([*entry.form.split("\0")[1:], entry.text]) for entry in entries]
        places = [paths.join(top, path) for path in drawn if not re.search(_PLACEHOLDER, path)]
        return sum(bool(place and self.snapshot.exists(place)) for place in places), len(places)

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        """For a rename in place. An entry that belongs under another folder would have to be drawn anew."""
        depth = reference.text.rstrip("/").count("/")
        texts = super().spellings(path, reference, was, target)
        return (text for text in texts if text.rstrip("/").count("/") == depth and not text.startswith("../"))

    def doubts_about(self, file: File, reference: Reference) -> Doubts:
        return doubts_of(Doubt.AUTHORS_WORDS)
