"""The rules about links, for every layout that has them."""

from collections.abc import Iterator
from functools import partial

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Link, Status
from ascribe_hooks.sites.narrowing import may_have_held


def links_in(collection: Collection, context: Context, role: Role = Role.LINK) -> Iterator[tuple[str, Link]]:
    for file in (*context.files, *context.other_files):
        for link in collection.references.links(file, role):
            yield file.path, link


def broken(collection: Collection, context: Context, status: Status, role: Role) -> Iterator[tuple[str, Link]]:
    """The references that dangle in one way, where there is proof."""
    on_baseline = context.change if role is Role.LINK and context.before is None else None
    for path, link in links_in(collection, context, role):
        reference, resolution = link
        if resolution.status is not status:
            continue
        if not resolution.doubt or context.held_before(path, reference):
            yield path, link
        elif on_baseline and not may_have_held(on_baseline, resolution):
            yield path, link  # what dangled in a baseline is old, even if only the change brings the proof


def broken_urls(collection: Collection, context: Context, status: Status) -> Iterator[tuple[str, Link]]:
    """Those with a doubt are only worth a mention."""
    for one in context.broken_loose:
        is_link = collection.references.syntax(one.link.reference).role is Role.LINK
        if is_link and one.link.resolution.status is status and not (one.doubts or one.is_redirected):
            yield one.path, one.link


def shown(collection: Collection, link: Link) -> str:
    return collection.references.syntax(link.reference).shown(link.reference)


def about_link(path: str, link: Link, message: str) -> Problem:
    reference = link.reference
    problem = Problem(path, reference.line, message, reference.text, reference=reference)
    return problem._replace(target=link.resolution.target, resolution=link.resolution)


def about_broken_link(collection: Collection, path: str, link: Link, message: str) -> Problem:
    hint = partial(collection.references.syntax(link.reference).hint, path, link)
    return about_link(path, link, message)._replace(hint=hint, only_advice=collection.is_log(path))


@rule("link-broken", "warning", repairable=True)
def link_broken(collection: Collection, context: Context) -> Iterator[Problem]:
    """A link, image or wikilink names a file or folder that doesn't exist.

    Existence comes from git's list of paths, so letter case counts on every system. A path that git
    ignores, or that lies in a submodule or above the repository, is not reported. A route that a site may
    generate, and a URL of this repository or its site, are reported only by the change that breaks them.
    It is advice in a MEM log, and where most links like it dangle.

    Fails: `[setup](setpu.md)`. Passes: `[setup](setup.md)`.
    """
    for path, link in (
        *broken(collection, context, Status.NO_FILE, Role.LINK),
        *broken_urls(collection, context, Status.NO_FILE),
    ):
        if not collection.is_temporary(link.resolution.target.path):
            yield about_broken_link(collection, path, link, f"`{shown(collection, link)}` leads to nothing")


@rule("anchor-broken", "warning", repairable=True)
def anchor_broken(collection: Collection, context: Context) -> Iterator[Problem]:
    """A link's page exists, and has no such heading, anchor or block id.

    Letter case is ignored. `#top` and line ranges such as `#L3-L5` always hold.

    With `## Read & write` on the page, `#read-write` fails and `#read--write` passes.
    """
    for path, link in (
        *broken(collection, context, Status.NO_ANCHOR, Role.LINK),
        *broken_urls(collection, context, Status.NO_ANCHOR),
    ):
        page, fragment = link.resolution.target.path, link.resolution.fragment
        thing = "block" if fragment.startswith("^") else "heading or anchor"
        message = f"{'this page' if page == path else page} has no {thing} `#{fragment}`"
        yield about_broken_link(collection, path, link, message)


@rule("page-unreadable", "error")
def page_unreadable(collection: Collection, context: Context) -> Iterator[Problem]:
    """A page isn't UTF-8, is over 8 MiB, or can't be opened.

    Nothing else is reported about that page, and links to its headings are taken on trust.
    Save it as UTF-8, or list it under `exclude`.
    """
    for path in context.pages:
        if cause := collection.unreadable(collection.state.file(path)):
            yield Problem(path, 1, f"this page {cause}", subject="")
