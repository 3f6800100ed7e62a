"""MEM knowledge bases."""

from ascribe_hooks.core.layout import Layout
from ascribe_hooks.layouts.knowledge import page_unindexed
from ascribe_hooks.layouts.mem import ageing, credit, decisions, extensions, gaps, items, questions, records, structure
from ascribe_hooks.layouts.mem.machine_paths import mem_machine_path
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.layouts.mem.sources import Sources, mem_source_wanted
from ascribe_hooks.layouts.wiki_rules import WIKI_RULES
from ascribe_hooks.syntaxes.common import COMMON_SYNTAXES
from ascribe_hooks.syntaxes.vault_links import VaultLinks
from ascribe_hooks.syntaxes.wikilinks import Wikilinks

LAYOUT = Layout(
    Mem,
    (VaultLinks, Wikilinks, Sources, *COMMON_SYNTAXES),
    (
        *WIKI_RULES,
        structure.mem_config,
        structure.mem_config_unknown,
        structure.mem_file_missing,
        records.mem_decision_name,
        records.mem_decision_sections,
        records.mem_decision_superseded,
        records.mem_decision_deleted,
        records.mem_log_name,
        records.mem_log_status,
        items.mem_item_misplaced,
        items.mem_item_status,
        page_unindexed,
        items.mem_index_group,
        structure.mem_temporary_file,
        items.mem_archive_category,
        extensions.mem_extension,
        extensions.mem_extension_version,
        mem_machine_path,
        structure.mem_cache_linked,
        structure.mem_link_style,
        credit.mem_agent_credit,
        decisions.decision_outdated,
        ageing.item_done,
        ageing.item_stale,
        ageing.draft_stale,
        mem_source_wanted,
        gaps.page_wanted,
    ),
    questions=[questions.generalizations],
)
