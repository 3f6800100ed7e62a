"""Source references: code spans that hold a path from the repository root."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.references import all_links_of
from ascribe_hooks.core.roles import is_code
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.core.syntax import Role, Search, Syntax
from ascribe_hooks.formats.markdown.prose import Prose, read_prose
from ascribe_hooks.formats.readers import PROSE, references_reader
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.cited_paths import CitedPaths
from ascribe_hooks.syntaxes.near_misses import file_hint
from ascribe_hooks.text.destinations import nfc

LISTED = "listed"  # the form of a path that opens a bullet under `Related files`
SOURCES = references_reader("mem-sources", f"{__name__}:read_sources", slow=True)

_PATH = re.compile(r"([^*?<>{}$|:#=,;\"'`\\~%!\x00-\x1f]++)(?::L?\d+(?:[-:,]L?\d+)*|#L\d+(?:-L?\d+)?)?")
_PLACEHOLDER = re.compile(r"\A[/-]|\.\.|…|(?:\A|/)path/to/|YYYY|XXX|NNN|\)\Z")
_INFERRED = r"(?im)^\W*+inferred from (?:the )?(?:source )?code\b"
_LABEL = re.compile(r"\W*+related (?:source )?files\W*", re.IGNORECASE)


def has_extension(path: str) -> bool:
    return re.fullmatch(r"\.[0-9]*[A-Za-z]\w*", paths.suffix(path)) is not None


def _listed_bullets(prose: Prose) -> Iterator[tuple[int, str]]:
    """The line and text of each bullet under a `Related files` heading, paragraph or bullet."""
    label = None
    for block in prose.blocks:
        if block.kind != "code" and _LABEL.fullmatch(block.text.rpartition("\n")[2]):
            label = block
        elif label and block.kind == "item" and (label.kind == "heading" or block.level > label.level):
            yield block.line, block.text
        elif label and (label.kind != "heading" or block.kind == "heading"):
            label = None


def read_sources(data: bytes) -> list[Reference]:
    """Every span that may be one. Whether a missing path is a finding depends on the repository too."""
    return list(_source_references(read_prose(data))) if b"`" in data else []


def _source_references(prose: Prose) -> Iterator[Reference]:
    bullets = dict(_listed_bullets(prose))
    for span in prose.code_spans:
        found = _PATH.fullmatch(span.text)
        if not found or _PLACEHOLDER.search(path := found[1]):
            continue
        # Later spans of a bullet are as likely to be identifiers as paths.
        listed = bullets.get(span.line, "").lstrip().startswith(f"`{span.text}`")
        if listed or ("/" in path and " " not in path and has_extension(path)):
            yield span._replace(text=path, end=span.start + len(path.encode()), form=LISTED if listed else "")


class Sources(Syntax):
    kind = "source"
    role = Role.CITATION
    collection: Mem

    def reads(self, path: str) -> bool:
        """History is left as it was written."""
        return super().reads(path) and not self.collection.records_the_past(path)

    def prepare(self, files: Sequence[str]) -> None:
        self.state.prepare(SOURCES, files)

    def find(self, file: File) -> Sequence[Reference]:
        return file.facts(SOURCES)

    def resolve(self, path: str, reference: Reference) -> Resolution:
        mem, snapshot, wanted = self.collection, self.snapshot, paths.join("", reference.text)
        if not wanted or (place := snapshot.locate(wanted)) is None:
            return UNVERIFIABLE
        if snapshot.exists(place):
            return Resolution(Status.FOUND, Target(place))
        if reference.form == LISTED:
            is_path = "/" in reference.text or has_extension(wanted)
        else:
            is_path = snapshot.has_folder(wanted.partition("/")[0])
        # It may be from another folder, as a cited path in any page may.
        cited = self._cited.resolve(path, reference._replace(form=""))
        if cited.found and not (is_path and cited.indirect):
            return cited
        if self.state.is_ignored(place) or snapshot.exists(mem.at(wanted)):
            return UNVERIFIABLE
        is_plan = mem.area(path) in ("drafts", "tasks")
        return Resolution(Status.NO_FILE, Target(place)).unproven(is_plan or not is_path)

    @cached_property
    def _cited(self) -> CitedPaths:
        return CitedPaths(self.collection)

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if was.start.way:
            yield from self._cited.spellings(path, reference._replace(form=""), was, target)
        elif set(target.path).isdisjoint("`\r\n"):
            opening = "./" if reference.text.startswith("./") else ""
            ending = "/" if reference.text.endswith("/") else ""
            yield opening + target.path + ending

    def search(self, change: Change) -> Search:
        # A new top-level folder turns code spans into citations.
        places = change.removed | change.folders_changed
        if not places:
            return Search()
        names = {nfc(paths.name(place)) for place in (*places, *self.snapshot.symlinks)}
        pages = list(filter(self.reads, self.collection.pages))
        self.prepare(pages)
        return Search(files=[page for page in pages if self._cites_one_of(page, names)])

    def _cites_one_of(self, page: str, names: set[str]) -> bool:
        return any(names.intersection(nfc(source.text).split("/")) for source in self.find(self.state.file(page)))

    def hint(self, path: str, link: Link) -> str | None:
        return file_hint(self.snapshot, link.resolution.target.path)


@rule("mem-source-wanted", "advice", hook=None)
def mem_source_wanted(mem: Mem, context: Context) -> Iterator[Problem]:
    """A page is marked `> Inferred from code`, and names no source file.

    MEM's `require_source_references: false` turns this off. Logs and other records of the past are exempt.
    """
    for file in context.files if mem.options.value("require_source_references") else ():
        prose = file.facts(PROSE)
        marks = [block for block in prose.blocks if block.kind != "code" and re.search(_INFERRED, block.text)]
        if not marks or mem.records_the_past(file.path):
            continue
        named = [span.text.partition(":")[0] for span in prose.code_spans]
        named += [link.resolution.target.path for link in all_links_of(mem, file.path)]
        if not any(is_code(name) or (mem.snapshot.exists(name) and not is_page(name)) for name in filter(None, named)):
            hint = "list the files under `Related files`"
            yield Problem(file.path, marks[0].line, "this is inferred from code, and no source file is named", "", hint)
