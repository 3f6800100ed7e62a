"""Times ascribe-hooks beside lychee and rumdl, on a copy of a folder of Markdown. Exits 1 if a bound is missed."""

import argparse
import contextlib
import itertools
import os
import shutil
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from generated import linked_pages
from timing import drop_cache, git, measure, once, prepare, write

from ascribe_hooks.core.workspace import Workspace

LYCHEE = "lychee --offline --include-fragments --no-progress ."
RUMDL = "rumdl check --enable MD051,MD057"
# Python with the standard modules that an ordinary commit loads.
BARE_PYTHON = (
    f"{sys.executable} -c __import__('argparse'),__import__('json'),__import__('subprocess'),__import__('typing')"
)
CHECK, STAGED = "ascribe-hooks check", "ascribe-hooks check --staged"
_edit_numbers = itertools.count()


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A", "-f")
    git(folder, "commit", "-q", "-m", "pages")
    git(folder, "gc", "-q")


def most_linked_heading(folder):
    """The page and line of the `#` heading that other pages link to most."""
    with contextlib.chdir(folder), contextlib.closing(Workspace()) as workspace:
        state, counts = workspace.state(workspace.repository.head), Counter()
        for owner, pages in state.by_keeper(None).items():
            for page in pages:
                for target in (link.resolution.target for link in owner.links(page)):
                    if target.heading is not None and target.path != page:
                        counts[target.path, owner.outline(target.path)[target.heading].line] += 1
        for (page, line), _ in counts.most_common():
            if state.file(page).lines[line - 1].startswith("#"):
                return page, line
    sys.exit("no page links to another's heading, so there is nothing to reword")


def stage(folder, name, edit):
    """Stage an edit that no run has seen, so that its page is parsed as in a real commit."""
    git(folder, "reset", "-q", "--hard")
    file = Path(folder, name)
    file.write_bytes(edit(file.read_bytes() if file.exists() else b"", next(_edit_numbers)))
    git(folder, "add", "-f", name)


def add_sentence(data, number):
    return data + b"\nOne more sentence, number %d.\n" % number


def reword(line, data, number):
    lines = data.split(b"\n")
    lines[line - 1] = lines[line - 1].split(b" ")[0] + b" Worded anew %d" % number
    return b"\n".join(lines)


def move_pages(folder, wanted):
    """Commit a move of top-level folders, the smallest first, that together hold that many pages."""
    sizes = Counter(page.relative_to(folder).parts[0] for page in Path(folder).glob("*/**/*.md"))
    chosen, moved = [], 0
    for name, size in reversed(sizes.most_common()):
        if moved < wanted and not name.startswith("."):
            chosen.append(name)
            moved += size
    git(folder, "reset", "-q", "--hard")
    Path(folder, "moved").mkdir()
    git(folder, "mv", *chosen, "moved")
    git(folder, "commit", "-q", "-m", "move")
    return moved


def tenfold(source, folder):
    for copy in range(10):
        place = Path(folder, f"copy-{copy}" if copy else "")
        shutil.copytree(source, place, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        for page in place.rglob("*.md") if copy else ():
            if not page.is_symlink():
                page.write_bytes(page.read_bytes() + b"\nCopy %d.\n" % copy)
    commit_all(folder)


def rows(source, scratch, runs):
    """Each row: the work, its timing, what it is compared with, that time, and the most that the ratio may be."""
    small, large = Path(scratch, "small"), Path(scratch, "large")
    if source:
        shutil.copytree(source, small, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    else:
        write(small, linked_pages())
    commit_all(small)
    tenfold(small, large)
    pages = list(small.rglob("*.md"))
    print(f"{len(pages):,} pages, {sum(page.stat().st_size for page in pages) / 1e6:.1f} MB; median of {runs} runs\n")
    page, line = most_linked_heading(small)
    timed = partial(measure, small, runs=runs)
    os.sync()

    lychee = timed(LYCHEE, allowed=(0, 2))
    against_lychee = "lychee", lychee.seconds
    yield "lychee", lychee, *against_lychee, None
    yield "rumdl, no cache", timed(f"{RUMDL} --no-cache ."), *against_lychee, None
    yield "rumdl, cache warm", timed(f"{RUMDL} --cache-dir {scratch}/rumdl ."), *against_lychee, None
    cold = timed(CHECK, before=partial(drop_cache, small))
    yield "`check`, no cache", cold, *against_lychee, 3
    yield "`check`, cache warm", timed(CHECK), *against_lychee, 1
    bare = "starting Python", timed(BARE_PYTHON).seconds
    yield (
        "`check --staged`, no page touched",
        timed(STAGED, before=partial(stage, small, "notes.txt", add_sentence)),
        *bare,
        None,
    )
    one_page = timed(STAGED, before=partial(stage, small, page, add_sentence))
    yield "`check --staged`, one page edited", one_page, *against_lychee, 0.5
    once(large, CHECK)
    larger = measure(large, STAGED, runs=runs, before=partial(stage, large, page, add_sentence))
    yield "the same, ten times the pages", larger, "its own time", one_page.seconds, 2
    reworded = timed("ascribe-hooks relink --staged", STAGED, before=partial(stage, small, page, partial(reword, line)))
    yield "a linked heading reworded: `relink --staged`, `check --staged`", reworded, *against_lychee, 2
    moved = move_pages(small, 500)
    relinked = timed("ascribe-hooks relink", before=partial(git, small, "reset", "-q", "--hard"))
    yield f"`relink` after {moved} pages move", relinked, *against_lychee, 10
    git(large, "reset", "-q", "--hard")
    larger = measure(large, CHECK, runs=min(runs, 3), before=partial(drop_cache, large))
    yield "`check`, no cache, ten times the pages", larger, "its own time", cold.seconds, 12


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="default: 1,000 generated pages")
    parser.add_argument("--runs", type=int, default=9)
    arguments = parser.parse_args()
    prepare()
    with tempfile.TemporaryDirectory() as scratch:
        results = list(rows(arguments.folder, scratch, arguments.runs))
    print("| Work | Time | Ratio | Bound |\n|---|---|---|---|")
    missed = False
    for work, timing, other, seconds, bound in results:
        ratio = timing.seconds / seconds
        is_over = bound is not None and (ratio > bound or timing.megabytes > 500)
        limit = "" if bound is None else f"{bound} ×{' MISSED' * is_over}"
        print(f"| {work} | {timing.seconds * 1000:,.0f} ms | {ratio:.2f} × {other} | {limit} |")
        missed |= is_over
    print(f"\nPeak memory of the last row: {results[-1][1].megabytes:.0f} MB (bound: 500 MB).")
    return missed


if __name__ == "__main__":
    sys.exit(main())
