"""Makes edits in memory, and parses the result: only what they were meant to change may differ."""

from collections.abc import Iterable, Sequence

from ascribe_hooks.core.references import References, references_of
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.data_shape import shape_of
from ascribe_hooks.model.fixes import Edit
from ascribe_hooks.model.references import Reference
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.destinations import is_web

UNSOUND = "the new text would change how the file is read"
_MOST_SINGLE_TRIES = 200


def with_edits(data: bytes, edits: Iterable[Edit]) -> bytes | None:
    """None if two of them overlap. The same edit twice is made once."""
    pieces, reached = [], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
        if edit.start < reached:
            return None
        pieces += [data[reached : edit.start], edit.text.encode(errors="surrogateescape")]
        reached = edit.end
    return b"".join([*pieces, data[reached:]])


def sound_part(file: File, rewrites: list[Outcome]) -> tuple[bytes, list[Outcome]]:
    """The new bytes, and the rewrites that they hold: all, or else those that are sound alone and together."""
    if (new := rewritten(file, rewrites)) is not None:
        return new, rewrites
    by_fix: dict[int, list[Outcome]] = {}
    for one in rewrites[:_MOST_SINGLE_TRIES]:
        by_fix.setdefault(id(one.fix), []).append(one)
    sound: list[Outcome] = []
    for group in by_fix.values():
        if rewritten(file, group) is not None and with_edits(file.data, _edits([*sound, *group])) is not None:
            sound += group
    new = rewritten(file, sound)
    return (file.data, []) if new is None else (new, sound)


def rewritten(file: File, rewrites: Sequence[Outcome]) -> bytes | None:
    """The file's new bytes; None unless they are sound."""
    respellings = [one for one in rewrites if one.reference.kind or one.beside]
    respelled, new = (with_edits(file.data, _edits(some)) for some in (respellings, rewrites))
    if respelled is None or new is None:
        return None
    shape = shape_of(file.path, file.data)
    # Any other edit is there to add or drop something, so the file need only parse.
    if shape is not None and respelled != new and shape_of(file.path, new) is None:
        return None
    if not respellings:
        return new
    references, texts = (
        references_of(rewrites[0].owner),
        {one.reference: one.new for one in rewrites if one.reference.kind},
    )
    # A citation is plain text, and may stop looking like one, so it isn't looked for again.
    with_loose = references.are_any_loose(one for one in texts if references.syntax(one).role is not Role.CITATION)
    with_loose = with_loose and not any(is_web(text) for one, text in texts.items() if not is_web(one.text))
    reading = _reading(references, File(file.path, respelled), {}, with_loose)
    expected = _reading(references, file, texts, with_loose)
    # A reference that has become a web address may be none any more.
    addresses = set(filter(is_web, texts.values())).difference(text for _, text, _, _ in reading)
    is_read_alike = reading == [one for one in expected if one[1] not in addresses]
    return new if is_read_alike and (shape is None or shape_of(file.path, respelled) == shape) else None


def _edits(rewrites: Iterable[Outcome]) -> list[Edit]:
    return [one.edit for one in rewrites if one.edit]


def _reading(
    references: References, file: File, new_texts: dict[Reference, str], with_loose: bool
) -> list[tuple[str, str, int, str]]:
    """What a file's references say, if some had new texts."""
    return [
        (one.kind, new_texts.get(one, one.text), one.line, syntax.quote(file))
        for one in references.find_all(file, with_loose)
        if (syntax := references.syntax(one)).role is not Role.CITATION
    ]
