"""What shows that a name is lost: that the code had it and hasn't, what it became, and that a page still means it."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import islice

from ascribe_hooks.core import roles
from ascribe_hooks.core.collection import is_checked, is_for, owner_of
from ascribe_hooks.core.layout import layout_of
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.identifiers import (
    defines,
    holds,
    identifiers_in,
    without_comment_lines,
    words_among,
    words_in,
)
from ascribe_hooks.formats.table import is_prose
from ascribe_hooks.layouts.upkeep import is_kept_current
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.fixes import Doubt, Edit, Fix, doubts_of
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.line_changes import hunks

_MOST_NAMES_FOR_GREP = 20  # with more, nearly every file matches, and reading all of them is quicker
_LONGEST_LINE, _MOST_USES_COMPARED = 500, 20
_WORDS_NEAR = 8
_SAYS_IT_IS_GONE = re.compile(
    r"(?i)\b(?:removed|renamed|deleted|dropped|retired|deprecated|replace[sd]|superseded|formerly|previously|legacy"
    r"|obsolete|no longer|used to|old name)\b"
)


def may_define_names(state: State, path: str) -> bool:
    """Code or settings of the project's own."""
    return not (is_prose(path) or is_for(state, path, Purpose.TOOL_OUTPUT) or state.is_excluded(path))


def is_reviewed(state: State, page: str) -> bool:
    collection = owner_of(state, page)
    is_prose = layout_of(collection).is_prose
    return is_prose and is_checked(state, page) and is_kept_current(collection, page)


def absent_from_code(state: State, names: Collection[str]) -> set[str]:
    """The names that no file other than a page holds, and that no file or folder is called."""
    if not names:
        return set()
    snapshot = state.snapshot
    fetched = snapshot.fetched(snapshot.files)
    if any(map(roles.is_code, set(snapshot.files).difference(fetched))):
        return set()  # a partial clone can't show that a name is nowhere
    files = fetched if len(names) > _MOST_NAMES_FOR_GREP else sorted(snapshot.files_holding(names))
    written = [path for path in files if not is_for(state, path, Purpose.TOOL_OUTPUT)]
    if not (absent := absent_from(snapshot, written, names)):
        return absent
    in_paths = words_in("\n".join(path for path in snapshot.files if not is_prose(path)).encode(errors="replace"))
    return {name for name in absent if name.encode() not in in_paths}


def fields_for(name: str) -> set[str]:
    """A library of settings reads the variable `APP_LOG_LEVEL` into a field `app_log_level` or `log_level`."""
    words = name.lower().split("_") if name.isupper() else []
    return {"_".join(words[start:]) for start in (0, 1) if len(words) - start > 1}


def only_gives_values(path: str) -> bool:
    """Settings and shell scripts set variables that a program may still read under another spelling."""
    return not roles.is_code(path) or path.endswith(".sh")


def absent_from(snapshot: Snapshot, files: Sequence[str], names: Collection[str]) -> set[str]:
    """The names that none of some files holds, pages aside. It stops reading once it has seen all."""
    absent = {name.encode() for name in names}
    for code in snapshot.read_each([path for path in files if not is_prose(path)]):
        absent -= words_among(absent, without_comment_lines(code))
        if not absent:
            break
    return {name.decode() for name in absent}


def successors(old: Sequence[str], new: Sequence[str], name: str) -> set[str]:
    """The names that took the place of one on otherwise equal lines."""
    found: set[str] = set()
    uses = ((old[at].strip(), hunk) for hunk in hunks(old, new) for at in hunk.old if holds(old[at], name))
    for line, hunk in islice(uses, _MOST_USES_COMPARED):
        if len(line) <= _LONGEST_LINE:
            first, *rest = map(re.escape, re.split(rf"\b{name}\b", line, flags=re.ASCII))
            swapped = re.compile(first + r"([A-Za-z_]\w*)" + r"(?:\1)".join(rest), re.ASCII)
            found.update(match[1] for at in hunk.new if (match := swapped.fullmatch(new[at].strip())))
    # A name that the file already had is a neighbour, and no new name for this one.
    old_text = "\n".join(old)
    return {successor for successor in found if not holds(old_text, successor)}


def spans_meaning(state: State, page: str, name: str) -> list[Reference]:
    """The code spans that have a name, unless the page knows that it is gone."""
    file = state.file(page)
    spans = identifiers_in(file)[name]
    return spans if is_still_meant(file, spans) else []


def is_still_meant(page: File, spans: Sequence[Reference]) -> bool:
    """False if the words round one of a name's spans say that it is gone."""
    for span in spans:
        line, start = page.lines[span.line - 1], span.column - 1
        before, after = line[:start].split(), line[start + len(span.text) :].split()
        if _SAYS_IT_IS_GONE.search(" ".join([*before[-_WORDS_NEAR:], "-", *after[:_WORDS_NEAR]])):
            return False
    return True


def cites(state: State, page: str, source: str) -> bool:
    """When a cited file is deleted, that is reported, and the names that went with it would only repeat it."""
    return paths.name(source) in state.file(page).text


def about_name(page: str, name: str, spans: Sequence[Reference], message: str, became: set[str]) -> Problem:
    """For any kind of name. One clear successor is its fix, in all of its spans."""
    first, *others = spans
    evidence = [f"it became `{min(became)}`"] if len(became) == 1 else []
    if other_lines := sorted({span.line for span in others} - {first.line}):
        evidence.append(f"the page also has it on line {', '.join(map(str, other_lines))}")
    fix = partial(_renaming, page, name, spans, min(became)) if len(became) == 1 else None
    return Problem(page, first.line, message, name, reference=first, evidence=tuple(evidence), fix=fix)


def _renaming(page: str, name: str, spans: Sequence[Reference], new: str) -> Fix:
    word = re.compile(rb"(?<!\w)%s(?!\w)" % re.escape(name.encode()))
    places = [(span.start, found) for span in dict.fromkeys(spans) for found in word.finditer(span.text.encode())]
    edits = [Edit(page, start + found.start(), start + found.end(), new) for start, found in places]
    return Fix(edits, f"`{name}` became `{new}`", doubts_of(Doubt.AUTHORS_WORDS))


def about_symbol(page: str, name: str, spans: Sequence[Reference], what_happened: str, became: set[str]) -> Problem:
    return about_name(page, name, spans, f"`{name}` {what_happened}, and is now nowhere in the code", became)


def home_of(state: State, name: str, files: Mapping[str, Sequence[str]]) -> str:
    """Of some files with their lines, the one that best stands for a name: it defines it, and is no test."""
    undefining = {path for path, lines in files.items() if not any(defines(line, name) for line in lines)}
    return min(files, key=lambda path: (is_for(state, path, Purpose.EXAMPLE), path in undefining))
