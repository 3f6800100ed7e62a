"""A collection's references, through whichever of its syntaxes each belongs to."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import accumulate
from operator import attrgetter

from ascribe_hooks.core.collection import Collection, is_checked, owner_of, plain_collection
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import LooseSyntax, Role, Syntax
from ascribe_hooks.formats.table import authored, is_page
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.source import is_readable_text, split_lines, with_line_feeds


class References:
    """Loose references are left out, unless a method's name says otherwise."""

    def __init__(self, collection: Collection) -> None:
        self._collection, self._layout = collection, collection.state.catalog.layout(collection.layout)
        self.syntaxes: dict[str, Syntax] = {syntax.kind: syntax(collection) for syntax in self._layout.syntaxes}
        self._reading = cache(self._syntaxes_reading)
        self._all_links: dict[str, list[Link]] = {}
        self._links: dict[str, list[Link]] = {}
        self._loose_links: dict[str, dict[Reference, Resolution | None]] = {}

    @cached_property
    def loose_syntaxes(self) -> dict[str, LooseSyntax]:
        loose = self._collection.state.catalog.loose_syntaxes() if self._layout.is_prose else ()
        return {syntax.kind: syntax(self._collection) for syntax in loose}

    def syntax(self, reference: Reference) -> Syntax:
        return self.syntaxes.get(reference.kind) or self.loose_syntaxes[reference.kind]

    def of_kind(self, kind: str) -> Syntax | None:
        return self.syntaxes.get(kind) or self.loose_syntaxes.get(kind)

    def reads(self, path: str) -> bool:
        return bool(self._reading(path))

    def _syntaxes_reading(self, path: str) -> list[Syntax]:
        return [syntax for syntax in self.syntaxes.values() if syntax.reads(path)]

    def other_files(self) -> set[str]:
        return {path for syntax in self.syntaxes.values() for path in syntax.other_files()}

    def prepare(self, files: Sequence[str]) -> None:
        unread = {path: self._reading(path) for path in files if path not in self._links}
        for syntax in self.syntaxes.values() if unread else ():
            syntax.prepare([path for path, reading in unread.items() if syntax in reading])

    def find(self, file: File) -> list[Reference]:
        return _found_by(self._reading(file.path), file)

    def find_loose(self, file: File, on_lines: Callable[[str], object] | None = None) -> list[Reference]:
        """Without those that overlap another reference, which says more exactly what the text is.

        `on_lines` is asked of each folded line, and saves reading those that it turns down.
        """
        syntaxes = [syntax for syntax in self.loose_syntaxes.values() if syntax.reads(file.path)]
        own_bytes = authored(file.path, file.data)
        own = file if own_bytes is file.data else File(file.path, own_bytes)
        if on_lines:
            by_lines = _found_on_lines((one for one in syntaxes if not one.reads_whole_files), own, on_lines)
            loose = _in_order([*by_lines, *_found_by((one for one in syntaxes if one.reads_whole_files), own)])
        else:
            loose = _found_by(syntaxes, own)
        if not loose:
            return []
        others, kept, reached = self.find(file), [], 0
        for reference in loose:
            before = bisect_right(others, reference.end - 1, key=lambda other: other.start)
            if reference.start >= reached and not (before and others[before - 1].end > reference.start):
                kept.append(reference)
                reached = reference.end
        return kept

    def are_any_loose(self, references: Iterable[Reference]) -> bool:
        return any(reference.kind not in self.syntaxes for reference in references)

    def find_all(self, file: File, with_loose: bool) -> list[Reference]:
        """Looking for loose references is slow, so callers do it only when they have one in hand."""
        if not with_loose:
            return self.find(file)
        return sorted([*self.find(file), *self.find_loose(file)], key=lambda reference: reference.start)

    def resolve(self, path: str, reference: Reference) -> Resolution:
        """The reference may come from another state, in which the file had another layout."""
        syntax = self.of_kind(reference.kind)
        return syntax.resolve(path, reference) if syntax else UNVERIFIABLE

    def links(self, file: File, role: Role | None = None) -> list[Link]:
        """A file's references with their resolutions: all, or those with one role."""
        path = file.path
        if (links := self._links.get(path)) is None:
            if role and role not in [syntax.role for syntax in self._reading(path)]:
                return []
            links = self._links[path] = [Link(one, self.resolve(path, one)) for one in self.find(file)]
        if role is None or not links:
            return links
        return [link for link in links if self.syntaxes[link.reference.kind].role is role]

    def resolved(self, path: str, reference: Reference) -> Link:
        """One reference of a file, which is resolved only if the file's links haven't been."""
        links = self._links.get(path, ())
        at = bisect_right(links, reference.start, key=lambda link: link.reference.start)
        if at and links[at - 1].reference == reference:
            return links[at - 1]
        return Link(reference, self.resolve(path, reference))

    def loose_links(self, file: File, is_wanted: Callable[[Reference], bool] = bool) -> list[Link]:
        """Only those that are wanted are resolved."""
        if file.path not in self._loose_links:
            self._loose_links[file.path] = dict.fromkeys(self.find_loose(file))
        known = self._loose_links[file.path]
        wanted = list(filter(is_wanted, known))
        known.update({one: self.resolve(file.path, one) for one in wanted if known[one] is None})
        return [Link(one, found) for one in wanted if (found := known[one])]

    def loose_links_that_hold(self, file: File, is_wanted: Callable[[Reference], bool] = bool) -> list[Link]:
        found = (link for link in self.loose_links(file, is_wanted) if link.resolution.found)
        return [link for link in found if self.loose_syntaxes[link.reference.kind].is_reference(file, link)]

    def all_links(self, file: File) -> list[Link]:
        """With the loose references that name something."""
        if file.path not in self._all_links:
            found = [*self.links(file), *self.loose_links_that_hold(file)]
            self._all_links[file.path] = sorted(found, key=lambda link: link.reference.start)
        return self._all_links[file.path]


