"""MyST's own engine, which Jupyter Book 2 is. Any page can name another's label or heading by `#name` alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.ways import FileWay, Way
from ascribe_hooks.formats.literals.value import Value, merged
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.model.references import Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.files import Files
from ascribe_hooks.sites.heading_ids import HeadingIds
from ascribe_hooks.sites.route_map import Routing
from ascribe_hooks.sites.site import Address, Entry, Linking, Navigation, Site
from ascribe_hooks.sites.ways import RouteWay
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.typos import is_typo

_DIALECT = Dialect(myst=True, attribute_lists=True)
_SUFFIXES = (".md", ".ipynb", ".tex")
_PLAIN_DIRECTIVES = "(?:grid|tab|card|button|dropdown|div|aside|iframe|mermaid|list-table|csv-table).*"
_PLAIN_KEYS = ("title", "description", "authors", "keywords")
_LONGEST_SLUG = 50
_OTHER_LABELS: Reader[list[str]] = Reader("myst-labels", f"{__name__}:read_other_labels", list)


def read_other_labels(data: bytes) -> list[str]:
    """Those of cells, blocks, equations and the page itself: `#| label: a`, `+++ {"label": "a"}` or `\\label{a}`."""
    return [name.decode() for name in re.findall(rb"""\blabel(?:\\?"?: *+\\?["']?|\{)([\w:.-]++)""", data)]


def _html_id(text: str) -> str:
    plain = re.sub("[^a-z0-9-]", "-", re.sub("['‘’\"“”]", "", text).strip().lower())
    return re.sub("-+", "-", re.sub(r"\A(?=[0-9-])", "id-", plain)).strip("-")


def _route_slug(name: str) -> str:
    """A number in front is dropped, unless it may be a year."""
    name = name if re.match(r"[12]\d{3}|\d{5}", name) else name.lstrip("0123456789_.-") or name
    return re.sub("[^a-z0-9]+", "-", name.lower().replace("&", "-and-")).strip("-")[:_LONGEST_SLUG]


def _files_in(contents: Value) -> list[Value]:
    return [value for value in contents.walk() if value.key in ("root", "file")]


class _Name(Way):
    def __init__(self, site: "MystMd") -> None:
        super().__init__(site.state, "label")
        self._site = site

    def is_typo(self, name: str) -> bool:
        return is_typo(fold(name), self._site.names)

    def find(self, name: str) -> Resolution | None:
        target = self._site.names.get(fold(name))
        return Resolution(Status.FOUND, target, start=self.start) if target else None

    def explain(self, name: str) -> Resolution:
        return self.missing(name, not self.is_typo(name))  # a plugin or an included file may have it

    def names(self, target: Target, old: str) -> Iterator[str]:
        yield from (name for name, named in self._site.names_in(target.path) if named == target)


class MystMd(Site):
    generator = "mystmd"

    def own_files(self) -> list[str]:
        extended = self.literals(self.settings_path).root.at("extends").texts()
        return [self.settings_path, *(self.inside(name) for name in extended if "://" not in name)]

    @cached_property
    def _old_contents(self) -> str:
        """Jupyter Book 1's, which it reads if it has none of its own."""
        return "" if self.settings.at("project", "toc").is_set else self.inside("_toc.yml")

    def settings_files(self) -> list[str]:
        return [*super().settings_files(), self._old_contents]

    @cached_property
    def settings(self) -> Value:
        return merged(self.literals(path).root for path in reversed(self.own_files()))

    def is_recognised(self) -> bool:
        return self.settings.at("project").is_set or self.settings.at("site").is_set

    @cached_property
    def address(self) -> Address:
        domain = next(iter(self.settings.at("site", "domains").texts()), "")
        repository = self.settings.at("project", "github").text_or("")
        repository = f"https://github.com/{repository}" if repository.count("/") == 1 else repository
        return Address.at(domain and f"https://{domain}/", repository)

    @cached_property
    def files(self) -> Files:
        return Files(self.snapshot, [self.root], _SUFFIXES, leaves_out=paths.has_dot_name)

    def is_read_on_github(self, page: str) -> bool:
        return paths.stem(page).isupper()

    def dialect(self, page: str) -> Dialect:
        return _DIALECT

    @cached_property
    def ids(self) -> HeadingIds:
        return HeadingIds(
            _html_id, label_id=_html_id, harmless=_PLAIN_DIRECTIVES, may_add=lambda page, name: name in self.names
        )

    # Routes

    @cached_property
    def _listed(self) -> list[str]:
        """The pages of the table of contents, in its order."""
        way = FileWay(self, "contents", self.root, endings=_SUFFIXES)
        listed = (*_files_in(self.settings.at("project", "toc")), *_files_in(self.literals(self._old_contents).root))
        names = (value.text for value in listed)
        return [found.target.path if (found := way.find(name)) else self.inside(name) for name in names]

    @cached_property
    def _slugs(self) -> dict[str, str]:
        """The first page is the site's root, and a later one whose slug is taken is numbered."""
        first = self._listed or [*filter(self.snapshot.is_file, map(self.inside, ("index.md", "README.md")))][:1]
        slugs, taken = dict.fromkeys(first[:1], ""), Counter(["index"])
        for source in dict.fromkeys(filter(self.snapshot.is_file, [*first[1:], *self.files.sources])):
            if source not in slugs:
                slug = self._slug(source)
                slugs[source] = f"{slug}-{taken[slug]}" if taken[slug] else slug
                taken[slug] += 1
        return slugs

    def _slug(self, source: str) -> str:
        names = paths.without_suffix(paths.below(source, self.root)).split("/")
        has_folders = self.settings.at("site", "options", "folders").is_on()
        return "/".join(map(_route_slug, names if has_folders else names[-1:])).removesuffix("/index")

    @cached_property
    def routing(self) -> Routing:
        return Routing(
            lambda source: routes.of(self._slugs.get(source, self._slug(source)) or "/"),
            is_known=all(path in self.snapshot for path in (*self._listed[:1], *self.own_files())),
            may_generate=self.settings.at("project", "plugins").is_set,
            is_spelling=lambda written, route: True,
        )

    # References

    def _labels_in(self, path: str) -> Iterator[tuple[str, Target]]:
        file = self.state.file(path)
        page = self.state.page(file)
        yield from ((one.name, Target(path, one.heading)) for one in page.labels if one.heading is not None)
        others = (*(one.name for one in page.labels if one.heading is None), *page.anchors, *file.facts(_OTHER_LABELS))
        yield from ((name, Target(path, anchor=fold(name))) for name in others)

    def _headings_in(self, path: str) -> Iterator[tuple[str, Target]]:
        titles = self.state.page(self.state.file(path)).titles
        return ((_html_id(title.bare), Target(path, at)) for at, title in enumerate(titles))

    def names_in(self, path: str) -> list[tuple[str, Target]]:
        return [*self._labels_in(path), *self._headings_in(path)] if self.state.has_page(path) else []

    @cached_property
    def names(self) -> dict[str, Target]:
        """A label wins over any heading, and an earlier page over a later."""
        pages = list(filter(self.state.has_page, self._slugs))
        self.state.prepare(_OTHER_LABELS, pages)
        for page_format, group in self.state.by_format(pages).items():
            self.state.prepare(page_format.page, group)
        named = [one for read in (self._labels_in, self._headings_in) for page in pages for one in read(page)]
        return {fold(name): target for name, target in reversed(named)}

    @cached_property
    def linking(self) -> Linking:
        return Linking(
            adds_base=True,
            label_way=_Name(self),
            labels_in=lambda path: {fold(name) for name, _ in self.names_in(path)} - {""},
        )

    def ways(self, path: str, name: str, form: str) -> Sequence[Way]:
        if form == forms.REF_ROLE:
            return [_Name(self)]
        folder, prefix = (self.root, "/") if name.startswith("/") else (paths.parent(path), "")
        if form not in (forms.MARKDOWN, forms.DOC_ROLE, forms.TOCTREE, forms.HTML_HREF):
            return [FileWay(self, "file", folder, prefix).doubting(lambda place: "*" in place)]
        document = FileWay(self, "document", folder, prefix, _SUFFIXES, folders=form == forms.MARKDOWN)
        if re.match(r"10\.\d{4,}/", name):
            return []  # a DOI
        if prefix and name.endswith((".txt", ".xml", ".json", ".inv")):
            return [document.doubting()]  # the site makes a few
        if paths.suffix(name) or form in (forms.DOC_ROLE, forms.TOCTREE):
            return [document]
        return [RouteWay(self, "route"), document] if prefix else [document.doubting(), _Name(self)]

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(self._entries, lambda: [*self.own_files(), self._old_contents], _PLAIN_KEYS)

    def _entries(self, path: str, root: Value) -> Iterator[Entry]:
        contents = root if path == self._old_contents else root.at("project", "toc")
        yield from (Entry(value, forms.TOCTREE) for value in _files_in(contents))
        named = [root.at("site", "options", key) for key in ("logo", "logo_dark", "favicon", "style")]
        named += [*root.at("extends").items(), *root.at("project", "bibliography").items()]
        yield from (Entry(value, forms.DOWNLOAD_ROLE, is_sure=False) for value in named)
