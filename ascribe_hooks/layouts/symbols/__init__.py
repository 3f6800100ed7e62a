"""The rule about a name that a page uses and the repository has lost: an identifier, a script or a target."""

from collections.abc import Iterator
from functools import lru_cache

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, owner_of
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.formats.table import is_prose
from ascribe_hooks.layouts.symbols.pages import claiming_pages
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths

_MANIFEST_MARKS = {
    "package.json": "npm",
    "makefile": "make",
    ".mk": "make",
    ".just": "just",
    "justfile": "just",
    "taskfile": "task",
}


@rule("symbol-missing", "advice", needs=[Need.BASELINE, Need.HISTORY], offers_fixes=True, rank=1)
def symbol_missing(collection: Collection, context: Context) -> Iterator[Problem]:
    """An identifier in a code span has left the code.

    So has a script or a target that a command runs, when its manifest no longer defines it. A name counts if it held
    once. The change that removes it is told, for a knowledge base, an agent file or a contributors' guide, and
    `review` finds older ones. The fix is likely when the diff swaps the name for one other on otherwise equal lines,
    or when a new script has the old one's body.

    A word that stood only in strings, comments or imports never held, unless it was read from the environment. A
    variable that leaves a file of settings still holds if the code has it in lower case. The commands are `npm run`,
    `pnpm`, `yarn`, `bun`, `make`, `just` and `task`. A line that says that a name was removed or renamed is exempt.
    If the name went with a file that the page cites, only that file is reported.
    """
    state = collection.state
    # The plain collection owns the code, so every change to code reaches it. It answers for all, with one search.
    if collection is not owner_of(state, ""):
        return
    if context.past:
        from ascribe_hooks.layouts.symbols.in_history import lost_in_history
        from ascribe_hooks.layouts.symbols.scripts import scripts_lost_in_history

        yield from lost_in_history(state, context.past)
        yield from scripts_lost_in_history(state, context.past)
    elif context.change:
        yield from _lost_by(context.change)


@lru_cache(maxsize=4)  # a hook asks for relink, and again for its check
def _lost_by(change: Change) -> list[Problem]:
    code = [path for path in change.edited | change.removed if not is_prose(path)]
    found: list[Problem] = []
    if code and change.after.shared(claiming_pages):
        from ascribe_hooks.layouts.symbols.in_change import lost_in_change

        found += lost_in_change(change)
    manifests = {
        path: tool for path in code for mark, tool in _MANIFEST_MARKS.items() if mark in paths.name(path).lower()
    }
    if any(_loses_a_name(change, path, tool) for path, tool in manifests.items()):
        from ascribe_hooks.layouts.symbols.scripts import scripts_lost_in_change

        found += scripts_lost_in_change(change)
    return found


def _loses_a_name(change: Change, path: str, tool: str) -> bool:
    from ascribe_hooks.formats.manifests import manifest_reader

    old, new = (state.file(path).facts(manifest_reader(tool)) for state in (change.before, change.after))
    return path in change.removed or not {*old.bodies, *old.includes} <= {*new.bodies, *new.includes}
