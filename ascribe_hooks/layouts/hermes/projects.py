"""The rule about the sections of a project's page."""

import re
from collections.abc import Iterator

from ascribe_hooks.core.references import links_of
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.markdown.prose import entries
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.hermes.body import NOTHING_YET
from ascribe_hooks.layouts.hermes.pages import Hermes
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.sentences import sentences

_HEALTH = re.compile(r"\*\*Health(?::\*\*|\*\*:)[\W_]*+([^\W_]*)", re.IGNORECASE)
_MOST_SENTENCES = 5


@rule("hermes-project", "advice")
def hermes_project(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """A project's page is out of shape.

    Its Overview has at most five sentences. Each bullet under Key People links a page in `people/`.
    `**Health:**` is green, amber or red, and a reason may follow.
    """
    for file in context.files:
        if hermes.type_of(file.path) == "projects":
            yield from _long_overview(file)
            yield from _unlinked_people(hermes, file)
            yield from _unknown_health(file)


def _long_overview(file: File) -> Iterator[Problem]:
    blocks = [block for block in file.facts(PROSE).under("overview") if block.kind in ("paragraph", "item")]
    count = sum(1 for block in blocks for _ in sentences(block.text))
    if count > _MOST_SENTENCES:
        message = f"the Overview has {count} sentences, and the limit is {_MOST_SENTENCES}"
        yield Problem(file.path, blocks[0].line, message, "overview")


def _unlinked_people(hermes: Hermes, file: File) -> Iterator[Problem]:
    linking_lines = {
        link.reference.line
        for link in links_of(hermes, file.path, Role.LINK)
        if paths.within(link.resolution.target.path, hermes.at("people")) or link.resolution.dangling
    }
    for entry in entries(file.facts(PROSE).under("key people")):
        bullet, lines = entry[0], range(entry[0].line, entry[-1].last_line + 1)
        if linking_lines.isdisjoint(lines) and not NOTHING_YET.match(bullet.text):
            yield Problem(file.path, bullet.line, "this bullet under Key People links no page in people/", bullet.text)


def _unknown_health(file: File) -> Iterator[Problem]:
    for block in file.facts(PROSE).blocks:
        if block.kind == "code" or "health" not in block.text.lower():
            continue
        for number in range(block.line, block.last_line + 1):
            health = _HEALTH.search(file.lines[number - 1])
            if health and health[1].lower() not in ("green", "amber", "red"):
                written = f"`{health[1]}`" if health[1] else "not given in a word"
                yield Problem(file.path, number, f"Health is {written}, and must be green, amber or red", "health")
