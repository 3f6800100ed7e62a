"""What a reference can name inside a page."""

from collections.abc import Collection, Sequence

from ascribe_hooks.core.state import State
from ascribe_hooks.model.references import Heading, Target


class Outlines:
    """The pages of one state, as some syntaxes see them. This one is for those that name only whole files."""

    def __init__(self, state: State) -> None:
        self.state = state

    def outline(self, page: str) -> Sequence[Heading]:
        return ()

    def is_id_certain(self, heading: Target) -> bool:
        """False where something that we can't see, such as a site's own slug function, makes it."""
        return True

    def anchors(self, page: str) -> Collection[str]:
        """The page's ids that aren't a heading's slug, folded."""
        return ()

    def quoted_line(self, target: Target, quote: str) -> int | None:
        """Where in a page or section the quote stands."""
        return None

    def renamed_anchor(self, old: "Outlines", target: Target) -> str | None:
        """What became of an anchor in a file that isn't a page, if that can be told."""
        return None

    def renamed_label(self, old: "Outlines", target: Target, now_in: str) -> str | None:
        """The folded name of the label that stands where a lost one did, if that can be told."""
        return None

    def describe(self, target: Target) -> str:
        if target.heading is not None:
            return f"{target.path}#{self.outline(target.path)[target.heading].id}"
        return f"{target.path}#{target.anchor}" if target.anchor else target.path
