"""The repositories that the rows share, each made when a row first needs it."""

import compileall
import itertools
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from generated import linked_pages
from timing import ENVIRONMENT, Job, drop_cache, git, measure, write

PROJECT = Path(__file__).resolve().parent.parent
FIRST_RELEASE = "9cd9944"  # 0.1.0
CHECK, HOOK = "ascribe-hooks check", "ascribe-hooks hook pre-commit"
_edit_numbers = itertools.count()


class Result(NamedTuple):
    work: str
    seconds: float
    against: str
    its_seconds: float
    bound: float | None = None  # the most that the ratio may be


def commit_all(folder):
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A", "-f")
    git(folder, "commit", "-q", "-m", "Pages")
    git(folder, "gc", "-q")
    return folder


def reset(folder):
    git(folder, "reset", "-q", "--hard")


def add_sentence(data, number):
    return data + b"\nOne more sentence, number %d.\n" % number


def add_link(data, number, destination="/AGENTS.md"):
    return data + f"\nOne more [link]({destination}), number {number}.\n".encode()


def stage(folder, name, edit=add_sentence):
    """Stage an edit that no run has seen, so that its page is parsed as in a real commit."""
    reset(folder)
    number = next(_edit_numbers)
    file = Path(folder, name.replace("*", str(number)))
    file.write_bytes(edit(file.read_bytes() if file.exists() else b"", number))
    git(folder, "add", "-f", file)


def lychee(folder):
    return Job(folder, "lychee --offline --include-fragments --no-progress .", exits=(0, 2))


def cold_check(folder):
    return Job(folder, CHECK, partial(drop_cache, folder), exits=(0, 1))


def _use_cache(folder, name):
    """Two versions would each discard the other's cache."""
    link = Path(folder, ".git", "ascribe-hooks")
    if link.is_symlink():
        link.unlink()
    drop_cache(folder)
    link.with_name(name).mkdir(exist_ok=True)
    link.symlink_to(name)


class Bench:
    def __init__(self, source, scratch, runs, by_cpu):
        self._source, self.scratch, self.runs, self._by_cpu = source, scratch, runs, by_cpu

    def seconds_of(self, timing):
        return timing.cpu_seconds if self._by_cpu else timing.seconds

    def times(self, *jobs, runs=None, repeats=1):
        """`runs` is fewer than usual, for a slow row. `repeats` multiplies them, for a ratio near its bound."""
        return list(map(self.seconds_of, measure(*jobs, runs=repeats * min(self.runs, runs or self.runs))))

    def copy_pages(self, folder):
        if self._source:
            shutil.copytree(self._source, folder, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        else:
            write(folder, linked_pages())

    @cached_property
    def pages(self):
        """The pages, with an AGENTS.md that cites some of them. A row that commits takes a `clone`."""
        folder = self.scratch / "pages"
        self.copy_pages(folder)
        pages = sorted(folder.rglob("*.md"))
        cited = "".join(f"- Read `{page.relative_to(folder)}` first.\n" for page in pages[:: len(pages) // 20 + 1])
        write(folder, {"AGENTS.md": f"# Rules for agents\n\n{cited}"})
        return commit_all(folder)

    @cached_property
    def site(self):
        """The pages as the `docs` folder of an MkDocs site."""
        folder = self.scratch / "site"
        self.copy_pages(folder / "docs")
        write(folder, {"mkdocs.yml": f"site_name: Pages\nmarkdown_extensions: [attr_list]\nnav:\n  - {self.page}\n"})
        return commit_all(folder)

    def clone(self, name, source=None):
        git(self.scratch, "clone", "-q", source or self.pages, name)
        return self.scratch / name

    @cached_property
    def most_linked(self):
        """The page and line of the `#` heading that other pages link to most."""
        pages = (page.read_text(errors="replace") for page in sorted(self.pages.rglob("*.md")) if page.is_file())
        links = Counter(
            link for text in pages for link in re.findall(r"\]\((?:[\w./-]*/)?([\w.-]+\.md)#([\w-]+)\)", text)
        )
        for (name, anchor), _ in links.most_common():
            found = [page.relative_to(self.pages).as_posix() for page in self.pages.rglob(name)]
            if len(found) == 1:
                command = ["ascribe-hooks", "outline", "--format", "json", found[0]]
                outline = json.loads(subprocess.check_output(command, cwd=self.pages, env=ENVIRONMENT))
                lines = Path(self.pages, found[0]).read_bytes().split(b"\n")
                for heading in outline["headings"]:
                    if heading["id"] == anchor and lines[heading["line"] - 1].startswith(b"#"):
                        return found[0], heading["line"]
        sys.exit("no page links to another's heading, so there is nothing to reword")

    @property
    def page(self):
        return self.most_linked[0]

    @cached_property
    def first_release(self):
        """The variables under which `ascribe-hooks` is 0.1.0, taken from this project's history."""
        folder = self.scratch / "0.1"
        folder.mkdir()
        subprocess.run(
            ["tar", "x"], cwd=folder, input=git(PROJECT, "archive", FIRST_RELEASE, "ascribe_hooks"), check=True
        )
        compileall.compile_dir(folder, quiet=1)
        return {"PYTHONPATH": str(folder)}

    def now_and_then(self, job):
        """The job, and the same with 0.1.0."""

        def before(cache):
            _use_cache(job.folder, cache)
            job.before()

        return (
            job._replace(before=partial(before, "cache-now")),
            job._replace(before=partial(before, "cache-then"), variables=self.first_release),
        )
