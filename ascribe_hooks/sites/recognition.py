"""Which sites a repository has. A generator's module is imported only if one of its marks is there."""

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ascribe_hooks.core.settings import CollectionSetting
from ascribe_hooks.core.state import State
from ascribe_hooks.formats import readers
from ascribe_hooks.formats.table import is_markdown, is_page, page_format
from ascribe_hooks.repo import paths
from ascribe_hooks.text.slugs import SLUGGERS

if TYPE_CHECKING:
    from ascribe_hooks.sites.site import Site

_SCRIPT = r"\.[cm]?[jt]s"
_DATA = r"\.(?:toml|ya?ml|json)"


class Mark(NamedTuple):
    """A file that shows a site. The folder before `pattern` is the site's root."""

    text: str  # in its path; looking for this is all that a repository with no site pays
    pattern: str
    beside: Sequence[str] = ()  # where the name is a common one: one of these is in the root too


class Generator(NamedTuple):
    model: str  # its module and class
    marks: Sequence[Mark]
    word: str = ""  # where other tools name their settings alike: what its own hold, or their path does
    replaces: Sequence[str] = ()  # later generators, whose files it shares or whose place it has taken


_GENERATORS = {
    "zensical": Generator("zensical:Zensical", [Mark("/zensical.toml", r"zensical\.toml")], replaces=["mkdocs"]),
    "mkdocs": Generator(
        "mkdocs:MkDocs", [Mark("/properdocs.y", r"properdocs\.ya?ml"), Mark("/mkdocs.y", r"mkdocs\.ya?ml")]
    ),
    "mystmd": Generator("mystmd:MystMd", [Mark("/myst.yml", r"myst\.yml")], "project|site", ["jupyter-book", "jekyll"]),
    "jupyter-book": Generator(
        "jupyter_book:JupyterBook", [Mark("/_config.", r"_config\.yml", ("_toc.yml",))], replaces=["jekyll", "myst"]
    ),
    "docusaurus": Generator("docusaurus:Docusaurus", [Mark("/docusaurus.config.", rf"docusaurus\.config{_SCRIPT}")]),
    "vitepress": Generator(
        "vitepress:VitePress",
        [Mark("/.vitepress/", rf"\.vitepress/config(?:/index)?{_SCRIPT}"), Mark("/.vitepress/", r"\.vitepress/.+")],
    ),
    "mdbook": Generator("mdbook:MdBook", [Mark("/book.toml", r"book\.toml")]),
    "hugo": Generator(
        "hugo:Hugo",
        [
            Mark("/config/_default/", rf"config/_default/(?:hugo|config){_DATA}"),
            Mark("/hugo.", rf"(?<!_default/)hugo{_DATA}(?<!workflows/hugo\.yml)(?<!workflows/hugo\.yaml)"),
            Mark("/config.", rf"config{_DATA}", ("content", "layouts", "archetypes")),
        ],
        "hugo|baseurl",
    ),
    "jekyll": Generator("jekyll:Jekyll", [Mark("/_config.", r"_config\.(?:ya?ml|toml)")]),
    "starlight": Generator("starlight:Starlight", [Mark("/astro.config.", rf"astro\.config{_SCRIPT}")]),
    "myst": Generator("sphinx:Sphinx", [Mark("/conf.py", r"conf\.py")], "myst_|sphinx"),
    "eleventy": Generator("eleventy:Eleventy", [Mark("eleventy.", rf"(?:\.eleventy|eleventy\.config){_SCRIPT}")]),
}
GENERATORS = tuple(_GENERATORS)

# Mintlify, GitBook, a GitHub wiki, Docsify, VuePress, Zola, Hexo, and Astro without Starlight.
_OTHER_MARKS = (
    Mark("/mint.json", r"mint\.json"),
    Mark("/docs.json", r"docs\.json", ("index.mdx", "introduction.mdx", "quickstart.mdx", "snippets")),
    Mark("/.gitbook", r"\.gitbook(?:\.yaml|/.+)"),
    Mark("idebar.md", r"_[Ss]idebar\.md"),
    Mark("/.vuepress/", r"\.vuepress/.+"),
    Mark("/config.", r"config\.toml", ("content",)),
    Mark("/_config.", r"_config\.yml"),
    Mark("/astro.config.", rf"astro\.config{_SCRIPT}"),
)


def sites_of(state: State) -> Sequence["Site"]:
    return state.shared(_Sites).all


def site_of(state: State, page: str) -> "Site | None":
    """The site that reads a page, which need not exist."""
    return state.shared(_Sites).reading(page)


def notes(state: State) -> list[str]:
    """One for each site whose settings can't be parsed."""
    return state.shared(_Sites).notes


def format_of(state: State, page: str) -> readers.Format:
    site = site_of(state, page)
    dialect = site.dialect(page) if site else None
    return page_format(page, dialect) or readers.MARKDOWN


def slugs_of(state: State, page: str) -> str:
    """The name of the slug function for a page that no site reads."""
    return state.shared(_Sites).slugs_of(page)


def _marked(state: State, marks: Sequence[Mark]) -> dict[str, str]:
    """Each root, with the first of the marks that it has."""
    found: dict[str, str] = {}
    for mark in marks:
        roots: dict[str, str] = {}
        for path in state.snapshot.containing(mark.text):
            named = re.search(rf"(?:\A|/)(?:{mark.pattern})\Z", path)
            if named and "node_modules/" not in path:
                roots.setdefault(path[: named.start()], path)
        holders = _folders_holding(state, mark.beside) if roots else set()
        for root, path in roots.items():
            if not mark.beside or root in holders:
                found.setdefault(root, path)
    return found


