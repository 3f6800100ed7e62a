"""The lines of a file at which an include may start or end."""

import re

from ascribe_hooks.repo.facts import Reader

PART_MARKS: Reader[list[str]] = Reader("part-marks", f"{__name__}:read_part_marks", list)


def read_part_marks(data: bytes) -> list[str]:
    mark = rb"ANCHOR:|[Rr]egion +\w|8<-|(?i:(?:<!--|#|//|%|\.\.|/\*)[^\n]{0,60}?(?:start|begin|end)(?![a-z]))"
    lines = filter(re.compile(mark).search, data.splitlines())
    return sorted({line.strip().decode(errors="replace") for line in lines})
