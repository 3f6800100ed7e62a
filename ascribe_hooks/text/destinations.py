"""Reading and spelling the destination of a link."""

import re
import unicodedata
from typing import NamedTuple

_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
# Never a page in any layout. Other schemes are kept as facts, since Slate reads `a.py:12` as a key.
WEB = r"(?i:https?:|ftp:|mailto:|tel:|data:|//)"
_WEB = re.compile(WEB)
_ESCAPE = r"\\([!-/:-@\[-`{-~])|&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_PERCENT_RUN = r"(?:%[0-9A-Fa-f]{2})+"
# A # inside a character reference starts no fragment.
_PARTS = r"(?s)((?:&#\w+;|\\[^#?]|\\\Z|[^#?\\])*+)(\\?\?(?:&#\w+;|[^#])*+)?(?:\\?#(.*))?"


class Destination(NamedTuple):
    """The parts of a destination, each still as it was written."""

    path: str
    query: str
    fragment: str | None
    directive: str = ""  # `:~:text=…`, which a browser takes off the fragment

    def __str__(self) -> str:
        return self.path + self.query + ("" if self.fragment is None else f"#{self.fragment}{self.directive}")


def split(written: str) -> Destination:
    if ":~:" in written and ":~:" in written.partition("#")[2]:
        at = written.index(":~:", written.index("#"))
        return split(written[:at])._replace(directive=written[at:])
    if "\\" not in written and "&" not in written and "?" not in written:
        path, mark, fragment = written.partition("#")
        return Destination(path, "", fragment if mark else None)
    parts = re.fullmatch(_PARTS, written)
    assert parts, "the pattern takes any text"
    return Destination(parts[1], parts[2] or "", parts[3])


def is_external(destination: str) -> bool:
    return _EXTERNAL.match(destination) is not None


def is_web(destination: str) -> bool:
    return _WEB.match(destination) is not None


def unescape(written: str) -> str:
    """Undo Markdown's backslash escapes and character references."""
    if "\\" not in written and "&" not in written:
        return written
    from html import unescape as character_of

    return re.sub(_ESCAPE, lambda escape: escape[1] or character_of(escape[0]), written)


def percent_decode(text: str) -> str:
    """A bad escape, or bytes that aren't UTF-8, stay as written."""

    def decoded(run: re.Match[str]) -> str:
        try:
            return bytes.fromhex(run[0].replace("%", "")).decode()
        except UnicodeDecodeError:
            return run[0]

    return re.sub(_PERCENT_RUN, decoded, text) if "%" in text else text


def read(written: str) -> str:
    """What one part of a destination stands for."""
    return percent_decode(unescape(written)) if "%" in written or "\\" in written or "&" in written else written


def percent_encode(text: str, characters: str) -> str:
    """Encode the matches of the pattern `characters`."""
    return re.sub(
        characters, lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogateescape")), text
    )


def spell(name: str, like: str, quoting: str) -> str:
    """Write a path or fragment so that `read` gives it back, in the manner of the destination `like`."""
    unsafe = r"""[\x00-\x1f\x7f\udc80-\udcff%#?<>\\|`"()]|&(?=\w+;)|\{(?=[{%])"""
    if " " not in like and (quoting != "<" or "%20" in like):
        unsafe += "| "
    if quoting in ("'", "="):
        unsafe += "|['=]"
    if re.search("%[89A-Fa-f][0-9A-Fa-f]", like):
        unsafe += r"|[^\x00-\x7f]"
    if "(" in like and re.fullmatch(r"[^()]*(?:\([^()]*\)[^()]*)*", name):
        unsafe = unsafe.replace("()]", "]", 1)
    return percent_encode(name, unsafe)


def as_url(destination: str, like: str) -> str:
    """Encode what would end a URL that stands bare in a sentence or a string, or need a known encoding."""
    return percent_encode(destination, r"[ '\[\]{}^]" if not like.isascii() else r"[ '\[\]{}^]|[^\x00-\x7f]")


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """The form in which names compare when letter case doesn't count."""
    return text.lower() if text.isascii() else nfc(text).casefold()
