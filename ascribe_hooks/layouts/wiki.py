"""Obsidian vaults, Foam and Marksman workspaces, agents' wikis and agents' memory folders."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ascribe_hooks.core.collection import Collection, collections_of, is_checked, owner_of
from ascribe_hooks.core.layout import Layout
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.layouts.knowledge import KnowledgeBase
from ascribe_hooks.layouts.wiki_rules import WIKI_RULES
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.syntaxes.common import COMMON_SYNTAXES
from ascribe_hooks.syntaxes.foam import Labels
from ascribe_hooks.syntaxes.unmarked_wikilinks import UnmarkedWikilinks
from ascribe_hooks.syntaxes.vault import folders_holding, marksman_projects, obsidian_vaults
from ascribe_hooks.syntaxes.vault_links import PropertyLinks, VaultLinks
from ascribe_hooks.syntaxes.wikilinks import Wikilinks

_MOST_UNREAD_TO_A_HIT = 10  # beyond that, brackets fit a page's name by chance


class Wiki(KnowledgeBase):
    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        roots = obsidian_vaults(snapshot) | folders_holding(snapshot, ".foam") | marksman_projects(snapshot)
        for log in snapshot.named("log.md"):
            if paths.child(paths.parent(log), "index.md") in snapshot:
                roots.add(paths.parent(log))
        for folder in filter(None, map(paths.parent, snapshot.named("MEMORY.md"))):
            if sum(is_markdown(path) and paths.parent(path) == folder for path in snapshot.under(folder)) > 1:
                roots.add(folder)
        return roots

    def entry_points(self) -> list[str]:
        return list(filter(self.snapshot.is_file, map(self.at, ("index.md", "MEMORY.md"))))[:1]


def notes(state: State) -> list[str]:
    """A line about the wikilinks that went unread, if some of them name pages. It reads all pages."""
    unread = [link for collection in collections_of(state) for link in _unread_wikilinks(collection)]
    if not (naming := [link for link in unread if link.target]):
        return []
    from ascribe_hooks.syntaxes.wiki_evidence import common_folder

    root = common_folder([path for link in naming for path in link])
    count = sum(paths.within(link.page, root) for link in unread)
    if count > _MOST_UNREAD_TO_A_HIT * len(naming):
        return []
    told = "1 wikilink was" if count == 1 else f"{count:,} wikilinks were"
    setting = f'collections = [{{ root = {json.dumps(root or ".", ensure_ascii=False)}, layout = "wiki" }}]'
    place = f"`{root}/`" if root else "this repository"
    return [f"{told} not read, since too little shows that {place} is a wiki. If it is, set {setting}"]


class _Unread(NamedTuple):
    page: str
    target: str  # the other page that it would name, or nothing


def _unread_wikilinks(collection: Collection) -> Iterator[_Unread]:
    wikilinks, state = references_of(collection).syntaxes.get(Wikilinks.kind), collection.state
    if not isinstance(wikilinks, UnmarkedWikilinks):
        return
    for page in state.pages:
        if (
            owner_of(state, page) is collection
            and (found := wikilinks.find(state.file(page)))
            and is_checked(state, page)
        ):
            for resolution in (wikilinks.resolve(page, wikilink) for wikilink in found):
                if resolution.doubt is Doubt.MAY_BE_NO_REFERENCE:
                    target = resolution.target.path
                    yield _Unread(page, target if resolution.found and is_markdown(target) and target != page else "")


LAYOUT = Layout(Wiki, (VaultLinks, PropertyLinks, Wikilinks, Labels, *COMMON_SYNTAXES), WIKI_RULES)
