"""Turns planned rewrites into new bytes for the files on disk."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.model.references import Reference
from ascribe_hooks.relink.outcome import DECLINED, Outcome
from ascribe_hooks.relink.pairing import pair_references
from ascribe_hooks.repo.disk import read_plain_file
from ascribe_hooks.repo.facts import File

_MOST_SINGLE_TRIES = 200


class FileEdit(NamedTuple):
    path: str
    old: bytes
    new: bytes
    rewrites: list[Outcome]


class Edits(NamedTuple):
    files: list[FileEdit]
    left: list[Outcome]
    unstaged: list[str]  # files in which a rewrite is already made on disk


def prepare_edits(root: str, outcomes: Iterable[Outcome]) -> Edits:
    edits = Edits([], [], [])
    for path, group in groupby(sorted(outcomes, key=_position), key=lambda outcome: outcome.file.path):
        planned = list(group)
        edits.left.extend(outcome for outcome in planned if outcome.new is None)
        if rewrites := [outcome for outcome in planned if outcome.new is not None]:
            _add_file(edits, path, read_plain_file(root, path), rewrites)
    edits.left.sort(key=_position)
    return edits


def _position(outcome: Outcome) -> tuple[str, int]:
    return outcome.file.path, outcome.reference.start


def leave(outcomes: Iterable[Outcome], reason: str) -> list[Outcome]:
    return [outcome._replace(new=None, reason=reason, candidates=[outcome.new or ""]) for outcome in outcomes]


def _add_file(edits: Edits, path: str, data: bytes | None, planned: list[Outcome]) -> None:
    if data is None:
        edits.left.extend(leave(planned, "the file isn't on disk, or a symlink leads to it"))
        return
    # The file on disk may have other line ends, and edits that aren't staged.
    owner, judged = planned[0].owner, planned[0].file
    file = judged if data == judged.data else File(path, data)
    references = owner.references(file)
    on_disk = {old: new for new, old in pair_references(judged, owner.references(judged), file, references).items()}
    rewrites: list[Outcome] = []
    for outcome in planned:
        reference = on_disk.get(outcome.reference)
        if reference is None and not outcome.reaimed:
            # Its line was edited too. Any reference with the same text dangles in the same way.
            taken = {*on_disk.values(), *(rewrite.reference for rewrite in rewrites)}
            reference = next((one for one in references if one[:2] == outcome.reference[:2] and one not in taken), None)
        if reference and reference.text == outcome.reference.text:
            if not is_suppressed(owner.suppressions(file), DECLINED, reference.line):
                rewrites.append(outcome._replace(reference=reference))
        elif path not in edits.unstaged:
            edits.unstaged.append(path)
    rewrites.sort(key=_position)
    new = _rewritten(owner, file, references, rewrites)
    if new is None:
        sound = [one for one in rewrites[:_MOST_SINGLE_TRIES] if _rewritten(owner, file, references, [one]) is not None]
        new = _rewritten(owner, file, references, sound)
        sound = sound if new is not None else []
        edits.left.extend(
            leave([one for one in rewrites if one not in sound], "the new text would change how the file is read")
        )
        rewrites = sound
    if new is not None and rewrites:
        edits.files.append(FileEdit(path, data, new, rewrites))


def _rewritten(
    owner: Collection, file: File, references: Sequence[Reference], rewrites: Sequence[Outcome]
) -> bytes | None:
    """The file's new bytes; None unless, parsed again, only the intended references differ."""
    pieces, reached = [], 0
    texts = {rewrite.reference: rewrite.new or "" for rewrite in rewrites}
    for reference, text in texts.items():
        written = owner.written(file, reference, text).encode(errors="surrogateescape")
        pieces += [file.data[reached : reference.start], written]
        reached = reference.end
    result = File(file.path, b"".join([*pieces, file.data[reached:]]))

    def reading(found: Iterable[Reference], new_texts: dict[Reference, str]) -> list[tuple[str, str, int]]:
        # A source path is plain text in a code span, and may stop looking like a path.
        return [(one.kind, new_texts.get(one, one.text), one.line) for one in found if one.kind != "source"]

    is_sound = reading(owner.references(result), {}) == reading(references, texts)
    return result.data if is_sound and owner.quote(result) == owner.quote(file) else None
