"""What coding agents' files name: imports, rule links, memories and globs."""

from ascribe_hooks.core.syntax import Syntax

AGENT_SYNTAXES: tuple[type[Syntax], ...] = ()
