"""The reference that is being decided, and what is learnt about it on the way."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.syntax import Role, Syntax
from ascribe_hooks.model.fixes import NO_DOUBT, Doubt, Doubts
from ascribe_hooks.model.references import Link, Reference, Resolution, Status
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.step import Step, Successor
from ascribe_hooks.repo.facts import File


class Occurrence(NamedTuple):
    """A reference as it stands now."""

    owner: Collection
    file: File
    reference: Reference
    now: Resolution
    # For a file outside git, which has no old version: whether a reference was written before the change.
    is_older: Callable[[Link], bool] | None = None
    doubts: Doubts = NO_DOUBT  # that it is a reference at all

    @property
    def link(self) -> Link:
        return Link(self.reference, self.now)

    @property
    def syntax(self) -> Syntax:
        return references_of(self.owner).syntax(self.reference)

    @property
    def quote(self) -> str:
        return self.syntax.quote(self.file)

    def predates(self, step: Step) -> bool:
        return self.is_older(self.link) if self.is_older else step.authored.kept(self.file.path, self.reference)

    def had_a_target(self, was: Resolution) -> bool:
        """A link whose fragment was already broken still follows its page, or a move would add a finding."""
        if was.doubt is Doubt.MAY_BE_NO_REFERENCE:
            return False
        if was.status is Status.NO_ANCHOR:
            return self.now.status is not Status.NO_ANCHOR and self.syntax.role is not Role.ABOUT
        return was.found

    def left(
        self, reason: str, candidates: Sequence[str] = (), commit: str | None = None, was: Resolution | None = None
    ) -> Outcome:
        """With `was`, a person can say where that went."""
        return Outcome(self.owner, self.file, self.reference, reason, candidates=candidates, commit=commit, was=was)


class Explanation(NamedTuple):
    """What a reference meant, and what became of that."""

    was: Resolution
    successor: Successor  # its reason is empty when neither the target nor the reference moved
    commit: str | None = None  # None: the cause isn't committed, or isn't known
    old_view: Outlines | None = None  # in which `was` has its heading

    @property
    def held(self) -> bool:
        return self.was.found

    @property
    def has_successor(self) -> bool:
        return self.successor.target is not None
