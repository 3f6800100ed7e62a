"""The review rule about decisions that others have replaced."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ascribe_hooks.core.references import linked_paths, links_of
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.layouts.mem.records import is_superseded
from ascribe_hooks.layouts.mem.status import status_of
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File

_SUPERSEDES = re.compile(r"(?<!not )(?<!partly )(?<!partially )\bsupersedes\b", re.IGNORECASE)
_DECISION_NAME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}-[\w-]+")


def _superseded_by(file: File, decisions: dict[str, str]) -> Iterator[tuple[int, str]]:
    """The decisions that a decision says it supersedes: named after that word, or in the lines under it as a label."""
    under_label = False
    for number, line in enumerate(file.lines, 1):
        if said := _SUPERSEDES.search(line):
            rest = re.split(r"\.\s|;|(?i:superseded by)", line[said.end() :])[0]
            under_label = not re.search(r"\w", rest)
        else:
            rest = line if under_label and not line.startswith("#") else ""
            under_label &= not line.strip() or line.lstrip().startswith(("-", "*"))
        for name in dict.fromkeys(_DECISION_NAME.findall(rest)):
            if decisions.get(name, file.path) != file.path:
                yield number, decisions[name]


@rule("decision-outdated", "advice", hook=None, rank=2)
def decision_outdated(mem: Mem, context: Context) -> Iterator[Problem]:
    """A decision that another supersedes isn't marked Superseded, or a current page links only to a superseded one.

    The first is reported on the older decision, the second on the page.
    """
    files = {file.path: file for file in context.files if mem.is_decision(file.path)}
    by_name = {paths.stem(path): path for path in files}
    superseded = {path for path, file in files.items() if is_superseded(file)}
    successors: dict[str, set[str]] = defaultdict(set)
    for path, file in files.items():
        for line, older in _superseded_by(file, by_name):
            successors[older].add(path)
            if older not in superseded:
                status = status_of(files[older])
                message = f"{path}:{line} says that it supersedes this decision, which isn't marked Superseded"
                yield Problem(
                    older, status.line if status else 1, message, path, "set its status, and link to its successor"
                )
    for path in superseded:
        targets = linked_paths(mem, path) & files.keys()
        successors[path] |= {target for target in targets if paths.name(target)[:10] >= paths.name(path)[:10]} - {path}
    for file in context.files:
        if mem.records_the_past(file.path) or (paths.is_index(file.path) and mem.area(file.path) == "decisions"):
            continue
        links = {link.resolution.target.path: link.reference for link in reversed(links_of(mem, file.path))}
        for older in sorted(superseded & links.keys()):
            if successors[older] and not _all_later(older, successors) & links.keys():
                message = (
                    f"this links to {older}, which is superseded, and not to {', '.join(sorted(successors[older]))}"
                )
                yield Problem(file.path, links[older].line, message, older, reference=links[older])


def _all_later(decision: str, successors: dict[str, set[str]]) -> set[str]:
    later, waiting = set[str](), [decision]
    while waiting:
        found = successors.get(waiting.pop(), set()) - later - {decision}
        later |= found
        waiting += found
    return later
