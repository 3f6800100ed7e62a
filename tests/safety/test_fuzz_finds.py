"""Inputs on which fuzz/run.py has failed."""

import pytest

from ascribe_hooks.layouts.ascribe.memo_text import read_memo
from sandbox import page, posix_only, project


@pytest.mark.parametrize(
    ("value", "span"),
    [
        ("&a:b\n c", ":b\n c"),
        ("&a # why\n  b.md", "b.md"),
    ],
)
def test_the_span_of_about(value, span):
    data = f"---\nabout: {value}\n---\n".encode()
    about = read_memo(data).about
    assert data[about.start : about.end].decode() == span


@posix_only
def test_a_memo_whose_anchor_runs_into_its_value_is_left_whole(repo):
    text = "---\nabout: &e:t.md\n---\n\nWhy.\n"
    repo.commit(project() | {"docs/:t.md": page("Tides"), "memos/odd.md": text})
    result = repo.stage({"docs/:t.md": None, "docs/u.md": page("Tides")}).relink()
    assert [left["reason"] for left in result["left"]] == ["the new text would change how the file is read"]
    assert repo.read("memos/odd.md") == text


def test_a_bom_inside_the_frontmatter_does_not_shift_the_span():
    data = "---\n\ufeffabout: b.md\n---\n".encode()
    about = read_memo(data).about
    assert data[about.start : about.end] == b"b.md"


@pytest.mark.parametrize("blank", ["\u00a0", "\u2028", "\u3000"])
@pytest.mark.parametrize("link", ["<a href=x{}y.md>it</a>", "<a href={}y.md>it</a>"])
def test_a_commit_sees_a_destination_that_holds_a_unicode_blank(repo, link, blank):
    target = link.format(blank).partition("=")[2].partition(">")[0]
    repo.commit({"a.md": f"See {link.format(blank)}.\n", target: "# Y\n"})
    assert repo.findings() == []
    repo.git("rm", "--quiet", target)
    assert repo.findings("--staged") == ["a.md:1 link-broken"]
