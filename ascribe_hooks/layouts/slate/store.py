"""Slate's SQLite store as a snapshot. It is only ever read."""

import os
from collections.abc import Iterable, Mapping

from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.findings import Finding
from ascribe_hooks.repo.snapshot import MemorySnapshot


class Store(MemorySnapshot):
    """Each page is the file `<key>.md`."""

    def __init__(self, pages: Mapping[str, bytes], canvases: set[int] | None, page_limit: int | None) -> None:
        super().__init__({f"{key}.md": content for key, content in pages.items()})
        self.canvases = canvases  # None if the store has no such table
        self.page_limit = page_limit  # None unless Slate's own settings give one


def state_of_store(workspace: Workspace, name: str) -> State:
    return workspace.state_apart(read_store(name), "slate")


def as_shown(state: State, findings: Iterable[Finding]) -> list[Finding]:
    """In a store, a finding's path is its page's key."""
    return [
        found._replace(problem=found.problem._replace(path=owner_of(state, found.path).shown_path(found.path)))
        for found in findings
    ]


def read_store(name: str) -> Store:
    import contextlib
    import sqlite3
    from pathlib import Path

    if not os.path.isfile(name):
        raise CannotRun(f"{name}: there is no such Slate store")
    path = Path(name).resolve()
    # With no journal, Slate doesn't have it open; a plain read-only open would then leave -wal and -shm files behind.
    in_use = any(os.path.exists(f"{path}-{journal}") for journal in ("wal", "journal"))
    try:
        with contextlib.closing(
            sqlite3.connect(f"{path.as_uri()}?{'mode=ro' if in_use else 'immutable=1'}", uri=True)
        ) as store:
            store.text_factory = bytes
            store.execute("begin")
            rows = store.execute(
                "select cast(path as text), cast(content as text) from memory where path <> ''"
            ).fetchall()
            has_canvases = store.execute("select 1 from sqlite_master where name = 'canvas'").fetchone()
            canvases = {number for (number,) in store.execute("select id from canvas")} if has_canvases else None
    except sqlite3.Error as error:
        raise CannotRun(f"{name} can't be read as a Slate store: {error}") from None
    pages = {key.decode(errors="replace").replace("\0", ""): content or b"" for key, content in rows}
    return Store(pages, canvases, _page_limit(os.path.join(os.path.dirname(name), "config.yaml")))


def _page_limit(settings_file: str) -> int | None:
    if not os.path.isfile(settings_file):
        return None
    import yaml

    try:
        with open(settings_file, "rb") as file:
            settings = yaml.safe_load(file) or {}  # as Slate reads it, so `8_000` is a number
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise CannotRun(f"{settings_file} can't be read as Slate's settings: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict):
        raise CannotRun(f"{settings_file}: Slate's settings must be `key: value` lines")
    limit = settings.get("page_limit")
    if limit is None or (type(limit) is int and limit > 0):
        return limit
    raise CannotRun(f"{settings_file}: `page_limit` must be a whole number above 0")
