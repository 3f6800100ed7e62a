"""Which pages are meant to be kept true to the code, and which source files they speak of."""

from ascribe_hooks.core import roles
from ascribe_hooks.core.collection import Collection, is_for
from ascribe_hooks.core.references import links_of, references_of
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Reference


def is_kept_current(collection: Collection, path: str) -> bool:
    return not is_for(collection.state, path, Purpose.RECORD, Purpose.DATED, Purpose.COPY, Purpose.SAMPLE)


def cited_sources(collection: Collection, page: str) -> dict[str, list[Reference]]:
    """The source files that a page cites or links to, each with its mentions."""
    cited: dict[str, list[Reference]] = {}
    references = references_of(collection)
    keeps_knowledge = collection.keeps_knowledge(page)

    def may_be_ours(reference: Reference) -> bool:
        """Outside a knowledge base, a bare `package.json` or `main.py` is as likely to be the reader's own."""
        return keeps_knowledge or "/" in reference.text or references.syntax(reference).role is not Role.CITATION

    loose = references.loose_links_that_hold(
        collection.state.file(page),
        lambda one: may_be_ours(one) and references.loose_syntaxes[one.kind].is_worth_tracing(one),
    )
    for reference, resolution in sorted([*links_of(collection, page), *loose], key=lambda link: link.reference.start):
        path, is_cited = resolution.target.path, references_of(collection).syntax(reference).role is Role.CITATION
        if not path or is_page(path) or collection.snapshot.has_folder(path):
            continue
        if may_be_ours(reference) and (is_cited or roles.is_code(path)):
            cited.setdefault(path, []).append(reference)
    return cited
