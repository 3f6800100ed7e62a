"""The likely fix for a reference that git can't explain: one target alone is nearly what it names."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import Doubt, doubts_of
from ascribe_hooks.model.references import Resolution, Status, Target
from ascribe_hooks.relink.occurrence import Explanation, Occurrence
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.spelling import pointed_at, rewritten_as
from ascribe_hooks.relink.step import Successor
from ascribe_hooks.repo import paths
from ascribe_hooks.syntaxes import near_misses
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.slugs import plain_letters
from ascribe_hooks.text.typos import is_nearly

_NEVER_HELD = doubts_of(Doubt.NEVER_HELD)


def guessed(occurrence: Occurrence) -> Outcome | None:
    now, reference = occurrence.now, occurrence.reference
    if now.status is Status.NO_FILE and (scheme := near_misses.missing_scheme(reference.text)):
        if not occurrence.syntax.takes_url(reference):
            return None
        return rewritten_as(occurrence, scheme + reference.text, f"the address needs `{scheme}`", _NEVER_HELD)
    if now.by_name:
        names = occurrence.syntax.names_near(occurrence.file.path, reference)
        return rewritten_as(occurrence, names[0], "no other label is as near", _NEVER_HELD) if len(names) == 1 else None
    reason, page = ("", now.target.path) if now.status is Status.NO_ANCHOR else _file_meant(occurrence)
    if not page:
        return None
    target, was = Target(page), Resolution(Status.FOUND, Target(page), now.fragment, start=now.start)
    if now.fragment and is_page(page) and (heading := _heading_meant(occurrence, page)) is not None:
        target = Target(page, heading)
        reason = reason or f"no other heading is as near as {occurrence.syntax.outlines.describe(target)}"
    if not reason:
        return None
    outcome = pointed_at(occurrence, Explanation(was, Successor(target, reason, doubts=_NEVER_HELD)), target)
    return outcome._replace(was=now) if outcome and outcome.fix else None


def _file_meant(occurrence: Occurrence) -> tuple[str, str]:
    """Why, and the file. Both are empty unless the first kind of near miss that has any has only one."""
    snapshot, wanted = occurrence.owner.snapshot, occurrence.now.target.path
    if not near_misses.is_only_on_disk(snapshot, wanted):
        for reason, files in _near_misses(occurrence, wanted):
            if found := set(files) - {occurrence.file.path}:
                file = found.pop()
                return ("", "") if found else (reason.format(file), file)
    return "", ""


def _near_misses(occurrence: Occurrence, wanted: str) -> Iterator[tuple[str, Iterable[str]]]:
    snapshot, name, folder = occurrence.owner.snapshot, paths.name(wanted), paths.parent(wanted)
    same_letters = snapshot.by_folded_path.get(wanted.casefold())
    how = "only the way it is written" if same_letters == wanted else "only letter case"
    yield how + " differs from {}", filter(None, [same_letters])
    # Every folder may have an index, so that name says nothing.
    if paths.suffix(name) and not paths.is_index(name):
        yield "{} is the only file of that name", snapshot.by_name.get(name, ())
    alike = (one for one in snapshot.by_folder.get(folder, ()) if paths.suffix(one) == paths.suffix(name))
    nearly = [paths.child(folder, one) for one in alike if is_nearly(paths.stem(name), paths.stem(one))]
    yield "no other file's name is as near as {}", nearly
    yield (
        "no other page's route is as near as that of {}",
        occurrence.syntax.probable_files(occurrence.file.path, occurrence.link),
    )


@lru_cache(maxsize=4096)  # many links to one page break together
def _letters(text: str) -> str:
    return plain_letters(text) if text.isascii() else "".join(filter(str.isalnum, fold(text)))


def _heading_meant(occurrence: Occurrence, page: str) -> int | None:
    fragment, outline = fold(occurrence.now.fragment), occurrence.syntax.outlines.outline(page)
    if not (letters := _letters(fragment)):
        return None
    found = (
        [at for at, heading in enumerate(outline) if fold(heading.id) == fragment]
        or [at for at, heading in enumerate(outline) if letters in (_letters(heading.id), _letters(heading.title))]
        or [at for at, heading in enumerate(outline) if is_nearly(fragment, heading.id)]
    )
    return found[0] if len(found) == 1 else None
