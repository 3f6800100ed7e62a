"""The part of a review that `relink --likely` needs."""

from ascribe_hooks.core import engine
from ascribe_hooks.core.collection import collections_of
from ascribe_hooks.core.layout import layout_of
from ascribe_hooks.core.past import Past
from ascribe_hooks.core.references import files_by_owner
from ascribe_hooks.core.rule import Context
from ascribe_hooks.core.state import State
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.review.rules import RULES


def findings_with_fixes(state: State, past: Past) -> list[Finding]:
    """Those of the rules that offer fixes of their own, such as a name's or a line number's."""
    findings, files = list[Finding](), files_by_owner(state, None)
    for collection in collections_of(state):
        layout = layout_of(collection)
        rules = dict.fromkeys([*layout.rules, *(RULES if layout.is_prose else ())])
        context = engine.with_files(Context(past=past), collection, files.get(collection, []))
        findings += engine.run([rule for rule in rules if rule.offers_fixes], collection, context)
    return findings
