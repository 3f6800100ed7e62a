"""The facts that more than one layout reads."""

from ascribe_hooks.formats.markdown.page import Glance, Page
from ascribe_hooks.formats.markdown.prose import Prose
from ascribe_hooks.repo.facts import Reader

GLANCE = Reader("glance", "ascribe_hooks.formats.markdown.glance:glance", Glance._make)
PAGE = Reader("page", "ascribe_hooks.formats.markdown.scanner:scan", Page.restore, slow=True)
PROSE = Reader("prose", "ascribe_hooks.formats.markdown.prose:read_prose", Prose.restore, slow=True)
