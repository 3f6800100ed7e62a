"""What is to become of one reference."""

from collections.abc import Sequence
from typing import NamedTuple

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File

DECLINED = "relink"  # as in `ascribe-hooks: ignore relink`
NO_RECORD = "git has no record of its target"
TOO_SHALLOW = "this clone is shallow, and its history has no record of the target"


class Original(NamedTuple):
    """A reference as the commit where the change starts has it."""

    commit: str
    text: str
    rewritten_as: frozenset[str]  # by earlier runs of relink


class Outcome(NamedTuple):
    owner: Collection
    file: File
    reference: Reference
    new: str | None  # None: it is left
    reason: str
    candidates: Sequence[str] = ()
    commit: str | None = None  # None: the cause isn't committed
    reaimed: bool = False  # it resolves, to the wrong section
    original: Original | None = None

    @property
    def is_personal(self) -> bool:
        return self.owner.is_personal(self.file.path)

    @property
    def decline(self) -> str | None:
        """For a re-aim, the comment that declines it."""
        if not self.reaimed:
            return None
        form = self.owner.references.syntax(self.reference).comment_form(self.file.path, self.reference)
        return form.format(f"ascribe-hooks: ignore {DECLINED}")
