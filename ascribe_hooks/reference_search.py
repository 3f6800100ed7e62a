"""What `refs` and `outline` share: every reference in the work tree, and the target that an argument names."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ascribe_hooks.core.broken_by_change import files_with_loose_references, read_texts
from ascribe_hooks.core.collection import Collection, collections_of, is_checked, owner_of
from ascribe_hooks.core.references import files_by_owner, links_of, references_of
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Syntax
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.formats.identifiers import IDENTIFIERS, identifiers_in
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.layouts.ascribe.about import is_about
from ascribe_hooks.layouts.ascribe.abouts import Abouts
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.layouts.symbols.evidence import absent_from_code
from ascribe_hooks.layouts.symbols.scripts import SCRIPTS
from ascribe_hooks.model.references import Reference, Resolution, Status, Target
from ascribe_hooks.relink.personal import personal_files
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.git import from_disk


class Mention(NamedTuple):
    owner: Collection
    file: File
    reference: Reference
    resolution: Resolution

    @property
    def syntax(self) -> Syntax:
        return references_of(self.owner).syntax(self.reference)

    @property
    def is_personal(self) -> bool:
        return self.owner.is_personal(self.file.path)


def all_mentions(workspace: Workspace, state: State) -> Iterator[Mention]:
    for owner, files in files_by_owner(state, None).items():
        references_of(owner).prepare(files)
        for path in files:
            yield from (Mention(owner, state.file(path), *link) for link in links_of(owner, path))
    for owner, file in personal_files(workspace.repository, state):
        yield from (Mention(owner, file, *link) for link in references_of(owner).links(file))


def loose_mentions(state: State) -> Iterator[Mention]:
    """A loose reference is one only while it names something."""
    for file in read_texts(state, files_with_loose_references(state)):
        owner = owner_of(state, file.path)
        yield from (Mention(owner, file, *link) for link in references_of(owner).loose_links_that_hold(file))


def name_mentions(state: State, argument: str) -> Iterator[Mention]:
    """The code spans and commands that use a name from the code. They belong to no syntax."""
    name, pages = argument.removesuffix("()"), list(filter(partial(is_checked, state), state.pages))
    state.prepare(IDENTIFIERS, filter(is_markdown, pages))
    state.prepare(SCRIPTS, pages)
    last = re.split(r"\.|::", name)[-1]
    used = [
        (file, span)
        for file in map(state.file, pages)
        for span in (
            *(one._replace(kind="name") for one in identifiers_in(file).get(last, ()) if name in one.text),
            *(one for one in file.facts(SCRIPTS) if one.text == name),
        )
    ]
    is_gone = bool(used) and bool(absent_from_code(state, re.findall(r"\w+", last)))
    resolution = Resolution(Status.NO_ANCHOR if is_gone else Status.FOUND, Target("", anchor=name))
    yield from (Mention(owner_of(state, file.path), file, span, resolution) for file, span in used)


def as_about(workspace: Workspace, state: State, argument: str) -> list[Resolution]:
    """The argument as an `about`: in the project round the current folder, or else in each."""
    if not is_about(argument):
        return []
    projects = [collection for collection in collections_of(state) if isinstance(collection, Project)]
    here = workspace.repository.path_of(".") or ""
    around = [project for project in projects if project.root and paths.within(here, project.root)]
    reference = Reference(Abouts.kind, from_disk(argument), 1, 1, 0, 0)
    return [references_of(project).resolve("", reference) for project in around[-1:] or projects]


def as_path(workspace: Workspace, state: State, argument: str) -> tuple[str | None, str]:
    """The argument as a path from the current folder, and its fragment. A file's own name may hold a #."""

    def place(name: str) -> str | None:
        path = workspace.repository.path_of(name)
        return None if path is None else state.snapshot.locate(path)

    if "#" not in argument or place(argument) in state.snapshot:
        return place(argument), ""
    name, _, fragment = argument.rpartition("#")
    return place(name), from_disk(fragment)


def marked(**marks: bool) -> str:
    shown = ", ".join(name for name, holds in marks.items() if holds)
    return f" ({shown})" if shown else ""
