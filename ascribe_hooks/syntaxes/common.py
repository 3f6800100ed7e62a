"""What every layout of ordinary pages reads, beside its own kind of link."""

from ascribe_hooks.core.syntax import Syntax
from ascribe_hooks.syntaxes.agents import AGENT_SYNTAXES
from ascribe_hooks.syntaxes.page_names import PageNames
from ascribe_hooks.syntaxes.site_files import SITE_SYNTAXES

COMMON_SYNTAXES: tuple[type[Syntax], ...] = (PageNames, *SITE_SYNTAXES, *AGENT_SYNTAXES)
