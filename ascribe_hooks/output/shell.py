"""Commands that a user can paste."""

import shlex
from collections.abc import Iterable


def command(start: str, files: Iterable[str]) -> str:
    """A git command on some files, given from the current folder."""
    names = sorted(set(files))
    words = [f":(literal){name}" if name.startswith(":") or set(name) & set("*?[") else name for name in names]
    return " ".join([start, *["--"] * any(name.startswith("-") for name in names), *map(shlex.quote, words)])
