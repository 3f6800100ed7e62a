"""How the lines of one version of a file became those of another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Hunk(NamedTuple):
    """A run of lines that differ, as positions from 0. Either side may be empty."""

    old: range
    new: range


def hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[Hunk]:
    """Indentation doesn't count."""
    from rapidfuzz.distance import Levenshtein  # difflib takes seconds on a long file

    old_reached = new_reached = 0
    alignment = Levenshtein.editops([line.strip() for line in old], [line.strip() for line in new])
    for same in alignment.as_matching_blocks():  # the last is empty, and ends both
        if (same.a, same.b) != (old_reached, new_reached):
            yield Hunk(range(old_reached, same.a), range(new_reached, same.b))
        old_reached, new_reached = same.a + same.size, same.b + same.size


def position_now(old: Sequence[str], new: Sequence[str], position: int) -> int | None:
    """Where a line went, from 0. None if it is gone, or if no one line is clearly its new form."""
    text = old[position].strip()
    twins = [at for at, line in enumerate(new) if line.strip() == text]
    if len(twins) == 1 and sum(line.strip() == text for line in old) == 1:
        return twins[0]
    shift = 0
    for hunk in hunks(old, new):
        if position in hunk.old:
            return _edited_form(text, {at: new[at].strip() for at in hunk.new})
        if hunk.old.start > position:
            break
        shift = hunk.new.stop - hunk.old.stop
    return position + shift


def _edited_form(text: str, candidates: dict[int, str]) -> int | None:
    from rapidfuzz import fuzz

    alike = [at for at, line in candidates.items() if fuzz.ratio(text, line, score_cutoff=70)]
    return alike[0] if len(alike) == 1 else None
