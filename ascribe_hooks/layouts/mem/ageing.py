"""Review rules about the drafts and items of a MEM that have waited too long."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.mem.pages import ITEM_AREAS, Mem
from ascribe_hooks.layouts.mem.status import status_of
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File

if TYPE_CHECKING:
    from ascribe_hooks.core.past import Version


def _aged(context: Context, files: Iterable[File]) -> Iterator[tuple[File, "Version", int]]:
    """The files whose last change is over `days` old, with that change and its age."""
    for file in files:
        last = context.past.last_change(file.path) if context.past else None
        if last and (age := context.age(last.commit.date)) > context.options["days"]:
            yield file, last, age


@rule("draft-stale", "advice", needs=[Need.HISTORY], hook=None, rank=9, days=30)
def draft_stale(mem: Mem, context: Context) -> Iterator[Problem]:
    """A page in a MEM's `drafts/` hasn't changed for over `days`."""
    drafts = (file for file in context.files if mem.is_entry(file.path, "drafts"))
    for file, last, age in _aged(context, drafts):
        yield Problem(
            file.path,
            1,
            f"this draft last changed {age} days ago, in {last}",
            hint="finish it, archive it or delete it",
        )


def _open_items(mem: Mem, context: Context, *areas: str) -> Iterator[File]:
    """The items in `current/`. A closed one there is mem-item-status's to report."""
    for file in context.files:
        is_current = mem.is_entry(file.path, *areas) and mem.stage(file.path) == "current"
        if is_current and not ((status := status_of(file)) and status.is_closed):
            yield file


@rule("item-stale", "advice", needs=[Need.HISTORY], hook=None, rank=8, days=30)
def item_stale(mem: Mem, context: Context) -> Iterator[Problem]:
    """A task in `current/`, other than the backlog, hasn't changed for over `days`.

    Troubleshooting runbooks may stay as long as they are useful.
    """
    tasks = (file for file in _open_items(mem, context, "tasks") if "backlog" not in paths.stem(file.path).lower())
    for file, last, age in _aged(context, tasks):
        yield Problem(
            file.path,
            1,
            f"this task last changed {age} days ago, in {last}",
            hint="update it, close it, or move it to the backlog",
        )


@rule("item-done", "advice", hook=None, rank=5)
def item_done(mem: Mem, context: Context) -> Iterator[Problem]:
    """An item in `current/` has task boxes, and all are ticked."""
    for file in _open_items(mem, context, *ITEM_AREAS):
        boxes = [block for block in file.facts(PROSE).blocks if block.kind == "item" and block.info]
        if boxes and all(box.info == "x" for box in boxes):
            message = (
                f"every task box is ticked (lines {boxes[0].line} to {boxes[-1].line}), and the item is still open"
            )
            yield Problem(file.path, boxes[0].line, message, hint="close it and move it to done/")
