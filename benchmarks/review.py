"""Times `review` of a generated MEM with a long history, beside a cold `check`. Exits 1 past ten times that."""

import argparse
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

from generated import WORDS, linked_pages, sentence
from timing import Job, drop_cache, import_commits, measure, prepare

_SOURCES = 300


def history(pages, commits):
    """The files of each commit: a MEM whose pages cite sources, then commits that each edit a page or a source."""
    chance = random.Random(2)
    sources = {
        f"src/part{n % 12}/module{n}.py": [f"{word}_{n}" for word in chance.sample(WORDS, 30)] for n in range(_SOURCES)
    }
    texts = {}
    for name, text in linked_pages(pages).items():
        source = chance.choice(list(sources))
        marker = "\n> Unverified: taken from a chat.\n" if chance.random() < 0.1 else ""
        texts[f"MEM/docs/{name}"] = f"{text}{marker}\nIt calls `{chance.choice(sources[source])}` in `{source}`.\n"

    def code(source):
        return "".join(f"def {name}():\n    return None\n\n\n" for name in sources[source])

    index = "# Index\n\n" + "".join(f"- [Page]({name.removeprefix('MEM/')})\n" for name in list(texts)[:50])
    changed = {"MEM/MEM.md": "MEM version: 1.2.2\n", "MEM/MEM.project.md": "# Project\n", "MEM/MEM.index.md": index}
    changed |= texts | {source: code(source) for source in sources}
    for number in range(commits):
        yield changed
        if chance.random() < 0.5:
            name = chance.choice(list(texts))
            texts[name] += f"\n{sentence(chance)}\n"
            changed = {name: texts[name]}
        else:
            name = chance.choice(list(sources))
            sources[name][chance.randrange(30)] = f"{chance.choice(WORDS)}_{number}"
            changed = {name: code(name)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--commits", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    prepare()
    with tempfile.TemporaryDirectory() as folder:
        import_commits(Path(folder), history(arguments.pages, arguments.commits))
        cold = Job(Path(folder), "ascribe-hooks check", partial(drop_cache, folder), exits=(0, 1))
        check, review = measure(cold, cold._replace(command="ascribe-hooks review", exits=(0,)), runs=arguments.runs)
    ratio = review.seconds / check.seconds
    print(f"{arguments.pages:,} pages, {arguments.commits:,} commits, no cache; median of {arguments.runs} runs")
    print(f"check {check.seconds:.2f} s, review {review.seconds:.2f} s ({review.megabytes:.0f} MB): {ratio:.1f} ×")
    return ratio > 10


if __name__ == "__main__":
    sys.exit(main())
