"""What a site names outside its links: includes, navigation and redirects."""

from ascribe_hooks.core.syntax import Syntax

SITE_SYNTAXES: tuple[type[Syntax], ...] = ()
