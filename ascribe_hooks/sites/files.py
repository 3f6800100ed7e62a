"""Which files a site is built from, and which it publishes as they are."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot


def never(path: str) -> bool:
    return False


class Served(NamedTuple):
    """A folder whose files are published as they are."""

    folder: str
    route: str = "/"


class Files:
    def __init__(
        self,
        snapshot: Snapshot,
        folders: Sequence[str],  # where its pages are, the main folder first
        suffixes: tuple[str, ...],  # of the files that are built into pages
        served: Sequence[Served] | None = None,  # None: the folders themselves
        leaves_out: Callable[[str], bool] = never,  # of a path below the main folder: it is no part of the site
        is_plain: Callable[[str], bool] = never,  # of a file with such a suffix: it is no page all the same
    ) -> None:
        self._snapshot, self.folders, self.suffixes = snapshot, folders, suffixes
        self.served = [*map(Served, folders)] if served is None else served
        self._leaves_out, self._is_plain = leaves_out, is_plain

    def claim(self, path: str) -> int | None:
        """How near its folder is to a file that it reads, whether or not that exists."""
        depth = max((len(folder) for folder in self.folders if paths.within(path, folder)), default=None)
        return None if depth is None or self._leaves_out(paths.below(path, self.folders[0])) else depth

    def is_source(self, path: str) -> bool:
        return path.endswith(self.suffixes) and self.claim(path) is not None and not self._is_plain(path)

    @cached_property
    def sources(self) -> list[str]:
        """The files that may be built into pages."""
        found = {path for folder in self.folders for path in self._snapshot.under(folder) if self.is_source(path)}
        return sorted(found)

    @cached_property
    def symlinks(self) -> dict[str, str]:
        """The pages from elsewhere that it publishes, each with the symlink that stands for it."""
        links = {self._snapshot.locate(path): path for path in self.sources if not self._snapshot.is_file(path)}
        return {page: link for page, link in links.items() if page and self.claim(page) is None}
