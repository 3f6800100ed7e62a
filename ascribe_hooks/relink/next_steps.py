"""The lines that end a report: what can still be done, and the command for it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from ascribe_hooks.model.findings import Finding
from ascribe_hooks.output import shell
from ascribe_hooks.output.terminal import safe
from ascribe_hooks.relink.moved import Place
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.text.secrets import without_secrets

_MOST_PLACES_NAMED = 3
_ID_LENGTH = 10

Open = TypeVar("Open", bound=Outcome | Finding)


class Relink(NamedTuple):
    """How the user can run relink on the change that a report is about."""

    program: str
    options: Sequence[str] = ()

    @staticmethod
    def since(program: str, bases: Sequence[str]) -> "Relink":
        """Named by its id, a base is the same before the commit and after it."""
        return Relink(program, ["--since", bases[0][:_ID_LENGTH]] if bases else [])

    def command(self, *flags: str) -> str:
        return " ".join([self.program, "relink", *(safe(shell.word(word)) for word in (*flags, *self.options))])


def users_folder(repository: Repository) -> str:
    """Git runs a hook at the root, and says in GIT_PREFIX where the user is."""
    here = repository.path_of(".") or ""
    return here or os.environ.get("GIT_PREFIX", "").rstrip("/")


def lost_places(unfinished: Iterable[Open]) -> dict[Place, list[Open]]:
    """What those with no fix named, the most wanted first."""
    losses = [(one.lost, one) for one in unfinished if one.lost]
    whole_files = {lost.path for lost, _ in losses if lost.is_whole_file}
    found = defaultdict(list)
    for lost, one in losses:
        found[Place(lost.path, "" if lost.path in whole_files else lost.fragment)].append(one)
    return dict(sorted(found.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def next_steps(
    repository: Repository, relink: Relink, left: Sequence[Outcome | Finding], after_others: bool = False
) -> Iterator[str]:
    """`after_others`: the report has told of fixes that were made."""
    fixes = {tuple(one.fix.edits): one.fix for one in left if one.fix}.values()
    sure = sum(fix.is_sure for fix in fixes)
    if sure:
        yield f"{_have(sure, after_others)} a sure fix: {relink.command()}"
    if likely := len(fixes) - sure:
        yield f"{_have(likely, after_others or bool(sure))} a likely fix: {relink.command('--likely')}"
    places = [place for place in lost_places(left) if without_secrets(str(place)) == str(place)]
    for place in places[:_MOST_PLACES_NAMED]:
        old = str(place._replace(path=paths.relative(place.path, users_folder(repository))))
        command = relink.command("--moved", f"./{old}" if old.startswith("-") else old, "NEW")
        yield f"If {safe(str(place))} has a new place, put that for NEW: {command}"
    if rest := len(places[_MOST_PLACES_NAMED:]):
        yield f"To be asked about those and {rest:,} more: {relink.command('--interactive')}"


def _have(number: int, after_others: bool) -> str:
    return f"{number:,}{' more' * after_others} {'has' if number == 1 else 'have'}"
