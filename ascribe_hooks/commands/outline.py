"""`ascribe-hooks outline`: a page's headings, and the memos on each."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.layouts.ascribe.abouts import Abouts
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.references import Target
from ascribe_hooks.output.findings import document
from ascribe_hooks.output.terminal import paint, safe
from ascribe_hooks.reference_search import Mention, all_mentions, as_about, as_path, marked
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.text.source import page_parts, split_lines


def run(arguments: Namespace, workspace: Workspace) -> int:
    state = workspace.state(workspace.repository.work_tree)
    outline = _outline(workspace, state, _page_named(workspace, state, arguments.target))
    sys.stdout.write(document(**outline) if arguments.format == "json" else "\n".join(_lines(outline)) + "\n")
    return 0


def _page_named(workspace: Workspace, state: State, argument: str) -> str:
    path, _ = as_path(workspace, state, argument)
    if path and state.snapshot.is_file(path):
        pages = {path}
    else:
        pages = {about.target.path for about in as_about(workspace, state, argument)}
    pages = set(state.pages_among(pages))
    if len(pages) > 1:
        raise CannotRun(f"{argument} is a page of several projects; name one of: {', '.join(sorted(pages))}")
    if not pages:
        raise CannotRun(f"{argument}: there is no such page")
    return pages.pop()


def _memo_keys(memo: Mention) -> dict[str, Any]:
    body = memo.file.data[page_parts(memo.file.data)[1] :].decode(errors="replace")
    quote = memo.syntax.quote(memo.file)
    return {
        "path": memo.file.path,
        "first_line": split_lines(body.strip())[0],
        "personal": memo.is_personal,
        "outdated": bool(quote) and memo.syntax.outlines.quoted_line(memo.resolution.target, quote) is None,
    }


def _outline(workspace: Workspace, state: State, page: str) -> dict[str, Any]:
    owner = owner_of(state, page)
    if cause := owner.unreadable(state.file(page)):
        raise CannotRun(f"{page} {cause}")
    places = [(Target(page, at), heading) for at, heading in enumerate(state.shared(PageOutlines).outline(page))]
    if isinstance(owner, Project) and owner.content.is_source(page):
        places = list(dict(owner.content.headings(page)).items())
    memos = [one for one in all_mentions(workspace, state) if isinstance(one.syntax, Abouts) and one.resolution.found]

    def memos_on(target: Target) -> list[dict[str, Any]]:
        return [_memo_keys(memo) for memo in memos if memo.resolution.target == target]

    headings = [
        {"path": place.path}
        | {key: getattr(heading, key) for key in ("line", "level", "title", "id")}
        | {"memos": memos_on(place)}
        for place, heading in places
    ]
    return {"path": page, "memos": memos_on(Target(page)), "headings": headings}


def _lines(outline: dict[str, Any]) -> Iterator[str]:
    yield paint(safe(outline["path"]), "strong")
    yield from _memo_lines(outline["memos"], "")
    for heading in outline["headings"]:
        indent, name = "  " * (heading["level"] - 1), paint(f"#{safe(heading['id'])}", "advice")
        origin = "" if heading["path"] == outline["path"] else f" (included from {safe(heading['path'])})"
        yield f"{heading['line']:>5}  {indent}{safe(heading['title'])}  {name}{origin}"
        yield from _memo_lines(heading["memos"], f"{indent}  ")


def _memo_lines(memos: list[dict[str, Any]], indent: str) -> Iterator[str]:
    for memo in memos:
        marks = marked(personal=memo["personal"], outdated=memo["outdated"])
        yield f"{'':7}{indent}memo {safe(memo['path'])}{marks}: {safe(memo['first_line'])}"
