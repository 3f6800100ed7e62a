import pytest

from sandbox import memo, page, posix_only, project, prose

MODEL = """\
[phrases]
product = "Tidewatch"
version = { line = "cloud" }
[releases.cloud]
live = ["2.9", "2.10"]
[features.export]
[widgets.tabs]
groupable = true
[widgets.aside]
primary = "text"
[dimensions.os]
values = ["linux"]
[notes.legal]
[glossary]
pages = ["terms.md"]
"""
PAGES = {
    "ascribe.toml": MODEL,
    "docs/a.md": "# Café\n",
    "docs/my page.md": "",
    "docs/c#.md": "",
    "docs/100%.md": "",
    "docs/.hidden/b.md": "",
    "docs/terms.md": "## Datum\n@term\n\n## Plain\n\n@include: _more.md\n",
    "docs/_more.md": "## Slack water\n@id: slack\n@term\n",
}


@pytest.mark.parametrize(
    ("rule", "abouts"),
    [
        (None, ["a.md", "./a.md#café", "my page.md", "my%20page.md", "c%23.md", "100%.md", "_more.md#slack"]),
        (None, ["phrase:product", "'phrase:{product}'", "feature:export", "widget:tabs", "dimension:os"]),
        (None, ["dimension:release", "note:legal", "note:tip", "term:datum", "term:slack", "terms.md#slack"]),
        ("memo-detached", ["a", "A.md", "a.md#Café", "a.md#caf%C3%A9", "other:thing", "Phrase:product", "no"]),
        ("memo-detached", ["phrase:gone", "term:plain", "note:gone", ".hidden/b.md", "2026-01-05"]),
        ("memo-invalid", ["'#id'", "a.md#", "/a.md", "../a.md", "x//a.md", "x%2Fa.md", "https://example.com/a"]),
        ("memo-invalid", ["phrase:a b", "'phrase:'", "a.md#two words", "42", "true", "~", "[a.md]", "' '", ""]),
    ],
)
def test_about(repo, rule, abouts):
    repo.write(PAGES | {f"memos/{number}.md": memo(about) for number, about in enumerate(abouts)})
    assert repo.findings() == [f"memos/{number}.md:2 {rule}" for number in range(len(abouts)) if rule]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("---\nabout: a.md\n---", []),
        ("\ufeff---\r\nabout: a.md # why\r\n---\r\n", []),
        ("---\n{about: a.md}\n---\n", []),
        ("---\nabout: >-\n  a.md\n---\n", []),
        ("No frontmatter.", [1]),
        ("\n---\nabout: a.md\n---\n", [1]),
        ("--- \nabout: a.md\n---\n", [1]),
        ("----\nabout: a.md\n----\n", [1]),
        ("---\n---\n", [1]),
        ("---\nabout: a.md\n", [1]),
        ("---\n- about\n---\n", [1]),
        ("---\nabout: [\n---\n", [1]),
        ("---\nabout: a.md\nabout: a.md\n---\n", [1]),
        ("---\nquote: Café\n---\n", [1]),
        ("---\nabout: a.md\ncontent: x\nauthor: y\n---\n", [3, 4]),
        ("---\nabout: a.md\nquote: 3.10\n---\n", [3]),
        ("---\nabout: phrase:product\nquote: Tide\n---\n", [3]),
        (b"---\nabout: a.md\n---\n\xff", [1]),
    ],
)
def test_frontmatter(repo, text, lines):
    repo.write(PAGES | {"memos/m.md": text})
    assert repo.findings() == [f"memos/m.md:{line} memo-invalid" for line in lines]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("# A\n# A\n# A 1", ["a", "a-1", "a-1-1"]),
        ("# A\n\n@available: cloud\n@id {permalink=true}: own\n@id: second\n# A", ["own", "a"]),
        ("# A\n\nText.\n@id: late", ["a"]),
        ("# A\n@ids: no\n# B\n\n    @id: code", ["a", "b"]),
        ("# Get {product} {version} `{product}` {other}", ["get-tidewatch-210-product-other"]),
        ("@memo:\n# Hidden\n@end\n# Seen", ["seen"]),
        ("@note: runs\non\n---\n\n@aside: too\n===\n\nPlain\n---", ["plain"]),
        ("- # In a list\n  @id: listed\n\n> # Quoted", ["listed", "quoted"]),
        ("```\n# Code\n```\n<div>\n# Html\n</div>", []),
        ("# Own\n@include: _part.md", ["own", "one", "inner", "two"]),
        ("@include: /_part.md#one", ["one", "inner"]),
        ("@include {heading=false}: _part.md#one", ["inner"]),
        ("# Own\n@include: p.md\n@include: gone.md", ["own"]),
    ],
)
def test_ids(repo, text, ids):
    repo.write({"ascribe.toml": MODEL, "docs/p.md": text, "docs/_part.md": "# One\n## Inner\n# Two\n"})
    headings = repo.run("outline", "docs/p.md", "--format", "json").json["headings"]
    assert [heading["id"] for heading in headings] == ids


