"""What coding agents' files name: imports, rule links, memories and globs."""

from ascribe_hooks.core.syntax import Syntax
from ascribe_hooks.syntaxes.agents.globs import Globs
from ascribe_hooks.syntaxes.agents.links import AgentLinks
from ascribe_hooks.syntaxes.agents.mentions import Imports, Memories

AGENT_SYNTAXES: tuple[type[Syntax], ...] = (AgentLinks, Imports, Memories, Globs)
