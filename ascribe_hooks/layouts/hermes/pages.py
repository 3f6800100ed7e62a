"""Hermes memory as a collection: its page types and its index."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import counterpart_in
from ascribe_hooks.core.references import links_of
from ascribe_hooks.core.ways import Way
from ascribe_hooks.formats.fields import Field, read_fields
from ascribe_hooks.layouts.knowledge import KnowledgeBase
from ascribe_hooks.model.references import Link
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.syntaxes.links import Links

TYPES = ("people", "projects", "patterns", "concepts", "goals", "attention")
PRIORITIES = "attention/current_priorities.md"
IDENTITY = re.compile(r"[a-z0-9_]+:\S.*")

_LINK_OPENS_LINE = re.compile(
    rb"(?:\A|\n)(?P<indent>[ \t]*+)(?P<bullet>(?:[-*+|>]|[0-9]+[.)])[ \t]++)?[*_]*+\[[^\]]*+\]\(\s*+<?\Z"
)


def _restore_fields(stored: Any) -> Mapping[str, Field] | None:
    return None if stored is None else {key: Field(*field) for key, field in stored.items()}


FIELDS = Reader("fields", "ascribe_hooks.formats.fields:read_fields", _restore_fields)


class Hermes(KnowledgeBase):
    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        for index in snapshot.named("index.md"):
            root = paths.parent(index)
            if any(paths.child(root, folder) in snapshot.folders for folder in ("people", "attention")):
                kind = (read_fields(snapshot.read_or_empty(index)) or {}).get("type")
                if kind and kind.value == "index":
                    yield root

    def claim(self, path: str) -> int | None:
        # Whatever the assistant keeps under its root is its own, even an index.md beside a log.md.
        depth = super().claim(path)
        return len(paths.parent(path)) if depth is not None and self.type_of(path) else depth

    def checks(self, path: str) -> bool:
        return not paths.has_dot_name(self.inner(path))

    @property
    def index(self) -> str:
        return self.at("index.md")

    def is_bookkeeping(self, path: str) -> bool:
        inner = self.inner(path)
        return inner in ("index.md", "log.md", "schema.md", "README.md") or (
            inner.startswith("projects/") and paths.name(inner) in ("log.md", "log.archive.md")
        )

    def type_of(self, path: str) -> str:
        folder, slash, _ = self.inner(path).partition("/")
        return folder if slash and folder in TYPES and not self.is_bookkeeping(path) else ""

    def fields(self, path: str) -> Mapping[str, Field]:
        return self.state.file(path).facts(FIELDS) or {}

    @cached_property
    def identities(self) -> dict[str, dict[str, int]]:
        """For each identity, the pages that have it, with its line."""
        typed = [path for path in self.pages if self.type_of(path)]
        self.state.prepare(FIELDS, typed)
        holders: dict[str, dict[str, int]] = defaultdict(dict)
        for path in typed:
            for field in filter(None, map(self.fields(path).get, ("identities", "source_key"))):
                for line, identity in field.items or [(field.line, field.value)]:
                    if identity not in ("", "null", "~"):
                        holders[identity].setdefault(path, line)
        return dict(holders)

    def successor_of(self, change: Change, path: str) -> str | None:
        """When a person's page was folded into another, the one page that now has all of its identities."""
        after = counterpart_in(change.after, self)
        if self.type_of(path) != "people" or not isinstance(after, Hermes):
            return None
        own = [identity for identity, holders in self.identities.items() if path in holders]
        holders_now = [set(after.identities.get(identity, ())) for identity in own if IDENTITY.fullmatch(identity)]
        heirs = set.intersection(*holders_now) if holders_now else set()
        return heirs.pop() if len(heirs) == 1 else None

    @cached_property
    def entries(self) -> list[tuple[Link, bool]]:
        """The index's links that come first on their line, and whether that line only continues an entry."""
        if not self.snapshot.is_file(self.index):
            return []
        data, found = self.state.file(self.index).data, []
        for link in links_of(self, self.index):
            start = link.reference.start
            if opening := _LINK_OPENS_LINE.search(data, max(0, start - 1000), start):
                found.append((link, bool(opening["indent"]) and not opening["bullet"]))
        return found

    @cached_property
    def listed(self) -> set[str]:
        return {link.resolution.target.path for link, _ in self.entries}

    def unindexed(self) -> Iterator[tuple[str, str]]:
        if self.snapshot.is_file(self.index) and not self.unreadable(self.state.file(self.index)):
            yield from (
                (path, self.index) for path in self.pages if path not in self.listed and not self.is_bookkeeping(path)
            )


class HermesLinks(Links):
    collection: Hermes

    def ways(self, path: str, name: str) -> Sequence[Way]:
        ways = super().ways(path, name)
        if path == self.collection.index and name.startswith("/"):
            return [*ways, self.way("memory", self.collection.root, "/")]  # hermes-index reports these; once is enough
        return ways
