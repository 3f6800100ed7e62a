"""What history shows before any rule runs: the references that once held, in files that are kept current."""

from collections.abc import Sequence
from functools import cache, partial

from ascribe_hooks.core.collection import is_checked, is_for, owner_of, plain_collection
from ascribe_hooks.core.references import references_in, references_of
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.rule import Context
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import LooseSyntax, Role
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.layouts.upkeep import is_kept_current
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import Reference
from ascribe_hooks.relink.stale import broken_in
from ascribe_hooks.relink.trail import Trail


def with_history(context: Context, state: State, trail: Trail) -> Context:
    state.snapshot.keep(list(filter(partial(is_checked, state), state.pages)))
    syntaxes = references_of(plain_collection(state)).loose_syntaxes.values()
    terms = {term for syntax in syntaxes if syntax.role is not Role.CITATION for term in syntax.search_terms()}
    named = {*state.pages}.union(*(syntax.other_files() for syntax in syntaxes))
    # A URL in a test, or in what it recorded, is that test's data.
    files = [path for path in state.snapshot.files if is_page(path) or not is_for(state, path, Purpose.EXAMPLE)]
    files = [path for path in files if is_checked(state, path)]
    # Not git's search, which would also go through the tests' recordings: they may be most of a repository.
    others, words = (
        state.snapshot.fetched([path for path in files if path not in named]),
        [one.encode().lower() for one in terms],
    )
    texts = zip(others, map(bytes.lower, state.snapshot.read_each(others)), strict=True)
    files = [*named.intersection(files), *(path for path, text in texts if any(word in text for word in words))]
    current = [path for path in files if is_kept_current(owner_of(state, path), path)]
    is_reported_in = cache(partial(_is_reported_in, state))

    def is_wanted(path: str, syntax: LooseSyntax, reference: Reference) -> bool:
        return is_reported_in(path, syntax) and syntax.is_worth_tracing(reference)

    stale = list(broken_in(state, trail, current, is_wanted))
    return context._replace(past=trail.past, broken_loose=stale, once_held=partial(_once_held, state, trail))


def _is_reported_in(state: State, path: str, syntax: LooseSyntax) -> bool:
    """Most pages cite the reader's files too, so there a path is mentioned only by the commit that takes it away."""
    if syntax.role is not Role.CITATION:
        return True
    return owner_of(state, path).speaks_of_us(path) or (not is_page(path) and path in syntax.other_files())


def _once_held(state: State, trail: Trail, path: str, reference: Reference) -> bool:
    """Only for a page that speaks of this repository. A site may now generate a route that once was a page."""
    owner = owner_of(state, path)
    if not (owner.keeps_knowledge(path) and is_kept_current(owner, path)):
        return False
    origin = trail.origin(references_of(owner).syntax(reference), path, references_of(owner).resolved(path, reference))
    return origin is not None and origin.was.found


def without_harmless(state: State, findings: Sequence[Finding]) -> list[Finding]:
    """Less those whose own fix shows that there may be nothing to mend."""

    def names_both(finding: Finding) -> bool:
        """A line that gives the new path beside the old one is about the move."""
        if finding.rule != "path-mentioned" or not finding.fix:
            return False
        line = state.file(finding.path).lines[finding.line - 1]
        return all(f"`{edit.text}`" in line for edit in finding.fix.edits)

    def may_work(finding: Finding) -> bool:
        """A URL whose page is still there may well work, where we can't see how its site is published."""
        reference, references = finding.problem.reference, references_in(state, finding.path)
        # A name from the code belongs to no syntax.
        syntax = references.loose_syntaxes.get(reference.kind) if reference else None
        return bool(syntax and syntax.role is Role.LINK and finding.fix and Doubt.UNSEEN in finding.fix.doubts)

    return [one for one in findings if not (may_work(one) or names_both(one))]
