"""What a site names outside its links: includes, navigation and redirects."""

from ascribe_hooks.core.syntax import Syntax
from ascribe_hooks.syntaxes.site_files.frontmatter import FrontmatterRoutes
from ascribe_hooks.syntaxes.site_files.includes import Includes
from ascribe_hooks.syntaxes.site_files.navigation import Navigation

SITE_SYNTAXES: tuple[type[Syntax], ...] = (Includes, Navigation, FrontmatterRoutes)
