"""Finds planned edits in the file on disk, which may have other line ends, and edits that aren't staged."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from ascribe_hooks.core.references import references_of
from ascribe_hooks.model.fixes import Edit
from ascribe_hooks.model.references import Reference
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.pairing import Version, pair_references
from ascribe_hooks.repo.facts import File


def placed_in(file: File, planned: Sequence[Outcome]) -> list[Outcome]:
    """One whose span has been edited there is left out."""
    planned_in = planned[0].file
    if file is planned_in:
        return list(planned)
    on_disk = _references_on_disk(file, [one for one in planned if one.reference.kind or one.beside])
    placed = []
    for outcome in planned:
        assert outcome.edit, "only a fix is planned"
        if not (link := outcome.beside or (outcome.reference if outcome.reference.kind else None)):
            edit = _by_its_lines(outcome.edit, planned_in.data, file.data)
        elif found := on_disk.get(link):
            edit = _by_its_link(outcome, link, found, file.data)
            outcome = outcome._replace(reference=found) if outcome.reference.kind else outcome  # noqa: PLW2901
        else:
            edit = None
        if edit:
            placed.append(outcome._replace(edit=edit))
    return placed


def _references_on_disk(file: File, planned: Sequence[Outcome]) -> dict[Reference, Reference]:
    if not planned:
        return {}
    references, wanted = references_of(planned[0].owner), {one.beside or one.reference: one for one in planned}
    with_loose = references.are_any_loose(wanted)
    pairs = pair_references(Version(planned[0].file, references), Version(file, references), with_loose)
    on_disk = {old: new for new, old in pairs.items()}
    unpaired: dict[tuple[str, str], list[Reference]] = {}
    for reference in references.find_all(file, with_loose):
        if reference not in pairs:
            unpaired.setdefault((reference.kind, reference.text), []).append(reference)
    for reference, outcome in wanted.items():
        # Its line was edited too. Any reference with the same text dangles in the same way.
        if (
            reference not in on_disk
            and not outcome.reaimed
            and (alike := unpaired.get((reference.kind, reference.text)))
        ):
            on_disk[reference] = alike.pop(0)
    return on_disk


def _by_its_link(outcome: Outcome, link: Reference, found: Reference, data: bytes) -> Edit | None:
    assert outcome.edit
    old, edit = outcome.file.data, outcome.edit
    start = edit.start + (found.end - link.end if edit.start >= link.end else found.start - link.start)
    end = edit.end + (found.end - link.end if edit.end >= link.end else found.start - link.start)
    if outcome.beside:
        is_there = start >= 0 and data[start:end] == old[edit.start : edit.end]
    else:
        ours = outcome.original.rewritten_as - {outcome.new} if outcome.original else ()
        # In a drawn table, the edit takes the rest of its cell too.
        is_there = (found.text == link.text or found.text in ours) and data[found.end : end] == old[link.end : edit.end]
    return edit._replace(start=start, end=end) if is_there else None


def _by_its_lines(edit: Edit, old: bytes, new: bytes) -> Edit | None:
    """None if its lines are gone, or the edit is made already."""
    text = edit.text.replace("\r\n", "\n")
    words = text.strip().encode(errors="surrogateescape")
    if words and new.replace(b"\r\n", b"\n").count(words) > old.replace(b"\r\n", b"\n").count(words):
        return None
    start, end = (_offset_in(new, old, offset) for offset in (edit.start, edit.end))
    if start is None or end is None or new[start:end].splitlines() != old[edit.start : edit.end].splitlines():
        return None
    return Edit(edit.path, start, end, text.replace("\n", "\r\n") if b"\r\n" in new else text)


def _offset_in(new: bytes, old: bytes, offset: int) -> int | None:
    """The same place on the same line. A line that was edited counts if what precedes or follows the place was not."""
    old_lines, new_lines = ([line.removesuffix(b"\r") for line in data.split(b"\n")] for data in (old, new))
    line, column = old.count(b"\n", 0, offset), offset - old.rfind(b"\n", 0, offset) - 1
    for _, old_first, old_end, new_first, new_end in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        if old_first <= line < old_end and old_end - old_first == new_end - new_first:
            at = new_first + line - old_first
            start = [0, *accumulate(len(text) + 1 for text in new.split(b"\n"))][at]
            if new_lines[at].startswith(old_lines[line][:column]):
                return start + min(column, len(old_lines[line]))
            if new_lines[at].endswith(rest := old_lines[line][column:]):
                return start + len(new_lines[at]) - len(rest)
    return None
