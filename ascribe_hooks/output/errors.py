"""An error as a message, with no traceback."""

import contextlib
import os
import sys

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output.terminal import safe


def complain(error: Exception) -> None:
    """Say why a run stopped. With ASCRIBE_HOOKS_DEBUG, a bug is raised again instead."""
    if isinstance(error, CannotRun):
        lines = list(error.args)
    elif isinstance(error, OSError):
        lines = [f"{error.filename}: {error.strerror}" if error.filename else str(error)]
    elif isinstance(error, MemoryError):
        lines = ["ran out of memory"]
    elif os.environ.get("ASCRIBE_HOOKS_DEBUG"):
        raise error
    else:
        lines = [f"a bug in ascribe-hooks: {error!r}. Set ASCRIBE_HOOKS_DEBUG=1 to see where, and please report it"]
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    with contextlib.suppress(OSError):
        print("ascribe-hooks: " + "\n".join(map(safe, lines)), file=sys.stderr)
