"""The loose references that history proves stale: each stood in its file when a commit took its target away."""

from collections.abc import Iterator

from ascribe_hooks.core.broken_by_change import Broken, broken_since, files_with_loose_references, read_texts
from ascribe_hooks.core.state import State
from ascribe_hooks.relink.trail import Trail


def broken_in_history(state: State, trail: Trail, for_likely: bool = False) -> Iterator[Broken]:
    for file in read_texts(state, files_with_loose_references(state)):
        references = state.owner(file.path).references
        for link in references.loose_links(file):
            syntax = references.loose_syntaxes[link.reference.kind]
            if not link.resolution.dangling or not (for_likely or syntax.is_worth_tracing(link.reference)):
                continue
            if origin := trail.origin(syntax, file.path, link):
                before = trail.state_at(origin.commit.parents[0])
                if broken_loose := broken_since(before, origin.source, state, file, link.reference):
                    yield broken_loose._replace(commit=origin.commit.id)
