"""The memory of the Hermes assistant."""

from ascribe_hooks.core.collection import Layout
from ascribe_hooks.layouts import markdown
from ascribe_hooks.layouts.hermes import body, index, records
from ascribe_hooks.layouts.hermes.pages import Hermes
from ascribe_hooks.layouts.markdown.knowledge import page_unindexed, secret_stored

LAYOUT = Layout(
    Hermes,
    (
        *markdown.LAYOUT.rules,
        secret_stored,
        records.hermes_frontmatter,
        records.hermes_decay,
        records.hermes_identity,
        page_unindexed,
        index.hermes_index,
        body.hermes_sections,
        body.hermes_interactions,
        records.hermes_applied,
        records.hermes_record_lost,
        body.hermes_unsourced,
        body.hermes_log,
    ),
)
