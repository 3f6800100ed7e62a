"""gitignore patterns."""

import fnmatch
import re
from collections.abc import Callable, Iterable
from functools import cache

# pathspec also matches whatever lies under a match. With this name after both pattern and path, it can't.
_END = "/\x01"


@cache
def _matcher(glob: str) -> Callable[[str], bool]:
    """For a pattern without its `!` or its final `/`."""
    if not re.search(r"[*?\[\\]", glob):
        return lambda path: path == glob.removeprefix("/") if "/" in glob else f"/{path}".endswith(f"/{glob}")
    from pathspec import GitIgnoreSpec

    anchored = f"/{glob.removeprefix('/')}" if "/" in glob else f"**/{glob}"
    try:
        spec = GitIgnoreSpec.from_lines([anchored + "/*" * anchored.endswith("/**") + _END])
    except (ValueError, re.error):
        return lambda path: False  # git skips it too
    return lambda path: spec.match_file(path + _END)


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        trimmed = (line if line.endswith("\\ ") else line.rstrip(" ") for line in lines if not line.startswith("#"))
        self._lines = [(line, glob) for line in trimmed if (glob := line.removeprefix("!").removesuffix("/"))]
        # Importing pathspec costs as much as a whole commit, and most names fit no pattern's last segment.
        endings = {glob.rpartition("/")[2] for _, glob in self._lines}
        globs = ("*" if re.search(r"\\|\[[\^:]", ending) else ending for ending in sorted(endings))
        self._may_match = re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)").match

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """True if the path itself is matched, False if a `!` takes it back, None if no pattern speaks of it."""
        if self._may_match(path.rpartition("/")[2]):
            for line, glob in reversed(self._lines):
                if (is_folder or not line.endswith("/")) and _matcher(glob)(path):
                    return not line.startswith("!")
        return None
