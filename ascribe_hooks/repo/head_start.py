"""Lets git read the index while Python is still importing, since each takes much of a commit's time."""

import contextlib
from threading import Thread

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.repository import Repository


class HeadStart:
    def __init__(self) -> None:
        self._repository: Repository | None = None
        self._thread = Thread(target=self._read, daemon=True)
        with contextlib.suppress(RuntimeError):  # the system allows no more threads
            self._thread.start()

    def _read(self) -> None:
        # Whoever needs what failed asks again, and gets the error then.
        with contextlib.suppress(CannotRun, OSError):
            self._repository = Repository()
            if self._repository.index.differences:
                self._repository.git.start_reading_blobs()

    def repository(self) -> Repository:
        if self._thread.is_alive():
            self._thread.join()
        return self._repository or Repository()
