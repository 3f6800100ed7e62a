"""The memory of the Hermes assistant."""

from ascribe_hooks.core.layout import Layout
from ascribe_hooks.layouts.common import COMMON_RULES
from ascribe_hooks.layouts.hermes import body, index, names, projects, records
from ascribe_hooks.layouts.hermes.pages import Hermes, HermesLinks
from ascribe_hooks.layouts.knowledge import page_unindexed, secret_stored
from ascribe_hooks.syntaxes.common import COMMON_SYNTAXES

LAYOUT = Layout(
    Hermes,
    (HermesLinks, *COMMON_SYNTAXES),
    (
        *COMMON_RULES,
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
        names.hermes_name,
        projects.hermes_project,
        body.hermes_self_link,
        body.hermes_log,
    ),
)
