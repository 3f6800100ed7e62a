"""A memo's `about`, as a syntax."""

from collections.abc import Iterator, Sequence

from ascribe_hooks.core import glance_search
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.syntax import IN_YAML, Role, Search, Syntax
from ascribe_hooks.layouts.ascribe.about import About, is_about, parse_about, spell_entry, spell_page
from ascribe_hooks.layouts.ascribe.memo import MEMO
from ascribe_hooks.layouts.ascribe.model import MODEL_FILE
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File


class Abouts(Syntax):
    kind = "about"
    role = Role.ABOUT
    leads_to_sections = True
    collection: Project

    def reads(self, path: str) -> bool:
        return self.collection.is_memo(path)

    def prepare(self, files: Sequence[str]) -> None:
        self.state.prepare(MEMO, files)

    def find(self, file: File) -> Sequence[Reference]:
        about = file.facts(MEMO).about
        return [about] if about else []

    def quote(self, file: File) -> str:
        return file.facts(MEMO).quote

    # Resolving

    @property
    def outlines(self) -> Outlines:
        return self.collection.content

    def resolve(self, path: str, reference: Reference) -> Resolution:
        about = parse_about(reference.text)
        if about.prefix not in ("", "term"):
            return self._entry(about)
        if self.collection.model.content_root is None:
            return UNVERIFIABLE
        return self._term(about) if about.prefix else self._page(about)

    def _entry(self, about: About) -> Resolution:
        model, entry = self.collection.model, f"{about.prefix}:{about.name}"
        missing = Status.NO_ANCHOR if model.complete else Status.UNVERIFIABLE
        status = Status.FOUND if entry in model.entries else missing
        return Resolution(status, Target(self.collection.at(MODEL_FILE), anchor=entry), about.name)

    def _term(self, about: About) -> Resolution:
        content = self.collection.content
        glossary = next(iter(content.glossary_pages()), self.collection.at(MODEL_FILE))
        return content.find_id(content.terms(), Resolution(Status.FOUND, Target(glossary), about.name))

    def _page(self, about: About) -> Resolution:
        content, wanted = self.collection.content, self._path_of(about)
        if page := content.find(wanted):
            found = Resolution(Status.FOUND, Target(page), about.name)
            return content.find_id(content.headings(page), found) if about.name else found
        is_out_of_sight = self.snapshot.locate(wanted) is None and wanted not in self.snapshot
        return Resolution(Status.UNVERIFIABLE if is_out_of_sight else Status.NO_FILE, Target(wanted), about.name)

    def _path_of(self, about: About) -> str:
        return paths.child(self.collection.model.content_root or "", about.page)

    # Spelling

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        project, old = self.collection, reference.text
        heading = "" if target.heading is None else self.outlines.outline(target.path)[target.heading].id
        if prefix := parse_about(old).prefix:
            texts = [spell_entry(prefix, heading or target.anchor.partition(":")[2], old)]
        else:
            pages = [old.partition("#")[0]]
            if project.content.is_source(target.path):
                pages.append(spell_page(paths.below(target.path, project.model.content_root or ""), old))
            texts = pages if target.heading is None else [f"{page}#{heading}" for page in pages]
        yield from filter(is_about, texts)

    def written(self, file: File, reference: Reference, text: str) -> str:
        from ascribe_hooks.layouts.ascribe.memo_text import as_yaml

        return as_yaml(text, reference.quoting, in_flow=file.lines[1].lstrip().startswith("{"))

    def comment_form(self, path: str, reference: Reference) -> str:
        return IN_YAML

    # Searching

    def search(self, change: Change) -> Search:
        """A memo answers to any edit of its page, and of what that page includes."""
        project, content = self.collection, self.collection.content
        changed = set(filter(content.is_source, change.paths))
        if not changed:
            return Search()
        changed = self._with_includers(changed)
        glossary_changed = bool(change.added or change.removed or changed.intersection(content.glossary_pages()))

        def is_concerned(reference: Reference) -> bool:
            about = parse_about(reference.text)
            if about.prefix:
                return about.prefix == "term" and glossary_changed
            return (content.find(self._path_of(about)) or self._path_of(about)) in changed

        self.prepare(project.memos)
        return Search(
            files=[memo for memo in project.memos if any(map(is_concerned, self.find(self.state.file(memo))))]
        )

    def _with_includers(self, changed: set[str]) -> set[str]:
        state, project = self.state, self.collection
        inside = self.snapshot.under(project.model.content_root or "")
        sources = [path for path in inside if project.content.find(path) == path]
        includers = [path for path, glance in state.glances(sources).items() if glance.may_include]
        found, latest = set(changed), changed
        while latest:
            words = glance_search.names_of({place for page in latest for place in glance_search.places_of(state, page)})
            latest = glance_search.mentioning(state, words, among=includers) - found
            found |= latest
        return found

    def deciding_files(self, link: Link) -> set[str] | None:
        content = self.collection.content
        is_term = parse_about(link.reference.text).prefix == "term"
        return content.deciding_files(link.resolution.target.path, content.glossary_pages() if is_term else ())
