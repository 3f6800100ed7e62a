"""What rules yield, and what the engine makes of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ascribe_hooks.model.fixes import NO_DOUBT, Doubts, Fix, Span
from ascribe_hooks.model.references import Lost, Reference, Resolution, Target

LEVELS = ("advice", "warning", "error")


def at_least(level: str, threshold: str) -> bool:
    return LEVELS.index(level) >= LEVELS.index(threshold)


class Problem(NamedTuple):
    """What a rule saw. The engine adds the rule's name and level."""

    path: str
    line: int
    message: str
    # What makes it the same problem after lines move. None: the message itself.
    subject: str | None = None
    # A function when it is costly: most problems are old ones, and are never shown.
    hint: str | Callable[[], str | None] | None = None
    reference: Reference | None = None
    target: Target | None = None  # what the reference was looking for
    resolution: Resolution | None = None
    doubts: Doubts = NO_DOUBT  # that the reference meant what it named
    lost: Lost | None = None  # a target that is gone, if the rule could offer a fix once told where it went
    only_advice: bool = False
    fix: Callable[[], Fix | None] | None = None  # for a rule that `offers_fixes`; relink finds a reference's own
    also_about: tuple[str, ...] = ()  # other files in which an edit could fix it
    group: str = ""  # the text report lists the problems that share one under it, as a heading
    group_hint: str = ""  # if it has one, the text report on everything gives the whole group as one finding
    evidence: tuple[str, ...] = ()  # lines that are shown above the hint
    rank: int = 0  # among its rule's problems, a review puts the lowest first


class Finding(NamedTuple):
    rule: str
    level: str
    problem: Problem
    suppressed: bool = False
    hints: tuple[str, ...] = ()
    repairable: bool = False  # its rule is one whose findings relink may fix
    fix: Fix | None = None
    spans: Sequence[Span] = ()  # the edits of its fix
    lost: Lost | None = None  # if it has no fix, and a person could say where its target went

    @property
    def path(self) -> str:
        return self.problem.path

    @property
    def line(self) -> int:
        return self.problem.line

    @property
    def column(self) -> int:
        return self.problem.reference.column if self.problem.reference else 1

    @property
    def message(self) -> str:
        return self.problem.message

    @property
    def subject(self) -> str:
        return self.problem.message if self.problem.subject is None else self.problem.subject

    @property
    def hint(self) -> str | None:
        return "\n".join(self.hints) or None


class Report(NamedTuple):
    findings: list[Finding]
    suppressed: int = 0
    only_new: bool = False  # there was a baseline, so older findings are left out
    is_narrowed: bool = False  # to some paths
    next_steps: Sequence[str] = ()  # the commands that finish the job

    def summary(self) -> dict[str, int]:
        counts = {level: sum(finding.level == level for finding in self.findings) for level in reversed(LEVELS)}
        return counts | {"suppressed": self.suppressed}

    def fails(self, threshold: str) -> bool:
        return any(at_least(finding.level, threshold) for finding in self.findings)
