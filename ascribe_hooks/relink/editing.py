"""Turns planned rewrites into new bytes for the files on disk."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ascribe_hooks.formats.markdown.page import is_suppressed
from ascribe_hooks.relink.outcome import DECLINED, Outcome
from ascribe_hooks.relink.placing import placed_in
from ascribe_hooks.relink.soundness import UNSOUND, rewritten, sound_part
from ascribe_hooks.repo.disk import read_plain_file, read_symlink
from ascribe_hooks.repo.facts import File


class FileEdit(NamedTuple):
    path: str
    old: bytes
    new: bytes
    rewrites: list[Outcome]


class Edits(NamedTuple):
    files: list[FileEdit]
    left: list[Outcome]
    unstaged: list[str]  # files in which a rewrite is already made on disk


def prepare_edits(root: str, planned: Mapping[str, Sequence[Outcome]], blocked: Sequence[Outcome]) -> Edits:
    """`planned` is by path. `blocked` are the rewrites that can't be made, and each takes its whole fix with it."""
    edits, failed = Edits([], [], []), {id(one.fix) for one in blocked}
    for path, rewrites in sorted(planned.items()):
        edits.left.extend(
            one.left("another edit of its fix can't be made") for one in rewrites if id(one.fix) in failed
        )
        if possible := [one for one in rewrites if id(one.fix) not in failed]:
            read = read_symlink if possible[0].owner.snapshot.is_symlink(path) else read_plain_file
            _add_file(edits, path, read(root, path), possible)
    spans_left = {(one.file.path, one.reference) for one in edits.left}
    halved = [
        one
        for rewrites in planned.values()
        for one in rewrites
        if one.fix
        and len(one.fix.edits) > 1
        and id(one.fix) not in failed
        and (one.file.path, one.reference) in spans_left
    ]
    return prepare_edits(root, planned, [*blocked, *halved]) if halved else edits


def repaired(rewrites: Sequence[Outcome], on_disk: FileEdit | None = None) -> bytes | None:
    """The bytes of the file that these rewrites were planned for, with all of them made. None if that isn't sound.

    The edit that was made `on_disk` is usually that very one, which saves parsing the file again.
    """
    if on_disk and on_disk.old == rewrites[0].file.data and len(on_disk.rewrites) == len(rewrites):
        return on_disk.new
    return rewritten(rewrites[0].file, rewrites)


def _add_file(edits: Edits, path: str, data: bytes | None, planned: list[Outcome]) -> None:
    if data is None:
        edits.left.extend(one.left("the file isn't on disk, or a symlink leads to it") for one in planned)
        return
    file = planned[0].file if data == planned[0].file.data else File(path, data)
    suppressions = planned[0].owner.suppressions(file)
    rewrites = [
        one for one in placed_in(file, planned) if not is_suppressed(suppressions, DECLINED, one.reference.line)
    ]
    if len(rewrites) < len(planned):
        edits.unstaged.append(path)
    new, sound = sound_part(file, sorted(rewrites, key=lambda one: one.reference.start))
    made = set(map(id, sound))
    edits.left.extend(one.left(UNSOUND) for one in rewrites if id(one) not in made)
    if sound:
        edits.files.append(FileEdit(path, data, new, sound))
