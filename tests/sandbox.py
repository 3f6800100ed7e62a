"""A real git repository for a test to work in, and the texts that many tests share."""

import contextlib
import io
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from ascribe_hooks import cli

PROJECT = Path(__file__).resolve().parent.parent
PROGRAM = [sys.executable, "-m", "ascribe_hooks"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symlinks, signals, modes or odd file names")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits or file names")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def said(self):
        return self.out + self.err

    @property
    def json(self):
        assert self.code in (0, 1), self.err
        return json.loads(self.out)


class Folder:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Text is written as it stands, on every system. None deletes."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name), f"{name} has no {old!r}"
        return self.write({name: self.read(name).replace(old, new)})

    def files(self):
        found = {file.relative_to(self.path).as_posix(): file for file in self.path.rglob("*")}
        found = {name: file for name, file in found.items() if file.is_file() and not file.is_symlink()}
        return {name: file.read_bytes() for name, file in sorted(found.items()) if not name.startswith(".git/")}

    def copy_fixture(self, name):
        shutil.copytree(PROJECT / "fixtures" / name, self.path, dirs_exist_ok=True)
        return self

    def run(self, *words, inside=""):
        """ascribe-hooks in this process, which is several times quicker than `spawn`."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(self.path / inside), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = cli.main(words)
        return Result(code, out.getvalue(), err.getvalue())

    def spawn(self, *command, env=None, **options):
        done = subprocess.run(
            command,
            cwd=self.path,
            env=os.environ | (env or {}),
            capture_output=True,
            stdin=subprocess.DEVNULL,
            check=False,
            **options,
        )
        return Result(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))

    def findings(self, *words, command="check"):
        """The whole list, as `path:line rule`, so that an extra finding fails a test too."""
        found = self.run(command, "--format", "json", *words).json["findings"]
        return [f"{one['path']}:{one['line']} {one['rule']}" for one in found]

    def relink(self, *words):
        return self.run("relink", "--format", "json", *words).json


class Repo(Folder):
    def init(self, *options):
        self.git("init", "--quiet", *options)
        return self

    def git(self, *words, **options):
        done = self.spawn("git", *words, **options)
        assert done.code == 0, done.said
        assert "Traceback" not in done.said  # git ignores how a hook that runs afterwards ends
        return done

    def stage(self, files=None):
        self.write(files or {}).git("add", "--all")
        return self

    def commit(self, files=None, message="Edit", date=None):
        """Commit everything, with no hook. Gives the commit's id."""
        self.stage(files)
        dates = {f"GIT_{role}_DATE": f"{date}T12:00:00Z" for role in ("AUTHOR", "COMMITTER")} if date else {}
        self.quietly("commit", "--quiet", "--allow-empty", "--message", message, env=dates)
        return self.git("rev-parse", "HEAD").out.strip()

    def quietly(self, *words, **options):
        """git, with no hook."""
        # On a current git, prek registers its hooks in the config, where core.hooksPath doesn't reach them.
        events = ("pre-commit", "commit-msg", "post-commit", "post-merge", "post-rewrite", "post-checkout")
        off = [word for event in events for word in ("-c", f"hook.{event}.enabled=false")]
        return self.git("-c", f"core.hooksPath={os.devnull}", *off, *words, **options)

    def move(self, old, new):
        (self.path / new).parent.mkdir(parents=True, exist_ok=True)
        (self.path / old).rename(self.path / new)
        return self

    @contextlib.contextmanager
    def branch(self, name):
        """Work on a new branch, and come back."""
        self.quietly("switch", "--quiet", "--create", name)
        yield
        self.quietly("switch", "--quiet", "-")

    def status(self):
        return self.git("status", "--porcelain").out.splitlines()

    def clone(self, name, *options):
        self.git("clone", "--quiet", *options, self.path.as_uri(), str(self.path.parent / name))
        return Repo(self.path.parent / name)


def prose(topic, words=30):
    """A paragraph that is always the same for a topic, and shares nothing with another's."""
    chance = random.Random(topic)
    return " ".join("".join(chance.choices("abcdefghiklmnoprstuvw", k=6)) for _ in range(words)) + "."


def page(*sections):
    """Each section is a title, or `title=topic` where the text belongs to another title."""
    parts = (section.partition("=") for section in sections)
    return "\n".join(
        f"{'' if title.startswith('#') else '## '}{title}\n\n{prose(topic or title)}\n" for title, _, topic in parts
    )


def memo(about, quote=None, body="The reason."):
    return f"---\nabout: {about}\n" + (f"quote: {quote}\n" if quote else "") + f"---\n\n{body}\n"


def project(about="guide.md#setup"):
    """An Ascribe project with one page and one memo."""
    return {"ascribe.toml": "", "docs/guide.md": page("Intro", "Setup", "Usage"), "memos/why.md": memo(about)}
