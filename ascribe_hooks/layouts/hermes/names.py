"""The rule about what Hermes's files are called."""

import re
from collections.abc import Iterator

from ascribe_hooks.core.agent_files import is_agent_file
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.layouts.hermes.pages import Hermes
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.text.destinations import nfc


def _snake_case(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", nfc(name).lower()))


def _proper_path(hermes: Hermes, path: str) -> str:
    """From the memory's root."""
    name = _snake_case(paths.stem(path))
    folder = f"projects/{name}" if hermes.type_of(path) == "projects" else paths.parent(hermes.inner(path))
    return paths.child(folder, f"{name}.md")


@rule("hermes-name", "advice")
def hermes_name(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """A file's name isn't `snake_case.md`, or a project's page isn't `projects/<slug>/<slug>.md`.

    Fails: `people/Ana-Reyes.md`, `projects/north_pier.md`. Passes: `projects/north_pier/north_pier.md`.
    """
    for path in context.pages:
        if hermes.is_bookkeeping(path) or is_agent_file(hermes.snapshot, path):
            continue
        proper = _proper_path(hermes, path)
        if nfc(hermes.inner(path)) == nfc(proper):
            continue
        if hermes.type_of(path) == "projects":
            message = "a project's page is `projects/<slug>/<slug>.md`, with the slug in snake_case"
        else:
            message = "a page's name is `snake_case.md`"
        yield Problem(path, 1, message, subject="", hint=f"it could be {hermes.at(proper)}")
