"""A `.memo/` folder as a collection. Its memos are regenerated, so their references are never rewritten."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import counterpart_in
from ascribe_hooks.core.syntax import Role, Search, Syntax
from ascribe_hooks.layouts.knowledge import KnowledgeBase
from ascribe_hooks.layouts.memo_index.claims import CLAIMS, Claim, Claims, Verdict, plain, verdict
from ascribe_hooks.model.references import UNVERIFIABLE, Reference, Resolution, Status, Target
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

    def checks(self, path: str) -> bool:
        return path.endswith(_ENDING) and paths.parent(path) == self.folder

    def unreadable(self, file: File) -> str:
        return ""  # claims-invalid says so

    def memo(self, path: str) -> Claims:
        return self.state.file(path).facts(CLAIMS)

    @cached_property
    def source_root(self) -> str:
        if self.setting.source_root is not None:
            return self.setting.source_root
        self.state.prepare(CLAIMS, self.pages)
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
        return None if place is None or (place not in self.snapshot and self.state.is_ignored(place)) else place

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


class MemoSources(Syntax):
    """The `source` in a memo's header."""

    kind = "source"
    role = Role.ABOUT
    is_rewritten = False
    collection: MemoIndex

    def prepare(self, files: Sequence[str]) -> None:
        self.state.prepare(CLAIMS, files)

    def find(self, file: File) -> Sequence[Reference]:
        memo = file.facts(CLAIMS)
        return [Reference(self.kind, memo.source, memo.source_line, 1, 0, 0)] if memo.source else []

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if not (source := self.collection.source_of(path)):
            return UNVERIFIABLE
        return Resolution(Status.FOUND if source in self.snapshot else Status.NO_FILE, Target(source))

    def search(self, change: Change) -> Search:
        """A memo answers to any edit of its source."""
        index = self.collection
        others = (counterpart_in(state, index) for state in (change.before, change.after))
        if any(not isinstance(other, MemoIndex) or other.source_root != index.source_root for other in others):
            return Search(files=index.pages)
        self.prepare(index.pages)
        return Search(files=[path for path in index.pages if index.source_of(path) in change.paths])

    def words_for(self, path: str) -> set[str] | None:
        return set()  # it names nothing inside a page
