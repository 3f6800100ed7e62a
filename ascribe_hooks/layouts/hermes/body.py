"""Rules about the text of Hermes pages."""

import re
from collections.abc import Iterator

from ascribe_hooks.core.references import links_of
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.markdown.prose import entries
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.hermes.index import out_of_order
from ascribe_hooks.layouts.hermes.pages import Hermes
from ascribe_hooks.layouts.link_rules import about_link
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.text.dates import first_date

_SECTIONS = {
    "people": ("relationship", "communication style", "key context", "projects", "recent interactions"),
    "projects": ("overview", "role", "key people", "resources", "current state"),
}
_SOURCED = re.compile(r"\^\[source:|\(inferred\b", re.IGNORECASE)
NOTHING_YET = re.compile(
    r"\W*+(?:(?:none|unknown|tbd|n/a)\W*+\Z|(?:no|not|none|nothing)\b[^.]*\byet\b[^.]*+\W*+\Z|\Z)", re.IGNORECASE
)


@rule("hermes-sections", "advice")
def hermes_sections(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """The known sections of a person or a project are out of order.

    People: Relationship, Communication Style, Key Context, Projects, Recent Interactions.
    Projects: Overview, Role, Key People, Resources, Current State.
    """
    for file in context.files:
        if order := _SECTIONS.get(hermes.type_of(file.path)):
            for heading, message in out_of_order(file.facts(PROSE).blocks, order):
                yield Problem(file.path, heading.line, message, subject="")


@rule("hermes-interactions", "warning", limit=30)
def hermes_interactions(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """Recent Interactions has more than `limit` bullets, has one without a date, or isn't newest first."""
    limit = context.options["limit"]
    for file in context.files:
        if hermes.type_of(file.path) != "people":
            continue
        bullets = [entry[0] for entry in entries(file.facts(PROSE).under("recent interactions"))]
        if len(bullets) > limit:
            message = f"Recent Interactions has {len(bullets)} bullets, and the limit is {limit}"
            yield Problem(file.path, bullets[limit].line, message, "count", "fold the oldest into Key Context")
        above, in_order = None, True
        for bullet in bullets:
            day = first_date(bullet.text)
            if not day and not NOTHING_YET.match(bullet.text):
                yield Problem(file.path, bullet.line, "this interaction has no real YYYY-MM-DD date", bullet.text)
            elif day and above and day > above and in_order:
                in_order = False
                yield Problem(file.path, bullet.line, f"{day} is below {above}; the newest goes first", "order")
            above = day or above


@rule("hermes-unsourced", "advice")
def hermes_unsourced(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """A patterns page, or a person's Communication Style, says something and not how it is known.

    Passes: `Prefers short mail.^[source: thread of 2026-03-04]`, or `Prefers short mail (inferred).`
    """
    for file in context.files:
        if (kind := hermes.type_of(file.path)) not in ("patterns", "people"):
            continue
        blocks = file.facts(PROSE).blocks if kind == "patterns" else file.facts(PROSE).under("communication style")
        claims = [
            block for block in blocks if block.kind in ("paragraph", "item") and not NOTHING_YET.match(block.text)
        ]
        if claims and not any(_SOURCED.search(block.text) for block in blocks):
            yield Problem(file.path, claims[0].line, "this has neither a `^[source: …]` footnote nor `(inferred)`")


@rule("hermes-self-link", "advice")
def hermes_self_link(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """A page links to itself, other than to one of its headings.

    In `people/ana.md`, `[Ana](ana.md)` fails and `[context](#key-context)` passes.
    """
    for file in context.files:
        for link in links_of(hermes, file.path, Role.LINK):
            if link.resolution.target.path == file.path and link.reference.text and "#" not in link.reference.text:
                yield about_link(file.path, link, f"`{link.reference.text}` is this page itself")


@rule("hermes-log", "advice", limit=400)
def hermes_log(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """A paragraph or bullet in the root's `log.md` has more than `limit` characters."""
    limit = context.options["limit"]
    for file in context.files:
        if file.path != hermes.at("log.md"):
            continue
        for block in file.facts(PROSE).blocks:
            if block.kind in ("paragraph", "item") and len(block.text) > limit:
                message = f"this entry has {len(block.text):,} characters, and the limit is {limit:,}"
                yield Problem(file.path, block.line, message, block.text[:60])
