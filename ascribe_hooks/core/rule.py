"""A rule only yields problems. What it needs, and who runs it, is written on the rule."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.references import references_in
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File

if TYPE_CHECKING:
    from datetime import date

    from ascribe_hooks.core.broken_by_change import Broken
    from ascribe_hooks.core.change import Change
    from ascribe_hooks.core.past import Past
    from ascribe_hooks.core.state import State
else:
    # Python compiles a record's quoted annotations, and starting its compiler takes 2% of a commit.
    date = Change = Past = Broken = State = object

Checked = TypeVar("Checked", bound=Collection, contravariant=True)

STRUCTURE_HOOK = "kb-structure"
_ORDINARY_RANK = 50


class Need(Enum):
    BASELINE = "a baseline"
    HISTORY = "history"
    DATE = "today's date"
    MESSAGE = "a commit's message"


class NewCommit(NamedTuple):
    message_path: str
    message: str
    author: str  # Name <address>


class Context(NamedTuple):
    """All that a rule is given beside its collection. A rule about the whole collection looks past `pages`."""

    pages: Sequence[str] = ()  # the collection's pages whose findings may have changed
    files: Sequence[File] = ()  # the readable ones among them
    other_files: Sequence[File] = ()  # files that aren't pages, and hold references that may have changed
    broken_loose: Sequence[Broken] = ()  # its loose references that the change, or in a review history, has broken
    options: Mapping[str, int] = {}
    change: Change | None = None  # set on both sides of a comparison
    before: State | None = None  # set on the newer side only
    past: Past | None = None  # in a review with the whole history
    once_held: Callable[[str, Reference], bool] | None = None  # there too: what history says of a file's reference
    today: date | None = None  # in a review
    commit: NewCommit | None = None

    def has(self, need: Need) -> bool:
        given = {Need.BASELINE: self.before, Need.HISTORY: self.past, Need.DATE: self.today, Need.MESSAGE: self.commit}
        return given[need] is not None

    def age(self, day: date) -> int:
        """In days."""
        assert self.today, "a rule that counts days needs the date"
        return (self.today - day).days

    def held_before(self, path: str, reference: Reference) -> bool:
        """Whether the change at hand is what broke a reference; in a review, whether any commit did."""
        if not (self.change and self.before):
            return self.once_held is not None and self.once_held(path, reference)
        old_path = self.change.old_path(path) or path
        return references_in(self.before, old_path).resolve(old_path, reference).held


class Rule(Generic[Checked]):
    def __init__(
        self,
        name: str,
        level: str,
        check: Callable[[Checked, Context], Iterable[Problem]],
        options: Mapping[str, int],
        needs: Sequence[Need],
        hook: str | None,
        repairable: bool,
        offers_fixes: bool,
        rank: int,
    ) -> None:
        self.name, self.level, self.check, self.options = name, level, check, options
        self.needs, self.hook, self.repairable, self.rank = needs, hook, repairable, rank
        self.offers_fixes = offers_fixes

    def can_run(self, context: Context) -> bool:
        return not self.needs or any(map(context.has, self.needs))

    @property
    def manual(self) -> str:
        summary, _, rest = (self.check.__doc__ or "").partition("\n")
        return "\n".join([summary, *(line.removeprefix("    ") for line in rest.splitlines())]).strip()

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]


def rule(
    name: str,
    level: str,
    *,
    needs: Sequence[Need] = (),
    hook: str | None = STRUCTURE_HOOK,
    repairable: bool = False,
    offers_fixes: bool = False,
    rank: int = _ORDINARY_RANK,
    **options: int,
) -> Callable[[Callable[[Checked, Context], Iterator[Problem]]], Rule[Checked]]:
    """Make a rule of a function, whose docstring is its manual page.

    needs: it runs only where it has one of these.
    hook: the id of the narrowest hook that runs it; None if only `review` does.
    repairable: relink may fix its findings, so a hint is worth looking for.
    offers_fixes: its problems may carry a `fix` of their own, so relink runs it too.
    rank: within a level, a review puts the lowest first.
    options: its numeric settings, with their defaults.
    """
    return lambda check: Rule(name, level, check, options, needs, hook, repairable, offers_fixes, rank)