QUOTED = """\
---
title: In frontmatter
---
## One

First **bold**
line.

Second block.

> Quoted over
> two lines.

### Inner

@note: In a note.

@memo: In a memo.

@tabs:
## Arm
In the arm.
@end
After the arm.

## Two

Elsewhere.
"""


@pytest.mark.parametrize(
    ("heading", "quote", "holds"),
    [
        ("one", "First **bold**  line", True),
        ("one", "over two lines", True),
        ("one", "In a note", True),
        ("arm", "In the arm", True),
        ("one", "First bold line", False),
        ("one", "first", False),
        ("one", "line. Second", False),
        ("one", "In a memo", False),
        ("one", "In frontmatter", False),
        ("one", "Elsewhere", False),
        ("arm", "After the arm", False),
    ],
)
def test_quotes(repo, heading, quote, holds):
    repo.write({"ascribe.toml": MODEL, "docs/p.md": QUOTED, "memos/m.md": memo(f"p.md#{heading}", quote)})
    assert repo.findings() == ([] if holds else ["memos/m.md:3 memo-outdated"])


def test_messages_list_the_ids_and_say_where_a_quote_now_stands(repo):
    repo.write(project("guide.md#gone") | {"memos/b.md": memo("guide.md#intro", prose("Usage")[:20])})
    output = repo.run("check").out
    assert "its ids are: intro, setup, usage" in output
    assert "another section, `#usage`" in output


@pytest.mark.parametrize(
    ("checks", "length", "level"),
    [
        ("", 2000, None),
        ("", 2001, "advice"),
        ('memo-long = "off"', 2001, None),
        ('memo-long = { level = "error", limit = 10 }', 11, "error"),
    ],
)
def test_memo_long(repo, checks, length, level):
    repo.write(project() | {"ascribe.toml": f"[checks]\n{checks}", "memos/why.md": memo("guide.md", body="é" * length)})
    found = repo.run("check", "--format", "json").json["findings"]
    assert [(one["rule"], one["level"]) for one in found] == [("memo-long", level)] * bool(level)


@pytest.mark.parametrize(
    ("about", "quote", "edited", "line"),
    [
        ("guide.md#setup", None, "Setup", 7),
        ("guide.md#setup", None, "Usage", None),
        ("guide.md", None, "Usage", 11),
        ("guide.md", prose("Setup")[:20], "Setup", 7),
        ("guide.md", prose("Setup")[:20], "Usage", None),
    ],
)
def test_memo_touched(repo, about, quote, edited, line):
    repo.commit(project() | {"memos/why.md": memo(about, quote)})
    repo.edit("docs/guide.md", prose(edited), prose(edited) + " More.").stage()
    assert repo.findings("--staged") == [f"docs/guide.md:{line} memo-touched"] * bool(line)
    assert "The reason" not in repo.run("check", "--staged").out
    assert repo.findings() == []
    assert repo.edit("memos/why.md", "The reason", "A new reason").stage().findings("--staged") == []


