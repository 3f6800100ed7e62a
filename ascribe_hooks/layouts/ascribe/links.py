"""The links and includes of an Ascribe page. Ascribe checks them itself, so they are only rewritten."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.ways import Way
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.file_links import FileLinks


class SourceLinks(FileLinks):
    collection: Project

    def reads(self, path: str) -> bool:
        return super().reads(path) and not self.collection.is_memo(path)

    def prepare(self, files: Sequence[str]) -> None:
        """No rule reads these, so they are parsed only when relink asks."""

    def find(self, file: File) -> Sequence[Reference]:
        if not (links := super().find(file)):
            return ()
        raw_lines = file.facts(self.collection.content.reader).raw_lines
        return [
            link
            for link in links
            if "{" not in link.text and not any(first <= link.line <= last for first, last in raw_lines)
        ]

    @property
    def outlines(self) -> Outlines:
        return self.collection.content

    def resolve(self, path: str, reference: Reference) -> Resolution:
        return super().resolve(path, reference) if self.collection.content.is_source(path) else UNVERIFIABLE

    def ways(self, path: str, name: str) -> Sequence[Way]:
        root = self.collection.model.content_root or ""
        return [self.way("root", root, "/") if name.startswith("/") else self.way("page", paths.parent(path))]

    def find_fragment(self, path: str, found: Resolution) -> Resolution:
        content = self.collection.content
        if not content.find(found.target.path):
            return super().find_fragment(path, found)
        return content.find_id(content.headings(found.target.path), found)

    def heading_names(self, path: str, was: Resolution, page: str, heading: int) -> Iterator[str]:
        yield self.outlines.outline(page)[heading].id

    def deciding_files(self, link: Link) -> set[str] | None:
        return self.collection.content.deciding_files(link.resolution.target.path)


class Includes(SourceLinks):
    kind = "include"

    def find(self, file: File) -> Sequence[Reference]:
        if not self.state.glance_at(file).mentions:
            return ()
        return [include.reference for include in file.facts(self.collection.content.reader).includes]

    def label(self, file: File, reference: Reference) -> bytes:
        return b""
