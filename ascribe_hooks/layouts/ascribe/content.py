"""A project's pages as Ascribe sees them: ids, includes, terms and quotes."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.state import State
from ascribe_hooks.layouts.ascribe.model import MODEL_FILE, Model
from ascribe_hooks.layouts.ascribe.source import Leaf, Source, collapse, source_reader
from ascribe_hooks.model.references import Heading, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.text.destinations import percent_decode
from ascribe_hooks.text.slugs import GitHubSlugger

_PHRASE = re.compile(r"\{([^{}\s]+)\}")


class Content(Outlines):
    def __init__(self, state: State, root: str, model: Model) -> None:
        super().__init__(state)
        self._root, self._model = root, model
        self.reader = source_reader(model.widgets)
        self._outlines: dict[str, list[Heading]] = {}

    def holds(self, path: str, folder: str | None) -> bool:
        """Whether a file under a folder is this project's: named `.md`, not hidden, and in no project further in."""
        if folder is None or not path.endswith(".md") or not paths.within(path, folder):
            return False
        return not paths.has_dot_name(paths.below(path, folder)) and not any(
            len(place) > len(folder) and place != self._root and f"{place}/{MODEL_FILE}" in self.state.snapshot
            for place in paths.ancestors(path)
        )

    def is_source(self, path: str) -> bool:
        return self.holds(path, self._model.content_root)

    def find(self, path: str | None) -> str | None:
        """The real file of a source. Paths compare exactly, so only a symlink may lead elsewhere."""
        snapshot = self.state.snapshot
        if path is None or not self.is_source(path):
            return None
        if not snapshot.is_file(path) and any(step in snapshot for step in (path, *paths.ancestors(path))):
            path = snapshot.locate(path)
        return path if path and snapshot.is_file(path) and self.is_source(path) else None

    def source(self, page: str) -> Source:
        return self.state.file(page).facts(self.reader)

    def unreadable(self, page: str) -> str:
        glance = self.state.glance_at(self.state.file(page))
        return self.state.why_unopened(page) or glance.unreadable

    def anchors(self, page: str) -> Collection[str]:
        return self.state.shared(PageOutlines).anchors(page)

    def outline(self, page: str) -> Sequence[Heading]:
        if not self.is_source(page):
            return self.state.shared(PageOutlines).outline(page)
        if page not in self._outlines:
            slug, outline = GitHubSlugger(), []
            for section in self.source(page).sections:
                title = "".join(self._with_phrases(text) if is_prose else text for text, is_prose in section.parts)
                outline.append(
                    Heading(section.level, title, section.line, section.last_line, section.own_id or slug(title))
                )
            self._outlines[page] = outline
        return self._outlines[page]

    def _with_phrases(self, text: str) -> str:
        return _PHRASE.sub(lambda phrase: self._model.phrases.get(phrase[1], phrase[0]), text)

    def included_path(self, page: str, written: str) -> str | None:
        name = percent_decode(written)
        return (
            paths.join(self._model.content_root or "" if name.startswith("/") else paths.parent(page), name)
            if name
            else page
        )

    def own_heading(self, page: str, heading_id: str) -> int | None:
        return next((position for position, heading in enumerate(self.outline(page)) if heading.id == heading_id), None)

    def headings(self, page: str) -> Iterator[tuple[Target, Heading]]:
        """A page's own headings, then those that it includes, however deeply. Each file's part is visited once."""
        waiting: list[tuple[str, int | None, bool]] = [(page, None, True)]
        seen = set()
        while waiting:
            if (part := waiting.pop()) in seen:
                continue
            seen.add(part)
            file, position, with_heading = part
            outline = self.outline(file)
            first, last = self._lines_of(Target(file, position))
            for index, heading in enumerate(outline):
                if first <= heading.line <= last and (with_heading or index != position):
                    yield Target(file, index), heading
            for reference, keeps_heading in reversed(self.source(file).includes):
                name, _, section = reference.text.partition("#")
                if first <= reference.line <= last and (included := self.find(self.included_path(file, name))):
                    start = self.own_heading(included, percent_decode(section)) if section else None
                    if start is not None or not section:
                        waiting.append((included, start, keeps_heading))

    def glossary_pages(self) -> list[str]:
        folder, found = self._model.content_root or "", []
        for name in self._model.glossary:
            wanted = paths.join(folder, name) or ""
            pages = self.state.snapshot.under(folder) if "*" in name else [wanted]
            found += [self.find(page) for page in pages if page == wanted or fnmatchcase(page, wanted)]
        return [page for page in found if page]

    def terms(self) -> Iterator[tuple[Target, Heading]]:
        for page in self.glossary_pages():
            for target, heading in self.headings(page):
                if target.heading is not None and self.source(target.path).sections[target.heading].is_term:
                    yield target, heading

    def find_quote(self, target: Target, quote: str) -> Leaf | None:
        """The first block of a page or section that holds the quote."""
        first, last = self._lines_of(target)
        words = collapse(quote)
        leaves = self.source(target.path).leaves
        return next((leaf for leaf in leaves if first <= leaf.line <= last and words in leaf.text), None)

    def _lines_of(self, target: Target) -> tuple[int, float]:
        if target.heading is None:
            return 1, float("inf")
        heading = self.outline(target.path)[target.heading]
        return heading.line, heading.last_line

    def quoted_line(self, target: Target, quote: str) -> int | None:
        leaf = self.find_quote(target, quote) if self.is_source(target.path) else None
        return leaf.line if leaf else None

    def find_id(self, headings: Iterable[tuple[Target, Heading]], found: Resolution) -> Resolution:
        """Narrow a page that was found to the one of some headings that its fragment names."""
        has_unknown_phrase = False
        for target, heading in headings:
            if heading.id == found.fragment:
                return found._replace(target=target)
            has_unknown_phrase |= "{" in heading.title and not self._model.complete
        page = found.target.path
        is_unknowable = has_unknown_phrase or (self.state.has_page(page) and self.unreadable(page))
        return found._replace(status=Status.UNVERIFIABLE if is_unknowable else Status.NO_ANCHOR)

    def deciding_files(self, place: str, pages: Iterable[str] = ()) -> set[str]:
        """A place, some more pages, the model, and all that those pages include."""
        waiting = [*pages, *filter(None, [self.find(place)])]
        files = {place, *waiting, *self._model.files}
        while waiting:
            page = waiting.pop()
            for include in self.source(page).includes:
                included = self.included_path(page, include.reference.text.partition("#")[0])
                if included and included not in files:
                    files.add(included)
                    waiting += filter(None, [self.find(included)])
        return files

    def renamed_anchor(self, old: Outlines, target: Target) -> str | None:
        """The key itself if it stays; else the one new key that has the value which the one lost key had."""
        if not isinstance(old, Content) or target.anchor not in old._model.entries:
            return None
        before, after = old._model.entries, self._model.entries
        if target.anchor in after:
            return target.anchor
        prefix, value = target.anchor.partition(":")[0] + ":", before[target.anchor]
        lost, gained = (
            [key for key in own if key not in other and key.startswith(prefix) and own[key] == value]
            for own, other in ((before, after), (after, before))
        )
        return gained[0] if len(lost) == len(gained) == 1 and value else None
