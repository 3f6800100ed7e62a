"""MEM knowledge bases."""

from ascribe_hooks.core.collection import Layout
from ascribe_hooks.layouts import wiki
from ascribe_hooks.layouts.markdown.knowledge import page_unindexed
from ascribe_hooks.layouts.mem import extensions, items, records, structure
from ascribe_hooks.layouts.mem.pages import Mem

LAYOUT = Layout(
    Mem,
    (
        *wiki.LAYOUT.rules,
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
        structure.mem_cache_linked,
        structure.mem_link_style,
        structure.source_missing,
    ),
)
