"""Git plumbing: NUL-separated, batched, and deaf to the user's diff, pager and quoting settings."""

import os
import re
import subprocess
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.text.source import MAX_BYTES

# Requests are written before any answer is read, so a batch must fit the smallest pipe buffer (4 KiB).
_BATCH = 60
_ALWAYS_FILES = ("MERGE_HEAD", "FETCH_HEAD")  # even where the other refs are in a reftable
RAW_DIFF = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules=none")


def text_of(output: bytes) -> str:
    """Paths are UTF-8 whatever the locale; bytes that aren't survive the round trip."""
    return output.decode(errors="surrogateescape")


def on_disk(root: str, path: str) -> str:
    return os.path.join(root, os.fsdecode(path.encode(errors="surrogateescape")))


def from_disk(name: str) -> str:
    return text_of(os.fsencode(name)).replace(os.sep, "/")


class Running:
    """A git command that works while we do something else."""

    def __init__(self, arguments: Sequence[str], folder: str | None, environment: dict[str, str] | None) -> None:
        self._name = arguments[0]
        try:
            self.process = subprocess.Popen(
                ["git", *(word.encode(errors="surrogateescape") if os.name == "posix" else word for word in arguments)],
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise CannotRun(f"can't run git: {error.strerror}") from None

    def output(self, given: bytes = b"", allowed: Sequence[int] = (0,)) -> str:
        output, errors = self.process.communicate(given)
        if self.process.returncode not in allowed:
            raise CannotRun(f"git {self._name} failed: {text_of(errors).strip()}")
        return text_of(output)


class Git:
    def __init__(self, root: str, own_dir: str, common_dir: str, hash_name: str, shallow: bool, head: str | None):
        self.root, self.own_dir, self.common_dir = root, own_dir, common_dir
        self.hash_name, self.shallow, self.head = hash_name, shallow, head
        self.environment = os.environ | {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}
        if "GIT_DIR" in os.environ:
            # Commands run from the root, where a relative value would mean something else.
            self.environment |= {"GIT_DIR": own_dir, "GIT_WORK_TREE": root}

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
    def is_partial(self) -> bool:
        """Whether this is a partial clone, which fetches a blob when it is first asked for."""
        try:
            return any(name.endswith(".promisor") for name in os.listdir(f"{self.common_dir}/objects/pack"))
        except OSError:
            return False

    def not_fetched(self, ids: Collection[str]) -> set[str]:
        """The blobs among these that a partial clone has yet to fetch."""
        if not (ids and self.is_partial):
            return set()
        listing = self.start("rev-list", "--objects", "--ignore-missing", "--missing=allow-any", "--stdin")
        return set(ids) - set(listing.output("\n".join(ids).encode()).split())

    @cached_property
    def _reader(self) -> "subprocess.Popen[bytes]":
        return self.start("cat-file", "--batch").process

    def blobs(self, ids: Sequence[str]) -> Iterator[bytes | None]:
        """Each blob's bytes, cut just past the size limit; None for one that git doesn't have."""
        for first in range(0, len(ids), _BATCH):
            batch, requests = ids[first : first + _BATCH], self._reader.stdin
            assert requests
            try:
                requests.write("".join(f"{blob}\n" for blob in batch).encode())
                requests.flush()
            except OSError:
                raise CannotRun("git cat-file stopped; try `git fsck`") from None
            yield from [self._next_blob(blob) for blob in batch]

    def _next_blob(self, blob: str) -> bytes | None:
        answers = self._reader.stdout
        assert answers
        header = answers.readline().split()
        if not header:
            raise CannotRun(f"git can't read the object {blob}; try `git fsck`")
        if len(header) < 3:
            return None
        data = answers.read(min(int(header[2]), MAX_BYTES + 1))
        left = int(header[2]) - len(data) + 1
        while left and (skipped := answers.read(min(left, 1 << 20))):
            left -= len(skipped)
        return data

    def close(self) -> None:
        if reader := self.__dict__.pop("_reader", None):
            reader.kill()
            with reader:
                pass
