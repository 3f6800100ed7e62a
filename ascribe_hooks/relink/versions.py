"""Rules out, with no parsing, the edits of a page that can't have taken an anchor away.

A changelog has a version for each release, and parsing them all for one mistyped anchor would take minutes.
"""

import re
from bisect import bisect_left

from ascribe_hooks.formats.table import format_by_name

# These can hide or reveal a heading that is far from the edit.
_OPENS_OR_CLOSES = re.compile(rb"```|~~~|<|-->|\$\$|^---|^\+\+\+|\{[%/]", re.MULTILINE)
# With an entity, a variable, an include, an emoji or a letter to transliterate, an id needn't be in the text.
_MAY_SPELL_ANYTHING = re.compile(rb"&|\{[^#:]|@include|include::|--8<--|:\w++:|[\x80-\xff]")
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
_UNSEEN = re.compile(rb"\]\([^()]*+\)|\]\[[^][]*+\]|<[^<>]*+>")  # these may stand inside a word of a title
_HEADING = re.compile(rb"^[ \t>]*+#.*", re.MULTILINE)
# What slugs add to a title: a number for a repeat, or a word for an empty one.
_ADDED = re.compile(r"\A(?:user-content-|section\b)|[-_][0-9]+\Z")


def may_reshape(page: str, old: bytes, new: bytes) -> bool:
    shaping_line = re.compile(format_by_name(page).shaping_line, re.MULTILINE)
    before, after = _edited_blocks(old, new)
    return shaping_line.findall(before) != shaping_line.findall(after)


def letters_at_risk(old: bytes, new: bytes) -> bytes | None:
    """The letters and digits of the text whose anchors an edit may have dropped. None if it may have dropped any."""
    before, after = _edited_blocks(old, new)
    if _MAY_SPELL_ANYTHING.search(before):
        return None
    if _OPENS_OR_CLOSES.search(before) or _OPENS_OR_CLOSES.search(after):
        before = old
        if _MAY_SPELL_ANYTHING.search(b"\n".join(_HEADING.findall(old))):
            return None
    return (before + _UNSEEN.sub(b"", before)).translate(None, _NOT_ALPHANUMERIC).lower()


def may_spell(letters: bytes | None, fragment: str) -> bool:
    words = re.findall("[a-z0-9]+", _ADDED.sub("", fragment.lower()))
    return letters is None or all(word.encode() in letters for word in words)


def _edited_blocks(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """From the blank line before the first difference to the one after the last: a heading may span lines."""
    shorter = min(len(old), len(new))
    same_start = bisect_left(range(1, shorter + 1), True, key=lambda size: old[:size] != new[:size])
    same_end = bisect_left(range(1, shorter - same_start + 1), True, key=lambda size: old[-size:] != new[-size:])
    start = max(old.rfind(b"\n\n", 0, same_start), 0)

    def edited(text: bytes) -> bytes:
        end = text.find(b"\n\n", len(text) - same_end)
        return text[start:end] if end >= 0 else text[start:]

    return edited(old), edited(new)
