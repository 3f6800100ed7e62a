"""How Sphinx looks up a document, and a name with a wildcard."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from ascribe_hooks.core.ways import FileWay
from ascribe_hooks.model.references import Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.site import Site

WILDCARD = re.compile(r"[*?\[]")


def matcher(glob: str) -> Callable[[str], object]:
    """`*` stays in one folder, and `**` doesn't. A set of characters is taken for any one."""
    meanings = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
    pieces = re.findall(r"\*\*+|\[[^\]]+\]|.", glob)
    if sum("*" in piece for piece in pieces) > 4:
        return bool  # it could take very long to fail
    patterns = (meanings.get(piece[:2], "[^/]" if piece[1:] else re.escape(piece)) for piece in pieces)
    return re.compile("".join(patterns)).fullmatch


class DocumentWay(FileWay):
    """A document's path without its suffix, which some forms allow too."""

    def __init__(self, site: Site, folder: str, prefix: str, suffixes: Sequence[str], takes_suffix: bool) -> None:
        super().__init__(site, "document", folder, prefix, suffixes)
        self._takes_suffix, self._top = takes_suffix, site.files.folders[0]

    def place(self, name: str) -> str | None:
        """Sphinx ignores a `..` that would leave the source folder."""
        if not paths.within(self.folder, self._top):
            return super().place(name)
        below = posixpath.normpath(
            f"/{paths.child(paths.below(self.folder, self._top), name.removeprefix(self.prefix))}"
        )
        return paths.child(self._top, below.lstrip("/"))

    def readings(self, place: str) -> list[str]:
        with_suffix = [place] if self._takes_suffix and place.endswith(tuple(self._endings)) else []
        return with_suffix + [place + suffix for suffix in self._endings]


class AnyImageWay(FileWay):
    """`flow.*` leaves the choice of a format to the builder."""

    def readings(self, place: str) -> list[str]:
        beside = self.snapshot.under(paths.parent(place))
        return sorted(path for path in beside if path.startswith(place.removesuffix("*")))

    def forms(self, path: str, old: str) -> Iterator[str]:
        yield paths.without_suffix(path) + ".*"


class GlobWay(FileWay):
    """A toctree's pattern names the folder that it starts in, for as long as it matches a document."""

    def find(self, name: str) -> Resolution | None:
        start, pattern = _split(name)
        if (folder := self.place(start)) is None:
            return None
        matches = matcher(pattern)
        documents = (path for path in self.snapshot.under(folder) if path.endswith(tuple(self._endings)))
        has_match = any(matches(paths.without_suffix(paths.below(path, folder))) for path in documents)
        return self.found(folder) if has_match else None

    def names(self, target: Target, old: str) -> Iterator[str]:
        folder = paths.relative(target.path, self.folder)
        yield self.prefix + paths.child("" if folder == "." else folder, _split(old)[1])


def _split(glob: str) -> tuple[str, str]:
    """The folders before the first wildcard, and the rest."""
    cut = WILDCARD.split(glob)[0].rfind("/") + 1
    return glob[:cut], glob[cut:]
