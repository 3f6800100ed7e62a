"""The URLs of our own files and pages that a change adds, and that name nothing."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import is_checked
from ascribe_hooks.core.references import references_in
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Link, Status
from ascribe_hooks.sites.recognition import sites_of

_URL = rb"""https?://[^\s<>"'`()\[\]\\]+"""
_READ_TOO = (".toml", ".cfg", ".yml", ".yaml", ".txt", ".html", "package.json")  # a commit of code reads no file


@lru_cache(maxsize=4)
def dead_new_urls(change: Change) -> list[tuple[str, Link]]:
    """A URL that any of the changed files had before isn't new."""
    state, files = change.after, sorted(path for path in change.paths if is_page(path) or path.endswith(_READ_TOO))
    if not (written := _urls_by_file(state, files)):
        return []
    old = set[str]().union(*_urls_by_file(change.before, files).values())
    old_fragments = {url.partition("#")[2] for url in old}  # one that only followed its page is as old as it was
    return [
        (path, link)
        for path, urls in written.items()
        if (new := {url for url in urls - old if _may_be_ours(state, url)}) and is_checked(state, path)
        for link in _dead_links(state, path, new)
        if link.resolution.status is not Status.NO_ANCHOR or link.reference.text.partition("#")[2] not in old_fragments
    ]


def _urls_by_file(state: State, files: Sequence[str]) -> dict[str, set[str]]:
    """Roughly, and so without loading the reader that knows where one ends."""
    wanted = list(filter(state.snapshot.is_file, files))
    return {
        path: {url.decode(errors="replace").rstrip(".,;:!?*_~") for url in re.findall(_URL, data)}
        for path, data in zip(wanted, state.snapshot.read_each(wanted), strict=True)
        if b"://" in data
    }


def _may_be_ours(state: State, url: str) -> bool:
    from ascribe_hooks.syntaxes.mirrors import may_be_mirrored

    addresses = (*state.settings.urls, *(site.address.url for site in sites_of(state)))
    return any(address.partition("://")[2].partition("/")[0] in url for address in addresses) or may_be_mirrored(url)


def _dead_links(state: State, path: str, urls: set[str]) -> Iterator[Link]:
    from ascribe_hooks.syntaxes.repository_urls import Urls

    file, references = state.file(path), references_in(state, path)
    for reference in references.find_loose(file, lambda line: "://" in line):
        syntax = references.syntax(reference)
        if reference.text in urls and isinstance(syntax, Urls) and syntax.names_nothing(file, reference):
            yield Link(reference, syntax.resolve(path, reference))
