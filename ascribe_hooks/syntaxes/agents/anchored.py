"""A path in an agent's file, which is read as a Markdown link would be from some other folder."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial

from ascribe_hooks.core.agent_files import is_agent_file
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.state import State
from ascribe_hooks.core.ways import Way
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Target
from ascribe_hooks.syntaxes.file_links import FileLinks, IntoPages, LinksThrough, LinkWay


def agent_file_test(state: State) -> Callable[[str], bool]:
    """Several syntaxes ask about every page."""
    return cache(partial(is_agent_file, state.snapshot))


class Anchored(IntoPages):
    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        self._is_agent_file = self.state.shared(agent_file_test)

    def reads(self, path: str) -> bool:
        return self._is_agent_file(path)

    @cached_property
    def _file_links(self) -> FileLinks:
        return FileLinks(self.collection)

    def in_folder(self, label: str, folder: str) -> Way:
        return LinkWay(self, label, folder, folders=True)

    @abstractmethod
    def ways(self, path: str, reference: Reference) -> Iterator[Way]:
        """In the order that they are tried. None at all for a reference that leads out of the repository."""

    @abstractmethod
    def as_destination(self, reference: Reference) -> str:
        """The reference as a Markdown link's destination."""

    @abstractmethod
    def from_destination(self, reference: Reference, destination: str) -> Iterator[str]:
        """The texts that may say the same as a destination, in the manner of the reference."""

    def _as_link(self, reference: Reference) -> Reference:
        return reference._replace(kind=FileLinks.kind, text=self.as_destination(reference))

    def _links(self, path: str, reference: Reference) -> FileLinks | None:
        """An alias, and a path from the root, mean what they do in any link."""
        if not (ways := list(self.ways(path, reference))):
            return None
        links, name = self._file_links, self.as_destination(reference)
        return links if name.startswith("/") else LinksThrough(self.collection, [*links.alias_ways(name), *ways])

    def resolve(self, path: str, reference: Reference) -> Resolution:
        links = self._links(path, reference)
        return links.resolve(path, self._as_link(reference)) if links else UNVERIFIABLE

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if links := self._links(path, reference):
            for destination in links.spellings(path, self._as_link(reference), was, target):
                yield from self.from_destination(reference, destination)

    def hint(self, path: str, link: Link) -> str | None:
        return self._file_links.hint(path, link._replace(reference=self._as_link(link.reference)))
