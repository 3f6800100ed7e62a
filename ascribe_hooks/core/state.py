"""One state of the repository: a snapshot with its settings, and its pages as they are read."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from ascribe_hooks.core import pre_commit_settings, settings
from ascribe_hooks.core.settings import RuleOptions, Settings
from ascribe_hooks.core.vendored import Vendored
from ascribe_hooks.formats.markdown.page import Glance, Page, Suppression
from ascribe_hooks.formats.readers import RST, Format
from ascribe_hooks.formats.table import INCLUDED_TEXT_SUFFIXES, is_page
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Facts, File, Reader, SnapshotFile, Then
from ascribe_hooks.repo.ignores import Ignores
from ascribe_hooks.repo.snapshot import Snapshot

T = TypeVar("T")


class Catalog(NamedTuple):
    """How the core learns of layouts and sites. Its functions import what they give, so a run loads only what it uses.

    Layouts and syntaxes are built on states, so they have their types in the modules that ask for them.
    """

    marks: Mapping[str, Sequence[str]]  # for each layout, pieces of a path without which it isn't recognised
    plain_layout: str  # for the files that no other collection claims
    layout: Callable[[str], Any]
    rule_options: RuleOptions
    generators: Collection[str]
    loose_syntaxes: Callable[[], Sequence[Any]]  # for every layout whose pages are prose
    format_of: Callable[[Any, str], Format]  # given a state and a page


class State:
    def __init__(self, snapshot: Snapshot, facts: Facts, catalog: Catalog, present: "State | None" = None) -> None:
        self.snapshot, self._facts, self.catalog = snapshot, facts, catalog
        # Set on a state from the past. Its broken settings can't be fixed now, so those of the present stand in.
        self.present = present
        self._formats: dict[str, Format] = {}
        self._last_sorted: File | None = None
        self._by_kind: Mapping[str, Sequence[Reference]] = {}
        self._shared: dict[Callable[[State], Any], Any] = {}

    def earlier(self, snapshot: Snapshot) -> "State":
        return State(snapshot, self._facts, self.catalog, self.present or self)

    def shared(self, make: Callable[["State"], T]) -> T:
        """What a higher layer works out from this state, made once."""
        if make not in self._shared:
            self._shared[make] = make(self)
        made: T = self._shared[make]
        return made

    # Settings

    @cached_property
    def settings(self) -> Settings:
        catalog = self.catalog
        try:
            return settings.load(self.snapshot, catalog.marks, catalog.generators, catalog.rule_options)
        except CannotRun:
            if self.present is None:
                raise
            return self.present.settings

    @cached_property
    def _excluded(self) -> Ignores:
        return Ignores.of(self.settings.exclude)

    @cached_property
    def excluded_by_pre_commit(self) -> str:
        if self.present:
            return self.present.excluded_by_pre_commit
        has_settings = self.snapshot.is_file(pre_commit_settings.SETTINGS_FILE)
        return pre_commit_settings.exclude_in(self.file(pre_commit_settings.SETTINGS_FILE)) if has_settings else ""

    @cached_property
    def vendored(self) -> Vendored:
        return Vendored(self.snapshot, self.file, [setting.root for setting in self.settings.collections])

    def is_excluded(self, path: str, is_folder: bool = False) -> bool:
        if self.settings.exclude and self._excluded.covers(path, is_folder):
            return True
        if not is_folder and self.excluded_by_pre_commit and re.search(self.excluded_by_pre_commit, path):
            return True
        return not is_folder and self.vendored.covers(path)

    @cached_property
    def _ignores(self) -> Ignores:
        snapshot = self.snapshot

        def read(path: str) -> bytes:
            unlisted = snapshot.is_work_tree and path not in snapshot
            return snapshot.read_from_disk(path) if unlisted else snapshot.read_or_empty(path)

        # A user's private rules say nothing of what a commit holds.
        return Ignores(read, snapshot.git if snapshot.is_work_tree else None)

    def is_ignored(self, path: str) -> bool:
        """Whether git would ignore a path that doesn't exist. With no suffix, it may be a folder."""
        return self._ignores.covers(path) or (not paths.suffix(path) and self._ignores.covers(path, is_folder=True))

    # Pages

    def has_page(self, path: str) -> bool:
        """Whether a page is there, checked or not."""
        return is_page(path) and self.snapshot.is_file(path)

    @cached_property
    def pages(self) -> list[str]:
        return list(filter(is_page, self.snapshot.files))

    def pages_among(self, chosen: Iterable[str]) -> list[str]:
        return sorted(filter(self.has_page, chosen))

    # Reading

    def file(self, path: str, data: bytes | None = None) -> File:
        """`data` is its bytes, if they have been read already."""
        file = SnapshotFile(path, self.snapshot, self._facts)
        if data is not None:
            file.data = data
        return file

    def prepare(self, reader: Reader[T], wanted: Iterable[str]) -> dict[str, T]:
        """The facts of many files, read in bulk."""
        return self._facts.get_each(reader, self.snapshot, list(wanted))

    def format(self, page: str) -> Format:
        if page not in self._formats:
            is_included_text = page.endswith(INCLUDED_TEXT_SUFFIXES)
            self._formats[page] = RST if is_included_text else self.catalog.format_of(self, page)
        return self._formats[page]

    def by_format(self, pages: Iterable[str]) -> dict[Format, list[str]]:
        groups = defaultdict(list)
        for page in pages:
            groups[self.format(page)].append(page)
        return groups

    def glances(self, pages: Iterable[str]) -> dict[str, Glance]:
        found: dict[str, Glance] = {}
        for page_format, group in self.by_format(pages).items():
            found |= self.prepare(page_format.glance, group)
        return found

    def prepare_glances(self, pages: Iterable[str]) -> None:
        self.glances(filterfalse(self._is_parsed, pages))

    def prepare_linking_pages(self, pages: Sequence[str]) -> None:
        """Parse in bulk those of the pages that may point at something."""
        for page_format, group in self.by_format(filterfalse(self._is_parsed, pages)).items():
            parsing = Then[Glance](page_format.page, is_needed=attrgetter("mentions"))
            glances = self._facts.get_each(page_format.glance, self.snapshot, group, parsing)
            self.prepare(page_format.page, [path for path, glance in glances.items() if glance.mentions])

    def _is_parsed(self, page: str) -> bool:
        """A glance at such a page would save nothing."""
        return self._facts.has(self.format(page).page, self.snapshot, page)

    def glance_at(self, file: File) -> Glance:
        return file.facts(self.format(file.path).glance)

    def page(self, file: File) -> Page:
        return file.facts(self.format(file.path).page)

    def written_references(self, file: File, kind: str) -> Sequence[Reference]:
        """What the page's format found of one kind. A page that points at nothing isn't parsed."""
        if file is not self._last_sorted:  # each syntax asks in turn
            page_format, by_kind = self.format(file.path), defaultdict(list)
            if self._is_parsed(file.path) or file.facts(page_format.glance).mentions:
                for reference in file.facts(page_format.page).references:
                    by_kind[reference.kind].append(reference)
            self._last_sorted, self._by_kind = file, by_kind
        return self._by_kind.get(kind, ())

    def suppressions(self, file: File) -> Sequence[Suppression]:
        if is_page(file.path):
            return self.page(file).suppressions
        from ascribe_hooks.formats.suppressions import in_any_text

        return in_any_text(file.data)

    def why_unopened(self, path: str) -> str:
        """Why the file can't be opened, or nothing. Of a blob that can't be fetched, that is known once it is read."""
        return self.snapshot.why_unreadable(path)

    def why_unreadable_page(self, file: File) -> str:
        if self._is_parsed(file.path) and not self.page(file).unreadable:
            return self.why_unopened(file.path)
        glance = self.glance_at(file)
        cause = self.why_unopened(file.path) or glance.unreadable
        return cause or (self.page(file).unreadable if glance.mentions else "")
