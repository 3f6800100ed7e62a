"""The pages that a site's settings name: navigation, sidebars, and where redirects lead."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import IN_YAML, Search
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.sites.changes import SETTINGS_ENDINGS
from ascribe_hooks.sites.recognition import sites_of
from ascribe_hooks.syntaxes.file_links import IntoPages
from ascribe_hooks.text import destinations
from ascribe_hooks.text.source import Locator

if TYPE_CHECKING:
    from ascribe_hooks.formats.literals.value import Value
    from ascribe_hooks.sites.resolver import Resolver
    from ascribe_hooks.sites.site import Site

_UNSURE = "unsure "  # starts the form of an entry that counts only if it held before


def _sites_by_file(state: State) -> dict[str, "Site"]:
    """A host's file that several sites could use goes to the one whose root is nearest."""
    found: dict[str, Site] = {}
    for site in sorted(sites_of(state), key=lambda site: -len(site.root)):
        found |= dict.fromkeys(site.host_files, site)
    for site in sites_of(state):
        files = site.navigation.files or site.own_files
        found |= dict.fromkeys(filter(state.snapshot.is_file, files()), site)
    return found


class Navigation(IntoPages):
    kind = "navigation"

    def reads(self, path: str) -> bool:
        may_be_settings = path.endswith(SETTINGS_ENDINGS) or paths.name(path).startswith(".")
        return may_be_settings and path in self.state.shared(_sites_by_file)

    def other_files(self) -> Iterable[str]:
        return self.state.shared(_sites_by_file)

    def find(self, file: File) -> Sequence[Reference]:
        from ascribe_hooks.formats.literals.value import TEXT, reader_for

        site, root = self.state.shared(_sites_by_file)[file.path], file.facts(reader_for(file.path)).root
        by_start: dict[int, tuple[Value, set[str]]] = {}
        for entry in site.entries(file.path, root):
            value = entry.value
            if value.kind == TEXT and value.has_span and not destinations.is_external(value.text):
                # A value that is used in two ways can't be right for both once it is rewritten.
                form = f"{'' if entry.is_sure else _UNSURE}{entry.form} {entry.context}".rstrip(" ")
                by_start.setdefault(value.start, (value, set[str]()))[1].add(form)
        places = Locator(file.data) if by_start else Locator(b"")
        return [
            Reference(self.kind, value.text, *places.at(start), start, value.end, form=forms.pop())
            for start, (value, forms) in sorted(by_start.items())
            if len(forms) == 1 and not value.text.startswith("#")
        ]

    def _resolver(self, path: str) -> "Resolver | None":
        from ascribe_hooks.sites.resolver import Resolver

        site = self.state.shared(_sites_by_file).get(path)
        return Resolver(site, path) if site else None

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if not (resolver := self._resolver(path)):
            return UNVERIFIABLE
        found = resolver.resolve(_plain(reference))
        return found.unproven() if reference.form.startswith(_UNSURE) else found

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        from ascribe_hooks.sites.redirect_plan import leads_to_itself

        resolver = self._resolver(path)
        if resolver and not leads_to_itself(resolver.site, path, reference.start, target.path):
            yield from resolver.spellings(_plain(reference), was, target)

    def search(self, change: Change) -> Search:
        return Search()  # these files are read whenever the links are searched for anything

    def words_for(self, path: str) -> set[str] | None:
        words = super().words_for(path) or set()
        return words.union(*(site.words_for(path) for site in sites_of(self.state)))

    def hint(self, path: str, link: Link) -> str | None:
        from ascribe_hooks.syntaxes.site_hints import site_hint

        resolver = self._resolver(path)
        return site_hint(resolver, link._replace(reference=_plain(link.reference))) if resolver else None

    def comment_form(self, path: str, reference: Reference) -> str:
        return "// {}" if path.endswith(("js", "ts")) else IN_YAML


def _plain(reference: Reference) -> Reference:
    return reference._replace(form=reference.form.removeprefix(_UNSURE), quoting="'")
