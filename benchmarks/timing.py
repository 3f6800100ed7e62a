"""Times whole processes in a throwaway repository."""

import compileall
import os
import platform
import shlex
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import ascribe_hooks

_GIT_SETTINGS = {"gc.auto": "0", "maintenance.auto": "false", "user.name": "Benchmark", "user.email": "b@example.com"}
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHONDONTWRITE"))},
    "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": str(len(_GIT_SETTINGS)),
    **{f"GIT_CONFIG_KEY_{number}": name for number, name in enumerate(_GIT_SETTINGS)},
    **{f"GIT_CONFIG_VALUE_{number}": value for number, value in enumerate(_GIT_SETTINGS.values())},
}


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float  # with the processes that it started
    megabytes: float


class Job(NamedTuple):
    folder: Path
    command: str
    before: Callable[[], object] = lambda: None  # not timed
    exits: tuple[int, ...] = (0,)  # any other code means that something else was timed
    variables: Mapping[str, str] = {}
    given: bytes = b""  # on its standard input


def git(folder, *arguments, given=None):
    command = ["git", "-c", f"core.hooksPath={os.devnull}", *arguments]
    return subprocess.run(command, cwd=folder, env=ENVIRONMENT, input=given, check=True, capture_output=True).stdout


def write(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, encoding="utf-8")


def import_commits(folder, commits):
    """Add a commit for each mapping of paths to texts, in a repository that need not exist, and check out the last."""
    folder.mkdir(exist_ok=True)
    git(folder, "init", "-q", "-b", "main")
    stream = [b"reset refs/heads/main\nfrom %s\n" % tip for tip in git(folder, "rev-parse", "--branches").split()]
    for number, files in enumerate(commits):
        when = 1_700_000_000 + number * 3 * 3600
        stream.append(b"commit refs/heads/main\ncommitter Benchmark <b@example.com> %d +0000\ndata 5\nEdit\n" % when)
        for name, text in files.items():
            stream.append(b"M 644 inline %s\ndata %d\n%s\n" % (name.encode(), len(text.encode()), text.encode()))
    git(folder, "fast-import", given=b"".join(stream))
    git(folder, "reset", "-q", "--hard")
    return folder


def drop_cache(folder):
    shutil.rmtree(Path(folder, ".git", "ascribe-hooks"), ignore_errors=True)


def once(job):
    job.before()
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(job.given)
        given.seek(0)
        options = {"cwd": job.folder, "env": ENVIRONMENT | job.variables, "stdout": output, "stderr": output}
        started = time.perf_counter()
        process = subprocess.Popen(shlex.split(job.command), stdin=given, **options)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in job.exits:
            output.seek(0)
            sys.exit(f"`{job.command}` exited with {process.returncode}:\n{output.read(2000).decode(errors='replace')}")
    return Timing(
        seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    )


def measure(*jobs, runs):
    """Each job's median, after one run to warm up. They take turns, so that a slow spell falls on all alike."""
    rounds = [[once(job) for job in jobs] for _ in range(runs + 1)][1:]
    return [Timing(*map(statistics.median, zip(*timings, strict=True))) for timings in zip(*rounds, strict=True)]


def prepare():
    """Compile our bytecode, as an installer does, and describe the machine."""
    compileall.compile_dir(Path(ascribe_hooks.__file__).parent, quiet=1)
    version = git(".", "--version").decode().strip()
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, {version}")