@pytest.mark.parametrize(
    ("model", "named"),
    [
        ("[project", "not valid TOML"),
        ("[project]\ncontent-root = 3", "project.content-root"),
        ("[phrases]\nproduct = 3", "phrases.product"),
        ('[checks]\nmemo-detached = "off"', "checks.memo-detached"),
        ('[checks]\nmemo-long = "loud"', "checks.memo-long"),
        ("[checks]\nmemo-long = { limit = 0 }", "checks.memo-long.limit"),
        ('[from."gone.toml"]\ntake = ["phrases"]', "gone.toml"),
    ],
)
def test_a_broken_model_is_exit_2_naming_the_key(repo, model, named):
    result = repo.write(project() | {"ascribe.toml": model}).run("check")
    assert result.code == 2
    assert "ascribe.toml" in result.err
    assert named in result.err


def test_the_commit_that_mends_a_broken_model_can_be_judged(repo):
    repo.commit(project() | {"ascribe.toml": "[project"})
    assert repo.stage({"ascribe.toml": ""}).run("check", "--staged").code == 0


def test_projects_take_from_each_other_and_keep_their_own_memos(repo):
    taker = '[from."../common/ascribe.toml"]\ntake = ["phrases"]\n'
    repo.commit(
        {
            "common/ascribe.toml": '[phrases]\nproduct = "Tidewatch"\n[features.export]\n',
            "site/ascribe.toml": taker,
            "site/docs/a.md": "# Get {product}\n",
            "site/docs/inner/ascribe.toml": "",
            "site/docs/inner/docs/b.md": "",
            "site/memos/1.md": memo("a.md#get-tidewatch"),
            "site/memos/2.md": memo("feature:export"),
            "site/memos/3.md": memo("inner/docs/b.md"),
        }
    )
    assert repo.findings() == ["site/memos/2.md:2 memo-detached", "site/memos/3.md:2 memo-detached"]
    repo.edit("common/ascribe.toml", "Tidewatch", "Tidelog").stage()
    assert repo.findings("--staged") == ["site/memos/1.md:2 memo-detached"]


def test_memos_in_the_content_root_are_one_finding(repo):
    repo.write(project("gone.md") | {"ascribe.toml": '[project]\ncontent-root = "."', "memos/a.md": ""})
    assert repo.findings() == ["memos/a.md:1 memo-invalid"]


def test_check_leaves_personal_memos_and_links_in_pages_alone_but_not_a_readme(repo):
    repo.write(project() | {".ascribe/memos/mine.md": "bad", "docs/b.md": "[x](gone.md)", "README.md": "[x](gone.md)"})
    assert repo.findings() == ["README.md:1 link-broken"]


def test_editing_an_included_page_detaches_a_memo_on_its_includer(repo):
    repo.commit(project("b.md#deep") | {"docs/b.md": "@include: _1.md", "docs/_1.md": "@include: _2.md"})
    repo.commit({"docs/_2.md": page("Deep")})
    assert repo.stage({"docs/_2.md": ""}).findings("--staged") == ["memos/why.md:2 memo-detached"]


@posix_only
def test_a_symlink_counts_only_if_it_leads_to_a_source(repo):
    repo.write(project("in.md#setup") | {"memos/out.md": memo("out.md"), "README.md": ""})
    (repo.path / "docs/in.md").symlink_to("guide.md")
    (repo.path / "docs/out.md").symlink_to("../README.md")
    assert repo.findings() == ["memos/out.md:2 memo-detached"]


@pytest.mark.parametrize(
    ("setup", "usage", "shown"),
    [
        ("Log in. Install the new agent bundle. Wait.", "Run it.", '3 now reads "Install the new agent bundle."'),
        ("Log in.", "Then install the agent packages.", '7 now reads "Then install the agent packages."'),
        ("Log in. The agent.", "Remove the package.", None),
    ],
)
def test_an_outdated_quote_shows_what_it_became(repo, setup, usage, shown):
    guide = f"## Setup\n\n{setup}\n\n## Usage\n\n{usage}\n"
    quoting = memo("guide.md#setup", "Install the agent package")
    repo.write({"ascribe.toml": "", "docs/guide.md": guide, "memos/why.md": quoting})
    (finding,) = repo.run("check", "--format", "json").json["findings"]
    assert finding["hint"].startswith(f"docs/guide.md:{shown}; check" if shown else "check")
