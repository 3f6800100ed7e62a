"""The labels of a Sphinx site, which any of its pages can name."""

import re
from collections.abc import Iterator
from functools import cached_property

from ascribe_hooks.formats.readers import RST, Format
from ascribe_hooks.formats.table import INCLUDED_TEXT_SUFFIXES, is_page, page_format
from ascribe_hooks.model.references import Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.site import Site
from ascribe_hooks.sites.way import Way
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.similarity import did_you_mean
from ascribe_hooks.text.slugs import docutils_name
from ascribe_hooks.text.typos import is_typo

BUILT_IN_PAGES = ("genindex", "modindex", "py-modindex", "search", "self")
_IN_DOCSTRINGS = Reader("docstring-labels", "ascribe_hooks.formats.rst.docstrings:labels_in", list)
# Any other extension may make labels, or find them in another project.
_MAKING_NO_LABELS = (
    r"myst_(?:parser|nb)|sphinx\.ext\.(?!intersphinx|autosummary|apidoc).+|sphinxext\.(?:opengraph|rediraffe)"
    r"|sphinx_(?:design|copybutton|inline_tabs|tabs\.tabs|togglebutton|reredirects|issues|sitemap)|.+_themes?"
    r"|notfound\.extension|sphinxcontrib\.(?:mermaid|spelling|jquery)"
)


class Labels(Way):
    def __init__(self, site: Site, extensions: list[str]) -> None:
        super().__init__(site.state, "label")
        self._site, self._extensions, self._settings = site, extensions, site.settings
        self._labels_titles = "sphinx.ext.autosectionlabel" in extensions
        reads_code = any("auto" in name and "section" not in name for name in extensions)
        self._code_suffixes = (".py", ".pyi", ".pyx") if reads_code else ()

    # Which there are

    def _format(self, path: str, document: str) -> Format:
        """A file that is no page by its name, such as `notes.inc`, is read as what includes it."""
        page = path if is_page(path) else document
        return (page_format(page, self._site.dialect(page)) or RST) if is_page(page) else RST

    def _declared_in(self, path: str, document: str) -> Iterator[tuple[str, Target]]:
        """Each as it is written. `document` is the file itself, or one that includes it."""
        read_as = self._format(path, document)
        facts, has_outline = (
            self.state.file(path).facts(read_as.page),
            is_page(path) and read_as is self.state.format(path),
        )
        for label in facts.labels:
            is_on_heading = label.heading is not None and has_outline
            yield label.name, Target(path, label.heading) if is_on_heading else Target(path, anchor=fold(label.name))
        if read_as is not RST:
            yield from ((name, Target(path, anchor=fold(name))) for name in facts.anchors)
        if self._labels_titles:
            name = routes.without_suffix(paths.below(document, self._site.files.folders[0]))
            prefix = f"{name}:" if self._settings.at("autosectionlabel_prefix_document").is_on() else ""
            for at, title in enumerate(facts.titles):
                yield prefix + (title.typed or title.bare), Target(path, at if has_outline else None)

    @cached_property
    def _documents(self) -> list[str]:
        files = self._site.files
        documents = [*filter(self.snapshot.is_file, files.sources), *files.symlinks]
        for read_as, group in self.state.by_format(filter(is_page, documents)).items():
            self.state.prepare(read_as.page, group)
        return documents

    @cached_property
    def _in_documents(self) -> dict[str, Target]:
        return self._by_name([(path, path) for path in self._documents])

    @cached_property
    def _in_included_files(self) -> dict[str, Target]:
        built = self.state.shared(PageOutlines).built
        hosts = (path for path in self._documents if is_page(path) and self.state.page(self.state.file(path)).includes)
        return self._by_name([(file, host) for host in hosts for file in built.page(self._site, host).files[1:]])

    def _by_name(self, files: list[tuple[str, str]]) -> dict[str, Target]:
        found: dict[str, Target] = {}
        for path, document in files:
            for name, target in self._declared_in(path, document):
                found.setdefault(docutils_name(name), target)
        return found

    @cached_property
    def _in_docstrings(self) -> set[str]:
        code = [path for path in self.snapshot.files if path.endswith(self._code_suffixes)]
        self.state.prepare(_IN_DOCSTRINGS, code)
        return {name for path in code for name in self.state.file(path).facts(_IN_DOCSTRINGS)}

    def in_file(self, path: str) -> set[str]:
        """Folded, as references are when they are searched."""
        if path.endswith(self._code_suffixes) and self.snapshot.is_file(path):
            return set(self.state.file(path).facts(_IN_DOCSTRINGS))
        if not (path.endswith((*self._site.files.suffixes, *INCLUDED_TEXT_SUFFIXES)) and self.snapshot.is_file(path)):
            return set()
        return {docutils_name(name) for name, _ in self._declared_in(path, path)}

    # Looking one up

    def find(self, name: str) -> Resolution | None:
        name = docutils_name(name)
        target = self._in_documents.get(name) or self._in_included_files.get(name)
        return Resolution(Status.FOUND, target, start=self.label, by_name=True) if target else None

    def is_typo(self, name: str) -> bool:
        return "." not in name and is_typo(docutils_name(name), self._in_documents)

    def hint(self, name: str) -> str | None:
        return did_you_mean(docutils_name(name), list(self._in_documents), least=80) or "no page has that label"

    def may_be_made(self, name: str) -> bool:
        """Whether something that we can't see may have it: some code, an extension, or another project."""
        if self._settings.at("extensions").is_computed or ":" in name or name in BUILT_IN_PAGES:
            return True
        is_from_docstring = self._labels_titles and "sphinx.ext.autodoc" in self._extensions
        return is_from_docstring or not all(re.fullmatch(_MAKING_NO_LABELS, one) for one in self._extensions)

    def explain(self, name: str) -> Resolution:
        if name in BUILT_IN_PAGES or docutils_name(name) in self._in_docstrings:
            return self.unverifiable()
        return self.missing(name, self.may_be_made(name))._replace(by_name=True)

    def names(self, target: Target, old: str) -> Iterator[str]:
        """A title stays a title, and a label a label, where the section has both."""
        hosts = self.state.shared(PageOutlines).built.hosts(target.path) if self._labels_titles else []
        declared = (one for document in (target.path, *hosts) for one in self._declared_in(target.path, document))
        names = [name for name, there in declared if there == target]
        was_title = self._labels_titles and not re.fullmatch(r"[a-z0-9_.-]+", old)
        for name in reversed(names) if was_title else names:
            yield re.sub(r"[\\`<]", r"\\\g<0>", name)
