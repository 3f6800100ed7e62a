"""Shares a large batch of parsing between this process and fresh interpreters.

Plain subprocesses start several times sooner than a multiprocessing pool, and need no `fork`.
A worker that fails costs only time: its share is then parsed here.
"""

import contextlib
import gc
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from typing import Any

from ascribe_hooks.output.progress import tracked
from ascribe_hooks.repo.facts import Reader, as_line

_MOST_WORKERS = 3
_CHUNK_BYTES = 400_000
_BOOT = "import sys; sys.path.append(sys.argv.pop(1)); from ascribe_hooks.repo.workers import serve; serve()"


def parse_shared(reader: Reader[Any], blobs: Sequence[bytes]) -> list[str]:
    lines: dict[int, str] = {}
    # Workers take from the far end while this process takes from the near one, until they meet.
    waiting = deque(range(len(blobs)))
    count = min((os.cpu_count() or 1) - 1, _MOST_WORKERS)
    feeders = [threading.Thread(target=_feed, args=(reader, blobs, waiting, lines), daemon=True) for _ in range(count)]
    for feeder in feeders:
        feeder.start()
    with contextlib.suppress(IndexError):
        for _ in tracked(blobs, "Parsing pages"):
            index = waiting.popleft()
            lines[index] = as_line(reader.parse(blobs[index]))
    for feeder in feeders:
        feeder.join()
    return [lines.get(index) or as_line(reader.parse(data)) for index, data in enumerate(blobs)]


def _feed(reader: Reader[Any], blobs: Sequence[bytes], waiting: deque[int], lines: dict[int, str]) -> None:
    package_home = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    # -P keeps the current folder, which is the user's repository, off the import path.
    command = [sys.executable, "-P", "-c", _BOOT, package_home, reader.function, *reader.arguments]
    pipe = subprocess.PIPE
    with (
        contextlib.suppress(OSError),
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as worker,
    ):
        assert worker.stdin and worker.stdout
        worker.stdout.readline()  # it has started
        while chunk := _take(blobs, waiting):
            sizes = " ".join(str(len(blobs[index])) for index in chunk).encode()
            worker.stdin.write(b"".join([sizes, b"\n", *(blobs[index] for index in chunk)]))
            worker.stdin.flush()
            for index in chunk:
                if not (line := worker.stdout.readline()).endswith(b"\n"):
                    return
                lines[index] = line[:-1].decode("ascii")


def _take(blobs: Sequence[bytes], waiting: deque[int]) -> list[int]:
    chunk, size = [], 0
    with contextlib.suppress(IndexError):
        while size < _CHUNK_BYTES:
            chunk.append(waiting.pop())
            size += len(blobs[chunk[-1]])
    return chunk


def serve() -> None:
    """The worker: a line of sizes and that many blobs in, a line of facts for each out."""
    gc.disable()
    reader = Reader("", sys.argv[1], list, *sys.argv[2:])
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    reader.parse(b"")
    answers.write(b"\n")
    answers.flush()
    while sizes := requests.readline():
        blobs = [requests.read(int(size)) for size in sizes.split()]
        answers.write("".join(as_line(reader.parse(data)) + "\n" for data in blobs).encode())
        answers.flush()
