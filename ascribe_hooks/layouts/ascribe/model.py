"""The parts of `ascribe.toml` that decide what a memo can be about."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ascribe_hooks.core.settings import RuleSetting, rule_setting
from ascribe_hooks.formats.toml_tables import Table
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot

MODEL_FILE = "ascribe.toml"
_BUILT_IN_NOTES = ("note", "tip", "important", "warning", "caution")
_TUNABLE_CHECKS = {"memo-outdated": (), "memo-long": ("limit",)}


class Model(NamedTuple):
    content_root: str | None  # None when it lies outside the repository
    files: Sequence[str] = ()  # the model, and those it takes from
    complete: bool = True  # False when one of those lies outside the repository
    entries: Mapping[str, Any] = {}  # by `prefix:name`
    phrases: Mapping[str, str] = {}
    glossary: Sequence[str] = ()
    widgets: str = "{}"  # as JSON: what the page parser needs to know of each
    checks: Mapping[str, RuleSetting] = {}


def load_model(snapshot: Snapshot, root: str) -> Model:
    path = paths.child(root, MODEL_FILE)
    files = [path, snapshot.locate(path) or path]
    model = Table.parse(path, snapshot.read_or_empty(files[1]))
    complete = _merge_taken(snapshot, root, model, files)

    project = model.table("project")
    content_root = project.get("content-root", str, "docs")
    if content_root.startswith("/"):
        raise project.error("content-root", "must be a relative path")
    folder = paths.join(root, content_root)
    phrases = _phrases(model)
    return Model(
        None if folder is None or snapshot.is_submodule(folder) else snapshot.locate(folder),
        files,
        complete,
        _entries(model),
        phrases,
        model.table("glossary").strings("pages"),
        _widgets(model.table("widgets")),
        _checks(model.table("checks")),
    )


def _merge_taken(snapshot: Snapshot, root: str, model: Table, files: list[str]) -> bool:
    """Apply `[from]`. False if a model that it names can't be seen from here."""
    sources, complete = model.table("from"), True
    for name in sources.values:
        taken = sources.table(name).strings("take")
        wanted = None if name.startswith("/") else paths.join(root, name)
        if wanted is None or (path := snapshot.locate(wanted)) is None:
            complete = False
            continue
        if not snapshot.is_file(path):
            raise sources.error(f'"{name}"', f"names {path}, which doesn't exist")
        files += [wanted, path]
        other = Table.parse(path, snapshot.read_or_empty(path))
        for dotted in taken:
            keys = dotted.split(".")
            if keys[0] in ("spec", "project", "from"):
                raise sources.table(name).error("take", f"can't take `{dotted}`")
            value: Any = other.values
            for key in keys:
                value = value.get(key) if isinstance(value, dict) else None
            if value is None:
                raise sources.table(name).error("take", f"names `{dotted}`, which {path} doesn't have")
            for key in reversed(keys):
                value = {key: value}
            _merge(model.values, value)
    return complete


def _merge(own: dict[str, Any], taken: dict[str, Any]) -> None:
    for key, value in taken.items():
        if isinstance(own.setdefault(key, value), dict) and isinstance(value, dict) and own[key] is not value:
            _merge(own[key], value)


def _phrases(model: Table) -> dict[str, str]:
    table, phrases = model.table("phrases"), {}
    for key, value in table.values.items():
        if isinstance(value, dict):
            line = table.table(key).get("line", str, "")
            live = model.table("releases").table(line).strings("live")
            phrases[key] = max(live, key=lambda version: [*map(int, re.findall("[0-9]{1,18}", version))], default="")
        else:
            phrases[key] = table.get(key, str, "")
    return phrases


def _entries(model: Table) -> dict[str, Any]:
    entries: dict[str, Any] = {f"note:{name}": None for name in _BUILT_IN_NOTES}
    entries |= {f"phrase:{key}": value for key, value in model.table("phrases").values.items()}
    for prefix in ("feature", "widget", "dimension", "note"):
        table = model.table(f"{prefix}s")
        entries |= {f"{prefix}:{key}": table.table(key).values for key in table.values}
    dimensions = model.table("dimensions")
    declared = {value for key in dimensions.values for value in dimensions.table(key).strings("values")}
    if any(line not in declared for line in model.table("releases").values):
        entries.setdefault("dimension:release", None)
    return entries


def _widgets(table: Table) -> str:
    traits = {}
    for name in table.values:
        widget = table.table(name)
        traits[name] = {
            "groupable": widget.get("groupable", bool, False),
            "text": widget.get("primary", str, "") in ("text", "text?"),
            "heading": widget.values.get("binding") in ("heading", "heading-or-block"),
            "title": widget.values.get("title", "none") not in ("none", False),
        }
    return json.dumps(traits, sort_keys=True)


def _checks(table: Table) -> dict[str, RuleSetting]:
    for name in ("memo-invalid", "memo-detached"):
        if name in table.values:
            raise table.error(name, "can't be set: Ascribe fixes its level")
    return {
        name: rule_setting(table, name, options, strict=False)
        for name, options in _TUNABLE_CHECKS.items()
        if name in table.values
    }