def _by_collection(state: State) -> Callable[[Collection], References]:
    return cache(References)


def references_of(collection: Collection) -> References:
    return collection.state.shared(_by_collection)(collection)


def references_in(state: State, path: str) -> References:
    """Those of a file's owner."""
    return references_of(owner_of(state, path))


def links_of(collection: Collection, path: str, role: Role | None = None) -> list[Link]:
    return references_of(collection).links(collection.state.file(path), role)


def all_links_of(collection: Collection, path: str) -> list[Link]:
    return references_of(collection).all_links(collection.state.file(path))


def linked_paths(collection: Collection, path: str) -> set[str]:
    """The paths that a page's references name, whether or not they exist."""
    return {link.resolution.target.path for link in links_of(collection, path)}


def files_by_owner(state: State, chosen: Iterable[str] | None) -> dict[Collection, list[str]]:
    """The checked files that may hold references, among the chosen paths or among all."""
    files, plain = defaultdict(list), references_of(plain_collection(state))
    for path in sorted({*state.pages, *plain.other_files()} if chosen is None else chosen):
        if (is_page(path) or plain.reads(path)) and is_checked(state, path):
            files[owner_of(state, path)].append(path)
    return dict(files)


def _found_by(syntaxes: Iterable[Syntax], file: File) -> list[Reference]:
    return _in_order([reference for syntax in syntaxes for reference in syntax.find(file)])


def _in_order(found: list[Reference]) -> list[Reference]:
    if len(found) < 2:
        return found
    # Of two syntaxes that read the very same span, the later is the more particular.
    by_span = {(reference.start, reference.end): reference for reference in found}
    return sorted(by_span.values(), key=attrgetter("start"))


def _found_on_lines(syntaxes: Iterable[Syntax], file: File, is_wanted: Callable[[str], object]) -> list[Reference]:
    """The other lines are emptied, which keeps lines and columns, and moves only the offsets."""
    if not is_readable_text(file.data):
        return []
    lines = with_line_feeds(file.data).split(b"\n")
    folded = split_lines(fold(file.text))
    kept = [line if is_wanted(text) else b"" for line, text in zip(lines, folded, strict=True)]
    dropped = [0, *accumulate(len(line) - len(left) for line, left in zip(lines, kept, strict=True))]
    return [
        found._replace(start=found.start + dropped[found.line], end=found.end + dropped[found.line])
        for found in _found_by(syntaxes, File(file.path, b"\n".join(kept)))
    ]
