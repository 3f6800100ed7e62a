"""The part of a review that `relink --likely` needs."""

from ascribe_hooks.core import engine
from ascribe_hooks.core.past import Past
from ascribe_hooks.core.rule import Context
from ascribe_hooks.core.state import State
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.review.rules import RULES


def findings_with_fixes(state: State, past: Past) -> list[Finding]:
    """Those of the rules that offer fixes of their own, such as a name's or a line number's."""
    findings, files = list[Finding](), state.by_owner(None)
    for collection in state.collections:
        layout = state.catalog.layout(collection.layout)
        rules = dict.fromkeys([*layout.rules, *(RULES if layout.is_prose else ())])
        context = engine.with_files(Context(past=past), collection, files.get(collection, []))
        findings += engine.run([rule for rule in rules if rule.offers_fixes], collection, context)
    return findings
