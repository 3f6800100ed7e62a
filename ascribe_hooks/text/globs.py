"""Globs as coding agents' rules have them: from one folder, with `**` and braces."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

_MOST_EXPANSIONS, _LONGEST = 256, 1000


def matcher(glob: str) -> Callable[[str], bool]:
    """A glob that names a folder matches what lies in it. One that is too large to expand matches nothing."""
    patterns = [[part for part in one.split("/") if part not in ("", ".")] for one in _expanded(glob)]
    return lambda path: any(_matches(pattern, path.split("/")) for pattern in patterns if pattern)


def plain_piece(glob: str) -> str:
    """The longest text that every path which a glob matches must hold."""
    return max(re.split(r"[*?/]", re.sub(r"(?s)[\[{].*[\]}]", "*", glob)), key=len).strip(".")


def _expanded(glob: str) -> set[str]:
    if len(glob) > _LONGEST:
        return set()
    done, waiting = set[str](), [glob]
    for _ in range(2 * _MOST_EXPANSIONS):
        if not waiting:
            return done
        glob = waiting.pop()
        if braces := re.search(r"\{([^{}]*+)\}", glob):
            waiting += (glob[: braces.start()] + option + glob[braces.end() :] for option in braces[1].split(","))
        else:
            done.add(glob)
    return set()


def _matches(pattern: Sequence[str], names: Sequence[str]) -> bool:
    reached = {0}  # how many names the pattern so far can have used up
    for part in pattern:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    # `src/*` is the files of one folder, and `src/auth` is all that folder holds.
    return len(names) in reached or "*" not in pattern[-1]
