"""The `name`_ of reStructuredText, which names a title or a target on its own page."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import plain_collection
from ascribe_hooks.core.syntax import Search
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.page import Page
from ascribe_hooks.formats.readers import RST
from ascribe_hooks.formats.table import is_page, page_format
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.recognition import site_of, sites_of
from ascribe_hooks.syntaxes.file_links import IntoPages
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.respelling import wrapped_like
from ascribe_hooks.text.similarity import did_you_mean
from ascribe_hooks.text.slugs import docutils_name


class PageNames(IntoPages):
    kind = "name"

    def reads(self, path: str) -> bool:
        return page_format(path) is RST

    def find(self, file: File) -> Sequence[Reference]:
        return self.state.written_references(file, self.kind)

    # Resolving

    def _facts(self, path: str) -> Page:
        return self.state.file(path).facts(RST.page)

    def _declared_in(self, path: str) -> Iterator[tuple[str, Target]]:
        """A target hides a title of the same name."""
        facts, whole = self._facts(path), Target(path)
        yield from ((name, whole) for name in facts.targets)
        for label in facts.labels:
            place = whole._replace(anchor=fold(label.name)) if label.heading is None else Target(path, label.heading)
            yield label.name, place if self.reads(path) else whole
        yield from ((one.text, Target(path, at) if self.reads(path) else whole) for at, one in enumerate(facts.titles))

    def _files_with(self, path: str) -> Iterator[str]:
        """Those that are built into one page with it, the nearest first."""
        yield path
        if sites_of(self.state):
            built = self.state.shared(PageOutlines).built
            yield from built.page(site, path).files[1:] if (site := site_of(self.state, path)) else ()
            for host in built.hosts(path):
                yield from built.page(site, host).files if (site := site_of(self.state, host)) else ()

    def _find(self, path: str, name: str) -> Target | None:
        for file in self._files_with(path):
            if file not in self._names:
                self._names[file] = {docutils_name(one): target for one, target in reversed([*self._declared_in(file)])}
            if target := self._names[file].get(name):
                return target
        return None

    @cached_property
    def _names(self) -> dict[str, dict[str, Target]]:
        return {}

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if not self.snapshot.is_file(path):
            return Resolution(Status.NO_FILE, Target(path))
        name = docutils_name(reference.text)
        if target := self._find(path, name):
            return Resolution(Status.FOUND, target, by_name=True)
        site, facts = site_of(self.state, path), self._facts(path)
        round_every_page = [site.settings.at(key) for key in ("rst_prolog", "rst_epilog")] if site else []
        if (facts.includes and not site) or any(name in fold(text.text) for text in round_every_page):
            return UNVERIFIABLE
        is_whole = site.files.is_source(path) if site else paths.stem(path).upper() == "README"
        sees_all = is_whole and not (facts.includes or facts.unseen or any(one.is_computed for one in round_every_page))
        # A word may just happen to end with an underscore.
        missing = Resolution(Status.NO_ANCHOR, Target(path), " ".join(reference.text.split()))
        return missing.unproven(reference.form == forms.BARE_NAME or not sees_all)

    # Spelling

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        yield reference.text
        if reference.form != forms.SUBSTITUTED_NAME and is_page(target.path) and target != Target(target.path):
            # What a reader sees of the link is its name, so a title reads better than a label.
            names = [name for name, there in self._declared_in(target.path) if there == target]
            yield from (wrapped_like(reference.text, re.sub(r"[\\`<]", r"\\\g<0>", name)) for name in reversed(names))

    def written(self, file: File, reference: Reference, text: str) -> str:
        needs_quotes = not re.fullmatch(r"[^\W_]+(?:[-._+:][^\W_]+)*", text)
        return f"`{text}`" if needs_quotes and reference.form == forms.BARE_NAME else text

    # Searching and reporting

    def search(self, change: Change) -> Search:
        """Only an include takes a name from one file to another."""
        if not (sites_of(self.state) and self.state is change.before):
            return Search()
        after = PageNames(plain_collection(change.after))
        pages = filter(self.reads, change.edited_pages)
        poorer = [page for page in pages if dict(self._declared_in(page)).keys() - dict(after._declared_in(page))]
        return Search(files={file for page in poorer for file in self._files_with(page)})

    def deciding_files(self, link: Link) -> set[str] | None:
        return set(self._files_with(link.resolution.target.path))

    def hint(self, path: str, link: Link) -> str | None:
        return did_you_mean(link.resolution.fragment, [name for name, _ in self._declared_in(path)], least=70)
