"""A page on its way from a site's dialect to the CommonMark that the parser reads."""

import re
from bisect import bisect_right
from typing import NamedTuple

from ascribe_hooks.formats.markdown.page import Unseen
from ascribe_hooks.formats.markdown.places import Place, Span, is_local
from ascribe_hooks.text.source import page_parts

# Stands for a byte that the parser won't get. No UTF-8 text has it, so offsets hold until the draft is finished.
CUT = b"\xff"
# Stands for text that the generator computes. A destination that holds it is not followed.
COMPUTED = b"{{."

_ALL_BUT_LINE_FEEDS = CUT * 10 + b"\n" + CUT * 245
_CUTS = re.compile(CUT + CUT + b"*+")  # opening with a literal, it is found many times sooner
_REST_OF_LINE = re.compile(rb"[ \t\r]*+(?:\n|\Z)")
_WIDEST_MARGIN = 200


class Inclusion(NamedTuple):
    """An `Include` whose line isn't counted yet."""

    start: int
    lands_at: int | None
    part: str = ""
    as_code: bool = False
    name: str = ""


class Draft:
    """The text as rewritten so far, and what was found in the parts that the parser won't see.

    Every offset is one of the original, and no line is ever added or removed.
    """

    def __init__(self, data: bytes) -> None:
        self.original = data
        self.text = bytearray(data)
        self.body = page_parts(data)[1]
        self.places: list[Place] = []
        self.places_unless_code: list[Place] = []
        self.inclusions: list[Inclusion] = []
        self.behind_base_url: set[int] = set()  # where a destination would start
        self.anchors: list[str] = []
        self.labels: list[tuple[int, str]] = []
        self.unseen: list[Unseen] = []
        self.comments: list[Span] = []
        self.fences: list[Span] = []
        self.hidden_code: list[Span] = []

    def cut(self, start: int, end: int) -> None:
        self.text[start:end] = self.text[start:end].translate(_ALL_BUT_LINE_FEEDS)

    def replace(self, start: int, end: int, stand_in: bytes) -> None:
        """Cut a span, and leave `stand_in` there if the span's first line has room for it."""
        self.cut(start, end)
        if self.text.startswith(CUT * len(stand_in), start, end):
            self.text[start : start + len(stand_in)] = stand_in

    def mask(self, start: int, end: int) -> None:
        """Take out a tag whose output we don't know."""
        margin = self.margin(start, end)
        # An indented one may be all that shows a code block, or keeps a block of HTML together.
        if margin is not None and len(margin.expandtabs(4)) < 4:
            self.cut(start, end)
        else:
            self.replace(start, end, COMPUTED)

    def margin(self, start: int, end: int) -> bytes | None:
        """The indentation of a span that has its lines to itself. None if it shares one."""
        if not _REST_OF_LINE.match(self.text, end):
            return None
        before = self.text[max(self.body, start - _WIDEST_MARGIN) : start].rpartition(b"\n")[2].replace(CUT, b"")
        return None if before.strip(b" \t>") else bytes(before)

    def hide_code(self, start: int, end: int) -> None:
        """Take out code that CommonMark wouldn't know for code."""
        self.hidden_code.append((start, end))
        self.cut(start, end)

    def written(self, start: int, end: int) -> str:
        return self.original[start:end].decode(errors="replace")

    def refer(self, place: Place) -> bool:
        """Keep a reference, unless it leads out of the repository or is computed."""
        text = self.written(place.start, place.end)
        if not is_local(text) or "\n" in text:
            return False
        self.places.append(place)
        return True

    def include(self, place: Place, tag_start: int, part: str = "", as_code: bool = False) -> None:
        if self.refer(place):
            self.inclusions.append(Inclusion(place.start, tag_start, part, as_code))

    def take_html(self, start: int, end: int) -> None:
        """Take out a tag that would make the parser read the Markdown after it as HTML."""
        from ascribe_hooks.formats.markdown import markup

        places, anchors = markup.read(self.original, start, end)
        self.places += places
        self.anchors += anchors
        self.cut(start, end)

    def finished(self) -> "Rewritten":
        return Rewritten(bytes(self.text))


class Rewritten:
    """What the parser reads, and the way from its offsets back to the original's."""

    def __init__(self, text: bytes) -> None:
        self.data = text.replace(CUT, b"")
        self._starts, self._shifts = [0], [0]
        for cut in _CUTS.finditer(text):
            self._starts.append(cut.start() - self._shifts[-1])
            self._shifts.append(self._shifts[-1] + cut.end() - cut.start())

    def original_offset(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._starts, offset) - 1]

    def last_cut(self, offset: int) -> tuple[int, Span]:
        """Where the last cut up to `offset` was made, and the span of the original that it took."""
        index = bisect_right(self._starts, offset) - 1
        at = self._starts[index]
        return at, (at + self._shifts[max(0, index - 1)], at + self._shifts[index])

    def original_span(self, start: int, end: int) -> Span:
        return self.original_offset(start), self.original_offset(end - 1) + 1
