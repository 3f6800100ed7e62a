"""The entry point, and the one place where errors become exit codes."""

import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ascribe_hooks.model.errors import CannotRun

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports those signals


def main(words: Sequence[str]) -> int:
    try:
        return _run_command(words)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except CannotRun as error:
        _complain(*error.args)
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _complain("ran out of memory")
    except Exception as error:
        if os.environ.get("ASCRIBE_HOOKS_DEBUG"):
            raise
        _complain(f"a fault of our own: {error!r}. Set ASCRIBE_HOOKS_DEBUG=1 to see where, and please report it")
    return 2


def _run_command(words: Sequence[str]) -> int:
    from ascribe_hooks import arguments

    try:
        parsed = arguments.parse(words)
    except SystemExit as stop:
        return int(stop.code or 0)
    from ascribe_hooks.core.workspace import Workspace

    with contextlib.closing(Workspace()) as workspace:
        code: int = import_module(f"ascribe_hooks.commands.{parsed.module}").run(parsed, workspace)
        sys.stdout.flush()
    return code


def _complain(*lines: str) -> None:
    from ascribe_hooks.output.terminal import safe

    with contextlib.suppress(OSError):
        sys.stdout.flush()
    with contextlib.suppress(OSError):
        print("ascribe-hooks: " + "\n".join(map(safe, lines)), file=sys.stderr)


def run() -> NoReturn:
    # Facts are many small objects that live to the end, so frequent collections only cost time.
    gc.set_threshold(200_000, 20, 20)
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 whatever the locale; a terminal gets what it can show.
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace", newline="\n"
            )
    code = main(sys.argv[1:])
    with contextlib.suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    # All is written and closed. Freeing every fact one by one would add a tenth to a commit's time.
    os._exit(code)
