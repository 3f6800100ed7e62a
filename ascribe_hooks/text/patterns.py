"""gitignore patterns."""

import fnmatch
import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = [line for line in lines if line.strip() and not line.startswith("#")]
        # Importing pathspec costs as much as a whole commit. A pattern can match only a path with a segment
        # that fits its own last one, and most paths are settled that way.
        endings = {line.rstrip().removeprefix("!").rstrip("/").rpartition("/")[2] for line in self._lines}
        globs = ("*" if re.search(r"\\|\[[\^:]", ending) else ending for ending in sorted(endings))
        self._may_match = re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)").match

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        def is_valid(line: str) -> bool:
            try:
                GitIgnoreSpec.from_lines([line])
            except (ValueError, re.error):
                return False  # git skips it too
            return True

        return GitIgnoreSpec.from_lines(filter(is_valid, self._lines))

    def verdict(self, path: str) -> bool | None:
        """True if the path is matched, False if a `!` pattern takes it back, None if no pattern speaks of it."""
        if not any(map(self._may_match, path.split("/"))):
            return None
        return self._spec.check_file(path).include
