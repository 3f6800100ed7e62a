"""A commit in a Sphinx site, beside one in an MkDocs site with the same words and links."""

import random
from functools import partial

from bench import HOOK, Result, commit_all, stage
from generated import paragraph
from timing import Job, write

_PAGES, _SECTIONS = 1000, 6


def _name(page):
    return f"part{page % 20}/page{page}"


def _link_in_sphinx(page, section):
    return f"See :ref:`this <topic-{page}-{section}>` and :doc:`that <../{_name(page)}>`."


def _link_in_mkdocs(page, section):
    return f"See [this](../{_name(page)}.md#topic-{page}-{section}) and [that](../{_name(page)}.md)."


def _pages(suffix, title, heading, link):
    chance = random.Random(7)

    def section(page, number):
        linked = link(chance.randrange(_PAGES), chance.randrange(_SECTIONS))
        return f"{heading.format(page, number)}\n\n{paragraph(chance, 15)}\n\n{linked}\n\n"

    return {
        f"docs/{_name(page)}{suffix}": title.format(page) + "".join(section(page, one) for one in range(_SECTIONS))
        for page in range(_PAGES)
    }


def _hook(bench, name, files, suffix, link):
    """The edit adds a reference to a section and one to a page."""
    folder = bench.scratch / name
    write(folder, files)

    def edit(data, number):
        return data + f"{link(number % _PAGES, 0)} Number {number}.\n".encode()

    return Job(commit_all(folder), HOOK, partial(stage, folder, f"docs/{_name(1)}{suffix}", edit))


def in_sphinx(bench):
    sphinx = _pages(
        ".rst", "Page {}\n=========\n\n", ".. _topic-{0}-{1}:\n\nTopic {0} {1}\n-----------", _link_in_sphinx
    )
    sphinx |= {"docs/conf.py": "project = 'Pages'\n", "docs/index.rst": ".. toctree::\n   :glob:\n\n   */*\n"}
    mkdocs = _pages(".md", "# Page {}\n\n", "## Topic {0} {1}", _link_in_mkdocs)
    mkdocs |= {"mkdocs.yml": "site_name: Pages\n", "docs/index.md": "# Pages\n"}
    ours, peer = bench.times(
        _hook(bench, "sphinx", sphinx, ".rst", _link_in_sphinx),
        _hook(bench, "mkdocs", mkdocs, ".md", _link_in_mkdocs),
        repeats=3,
    )
    yield Result("a link added in a Sphinx site of 1,000 pages", ours, "the same in MkDocs", peer, 1.2)


ROWS = {"sphinx": in_sphinx}
