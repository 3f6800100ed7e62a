"""What a person says of where a file, a folder or a section went: `--moved OLD NEW`, and a typed answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.references import references_in
from ascribe_hooks.core.state import State
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.references import Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.git import from_disk
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.text.destinations import fold, percent_decode
from ascribe_hooks.text.similarity import nearest


class Place(NamedTuple):
    path: str
    id: str = ""

    def __str__(self) -> str:
        return f"{self.path}#{self.id}" if self.id else self.path


class Move(NamedTuple):
    old: Place
    new: Place | str  # or a URL


def read_place(repository: Repository, state: State, argument: str) -> Place:
    """From the current folder. A file's own name may hold a #."""
    name, mark, fragment = argument.rpartition("#")
    whole = repository.path_of(argument)
    if not mark or (whole and state.snapshot.exists(whole)):
        name, fragment = argument, ""
    path = repository.path_of(name) if name else ""
    if not path:
        problem = "names no file or folder" if path == "" else f"is outside {repository.root}"
        raise CannotRun(f"`{argument}` {problem}")
    return Place(state.snapshot.locate(path) or path, percent_decode(from_disk(fragment)))


def read_move(repository: Repository, state: State, old: Place, new_argument: str) -> Move:
    if re.match(r"[a-zA-Z][\w+.-]+://", new_argument):
        if not re.fullmatch(r"https://[^\s/<>\"`\\]+[^\s<>\"`\\]*", new_argument):
            raise CannotRun(f"`{new_argument}` can't be written: a URL must start with https://, and have no blanks")
        return Move(old, new_argument)
    snapshot, new = state.snapshot, read_place(repository, state, new_argument)
    if not snapshot.exists(new.path):
        if repository.is_on_disk(new.path):
            raise CannotRun(f"`{new_argument}` is not added to git")
        closest = nearest(new.path, [*snapshot.entries, *snapshot.folders - {""}], least=0)
        raise CannotRun(f"`{new_argument}` doesn't exist; the nearest is `{repository.from_here(closest or '')}`")
    if new.id and not any(find_id(view, new) for view in views_of(state, new.path)):
        ids = {heading.id for view in views_of(state, new.path) for heading in view.outline(new.path)}
        closest = nearest(new.id, ids, least=0)
        raise CannotRun(f"{new.path} has no `#{new.id}`" + (f"; the nearest is `#{closest}`" if closest else ""))
    if new == old:
        raise CannotRun(f"`{new_argument}` is both the old place and the new one")
    if snapshot.has_folder(old.path) and not snapshot.has_folder(new.path):
        raise CannotRun(f"{old.path} is a folder, and `{new_argument}` is not")
    if snapshot.has_folder(new.path) and (old.id or snapshot.is_file(old.path)):
        example = repository.from_here(paths.child(new.path, paths.name(old.path)))
        raise CannotRun(f"`{new_argument}` is a folder; name the file in it, as in `{example}`")
    return Move(old, new)


def views_of(state: State, page: str) -> Iterator[Outlines]:
    """Each way in which a page's headings are seen."""
    if state.has_page(page):
        yield from dict.fromkeys(syntax.outlines for syntax in references_in(state, page).syntaxes.values())


def find_id(view: Outlines, place: Place) -> Target | None:
    if not view.state.has_page(place.path):
        return None
    ids = [fold(heading.id) for heading in view.outline(place.path)]
    if fold(place.id) in ids:
        return Target(place.path, ids.index(fold(place.id)))
    return Target(place.path, anchor=fold(place.id)) if fold(place.id) in view.anchors(place.path) else None
