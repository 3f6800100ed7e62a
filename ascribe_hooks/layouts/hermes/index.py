"""The rule about Hermes's `index.md`."""

from collections.abc import Iterable, Iterator, Sequence

from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.formats.markdown.prose import Block, name_of
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.hermes.pages import TYPES, Hermes
from ascribe_hooks.model.findings import Problem


def out_of_order(blocks: Iterable[Block], order: Sequence[str]) -> Iterator[tuple[Block, str]]:
    """The first known section that comes after one that should follow it, and a message."""
    known = [block for block in blocks if block.kind == "heading" and name_of(block) in order]
    level = min((block.level for block in known if block.level > 1), default=1)
    latest = None
    for heading in known:
        if heading.level != level:
            continue
        if latest and order.index(name_of(heading)) < order.index(name_of(latest)):
            yield heading, f"the section `{heading.text}` belongs before `{latest.text}`"
            return
        latest = heading


@rule("hermes-index", "warning")
def hermes_index(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """`index.md` is out of shape.

    Its sections go People, Projects, Patterns, Concepts, Goals, Attention; absent or empty ones are fine.
    Each page is listed once, under its own type, by a link that is relative to the root.
    """
    index = hermes.index
    if not hermes.snapshot.is_file(index):
        return
    prose = hermes.state.file(index).facts(PROSE)
    for heading, message in out_of_order(prose.blocks, TYPES):
        yield Problem(index, heading.line, message, "order")
    sections = [
        (heading, blocks[-1].last_line) for heading, blocks in prose.sections() if blocks and name_of(heading) in TYPES
    ]
    listed = set()
    for (reference, resolution), continues in hermes.entries:
        page, text = resolution.target.path, reference.text
        if continues or page == index:
            continue
        section = next((heading for heading, last in sections if heading.line < reference.line <= last), None)
        if text.startswith(("/", "../")):
            message = f"`{text}` must be relative to the memory's root"
        elif page and page in listed:
            message = f"`{text}` is listed twice"
        elif section and resolution.found and hermes.type_of(page) not in ("", name_of(section)):
            message = f"`{text}` is under {section.text}, and belongs under {hermes.type_of(page).title()}"
        else:
            message = ""
        listed.add(page)
        if message:
            yield Problem(index, reference.line, message, reference=reference)
