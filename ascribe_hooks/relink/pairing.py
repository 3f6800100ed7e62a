"""Which reference in one version of a file is which in another, even if its destination was edited."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import groupby
from typing import NamedTuple

from ascribe_hooks.core.references import References
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File


class Version(NamedTuple):
    """A file, and what reads its references."""

    file: File
    references: References


class _Setting(NamedTuple):
    """A reference, and what stands round it."""

    reference: Reference
    place: Hashable  # its line's text without any destination, and its rank on that line
    label: bytes


# What two versions of one reference share, the surest first.
_LIKENESSES: tuple[Callable[[_Setting], Hashable], ...] = (
    lambda one: one.place,
    lambda one: (one.place, one.reference.text),
    lambda one: (one.label, one.reference.text),
    lambda one: one.label or object(),
)


def pair_references(old: Version, new: Version, with_loose: bool) -> dict[Reference, Reference]:
    """From new to old. One that can't be told from its like is left out, and so counts as added."""
    old_references, new_references = (
        old.references.find_all(old.file, with_loose),
        new.references.find_all(new.file, with_loose),
    )
    if old.file.data == new.file.data:
        return {reference: reference for reference in set(old_references).intersection(new_references)}
    olds, news = _settings(old, old_references), _settings(new, new_references)
    pairs: dict[Reference, Reference] = {}
    for likeness in _LIKENESSES:
        old_groups = _grouped(olds, likeness)
        for key, group in _grouped(news, likeness).items():
            if len(group) == len(old_groups[key]):
                pairs.update(zip(group, old_groups[key], strict=True))
        paired = set(pairs.values())
        olds = [one for one in olds if one.reference not in paired]
        news = [one for one in news if one.reference not in pairs]
    return pairs


def _grouped(settings: Sequence[_Setting], likeness: Callable[[_Setting], Hashable]) -> dict[Hashable, list[Reference]]:
    groups: dict[Hashable, list[Reference]] = defaultdict(list)
    for one in settings:
        groups[one.reference.kind, likeness(one)].append(one.reference)
    return groups


def _settings(version: Version, references: Sequence[Reference]) -> list[_Setting]:
    settings = []
    for _, group in groupby(references, key=lambda reference: reference.line):
        on_line = list(group)
        line = hash(_without_destinations(version.file.data, on_line))
        for rank, reference in enumerate(on_line):
            syntax = version.references.syntax(reference)
            # A file is about one thing, however that is written.
            place = None if syntax.role is Role.ABOUT else (line, rank)
            settings.append(_Setting(reference, place, syntax.label(version.file, reference)))
    return settings


def _without_destinations(data: bytes, on_line: Sequence[Reference]) -> bytes:
    line_start, line_end = data.rfind(b"\n", 0, on_line[0].start) + 1, data.find(b"\n", on_line[-1].end)
    starts = [line_start, *(reference.end for reference in on_line)]
    ends = [*(reference.start for reference in on_line), len(data) if line_end < 0 else line_end]
    return b"\0".join(data[start:end] for start, end in zip(starts, ends, strict=True)).strip()
