"""Citations of a line, such as `src/pay.py:12` or `pay.py#L12`, whose line has moved."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import is_checked, owner_of
from ascribe_hooks.core.state import State
from ascribe_hooks.layouts.upkeep import cited_sources, is_kept_current
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.fixes import Doubt, Edit, Fix, doubts_of
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.line_changes import position_now

_LINE = re.compile(r"(?P<mark>:L?|#L)(?P<first>[1-9][0-9]{0,6})(?:(?P<dash>-L?)(?P<last>[1-9][0-9]{0,6}))?(?![0-9])")
_LONGEST_SUFFIX = 20


class CitedLine(NamedTuple):
    page: str
    mention: Reference
    name: str  # the file, as the page has it
    suffix: re.Match[str]
    repeats: tuple["CitedLine", ...] = ()  # on the same line of the page, as in a link and its text

    @property
    def text(self) -> str:
        return self.name + self.suffix[0]

    @property
    def number(self) -> int:
        return int(self.suffix["first"])


def cited_lines(page: File, mentions: Sequence[Reference]) -> list[CitedLine]:
    """The mentions are of one source."""
    alike = defaultdict(list)
    for mention in mentions:
        # A link's span holds its `#L12`, and a cited path's ends before its `:12`.
        name = page.data[mention.start : mention.end].decode(errors="replace").partition("#")[0]
        rest = page.data[mention.start + len(name.encode()) : mention.end + _LONGEST_SUFFIX].decode(errors="replace")
        if suffix := _LINE.match(rest):
            alike[mention.line, suffix["first"]].append(CitedLine(page.path, mention, name, suffix))
    return [first._replace(repeats=tuple(repeats)) for first, *repeats in alike.values()]


def about_moved_line(cited: CitedLine, old: Sequence[str], source: File) -> Problem | None:
    """`old` is the source's lines from when the number held."""
    if cited.number > len(old) or not re.search(r"\w", old[cited.number - 1]):
        return None  # nobody cites a blank line or a bracket, so the number was wrong already
    position = position_now(old, source.lines, cited.number - 1)
    if position == cited.number - 1:
        return None
    name = source.path if "://" in cited.name else cited.name
    problem = Problem(cited.page, cited.mention.line, "", reference=cited.mention, only_advice=True)
    if position is None:
        return problem._replace(message=f"the line that `{name}{cited.suffix[0]}` cited is gone from {source.path}")
    edits = [_renumbered(one, position, old, source.lines) for one in (cited, *cited.repeats)]
    fix = Fix(edits, f"the line moved in {source.path}", doubts_of(Doubt.AUTHORS_WORDS))
    return problem._replace(message=f"`{name}{cited.suffix[0]}` has moved to `{name}{edits[0].text}`", fix=lambda: fix)


def _renumbered(cited: CitedLine, first: int, old: Sequence[str], new: Sequence[str]) -> Edit:
    start = cited.mention.start + len(cited.name.encode())
    return Edit(cited.page, start, start + len(cited.suffix[0]), _suffix_now(cited.suffix, first, old, new))


def _suffix_now(cited: re.Match[str], first: int, old: Sequence[str], new: Sequence[str]) -> str:
    """In the citation's own form. A range whose end is lost gives its start alone."""
    suffix = f"{cited['mark']}{first + 1}"
    if cited["last"] and int(cited["last"]) <= len(old):
        last = position_now(old, new, int(cited["last"]) - 1)
        if last is not None and last >= first:
            return f"{suffix}{cited['dash']}{last + 1}"
    return suffix


def lines_moved_by(change: Change, page: str) -> Iterator[Problem]:
    state, old_page = change.after, change.old_path(page)
    if not (old_page and is_checked(state, page) and is_kept_current(owner_of(state, page), page)):
        return
    # A number that the change itself wrote speaks of the new lines.
    numbered = {(source, cited.suffix[0]) for source, cited in _all_on(change.before, old_page)}
    for source, cited in _all_on(state, page):
        old_source = change.old_path(source) if source in change.paths and state.snapshot.is_file(source) else None
        if old_source and (old_source, cited.suffix[0]) in numbered:
            yield from filter(None, [about_moved_line(cited, change.before.file(old_source).lines, state.file(source))])


def _all_on(state: State, page: str) -> Iterator[tuple[str, CitedLine]]:
    for source, mentions in cited_sources(owner_of(state, page), page).items():
        yield from ((source, cited) for cited in cited_lines(state.file(page), mentions))
