"""The rules about documentation sites, in whichever layout they stand."""

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Rule

SITE_RULES: tuple[Rule[Collection], ...] = ()