def _folders_holding(state: State, names: Sequence[str]) -> set[str]:
    """One search for each name, since a large repository has too many `config.yaml` to look beside each."""
    holders: set[str] = set()
    for name in names:
        for path in state.snapshot.containing(f"/{name}"):
            segments = path.split("/")
            holders.update("/".join(segments[:at]) for at, segment in enumerate(segments) if segment == name)
    return holders


def _model(name: str) -> type["Site"]:
    module, _, model = _GENERATORS[name].model.partition(":")
    found: type[Site] = getattr(import_module(f"ascribe_hooks.sites.generators.{module}"), model)
    return found


def _cautious(state: State, root: str, folders: Sequence[str] = ()) -> "Site":
    from ascribe_hooks.sites.generators.cautious import Cautious

    return Cautious(state, root, folders)


def _claim(site: "Site", path: str) -> int | None:
    """Most generators only copy a page that isn't Markdown."""
    is_foreign = is_page(path) and not (is_markdown(path) or path.endswith(site.files.suffixes))
    return None if is_foreign else site.files.claim(path)


class _Sites:
    def __init__(self, state: State) -> None:
        self._state = state
        self.notes: list[str] = []
        self._readers: dict[str, Site | None] = {}
        self._mdx_site: Site | None = None
        chosen = (one for one in state.settings.collections if one.generator or one.slugs or one.site is not None)
        self._declared = sorted(chosen, key=lambda setting: -len(setting.root))
        self._recognised = list(self._recognise())
        self._own = {setting.root: self._declared_site(setting) for setting in self._declared}
        kept = (site for site in self._recognised if not self._is_overridden(site))
        self.all = list(dict.fromkeys([*kept, *filter(None, self._own.values())]))

    def _recognise(self) -> Iterator["Site"]:
        state, roots, replaced = self._state, set[str](), set[tuple[str, str]]()
        for name, generator in _GENERATORS.items():
            for root, path in _marked(state, generator.marks).items():
                if (name, root) not in replaced and (site := self._read(name, root, path)):
                    roots.add(root)
                    replaced.update((other, root) for other in generator.replaces)
                    yield site
        for root in _marked(state, _OTHER_MARKS).keys() - roots:
            from ascribe_hooks.sites.generators.hosted import other_site

            yield other_site(state, root)

    def _read(self, name: str, root: str, path: str) -> "Site | None":
        state = self._state
        if name == "myst" and not any(map(is_page, state.snapshot.under(root))):
            return None  # many programs have a `conf.py`
        site = _model(name)(state, root, path)
        unparsed = [(file, problem) for file in site.own_files() if (problem := site.literals(file).problem)]
        if not unparsed:
            return site if site.is_recognised() else None
        if not re.search(_GENERATORS[name].word, f"{path} {state.file(path).text}".lower()):
            return None
        if not state.is_excluded(path):
            self.notes.append("{} {}, so its site is read cautiously, and no fix in it is sure".format(*unparsed[0]))
        beside = [paths.child(paths.parent(root), "docs")] if name == "docusaurus" else []  # often in `website/`
        return _cautious(state, root, [root, *beside])

    def _declared_site(self, setting: CollectionSetting) -> "Site | None":
        from ascribe_hooks.sites.heading_ids import HeadingIds

        root, name = setting.root, setting.generator
        if name == "none" or setting.site is False:
            return None
        there = (
            site
            for site in self._recognised
            if site.root == root or site.files.claim(paths.child(root, "a.md")) is not None
        )
        site = next((site for site in there if name in ("", site.generator)), None)
        if site is None and name:
            site = _model(name)(self._state, root, _marked(self._state, _GENERATORS[name].marks).get(root, ""))
        elif setting.site and (site is None or site.generator in ("unknown", "mintlify", "gitbook")):
            site = _cautious(self._state, root)
            site.ids = HeadingIds()
        if site and setting.slugs:
            slugger = SLUGGERS[setting.slugs]
            site.ids = site.ids._replace(slug=slugger.usual_slug, slugger=slugger, is_known=True, is_assumed=False)
        return site

    def _setting_for(self, path: str) -> CollectionSetting | None:
        return next((setting for setting in self._declared if paths.within(path, setting.root)), None)

    def _is_overridden(self, site: "Site") -> bool:
        setting = self._setting_for(site.files.folders[0])
        return setting is not None and (bool(setting.generator) or setting.site is False)

    def reading(self, page: str) -> "Site | None":
        if not (self.all or page.endswith(".mdx")):
            return None
        if page not in self._readers:
            self._readers[page] = self._find_reader(page)
        return self._readers[page]

    def _find_reader(self, page: str) -> "Site | None":
        setting = self._setting_for(page)
        if setting and (setting.generator or setting.site is False):
            own = self._own[setting.root]
            return own if own and _claim(own, page) is not None else None
        # Of two sites that read one folder, the one whose settings are nearer.
        claims = [
            (depth, len(site.root), -at)
            for at, site in enumerate(self.all)
            if (depth := _claim(site, page)) is not None
        ]
        if claims:
            return self.all[-max(claims)[2]]
        if page.endswith(".mdx"):
            self._mdx_site = self._mdx_site or _cautious(self._state, "")
            return self._mdx_site
        return None

    def slugs_of(self, page: str) -> str:
        setting = self._setting_for(page)
        if setting is None or setting.slugs or setting.generator:
            return (setting and setting.slugs) or "github"
        # `site = false` turns off routes, and leaves the ids.
        is_mkdocs = any(
            site.generator in ("mkdocs", "zensical") and site.files.claim(page) is not None for site in self._recognised
        )
        return "python-markdown" if is_mkdocs else "github"
