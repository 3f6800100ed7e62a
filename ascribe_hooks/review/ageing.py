"""Review rules about what has waited too long."""

import re
from collections.abc import Iterator
from datetime import date

from ascribe_hooks.core.collection import Collection, rule
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.hermes.pages import Hermes
from ascribe_hooks.layouts.hermes.records import DECAY_DAYS
from ascribe_hooks.layouts.mem.pages import ITEM_AREAS, Mem
from ascribe_hooks.layouts.mem.status import status_of
from ascribe_hooks.layouts.slate.pages import Slate
from ascribe_hooks.layouts.slate.rules import tidbit_date, tidbits
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.review.evidence import Evidence, records_the_past
from ascribe_hooks.text.dates import as_date

_FRESH_INSTALL = date(1970, 1, 1)
_MARKER = re.compile(r"[\s>]*+(?<=[> ])[*_]*+((?i:Unverified|Needs confirmation)|TODO)(?![^\W_])")


@rule("page-decayed", "advice", days=90)
def page_decayed(collection: Collection, evidence: Evidence) -> Iterator[Problem]:
    """A Hermes page is past its decay window, or a Slate tidbit is over `days` old.

    Hermes's windows are 1, 7, 30 and 90 days, from the page's `updated`.
    """
    for file in evidence.files:
        if isinstance(collection, Hermes) and collection.type_of(file.path):
            updated, decay = map(collection.fields(file.path).get, ("updated", "decay"))
            if updated and decay and (day := as_date(updated.value)) and day != _FRESH_INSTALL:
                age = (evidence.today - day).days
                if age > DECAY_DAYS.get(decay.value, age):
                    message = f"this page decays {decay.value}, and was updated {age} days ago, on {day}"
                    yield Problem(file.path, updated.line, message, hint="confirm what it says, and set `updated`")
        for entry in tidbits(file) if isinstance(collection, Slate) else ():
            if (day := tidbit_date(entry)) and (age := (evidence.today - day).days) > evidence.options["days"]:
                yield Problem(
                    file.path, entry[0].line, f"this tidbit is {age} days old, from {day}", hint="confirm it or cut it"
                )


@rule("marker-unresolved", "advice", days=30)
def marker_unresolved(collection: Collection, evidence: Evidence) -> Iterator[Problem]:
    """`> Unverified`, `> Needs confirmation` or `> TODO` has stood for over `days`."""
    if not (past := evidence.past):
        return
    for file in evidence.files:
        quotes = [block for block in file.facts(PROSE).blocks if block.quoted and block.kind != "code"]
        if not quotes or records_the_past(collection, file.path):
            continue
        for number in (number for block in quotes for number in range(block.line, block.last_line + 1)):
            line = file.lines[number - 1].strip()
            if marker := _MARKER.match(line):
                first = past.first_holding(file.path, line)
                if first and (age := (evidence.today - first.commit.date).days) > evidence.options["days"]:
                    message = f"`{marker[1]}` has stood for {age} days, since {first}"
                    yield Problem(file.path, number, message, hint="settle it or remove it")


@rule("draft-stale", "advice", days=30)
def draft_stale(mem: Collection, evidence: Evidence) -> Iterator[Problem]:
    """A page in a MEM's `drafts/` hasn't changed for over `days`."""
    drafts = (file for file in evidence.files if isinstance(mem, Mem) and mem.is_entry(file.path, "drafts"))
    for file, last, age in evidence.aged(drafts):
        yield Problem(
            file.path,
            1,
            f"this draft last changed {age} days ago, in {last}",
            hint="finish it, archive it or delete it",
        )


def _open_items(mem: Collection, evidence: Evidence, *areas: str) -> Iterator[File]:
    """The items in `current/`. A closed one there is mem-item-status's to report."""
    for file in evidence.files:
        is_current = isinstance(mem, Mem) and mem.is_entry(file.path, *areas) and mem.stage(file.path) == "current"
        if is_current and not ((status := status_of(file)) and status.is_closed):
            yield file


@rule("item-stale", "advice", days=30)
def item_stale(mem: Collection, evidence: Evidence) -> Iterator[Problem]:
    """A task in `current/`, other than the backlog, hasn't changed for over `days`.

    Troubleshooting runbooks may stay as long as they are useful.
    """
    tasks = (file for file in _open_items(mem, evidence, "tasks") if "backlog" not in paths.stem(file.path).lower())
    for file, last, age in evidence.aged(tasks):
        yield Problem(
            file.path,
            1,
            f"this task last changed {age} days ago, in {last}",
            hint="update it, close it, or move it to the backlog",
        )


@rule("item-done", "advice")
def item_done(mem: Collection, evidence: Evidence) -> Iterator[Problem]:
    """An item in `current/` has task boxes, and all are ticked."""
    for file in _open_items(mem, evidence, *ITEM_AREAS):
        boxes = [block for block in file.facts(PROSE).blocks if block.kind == "item" and block.info]
        if boxes and all(box.info == "x" for box in boxes):
            message = (
                f"every task box is ticked (lines {boxes[0].line} to {boxes[-1].line}), and the item is still open"
            )
            yield Problem(file.path, boxes[0].line, message, hint="close it and move it to done/")
