"""The ways of naming a target that several layouts share. Each is a `Syntax`."""

from ascribe_hooks.core.syntax import Syntax
from ascribe_hooks.syntaxes.agents import AGENT_SYNTAXES
from ascribe_hooks.syntaxes.cited_paths import CitedPaths
from ascribe_hooks.syntaxes.repository_urls import RepositoryUrls
from ascribe_hooks.syntaxes.site_files import SITE_SYNTAXES

# What any text may hold, in any layout whose pages people write.
LOOSE_SYNTAXES = (RepositoryUrls, CitedPaths)
# What every layout of ordinary pages reads, beside its own kind of link.
COMMON_SYNTAXES: tuple[type[Syntax], ...] = (*SITE_SYNTAXES, *AGENT_SYNTAXES, *LOOSE_SYNTAXES)
