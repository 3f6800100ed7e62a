"""The loose references that history proves stale: each stood in its file when a commit took its target away."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from ascribe_hooks.core.broken_by_change import Broken, broken_since, files_with_loose_references, read_texts
from ascribe_hooks.core.past import Past
from ascribe_hooks.core.references import References, references_in
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import LooseSyntax, Role
from ascribe_hooks.model.references import Reference
from ascribe_hooks.output.progress import tracked
from ascribe_hooks.relink.trail import Origin, Trail

Wanted = Callable[[str, LooseSyntax, Reference], bool]  # whether to trace a reference of a file


def broken_in_history(state: State, trail: Trail, for_likely: bool = False) -> Iterator[Broken]:
    files = files_with_loose_references(state)
    return broken_in(state, trail, files, lambda _, syntax, one: for_likely or syntax.is_worth_tracing(one))


def broken_in(state: State, trail: Trail, files: Collection[str], is_wanted: Wanted) -> Iterator[Broken]:
    for _, file in zip(tracked(files, "Searching history"), read_texts(state, files), strict=False):
        references = references_in(state, file.path)
        for link in references.loose_links(file, partial(_asking, is_wanted, references, file.path)):
            syntax = references.syntax(link.reference)
            if link.resolution.dangling and (origin := trail.origin(syntax, file.path, link)):
                if syntax.role is Role.CITATION and _held_by_accident(trail.past, origin, link.reference):
                    continue
                before = trail.state_at(origin.commit.parents[0])
                if broken_loose := broken_since(before, origin.source, state, file, link.reference):
                    yield broken_loose._replace(commit=origin.commit.id)


def _held_by_accident(past: Past, origin: Origin, reference: Reference) -> bool:
    """Whether the text is older than its target, which came and went on a branch. It then names a local file."""
    deletions = past.history.deletions.get(origin.was.target.path, [])
    if not deletions or any(past.history.is_on_main_line(version.commit) for version in deletions):
        return False
    arrival = past.history.touching[deletions[-1].edit.path][-1]
    return past.had_before(origin.source, reference.text, arrival)


def _asking(is_wanted: Wanted, references: References, path: str, reference: Reference) -> bool:
    return is_wanted(path, references.loose_syntaxes[reference.kind], reference)
