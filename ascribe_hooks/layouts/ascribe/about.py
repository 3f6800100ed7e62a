"""The grammar of a memo's `about`."""

import re
from typing import NamedTuple

from ascribe_hooks.text.destinations import percent_decode, percent_encode

PREFIXES = ("phrase", "feature", "widget", "dimension", "note", "term")

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


class BadAbout(Exception):
    pass


class About(NamedTuple):
    prefix: str = ""  # empty for a page
    name: str = ""  # an entry's name, or a heading's id
    page: str = ""  # from the content root


def parse_about(text: str) -> About:
    prefix, colon, name = text.partition(":")
    if colon and prefix in PREFIXES:
        if name.startswith("{") and name.endswith("}"):
            name = name[1:-1]
        if not name or _SPACE_OR_CONTROL.search(name) or "{" in name or "}" in name:
            raise BadAbout(f"`{prefix}:` needs a name with no space or brace in it")
        return About(prefix, name)
    path, mark, heading = text.partition("#")
    if mark and (not heading or _SPACE_OR_CONTROL.search(heading)):
        raise BadAbout("`#` needs a heading's id after it, with no space")
    if not path:
        raise BadAbout("it needs a page before the `#`")
    segments = [percent_decode(segment) for segment in path.removeprefix("./").split("/")]
    if any(segment in ("", ".", "..") or "/" in segment or _CONTROL.search(segment) for segment in segments):
        raise BadAbout("it must be a path from the content root: no URL, leading `/`, `..` or empty segment")
    return About(name=heading, page="/".join(segments))


def is_about(text: str) -> bool:
    try:
        parse_about(text)
    except BadAbout:
        return False
    return True


def spell_page(page: str, like: str) -> str:
    """The path part of an `about`, in the manner of the old value."""
    written = percent_encode(page, "[%# ]" if "%20" in like else r"[%#]|\A ")
    reads_as_entry = ":" in written and written.partition(":")[0] in PREFIXES
    needed_before = ":" in like and like.removeprefix("./").partition(":")[0] in PREFIXES
    return f"./{written}" if reads_as_entry or (like.startswith("./") and not needed_before) else written


def spell_entry(prefix: str, name: str, like: str) -> str:
    return f"{prefix}:{{{name}}}" if like.endswith("}") else f"{prefix}:{name}"
