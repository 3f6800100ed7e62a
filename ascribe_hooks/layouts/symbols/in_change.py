"""The names that one change takes out of the code. It runs on every commit, so each step narrows the next."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import is_for
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.formats.identifiers import (
    IDENTIFIERS,
    has_as_its_own,
    holds,
    identifiers_in,
    without_comment_lines,
    words_in,
)
from ascribe_hooks.formats.table import is_markdown, is_prose
from ascribe_hooks.layouts.symbols.pages import claiming_pages
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot

_NEIGHBOURS_READ = 100


def lost_in_change(change: Change) -> Iterator[Problem]:
    state = change.after
    if not (losers := _files_that_lose_words(change)):
        return
    pages = state.shared(claiming_pages)
    state.prepare(IDENTIFIERS, filter(is_markdown, pages))
    users = defaultdict(list)
    for page in pages:
        for name in identifiers_in(state.file(page)):
            if name.encode() in losers and not _is_written_now(change, page, name):
                users[name].append(page)
    if users:
        yield from _proven(change, users, losers)


def _proven(change: Change, users: Mapping[str, list[str]], losers: Mapping[bytes, list[str]]) -> Iterator[Problem]:
    from ascribe_hooks.layouts.symbols import evidence

    state, old_code = change.after, {}
    for name, pages in users.items():
        files = [change.before.file(path) for path in losers[name.encode()] if evidence.may_define_names(state, path)]
        own = (one for one in files if has_as_its_own(one.text, name, is_for(state, one.path, Purpose.EXAMPLE)))
        lines = {file.path: file.lines for file in own}
        if lines and any(evidence.is_reviewed(state, page) for page in pages):
            old_code[name] = lines
    # A name in wide use is soon found nearby, which spares a search that would read every file that has it.
    nearby = _neighbours(state.snapshot, {path for files in old_code.values() for path in files})
    rare = evidence.absent_from(state.snapshot, nearby, old_code)
    absent = evidence.absent_from_code(state, rare.union(*map(evidence.fields_for, rare)))
    for name in sorted(absent & rare):
        became: set[str] = set()
        for path, old_lines in old_code[name].items():
            became |= evidence.successors(old_lines, state.file(change.new_path(path) or "").lines, name)
        source = evidence.home_of(change.after, name, old_code[name])
        if evidence.only_gives_values(source) and not evidence.fields_for(name) <= absent:
            continue
        for page in users[name]:
            if change.new_path(source) is None and evidence.cites(state, page, source):
                continue
            if evidence.is_reviewed(state, page) and (spans := evidence.spans_meaning(state, page, name)):
                yield evidence.about_symbol(page, name, spans, f"leaves {source} in this change", became)


def _neighbours(snapshot: Snapshot, files: Collection[str]) -> list[str]:
    """Some files of the same kinds, from the folders round the first of them."""
    if not files:
        return []
    suffixes, found = tuple({paths.suffix(path) for path in files}), dict[str, None]()
    for folder in paths.ancestors(min(files)):
        alike = (path for path in snapshot.under(folder) if path.endswith(suffixes) and snapshot.is_file(path))
        found |= dict.fromkeys(islice(alike, _NEIGHBOURS_READ))
        if len(found) >= _NEIGHBOURS_READ:
            break
    return snapshot.fetched(list(found)[:_NEIGHBOURS_READ])


def _files_that_lose_words(change: Change) -> dict[bytes, list[str]]:
    """For each word that some changed files had and none has now, those files."""
    before, after = change.before.snapshot, change.after.snapshot
    changed = sorted(
        path for path in change.paths if not (is_prose(path) or is_for(change.after, path, Purpose.TOOL_OUTPUT))
    )
    old_files, new_files = _without_copies(changed, before, after), _without_copies(changed, after, before)
    kept: set[bytes] = set()
    for code in after.read_each(new_files):
        kept |= words_in(without_comment_lines(code))
    losers = defaultdict(list)
    for path, code in zip(old_files, before.read_each(old_files), strict=True):
        for word in words_in(without_comment_lines(code)) - kept:
            losers[word].append(path)
    return losers


def _without_copies(changed: Sequence[str], snapshot: Snapshot, other: Snapshot) -> list[str]:
    """A snapshot's changed files, less those whose bytes the other has too, so that a large move reads nothing."""
    theirs = {other.blob_id(path) for path in changed if other.is_file(path) and other.is_stored(path)}
    files = filter(snapshot.is_file, changed)
    return snapshot.fetched(
        [path for path in files if not (snapshot.is_stored(path) and snapshot.blob_id(path) in theirs)]
    )


def _is_written_now(change: Change, page: str, name: str) -> bool:
    """Whether the change itself put the name on the page, as in "was `old_name`"."""
    return page in change.paths and not holds(change.before.file(change.old_path(page) or "").text, name)
