"""A value of a settings file, whatever language that is in."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader

TEXT, SCALAR, LIST, MAP, CALL, COMPUTED, ABSENT = "text", "scalar", "list", "map", "call", "computed", "absent"
CALLS = "()"  # the key of a script's method calls, such as `config.addPlugin(x)`
SPREAD = "..."  # the key of a map's entries that come from somewhere else


class Value(NamedTuple):
    kind: str
    text: str = ""  # of a text; `true`, `false`, `null` or a number; the name of what is called
    children: Sequence["Value"] = ()  # items, entries or arguments; for a computed value, the literals in it
    key: str = ""  # in its map
    start: int = (
        0  # the bytes of a text, if it is written just as it reads; of a list or a map, just inside its bracket
    )
    end: int = 0
    whole: Sequence[int] = (0, 0)  # where its list or map has it, with its key. Not in TOML

    @staticmethod
    def restore(stored: Any) -> "Value":
        kind, text, children, key, start, end, whole = stored
        return Value(kind, text, [*map(Value.restore, children)], key, start, end, tuple(whole))

    def at(self, *keys: str) -> "Value":
        """The value under a chain of keys. Below a computed value, everything is computed."""
        value = self
        for key in keys:
            value = value._entry(key)
        return value

    def _entry(self, key: str) -> "Value":
        if self.kind in (CALL, COMPUTED):
            return UNKNOWN
        entries = self.entries()
        if found := [entry for entry in entries if entry.key == key]:
            return found[-1]
        return UNKNOWN if any(entry.key == SPREAD for entry in entries) else NOTHING

    def entries(self) -> Sequence["Value"]:
        return self.children if self.kind == MAP else ()

    def items(self) -> Sequence["Value"]:
        """A list's items; a lone text counts as a list of one."""
        if self.kind == TEXT:
            return [self]
        return self.children if self.kind == LIST else ()

    def texts(self) -> list[str]:
        return [item.text for item in self.items() if item.kind == TEXT]

    def walk(self) -> Iterator["Value"]:
        """This value and every value inside it."""
        pending = [self]
        while pending:
            value = pending.pop()
            yield value
            pending += reversed(value.children)

    def text_or(self, default: str) -> str:
        return self.text if self.kind == TEXT else default

    def known_text(self, default: str) -> str | None:
        """The text, or the default if the setting is left out. None if it is computed."""
        return None if self.is_computed else self.text_or(default)

    def is_on(self, default: bool = False) -> bool:
        if self.kind == SCALAR and self.text in ("true", "false"):
            return self.text == "true"
        return default

    @property
    def is_set(self) -> bool:
        return self.kind != ABSENT and not (self.kind == SCALAR and self.text == "null")

    @property
    def is_computed(self) -> bool:
        return self.kind in (CALL, COMPUTED)

    @property
    def has_span(self) -> bool:
        return self.start < self.end

    def unwrapped(self) -> "Value":
        """What `defineConfig({...})` and its like are given."""
        value = self
        while value.kind == CALL and value.children:
            value = next((given for given in value.children if given.kind in (MAP, CALL)), UNKNOWN)
        return value


NOTHING, UNKNOWN = Value(ABSENT), Value(COMPUTED)


def merged(maps: Iterable[Value]) -> Value:
    """Each map laid over those before it, at every depth."""
    entries: dict[str, Value] = {}
    for entry in (entry for one in maps for entry in one.entries()):
        earlier = entries.get(entry.key, NOTHING)
        entries[entry.key] = (
            merged([earlier, entry])._replace(key=entry.key) if earlier.kind == entry.kind == MAP else entry
        )
    return Value(MAP, children=list(entries.values()))


def text_value(text: str, data: bytes, start: int, end: int) -> Value:
    """A text that stands between two offsets, perhaps in quotes."""
    written = text.encode(errors="replace")
    for quotes in (0, 1):
        if data[start + quotes : end - quotes] == written:
            return Value(TEXT, text, start=start + quotes, end=end - quotes)
    return Value(TEXT, text)


class Literals(NamedTuple):
    root: Value  # for code, a map of what it exports or assigns
    imports: Sequence[str] = ()  # the modules that code imports
    problem: str = ""  # completes "the file ...", if it can't be parsed

    @staticmethod
    def restore(stored: Any) -> "Literals":
        root, imports, problem = stored
        return Literals(Value.restore(root), imports, problem)


def _reader(language: str) -> Reader[Literals]:
    return Reader("literals", "ascribe_hooks.formats.literals.languages:read_literals", Literals.restore, language)


SCRIPT_SUFFIXES = (".js", ".ts", ".mjs", ".mts", ".cjs", ".cts")
_READERS = {
    ".yml": _reader("yaml"),
    ".yaml": _reader("yaml"),
    ".toml": _reader("toml"),
    ".json": _reader("json"),
    ".py": _reader("python"),
    ".txt": _reader("pairs"),
    **{suffix: _reader("typescript" if suffix.endswith("ts") else "javascript") for suffix in SCRIPT_SUFFIXES},
}
_REDIRECT_LINES = _reader("redirects")


def reader_for(path: str) -> Reader[Literals]:
    if paths.name(path) == "_redirects":
        return _REDIRECT_LINES
    return _READERS.get(paths.suffix(path), _READERS[".yml"])
