"""Wikilinks, on top of Markdown's links."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import ClassVar

from ascribe_hooks.formats.readers import PAGE
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.layouts.markdown.knowledge import KnowledgeBase
from ascribe_hooks.layouts.markdown.pages import Start
from ascribe_hooks.layouts.wiki.names import Names, find_heading, heading_chains
from ascribe_hooks.model.references import Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.similarity import did_you_mean


def _vaults(snapshot: Snapshot) -> set[str]:
    return {f"/{path}".partition("/.obsidian/")[0][1:] for path in snapshot.containing("/.obsidian/")}


def _parts(reference: Reference) -> tuple[str, str | None]:
    """A wikilink's name and fragment, with a YAML string's escapes undone."""
    text = reference.text
    if reference.quoting:
        text = text.replace("''", "'") if reference.quoting == "'" else text.replace('\\"', '"')
    name, mark, fragment = text.partition("#")
    return name.strip(), fragment.strip() if mark else None


class Wiki(KnowledgeBase):
    layout = "wiki"
    kinds = ("link", "wikilink")
    finds_by_name = True
    may_omit_suffix = True
    index_names: ClassVar[tuple[str, ...]] = ("index.md", "MEMORY.md")

    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        roots = _vaults(snapshot)
        for log in snapshot.named("log.md"):
            if paths.child(paths.parent(log), "index.md") in snapshot:
                roots.add(paths.parent(log))
        for folder in filter(None, map(paths.parent, snapshot.named("MEMORY.md"))):
            if sum(is_page(path) and paths.parent(path) == folder for path in snapshot.under(folder)) > 1:
                roots.add(folder)
        return roots

    @cached_property
    def index(self) -> str | None:
        return next(filter(self.snapshot.is_file, map(self.at, self.index_names)), None)

    def entry_points(self) -> list[str]:
        return [self.index] if self.index else []

    def may_be_orphan(self, path: str) -> bool:
        """The files that tell a reader or an agent about the wiki are found by their names."""
        return self.inner(path) not in ("log.md", "README.md", "AGENTS.md", "CLAUDE.md") and not paths.has_dot_name(
            self.inner(path)
        )

    @cached_property
    def _vault(self) -> str | None:
        """Obsidian sees its whole vault, even from a collection further in."""
        return max((vault for vault in _vaults(self.snapshot) if paths.within(self.root, vault)), key=len, default=None)

    @cached_property
    def _homes(self) -> list[tuple[str, Names]]:
        folders = dict.fromkeys([self.root, self.root if self._vault is None else self._vault])
        return [(folder, Names(self.snapshot.under(folder))) for folder in folders]

    @cached_property
    def _all_names(self) -> Names:
        return Names(self.snapshot.entries)

    # Resolving

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if reference.kind != "wikilink":
            return super().resolve(path, reference)
        name, fragment = _parts(reference)
        found = self._find_by_name(path, name) if name else self.own_page(path)
        if not fragment:
            return found
        found = found._replace(fragment=fragment)
        if not found.found:
            return found
        return self._find_by_text(found) or self.find_fragment(path, found)

    def find_file(self, path: str, name: str) -> Resolution:
        found = super().find_file(path, name)
        if found.status is Status.NO_FILE and self._vault is not None and not name.startswith("."):
            # Obsidian writes Markdown links as it writes wikilinks: by name, or from the vault's root.
            by_name = self._find_by_name(path, name)
            same_case = paths.name(name) in (paths.name(by_name.target.path), paths.stem(by_name.target.path))
            if by_name.found and same_case:
                return by_name._replace(loosely=True)
        return found

    def find_fragment(self, path: str, found: Resolution) -> Resolution:
        by_id = super().find_fragment(path, found)
        return by_id if by_id.found else self._find_by_text(by_id._replace(status=Status.FOUND)) or by_id

    def _find_by_text(self, found: Resolution) -> Resolution | None:
        page = found.target.path
        if found.fragment.startswith("^") or not (is_page(page) and self.snapshot.is_file(page)):
            return None
        position = find_heading(self.outline(page), found.fragment)
        return None if position is None else found._replace(target=Target(page, position))

    def _name_starts(self, path: str, name: str) -> Iterator[Start]:
        slash = "/" if name.startswith("/") else ""
        if (first := name.removeprefix("/").partition("/")[0]) in self.setting.aliases and "/" in name[1:]:
            yield Start("alias", self.setting.aliases[first], f"{slash}{first}/")
        if not slash:
            yield Start("page", paths.parent(path))
        for rank, (folder, _) in enumerate(self._homes):
            yield Start(f"root {rank}", folder, slash)
        if "/" in name:
            yield Start("repository", "", slash)

    def _find_by_name(self, path: str, name: str) -> Resolution:
        places = [
            (start.name, place)
            for start in self._name_starts(path, name)
            if (place := paths.join(start.folder, name[len(start.prefix) :])) is not None
        ]
        groups = zip(self._all_names.fits(name), *(names.fits(name) for _, names in self._homes), strict=True)
        for anywhere, *by_home in groups:
            for start, place in places:
                if fitting := [pair for pair in anywhere if fold(pair[1]) == fold(place)]:
                    return self._choose(fitting, place, start)
            for group in by_home:
                if fitting := [pair for pair in group if fold(f"/{pair[1]}").endswith(fold(f"/{name}"))]:
                    return self._choose(fitting, name, "name")
        wanted = [place if paths.suffix(place) else f"{place}.md" for _, place in places]
        unknowable = not wanted or any(
            self.snapshot.locate(place) is None or self.is_ignored(place) for place in wanted
        )
        return Resolution(
            Status.UNVERIFIABLE if unknowable else Status.NO_FILE, Target("" if unknowable else wanted[0])
        )

    def _choose(self, fitting: list[tuple[str, str]], written: str, start: str) -> Resolution:
        same_case = [pair for pair in fitting if pair[1].endswith(written)]
        files = sorted({self.snapshot.locate(file) or file for file, _ in same_case or fitting})
        if len(files) > 1:
            return Resolution(Status.AMBIGUOUS, Target(files[0]), choices=tuple(files))
        return Resolution(Status.FOUND, Target(files[0]), start=start)

    def missing_file_hint(self, reference: Reference, resolution: Resolution) -> str | None:
        if reference.kind != "wikilink":
            return super().missing_file_hint(reference, resolution)
        return did_you_mean(paths.name(_parts(reference)[0]), {paths.stem(page) for page in self.pages}, least=80)

    # Spelling

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        if reference.kind != "wikilink":
            yield from super().spellings(path, reference, was, target)
            return
        old, fragment = _parts(reference)
        fragments = [fragment]
        if target.heading is not None:
            fragments += heading_chains(self.outline(target.path), target.heading, (fragment or "").count("#") + 1)
        quote = reference.quoting
        for name in (old, *self._wikilink_names(path, old, was, target.path)):
            for part in fragments if not set(name) & set("#|[]`\r\n") else ():
                text = name if part is None else f"{name}#{part}"
                yield text.replace(quote, "''" if quote == "'" else '\\"') if quote else text

    def _wikilink_names(self, path: str, old: str, was: Resolution, file: str) -> Iterator[str]:
        had_suffix = fold(old).endswith(fold(paths.suffix(was.target.path))) and bool(old)
        for place in (file,) if had_suffix else (file.removesuffix(paths.suffix(file)), file):
            for start in self._name_starts(path, old) if "/" in old else ():
                if start.name == was.start == "page" and old.startswith("."):
                    name = paths.relative(place, start.folder)
                    yield f"./{name}" if old.startswith("./") and not name.startswith("../") else name
                elif start.name == was.start and paths.within(place, start.folder):
                    yield start.prefix + paths.below(place, start.folder)
            segments = place.split("/")
            for length in range(min(old.count("/") + 1, len(segments)), len(segments) + 1):
                yield "/".join(segments[-length:])
            yield paths.relative(place, paths.parent(path))

    def heading_names(self, path: str, was: Resolution, page: str, heading: int) -> Iterator[str]:
        if " " in was.fragment or (self._vault is not None and not was.fragment.islower()):
            yield from heading_chains(self.outline(page), heading, 1)
        yield from super().heading_names(path, was, page, heading)

    def has_links(self, path: str) -> bool:
        return bool(self.state.file(path).facts(PAGE).references)
