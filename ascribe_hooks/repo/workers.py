"""Work on several cores. Workers that fail cost only time: what they leave is done here."""

import contextlib
import io
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from itertools import tee
from typing import TypeVar

T = TypeVar("T")

_MOST_WORKERS = 4
_BLOBS_IN_A_TASK = 16


def parse_shared(parse: Callable[[bytes], T], blobs: Iterable[bytes]) -> Iterator[tuple[bytes, T]]:
    """Each blob with its result. The workers start on the first while the rest are still being read.

    `parse` has to be something that pickle can name.
    """
    sent, waiting = tee(blobs)
    results = _in_workers(parse, sent)
    # Some systems have no semaphores, or allow no more processes.
    with contextlib.suppress(BrokenExecutor, OSError, NotImplementedError), contextlib.closing(results):
        yield from ((next(waiting), result) for result in results)
    yield from ((data, parse(data)) for data in waiting)


def _in_workers(parse: Callable[[bytes], T], blobs: Iterable[bytes]) -> Generator[T, None, None]:
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    if workers == 1:
        return
    parse(b"")  # imports the parser once, for all forked workers
    # A spawned worker would otherwise import from the current folder, which is the user's repository.
    os.environ["PYTHONSAFEPATH"] = "1"
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_end_with_parent)
    try:
        yield from pool.map(parse, blobs, chunksize=_BLOBS_IN_A_TASK)
    finally:
        pool.shutdown(cancel_futures=True)


def started_aside(work: Callable[[], T]) -> Callable[[], T]:
    """Start some work in a copy of this process, and give the function that waits for its result.

    Only that result comes back, so pickle has to know it.
    """
    if sys.platform != "linux" or os.cpu_count() == 1:
        return work
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def send_result() -> None:
        _end_with_parent()
        # The parent shows progress, and meets any error again itself.
        with contextlib.redirect_stderr(io.StringIO()), contextlib.suppress(Exception):
            sender.send(work())

    def result() -> T:
        with receiver, contextlib.suppress(EOFError, OSError):
            sent: T = receiver.recv()
            return sent
        return work()

    with sender, contextlib.suppress(OSError):
        multiprocessing.get_context("fork").Process(target=send_result).start()
    return result


def _end_with_parent() -> None:
    """Left alone, a worker prints a traceback at Ctrl-C, and waits for ever once its parent is killed."""

    def wait_and_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_exit, daemon=True).start()
