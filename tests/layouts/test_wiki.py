import pytest

VAULT = {
    ".obsidian/app.json": "{}",
    "topics/Spring tides.md": "# Spring tides\n\nWide. ^lag\n\n## What's new?\n\n### Detail\n\n## Other\n",
    "api/setup.md": "",
    "cli/setup.md": "",
    "files/chart.png": "",
    "files/Board.canvas": "",
    "notes/v1.2.md": "",
}


@pytest.mark.parametrize(
    ("link", "rule"),
    [
        ("[[Spring tides]]", None),
        ("[[spring TIDES.md|label]]", None),
        ("[[topics/Spring tides#whats new]]", None),
        ("[[Spring tides#What's new?#Detail]]", None),
        ("[[Spring tides#^lag]]", None),
        ("[[../cli/setup]]", None),
        ("[[#Here]]", None),
        ("![[chart.png|200]]", None),
        ("[[Board]]", None),
        ("[[v1.2]]", None),
        ("[text](../api/setup)", None),
        ("[text](../topics/Spring%20tides.md#What's%20new?)", None),
        ("[[Neap tides]]", "link-broken"),
        ("[[pics/Spring tides]]", "link-broken"),
        ("![[chart.jpg]]", "link-broken"),
        ("[[Spring tides#Gone]]", "anchor-broken"),
        ("[[Spring tides#Other#Detail]]", "anchor-broken"),
        ("[[Spring tides#^gone]]", "anchor-broken"),
        ("[[setup]]", "link-ambiguous"),
    ],
)
def test_resolution(repo, link, rule):
    repo.write(VAULT | {"notes/from.md": f"# Here\n\n{link}\n"})
    assert repo.findings() == ([f"notes/from.md:3 {rule}"] if rule else [])


def test_a_page_beside_the_link_is_not_ambiguous(repo):
    assert repo.write(VAULT | {"api/from.md": "[[setup]]"}).findings() == []


@pytest.mark.parametrize(
    ("files", "is_wiki"),
    [
        (["kb/.obsidian/app.json"], True),
        (["kb/index.md", "kb/log.md"], True),
        (["kb/MEMORY.md"], True),
        (["kb/index.md"], False),
        (["MEMORY.md", "other.md"], False),
    ],
)
def test_recognition(repo, files, is_wiki):
    repo.write(dict.fromkeys(files, "") | {"kb/a.md": "[[gone]]"})
    assert repo.findings() == ["kb/a.md:1 link-broken"] * is_wiki


def test_aliases(repo):
    settings = '[[collections]]\nroot = "notes"\nlayout = "wiki"\naliases = { en = "notes/english" }\n'
    repo.write({".ascribe-hooks.toml": settings, "notes/english/a.md": "[[en/a]] [b](/en/a.md)\n[[en/gone]]"})
    assert repo.findings() == ["notes/english/a.md:2 link-broken"]


def test_orphans_are_those_that_no_chain_from_the_index_reaches(repo):
    repo.write({"index.md": "[[a]]", "log.md": "[[c]]", "a.md": "[[b]]", "b.md": "", "c.md": "[[d]]", "d.md": "[[c]]"})
    assert repo.findings() == ["c.md:1 page-orphan", "d.md:1 page-orphan"]
    assert repo.write({"index.md": "No links yet."}).findings() == []


def test_dropping_a_link_orphans_an_untouched_page(repo):
    repo.commit({"index.md": "[[a]]", "log.md": "", "a.md": "[[b]]", "b.md": ""})
    assert repo.stage({"a.md": "Nothing."}).findings("--staged") == ["b.md:1 page-orphan"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("---\nok: 1\ntitle: Plan: two\n---\n", [3]),
        ('---\ntitle: "Plan: two"\n---\n', []),
        ("---\nnever: closed: x\n", []),
    ],
)
def test_frontmatter(repo, text, lines):
    repo.write({"kb/.obsidian/app.json": "", "kb/a.md": text, "plain.md": text})
    assert repo.findings() == [f"kb/a.md:{line} frontmatter-invalid" for line in lines]


@pytest.mark.parametrize("style", ["text", "json", "github", "sarif", "gitlab", "markdown"])
def test_a_secret_is_reported_in_a_knowledge_base_and_never_printed(repo, style):
    value = "q7Rt2Lm9Zx4Vb8Nc1Kd5Hs3Jf6Wy0Pgq7Rt2"
    text = f"Use ghp_{value}\nand [it](ghp_{value}).\n"
    repo.write({"kb/.obsidian/app.json": "", "kb/a.md": text, "plain.md": text.partition("\n")[0]})
    assert repo.findings("--select", "secret-stored") == ["kb/a.md:1 secret-stored", "kb/a.md:2 secret-stored"]
    assert value not in repo.run("check", "--format", style).said
