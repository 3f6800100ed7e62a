"""The words that check, relink and refs share: a reference, its target, and how it resolved."""

from enum import Enum
from typing import Literal, NamedTuple

from ascribe_hooks.model.fixes import Doubt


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


class Start(NamedTuple):
    """How a reference came to its target. A rewrite keeps to that if it can."""

    way: str = ""  # the label of the way that found it
    read_in: Literal["file", "site", "host"] = "file"  # as on GitHub, in its page's site, or in a page that includes it
    opening: str = ""  # of a URL, up to the route; it may name a version
    is_included: bool = False  # the heading stands in a file that the named page includes


class Resolution(NamedTuple):
    status: Status
    target: Target  # when not found, the place that was looked for
    fragment: str = ""  # decoded
    choices: tuple[str, ...] = ()  # when ambiguous
    start: Start = Start()
    indirect: bool = False  # it works through a redirect or a host's leniency, which no rewrite may come to need
    # Of one that is found: a fix of it is only likely. Of any other: it is reported only if it held before.
    doubt: Doubt | None = None
    by_name: bool = False  # it has no path, only a name such as a label, and goes wherever its author puts that

    @property
    def found(self) -> bool:
        return self.status is _FOUND

    @property
    def held(self) -> bool:
        return self.found and self.doubt is not Doubt.MAY_BE_NO_REFERENCE

    @property
    def dangling(self) -> bool:
        return self.status in _DANGLING

    def unproven(self, applies: object = True) -> "Resolution":
        """A miss proves nothing, since it may name something that we can't see."""
        return self._replace(doubt=Doubt.UNSEEN) if applies and not (self.found or self.doubt) else self


UNVERIFIABLE = Resolution(Status.UNVERIFIABLE, Target(""))


class Link(NamedTuple):
    """A reference of any syntax, and how it resolved."""

    reference: Reference
    resolution: Resolution


class Lost(NamedTuple):
    """A target for which git shows no successor."""

    path: str
    fragment: str
    is_whole_file: bool  # False: only what the fragment names is gone


class Heading(NamedTuple):
    """A heading as one syntax sees it."""

    level: int
    title: str
    line: int
    last_line: int  # of its section, subsections included
    id: str
