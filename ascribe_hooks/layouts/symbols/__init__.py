"""The rule about a name that a page uses and the code has lost."""

from collections.abc import Iterator

from ascribe_hooks.core.agent_files import agent_files
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.findings import Problem


@rule("symbol-missing", "advice", needs=[Need.BASELINE, Need.HISTORY], rank=1)
def symbol_missing(collection: Collection, context: Context) -> Iterator[Problem]:
    """An identifier in a code span has left the code.

    Against a baseline: the change removes the last use of a name that a knowledge base or an agent file has.
    In `review`: the name was in the code when a page got it. For an ordinary page, it must have stood in a source
    that the page cites, or have been defined outside the tests and the hidden folders.
    If the diff swaps it for one other name on otherwise equal lines, the finding says which. It is never rewritten.

    Code is every text file other than Markdown. A plain word such as `poll` counts only if the code defined it.
    Records of the past are exempt, and so is a line that says that the name was removed or renamed.
    If the name went with a file that the page cites, only that file is reported.
    """
    state = collection.state
    # The plain collection owns the code, so every change to code reaches it. It answers for all, with one search.
    if collection is not state.owner(""):
        return
    if context.past:
        from ascribe_hooks.layouts.symbols.in_history import lost_in_history

        yield from lost_in_history(state, context.past)
    elif context.change and _takes_from_code(context.change) and _keeps_knowledge(state):
        from ascribe_hooks.layouts.symbols.in_change import lost_in_change

        yield from lost_in_change(context.change)


def _takes_from_code(change: Change) -> bool:
    return not all(map(is_page, change.edited | change.removed))


def _keeps_knowledge(state: State) -> bool:
    has_base = any(collection.layout != state.catalog.plain_layout for collection in state.collections)
    return has_base or bool(agent_files(state.snapshot))
