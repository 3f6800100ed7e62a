"""Reading a file from the work tree, and replacing it so that it is always wholly old or wholly new."""

import contextlib
import os
import stat
import sys

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.git import Git, on_disk
from ascribe_hooks.text.source import MAX_BYTES

LONGEST_PATH = 4096  # no file system holds a longer one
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


def read_symlink(root: str, path: str) -> bytes | None:
    """Its own text; None unless it is a symlink that no other leads to."""
    folder = os.path.dirname(name := on_disk(os.path.realpath(root), path))
    is_its_own = os.path.islink(name) and os.path.realpath(folder) == os.path.normpath(folder)
    return os.fsencode(os.readlink(name)) if is_its_own else None


def replace(git: Git, path: str, old: bytes, new: bytes) -> bool:
    """Write `new` in place of `old`. False, with nothing written, if the file no longer holds `old`."""
    name = on_disk(git.root, path)
    try:
        if read_symlink(git.root, path) == old:
            os.symlink(os.fsdecode(new), draft := os.path.join(os.path.dirname(name), f"{_DRAFT_PREFIX}{os.getpid()}"))
            os.replace(draft, name)
            return True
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
        can_stand_in = _make_alike(name, draft)
        if read_plain_file(git.root, path) != old:
            return False
        if can_stand_in:
            os.replace(draft, name)
        else:
            _overwrite(name, old, new, draft)
        return True
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def _make_alike(name: str, draft: str) -> bool:
    """Give the draft the file's owner, mode and extended attributes. False if a rename would lose anything."""
    original = os.stat(name)
    if original.st_nlink > 1:
        return False
    try:
        if hasattr(os, "chown"):
            os.chown(draft, original.st_uid, original.st_gid)
        is_alike = _copy_extended_attributes(name, draft)
        os.chmod(draft, stat.S_IMODE(original.st_mode))
    except OSError:
        return False
    return is_alike


def _copy_extended_attributes(name: str, draft: str) -> bool:
    if sys.platform != "linux":
        return False  # Python can't see them, so there may be some
    try:
        wanted = os.listxattr(name)
    except OSError:  # the file system has none
        return True
    for attribute in set(os.listxattr(draft)).difference(wanted):
        os.removexattr(draft, attribute)
    for attribute in wanted:
        os.setxattr(draft, attribute, os.getxattr(name, attribute))
    return True


def _overwrite(name: str, old: bytes, new: bytes, draft: str) -> None:
    """Write into the file itself. If the process is killed meanwhile, the draft stays behind with all of the text."""
    with open(name, "r+b") as file:
        try:
            # Growing comes first, so that a full disk shows before any old byte is touched.
            _write_at(file.fileno(), len(old), new[len(old) :])
            _write_at(file.fileno(), 0, new)
            file.truncate(len(new))
        except BaseException:
            try:
                file.truncate(len(old))
                _write_at(file.fileno(), 0, old)
            except OSError as error:
                os.replace(draft, kept := f"{draft}.kept")
                raise CannotRun(f"can't write {name}: {error.strerror}. Its whole new text is in {kept}") from None
            raise


def _write_at(descriptor: int, position: int, data: bytes) -> None:
    os.lseek(descriptor, position, os.SEEK_SET)
    while data:
        data = data[os.write(descriptor, data) :]
    os.fsync(descriptor)
