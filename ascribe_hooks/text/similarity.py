"""How alike two texts are, by the runs of words that they share."""

import re
from collections.abc import Collection
from itertools import pairwise

Shingles = frozenset[str]
# A table for `bytes.translate`.
BLANK_BETWEEN_WORDS = bytes(code if bytes([code]).isalnum() or code == ord("_") else ord(" ") for code in range(256))

# A rename rewrites destinations, so they say little about whether the text around them is the same.
_DESTINATION = r"\]\((?![a-z]+://)[^()\s]*+\)"


def words(text: str) -> list[str]:
    plain = re.sub(_DESTINATION, "]", text).lower()
    if plain.isascii():  # three times quicker than the pattern
        return plain.encode().translate(BLANK_BETWEEN_WORDS).decode().split()
    return re.findall(r"\w+", plain)


def shingles(text: str) -> Shingles:
    """Each pair of neighbouring words; a lone word stands for itself."""
    found = words(text)
    return frozenset(map(" ".join, pairwise(found)) if len(found) > 1 else found)


def overlap(one: Shingles, other: Shingles) -> float:
    """From 0 for nothing in common to 1 for the same."""
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def nearest(name: str, choices: Collection[str], least: int = 75) -> str | None:
    """The choice that `name` is most likely a typo for."""
    digits = _digits(name)
    if least and len(digits) > sum(map(str.isalpha, name)):
        # A version or a date with other digits is another one, however alike.
        choices = [choice for choice in choices if _digits(choice).startswith(digits)]
    if not choices:
        return None
    from rapidfuzz import fuzz, process

    best = process.extractOne(name, sorted(choices), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=least)
    return best[0] if best else None


def _digits(name: str) -> str:
    return "".join(filter(str.isdigit, name))


def did_you_mean(name: str, choices: Collection[str], least: int = 75) -> str | None:
    choice = nearest(name, choices, least)
    return f"did you mean `{choice}`?" if choice else None
