"""Telling a mistyped name from that of something else."""

import re
from collections.abc import Iterable


def is_typo(name: str, real_names: Iterable[str]) -> bool:
    """Whether a name is within three edits in ten of a real one."""
    return any(_is_within(name, real, max(1, max(len(name), len(real)) * 3 // 10)) for real in real_names)


def is_nearly(name: str, real: str) -> bool:
    """Close enough to be corrected: one edit in a name of four letters or more, and two in one of twelve."""
    length = max(len(name), len(real))
    return length >= 4 and _is_within(name, real, 1 if length < 12 else 2) and _digits(name) == _digits(real)


def _is_within(name: str, real: str, edits: int) -> bool:
    """Another number is no typo: it names another thing."""
    one, other = name.lower(), real.lower()
    if abs(len(one) - len(other)) > edits:
        return False
    from rapidfuzz.distance import OSA

    is_near = OSA.distance(one, other, score_cutoff=edits) <= edits
    return is_near and re.sub(r"[-_.]?\d+", "", name) != re.sub(r"[-_.]?\d+", "", real)


def _digits(name: str) -> list[str]:
    return re.findall(r"\d+", name)
