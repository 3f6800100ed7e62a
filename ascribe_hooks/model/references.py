"""The words that check, relink and refs share: a reference, its target, and how it resolved."""

from enum import Enum
from typing import NamedTuple


class Reference(NamedTuple):
    """A span of a file that names a target."""

    kind: str  # the name of its syntax
    text: str  # the span as written; for `about`, the YAML value
    line: int
    column: int
    start: int  # byte offsets
    end: int
    quoting: str = ""  # <, " or ' round the span; = for an HTML attribute with no quotes
    form: str = ""  # which of its syntax's forms it has, where that changes what it means


class Target(NamedTuple):
    """A file or folder, and at most one thing inside it."""

    path: str
    heading: int | None = None  # position in the page's outline, which a title alone doesn't fix
    anchor: str = ""  # anything else: an HTML id, a block id, a line range, a key of ascribe.toml


class Status(Enum):
    FOUND = "found"
    NO_FILE = "no file"
    NO_ANCHOR = "no anchor"
    AMBIGUOUS = "ambiguous"
    UNVERIFIABLE = "unverifiable"


_FOUND, _DANGLING = Status.FOUND, (Status.NO_FILE, Status.NO_ANCHOR)  # looking up an enum's member is slow


class Resolution(NamedTuple):
    status: Status
    target: Target  # when not found, the place that was looked for
    fragment: str = ""  # decoded
    choices: tuple[str, ...] = ()  # when ambiguous
    start: str = ""  # where the path was taken from, in the syntax's words; a rewrite keeps it if it can
    by_fallback: bool = False  # found in a way that a rewrite must not come to depend on
    doubtful: bool = False  # it may name something that we can't see, so it counts only if it held before
    by_chance: bool = False  # found, but the text may be no reference at all, so a later loss proves nothing

    @property
    def found(self) -> bool:
        return self.status is _FOUND

    @property
    def held(self) -> bool:
        return self.found and not self.by_chance

    @property
    def dangling(self) -> bool:
        return self.status in _DANGLING


UNVERIFIABLE = Resolution(Status.UNVERIFIABLE, Target(""))


class Link(NamedTuple):
    """A reference of any syntax, and how it resolved."""

    reference: Reference
    resolution: Resolution


class Heading(NamedTuple):
    """A heading as one syntax sees it."""

    level: int
    title: str
    line: int
    last_line: int  # of its section, subsections included
    id: str
