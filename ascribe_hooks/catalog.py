"""Every layout, site and rule, by name."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from ascribe_hooks import layouts
from ascribe_hooks.core.rule import Rule
from ascribe_hooks.core.state import Catalog
from ascribe_hooks.sites import recognition
from ascribe_hooks.syntaxes import loose_syntaxes


@cache
def all_rules() -> dict[str, Rule[Any]]:
    """Those that a hook runs, layout by layout, then those that only `review` does."""
    from ascribe_hooks.review.rules import RULES

    rules = [*(rule for name in layouts.MARKS for rule in layouts.layout(name).rules), *RULES]
    in_hooks = [rule for rule in rules if rule.hook]
    in_review = sorted((rule for rule in rules if not rule.hook), key=lambda rule: rule.rank)
    return {rule.name: rule for rule in (*in_hooks, *in_review)}


def layouts_with(rule: Rule[Any]) -> list[str]:
    return [name for name in layouts.MARKS if rule in layouts.layout(name).rules]


def _rule_options() -> Mapping[str, Collection[str]]:
    return {name: rule.options for name, rule in all_rules().items()}


CATALOG = Catalog(
    layouts.MARKS,
    layouts.PLAIN,
    layouts.layout,
    _rule_options,
    recognition.GENERATORS,
    loose_syntaxes,
    recognition.format_of,
)
