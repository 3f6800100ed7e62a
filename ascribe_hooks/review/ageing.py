"""Review rules about what has waited too long."""

import re
from collections.abc import Iterator
from datetime import date

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.formats.table import prose_of
from ascribe_hooks.layouts.hermes.pages import Hermes
from ascribe_hooks.layouts.hermes.records import DECAY_DAYS
from ascribe_hooks.layouts.slate.pages import Slate
from ascribe_hooks.layouts.slate.rules import tidbit_date, tidbits
from ascribe_hooks.layouts.upkeep import is_kept_current
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.dates import as_date

_FRESH_INSTALL = date(1970, 1, 1)
_VERIFIED = re.compile(r"`[^`]*+`|\^\[verified:\s*+(?P<date>[0-9-]{10})", re.IGNORECASE)  # code spans are passed over
_MARKER_WORD = "(?i:Unverified|Needs confirmation)|TODO"
_MARKER = re.compile(rf"[\s>]*+(?<=[> ])[*_]*+({_MARKER_WORD})(?![^\W_])")


@rule("page-decayed", "advice", needs=[Need.DATE], hook=None, rank=6, days=90)
def page_decayed(collection: Collection, context: Context) -> Iterator[Problem]:
    """A Hermes page is past its decay window, or a `verified` footnote or a Slate tidbit is over `days` old.

    Hermes's windows are 1, 7, 30 and 90 days, from the page's `updated`. Its footnotes read `^[verified: DATE]`.
    """
    for file in context.files:
        if isinstance(collection, Hermes) and collection.type_of(file.path):
            yield from _past_its_window(collection, file, context)
            yield from _old_verifications(file, context)
        elif isinstance(collection, Slate):
            yield from _old_tidbits(file, context)


def _past_its_window(hermes: Hermes, file: File, context: Context) -> Iterator[Problem]:
    updated, decay = map(hermes.fields(file.path).get, ("updated", "decay"))
    if not (updated and decay and decay.value in DECAY_DAYS):
        return
    day = as_date(updated.value)
    if day and day != _FRESH_INSTALL and (age := context.age(day)) > DECAY_DAYS[decay.value]:
        message = f"this page decays {decay.value}, and was updated {age} days ago, on {day}"
        yield Problem(file.path, updated.line, message, hint="confirm what it says, and set `updated`")


def _old_verifications(file: File, context: Context) -> Iterator[Problem]:
    for block in prose_of(file).blocks:
        if block.kind == "code":
            continue
        for footnote in _VERIFIED.finditer(block.text):
            day = as_date(footnote["date"] or "")
            if day and day != _FRESH_INSTALL and (age := context.age(day)) > context.options["days"]:
                line = block.line + block.text.count("\n", 0, footnote.start())
                message = f"this was last verified {age} days ago, on {day}"
                yield Problem(file.path, line, message, hint="verify it again, and set the date")


def _old_tidbits(file: File, context: Context) -> Iterator[Problem]:
    for entry in tidbits(file):
        if (day := tidbit_date(entry)) and (age := context.age(day)) > context.options["days"]:
            message = f"this tidbit is {age} days old, from {day}"
            yield Problem(file.path, entry[0].line, message, hint="confirm it or cut it")


@rule("marker-unresolved", "advice", needs=[Need.HISTORY], hook=None, rank=7, days=30)
def marker_unresolved(collection: Collection, context: Context) -> Iterator[Problem]:
    """`> Unverified`, `> Needs confirmation` or `> TODO` has stood for over `days`."""
    if not (past := context.past):
        return
    for file in context.files:
        for number, marker in _markers(collection, file):
            first = past.first_holding(file.path, file.lines[number - 1].strip())
            if first and (age := context.age(first.commit.date)) > context.options["days"]:
                message = f"`{marker}` has stood for {age} days, since {first}"
                yield Problem(file.path, number, message, hint="settle it or remove it")


def _markers(collection: Collection, file: File) -> Iterator[tuple[int, str]]:
    """Each with its line. Most pages have none, and aren't parsed."""
    may_have_one = "TODO" in file.text or re.search(b"unverified|needs confirmation", file.data.lower())
    if not (may_have_one and is_kept_current(collection, file.path)):
        return
    for block in prose_of(file).blocks:
        if block.quoted and block.kind != "code":
            for number in range(block.line, block.last_line + 1):
                if marker := _MARKER.match(file.lines[number - 1].strip()):
                    yield number, marker[1]
