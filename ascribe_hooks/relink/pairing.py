"""Which reference in one version of a file is which in another, even if its destination was edited."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import groupby

from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File

_NEARBY_BYTES = 200


def _contexts(file: File, references: Sequence[Reference]) -> list[tuple[Hashable, bytes]]:
    """For each reference: its place in its line's text without destinations, and its link text."""
    data, found = file.data, list[tuple[Hashable, bytes]]()
    for _, group in groupby(references, key=lambda reference: reference.line):
        line = list(group)
        end = data.find(b"\n", line[-1].end)
        edges = [data.rfind(b"\n", 0, line[0].start) + 1, *(edge for one in line for edge in (one.start, one.end))]
        edges.append(len(data) if end < 0 else end)
        skeleton = hash(
            b"\0".join(data[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)).strip()
        )
        for rank, reference in enumerate(line):
            before = data[max(0, reference.start - _NEARBY_BYTES) : reference.start]
            found.append(((skeleton, rank), before.rpartition(b"[")[2] if reference.kind == "link" else b""))
    return found


def pair_references(
    old_file: File, old: Sequence[Reference], new_file: File, new: Sequence[Reference]
) -> dict[Reference, Reference]:
    """From new to old. One that can't be told from its like is left out, and so counts as added."""
    if old_file.data == new_file.data or ([*(one.kind for one in (*old, *new))] == ["about"] * 2 and len(old) == 1):
        return dict(zip(new, old, strict=False))
    sides = dict(zip(old, _contexts(old_file, old), strict=True)), dict(zip(new, _contexts(new_file, new), strict=True))
    keys: tuple[Callable[[Reference, Hashable, bytes], Hashable], ...] = (
        lambda reference, place, label: place,
        lambda reference, place, label: (place, reference.text),
        lambda reference, place, label: (label, reference.text),
        lambda reference, place, label: label or object(),
    )
    pairs: dict[Reference, Reference] = {}
    for key in keys:
        groups: dict[Hashable, tuple[list[Reference], list[Reference]]] = defaultdict(lambda: ([], []))
        for side, contexts in enumerate(sides):
            for reference, context in contexts.items():
                groups[reference.kind, key(reference, *context)][side].append(reference)
        for olds, news in groups.values():
            for before, after in zip(olds, news, strict=True) if len(olds) == len(news) else ():
                pairs[after] = before
                del sides[0][before], sides[1][after]
    return pairs
