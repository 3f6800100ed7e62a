"""A `.memo/` folder as a collection. Its memos are regenerated, so they hold no references to rewrite."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Link
from ascribe_hooks.layouts.markdown.knowledge import KnowledgeBase
from ascribe_hooks.layouts.memo_index.claims import CLAIMS, Claim, Claims, Verdict, plain, verdict
from ascribe_hooks.model.references import Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.source import MAX_BYTES

_FOLDER, _ENDING = ".memo", ".memo.md"


def has_hash(data: bytes, sha256: str) -> bool:
    """Whether these are the hashed bytes, with whichever line ends git checked out."""
    line_feeds = data.replace(b"\r\n", b"\n")
    return any(
        hashlib.sha256(form).hexdigest() == sha256 for form in (data, line_feeds, line_feeds.replace(b"\n", b"\r\n"))
    )


class MemoIndex(KnowledgeBase):
    layout = "memo-index"

    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        return {
            folder for folder in map(paths.parent, snapshot.containing(f"/{_FOLDER}/")) if paths.name(folder) == _FOLDER
        }

    @cached_property
    def folder(self) -> str:
        """A setting may give the root as `.memo` itself or as its parent."""
        return self.at(_FOLDER) if self.at(_FOLDER) in self.snapshot.folders else self.root

    def claim(self, path: str) -> int | None:
        # Declared on the parent, it wins over the one that is recognised on the folder itself.
        return len(self.folder) + (self.folder != self.root) if paths.within(path, self.folder) else None

    def folders(self) -> Iterable[str]:
        return [self.folder]

    def is_page(self, path: str) -> bool:
        return path.endswith(_ENDING) and paths.parent(path) == self.folder

    def prepare(self, pages: Sequence[str]) -> None:
        self.state.prepare(CLAIMS, pages)

    def references(self, file: File) -> Sequence[Reference]:
        return ()

    def unreadable(self, file: File) -> str:
        return ""  # claims-invalid says so

    def memo(self, path: str) -> Claims:
        return self.state.file(path).facts(CLAIMS)

    @cached_property
    def source_root(self) -> str:
        if self.setting.source_root is not None:
            return self.setting.source_root
        self.prepare(self.pages)
        home = paths.parent(self.folder)
        sources = {source for path in self.pages if (source := paths.join("", self.memo(path).source))}
        if all(paths.child(home, source) in self.snapshot for source in sources):
            return home
        counts = Counter(
            path.removesuffix(source).removesuffix("/")
            for source in sources
            for path in self.snapshot.by_name.get(paths.name(source), ())
            if f"/{path}".endswith(f"/{source}")
        )
        best = [folder for folder, count in counts.items() if count == max(counts.values())]
        return best[0] if len(best) == 1 and 2 * counts[best[0]] > len(sources) else home

    def source_of(self, path: str) -> str | None:
        """Where a memo's source should be; None if that can't be verified."""
        source = self.memo(path).source
        is_absolute = source.startswith("/") or source[1:2] == ":"
        wanted = None if is_absolute or not source else paths.join(self.source_root, source)
        place = self.snapshot.locate(wanted) if wanted else None
        return None if place is None or (place not in self.snapshot and self.is_ignored(place)) else place

    def generated_links(self, path: str) -> Sequence[Link]:
        if not (source := self.source_of(path)):
            return ()
        memo, status = self.memo(path), Status.FOUND if source in self.snapshot else Status.NO_FILE
        return [Link(Reference("source", memo.source, memo.source_line, 1, 0, 0), Resolution(status, Target(source)))]

    def source_bytes(self, path: str) -> bytes | None:
        source = self.source_of(path)
        data = self.snapshot.read_or_empty(source) if source and self.snapshot.is_file(source) else None
        return data if data is not None and len(data) <= MAX_BYTES else None

    def is_stale(self, path: str) -> bool:
        data, sha256 = self.source_bytes(path), self.memo(path).sha256
        return data is not None and bool(sha256) and not has_hash(data, sha256)

    def verdicts(self, path: str) -> list[tuple[Claim, Verdict]]:
        if (data := self.source_bytes(path)) is None:
            return []
        lines = [plain(line) for line in data.decode(errors="replace").splitlines()]
        return [(claim, verdict(claim, lines)) for claim in self.memo(path).claims if claim.snippet is not None]

    def affected(self, change: Change) -> Iterable[str]:
        if len({getattr(state.counterpart(self), "source_root", None) for state in (change.before, change.after)}) > 1:
            return self.pages
        self.prepare(self.pages)
        return [path for path in self.pages if self.source_of(path) in change.paths]
