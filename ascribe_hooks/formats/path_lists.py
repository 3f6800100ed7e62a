"""The paths that `CODEOWNERS`, a workflow's triggers and a `package.json` list."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.literals.value import Value, reader_for
from ascribe_hooks.formats.markdown.places import Place, references_found
from ascribe_hooks.model.references import Reference

KIND = "listed-path"
# A line that opens with `[` or `^[` is the title of one of GitLab's sections.
_OWNED = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?+[ \t]*+(?![#\[^])((?:\\.|[^\s\\])++)")


def read_listed(data: bytes, list_name: str) -> list[Reference]:
    return references_found(data, _PLACES[list_name])


def _owned(data: bytes) -> Iterator[Place]:
    return (_place(data, *line.span(1)) for line in _OWNED.finditer(data))


def _watched(data: bytes) -> Iterator[Place]:
    if b"paths" in data:
        for event in reader_for("workflow.yml").parse(data).root.at("on").entries():
            for key in ("paths", "paths-ignore"):
                yield from _written(data, event.at(key))


def _own_folder(data: bytes) -> Iterator[Place]:
    if b'"directory"' in data:
        yield from _written(data, reader_for("package.json").parse(data).root.at("repository", "directory"))


def _written(data: bytes, value: Value) -> Iterator[Place]:
    return (_place(data, item.start, item.end) for item in value.items() if item.has_span)


def _place(data: bytes, start: int, end: int) -> Place:
    is_negated = data.startswith(b"!", start)
    return Place(start + is_negated, end, KIND, "negated" if is_negated else "")


_PLACES = {"owners": _owned, "workflow": _watched, "package": _own_folder}
