"""How far to trust that a path in plain text meant the file that it happened to name."""

from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from ascribe_hooks.core import roles
from ascribe_hooks.core.collection import Collection, is_for
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.state import State
from ascribe_hooks.formats import source_code
from ascribe_hooks.formats.paths_in_text import (
    IMPORTED,
    IN_VARIABLE,
    INCLUDED,
    LINK_TEXT,
    page_paths_in,
    paths_in,
    without_paths,
)
from ascribe_hooks.formats.table import is_page, is_prose
from ascribe_hooks.model.fixes import NO_DOUBT, Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import Reference, Resolution
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites.changes import is_redirected_in
from ascribe_hooks.text.destinations import nfc

# Where a path was taken from.
ROOT = "the repository's root"
BESIDE = "its file's folder"
OWN_ROOT = "its collection's or its skill's root"
TAIL = "it is the end of one file's path"
NAME = "only its name fits a file"
SEVERAL = "it fits more than one file"

_UNMISTAKABLE_SEGMENTS = 3
_LONGEST_NAME = 300  # bytes
# Any project has pages of these names, so one of them is as likely to be the reader's.
_COMMON_STEMS = ("readme", "index", "_index", "changelog", "contributing", "license", "agents", "claude", "skill")


class Citation(NamedTuple):
    """A cited path, and how it resolved when it named something."""

    collection: Collection
    file: File
    reference: Reference
    was: Resolution

    @property
    def name(self) -> str:
        return self.reference.text.partition("#")[0]

    @property
    def is_bare(self) -> bool:
        return "/" not in self.name


def is_whole(citation: Citation) -> bool:
    """False for a piece of a longer name, of a program's expression, or of a string that a program builds."""
    file, reference = citation.file, citation.reference
    if _is_in_a_longer_name(citation):
        return False
    if is_prose(file.path):
        return True
    is_built = reference.form == IN_VARIABLE and roles.is_code(file.path) and not file.path.endswith(".sh")
    end = reference.start + len(citation.name.encode(errors="surrogateescape"))
    return not (is_built or source_code.is_expression(file.path, file.data, reference.start, end))


def _odd_names(state: State) -> list[str]:
    """The names that plain text doesn't give as one word."""
    places = (path for path in state.snapshot.entries if " " in path or not path.isascii())
    return sorted({nfc(name) for path in places for name in path.split("/") if " " in name or not name.isascii()})


def _is_in_a_longer_name(citation: Citation) -> bool:
    """As `notes.md` is in `release notes.md`, where a file has that name."""
    data, reference, name = citation.file.data, citation.reference, nfc(citation.name)
    first, last = name.partition("/")[0], name.rpartition("/")[2]
    before = nfc(data[max(0, reference.start - _LONGEST_NAME) : reference.start].decode(errors="ignore")) + first
    after = last + nfc(data[reference.end : reference.end + _LONGEST_NAME].decode(errors="ignore"))
    return any(
        (len(odd) > len(first) and before.endswith(odd)) or (len(odd) > len(last) and after.startswith(odd))
        for odd in citation.collection.state.shared(_odd_names)
    )


def doubts_in(citation: Citation, old_file: File | None) -> Doubts | None:
    """None for a path that the change wrote, as in "moved from a.py", and for one that names a kind of file."""
    text = citation.reference.text
    old, new = _paths_of(old_file), _paths_of(citation.file)
    if text not in old.counts or _is_any_file_of_that_name(citation) or _is_the_readers(citation):
        return None
    if is_redirected_in(citation.collection.state, citation.file.path, citation.was.target.path):
        return None
    if old is not new and old.surroundings(text).isdisjoint([new.surrounding(citation.reference.line)]):
        # In settings, the new line may be a redirect from the old path.
        is_reworded = new.counts[text] == old.counts[text] and is_page(citation.file.path)
        return doubts_of(Doubt.MAY_BE_NO_REFERENCE) if is_reworded else None
    if citation.reference.form == LINK_TEXT or _is_a_links_label(citation):
        return doubts_of(Doubt.AUTHORS_WORDS)
    return NO_DOUBT if _is_surely_ours(citation) else doubts_of(Doubt.MAY_BE_NO_REFERENCE)


