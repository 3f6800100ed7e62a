"""Turns planned rewrites into new bytes for the files on disk."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ascribe_hooks.core.references import References
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.model.references import Reference
from ascribe_hooks.relink.outcome import DECLINED, Outcome
from ascribe_hooks.relink.pairing import Version, pair_references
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


def repaired(rewrites: Sequence[Outcome], on_disk: FileEdit | None = None) -> bytes | None:
    """The bytes of the file that these rewrites were planned for, with all of them made. None if that isn't sound.

    The edit that was made `on_disk` is usually that very one, which saves parsing the file again.
    """
    if on_disk and on_disk.old == rewrites[0].file.data and len(on_disk.rewrites) == len(rewrites):
        return on_disk.new
    return _rewritten(rewrites[0].owner.references, rewrites[0].file, sorted(rewrites, key=_position))


def _add_file(edits: Edits, path: str, data: bytes | None, planned: list[Outcome]) -> None:
    if data is None:
        edits.left.extend(leave(planned, "the file isn't on disk, or a symlink leads to it"))
        return
    # The file on disk may have other line ends, and edits that aren't staged.
    owner, planned_in = planned[0].owner, planned[0].file
    file = planned_in if data == planned_in.data else File(path, data)
    placed = _place_on_disk(owner.references, file, planned)
    suppressions = owner.suppressions(file)
    rewrites = [one for one in placed if not is_suppressed(suppressions, DECLINED, one.reference.line)]
    if len(rewrites) < len(planned):
        edits.unstaged.append(path)
    new, sound = _rewrite_what_is_sound(owner.references, file, sorted(rewrites, key=_position))
    if len(sound) < len(rewrites):
        unsound = [one for one in rewrites if one not in sound]
        edits.left.extend(leave(unsound, "the new text would change how the file is read"))
    if sound:
        edits.files.append(FileEdit(path, data, new, sound))


def _place_on_disk(references: References, file: File, planned: Sequence[Outcome]) -> list[Outcome]:
    """The rewrites with their spans in the file on disk. One whose reference has been edited there is left out."""
    if file is planned[0].file:
        return list(planned)
    with_loose = references.are_any_loose(one.reference for one in planned)
    pairs = pair_references(Version(planned[0].file, references), Version(file, references), with_loose)
    on_disk = {old: new for new, old in pairs.items()}
    unpaired = [reference for reference in references.find_all(file, with_loose) if reference not in pairs]
    placed = []
    for outcome in planned:
        wanted, reference = outcome.reference, on_disk.get(outcome.reference)
        if reference is None and not outcome.reaimed:
            # Its line was edited too. Any reference with the same text dangles in the same way.
            reference = next((one for one in unpaired if (one.kind, one.text) == (wanted.kind, wanted.text)), None)
            if reference:
                unpaired.remove(reference)
        ours = outcome.original.rewritten_as - {outcome.new} if outcome.original else ()
        if reference and (reference.text == wanted.text or reference.text in ours):
            placed.append(outcome._replace(reference=reference))
    return placed


def _rewrite_what_is_sound(references: References, file: File, rewrites: list[Outcome]) -> tuple[bytes, list[Outcome]]:
    """The new bytes, and the rewrites that they hold: all, or else those that are sound alone and together."""
    if (new := _rewritten(references, file, rewrites)) is not None:
        return new, rewrites
    sound = [one for one in rewrites[:_MOST_SINGLE_TRIES] if _rewritten(references, file, [one]) is not None]
    new = _rewritten(references, file, sound)
    return (file.data, []) if new is None else (new, sound)


def _rewritten(references: References, file: File, rewrites: Sequence[Outcome]) -> bytes | None:
    """The file's new bytes; None unless, parsed again, only the intended references differ."""
    pieces, reached = [], 0
    texts = {rewrite.reference: rewrite.new or "" for rewrite in rewrites}
    for reference, text in texts.items():
        written = references.syntax(reference).written(file, reference, text)
        pieces += [file.data[reached : reference.start], written.encode(errors="surrogateescape")]
        reached = reference.end
    result = File(file.path, b"".join([*pieces, file.data[reached:]]))
    # A citation is plain text, and may stop looking like one, so it isn't looked for again.
    with_loose = references.are_any_loose(one for one in texts if references.syntax(one).role is not Role.CITATION)
    is_sound = _reading(references, result, {}, with_loose) == _reading(references, file, texts, with_loose)
    return result.data if is_sound else None


def _reading(
    references: References, file: File, new_texts: dict[Reference, str], with_loose: bool
) -> list[tuple[str, str, int, str]]:
    """What a file's references say, if some had new texts."""
    return [
        (one.kind, new_texts.get(one, one.text), one.line, syntax.quote(file))
        for one in references.find_all(file, with_loose)
        if (syntax := references.syntax(one)).role is not Role.CITATION
    ]
