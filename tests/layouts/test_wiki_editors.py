"""What Obsidian and Marksman read as a link."""

import pytest

from sandbox import page

PROPERTIES = """\
---
up: "[a]({0}#{2})"
see: ['[b](<{1}>)', "[c](https://tides.example)", "not [a link](gone.md)"]
# old: "[d](gone.md)"
---
[e]({0}#{2})
"""


def test_a_link_in_a_property_is_spelled_as_one_in_the_body(repo):
    before = PROPERTIES.format("Plan.md", "Plan.md", "Setup")
    repo.commit({".obsidian/app.json": "{}", "Plan.md": page("Setup", "Usage"), "a.md": before})
    assert repo.findings() == []
    repo.stage({"Plan.md": None, "Ana's plan.md": page("First steps=Setup", "Usage")}).relink("--staged")
    assert repo.read("a.md") == PROPERTIES.format("Ana's%20plan.md", "Ana''s plan.md", "First%20steps")
    repo.commit()
    assert repo.stage({"Ana's plan.md": None}).findings("--staged") == [f"a.md:{n} link-broken" for n in (2, 3, 6)]


def test_outside_a_wiki_frontmatter_holds_no_links(repo):
    assert repo.stage({"a.md": '---\nup: "[a](gone.md)"\n---\n'}).findings() == []


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"b.md": "[[0412#High water]] [[Tide tables]]"}, []),
        ({"b.md": "[[tide-tables#low-water]]"}, ["b.md:1 anchor-broken"]),
        ({"0412.md": "# Currents\n\n## High water\n"}, ["a.md:1 link-broken"]),
        ({"0412.md": None}, ["a.md:1 link-broken"]),
    ],
)
def test_marksman_names_a_page_by_its_title_too(repo, change, expected):
    repo.commit(
        {".marksman.toml": "", "0412.md": "# Tide tables\n\n## High water\n", "a.md": "[[tide-tables#high-water]]"}
    )
    assert repo.stage(change).findings("--staged") == repo.findings() == expected


def test_a_text_fragment_is_no_part_of_the_id(repo):
    links = "[a](b.md#setup:~:text=a%20b) [b](b.md#:~:text=c&text=d)\n[c](b.md#gone:~:text=e)"
    assert repo.stage({"a.md": links, "b.md": page("Setup")}).findings() == ["a.md:2 anchor-broken"]
