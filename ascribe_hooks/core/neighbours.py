"""Where most links of a kind dangle, our reading is the likelier fault, so only proof may stop a commit."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from ascribe_hooks.core.collection import is_checked_page, is_for, owner_of
from ascribe_hooks.core.references import files_by_owner, links_of, references_in, references_of
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.model.references import Link, Reference, Status
from ascribe_hooks.repo import paths

_ENOUGH_LINKS = 8  # with fewer, the folder above is asked
# Many links to one missing page, or on one page, are a real break.
_LEAST_PAGES, _LEAST_TARGETS = 3, 5
_MOST_PAGES_READ = 300

_FRAGMENT = "fragment"

_Kind = tuple[str, str]  # a syntax and a shape; links of one kind are read in one way
_Misread = tuple[str, _Kind | None]  # a folder, and the links that dangle in it


class _Tally(NamedTuple):
    links: int
    dangling: int
    is_widespread: bool


def softened(findings: Sequence[Finding], state: State, held_before: Callable[[str, Reference], bool]) -> list[Finding]:
    neighbours, misread = _Neighbours(state), {}
    for at, finding in enumerate(findings):
        link = _dangling_link(state, finding)
        is_unproven = link and not held_before(finding.path, link.reference)
        if link and is_unproven and (folder := neighbours.misread_folder(finding.path, link)) is not None:
            misread[at] = folder, _failing_kind(link)
    joined = neighbours.joined({*misread.values()})
    return [_as_advice(state, one, joined[misread[at]]) if at in misread else one for at, one in enumerate(findings)]


def _dangling_link(state: State, finding: Finding) -> Link | None:
    reference, owner = finding.problem.reference, owner_of(state, finding.path)
    if finding.level == "advice" or not (finding.repairable and reference):
        return None
    syntax = references_of(owner).syntaxes.get(reference.kind)
    # A folder that the settings name is read as its owners say.
    is_declared = any(setting.root == owner.root for setting in state.settings.collections)
    if syntax is None or syntax.role is not Role.LINK or is_declared:
        return None
    link = references_of(owner).resolved(finding.path, reference)
    return link if link.resolution.dangling else None


def _holds(state: State, folder: str, purpose: Purpose) -> bool:
    """Whether any file in a folder would have a purpose."""
    return is_for(state, paths.child(folder, "*"), purpose)


def _as_advice(state: State, finding: Finding, folder: str) -> Finding:
    exclusion = f', or `exclude = ["/{folder}/"]` to skip it' if folder else ""
    group = f"most links of a kind in {f'`{folder}/`' if folder else 'this repository'} dangle"
    if _holds(state, folder, Purpose.TEST_DATA):
        group = f"links dangle in the test data in `{folder}/`"
    hint = (
        f'we may be misreading them; in the settings, a `[[collections]]` with `root = "{folder}"` '
        f"and a `generator`, `site` or `aliases` says how to read the folder{exclusion}"
    )
    return finding._replace(level="advice", problem=finding.problem._replace(group=group, group_hint=hint))


def _kinds(link: Link) -> list[_Kind]:
    """A link says something of how paths are read, and if its page is there, of how fragments are."""
    reference, resolution = link
    kinds = []
    if name := reference.text.partition("#")[0]:
        kinds.append((reference.kind, ("/" if name[0] == "/" else "") + ("file" if paths.suffix(name) else "route")))
    if resolution.fragment and resolution.status is not Status.NO_FILE:
        kinds.append((reference.kind, _FRAGMENT))
    return kinds


def _failing_kind(link: Link) -> _Kind | None:
    return _kinds(link)[-1] if link.resolution.dangling and _kinds(link) else None


class _Neighbours:
    def __init__(self, state: State) -> None:
        self._state = state
        self._tallies, self._holding = cache(self._count), cache(self._folders_holding)
        # Of a page's links that surely hold or dangle: the kinds of all, and each that dangles with its failing kind.
        self._kinds: dict[str, list[_Kind]] = {}
        self._failing: dict[str, list[tuple[_Kind, Link]]] = {}

    def _folders_holding(self, folder: str, purpose: Purpose) -> list[str]:
        return [one for one in (folder, *paths.ancestors(folder)) if _holds(self._state, one, purpose)]

    def misread_folder(self, page: str, link: Link) -> str | None:
        """The nearest folder with enough links of this one's kind, if most of them dangle."""
        if fixtures := self._holding(paths.parent(page), Purpose.TEST_DATA):
            return fixtures[-1]  # each may be a tiny site of its own, so no count would tell
        if (kind := _failing_kind(link)) is None:
            return None
        samples = self._holding(paths.parent(page), Purpose.SAMPLE)
        is_exact = references_in(self._state, page).syntax(link.reference).is_read_exactly(page, link.reference)
        if is_exact and not samples:
            return None
        for folder in paths.ancestors(page):
            tally = self._tallies(folder).get(kind, _Tally(0, 0, is_widespread=False))
            most_dangle = 2 * tally.dangling > tally.links
            if most_dangle and (folder in samples or (tally.is_widespread and not is_exact)):
                return folder
            if tally.links >= _ENOUGH_LINKS and not most_dangle:
                break
        return None

    def joined(self, misread: set[_Misread]) -> dict[_Misread, str]:
        """One setting mends several folders that are misread alike, so the folder that holds them stands for them."""
        holds = Counter((outer, kind) for folder, kind in misread for outer in (folder, *paths.ancestors(folder)))

        def stands_for_several(folder: str, kind: _Kind | None) -> bool:
            tally = self._tallies(folder).get(kind) if folder and kind and holds[folder, kind] > 1 else None
            return tally is not None and 2 * tally.dangling > tally.links

        def outermost(folder: str, kind: _Kind | None) -> str:
            if self._holding(folder, Purpose.TEST_DATA):
                return folder
            return [folder, *(outer for outer in paths.ancestors(folder) if stands_for_several(outer, kind))][-1]

        return {one: outermost(*one) for one in misread}

    def _count(self, folder: str) -> dict[_Kind, _Tally]:
        pages = list(filter(partial(is_checked_page, self._state), self._state.snapshot.under(folder)))
        sample = pages[:: len(pages) // _MOST_PAGES_READ + 1]
        self._read([page for page in sample if page not in self._kinds])
        links, dangling = Counter(chain.from_iterable(self._kinds[page] for page in sample)), defaultdict(list)
        for page in sample:
            for kind, link in self._failing[page]:
                dangling[kind].append((page, link))
        return {
            kind: _Tally(count, len(dangling[kind]), _is_widespread(dangling[kind])) for kind, count in links.items()
        }

    def _read(self, pages: list[str]) -> None:
        for owner, owned in files_by_owner(self._state, pages).items():
            references_of(owner).prepare(owned)
            for page in owned:
                links = list(filter(_is_sure, links_of(owner, page, Role.LINK)))
                self._kinds[page] = [kind for link in links for kind in _kinds(link)]
                self._failing[page] = [(kind, link) for link in links if (kind := _failing_kind(link))]


def _is_sure(link: Link) -> bool:
    return link.resolution.found or (link.resolution.dangling and not link.resolution.doubt)


def _is_widespread(dangling: Sequence[tuple[str, Link]]) -> bool:
    pages = {page for page, _ in dangling}
    # A missing page is one target, whatever heading a link names in it.
    targets = {
        (found.target.path, found.fragment if found.status is Status.NO_ANCHOR else "") for _, (_, found) in dangling
    }
    return len(pages) >= _LEAST_PAGES and len(targets) >= _LEAST_TARGETS
