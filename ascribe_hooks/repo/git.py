"""Git plumbing: NUL-separated, batched, and deaf to the user's diff, pager and quoting settings."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.process import BlobReader, Running
from ascribe_hooks.repo.process import text_of as text_of

if TYPE_CHECKING:
    from ascribe_hooks.repo.partial import PartialClone

RAW_DIFF = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules=none")
_ALWAYS_FILES = ("MERGE_HEAD", "FETCH_HEAD")  # even where the other refs are in a reftable


def on_disk(root: str, path: str) -> str:
    return os.path.join(root, os.fsdecode(path.encode(errors="surrogateescape")))


def from_disk(name: str) -> str:
    return text_of(os.fsencode(name)).replace(os.sep, "/")


class Git:
    def __init__(self, root: str, own_dir: str, common_dir: str, hash_name: str, shallow: bool, head: str | None):
        self.root, self.own_dir, self.common_dir = root, own_dir, common_dir
        self.hash_name, self.shallow, self.head = hash_name, shallow, head
        self.environment = os.environ | {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}
        if "GIT_DIR" in os.environ:
            # Commands run from the root, where a relative value would mean something else.
            self.environment |= {"GIT_DIR": own_dir, "GIT_WORK_TREE": root}
        self._reader: BlobReader | None = None
        self.skipped: set[str] = set()  # the objects that a partial clone needed, and couldn't fetch
        self.skips_lost = False  # whether one that any other repository has lost is skipped too, or is an error
        # Set by whoever has read the log: the blobs that may be asked for after some of its blobs.
        self.versions_like: Callable[[Sequence[str]], Iterable[str]] = lambda ids: ()

    @staticmethod
    def find() -> "Git | None":
        """The repository round the current folder, if there is one."""
        asked = ("--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format", "--is-shallow-repository")
        try:
            # With no commit yet, git answers the rest and exits 1.
            asking = Running(["rev-parse", *asked, "--quiet", "--verify", "HEAD"], None, os.environ | {"LC_ALL": "C"})
            answers = asking.output(allowed=(0, 1)).removesuffix("\n").split("\n")
        except CannotRun as error:
            if "not a git repository" in str(error) or str(error).startswith("can't run git"):
                return None
            raise
        head = None if answers[-1] in ("true", "false") else answers.pop()
        *folders, hash_name, shallow = answers
        if len(folders) != 3:
            raise CannotRun("the repository's own path holds a line break")
        root, own_dir, common_dir = (os.path.abspath(on_disk("", folder)) for folder in folders)
        return Git(root, own_dir, common_dir, hash_name, shallow == "true", head)

    def start(self, *arguments: str, **variables: str) -> Running:
        return Running(arguments, self.root, self.environment | variables)

    def run(self, *arguments: str) -> str:
        return self.start(*arguments).output()

    def ask(self, *arguments: str) -> str:
        """The answer to a question that may have none."""
        return self.start(*arguments).output(allowed=(0, 1, 128)).removesuffix("\n")

    def commit_id(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}") or None

    def require_commit(self, revision: str, named_by: str) -> str:
        if commit := self.commit_id(revision):
            return commit
        raise CannotRun(f"{named_by} names `{revision}`, which is no commit here{self._shallow_advice()}")

    def merge_base(self, revision: str, tip: str, named_by: str) -> str:
        if base := self.ask("merge-base", self.require_commit(revision, named_by), tip):
            return base
        raise CannotRun(f"`{revision}` shares no history with what is checked out{self._shallow_advice()}")

    def _shallow_advice(self) -> str:
        return ". This clone is shallow: run `git fetch --unshallow`" if self.shallow else ""

    @cached_property
    def unusual_entries(self) -> dict[str, str]:
        """The `ls-files -v` tag of each path that is in conflict, or marked skip-worktree or assume-unchanged."""
        records = re.findall(r"\0([^H]) ([^\0]++)", "\0" + self.run("ls-files", "-v", "-z"))
        return {path: tag for tag, path in records}

    def state_file(self, name: str) -> str | None:
        """The text of a file such as SQUASH_MSG, in which git notes what it is doing."""
        try:
            with open(os.path.join(self.own_dir, name), "rb") as file:
                return text_of(file.read()).strip()
        except OSError:
            return None

    def pseudo_ref(self, name: str) -> str | None:
        """What a ref such as CHERRY_PICK_HEAD or MERGE_AUTOSTASH holds. MERGE_HEAD may hold several ids, one a line."""
        if name in _ALWAYS_FILES or not os.path.isdir(os.path.join(self.common_dir, "reftable")):
            return self.state_file(name) or None
        # Not rev-parse, which would settle for a branch of that name.
        return self.ask("show-ref", "--verify", "--hash", name) or None

    def is_doing(self, *names: str) -> bool:
        return any(os.path.exists(os.path.join(self.own_dir, name)) for name in names)

    def parents_to_be(self) -> list[str]:
        """The parents of the commit that is being made."""
        return [self.head, *(self.pseudo_ref("MERGE_HEAD") or "").split()] if self.head else []

    def brought_in(self) -> list[str]:
        """The commits whose work is being merged, picked or squashed into HEAD."""
        names = (self.pseudo_ref("MERGE_HEAD") or self.pseudo_ref("CHERRY_PICK_HEAD") or "").split()
        if not names and (squashed := self.state_file("SQUASH_MSG")):
            names = re.findall(r"^commit ([0-9a-f]{40,64})$", squashed, re.MULTILINE)[:1]
        return [commit for commit in map(self.commit_id, names) if commit]

    @cached_property
    def partial(self) -> "PartialClone | None":
        """None unless this is a partial clone."""
        packs = os.path.join(self.common_dir, "objects", "pack")
        if not (os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))):
            return None
        from ascribe_hooks.repo.partial import PartialClone

        return PartialClone(self.start)

    def blobs(
        self, ids: Sequence[str], likely_next: Callable[[], Iterable[str]] | None = None
    ) -> Iterator[bytes | None]:
        """Each blob's bytes, cut just past the size limit; None for one that git doesn't have and can't fetch.

        A partial clone may fetch `likely_next` along with them.
        """
        if self.partial:
            self.skipped |= self.partial.fetch(ids, likely_next or (lambda: self.versions_like(ids)))
        unfetched = self.skipped.intersection(ids)
        answers = self.start_reading_blobs().read([blob for blob in ids if blob not in unfetched])
        for blob in ids:
            data = None if blob in unfetched else next(answers)
            if data is None and self.skips_lost:
                self.skipped.add(blob)
            yield data

    def start_reading_blobs(self) -> BlobReader:
        self._reader = self._reader or BlobReader(self.root, self.environment)
        return self._reader

    def close(self) -> None:
        if self._reader:
            self._reader.close()
            self._reader = None
