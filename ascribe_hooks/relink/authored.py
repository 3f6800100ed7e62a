"""What a change's author did to references: kept them, retargeted them, or cut and pasted them."""

from collections import Counter, defaultdict
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.model.references import Reference, Target
from ascribe_hooks.relink.pairing import pair_references


class Authored:
    def __init__(self, change: Change) -> None:
        self.change = change
        self._pairs: dict[str, dict[Reference, Reference]] = {}

    def pairs(self, path: str) -> dict[Reference, Reference]:
        """For a page's references, the ones that they were before the change."""
        if path not in self._pairs:
            before, after, old_path = self.change.before, self.change.after, self.change.old_path(path)
            old_owner, owner = before.owner(old_path) if old_path else None, after.owner(path)
            self._pairs[path] = {}
            if old_path and old_owner and owner and before.snapshot.is_file(old_path):
                old, new = before.file(old_path), after.file(path)
                self._pairs[path] = pair_references(old, old_owner.references(old), new, owner.references(new))
        return self._pairs[path]

    @cached_property
    def retargeted(self) -> dict[Target, set[Target]]:
        """Where the change itself pointed references that had pointed at each target."""
        change, found = self.change, defaultdict(set)
        for path in change.after.markdown_among(change.paths):
            old_path, owner = change.old_path(path), change.after.keeper(path)
            old_owner = change.before.keeper(old_path) if old_path else None
            # A memo with a quote speaks for its quote alone.
            if (
                not (old_path and owner and old_owner)
                or change.is_untouched(old_path, path)
                or owner.quote(change.after.file(path))
            ):
                continue
            for new, old in self.pairs(path).items():
                if new.text != old.text:
                    was, now = old_owner.resolve(old_path, old), owner.resolve(path, new)
                    if was.found and now.found:
                        found[was.target].add(now.target)
        return found

    @cached_property
    def _cut_lines(self) -> dict[str, set[str]]:
        """Each line that left a page, and the pages that it left."""
        change, found = self.change, defaultdict(set)
        for path in change.before.markdown_among(change.paths):
            new_path = change.new_path(path)
            if not (new_path and change.is_untouched(path, new_path)):
                kept = Counter(map(str.strip, change.after.file(new_path).lines if new_path else ()))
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
