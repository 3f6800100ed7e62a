"""A path in an agent's file, which is read as a Markdown link would be from some other folder."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from ascribe_hooks.core.agent_files import is_agent_file
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Syntax
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.syntaxes.file_links import FileLinks

_SEPARATOR = ": "  # in `Resolution.start`, between our anchor's name and the link syntax's own start


def agent_file_test(state: State) -> Callable[[str], bool]:
    """Several syntaxes ask about every page."""
    return cache(partial(is_agent_file, state.snapshot))


class Anchor(NamedTuple):
    """One way to read a reference: as a link of `syntax` that stands in the file `source`."""

    name: str
    syntax: Syntax
    source: str
    is_fallback: bool = False


class Anchored(Syntax):
    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        self._is_agent_file = self.state.shared(agent_file_test)

    def reads(self, path: str) -> bool:
        return self._is_agent_file(path)

    @cached_property
    def _file_links(self) -> FileLinks:
        return FileLinks(self.collection)

    @property
    def outlines(self) -> Outlines:
        return self._file_links.outlines

    def in_folder(self, name: str, folder: str, is_fallback: bool = False) -> Anchor:
        return Anchor(name, self._file_links, paths.child(folder, "-"), is_fallback)

    @abstractmethod
    def anchors(self, path: str, reference: Reference) -> Iterator[Anchor]:
        """In the order that they are tried. None at all for a reference that leads out of the repository."""

    @abstractmethod
    def as_destination(self, reference: Reference) -> str:
        """The reference as a Markdown link's destination."""

    @abstractmethod
    def from_destination(self, reference: Reference, destination: str) -> Iterator[str]:
        """The texts that may say the same as a destination, in the manner of the reference."""

    def _as_link(self, reference: Reference) -> Reference:
        return reference._replace(kind=FileLinks.kind, text=self.as_destination(reference))

    def resolve(self, path: str, reference: Reference) -> Resolution:
        link, readings = self._as_link(reference), []
        for anchor in self.anchors(path, reference):
            found = anchor.syntax.resolve(anchor.source, link)
            start = anchor.name + _SEPARATOR + found.start
            found = found._replace(start=start, indirect=found.indirect or anchor.is_fallback)
            if found.status in (Status.FOUND, Status.NO_ANCHOR):
                return found
            readings.append(found)
        # One that git ignores may well be there.
        unseen = (one for one in readings if one.status is Status.UNVERIFIABLE and one.target.path)
        return next(unseen, readings[0] if readings else UNVERIFIABLE)

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        name, _, start = was.start.partition(_SEPARATOR)
        link, was = self._as_link(reference), was._replace(start=start)
        for anchor in sorted(self.anchors(path, reference), key=lambda anchor: anchor.name != name):
            for destination in anchor.syntax.spellings(anchor.source, link, was, target):
                yield from self.from_destination(reference, destination)

    def hint(self, path: str, link: Link) -> str | None:
        return self._file_links.hint(path, link._replace(reference=self._as_link(link.reference)))
