"""Times whole processes in a throwaway repository."""

import compileall
import os
import platform
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple

import ascribe_hooks

ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
    "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "Benchmark" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "benchmark@example.com" for role in ("AUTHOR", "COMMITTER")},
}


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def git(folder, *arguments, given=None):
    settings = ("-c", "gc.auto=0", "-c", "maintenance.auto=false")
    return subprocess.run(
        ["git", *settings, *arguments], cwd=folder, env=ENVIRONMENT, input=given, check=True, capture_output=True
    ).stdout


def write(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, encoding="utf-8")


def drop_cache(folder):
    shutil.rmtree(Path(folder, ".git", "ascribe-hooks"), ignore_errors=True)


def once(folder, command, allowed=(0, 1)):
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command.split(), cwd=folder, env=ENVIRONMENT, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in allowed:
        sys.exit(f"`{command}` exited with {process.returncode}")
    return Timing(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def measure(folder, *commands, runs, before=None, allowed=(0, 1)):
    """The median time of the commands run one after another, and their peak memory, after one run to warm up."""
    totals, peak = [], 0
    for _ in range(runs + 1):
        if before:
            before()
        timings = [once(folder, command, allowed) for command in commands]
        totals.append(sum(timing.seconds for timing in timings))
        peak = max(peak, *(timing.megabytes for timing in timings))
    return Timing(statistics.median(totals[1:]), peak)


def prepare():
    """Compile our bytecode, as an installer does, and describe the machine."""
    compileall.compile_dir(Path(ascribe_hooks.__file__).parent, quiet=1)
    version = git(".", "--version").decode().strip()
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, {version}")
