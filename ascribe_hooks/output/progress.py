"""One line of progress on a terminal, once a run has taken long enough to need it."""

import sys
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 2.0
_REDRAW_SECONDS = 0.1
_ERASE_LINE = "\r\x1b[K"
_started = time.monotonic()


def tracked(items: Collection[T], doing: str) -> Iterator[T]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield from items
        return
    next_draw, drawn = _started + QUIET_SECONDS, False
    try:
        for done, item in enumerate(items):
            if (now := time.monotonic()) >= next_draw:
                print(f"{_ERASE_LINE}{doing}: {done} of {len(items)}", end="", file=sys.stderr, flush=True)
                next_draw, drawn = now + _REDRAW_SECONDS, True
            yield item
    finally:
        if drawn:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
