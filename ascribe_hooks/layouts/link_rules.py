"""The rules about links, for every layout that has them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, owner_of
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.layouts.new_urls import dead_new_urls
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Link, Status
from ascribe_hooks.sites.narrowing import may_have_held

_NAMED = rb"\[([^\[\]^][^\[\]]{0,999}+)\]"
_DEFINED = rb"(?m)^(?:\xef\xbb\xbf)?[ \t>*-]*+" + _NAMED + b":"


def links_in(collection: Collection, context: Context, role: Role = Role.LINK) -> Iterator[tuple[str, Link]]:
    links, files = references_of(collection).links, (*context.files, *context.other_files)
    return ((file.path, link) for file in files for link in links(file, role))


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
        is_link = references_of(collection).syntax(one.link.reference).role is Role.LINK
        if is_link and one.link.resolution.status is status and not (one.doubts or one.is_redirected):
            yield one.path, one.link


def new_urls(collection: Collection, context: Context, status: Status) -> Iterator[tuple[str, Link]]:
    """Those that the change adds, and that never named anything. Their file may be on its way, in another branch."""
    broken_ones = {(one.path, one.link.reference) for one in context.broken_loose}
    for path, link in dead_new_urls(context.change) if context.change and context.before else ():
        is_ours = owner_of(collection.state, path) is collection and (path, link.reference) not in broken_ones
        if is_ours and link.resolution.status is status:
            yield path, link


def shown(collection: Collection, link: Link) -> str:
    return references_of(collection).syntax(link.reference).shown(link.reference)


def about_link(path: str, link: Link, message: str) -> Problem:
    reference = link.reference
    problem = Problem(path, reference.line, message, reference.text, reference=reference)
    return problem._replace(target=link.resolution.target, resolution=link.resolution)


def about_broken_link(collection: Collection, path: str, link: Link, message: str) -> Problem:
    hint = partial(references_of(collection).syntax(link.reference).hint, path, link)
    return about_link(path, link, message)._replace(hint=hint, only_advice=collection.is_log(path))


@rule("link-broken", "warning", repairable=True)
def link_broken(collection: Collection, context: Context) -> Iterator[Problem]:
    """A link, image or wikilink names a file or folder that doesn't exist.

    Existence comes from git's list of paths, so letter case counts on every system. A path that git
    ignores, or that lies in a submodule or above the repository, is not reported. A route that a site may
    generate, and a URL of this repository or its site, are reported only by the change that breaks them.
    It is advice for a new URL of ours that names nothing, in a MEM log, and where most links like it dangle.

    Fails: `[setup](setpu.md)`. Passes: `[setup](setup.md)`.
    """
    for path, link in (
        *broken(collection, context, Status.NO_FILE, Role.LINK),
        *broken_urls(collection, context, Status.NO_FILE),
    ):
        if not collection.is_temporary(link.resolution.target.path):
            yield about_broken_link(collection, path, link, f"`{shown(collection, link)}` leads to nothing")
    for path, link in new_urls(collection, context, Status.NO_FILE):
        problem = about_broken_link(collection, path, link, f"the new URL `{link.reference.text}` names nothing here")
        yield problem._replace(only_advice=True)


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
        yield _about_broken_anchor(collection, path, link)
    for path, link in new_urls(collection, context, Status.NO_ANCHOR):
        yield _about_broken_anchor(collection, path, link)._replace(only_advice=True)


def _about_broken_anchor(collection: Collection, path: str, link: Link) -> Problem:
    page, fragment = link.resolution.target.path, link.resolution.fragment
    thing = "block" if fragment.startswith("^") else "heading or anchor"
    message = f"{'this page' if page == path else page} has no {thing} `#{fragment}`"
    return about_broken_link(collection, path, link, message)


@rule("definition-missing", "warning", needs=[Need.BASELINE], offers_fixes=True)
def definition_missing(collection: Collection, context: Context) -> Iterator[Problem]:
    """A change leaves a reference link without its definition, so that it shows as plain text.

    The definition was deleted, or stayed behind when the link moved to another page. Copying it there is a likely fix.
    In a site this is advice, since a generator may know the label from elsewhere.

    Fails: `[the guide][setup]` after `[setup]: setup.md` went.
    """
    assert context.change, "the rule needs a baseline"
    for path, sources in labels_at_risk(context.change).items():
        if collection.has_page(path):
            from ascribe_hooks.layouts.lost_definitions import links_left_undefined

            yield from links_left_undefined(context.change, path, sources)


@lru_cache(maxsize=4)
def labels_at_risk(change: Change) -> dict[str, set[str]]:
    """Without parsing: the pages that name a label and don't define it, each with the changed pages that did."""
    pages = sorted(filter(is_markdown, change.paths))
    defined_in = defaultdict(set)
    for path, data in zip(pages, change.before.snapshot.read_each(pages), strict=True):
        for label in _labels(_DEFINED, data) if b"]:" in data else ():
            defined_in[label].add(path)
    at_risk = {}
    for path, data in zip(pages, change.after.snapshot.read_each(pages), strict=True) if defined_in else ():
        if labels := defined_in.keys() & (_labels(_NAMED, data) - _labels(_DEFINED, data)):
            at_risk[path] = {source for label in labels for source in defined_in[label]}
    return at_risk


def _labels(pattern: bytes, data: bytes) -> set[str]:
    return {" ".join(label.decode(errors="replace").casefold().split()) for label in re.findall(pattern, data)}


@rule("page-unreadable", "error")
def page_unreadable(collection: Collection, context: Context) -> Iterator[Problem]:
    """A page isn't UTF-8, is over 8 MiB, or can't be opened.

    Nothing else is reported about that page, and links to its headings are taken on trust.
    Save it as UTF-8, or list it under `exclude`.
    """
    for path in set(context.pages).difference(file.path for file in context.files):
        if cause := collection.unreadable(collection.state.file(path)):
            yield Problem(path, 1, f"this page {cause}", subject="")
