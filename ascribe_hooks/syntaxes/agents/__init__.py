"""What coding agents' files name: imports, rule links, memories and globs."""

from ascribe_hooks.core.syntax import Syntax
from ascribe_hooks.syntaxes.agents.globs import Globs, ListedPaths
from ascribe_hooks.syntaxes.agents.imports import Imports, Memories
from ascribe_hooks.syntaxes.agents.links import AgentLinks

AGENT_SYNTAXES: tuple[type[Syntax], ...] = (AgentLinks, Imports, Memories, Globs, ListedPaths)
