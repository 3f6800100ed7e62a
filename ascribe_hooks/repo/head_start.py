"""Lets git list the files while Python is still importing, since each takes much of a short run's time."""

import contextlib
from threading import Thread

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.repository import Repository


class HeadStart:
    def __init__(self, with_work_tree: bool) -> None:
        self._repository: Repository | None = None
        self._thread = Thread(target=self._read, args=[with_work_tree], daemon=True)
        with contextlib.suppress(RuntimeError):  # the system allows no more threads
            self._thread.start()

    def _read(self, with_work_tree: bool) -> None:
        # Whoever needs what failed asks again, and gets the error then.
        with contextlib.suppress(CannotRun, OSError):
            repository = self._repository = Repository()
            if repository.has_git and (repository.work_tree if with_work_tree else repository.index).differences:
                repository.git.start_reading_blobs()

    def finish(self) -> Repository | None:
        if self._thread.is_alive():
            self._thread.join()
        return self._repository
