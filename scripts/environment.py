"""The virtual environments that the scripts make for themselves, so that they need only git and Python."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


def prepare(name, *requirements):
    """Install the project and some requirements in `name`, unless they are there. Gives its folder of programs."""
    if sys.version_info < (3, 11):  # noqa: UP036 - an older Python may well run this script
        sys.exit(f"ascribe-hooks needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    if not shutil.which("git"):
        sys.exit("ascribe-hooks needs git, and there is none on PATH")
    home = PROJECT / name
    programs, stamp = home / ("Scripts" if os.name == "nt" else "bin"), home / "installed-from"
    inputs = [(PROJECT / file).read_bytes() for file in ("pyproject.toml", "requirements-dev.txt")]
    wanted = hashlib.sha256(repr((sys.version, PROJECT, requirements, inputs)).encode()).hexdigest()
    if not (stamp.exists() and stamp.read_text() == wanted):
        print(f"Setting up {name}, once.", flush=True)
        for command in (
            [sys.executable, "-m", "venv", "--clear", home],
            [programs / "python", "-m", "pip", "install", "--quiet", *requirements, "--editable", "."],
        ):
            if subprocess.run(command, cwd=PROJECT, check=False).returncode:
                sys.exit(f"could not set up {name}; the cause is above")
        stamp.write_text(wanted)
    return programs


def with_programs(programs):
    return {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"}
