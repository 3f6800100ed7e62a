"""The rules about links, for every layout that has them."""

from collections.abc import Iterator
from functools import partial

from ascribe_hooks.core.collection import Collection, Link, Scope, rule
from ascribe_hooks.formats.readers import PAGE
from ascribe_hooks.layouts.markdown import near_misses
from ascribe_hooks.layouts.markdown.pages import Markdown
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference, Status


def links_in(collection: Collection, scope: Scope, *statuses: Status) -> Iterator[tuple[str, Link]]:
    for file in scope.files:
        for link in collection.links(file.path):
            if link.resolution.status in statuses:
                yield file.path, link


def held_before(scope: Scope, path: str, reference: Reference) -> bool:
    """Whether the change at hand is what broke a reference."""
    if not (scope.change and scope.before):
        return False
    old_path = scope.change.old_path(path) or path
    owner = scope.before.owner(old_path)
    return bool(owner and owner.resolve(old_path, reference).found)


def shown(reference: Reference) -> str:
    return f"[[{reference.text}]]" if reference.kind == "wikilink" else reference.text


def about_link(path: str, link: Link, message: str) -> Problem:
    reference = link.reference
    return Problem(path, reference.line, message, reference.text, reference=reference, target=link.resolution.target)


@rule("link-broken", "warning")
def link_broken(pages: Markdown, scope: Scope) -> Iterator[Problem]:
    """A link, image or wikilink names a file or folder that doesn't exist.

    Existence comes from git's list of paths, so letter case counts on every system. A path that git
    ignores, or that lies in a submodule or above the repository, is not reported. A site's route is
    reported only by the change that breaks it. In a MEM log this is advice, since logs are history.

    Fails: `[setup](setpu.md)`. Passes: `[setup](setup.md)`.
    """
    for path, link in links_in(pages, scope, Status.NO_FILE, Status.NO_ROUTE):
        reference, resolution = link
        if reference.kind == "source" or pages.explains(resolution):
            continue
        if resolution.status is Status.NO_FILE or held_before(scope, path, reference):
            yield about_link(path, link, f"`{shown(reference)}` leads to nothing")._replace(
                hint=partial(pages.missing_file_hint, reference, resolution), only_advice=pages.is_history(path)
            )


@rule("anchor-broken", "warning")
def anchor_broken(pages: Markdown, scope: Scope) -> Iterator[Problem]:
    """A link's page exists, and has no such heading, anchor or block id.

    Letter case is ignored. `#top` and line ranges such as `#L3-L5` always hold.

    With `## Read & write` on the page, `#read-write` fails and `#read--write` passes.
    """

    def hint(path: str, link: Link) -> str | None:
        page = link.resolution.target.path
        outline = pages.anchors(page, path).outline
        names = [heading.title if link.reference.kind == "wikilink" else heading.id for heading in outline]
        return near_misses.fragment_hint(
            link.resolution.fragment, [*names, *pages.state.file(page).facts(PAGE).anchors]
        )

    for path, link in links_in(pages, scope, Status.NO_ANCHOR):
        page, fragment = link.resolution.target.path, link.resolution.fragment
        thing = "block" if fragment.startswith("^") else "heading or anchor"
        message = f"{'this page' if page == path else page} has no {thing} `#{fragment}`"
        yield about_link(path, link, message)._replace(
            hint=partial(hint, path, link), only_advice=pages.is_history(path)
        )


@rule("page-unreadable", "error")
def page_unreadable(pages: Collection, scope: Scope) -> Iterator[Problem]:
    """A page isn't UTF-8, is over 8 MiB, or can't be opened.

    Nothing else is reported about that page, and links to its headings are taken on trust.
    Save it as UTF-8, or list it under `exclude`.
    """
    for path in scope.pages:
        if cause := pages.unreadable(pages.state.file(path)):
            yield Problem(path, 1, f"this page {cause}", subject="")
