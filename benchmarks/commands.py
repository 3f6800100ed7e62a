"""`check` and `relink` on the pages, beside lychee and rumdl on the same tree."""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from bench import CHECK, Result, cold_check, commit_all, lychee, reset, stage
from timing import ENVIRONMENT, Job, git, measure, once

RUMDL = "rumdl check --enable MD051,MD057"
STAGED = f"{CHECK} --staged"
# With the standard modules that an ordinary commit loads.
BARE_PYTHON = f"{sys.executable} -c 'import argparse, json, subprocess, typing'"
_MOST_MEGABYTES = 500


def check(bench):
    folder = bench.clone("check")
    jobs = {
        "rumdl, no cache": (Job(folder, f"{RUMDL} --no-cache .", exits=(0, 1)), None),
        "rumdl, cache warm": (Job(folder, f"{RUMDL} --cache-dir {bench.scratch}/rumdl .", exits=(0, 1)), None),
        "`check`, no cache": (cold_check(folder), 2),
        "`check`, cache warm": (Job(folder, CHECK, exits=(0, 1)), 0.6),
    }
    peer, *times = bench.times(lychee(folder), *(job for job, _ in jobs.values()))
    for (work, (_, bound)), seconds in zip(jobs.items(), times, strict=True):
        yield Result(work, seconds, "lychee", peer, bound)
    peer, now, then = bench.times(lychee(folder), *bench.now_and_then(Job(folder, CHECK, exits=(0, 1))))
    yield Result("`check`, cache warm", now, "0.1", then)
    yield Result("0.1's `check`, cache warm", then, "lychee", peer)


def staged(bench):
    folder = bench.clone("staged")
    once(cold_check(folder))
    peer, python, no_page, one_page = bench.times(
        lychee(folder),
        Job(folder, BARE_PYTHON),
        Job(folder, STAGED, partial(stage, folder, "notes.txt")),
        Job(folder, STAGED, partial(stage, folder, bench.page)),
    )
    yield Result("`check --staged`, no page touched", no_page, "starting Python", python)
    yield Result("`check --staged`, one page edited", one_page, "lychee", peer, 0.5)


def agent_read(bench):
    """With no id for the conversation, so that every run has its whole answer to give."""
    folder, hook = bench.clone("agent"), "ascribe-hooks hook agent claude read"
    cited = re.search("`(.*)`", Path(folder, "AGENTS.md").read_text())[1]
    calls = [json.dumps({"tool_input": {"file_path": str(folder / name)}}).encode() for name in ("notes.txt", cited)]
    once(cold_check(folder))
    if b"AGENTS.md cites" not in subprocess.check_output(hook.split(), cwd=folder, input=calls[1], env=ENVIRONMENT):
        sys.exit("the hook at a read didn't name the page that cites the file")
    no_page = Job(folder, STAGED, partial(stage, folder, "notes.txt"))
    checking, *reading = bench.times(no_page, *(Job(folder, hook, given=call) for call in calls), repeats=3)
    for work, seconds in zip(("a file that nothing cites", "a cited file"), reading, strict=True):
        yield Result(f"an agent reads {work}", seconds, "`check --staged`, no page touched", checking, 1.2)


def _reword(line, data, number):
    lines = data.split(b"\n")
    lines[line - 1] = lines[line - 1].split(b" ")[0] + b" Worded anew %d" % number
    return b"\n".join(lines)


def _move_pages(folder, wanted):
    """Commit a move of top-level folders, the smallest first, that together hold that many pages."""
    sizes = Counter(page.relative_to(folder).parts[0] for page in folder.glob("*/**/*.md"))
    chosen, moved = [], 0
    for name, size in reversed(sizes.most_common()):
        if moved < wanted and not name.startswith("."):
            chosen.append(name)
            moved += size
    reset(folder)
    Path(folder, "moved").mkdir()
    git(folder, "mv", *chosen, "moved")
    git(folder, "commit", "-q", "-m", "Move")
    return moved


def relink(bench):
    folder = bench.clone("relink")
    once(cold_check(folder))
    page, line = bench.most_linked
    peer, relinking, checking = bench.times(
        lychee(folder),
        Job(folder, "ascribe-hooks relink --staged", partial(stage, folder, page, partial(_reword, line))),
        Job(folder, STAGED, exits=(1,)),  # the repairs aren't staged
    )
    work = "a linked heading reworded: `relink --staged`, `check --staged`"
    yield Result(work, relinking + checking, "lychee", peer, 2)
    moved = _move_pages(folder, 500)
    (seconds,) = bench.times(Job(folder, "ascribe-hooks relink", partial(reset, folder)), runs=5)
    yield Result(f"`relink` after {moved} pages move", seconds, "lychee", peer, 10)


def _ten_copies(source, folder):
    for copy in range(10):
        place = Path(folder, f"copy-{copy}") if copy else folder
        shutil.copytree(source, place, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        for page in place.rglob("*.md"):
            if copy and not page.is_symlink():
                page.write_bytes(page.read_bytes() + b"\nCopy %d.\n" % copy)
    return commit_all(folder)


def tenfold(bench):
    small, large = bench.clone("onefold"), _ten_copies(bench.pages, bench.scratch / "tenfold")
    one, ten = measure(cold_check(small), cold_check(large), runs=min(bench.runs, 3))
    if ten.megabytes > _MOST_MEGABYTES:
        sys.exit(f"`check` on ten times the pages took {ten.megabytes:.0f} MB, and may take {_MOST_MEGABYTES}")
    work = f"`check`, no cache, ten times the pages ({ten.megabytes:.0f} MB)"
    yield Result(work, bench.seconds_of(ten), "its own time", bench.seconds_of(one), 12)
    one, ten = bench.times(*(Job(folder, STAGED, partial(stage, folder, bench.page)) for folder in (small, large)))
    yield Result("`check --staged`, one page edited, ten times the pages", ten, "its own time", one, 2)


ROWS = {"check": check, "staged": staged, "agent": agent_read, "relink": relink, "tenfold": tenfold}
