"""An Ascribe project as a collection: its sources and its memos."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.mentions import mentioning
from ascribe_hooks.core.settings import RuleSetting
from ascribe_hooks.formats.markdown.page import Suppression
from ascribe_hooks.formats.readers import GLANCE
from ascribe_hooks.layouts.ascribe.about import About, is_about, parse_about, spell_entry, spell_page
from ascribe_hooks.layouts.ascribe.content import Content
from ascribe_hooks.layouts.ascribe.memo import MEMO
from ascribe_hooks.layouts.ascribe.model import MODEL_FILE, Model, load_model
from ascribe_hooks.layouts.markdown.pages import Markdown, Start
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.references import UNVERIFIABLE, Heading, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot

# Ascribe says which files are its own, so no layout that is only recognised further in takes one away.
_PRECEDENCE = 1 << 20


class Project(Markdown):
    layout = "ascribe"

    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        return map(paths.parent, snapshot.named(MODEL_FILE))

    @cached_property
    def model(self) -> Model:
        try:
            return load_model(self.snapshot, self.root)
        except CannotRun:
            if self.state.judged is None:
                raise
            present = self.state.judged.counterpart(self)
            return present.model if isinstance(present, Project) else Model(self.at("docs"))

    @cached_property
    def content(self) -> Content:
        return Content(self.state, self.root, self.model)

    def rule_setting(self, rule: str) -> RuleSetting:
        return self.model.checks.get(rule, RuleSetting())

    # Its files

    @cached_property
    def memos_are_published(self) -> bool:
        """`memos/` lies in the content root, so Ascribe reads its files as pages."""
        return self.model.content_root is not None and paths.within(self.at("memos"), self.model.content_root)

    def is_team_memo(self, path: str) -> bool:
        return self.content.holds(path, self.at("memos")) and not self.content.is_source(path)

    def is_personal(self, path: str) -> bool:
        return self.content.holds(path, self.personal_folder)

    def is_memo(self, path: str) -> bool:
        return self.is_team_memo(path) or self.is_personal(path)

    @property
    def personal_folder(self) -> str:
        return self.at(".ascribe/memos")

    @cached_property
    def memos(self) -> list[str]:
        inside = self.snapshot.under(self.at("memos"))
        return [path for path in inside if self.is_team_memo(path) and self.state.keeper(path) is self]

    def claim(self, path: str) -> int | None:
        if self.is_team_memo(path) or paths.within(path, self.at(".ascribe")):
            return _PRECEDENCE + len(self.at("memos"))
        return _PRECEDENCE + len(self.model.content_root or "") if self.content.is_source(path) else None

    def is_page(self, path: str) -> bool:
        return not paths.within(path, self.at(".ascribe"))

    def folders(self) -> Iterable[str]:
        return [self.at("memos"), *([] if self.model.content_root is None else [self.model.content_root])]

    def affected(self, change: Change) -> Iterable[str]:
        if not any(path.endswith((".md", ".toml")) for path in change.paths):
            return ()
        if change.paths & set(self.model.files):
            return [path for folder in self.folders() for path in self.snapshot.under(folder)]
        if self.memos_are_published:
            return self.snapshot.under(self.at("memos"))[:1]
        changed = set(filter(self.content.is_source, change.paths))
        if not changed:
            return ()
        self.state.prepare(MEMO, self.memos)
        abouts = {
            path: parse_about(about.text) for path in self.memos if (about := self.state.file(path).facts(MEMO).about)
        }
        drawing = self._with_includers(changed)
        glossary_changed = change.added or change.removed or drawing & {*self.content.glossary_pages()}
        return [
            path
            for path, about in abouts.items()
            if (about.prefix == "term" and glossary_changed) or self._real_page(about) in drawing
        ]

    def _real_page(self, about: About) -> str:
        page = paths.child(self.model.content_root or "", about.page)
        return self.content.find(page) or page

    def _with_includers(self, changed: set[str]) -> set[str]:
        sources = [
            path for path in self.snapshot.under(self.model.content_root or "") if self.content.find(path) == path
        ]
        self.state.prepare(GLANCE, sources)
        includers = [path for path in sources if self.state.file(path).facts(GLANCE).may_include]
        drawing, found = set(changed), changed
        while found := mentioning(self.state, found, among=includers) - drawing:
            drawing |= found
        return drawing

    def prepare(self, pages: Sequence[str]) -> None:
        self.state.prepare(MEMO, filter(self.is_memo, pages))
        self.state.prepare(GLANCE, pages)

    def unreadable(self, file: File) -> str:
        # An unreadable memo is an invalid one.
        return "" if self.is_memo(file.path) else Collection.unreadable(self, file)

    def suppressions(self, file: File) -> Sequence[Suppression]:
        return file.facts(MEMO).suppressions if self.is_memo(file.path) else super().suppressions(file)

    def outline(self, path: str) -> Sequence[Heading]:
        return self.content.outline(path) if self.content.is_source(path) else super().outline(path)

    # References

    def references(self, file: File) -> Sequence[Reference]:
        if self.is_memo(file.path):
            about = file.facts(MEMO).about
            return [about] if about else []
        if not file.facts(GLANCE).mentions:
            return ()
        source = file.facts(self.content.reader)
        links = [
            link
            for link in super().references(file)
            if "{" not in link.text and not any(first <= link.line <= last for first, last in source.raw_lines)
        ]
        return sorted([*links, *(include.reference for include in source.includes)], key=lambda found: found.start)

    def quote(self, file: File) -> str:
        return file.facts(MEMO).quote if self.is_memo(file.path) else ""

    def quoted_line(self, target: Target, quote: str) -> int | None:
        leaf = self.content.find_quote(target, quote) if self.content.is_source(target.path) else None
        return leaf.line if leaf else None

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if reference.kind != "about":
            return super().resolve(path, reference) if self.content.is_source(path) else UNVERIFIABLE
        about = parse_about(reference.text)
        if about.prefix not in ("", "term"):
            entry = f"{about.prefix}:{about.name}"
            missing = Status.NO_ANCHOR if self.model.complete else Status.UNVERIFIABLE
            status = Status.FOUND if entry in self.model.entries else missing
            return Resolution(status, Target(self.at(MODEL_FILE), anchor=entry), about.name)
        if self.model.content_root is None:
            return UNVERIFIABLE
        if about.prefix:
            pages = self.content.glossary_pages()
            glossary = Resolution(Status.FOUND, Target(pages[0] if pages else self.at(MODEL_FILE)), about.name)
            return self._among(self.content.terms(), glossary)
        wanted = paths.child(self.model.content_root, about.page)
        if page := self.content.find(wanted):
            found = Resolution(Status.FOUND, Target(page), about.name)
            return self.find_fragment(path, found) if about.name else found
        status = (
            Status.UNVERIFIABLE
            if self.snapshot.locate(wanted) is None and wanted not in self.snapshot
            else Status.NO_FILE
        )
        return Resolution(status, Target(wanted), about.name)

    def _among(self, headings: Iterable[tuple[Target, Heading]], found: Resolution) -> Resolution:
        unknown_phrase = False
        for target, heading in headings:
            if heading.id == found.fragment:
                return found._replace(target=target)
            unknown_phrase |= "{" in heading.title and not self.model.complete
        unreadable = self.snapshot.is_file(page := found.target.path) and self.unreadable(self.state.file(page))
        return found._replace(status=Status.UNVERIFIABLE if unknown_phrase or unreadable else Status.NO_ANCHOR)

    def starts(self, path: str, name: str) -> Iterator[Start]:
        yield (
            Start("root", self.model.content_root or "", "/")
            if name.startswith("/")
            else Start("page", paths.parent(path))
        )

    def site_of(self, path: str) -> None:
        return None

    def find_fragment(self, path: str, found: Resolution) -> Resolution:
        if not self.content.find(found.target.path):
            return super().find_fragment(path, found)
        return self._among(self.content.headings(found.target.path), found)

    def deciding_files(self, reference: Reference, resolution: Resolution) -> set[str]:
        files = {resolution.target.path, *self.model.files}
        waiting = self.content.glossary_pages() if reference.text.startswith("term:") else []
        waiting += filter(None, [self.content.find(resolution.target.path)])
        files.update(waiting)
        while waiting:
            page = waiting.pop()
            for include in self.content.source(page).includes:
                included = self.content.included_path(page, include.reference.text.partition("#")[0])
                if included and included not in files:
                    files.add(included)
                    waiting += filter(None, [self.content.find(included)])
        return files

    # Spelling

    def heading_names(self, path: str, was: Resolution, page: str, heading: int) -> Iterator[str]:
        yield self.outline(page)[heading].id

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if reference.kind != "about":
            yield from super().spellings(path, reference, was, target)
            return
        old, about = reference.text, parse_about(reference.text)
        heading = "" if target.heading is None else self.outline(target.path)[target.heading].id
        if about.prefix:
            texts = [spell_entry(about.prefix, heading or target.anchor.partition(":")[2], old)]
        else:
            pages = [old.partition("#")[0]]
            if self.content.is_source(target.path):
                pages.append(spell_page(paths.below(target.path, self.model.content_root or ""), old))
            texts = [f"{page}#{heading}" if target.heading is not None else page for page in pages]
        yield from filter(is_about, texts)

    def written(self, file: File, reference: Reference, text: str) -> str:
        if reference.kind != "about":
            return text
        from ascribe_hooks.layouts.ascribe.memo_text import as_yaml

        return as_yaml(text, reference.quoting, in_flow=file.lines[1].lstrip().startswith("{"))

    def renamed_anchor(self, old: Collection, target: Target) -> str | None:
        """The key itself if it stays; else the one new key that has the value which the one lost key had."""
        if not isinstance(old, Project) or target.anchor not in old.model.entries:
            return None
        before, after = old.model.entries, self.model.entries
        if target.anchor in after:
            return target.anchor
        prefix, value = target.anchor.partition(":")[0] + ":", before[target.anchor]
        lost, gained = (
            [key for key in own if key not in other and key.startswith(prefix) and own[key] == value]
            for own, other in ((before, after), (after, before))
        )
        return gained[0] if len(lost) == len(gained) == 1 and value else None
