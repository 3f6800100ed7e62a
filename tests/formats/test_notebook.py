"""A notebook's Markdown cells are a page, and nothing else in it is."""

import json

import pytest

from ascribe_hooks.formats import notebook
from ascribe_hooks.text.source import MAX_BYTES
from sandbox import page, prose

HUB = "https://github.com/sea/tides/blob/main"


def text_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def code_cell(source, shown=""):
    output = {"output_type": "display_data", "data": {"text/markdown": shown, "application/json": {"source": shown}}}
    return {"cell_type": "code", "outputs": [output], "source": source}


def saved(*cells, **style):
    return json.dumps({"cells": cells, "nbformat": 4}, **{"indent": 1, **style}) + "\n"


@pytest.mark.parametrize("style", [{}, {"indent": None}, {"ensure_ascii": False}, {"sort_keys": True}])
@pytest.mark.parametrize("split", [str, lambda text: text.splitlines(keepends=True)])
def test_spans_are_those_of_the_file(style, split):
    text = '# Tides 🌊\n\n"é" [a](a.md)\n<img src="é.png">\n'
    cells = code_cell(split(text), "[no](no.md)"), text_cell("```\n[no](no.md)"), text_cell(split(text))
    data = saved(*cells, **style).encode()
    found = notebook.scan(data)
    assert [one.text for one in found.references] == ["a.md", "é.png"]
    for one in found.references:
        assert one.start > data.rindex(b"no.md")
        assert json.loads(b'"%s"' % data[one.start : one.end]) == one.text
        assert data.decode().split("\n")[one.line - 1][one.column - 1 :].encode().startswith(data[one.start : one.end])
    assert [title.own_id for title in found.titles] == ["Tides-🌊"]


def test_only_the_link_changes(repo):
    def lesson(name):
        cells = text_cell(["é\n", f"[a]({name}#ebb)"]), code_cell("gap = guide.md", f"[a](guide.md) {HUB}/guide.md")
        return saved(*cells).replace("\n", "\r\n")

    repo.git("remote", "add", "origin", "https://github.com/sea/tides")
    repo.commit({"guide.md": page("Ebb"), "a.ipynb": lesson("guide.md")})
    repo.move("guide.md", "sea/guide.md").stage()
    repo.relink("--staged", "--likely")
    assert (repo.path / "a.ipynb").read_bytes() == lesson("sea/guide.md").encode()


def test_a_heading_is_followed_in_jupyters_spelling(repo):
    def lesson(title, fragment):
        return saved(text_cell(f"[a](#{fragment})"), text_cell([f"## {title}\n", prose("ebb")]))

    repo.commit({"a.ipynb": lesson("Low water", "Low-water")})
    repo.stage({"a.ipynb": lesson("1. Slack water", "Low-water")})
    assert repo.findings("--staged") == ["a.ipynb:6 anchor-broken"]
    repo.relink("--staged")
    assert repo.read("a.ipynb") == lesson("1. Slack water", "1.-Slack-water")


def test_one_that_is_run_again_as_it_moves_is_the_same(repo):
    def lesson(run):
        return saved(text_cell(prose("ebb")), code_cell("plot()", prose(run, 400)))

    repo.commit({"a.ipynb": lesson("first"), "README.md": "[a](a.ipynb)\n"})
    repo.stage({"a.ipynb": None, "sea/b.ipynb": lesson("second")}).relink("--staged")
    assert repo.read("README.md") == "[a](sea/b.ipynb)\n"


UNREAD = {
    "too large": saved(text_cell("[a](none.md)"), code_cell("plot()", "A" * MAX_BYTES)),
    "a pointer": "version https://git-lfs.github.com/spec/v1\n",
    "empty": "",
    "another shape": '{"cells": [{"cell_type": "markdown", "source": 3}, 4]}',
    "nested without end": "[" * 100_000,
}


@pytest.mark.parametrize("text", UNREAD.values(), ids=UNREAD)
def test_one_that_cannot_be_read_is_taken_on_trust(folder, text):
    folder.write({"a.ipynb": text, "README.md": "[a](a.ipynb#Ebb)\n"})
    assert folder.findings() == []


def test_a_miss_is_reported_unless_a_builder_may_explain_it(folder):
    cell = text_cell(["[a](none.md)\n", "[b](../api/a.html) [c](#cell-3) ![d](attachment:d.png)"])
    folder.write({"lessons/a.ipynb": saved(cell), "mkdocs.yml": "site_name: A\n", "docs/b.ipynb": saved(cell)})
    assert folder.findings() == ["lessons/a.ipynb:7 link-broken"]
