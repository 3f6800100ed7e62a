"""The rules about paths that stand in plain text."""

import re
from collections.abc import Iterator

from ascribe_hooks.core.broken_by_change import Broken
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, plain_collection
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.layouts.link_rules import about_broken_link, about_link, broken
from ascribe_hooks.layouts.symbols.pages import claiming_pages
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Status
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.recognition import sites_of

# A bare name is an example when its sentence announces one, or when it is a value in quotes.
_BEFORE_AN_EXAMPLE = r"""(?i)\b(?:e\.g\.|like\b|such as|examples?\b|for instance|naming\b)(?!.*[.!?]\s)|["']\Z"""


@rule("source-missing", "warning", repairable=True, offers_fixes=True)
def source_missing(collection: Collection, context: Context) -> Iterator[Problem]:
    """A file or folder that a knowledge base, an agent file or a contributors' guide cites is gone.

    A path counts when a change takes its target away, and in `review` when history shows that one did.
    So does a path in an agent's JSON settings, a symlink's target and, as advice, a line that a change moves.
    In a contributors' guide this is advice. Logs, changelogs and other records of the past are exempt.

    In a MEM, a code span with a path from the repository root counts even if it never existed: a bullet
    under `Related files`, or anywhere if it has an extension and starts with a top-level folder. Open tasks
    and drafts are exempt from that.
    """
    for path, link in broken(collection, context, Status.NO_FILE, Role.CITATION):
        yield about_broken_link(collection, path, link, f"the source `{link.reference.text}` doesn't exist")
    for one in context.broken_loose:
        if _is_a_source(collection, one):
            problem = about_link(one.path, one.link, f"the source `{one.link.reference.text}` doesn't exist")
            is_guide = is_page(one.path) and not collection.keeps_knowledge(one.path)
            yield problem._replace(hint=_fate(one, context.change), only_advice=is_guide)
    change = context.change if context.before else None
    if (context.past or (change and change.removed)) and collection.snapshot.symlinks:
        from ascribe_hooks.layouts.symlinks import dangling_symlinks

        yield from dangling_symlinks(collection, context)
    if change and collection is plain_collection(collection.state):  # it owns the code
        yield from _moved_lines(change)


def _moved_lines(change: Change) -> Iterator[Problem]:
    edited = [
        paths.name(path) for path in change.edited | (change.added if change.removed else set()) if not is_page(path)
    ]
    if not (edited and (pages := change.after.shared(claiming_pages))):
        return
    from ascribe_hooks.formats.identifiers import NUMBERED_FILES

    for page, numbered in change.after.prepare(NUMBERED_FILES, pages).items():
        if not set(numbered.split("/")).isdisjoint(edited):
            from ascribe_hooks.layouts.cited_lines import lines_moved_by

            yield from lines_moved_by(change, page)


def _is_a_source(collection: Collection, one: Broken) -> bool:
    if one.doubts or references_of(collection).syntax(one.link.reference).role is not Role.CITATION:
        return False
    if not is_page(one.path):
        return one.link.reference.kind == "settings-path"
    return collection.speaks_of_us(one.path) and not is_page(one.was.target.path)


@rule("path-mentioned", "advice", needs=[Need.BASELINE, Need.HISTORY], repairable=True)
def path_mentioned(collection: Collection, context: Context) -> Iterator[Problem]:
    """Text still names what a change moved or deleted.

    This is for a cited path, and for a URL that is only probably this repository's. Where the text may mean
    something else, such as a bare name or a file in the reader's own project, its fix is only likely.
    So is that of an entry of a drawn tree. `review` reports only those in a knowledge base, an agent's file
    or a contributors' guide.
    """
    for one in context.broken_loose:
        if context.past and not _is_kept_true(collection, one):
            continue
        is_citation = references_of(collection).syntax(one.link.reference).role is Role.CITATION
        if not is_citation and _has_lost_its_site(collection, one, context.change):
            continue
        if (is_citation or one.doubts) and not (one.is_redirected or _is_a_source(collection, one)):
            fate = _fate(one, context.change)
            problem = about_link(one.path, one.link, f"`{one.link.reference.text}` is still mentioned, and {fate}")
            yield problem._replace(group=f"{fate}, and is still mentioned", doubts=one.doubts)


def _has_lost_its_site(collection: Collection, one: Broken, change: Change | None) -> bool:
    """The file stayed and the site's settings went, so it is probably published from elsewhere now."""
    state = collection.state
    stayed = state.snapshot.is_file(one.was.target.path) and one.link.resolution.status is not Status.NO_ANCHOR
    return bool(stayed and change and len(sites_of(state)) < len(sites_of(change.before)))


def _is_kept_true(collection: Collection, one: Broken) -> bool:
    from ascribe_hooks.layouts.upkeep import is_kept_current

    if not is_page(one.path):
        return one.link.reference.kind == "settings-path"
    reference = one.link.reference
    before = collection.state.file(one.path).lines[reference.line - 1][: reference.column - 1]
    if "/" not in reference.text and reference.kind == "path" and re.search(_BEFORE_AN_EXAMPLE, before):
        return False
    return collection.speaks_of_us(one.path) and is_kept_current(collection, one.path)


def _fate(broken_loose: Broken, change: Change | None) -> str:
    old, now = broken_loose.was.target.path, broken_loose.link.resolution
    if now.status is Status.NO_ANCHOR:
        return f"`{old}#{now.fragment}` is gone"
    if change is None:
        return f"`{old}` went in commit {(broken_loose.commit or '')[:7]}"
    if change.after.snapshot.exists(old):
        return f"`{old}` is no longer beside this file"
    new = change.new_path(old) if old in change.before.snapshot else change.moves.folder(old)
    return f"`{old}` is gone" if new is None else f"`{old}` moved to `{new or '/'}`"


CITATION_RULES = (source_missing, path_mentioned)
