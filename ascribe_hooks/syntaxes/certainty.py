"""How sure it is that a path in plain text meant the file that it happened to name, and so what is done about it."""

from typing import NamedTuple

from ascribe_hooks.core import roles
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.syntax import Treatment
from ascribe_hooks.formats.paths_in_text import IMPORTED, IN_VARIABLE, INCLUDED, LINK_TEXT, without_paths
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Reference, Resolution
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File

# Where a path was taken from.
ROOT = "the repository's root"
BESIDE = "its file's folder"
OWN_ROOT = "its collection's or its skill's root"
TAIL = "it is the end of one file's path"
NAME = "only its name fits a file"
SEVERAL = "it fits more than one file"

MENTION = Treatment("path-mentioned", is_rewritten=False)
_UNMISTAKABLE_SEGMENTS = 3
# Any project has pages of these names, so one of them is as likely to be the reader's.
_COMMON_STEMS = ("readme", "index", "_index", "changelog", "contributing", "license", "agents", "claude", "skill")


class Citation(NamedTuple):
    """A cited path that has lost its target."""

    collection: Collection
    file: File
    reference: Reference
    old_file: File | None
    was: Resolution

    @property
    def name(self) -> str:
        return self.reference.text.partition("#")[0]

    @property
    def is_bare(self) -> bool:
        return "/" not in self.name

    @property
    def is_memory(self) -> bool:
        return is_page(self.file.path) and self.collection.keeps_knowledge(self.file.path)

    @property
    def is_guide(self) -> bool:
        return is_page(self.file.path) and roles.is_contributors_guide(self.file.path)


def treatment(citation: Citation) -> Treatment | None:
    if citation.old_file is None or citation.reference.text not in citation.old_file.text:
        return None  # the change wrote it, as in "moved from a.py"
    if _is_any_file_of_that_name(citation):
        return None
    if not _is_on_an_old_line(citation, citation.old_file):
        return None if _is_newly_written(citation, citation.old_file) else MENTION
    if citation.reference.form in (LINK_TEXT, IN_VARIABLE, IMPORTED) or citation.was.start in (NAME, SEVERAL):
        return MENTION
    if is_page(citation.was.target.path):
        return Treatment("path-mentioned", is_rewritten=_surely_names_our_page(citation))
    if citation.is_memory or citation.is_guide:
        return Treatment("source-missing", is_rewritten=True, only_advice=not citation.is_memory)
    return Treatment("path-mentioned", is_rewritten=_is_unmistakable(citation) and not _may_be_the_readers(citation))


def _may_be_the_readers(citation: Citation) -> bool:
    """The reader's project often has the same layout as the one that teaches it."""
    is_from_the_root = citation.was.start == ROOT and citation.reference.form != INCLUDED
    return is_from_the_root and roles.is_walkthrough(citation.file.path)


def _is_any_file_of_that_name(citation: Citation) -> bool:
    """`package.json` is a kind of file where several have the name, and so is a word that has no suffix."""
    if not citation.is_bare or citation.was.start == BESIDE:
        return False
    others = set(citation.collection.snapshot.named(citation.name)) - {citation.was.target.path}
    # One of them may be the file itself, at its new place.
    return len(others) > 1 or (citation.name.islower() and "." not in citation.name)


def _is_on_an_old_line(citation: Citation, old_file: File) -> bool:
    """Rewriting the line's other paths doesn't make it new."""
    if old_file.data == citation.file.data:
        return True
    line = without_paths(citation.file.lines[citation.reference.line - 1])
    return any(without_paths(old) == line for old in old_file.lines if citation.reference.text in old)


def _is_newly_written(citation: Citation, old_file: File) -> bool:
    """Of a line that the change touched: it is an old one, reworded, if the file has the path as often as before."""
    text = citation.reference.text
    return citation.file.text.count(text) != old_file.text.count(text)


def _surely_names_our_page(citation: Citation) -> bool:
    if _is_unmistakable(citation):
        return True
    if citation.is_memory or citation.is_guide:
        return True
    is_common = paths.stem(citation.name).lower() in _COMMON_STEMS
    is_made_up = roles.is_test(citation.file.path) or roles.holds_samples(paths.parent(citation.file.path))
    return not (citation.was.start == TAIL or is_common or is_made_up)


def _is_unmistakable(citation: Citation) -> bool:
    name, start = citation.name, citation.was.start
    if citation.reference.form == INCLUDED:
        return not citation.is_bare
    if start == BESIDE:
        return name.startswith(("./", "../"))
    return start == ROOT and len(name.strip("./").split("/")) >= _UNMISTAKABLE_SEGMENTS
