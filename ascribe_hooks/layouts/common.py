"""The rules of every layout of ordinary pages."""

from ascribe_hooks.layouts import link_rules
from ascribe_hooks.layouts.agent_rules import AGENT_RULES
from ascribe_hooks.layouts.citation_rules import CITATION_RULES
from ascribe_hooks.layouts.site_rules import SITE_RULES
from ascribe_hooks.layouts.symbols import symbol_missing

COMMON_RULES = (
    link_rules.link_broken,
    link_rules.anchor_broken,
    link_rules.definition_missing,
    link_rules.page_unreadable,
    *CITATION_RULES,
    symbol_missing,
    *SITE_RULES,
    *AGENT_RULES,
)
