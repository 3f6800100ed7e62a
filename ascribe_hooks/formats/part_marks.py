"""The lines of a file at which an include may start or end."""

import re

_MARK = rb"ANCHOR:|[Rr]egion +\w|8<-|(?i:(?:<!--|#|//|%|\.\.|/\*)[^\n]{0,60}?(?:start|begin|end)(?![a-z]))"


def loses_a_mark(old: bytes, new: bytes) -> bool:
    lost_lines = set(map(bytes.strip, old.splitlines())).difference(map(bytes.strip, new.splitlines()))
    return any(re.search(_MARK, line) for line in lost_lines)
