"""What a file can be for. `purposes.py` tells which it is."""

import re
from enum import Enum, auto

_CODE_SUFFIX = (
    r"(?i)\.(?:c|cc|clj|cpp|cs|css|dart|erl|exs?|fs|go|h|hpp|hs|java|jsx?|kt|lua|m|mjs|ml|php|pl|proto|ps1|py|r|rb|rs"
    r"|scala|sh|sql|svelte|swift|tf|tsx?|vb|vue|zig)\Z"
)


class Purpose(Enum):
    """A file may have several, and most have none."""

    RECORD = auto()  # a changelog, a post, a journal or an archive: its cited paths are left as written
    DATED = auto()  # a proposal, a plan, a postmortem or an upgrade guide: it follows moves, and isn't kept true
    COPY = auto()  # a translation, an old version, a clipping or a generated page
    GUIDE = auto()  # for contributors, so it speaks of this repository
    TUTORIAL = auto()  # it leads its reader through a project of their own
    EXAMPLE = auto()  # a test or an example, in which a path may be made up
    SAMPLE = auto()  # a fixture or a template, whose links may hold only once it is copied elsewhere
    TEST_DATA = auto()
    TOOL_OUTPUT = auto()  # a lock file, a patch or a recording: no one wrote what it says
    SEALED = auto()  # any edit spoils it: a snapshot, a PDF, a database migration, signed text


# The keys of the setting `purposes`.
DECLARED: dict[str, set[Purpose]] = {
    "ordinary": set(),
    "record": {Purpose.RECORD},
    "plan": {Purpose.DATED},
    "copy": {Purpose.COPY},
    "guide": {Purpose.GUIDE},
    "tutorial": {Purpose.TUTORIAL},
    "test-data": {Purpose.EXAMPLE, Purpose.SAMPLE, Purpose.TEST_DATA},
}


def is_in_trash(path: str) -> bool:
    """Obsidian deletes a note by moving it there."""
    return "/.trash/" in f"/{path}"


def is_code(path: str) -> bool:
    return re.search(_CODE_SUFFIX, path) is not None
