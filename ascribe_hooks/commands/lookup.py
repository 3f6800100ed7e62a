"""`ascribe-hooks outline` and `refs`: what is on a page, and what points at a target."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any, NamedTuple

from ascribe_hooks.commands.workspace import Workspace
from ascribe_hooks.errors import CannotRun
from ascribe_hooks.layouts.ascribe.about import is_about
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.layouts.collection import Collection
from ascribe_hooks.layouts.state import State
from ascribe_hooks.output.findings import document
from ascribe_hooks.output.terminal import paint, safe
from ascribe_hooks.references import Reference, Resolution, Status, Target
from ascribe_hooks.relink.personal import personal_files
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.git import from_disk
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.source import page_parts, split_lines


class Mention(NamedTuple):
    owner: Collection
    file: File
    reference: Reference
    resolution: Resolution

    @property
    def is_personal(self) -> bool:
        return self.owner.is_personal(self.file.path)


def _mentions(workspace: Workspace, state: State) -> Iterator[Mention]:
    for owner, pages in state.by_keeper(None).items():
        owner.prepare(pages)
        for path in pages:
            for link in (*owner.links(path), *owner.generated_links(path)):
                yield Mention(owner, state.file(path), *link)
    for owner, file in personal_files(workspace.repository, state):
        for reference in owner.references(file):
            yield Mention(owner, file, reference, owner.resolve(file.path, reference))


def _as_about(workspace: Workspace, state: State, argument: str) -> list[Resolution]:
    """The argument as an `about`: in the project round the current folder, or else in each."""
    projects = (
        [collection for collection in state.collections if isinstance(collection, Project)]
        if is_about(argument)
        else []
    )
    here = workspace.repository.path_of(".") or ""
    around = [project for project in projects if project.root and paths.within(here, project.root)]
    reference = Reference("about", from_disk(argument), 1, 1, 0, 0)
    return [project.resolve("", reference) for project in around[-1:] or projects]


def _as_path(workspace: Workspace, state: State, argument: str) -> tuple[str | None, str]:
    """The argument as a path from the current folder, and its fragment. A file's own name may hold a #."""

    def place(name: str) -> str | None:
        path = workspace.repository.path_of(name)
        return None if path is None else state.snapshot.locate(path)

    if "#" not in argument or place(argument) in state.snapshot:
        return place(argument), ""
    name, _, fragment = argument.rpartition("#")
    return place(name), from_disk(fragment)


def run(arguments: Namespace, workspace: Workspace) -> int:
    state = workspace.state(workspace.repository.work_tree)
    command = _outline if arguments.command == "outline" else _refs
    command(workspace, state, arguments.target, arguments.format == "json")
    return 0


def _refs(workspace: Workspace, state: State, argument: str, as_json: bool) -> None:
    path, fragment = _as_path(workspace, state, argument)
    abouts = [] if path is not None and state.snapshot.exists(path) else _as_about(workspace, state, argument)
    if path is None and not abouts:
        raise CannotRun(f"{argument} is outside {workspace.repository.root}")

    def names(mention: Mention, file: str | None, name: str) -> bool:
        found = mention.resolution
        if file is None or not any(paths.within(place, file) for place in (found.target.path, *found.choices) if place):
            return False
        heading = found.target.heading
        own_id = mention.owner.outline(found.target.path)[heading].id if heading is not None else ""
        return not name or fold(name) in (fold(found.fragment), fold(own_id))

    def is_wanted(mention: Mention) -> bool:
        return names(mention, path, fragment) or any(
            about.target == mention.resolution.target
            if about.target.anchor or about.target.heading is not None
            else names(mention, about.target.path, about.fragment)
            for about in abouts
            if about.target.path
        )

    found = sorted(filter(is_wanted, _mentions(workspace, state)), key=lambda one: (one.file.path, one.reference.start))
    if as_json:
        keys = [
            {
                "path": one.file.path,
                "line": one.reference.line,
                "column": one.reference.column,
                "kind": one.reference.kind,
            }
            | {"text": one.reference.text, "resolves": one.resolution.found, "personal": one.is_personal}
            for one in found
        ]
        sys.stdout.write(document(references=keys))
        return
    for one in found:
        marks = _marks(
            personal=one.is_personal,
            dangling=one.resolution.dangling,
            ambiguous=one.resolution.status is Status.AMBIGUOUS,
        )
        place = paint(f"{safe(one.file.path)}:{one.reference.line}:{one.reference.column}:", "strong")
        print(f"{place} {one.reference.kind} {safe(one.reference.text)}{marks}")
    if not found:
        print(f"Nothing refers to {safe(argument)}.")


def _marks(**marks: bool) -> str:
    shown = ", ".join(name for name, holds in marks.items() if holds)
    return f" ({shown})" if shown else ""


def _page_named(workspace: Workspace, state: State, argument: str) -> str:
    path, _ = _as_path(workspace, state, argument)
    if path and state.snapshot.is_file(path):
        pages = {path}
    else:
        pages = {about.target.path for about in _as_about(workspace, state, argument)}
    pages = {page for page in pages if paths.is_markdown(page) and state.snapshot.is_file(page)}
    if len(pages) > 1:
        raise CannotRun(f"{argument} is a page of several projects; name one of: {', '.join(sorted(pages))}")
    if not pages:
        raise CannotRun(f"{argument}: there is no such page")
    return pages.pop()


def _memo_keys(memo: Mention) -> dict[str, Any]:
    body = memo.file.data[page_parts(memo.file.data)[1] :].decode(errors="replace")
    quote = memo.owner.quote(memo.file)
    return {
        "path": memo.file.path,
        "first_line": split_lines(body.strip())[0],
        "personal": memo.is_personal,
        "outdated": bool(quote) and memo.owner.quoted_line(memo.resolution.target, quote) is None,
    }


def _outline(workspace: Workspace, state: State, argument: str, as_json: bool) -> None:
    page = _page_named(workspace, state, argument)
    owner = state.owner(page)
    assert owner, "every Markdown file has an owner"
    if cause := owner.unreadable(state.file(page)):
        raise CannotRun(f"{page} {cause}")
    places = [(Target(page, at), heading) for at, heading in enumerate(owner.outline(page))]
    if isinstance(owner, Project) and owner.content.is_source(page):
        places = list(dict(owner.content.headings(page)).items())
    memos = [one for one in _mentions(workspace, state) if one.reference.kind == "about" and one.resolution.found]

    def memos_on(target: Target) -> list[dict[str, Any]]:
        return [_memo_keys(memo) for memo in memos if memo.resolution.target == target]

    if as_json:
        headings = [
            {
                "path": place.path,
                "line": heading.line,
                "level": heading.level,
                "title": heading.title,
                "id": heading.id,
                "memos": memos_on(place),
            }
            for place, heading in places
        ]
        sys.stdout.write(document(path=page, memos=memos_on(Target(page)), headings=headings))
        return

    def show_memos(target: Target, indent: str) -> None:
        for memo in memos_on(target):
            marks = _marks(personal=memo["personal"], outdated=memo["outdated"])
            print(f"{indent}memo {safe(memo['path'])}{marks}: {safe(memo['first_line'])}")

    print(paint(safe(page), "strong"))
    show_memos(Target(page), " " * 7)
    for place, heading in places:
        indent, origin = "  " * (heading.level - 1), f" (included from {safe(place.path)})" * (place.path != page)
        print(f"{heading.line:>5}  {indent}{safe(heading.title)}  {paint(f'#{safe(heading.id)}', 'advice')}{origin}")
        show_memos(place, f"{' ' * 9}{indent}")
