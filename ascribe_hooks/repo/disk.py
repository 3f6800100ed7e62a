"""Reading a file from the work tree, and replacing it so that it is always wholly old or wholly new."""

import contextlib
import os
import stat

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.git import Git, on_disk
from ascribe_hooks.text.source import MAX_BYTES

_DRAFT_PREFIX = ".ascribe-hooks-draft-"


def read_plain_file(root: str, path: str) -> bytes | None:
    """The bytes on disk; None unless it is a regular file that no symlink leads to."""
    try:
        if not stat.S_ISREG(os.lstat(on_disk(root, path)).st_mode):
            return None
        name = on_disk(os.path.realpath(root), path)
        if os.path.normcase(os.path.realpath(name)) != os.path.normcase(os.path.normpath(name)):
            return None
        with open(name, "rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError):  # a link may name a path that no file system could hold
        return None


def replace(git: Git, path: str, old: bytes, new: bytes) -> bool:
    """Write `new` in place of `old`. False, with nothing written, if the file no longer holds `old`."""
    name = on_disk(git.root, path)
    try:
        if not os.access(name, os.W_OK):
            raise PermissionError(13, "it is read-only")
        # A draft that a kill leaves behind stays out of the work tree, if the git directory can hold it.
        with contextlib.suppress(OSError):
            if os.stat(git.own_dir).st_dev == os.stat(name).st_dev:
                return _swap(git, path, git.own_dir, old, new)
        return _swap(git, path, os.path.dirname(name), old, new)
    except OSError as error:
        raise CannotRun(f"can't write {path}: {error.strerror}. It is unchanged; run relink again to finish") from None


def _swap(git: Git, path: str, draft_folder: str, old: bytes, new: bytes) -> bool:
    import tempfile

    name = on_disk(git.root, path)
    descriptor, draft = tempfile.mkstemp(prefix=_DRAFT_PREFIX, dir=draft_folder)
    try:
        with open(descriptor, "wb") as file:
            file.write(new)
            file.flush()
            os.fsync(descriptor)
        original = os.stat(name)
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(draft, original.st_uid, original.st_gid)
        os.chmod(draft, stat.S_IMODE(original.st_mode))
        if read_plain_file(git.root, path) != old:
            return False
        os.replace(draft, name)
        return True
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)
