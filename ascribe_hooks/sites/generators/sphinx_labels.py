"""The labels of a Sphinx site, which any of its pages can name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ascribe_hooks.core.ways import Way
from ascribe_hooks.formats.markdown.page import Glance
from ascribe_hooks.formats.readers import RST, Format
from ascribe_hooks.formats.table import INCLUDED_TEXT_SUFFIXES, is_page, page_format
from ascribe_hooks.model.references import Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.site import Site
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.similarity import did_you_mean
from ascribe_hooks.text.slugs import docutils_name
from ascribe_hooks.text.typos import is_nearly, is_typo

BUILT_IN_PAGES = ("genindex", "modindex", "py-modindex", "search", "self")
_IN_DOCSTRINGS = Reader("docstring-labels", "ascribe_hooks.formats.rst.docstrings:labels_in", list)
# Any other extension may make labels, and files too.
_MAKING_NOTHING = (
    r"myst_(?:parser|nb)|sphinx\.ext\.(?!autosummary|apidoc).+|sphinxext\.(?:opengraph|rediraffe)"
    r"|sphinx_(?:design|copybutton|inline_tabs|tabs\.tabs|togglebutton|reredirects|issues|sitemap)|.+_themes?"
    r"|notfound\.extension|sphinxcontrib\.(?:mermaid|spelling|jquery)"
)


class Labels(Way):
    def __init__(self, site: Site, extensions: list[str]) -> None:
        super().__init__(site.state, "label")
        self._site, self._extensions, self._settings = site, extensions, site.settings
        self._labels_titles = "sphinx.ext.autosectionlabel" in extensions
        reads_code = any("auto" in name and "section" not in name for name in extensions)
        self.has_unknown_maker = self._settings.at("extensions").is_computed or not all(
            re.fullmatch(_MAKING_NOTHING, name) for name in extensions
        )
        self._named: dict[tuple[str, str], dict[str, Target]] = {}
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
            name = paths.without_suffix(paths.below(document, self._site.files.folders[0]))
            prefix = f"{name}:" if self._settings.at("autosectionlabel_prefix_document").is_on() else ""
            for at, title in enumerate(facts.titles):
                yield prefix + (title.typed or title.bare), Target(path, at if has_outline else None)

    @cached_property
    def _glances(self) -> dict[str, Glance]:
        """Of every document. A commit pays for this, so it asks as little of each as it can."""
        files, found = self._site.files, dict[str, Glance]()
        inside = [path for folder in files.folders for path in self.snapshot.under(folder)]
        for suffix in files.suffixes:
            group = [path for path in inside if path.endswith(suffix) and self.snapshot.is_file(path)]
            found |= self.state.prepare(self._format(f"a{suffix}", "").glance, group)
        for link in filter(files.is_source, self.snapshot.symlinks):
            if (page := self.snapshot.locate(link)) and self.snapshot.is_file(page):
                found[page] = self.state.file(page).facts(self._format(link, "").glance)
        return found

    def _is_built(self, path: str) -> bool:
        return self._site.files.is_source(path) or path in self._site.files.symlinks

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        """For each name, the documents that may have it."""
        found = defaultdict(list)
        for path, glance in self._glances.items():
            for name in (f"{glance.labels}\n{glance.titles}" if self._labels_titles else glance.labels).split("\n"):
                found[name].append(path)
        return dict(found)

    def _in_documents(self, name: str) -> Target | None:
        without_document = name.partition(":")[2] if self._labels_titles else None
        holders = (path for one in (name, without_document) if one for path in self._holders.get(one, ()))
        found = (self._by_name(path, path).get(name) for path in filter(self._is_built, holders))
        return next(filter(None, found), None)

    @cached_property
    def _in_included_files(self) -> dict[str, Target]:
        built, found = self.state.shared(PageOutlines).built, dict[str, Target]()
        for host in (path for path, glance in self._glances.items() if glance.may_include and self._is_built(path)):
            for file in built.page(self._site, host).files[1:]:
                found |= self._by_name(file, host)
        return found

    def _by_name(self, path: str, document: str) -> dict[str, Target]:
        if (path, document) not in self._named:
            declared = reversed([*self._declared_in(path, document)])
            self._named[path, document] = {docutils_name(name): target for name, target in declared}
        return self._named[path, document]

    @cached_property
    def _in_docstrings(self) -> set[str]:
        code = [path for path in self.snapshot.files if path.endswith(self._code_suffixes)]
        return {name for names in self.state.prepare(_IN_DOCSTRINGS, code).values() for name in names}

    def in_file(self, path: str) -> set[str]:
        """With those of what it includes. Folded, as references are when they are searched."""
        if path.endswith(self._code_suffixes) and self.snapshot.is_file(path):
            return set(self.state.file(path).facts(_IN_DOCSTRINGS))
        if not (path.endswith((*self._site.files.suffixes, *INCLUDED_TEXT_SUFFIXES)) and self.snapshot.is_file(path)):
            return set()
        built = self.state.shared(PageOutlines).built.page(self._site, path)
        return {name for file in built.files for name in self._by_name(file, path)}

    # Looking one up

    def find(self, name: str) -> Resolution | None:
        name = docutils_name(name)
        target = self._in_documents(name) or self._in_included_files.get(name)
        return Resolution(Status.FOUND, target, start=self.start, by_name=True) if target else None

    def is_typo(self, name: str) -> bool:
        return "." not in name and is_typo(docutils_name(name), self._holders)

    def names_near(self, name: str) -> list[str]:
        return [real for real in self._holders if is_nearly(docutils_name(name), real) and self._in_documents(real)]

    def hint(self, name: str) -> str | None:
        others = [other for other in self._holders if other != docutils_name(name)]
        return did_you_mean(docutils_name(name), others, least=80) or "no page has that label"

    def _may_be_made(self) -> bool:
        """Whether something that we can't see may have a label: some code, an extension, or another project."""
        is_from_docstring = self._labels_titles and "sphinx.ext.autodoc" in self._extensions
        return self.has_unknown_maker or is_from_docstring or "sphinx.ext.intersphinx" in self._extensions

    def explain(self, name: str) -> Resolution:
        if name in BUILT_IN_PAGES or docutils_name(name) in self._in_docstrings:
            return self.unverifiable()
        return self.missing(name, self._may_be_made())._replace(by_name=True)

    def names(self, target: Target, old: str) -> Iterator[str]:
        """A title stays a title, and a label a label, where the section has both."""
        hosts = self.state.shared(PageOutlines).built.hosts(target.path) if self._labels_titles else []
        declared = (one for document in (target.path, *hosts) for one in self._declared_in(target.path, document))
        names = [name for name, there in declared if there == target]
        was_title = self._labels_titles and not re.fullmatch(r"[a-z0-9_.-]+", old)
        for name in reversed(names) if was_title else names:
            yield re.sub(r"[\\`<]", r"\\\g<0>", name)
