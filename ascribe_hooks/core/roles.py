"""What a file's path says about its purpose."""

import re

_CODE_SUFFIX = (
    r"(?i)\.(?:c|cc|clj|cpp|cs|css|dart|erl|exs?|fs|go|h|hpp|hs|java|jsx?|kt|lua|m|mjs|ml|php|pl|proto|ps1|py|r|rb|rs"
    r"|scala|sh|sql|svelte|swift|tf|tsx?|vb|vue|zig)\Z"
)
_DATED_PATH = (
    r"(?i)(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])"
    r"|(?:\A|/)(?:archived?|logs?|changelogs?|history|meeting.notes)(?:[/._-]|\Z)"
)


def is_code(path: str) -> bool:
    return re.search(_CODE_SUFFIX, path) is not None


def records_the_past(path: str) -> bool:
    return re.search(_DATED_PATH, path) is not None
