"""Rules about `extensions/EXT.md`, the register of a MEM's extensions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.formats.fields import read_fields
from ascribe_hooks.formats.markdown.prose import Block
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths

_REGISTER = "extensions/EXT.md"
_REQUIRED = ("path", "status", "version", "triggers", "summary", "external actions", "default mode")
_EXECUTABLE = "executable content"  # older entries lack it, so only one with a script needs it
_SCRIPT = r"(?i)\.(?:py|[cm]?js|ts|sh|bash|zsh|ps1|bat|cmd|rb|pl|php|lua|exe)\Z"
_STATUSES = ("active", "disabled", "declined")


class Entry(NamedTuple):
    id: str
    line: int
    fields: dict[str, tuple[int, str]]  # each with its line

    def value(self, field: str) -> str:
        return self.fields.get(field, (0, ""))[1]

    @property
    def status(self) -> str:
        return next(iter(re.findall(r"\w+", self.value("status").lower())), "")


def _field_name(written: str) -> str:
    name = " ".join(re.findall(r"[a-z]+", written.lower()))
    return "summary" if name == "description" else name


def _bullet(block: Block) -> tuple[str, str]:
    name, colon, value = block.text.partition(":")
    return (_field_name(name), value.strip(" `")) if colon and block.kind == "item" else ("", "")


def _entries(mem: Mem) -> list[Entry]:
    if not mem.snapshot.is_file(mem.at(_REGISTER)):
        return []
    entries: dict[str, Entry] = {}
    heading, previous, header, columns = None, None, "", list[str]()

    def add(name: str, line: int, field: str, value: tuple[int, str]) -> None:
        if field in (*_REQUIRED, _EXECUTABLE):
            name = name.strip(" `")
            entries.setdefault(name, Entry(name, line, {})).fields.setdefault(field, value)

    for block in mem.state.file(mem.at(_REGISTER)).facts(PROSE).blocks:
        if block.kind == "heading" and block.level <= 3:
            heading = block if block.level == 3 else None
        elif block.kind == "row":
            cells = [cell.strip(" `") for cell in block.text.split("\t")]
            # A header is two lines above its first row; a gap any wider starts another table.
            if (
                previous is None
                or previous.kind != "row"
                or (block.line - previous.line > 1 and previous.text != header)
            ):
                columns, header = [*map(_field_name, cells)], block.text
            elif "id" in columns and re.search(r"\w", name := cells[columns.index("id")]):
                for field, cell in zip(columns, cells, strict=False):
                    if cell:
                        add(name, block.line, field, (block.line, cell))
        elif heading:
            field, value = _bullet(block)
            add(heading.text, heading.line, field, (block.line, value))
        previous = block
    return list(entries.values())


def is_an_extensions_option(mem: Mem, option: str) -> bool:
    ids = {name for entry in _entries(mem) for name in (entry.id, entry.id.removeprefix("mem-"))}
    openings = tuple(f"extensions_{name.lower()}_".replace("-", "_") for name in ids)
    return f"{option}_".replace("-", "_").startswith(openings)


def _undeclared_script(mem: Mem, entry: Entry) -> str | None:
    if not re.match(r"(?i)\W*(?:\Z|(?:no|none|false)\b)", entry.value(_EXECUTABLE)):
        return None
    folder = mem.at(f"extensions/{entry.id}")
    if (index := _own_index(mem, entry)) and paths.parent(index).startswith(mem.at("extensions/")):
        folder = paths.parent(index)
    own = (path for path in mem.snapshot.under(folder) if not paths.within(path, f"{folder}/custom"))
    return next((path for path in own if re.search(_SCRIPT, path)), None)


def _own_index(mem: Mem, entry: Entry) -> str | None:
    """The file that the entry's `path` names."""
    place = paths.join(mem.root, entry.value("path")) if entry.value("path") else None
    options = (mem.snapshot.locate(option) or "" for option in (place, f"{place}/index.md") if place and option)
    return next(filter(mem.snapshot.is_file, options), None)


def _is_missing(mem: Mem, entry: Entry) -> bool:
    return not _own_index(mem, entry) and not mem.state.is_ignored(paths.join(mem.root, entry.value("path")) or "")


@rule("mem-extension", "error")
def mem_extension(mem: Mem, context: Context) -> Iterator[Problem]:
    """An entry in `EXT.md` lacks a field, has an unknown status, or is active and its `path` is missing.

    The fields are `path`, `status` (active, disabled or declined), `version`, `triggers`, `summary`,
    `external actions` and `default mode`. An extension that has a script declares `executable content` too.
    A declined entry needs only its status.
    """
    register = mem.at(_REGISTER)
    for entry in _entries(mem):
        if entry.status == "declined":
            continue
        if missing := [field for field in _REQUIRED if field not in entry.fields]:
            yield Problem(register, entry.line, f"`{entry.id}` lacks: {', '.join(missing)}", f"{entry.id} fields")
        if script := _undeclared_script(mem, entry):
            message = f"`{entry.id}` has the script {script}, and doesn't declare `{_EXECUTABLE}`"
            yield Problem(register, entry.line, message, f"{entry.id} script", f"write `- **{_EXECUTABLE}**: yes`")
        if "status" in entry.fields and entry.status not in _STATUSES:
            message = f"the status of `{entry.id}` must be one of: {', '.join(_STATUSES)}"
            yield Problem(register, entry.fields["status"][0], message)
        elif entry.status == "active" and "path" in entry.fields and _is_missing(mem, entry):
            message = f"`{entry.id}` is active, and its path `{entry.value('path')}` doesn't exist"
            yield Problem(register, entry.fields["path"][0], message)


def _version(written: str) -> str:
    return next(iter(written.replace("`", " ").replace('"', " ").split()), "").removeprefix("v")


@rule("mem-extension-version", "warning")
def mem_extension_version(mem: Mem, context: Context) -> Iterator[Problem]:
    """An entry's version differs from the one in the extension's own `index.md`, or that has none.

    The extension's `index.md` is the authority.
    """
    for entry in _entries(mem):
        if entry.status == "declined" or "version" not in entry.fields or not (index := _own_index(mem, entry)):
            continue
        file, (line, listed) = mem.state.file(index), entry.fields["version"]
        stated = [value for field, value in map(_bullet, file.facts(PROSE).blocks) if field == "version"]
        stated += [field.value for key, field in (read_fields(file.data) or {}).items() if key == "version"]
        if not stated:
            yield Problem(mem.at(_REGISTER), line, f"{index} states no version for `{entry.id}`", entry.id)
        elif _version(stated[0]) != _version(listed):
            message = f"`{entry.id}` is listed as {listed}, and {index} says {stated[0]}"
            yield Problem(mem.at(_REGISTER), line, message, entry.id)
