"""Telling a mistyped name from that of something we can't see."""

import re
from collections.abc import Iterable


def is_typo(name: str, real_names: Iterable[str]) -> bool:
    """Whether a name is within three edits in ten of a real one. Another number is no typo: it names another thing."""
    from rapidfuzz.distance import OSA

    def unnumbered(text: str) -> str:
        return re.sub(r"[-_.]?\d+", "", text)

    for real in real_names:
        most = max(1, max(len(name), len(real)) * 3 // 10)
        is_near = OSA.distance(name.lower(), real.lower(), score_cutoff=most) <= most
        if is_near and unnumbered(name) != unnumbered(real):
            return True
    return False
