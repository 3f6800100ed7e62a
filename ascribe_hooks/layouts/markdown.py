"""Plain Markdown, as GitHub renders it."""

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.layout import Layout
from ascribe_hooks.layouts.common import COMMON_RULES
from ascribe_hooks.syntaxes import COMMON_SYNTAXES
from ascribe_hooks.syntaxes.links import Links

LAYOUT = Layout(Collection, (Links, *COMMON_SYNTAXES), COMMON_RULES)
