"""Folders that a site generator publishes, where a link may be a route and not a file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ascribe_hooks.core.state import State
from ascribe_hooks.formats.readers import MARKDOWN, Format
from ascribe_hooks.formats.table import page_format
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot

GENERATORS = ("mkdocs", "docusaurus", "vitepress", "mdbook", "hugo", "jekyll", "starlight", "myst", "eleventy")

_MARK = re.compile(
    r"(?:^|/)(mkdocs\.ya?ml$|book\.toml$|_config\.yml$|hugo\.toml$|(?:docusaurus|astro)\.config\.\w+$|\.vitepress/)"
)
_MARK_TEXTS = (
    "/mkdocs.y",
    "/book.toml",
    "/_config.yml",
    "/hugo.toml",
    "/docusaurus.config.",
    "/astro.config.",
    "/.vitepress/",
)


class Site(NamedTuple):
    source: str
    served: tuple[str, ...]  # the folders that a leading / may stand for
    slugs: tuple[str, ...] = ("github",)  # the first is the one to write
    routes: bool = True


def is_site_file(path: str) -> bool:
    return _MARK.search(path) is not None


def format_of(state: State, page: str) -> Format:
    return page_format(page) or MARKDOWN


def site_of(state: State, path: str) -> Site | None:
    return next((site for site in state.shared(find_sites) if paths.within(path, site.source)), None)


def find_sites(state: State) -> list[Site]:
    """The nearest source folder first."""
    snapshot, declared = state.snapshot, state.settings.collections
    sites: dict[str, Site] = {}
    for text in _MARK_TEXTS:
        for path in snapshot.containing(text):
            if mark := _MARK.search(path):
                sites |= {site.source: site for site in _sites_of(snapshot, path, path[: mark.start()], mark[1])}
    for setting in declared:
        if setting.site is not None or setting.slugs:
            site = sites.get(setting.root, Site(setting.root, (setting.root,), routes=False))
            sites[setting.root] = site._replace(
                slugs=(setting.slugs,) if setting.slugs else site.slugs,
                routes=site.routes if setting.site is None else setting.site,
            )
    return sorted(sites.values(), key=lambda site: (-len(site.source), site.source))


def _sites_of(snapshot: Snapshot, path: str, home: str, mark: str) -> Iterator[Site]:
    def source(key: str, default: str) -> str:
        named = re.search(rf"""^[ \t]*{key}[ \t]*[:=][ \t]*["']?([^"'#\r\n]*)""", settings, re.MULTILINE)
        folder = paths.join(home, named[1].strip() if named else default)
        return home if folder is None else folder

    def inside(*folders: str) -> tuple[str, ...]:
        return tuple(paths.child(home, folder) for folder in folders)

    settings = snapshot.read_or_empty(path).decode("utf-8-sig", errors="replace") if "." in mark[1:] else ""
    if mark.startswith("mkdocs"):
        folder = source("docs_dir", "docs")
        # A site with a slug function of its own most often imitates GitHub.
        yield Site(folder, (folder,), ("github", "python-markdown") if "slugify" in settings else ("python-markdown",))
    elif mark == "book.toml":
        yield Site(folder := source("src", "src"), (folder,))
    elif mark == "hugo.toml":
        yield Site(folder := source("contentDir", "content"), (folder, *inside("static")))
    elif mark.startswith("astro"):
        yield Site(paths.child(home, "src"), inside("src/content/docs", "src/pages", "src/content", "public"))
    elif mark.startswith("docusaurus"):
        yield Site(home, inside("", "docs", "src/pages", "static"))
    else:
        yield Site(home, inside("", "public"))
