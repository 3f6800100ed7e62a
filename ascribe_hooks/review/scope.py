"""Where a review reports what is often harmless."""

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.settings import RuleSetting


def is_knowledge_base(collection: Collection) -> bool:
    return collection.layout != collection.state.catalog.plain_layout


def is_turned_on(rule: str, collection: Collection) -> bool:
    """In a knowledge base, or wherever the settings give the rule a level."""
    return is_knowledge_base(collection) or bool(collection.state.settings.rules.get(rule, RuleSetting()).level)
