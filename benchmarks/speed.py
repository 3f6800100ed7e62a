"""Times ascribe-hooks on copies of a folder of Markdown, and prints a table. Exits 1 if a bound is missed.

Each time is the median of whole processes, after one run to warm up. A job and what it is compared with take turns.
Slow rows run three or five times, and those near their bound more often than `--runs` says.
The rows that compare with 0.1 take it from this project's git history.
lychee, rumdl and pre-commit must be installed. The modules beside this one say how each row is set up.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import commits
import growth
import sphinx_site
from bench import Bench
from timing import prepare

import commands

ROWS = commits.ROWS | commands.ROWS | growth.ROWS | sphinx_site.ROWS


def is_missed(result):
    return result.bound is not None and result.seconds > result.bound * result.its_seconds


def as_line(result):
    ratio = f"{result.seconds / result.its_seconds:.2f} × {result.against} ({result.its_seconds * 1000:,.0f} ms)"
    bound = "" if result.bound is None else f"{result.bound} ×"
    if is_missed(result):
        bound += " MISSED"
    return f"| {result.work} | {result.seconds * 1000:,.0f} ms | {ratio} | {bound} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", help="default: 1,000 generated pages")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, metavar="NAME", help=", ".join(ROWS))
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--cpu", action="store_true", help="CPU time in place of elapsed time, for a busy machine")
    arguments = parser.parse_args()
    prepare()
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.folder, Path(scratch), arguments.runs, arguments.cpu)
        pages = list(bench.pages.rglob("*.md"))
        print(f"{len(pages):,} pages, {sum(page.stat().st_size for page in pages) / 1e6:.1f} MB\n")
        print("| Work | Time | Ratio | Bound |\n|---|---|---|---|")
        for name in dict.fromkeys(arguments.rows):
            for result in ROWS[name](bench):
                print(as_line(result), flush=True)
                missed |= is_missed(result)
    return missed


if __name__ == "__main__":
    sys.exit(main())
