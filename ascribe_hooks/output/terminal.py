"""Text for a terminal: colour when it is wanted, and nothing from a file that could act as a command."""

import os
import re
import sys

# Control characters, line separators, bidirectional overrides, and bytes that weren't UTF-8.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {"error": "1;31", "warning": "1;33", "advice": "1;36", "strong": "1", "new": "32", "old": "31"}


def safe(text: str) -> str:
    """One inert line."""
    text = _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    # GitHub's runner obeys `##[` anywhere in a log, and `::` at the start of a line.
    return re.sub(r"\A(\s*):(?=:)", r"\1\\x3a", text.replace("##[", "##\\x5b")) if ":" in text or "#" in text else text


def paint(text: str, style: str) -> str:
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if wanted else text


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 or noun == 'advice' else 's'}"
