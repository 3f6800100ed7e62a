"""Every rule, by name."""

from collections.abc import Collection, Mapping
from functools import cache

from ascribe_hooks import layouts
from ascribe_hooks.core.collection import Rule


@cache
def rules_by_layout() -> dict[str, list[Rule]]:
    """The rules of each layout, then those that only `review` runs."""
    from ascribe_hooks.layouts.mem.credit import mem_agent_credit
    from ascribe_hooks.review import RULES

    found = {name: list(layouts.layout(name).rules) for name in layouts.MARKS}
    found["mem"].append(mem_agent_credit)
    return found | {"review": list(RULES)}


@cache
def all_rules() -> dict[str, Rule]:
    return {rule.name: rule for rules in rules_by_layout().values() for rule in rules}


def rule_options() -> Mapping[str, Collection[str]]:
    return {name: rule.options for name, rule in all_rules().items()}


CATALOG = rule_options
