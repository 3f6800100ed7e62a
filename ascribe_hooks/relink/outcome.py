"""What is to become of one reference, or of one other span that a fix edits."""

from collections.abc import Sequence
from typing import NamedTuple

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.references import references_of
from ascribe_hooks.model.fixes import Edit, Fix
from ascribe_hooks.model.references import Lost, Reference, Resolution
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.source import Locator, with_line_feeds

DECLINED = "relink"  # as in `ascribe-hooks: ignore relink`
NO_RECORD = "git has no record of its target"
TOO_SHALLOW = "this clone is shallow, and its history has no record of the target"


class Original(NamedTuple):
    """A reference as the commit where the change starts has it."""

    commit: str
    text: str
    rewritten_as: frozenset[str]  # by earlier runs of relink


class Outcome(NamedTuple):
    """A fix with several edits has one for each."""

    owner: Collection
    file: File
    reference: Reference  # of no kind, if the span is no reference
    reason: str
    fix: Fix | None = None
    edit: Edit | None = None
    new: str = ""  # what the span will say
    candidates: Sequence[str] = ()
    commit: str | None = None  # None: the cause isn't committed
    was: Resolution | None = None  # what the reference meant, or what it names and can't find
    is_page_lost: bool = False  # it is the file of `was` that has no successor, and not only a section
    beside: Reference | None = None  # for a link's text, the link
    reaimed: bool = False  # it resolves, to the wrong section
    is_accepted: bool = False  # a person asked for its fix
    original: Original | None = None

    @property
    def is_chosen(self) -> bool:
        """Whether its fix is to be made."""
        return self.fix is not None and (self.fix.is_sure or self.is_accepted)

    @property
    def lost(self) -> Lost | None:
        if self.fix or not (self.was and self.was.target.path):
            return None
        if self.was.by_name and not self.was.fragment:  # `--moved` takes a label as it takes a file
            return Lost(self.reference.text, "", True) if self.reference.kind == "link" else None
        return Lost(self.was.target.path, self.was.fragment, self.is_page_lost or not self.was.fragment)

    @property
    def is_personal(self) -> bool:
        return self.owner.is_personal(self.file.path)

    @property
    def decline(self) -> str | None:
        """For a re-aim, the comment that declines it."""
        if not self.reaimed:
            return None
        form = references_of(self.owner).syntax(self.reference).comment_form(self.file.path, self.reference)
        return form.format(f"ascribe-hooks: ignore {DECLINED}")

    def left(self, reason: str) -> "Outcome":
        """Its fix can't be made."""
        candidates = [self.new] if self.reference.kind else []
        return self._replace(reason=reason, fix=None, edit=None, new="", candidates=candidates, was=None)


def of_an_edit(owner: Collection, file: File, fix: Fix, edit: Edit) -> Outcome:
    """For a span that is no reference."""
    old = file.data[edit.start : edit.end].decode(errors="surrogateescape")
    span = Reference("", old, *Locator(with_line_feeds(file.data)).at(edit.start), edit.start, edit.end)
    return Outcome(owner, file, span, fix.reason, fix, edit, edit.text)
