"""Running git, and reading blobs from one that keeps running."""

import os
import subprocess
from collections.abc import Iterator, Sequence

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.text.source import MAX_BYTES

# Requests are written before any answer is read, so a batch must fit the smallest pipe buffer (4 KiB).
_BATCH = 60


def text_of(output: bytes) -> str:
    """Paths are UTF-8 whatever the locale; bytes that aren't survive the round trip."""
    return output.decode(errors="surrogateescape")


def _launch(
    arguments: Sequence[str], folder: str | None, environment: dict[str, str], errors: int
) -> "subprocess.Popen[bytes]":
    words = [word.encode(errors="surrogateescape") if os.name == "posix" else word for word in arguments]
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(["git", *words], cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=errors)
    except OSError as error:
        raise CannotRun(f"can't run git: {error.strerror}") from None


class Running:
    """A git command that works while we do something else."""

    def __init__(self, arguments: Sequence[str], folder: str | None, environment: dict[str, str]) -> None:
        self._name = arguments[0]
        self._process = _launch(arguments, folder, environment, subprocess.PIPE)

    def output(self, given: bytes = b"", allowed: Sequence[int] = (0,)) -> str:
        output, errors = self._process.communicate(given)
        if self._process.returncode not in allowed:
            raise CannotRun(f"git {self._name} failed: {text_of(errors).strip()}")
        return text_of(output)


class BlobReader:
    def __init__(self, folder: str, environment: dict[str, str]) -> None:
        # Nobody would drain a pipe of errors, and git would stop once it was full.
        self._process = _launch(["cat-file", "--batch"], folder, environment, subprocess.DEVNULL)
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout

    def read(self, ids: Sequence[str]) -> Iterator[bytes | None]:
        """Each blob's bytes, cut just past the size limit; None for one that git doesn't have."""
        for first in range(0, len(ids), _BATCH):
            batch = ids[first : first + _BATCH]
            try:
                self._requests.write("".join(f"{blob}\n" for blob in batch).encode())
                self._requests.flush()
            except OSError:
                raise CannotRun("git cat-file stopped; try `git fsck`") from None
            # All are read before any is handed out, as the caller may ask for others meanwhile.
            yield from [self._next_answer(blob) for blob in batch]

    def _next_answer(self, blob: str) -> bytes | None:
        match self._answers.readline().split():
            case [_, _, size]:
                data = self._answers.read(min(int(size), MAX_BYTES + 1))
                left = int(size) - len(data) + len(b"\n")
                while left and (skipped := self._answers.read(min(left, 1 << 20))):
                    left -= len(skipped)
                return data
            case []:
                raise CannotRun(f"git can't read the object {blob}; try `git fsck`")
        return None

    def close(self) -> None:
        with self._process:
            self._process.kill()
