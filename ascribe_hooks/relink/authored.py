"""What a change's author did to references: kept them, retargeted them, or cut and pasted them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, partial

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import is_checked_page
from ascribe_hooks.core.references import references_in
from ascribe_hooks.model.references import Reference, Target
from ascribe_hooks.relink.pairing import Version, pair_references


class Authored:
    def __init__(self, change: Change) -> None:
        self.change = change
        self._pairs = cache(self._pair)

    def _pair(self, path: str, with_loose: bool) -> dict[Reference, Reference]:
        """For a file's references, the ones that they were before the change."""
        before, after, old_path = self.change.before, self.change.after, self.change.old_path(path)
        if not (old_path and before.snapshot.is_file(old_path)):
            return {}
        old = Version(before.file(old_path), references_in(before, old_path))
        return pair_references(old, Version(after.file(path), references_in(after, path)), with_loose)

    def as_it_was(self, path: str, reference: Reference) -> Reference | None:
        """None for a reference that the change added."""
        is_loose = references_in(self.change.after, path).are_any_loose([reference])
        return self._pairs(path, is_loose).get(reference)

    def kept(self, path: str, reference: Reference) -> bool:
        """Whether a reference was there before the change, as it is now."""
        if path not in self.change.paths:
            return True
        old = self.as_it_was(path, reference)
        return old is not None and old.text == reference.text

    @cached_property
    def retargeted(self) -> dict[Target, set[Target]]:
        """Where the change itself pointed references that had pointed at each target."""
        change, found = self.change, defaultdict(set)
        for path in filter(partial(is_checked_page, change.after), sorted(change.paths)):
            old_path = change.old_path(path)
            if old_path and is_checked_page(change.before, old_path) and not change.is_untouched(old_path, path):
                for was, now in self._retargeted_in(old_path, path):
                    found[was].add(now)
        return found

    def _retargeted_in(self, old_path: str, path: str) -> Iterator[tuple[Target, Target]]:
        before, after = references_in(self.change.before, old_path), references_in(self.change.after, path)
        for new, old in self._pairs(path, False).items():
            # A memo with a quote speaks for its quote alone.
            if new.text != old.text and not after.syntax(new).quote(self.change.after.file(path)):
                was, now = before.resolve(old_path, old), after.resolve(path, new)
                if was.found and now.found:
                    yield was.target, now.target

    @cached_property
    def _cut_lines(self) -> dict[str, set[str]]:
        """Each line that left a page, and the pages that it left."""
        change, found = self.change, defaultdict(set)
        for path in change.before.pages_among(change.paths):
            new_path = change.new_path(path)
            if not (new_path and change.is_untouched(path, new_path)):
                kept = Counter(map(str.strip, change.after.file(new_path).lines)) if new_path else Counter[str]()
                for line in Counter(map(str.strip, change.before.file(path).lines)) - kept:
                    found[line].add(path)
        return found

    def cut_from(self, path: str, text: str) -> str | None:
        """The one page from which the lines with a reference came to this page, as in a split."""
        if path not in self.change.paths or len(self.change.paths) < 2:
            return None
        lines = {line.strip() for line in self.change.after.file(path).lines if text in line}
        pages = set.intersection(*(self._cut_lines.get(line, set()) for line in lines)) if lines else set()
        return pages.pop() if len(pages) == 1 else None
