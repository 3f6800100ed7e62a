"""A file's bytes as text and lines, within the size limit."""

import re
from collections.abc import Callable
from typing import TypeVar

from ascribe_hooks.model.errors import Unreadable

T = TypeVar("T")

MAX_BYTES = 8 * 1024 * 1024
TOO_LARGE = "is over the limit of 8 MiB"
BOM = b"\xef\xbb\xbf"
_SNIFFED_BYTES = 8000  # as many as git looks at

# GitHub and the site generators allow trailing blanks, `...` as the end, and TOML between `+++` lines.
_FRONTMATTER = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:---[ \t]*\r?\n(?P<yaml>.*?)^(?:---|\.\.\.)|\+\+\+[ \t]*\r?\n.*?^\+\+\+)[ \t]*(?:\r?\n|\Z)",
    re.DOTALL | re.MULTILINE,
)


def decode(data: bytes) -> str:
    """The text, without its BOM."""
    if len(data) > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise Unreadable("is UTF-16, not UTF-8") from None
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"is not UTF-8 (byte 0x{data[error.start]:02x} on line {line})") from None


def parsed(data: bytes, parse: Callable[[bytes], T], otherwise: Callable[[str], T]) -> T:
    """`parse` gets UTF-8 with no lone CR. For any other file, `otherwise` gets why it is unreadable."""
    try:
        decode(data)
        return parse(with_line_feeds(data))
    except Unreadable as error:
        return otherwise(str(error))
    except BaseException as error:
        # The class of a panic in Rust can't be imported, and isn't an Exception.
        if type(error).__name__ != "PanicException":
            raise
        return otherwise(f"made the Markdown parser fail ({error})")


def is_text(data: bytes) -> bool:
    return b"\0" not in data[:_SNIFFED_BYTES]


def is_readable_text(data: bytes) -> bool:
    return len(data) <= MAX_BYTES and is_text(data)


def split_lines(text: str) -> list[str]:
    """Lines as an editor counts them; `str.splitlines` also breaks at form feeds and the like."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def with_line_feeds(data: bytes) -> bytes:
    """Turn each lone CR into LF. Offsets stay as they are."""
    return re.sub(rb"\r(?!\n)", b"\n", data) if b"\r" in data else data


def page_parts(data: bytes) -> tuple[tuple[int, int] | None, int]:
    """The span of a page's YAML frontmatter, if any, and where its Markdown starts."""
    if block := _FRONTMATTER.match(data):
        return (block.span("yaml") if block["yaml"] is not None else None), block.end()
    return None, len(BOM) if data.startswith(BOM) else 0


class Locator:
    """Turns byte offsets into lines and columns. Asked in rising order, it reads the data once."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._rewind()

    def _rewind(self) -> None:
        self._offset = len(BOM) if self._data.startswith(BOM) else 0
        self._line = self._column = 1

    def at(self, offset: int) -> tuple[int, int]:
        if offset < self._offset:
            self._rewind()
        data, start = self._data, self._offset
        if breaks := data.count(b"\n", start, offset):
            self._line += breaks
            self._column, start = 1, data.rfind(b"\n", start, offset) + 1
        self._column += len(data[start:offset].decode(errors="ignore"))
        self._offset = max(offset, self._offset)
        return self._line, self._column

    def line(self, offset: int) -> int:
        return self.at(offset)[0]
