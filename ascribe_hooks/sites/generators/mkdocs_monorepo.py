"""MkDocs's monorepo plugin, which builds other sites' pages as folders of its own."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ascribe_hooks.core.state import State
from ascribe_hooks.core.ways import FileWay
from ascribe_hooks.formats.literals.value import Value, reader_for
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.site import Site

INCLUDE = "!include "
_INCLUDE_ALL = "*include "


class Mount(NamedTuple):
    settings_path: str
    folder: str
    built_at: str  # where the plugin copies that to, as if it were in the repository


def as_built(mounts: Sequence[Mount], path: str) -> str:
    mount = next((mount for mount in mounts if paths.within(path, mount.folder)), None)
    return mount.built_at + path[len(mount.folder) :] if mount else path


class MountedWay(FileWay):
    """A path from a folder, once the plugin has put the sites together."""

    def __init__(self, site: Site, mounts: Sequence[Mount], label: str, folder: str, prefix: str, folders: bool):
        super().__init__(site, label, as_built(mounts, folder), prefix, folders=folders)
        self._mounts = sorted(mounts, key=lambda mount: -len(mount.built_at))

    def place(self, name: str) -> str | None:
        place = super().place(name)
        for mount in self._mounts:
            if place is not None and paths.within(place, mount.built_at):
                return mount.folder + place[len(mount.built_at) :]
        return place

    def forms(self, path: str, old: str) -> Iterator[str]:
        yield as_built(self._mounts, path)


class Inclusions:
    """Get it with `state.shared(Inclusions)`."""

    def __init__(self, state: State) -> None:
        self._state, snapshot = state, state.snapshot
        self._all = [
            path
            for name in ("mkdocs", "properdocs")
            for end in (".yml", ".yaml")
            for path in snapshot.named(name + end)
        ]
        self.by_parent = {path: self._included_by(path) for path in self._all} if len(self._all) > 1 else {}
        self.included = {path for found in self.by_parent.values() for path in found}

    def _settings(self, path: str) -> Value:
        return self._state.file(path).facts(reader_for(path)).root

    def _included_by(self, parent: str) -> list[str]:
        root, found = paths.parent(parent), list[str]()
        for value in self._settings(parent).at("nav").walk():
            if value.text.startswith(INCLUDE):
                found.append(paths.join(root, value.text.removeprefix(INCLUDE)) or "")
            elif value.text.startswith(_INCLUDE_ALL):
                from ascribe_hooks.text.globs import matcher

                found += filter(matcher(paths.join(root, value.text.removeprefix(_INCLUDE_ALL)) or ""), self._all)
        if not all(map(self._state.snapshot.is_file, found)):
            # One has moved, and the include is yet to follow. Its links must not be read as those of a site apart.
            found += (path for path in self._all if paths.within(path, root))
        return [path for path in dict.fromkeys(found) if path != parent and self._state.snapshot.is_file(path)]

    def mounts(self, parent: str, docs: str) -> Iterator[Mount]:
        for path in self.by_parent.get(parent, ()):
            settings = self._settings(path)
            name = settings.at("site_name").text_or("")
            if not re.fullmatch(r"[\w./-]+", name, re.ASCII):
                plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
                name = re.sub("[^a-z0-9]+", "-", plain.lower()).strip("-")
            folder = paths.join(paths.parent(path), settings.at("docs_dir").text_or("docs"))
            if name and folder and (built_at := paths.join(docs, name)):
                yield Mount(path, folder, built_at)
