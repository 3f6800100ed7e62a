"""The rules that come with wikilinks and an index."""

from collections.abc import Iterator

from ascribe_hooks.core.agent_files import SKILL, tool_folder
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, collections_of
from ascribe_hooks.core.reach import reach_of
from ascribe_hooks.core.references import links_of, references_of
from ascribe_hooks.core.rule import Context, Rule, rule
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.layouts.common import COMMON_RULES
from ascribe_hooks.layouts.knowledge import KnowledgeBase, secret_stored
from ascribe_hooks.layouts.link_rules import about_link, links_in, shown
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Status
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader

FRONTMATTER_ERROR = Reader("frontmatter", "ascribe_hooks.formats.frontmatter:frontmatter_error", lambda error: error)


@rule("link-ambiguous", "advice", repairable=True)
def link_ambiguous(wiki: Collection, context: Context) -> Iterator[Problem]:
    """A wikilink fits several pages equally.

    A page beside the link or at the root wins, so neither is ambiguous.

    With `api/setup.md` and `cli/setup.md`, `[[setup]]` fails and `[[cli/setup]]` passes.
    """
    for path, link in links_in(wiki, context):
        if choices := link.resolution.choices:
            message = f"`{shown(wiki, link)}` fits {len(choices)} files"
            hint = f"add a folder to choose among: {', '.join(choices[:8])}"
            yield about_link(path, link, message)._replace(hint=hint, target=None)


@rule("frontmatter-invalid", "warning")
def frontmatter_invalid(wiki: KnowledgeBase, context: Context) -> Iterator[Problem]:
    """A closed frontmatter block isn't YAML.

    A page with no frontmatter is fine. So is an agent's rule or command, which its tool reads more loosely.

    Fails: `title: Plan: part two`. Passes: `title: "Plan: part two"`.
    """
    files = [file for file in context.files if not _is_read_by_an_agents_tool(file.path)]
    wiki.state.prepare(FRONTMATTER_ERROR, [file.path for file in files])
    for file in files:
        if error := file.facts(FRONTMATTER_ERROR):
            yield Problem(file.path, error[0], f"the frontmatter is not YAML: {error[1]}", subject="")


def _is_read_by_an_agents_tool(path: str) -> bool:
    """A skill has a rule of its own."""
    folder = tool_folder(path)
    return paths.name(path) == SKILL or (folder is not None and folder.name.startswith("."))


@rule("page-orphan", "advice")
def page_orphan(wiki: KnowledgeBase, context: Context) -> Iterator[Problem]:
    """No chain of links from the collection's index reaches a page.

    Only where there is an index that has links. A link to a folder reaches its README or index, or
    else the pages directly in it.
    """
    entry_points, state = wiki.entry_points(), wiki.state
    if not (entry_points and state.page(state.file(entry_points[0])).references):
        return
    if context.change and not _may_strand_pages(context.change):
        return
    unreached = set(wiki.pages) - _reached(wiki, entry_points)
    if wiki.is_partly_read():
        return
    for path in sorted(unreached):
        if wiki.may_be_orphan(path) and not wiki.unreadable(state.file(path)):
            yield Problem(path, 1, f"no chain of links from {entry_points[0]} reaches this page", subject="")


def _reached(wiki: KnowledgeBase, entry_points: list[str]) -> set[str]:
    references_of(wiki).prepare(wiki.pages)
    pages, reached, waiting = set(wiki.pages), set(entry_points), list(entry_points)
    while waiting:
        for _, resolution in links_of(wiki, waiting.pop(), Role.LINK):
            if resolution.status is Status.UNVERIFIABLE:
                continue
            for target in resolution.choices or (resolution.target.path,):
                newly_reached = (_pages_at(wiki, target) & pages) - reached
                waiting += newly_reached
                reached |= newly_reached
    return reached


def _pages_at(wiki: KnowledgeBase, target: str) -> set[str]:
    if target in wiki.snapshot:
        return {target}
    inside = {paths.child(target, name) for name in wiki.snapshot.by_folder.get(target, [])}
    return {path for path in inside if is_markdown(path) and paths.is_index(path)} or inside


def _may_strand_pages(change: Change) -> bool:
    """Whether a page can newly be out of reach of every chain of links."""
    settings_files = {path for collection in collections_of(change.after) for path in collection.settings_files()}
    if change.added or change.removed or change.paths & settings_files or reach_of(change) is None:
        return True
    return any(_drops_links(change, page) for page in change.edited_pages)


def _drops_links(change: Change, path: str) -> bool:
    old, new = (state.page(state.file(path)) for state in (change.before, change.after))
    old_links, new_links = ({(link.kind, link.text) for link in page.references} for page in (old, new))
    # An index's first link counts too: until then, nothing was an orphan.
    return old.unreadable != new.unreadable or not old_links <= new_links or bool(new_links and not old_links)


WIKI_RULES: tuple[Rule[KnowledgeBase], ...] = (
    *COMMON_RULES,
    link_ambiguous,
    frontmatter_invalid,
    page_orphan,
    secret_stored,
)
