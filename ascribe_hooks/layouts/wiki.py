"""Obsidian vaults, agents' wikis and agents' memory folders."""

from collections.abc import Iterable

from ascribe_hooks.core.layout import Layout
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.layouts.knowledge import KnowledgeBase
from ascribe_hooks.layouts.wiki_rules import WIKI_RULES
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.syntaxes import COMMON_SYNTAXES
from ascribe_hooks.syntaxes.vault import obsidian_vaults
from ascribe_hooks.syntaxes.vault_links import VaultLinks
from ascribe_hooks.syntaxes.wikilinks import Wikilinks


class Wiki(KnowledgeBase):
    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        roots = obsidian_vaults(snapshot)
        for log in snapshot.named("log.md"):
            if paths.child(paths.parent(log), "index.md") in snapshot:
                roots.add(paths.parent(log))
        for folder in filter(None, map(paths.parent, snapshot.named("MEMORY.md"))):
            if sum(is_page(path) and paths.parent(path) == folder for path in snapshot.under(folder)) > 1:
                roots.add(folder)
        return roots

    def entry_points(self) -> list[str]:
        return list(filter(self.snapshot.is_file, map(self.at, ("index.md", "MEMORY.md"))))[:1]


LAYOUT = Layout(Wiki, (VaultLinks, Wikilinks, *COMMON_SYNTAXES), WIKI_RULES)
