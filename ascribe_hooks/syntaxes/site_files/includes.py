"""The includes, imports and toctree entries of a site's pages."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.syntax import Search, Syntax
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.part_marks import loses_a_mark
from ascribe_hooks.formats.readers import NOTEBOOK
from ascribe_hooks.formats.table import is_markdown, is_page, page_format
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Status, Target
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites import resolver_in
from ascribe_hooks.sites.recognition import site_of, sites_of
from ascribe_hooks.syntaxes import near_misses
from ascribe_hooks.syntaxes.links import Links, holds_variable

_READ_FROM_THE_HOST = (forms.MYST_INCLUDE, forms.TOCTREE)  # in an included file, as links are


class Includes(Syntax):
    kind = "include"

    @cached_property
    def _links(self) -> Links:
        return Links(self.collection)

    def reads(self, path: str) -> bool:
        return self._links.reads(path)

    def find(self, file: File) -> Sequence[Reference]:
        """After a blank, a form has the part of the file that is asked for."""
        is_built = site_of(self.state, file.path) or not is_markdown(file.path)
        references = self.state.written_references(file, self.kind) if is_built else ()
        if not references:
            return ()
        parts = {include.start: include.part for include in self.state.page(file).includes if include.part}
        return [
            one._replace(form=f"{one.form} {parts[one.start]}") if one.start in parts else one for one in references
        ]

    def resolve(self, path: str, reference: Reference) -> Resolution:
        resolver, (form, _, part) = resolver_in(self.state, path), reference.form.partition(" ")
        if form in _READ_FROM_THE_HOST:
            found = self._links.resolve(path, reference._replace(form=form))
        elif resolver is None or holds_variable(reference.text):
            return UNVERIFIABLE
        else:
            found = resolver.resolve(reference._replace(form=form))
        if not (part and found.found and self.snapshot.is_file(found.target.path)):
            return found
        from ascribe_hooks.sites.parts import has_part, part_names

        text = self.state.file(found.target.path).text
        for name in part_names(form, part):
            named = found._replace(fragment=name)
            is_heading = (
                part.startswith("#") and is_page(found.target.path) and resolver and resolver.find_fragment(named).found
            )
            if not (is_heading or has_part(form, name, text)):
                # Any text may be a start, so not every edit that takes one away is searched for.
                return named._replace(status=Status.NO_ANCHOR).unproven(part[0] not in ":#")
        return found

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        reference = reference._replace(form=reference.form.partition(" ")[0])
        if reference.form in _READ_FROM_THE_HOST:
            yield from self._links.spellings(path, reference, was, target)
        elif resolver := resolver_in(self.state, path):
            yield from resolver.spellings(reference, was, target)

    def search(self, change: Change) -> Search:
        """Also for the edited files that have lost the mark of a part."""
        own = super().search(change)
        if self.state is not change.before or not sites_of(self.state):
            return own
        # A notebook is never included in parts, and its outputs are long.
        old, new = change.before.snapshot, change.after.snapshot
        files = (path for path in change.edited if old.is_file(path) and new.is_file(path))
        edited = [path for path in files if page_format(path) is not NOTEBOOK]
        versions = zip(edited, old.read_each(edited), new.read_each(edited), strict=True)
        lost = (path for path, was, now in versions if loses_a_mark(was, now))
        return own._replace(targets={*own.targets, *lost})

    def hint(self, path: str, link: Link) -> str | None:
        if link.resolution.status is Status.NO_ANCHOR:
            return "the include asks for that part, so put its marks back, or change the include"
        return near_misses.file_hint(self.snapshot, link.resolution.target.path)
