"""Paths that stand in plain text: in a page's code spans and prose, or in a comment or a script."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.agent_files import plugin_folders, skill_folder
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.syntax import LooseSyntax, Role
from ascribe_hooks.core.ways import FileWay
from ascribe_hooks.formats.paths_in_text import ARGUMENT, INCLUDED, PATH, VARIABLES, page_paths_in, paths_in
from ascribe_hooks.formats.table import PAGE_SUFFIXES, is_page, is_prose
from ascribe_hooks.model.fixes import Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Start, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.addresses import addresses_of
from ascribe_hooks.syntaxes.citation_doubts import (
    BESIDE,
    NAME,
    OWN_ROOT,
    ROOT,
    SEVERAL,
    TAIL,
    Citation,
    doubts_in,
    is_whole,
)
from ascribe_hooks.syntaxes.file_links import FileLinks, IntoPages
from ascribe_hooks.syntaxes.lost_names import lost_names
from ascribe_hooks.text.destinations import percent_decode


class _FromFolder(FileWay):
    def find(self, name: str) -> Resolution | None:
        """A text names a symlink itself, and never the repository's root."""
        if not ((found := super().find(name)) and found.target.path and (wanted := self.place(name))):
            return None
        return self.found(wanted) if self.snapshot.is_symlink(wanted) else found

    def names(self, target: Target, old: str) -> Iterator[str]:
        """A path from a root climbs out of it only if the old one had dots too."""
        is_near = self.label == BESIDE or paths.within(target.path, self.folder)
        if old.startswith(("./", "../")) or (is_near and target.path != self.folder):
            for name in super().names(target, old):
                yield name.removesuffix("/") + "/" if old.endswith("/") else name  # of a submodule too


