"""Whether a page that no collection claims stands in a wiki."""

import heapq
import os
import posixpath
import zlib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.model.references import Status
from ascribe_hooks.repo import paths
from ascribe_hooks.syntaxes.vault import Vault
from ascribe_hooks.syntaxes.wikilinks import Wikilinks, name_and_fragment

_PAGES_SAMPLED = 50
_FEWEST_HITS, _FEWEST_HITS_IN_ONE_PAGE = 3, 5
_FEWEST_MISSES_AGAINST, _MISSES_TO_A_HIT_AGAINST = 3, 4


class Hit(NamedTuple):
    source: str
    target: str


class Tally(NamedTuple):
    """Of a folder's wikilinks, each name once for each page."""

    hits: list[Hit]  # those that name another page
    misses: int  # those that name nothing

    @property
    def shows_a_wiki(self) -> bool:
        is_one_page = len({hit.source for hit in self.hits}) == 1
        fewest = _FEWEST_HITS_IN_ONE_PAGE if is_one_page else _FEWEST_HITS
        return len(self.hits) >= fewest and len(self.hits) > self.misses

    @property
    def shows_none(self) -> bool:
        return self.misses >= _FEWEST_MISSES_AGAINST and self.misses > _MISSES_TO_A_HIT_AGAINST * len(self.hits)

    def covers(self, page: str) -> bool:
        """A README above the wiki's folder isn't part of it."""
        is_beside_a_target = any(paths.parent(hit.target) == paths.parent(page) for hit in self.hits)
        return paths.within(page, common_folder([hit.source for hit in self.hits])) or is_beside_a_target


def common_folder(files: list[str]) -> str:
    return posixpath.commonpath([paths.parent(file) for file in files])


class Evidence:
    def __init__(self, wikilinks: Wikilinks) -> None:
        self._wikilinks, self._collection = wikilinks, wikilinks.collection
        self._state, self._snapshot = wikilinks.state, wikilinks.snapshot
        self._tally, self._marked_root = cache(self._count), cache(self._find_marked_root)
        self.is_in_wiki = cache(self._is_in_wiki)
        self._vault = cache(lambda *homes: Vault(self._collection, homes))

    def vault_of(self, page: str) -> Vault:
        if (root := self._marked_root(paths.parent(page))) is not None:
            return self._vault(root)
        return self._vault(paths.parent(page).partition("/")[0], "")

    def _is_in_wiki(self, page: str) -> bool:
        """The nearest folder that shows anything decides."""
        if (root := self._marked_root(paths.parent(page))) is not None:
            return not self._tally(root).shows_none
        for tally in map(self._tally, paths.ancestors(page)):
            if tally.shows_a_wiki or tally.shows_none:
                return tally.shows_a_wiki and tally.covers(page)
        return False

    def _find_marked_root(self, folder: str) -> str | None:
        marked = (root for above in (folder, *paths.ancestors(folder)) for root in self._marked_from(above))
        return max((root for root in marked if paths.within(folder, root)), key=len, default=None)

    def _marked_from(self, folder: str) -> Iterator[str]:
        """The vaults that a folder's .gitignore speaks of, and the folder itself if Foam's old settings are there."""
        if paths.child(folder, ".vscode/foam.json") in self._snapshot:
            yield folder
        for line in self._state.file(paths.child(folder, ".gitignore")).lines:
            vault, is_named, rest = f"/{line.strip().lstrip('!')}".partition("/.obsidian")
            if is_named and rest[:1] in ("", "/", "*") and not line.startswith("#"):
                yield paths.child(folder, vault.partition("*")[0].strip("/"))

    def _count(self, folder: str) -> Tally:
        # By a hash of the path, so that the sample is spread out, and is the same and cached from commit to commit.
        pages = filter(is_markdown, self._snapshot.under(folder))
        sampled = heapq.nsmallest(_PAGES_SAMPLED, pages, key=lambda page: zlib.crc32(os.fsencode(page)))
        own = list(filter(self._collection.has_page, sampled))
        self._state.prepare_linking_pages(own)
        hits, misses = [], 0
        for page in own:
            wikilinks = self._wikilinks.find(self._state.file(page))
            for name in {name_and_fragment(wikilink)[0] for wikilink in wikilinks} - {""}:
                found = self.vault_of(page).find(page, name)
                if found.status is Status.NO_FILE:
                    misses += 1
                elif is_markdown(found.target.path) and found.target.path != page:
                    hits.append(Hit(page, found.target.path))
        return Tally(hits, misses)
