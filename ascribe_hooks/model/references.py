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
    NO_ROUTE = "no route"  # a site may generate it
    AMBIGUOUS = "ambiguous"
    UNVERIFIABLE = "unverifiable"


class Resolution(NamedTuple):
    status: Status
    target: Target  # when not found, the place that was looked for
    fragment: str = ""  # decoded
    choices: tuple[str, ...] = ()  # when ambiguous
    start: str = ""  # where the path was taken from, in the layout's words; a rewrite keeps it if it can
    loosely: bool = False  # found by a fallback that not every renderer has

    @property
    def found(self) -> bool:
        return self.status is Status.FOUND

    @property
    def dangling(self) -> bool:
        return self.status in (Status.NO_FILE, Status.NO_ANCHOR, Status.NO_ROUTE)


UNVERIFIABLE = Resolution(Status.UNVERIFIABLE, Target(""))


class Heading(NamedTuple):
    """A heading as one layout sees it."""

    level: int
    title: str
    line: int
    last_line: int  # of its section, subsections included
    id: str
