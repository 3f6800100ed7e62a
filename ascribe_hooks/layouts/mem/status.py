"""A page's status, however its author wrote it down."""

import re
from typing import NamedTuple

from ascribe_hooks.formats.fields import read_fields
from ascribe_hooks.formats.markdown.prose import name_of, read_prose
from ascribe_hooks.repo.facts import File, Reader

_CLOSED = re.compile(r"(?:completed|done|closed|resolved|mitigated|superseded|duplicate|won ?t fix|cancell?ed)\b")
_OPEN = re.compile(r"(?:open|active|in progress|blocked|recurring|to ?do)\b")
_LABELLED = re.compile(r"\W*+status[ ]*+[:\t](.*)", re.IGNORECASE)


class PageStatus(NamedTuple):
    line: int
    written: str

    @property
    def _words(self) -> str:
        return " ".join(re.findall(r"[^\W_]+", self.written.casefold()))

    @property
    def is_closed(self) -> bool:
        return _CLOSED.match(self._words) is not None

    @property
    def is_open(self) -> bool:
        return _OPEN.match(self._words) is not None

    @property
    def is_superseded(self) -> bool:
        return self._words.startswith("superseded")


def read_status(data: bytes) -> PageStatus | None:
    for key, field in (read_fields(data) or {}).items():
        if key.lower() == "status" and field.value:
            return PageStatus(field.line, field.value)
    under_heading = False
    for block in read_prose(data).blocks:
        if block.kind in ("code", "html"):
            continue
        for offset, line in enumerate(block.text.split("\n")):
            labelled = _LABELLED.match(line)
            if labelled and labelled[1].strip():
                return PageStatus(block.line + offset, labelled[1].strip())
            if under_heading and block.kind != "heading":
                return PageStatus(block.line, line.strip())
        under_heading = block.kind == "heading" and name_of(block) == "status"
    return None


STATUS = Reader("mem-status", f"{__name__}:read_status", lambda stored: stored and PageStatus(*stored))


def status_of(file: File) -> PageStatus | None:
    status: PageStatus | None = file.facts(STATUS)
    return status
