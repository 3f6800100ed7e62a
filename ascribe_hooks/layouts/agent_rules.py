"""The rules about coding agents' files, in whichever layout they stand."""

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Rule

AGENT_RULES: tuple[Rule[Collection], ...] = ()