class _Paths:
    """The paths in one version of a file, and the words round each. Rewriting its paths doesn't make a line new."""

    def __init__(self, file: File) -> None:
        found = paths_in(file.data) if is_prose(file.path) else page_paths_in(file.data)
        self.counts = Counter(reference.text for reference in found)
        self._lines: dict[str, set[int]] = {}
        for reference in found:
            self._lines.setdefault(reference.text, set()).add(reference.line)
        self.surrounding = cache(lambda line: without_paths(file.lines[line - 1]))

    def surroundings(self, text: str) -> set[str]:
        return set(map(self.surrounding, self._lines[text]))


@lru_cache(maxsize=4)
def _paths_by_bytes(name: str, data: bytes) -> _Paths:
    return _Paths(File(name, data))


def _paths_of(file: File | None) -> _Paths:
    return _paths_by_bytes(paths.name(file.path), file.data) if file else _paths_by_bytes("", b"")


def _is_a_links_label(citation: Citation) -> bool:
    """It has to stay the same as its definition's."""
    data, reference = citation.file.data, citation.reference
    label = data[reference.start - 1 : reference.end + 1]
    return is_page(citation.file.path) and label.startswith(b"[") and label.endswith(b"]") and label + b":" in data


def _is_any_file_of_that_name(citation: Citation) -> bool:
    """`package.json` is a kind of file where several have the name, and so is a word that has no suffix.

    So are a dot file and a folder such as `cmd/`, in a page that may be about its reader's project.
    """
    if "/" in citation.name.removeprefix("./").rstrip("/") or citation.was.start.way == BESIDE:
        return False
    if not citation.is_bare or citation.name.startswith("."):
        return not citation.collection.speaks_of_us(citation.file.path)
    others = set(citation.collection.snapshot.named(citation.name)) - {citation.was.target.path}
    # One of them may be the file itself, at its new place.
    return len(others) > max(1, len(citation.was.choices) // 2) or (
        citation.name.islower() and "." not in citation.name
    )


def _is_the_readers(citation: Citation) -> bool:
    """A manual's file that only a search finds, either in test data or for a drawn tree, which says where it is."""
    path, target, state = citation.file.path, citation.was.target.path, citation.collection.state
    if citation.was.start.way not in (NAME, TAIL, SEVERAL) or is_page(target):
        return False
    if citation.reference.form or not is_page(path) or citation.collection.speaks_of_us(path):
        return False
    is_drawn = any(branch in citation.file.lines[citation.reference.line - 1] for branch in "├└")
    return is_drawn or (is_for(state, target, Purpose.TEST_DATA) and not is_for(state, path, Purpose.TEST_DATA))


def _is_surely_ours(citation: Citation) -> bool:
    path, form, start = citation.file.path, citation.reference.form, citation.was.start.way
    if form in (IN_VARIABLE, IMPORTED) or start in (NAME, SEVERAL):
        return False
    if citation.collection.speaks_of_us(path):
        return True
    if not is_prose(path) and (citation.is_bare or (start != ROOT and _may_be_an_example(citation))):
        return False
    if not is_page(citation.was.target.path):
        # The reader's project often has the same layout as the one that teaches it.
        may_be_the_readers = (
            start == ROOT and form != INCLUDED and is_for(citation.collection.state, path, Purpose.TUTORIAL)
        )
        return _is_unmistakable(citation) and not may_be_the_readers
    is_common = paths.stem(citation.name).lower() in _COMMON_STEMS
    is_made_up = is_for(citation.collection.state, path, Purpose.EXAMPLE, Purpose.SAMPLE)
    return _is_unmistakable(citation) or not (start == TAIL or is_common or is_made_up)


def _may_be_an_example(citation: Citation) -> bool:
    file, reference = citation.file, citation.reference
    is_example = is_for(citation.collection.state, file.path, Purpose.EXAMPLE)
    return is_example or source_code.is_comment(file.path, file.data, reference.start, reference.end)


def _is_unmistakable(citation: Citation) -> bool:
    name, start = citation.name, citation.was.start.way
    if citation.reference.form == INCLUDED:
        return not citation.is_bare
    if start == BESIDE:
        return name.startswith(("./", "../"))
    return start == ROOT and len(name.strip("./").split("/")) >= _UNMISTAKABLE_SEGMENTS
