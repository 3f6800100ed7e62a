"""The facts of one Ascribe page, before the model's phrases are put in."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import Reader

# Unicode's White_Space, which differs from what Python calls whitespace.
_WHITE_SPACE = "\t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_TO_SPACE = str.maketrans(dict.fromkeys(_WHITE_SPACE, " "))


def collapse(text: str) -> str:
    return " ".join(filter(None, text.translate(_TO_SPACE).split(" ")))


class Section(NamedTuple):
    level: int
    parts: Sequence[tuple[str, bool]]  # the title's text, and whether a phrase may stand in it
    line: int
    last_line: int
    own_id: str = ""
    is_term: bool = False


class Include(NamedTuple):
    reference: Reference
    with_heading: bool


class Leaf(NamedTuple):
    """A block that a quote can lie in."""

    line: int
    last_line: int
    text: str  # collapsed


class Source(NamedTuple):
    sections: Sequence[Section] = ()
    includes: Sequence[Include] = ()
    leaves: Sequence[Leaf] = ()
    raw_lines: Sequence[tuple[int, int]] = ()  # the first and last line of each `@memo:` container

    @staticmethod
    def restore(stored: Any) -> "Source":
        sections, includes, leaves, raw_lines = stored
        return Source(
            [*map(Section._make, sections)],
            [Include(Reference(*reference), with_heading) for reference, with_heading in includes],
            [*map(Leaf._make, leaves)],
            raw_lines,
        )


def source_reader(widgets: str) -> Reader[Source]:
    return Reader(
        "ascribe", "ascribe_hooks.layouts.ascribe.source_text:read_source", Source.restore, widgets, slow=True
    )
