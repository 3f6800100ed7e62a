"""Commands that a user can paste."""

import shlex
from collections.abc import Iterable

from ascribe_hooks.output.terminal import safe


def word(text: str) -> str:
    """As one word of a command line, with nothing in it that a terminal would obey or that we would escape."""
    if safe(quoted := shlex.quote(text)) == quoted:
        return quoted
    raw = text.encode(errors="surrogateescape")
    return (
        "$'"
        + "".join(chr(byte) if bytes([byte]).isalnum() or byte in b"./-_" else f"\\x{byte:02x}" for byte in raw)
        + "'"
    )


def is_plain(name: str) -> bool:
    """Whether every shell can be given it as it reads."""
    return safe(name) == name


def command(start: str, files: Iterable[str]) -> str:
    """A git command on some files, given from the current folder."""
    names = sorted(set(files))
    words = [f":(literal){name}" if name.startswith(":") or set(name) & set("*?[\\") else name for name in names]
    if any(name.startswith("-") for name in names):
        start += " --"
    return " ".join([start, *map(word, words)])


def git_quoted(name: str) -> bytes:
    """A name as git reads it in a patch or a list of paths, whatever characters it holds."""
    raw = name.encode(errors="surrogateescape")
    escaped = (b"\\%03o" % byte if byte < 0x20 or byte in b'"\\' else bytes([byte]) for byte in raw)
    return b'"%s"' % b"".join(escaped)
