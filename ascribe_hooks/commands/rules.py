"""`ascribe-hooks rules`, and the rule reference that docs/ holds."""

import sys
from argparse import Namespace
from typing import Any

from ascribe_hooks.catalog import all_rules, layouts_with
from ascribe_hooks.core.rule import Rule
from ascribe_hooks.core.settings import unknown
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output.findings import document


def _layouts(rule: Rule[Any]) -> list[str]:
    return layouts_with(rule) if rule.hook else ["review"]


def _facts(rule: Rule[Any]) -> str:
    options = "".join(f" `{name}`: {value}." for name, value in rule.options.items())
    where = "Only in `review`" if _layouts(rule) == ["review"] else f"Layouts: {', '.join(_layouts(rule))}"
    return f"Level: {rule.level}. {where}.{options}"


def reference(rules: list[Rule[Any]]) -> str:
    lines = ["# Rules", "", "Made by `ascribe-hooks rules --format markdown` from each rule's docstring.", ""]
    lines += ["| Rule | Level | Fires when |", "|---|---|---|"]
    lines += [f"| [{rule.name}](#{rule.name}) | {rule.level} | {rule.summary} |" for rule in rules]
    for rule in rules:
        lines += ["", f"## {rule.name}", "", _facts(rule), "", rule.manual]
    return "\n".join(lines) + "\n"


def run(arguments: Namespace, workspace: Workspace) -> int:
    known = all_rules()
    if arguments.rule is not None and arguments.rule not in known:
        raise CannotRun(f"`{arguments.rule}` {unknown('rule', arguments.rule, known)}")
    rules = [known[arguments.rule]] if arguments.rule else list(known.values())
    if arguments.format == "json":
        keys = [
            {
                "name": rule.name,
                "level": rule.level,
                "layouts": _layouts(rule),
                "options": rule.options,
                "summary": rule.summary,
                "manual": rule.manual,
            }
            for rule in rules
        ]
        sys.stdout.write(document(rules=keys))
    elif arguments.format == "markdown":
        sys.stdout.write(reference(rules))
    elif arguments.rule:
        print(f"{rules[0].name}\n{_facts(rules[0])}\n\n{rules[0].manual}")
    else:
        print(*(f"{rule.name:<24} {rule.level:<8} {rule.summary}" for rule in rules), sep="\n")
    return 0
