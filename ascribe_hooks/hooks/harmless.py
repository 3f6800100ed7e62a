"""Tells a commit that can break nothing, before any syntax or rule is loaded: one that edits only prose and code.

It speaks for every rule of plain Markdown, so a test holds it to what check and relink find without it.
"""

from ascribe_hooks.core.agent_files import agent_files, is_agent_file
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import Page
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.relink.plain_edits import edits_several_sections
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.recognition import site_of, sites_of


def is_harmless(change: Change) -> bool:
    """When unsure, False."""
    before, after = change.before, change.after
    if not all(before.snapshot.is_file(path) and after.snapshot.is_file(path) for path in change.paths):
        return False
    if before.settings != after.settings or not (_is_plain_markdown(before) and _is_plain_markdown(after)):
        return False
    pages = sorted(filter(is_page, change.paths))
    if not _is_only_code(after, change.paths.difference(pages)) or change.replaced:
        return False
    if any(is_agent_file(after.snapshot, page) or site_of(after, page) for page in pages):
        return False
    return all(_keeps_its_facts(change, page) for page in pages)


def _is_plain_markdown(state: State) -> bool:
    """Knowledge bases and sites give a meaning to more of a page's text than its facts hold."""
    marks = (mark for marks in state.catalog.marks.values() for mark in marks)
    return not (state.settings.collections or any(map(state.snapshot.containing, marks)) or sites_of(state))


def _is_only_code(state: State, files: set[str]) -> bool:
    """A dot file may say what is ignored or vendored, and an agent file may use a name that the code loses."""
    if any(paths.name(path).startswith(".") for path in files):
        return False
    return not (files and agent_files(state.snapshot))


def _keeps_its_facts(change: Change, page: str) -> bool:
    old_file, new_file = change.before.file(page), change.after.file(page)
    old, new = change.before.page(old_file), change.after.page(new_file)
    # A suppression covers a line, and a wikilink depends on definitions that aren't among the facts.
    if new.suppressions or any(reference.kind != "link" for reference in new.references):
        return False
    if _without_positions(old) != _without_positions(new):
        return False
    return not edits_several_sections(old_file, old.titles, new_file, new.titles)


def _without_positions(page: Page) -> Page:
    return page._replace(
        references=[reference._replace(line=0, column=0, start=0, end=0) for reference in page.references],
        titles=[title._replace(line=0) for title in page.titles],
        line_count=0,
    )
