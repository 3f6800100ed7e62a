"""The rules that come with wikilinks and an index."""

from collections.abc import Iterator

from ascribe_hooks.core.collection import Scope, rule
from ascribe_hooks.layouts.markdown.rules import about_link, links_in, shown
from ascribe_hooks.layouts.wiki.pages import Wiki
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Status
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader

FRONTMATTER_ERROR = Reader("frontmatter", "ascribe_hooks.formats.frontmatter:frontmatter_error", lambda error: error)


@rule("link-ambiguous", "advice")
def link_ambiguous(wiki: Wiki, scope: Scope) -> Iterator[Problem]:
    """A wikilink fits several pages equally.

    A page beside the link or at the root wins, so neither is ambiguous.

    With `api/setup.md` and `cli/setup.md`, `[[setup]]` fails and `[[cli/setup]]` passes.
    """
    for path, link in links_in(wiki, scope, Status.AMBIGUOUS):
        message = f"`{shown(link.reference)}` fits {len(link.resolution.choices)} files"
        hint = f"add a folder to choose among: {', '.join(link.resolution.choices[:8])}"
        yield about_link(path, link, message)._replace(hint=hint, target=None)


@rule("frontmatter-invalid", "warning")
def frontmatter_invalid(wiki: Wiki, scope: Scope) -> Iterator[Problem]:
    """A closed frontmatter block isn't YAML.

    A page with no frontmatter is fine.

    Fails: `title: Plan: part two`. Passes: `title: "Plan: part two"`.
    """
    wiki.state.prepare(FRONTMATTER_ERROR, [file.path for file in scope.files])
    for file in scope.files:
        if error := file.facts(FRONTMATTER_ERROR):
            yield Problem(file.path, error[0], f"the frontmatter is not YAML: {error[1]}", subject="")


@rule("page-orphan", "advice")
def page_orphan(wiki: Wiki, scope: Scope) -> Iterator[Problem]:
    """No chain of links from the collection's index reaches a page.

    Only where there is an index that has links. A link to a folder reaches its README or index, or
    else the pages directly in it.
    """
    if not (wiki.index and wiki.has_links(wiki.index)):
        return
    if scope.change and not scope.change.may_strand_pages:
        return
    wiki.prepare(wiki.pages)
    pages, waiting = set(wiki.pages), wiki.entry_points()
    reached = set(waiting)
    while waiting:
        for reference, resolution in wiki.links(waiting.pop()):
            for target in () if reference.kind == "source" else resolution.choices or (resolution.target.path,):
                found = _pages_at(wiki, target) & pages if resolution.status is not Status.UNVERIFIABLE else set()
                waiting += found - reached
                reached |= found
    for path in sorted(pages - reached):
        if wiki.may_be_orphan(path) and not wiki.unreadable(wiki.state.file(path)):
            yield Problem(path, 1, f"no chain of links from {wiki.index} reaches this page", subject="")


def _pages_at(wiki: Wiki, target: str) -> set[str]:
    if target in wiki.snapshot:
        return {target}
    names = wiki.snapshot.by_folder.get(target, [])
    fronts = [name for name in names if name.lower() in ("readme.md", "index.md")]
    return {paths.child(target, name) for name in fronts or names}
