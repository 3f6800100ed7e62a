"""The entry point, and the one place where errors become exit codes."""

import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from ascribe_hooks.repo.head_start import HeadStart

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports those signals


def main(words: Sequence[str]) -> int:
    try:
        return _run_command(words)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except Exception as error:
        from ascribe_hooks.output.errors import complain

        complain(error)
    return 2


def _run_command(words: Sequence[str]) -> int:
    try:
        parsed = _parse(words)
    except SystemExit as stop:
        return int(stop.code or 0)
    head_start = _head_start(parsed)
    from ascribe_hooks.catalog import CATALOG
    from ascribe_hooks.core.workspace import Workspace

    command = import_module(f"ascribe_hooks.commands.{parsed.module}")
    with contextlib.closing(Workspace(CATALOG, head_start.finish() if head_start else None)) as workspace:
        code: int = command.run(parsed, workspace)
        sys.stdout.flush()
    return code


def _head_start(parsed: Any) -> "HeadStart | None":
    """For a check or a review, for the usual hook before a commit, and for an agent's."""
    from ascribe_hooks.repo.head_start import HeadStart

    if parsed.module in ("check", "review") and not parsed.slate:
        return HeadStart(with_work_tree=parsed.module == "review" or not parsed.staged)
    if parsed.module == "hook" and parsed.name in ("pre-commit", "ascribe"):
        return HeadStart(with_work_tree=False)
    if parsed.module == "agent":
        return HeadStart(with_work_tree="stop" in parsed.arguments)
    return None


def _parse(words: Sequence[str]) -> Any:
    match words:
        case ["hook", "agent", *given]:
            return SimpleNamespace(module="agent", arguments=given)
        case ["hook", name, *given] if not name.startswith("-"):
            # Every commit comes this way. It has no options, so it needn't wait for argparse.
            return SimpleNamespace(module="hook", name=name, arguments=given)
    from ascribe_hooks import arguments

    return arguments.parse(words)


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
