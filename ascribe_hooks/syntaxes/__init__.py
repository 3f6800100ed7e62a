"""The ways of naming a target that several layouts share. Each is a `Syntax`."""

from ascribe_hooks.core.syntax import Syntax
from ascribe_hooks.syntaxes.agents import AGENT_SYNTAXES
from ascribe_hooks.syntaxes.site_files import SITE_SYNTAXES

# What every layout of ordinary pages reads, beside its own kind of link.
COMMON_SYNTAXES: tuple[type[Syntax], ...] = (*SITE_SYNTAXES, *AGENT_SYNTAXES)
