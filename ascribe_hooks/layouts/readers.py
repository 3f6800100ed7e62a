"""The facts that more than one layout reads."""

from ascribe_hooks.repo.facts import Reader
from ascribe_hooks.text.page import Glance, Page
from ascribe_hooks.text.prose import Prose

GLANCE = Reader("glance", "ascribe_hooks.text.glance:glance", Glance._make)
PAGE = Reader("page", "ascribe_hooks.text.scanner:scan", Page.restore, slow=True)
PROSE = Reader("prose", "ascribe_hooks.text.prose:read_prose", Prose.restore, slow=True)