class CitedPaths(IntoPages, LooseSyntax):
    kind = PATH
    role = Role.CITATION

    @cached_property
    def _links(self) -> FileLinks:
        return FileLinks(self.collection)

    def reads(self, path: str) -> bool:
        """History is left as it was written."""
        return super().reads(path) and not self.collection.records_the_past(path)

    def find(self, file: File) -> Sequence[Reference]:
        return paths_in(file.data) if is_prose(file.path) else page_paths_in(file.data)

    # Resolving

    def resolve(self, path: str, reference: Reference) -> Resolution:
        name, _, fragment = reference.text.partition("#")
        found = self._from_a_folder(path, name, reference.form) or self._by_ending(name) or self._after_our_name(name)
        if not found:
            wanted = paths.join("", name) or paths.join(paths.parent(path), name) or _ending(name)
            return Resolution(Status.NO_FILE, Target(wanted)).unproven() if wanted else UNVERIFIABLE
        if fragment and found.status is Status.AMBIGUOUS:
            # Of several namesakes, only one may have such a section.
            each = (
                self._with_fragment(found._replace(status=Status.FOUND, target=Target(one)), fragment)
                for one in found.choices
            )
            fitting = [one._replace(choices=(), indirect=True) for one in each if one.found or one.doubt]
            return fitting[0].unproven() if len(fitting) == 1 else found
        return self._with_fragment(found, fragment).unproven() if fragment and found.found else found

    def _with_fragment(self, found: Resolution, fragment: str) -> Resolution:
        """As on GitHub, or else as the page's own site has it."""
        found = found._replace(fragment=percent_decode(fragment))
        readings = [self._links.find_fragment(seen_from, found) for seen_from in ("", found.target.path)]
        return next((one for one in readings if one.found), readings[-1])

    def _ways(self, path: str, name: str, form: str) -> list[FileWay]:
        skill = skill_folder(self.snapshot, path)
        if form == "CLAUDE_SKILL_DIR":
            folders = [(OWN_ROOT, skill)]
        elif form == "CLAUDE_PLUGIN_ROOT":
            folders = [(OWN_ROOT, folder) for folder in plugin_folders(self.snapshot, path)]
        elif name.startswith("/"):
            folders = [(ROOT, "")]
        else:
            folders = [(ROOT, ""), (OWN_ROOT, skill), (BESIDE, paths.parent(path)), (OWN_ROOT, self.collection.root)]
        slash = "/" if name.startswith("/") else ""
        # A word with no `/` is too common to stand for a folder.
        return [_FromFolder(self, label, at, slash, folders="/" in name) for label, at in folders if at is not None]

    def _from_a_folder(self, path: str, name: str, form: str) -> Resolution | None:
        found = [one for way in self._ways(path, name, form) if (one := way.find(name))]
        if any(one.target != found[0].target for one in found):
            return found[0]._replace(start=Start(SEVERAL))
        return found[0] if found else None

    def _by_ending(self, name: str) -> Resolution | None:
        ending = _ending(name)
        if not paths.suffix(ending):
            return None
        files = [file for file in self.snapshot.named(paths.name(ending)) if f"/{file}".endswith(f"/{ending}")]
        if len(files) > 1:
            return Resolution(Status.AMBIGUOUS, Target(files[0]), choices=tuple(files), start=Start(SEVERAL))
        if not files:
            return None
        start = Start(TAIL if "/" in ending and ending == name else NAME)
        return Resolution(Status.FOUND, Target(files[0]), start=start, indirect=True)

    def _after_our_name(self, name: str) -> Resolution | None:
        """As a user imports it: `relay/lib/a.js`, or `github.com/acme/relay/lib`."""
        if name.count("/") < 2:
            return None
        for repository in sorted(self.state.shared(addresses_of).repositories):
            for opening in (f"{repository}/", f"{paths.name(repository)}/"):
                if name.lower().startswith(opening) and self.snapshot.exists(place := name[len(opening) :].rstrip("/")):
                    return Resolution(Status.FOUND, Target(place), start=Start(NAME), indirect=True)
        return None

    # Spelling

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        old, _, fragment = reference.text.partition("#")
        fragments = [fragment]
        if target.heading is not None:
            for seen_from in ("", target.path):
                fragments += self._links.heading_names(seen_from, was, target.path, target.heading)
        for name in (old, *self._names(path, old, reference.form, was, target.path)):
            for text in (f"{name}#{part}" if part else name for part in fragments):
                would_end_its_string = re.search(r"[\x00-\x1f\"'`\\]", text)
                if not would_end_its_string and self._fits_encoding(path, text):
                    yield text

    def _names(self, path: str, old: str, form: str, was: Resolution, new: str) -> Iterator[str]:
        ending = "/" if old.endswith("/") else ""
        if was.start.way in (TAIL, NAME, SEVERAL):
            yield from (name + ending for name in _with_the_same_start(old.rstrip("/"), was.target.path, new))
            if was.start.way != TAIL and "/" not in old:
                return  # a path may not fit where a name stood, as in a drawn tree
        for way in self._ways(path, old, form):
            if way.label == was.start.way:
                yield from way.names(Target(new), old)
        if form not in (INCLUDED, *VARIABLES) and not old.startswith((".", "/")):
            yield new + ending

    def _fits_encoding(self, path: str, text: str) -> bool:
        return text.isascii() or "\ufffd" not in self.state.file(path).text

    # Searching

    def search_terms(self) -> set[str]:
        return set(PAGE_SUFFIXES)

    def lost_words(self, change: Change) -> set[str]:
        return lost_names(change)

    def named_paths(self, path: str, reference: Reference) -> set[str] | None:
        name = reference.text.partition("#")[0]
        named = {place for way in self._ways(path, name, reference.form) if (place := way.place(name))}
        # A tail, or a path from where this file once was.
        return named | {f"/{_ending(name)}"} if name.startswith("../") or paths.suffix(name) else named

    def is_worth_tracing(self, reference: Reference) -> bool:
        return reference.form in ("", INCLUDED, ARGUMENT, *VARIABLES)

    # Trusting

    def is_reference(self, file: File, link: Link) -> bool:
        return super().is_reference(file, link) and is_whole(Citation(self.collection, file, *link))

    def doubts_since(self, old_file: File | None, file: File, link: Link) -> Doubts | None:
        return doubts_in(Citation(self.collection, file, *link), old_file)

    def doubts_about(self, file: File, reference: Reference) -> Doubts:
        """A heading may be about the old name, and links rely on its words. We don't know what a tag does."""
        if reference.form == ARGUMENT:
            return doubts_of(Doubt.MAY_BE_NO_REFERENCE)
        titles = self.state.page(file).titles if is_page(file.path) else ()
        return doubts_of(Doubt.MAY_BE_NO_REFERENCE if any(title.line == reference.line for title in titles) else None)


def _with_the_same_start(old: str, was: str, new: str) -> Iterator[str]:
    """For a text that has only the end of the path `was`, perhaps after something else: the same of `new`."""
    written, real = old.split("/"), was.split("/")
    while written and real and written[-1] == real[-1]:
        del written[-1], real[-1]
    if "/" not in old:
        yield paths.name(new)
    elif paths.within(new, folder := "/".join(real)):
        yield "/".join([*written, paths.below(new, folder)])


def _ending(name: str) -> str:
    return re.sub(r"\A(?:\.{0,2}/)+", "", name).rstrip("/")
