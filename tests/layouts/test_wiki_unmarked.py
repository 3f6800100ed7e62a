"""Wikis with no mark among their paths, Foam, canvas files and the trash."""

import json

import pytest

from sandbox import page, prose

PLAN = page("Goals", "Steps")
NOTES = {"kb/plan.md": PLAN, "kb/a.md": "[[plan]] [[b]]\n", "kb/more/b.md": "[[Plan#Goals]]\n"}


@pytest.mark.parametrize(
    ("files", "is_read"),
    [
        ({".gitignore": ".obsidian/\r\n"}, True),
        ({".gitignore": "**/.obsidian/workspace.json\n"}, True),
        ({".gitignore": "/kb/.obsidian\n"}, True),
        ({"kb/.gitignore": ".obsidian*\n"}, True),
        ({".foam/templates/new.md": ""}, True),
        ({"kb/.vscode/foam.json": "{}"}, True),
        (NOTES, True),
        ({}, False),
        ({".gitignore": "/other/.obsidian\n# .obsidian\n.obsidian-cache\n"}, False),
        ({".gitignore": ".obsidian\n", "kb/toml.md": "[[bin]] [[lib]] [[test]] [[bench]]"}, False),
        ({"kb/plan.md": "", "kb/a.md": "[[plan]]"}, False),
        (NOTES | {"kb/toml.md": "[[bin]] [[lib]]"}, False),
        (NOTES | {".ascribe-hooks.toml": 'collections = [{ root = ".", layout = "markdown" }]'}, False),
    ],
)
def test_recognition(repo, files, is_read):
    repo.write(files | {"kb/from.md": "[[gone]]"})
    assert repo.findings() == (["kb/from.md:1 link-broken"] if is_read else [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", "Write [[a page]] to link to it."),
        ("kb/c.md", "[[1]] [[0, 1]] [[ -f x ]] [[ a == b ]] [[:alpha:]] [[toc]] [[_TOC_]] `[[x]]` $[[x]]$"),
        ("kb/c.md", "[[RFC]]\n\n[rfc]: https://example.com"),
        ("kb/read-me.md", "[[Read me]]"),
    ],
)
def test_what_is_no_broken_wikilink(repo, name, text):
    assert repo.write(NOTES | {name: text}).findings() == []


def test_a_move_is_followed_though_it_leaves_too_little_evidence(repo):
    repo.commit(NOTES)
    repo.move("kb/plan.md", "kb/roadmap.md").stage()
    assert repo.findings("--staged") == ["kb/a.md:1 link-broken", "kb/more/b.md:1 link-broken"]
    repo.relink("--staged")
    assert (repo.read("kb/a.md"), repo.read("kb/more/b.md")) == ("[[roadmap]] [[b]]\n", "[[roadmap#Goals]]\n")


def test_brackets_that_fit_a_page_by_chance_are_left(repo):
    repo.commit({"docs/bin.md": PLAN, "docs/a.md": (text := "Add a [[bin]] table.\n")})
    repo.move("docs/bin.md", "docs/binaries.md").stage()
    assert (repo.relink()["left"], repo.read("docs/a.md"), repo.findings("--staged")) == ([], text, [])


def test_a_citation_is_left_though_a_page_has_its_name(repo):
    repo.commit(NOTES | {"kb/c.md": (text := "[[Plan]]\n\n[plan]: https://example.com\n")})
    repo.move("kb/plan.md", "kb/roadmap.md").stage().relink("--staged")
    assert (repo.read("kb/c.md"), repo.stage().findings("--staged")) == (text, [])


@pytest.mark.parametrize("tip", [NOTES, {".gitignore": ".obsidian\n"}, {".foam/a.json": ""}, {".obsidian/a.json": ""}])
def test_becoming_a_wiki_shows_only_the_new_broken_links(repo, tip):
    repo.commit({"kb/plan.md": PLAN, "kb/old.md": "[[gone]] [[plan#Gone]]\n"})
    repo.stage(tip | {"kb/old.md": "[[gone]] [[plan#Gone]]\n[[typo]]\n"})
    assert repo.findings("--staged") == ["kb/old.md:2 link-broken"]


def test_a_commit_reads_a_sample_of_a_large_wiki(repo):
    repo.commit({f"kb/p{number}.md": f"[[p{number - 1}]]" for number in range(300)})
    assert repo.stage({"kb/p7.md": "[[p6]] [[p8]]"}).findings("--staged") == []
    cached = [shard.read_text().count("\n") // 2 for shard in (repo.path / ".git").rglob("glance-*")]
    assert 0 < sum(cached) < 60
    assert repo.stage({"kb/p7.md": "[[typo]]"}).findings("--staged") == ["kb/p7.md:1 link-broken"]


def test_thin_evidence_is_told_with_a_setting_that_works(repo):
    assert repo.write({"README.md": "[[bin]]", "kb/a.md": "[[plan]] [[gone]]"}).run("check").err == ""
    (line,) = repo.write({"kb/plan.md": ""}).run("check").err.splitlines()
    assert "2 wikilinks were not read" in line
    repo.write({".ascribe-hooks.toml": line.partition(", set ")[2]})
    assert (repo.run("check").err, repo.findings()) == ("", ["kb/a.md:1 link-broken"])


@pytest.mark.parametrize("mark", [{".foam/a.json": ""}, {".vscode/foam.json": "{}"}])
def test_foams_label_follows_its_wikilink(repo, mark):
    text = (
        "[[plan]] [[plan#Goals|why]]\r\n\r\n```\r\n[plan]: x.md\r\n```\r\n\r\n"
        '[plan]: plan.md "Plan"\r\n[plan#Goals|why]: plan.md#goals\r\n[other]: plan.md\r\n'
    )
    repo.commit(mark | {"plan.md": PLAN, "a.md": text})
    repo.stage({"plan.md": None, "map.md": page("Aims=Goals", "Steps")}).relink("--staged")
    new = text.replace("plan", "map").replace("Goals", "Aims").replace("goals", "aims")
    assert repo.read("a.md") == new.replace("[map]: x", "[plan]: x")


@pytest.mark.parametrize("mark", [{"kb/.obsidian/app.json": ""}, {}])
@pytest.mark.parametrize(
    "style", [{"separators": (",", ":"), "ensure_ascii": False}, {"indent": "\t", "sort_keys": True}]
)
def test_a_canvas_follows(repo, mark, style):
    def canvas(name, heading, picture):
        nodes = [
            {"id": "1", "type": "file", "file": f"é/{name}.md", "x": 0, "subpath": f"#{heading}"},
            {"id": "2", "type": "file", "file": f"é/{name}.md"},
            {"id": "3", "type": "group", "label": "plan", "background": picture},
            {"id": "4", "type": "text", "text": f'"A"\n[[{name}#{heading}|it]] `[[plan]]` [[gone]]'},
            {"id": "5", "type": "file", "file": "never.md"},
        ]
        return json.dumps({"nodes": nodes, "edges": []}, **style)

    files = {"kb/é/plan.md": PLAN, "kb/a.png": prose("png"), "kb/maps/a.canvas": canvas("plan", "Goals", "a.png")}
    repo.commit(mark | files)
    assert repo.findings() == []
    repo.move("kb/a.png", "kb/img/a.png").stage(
        {"kb/é/plan.md": None, "kb/é/map.md": page('The "aims"=Goals', "Steps")}
    )
    assert len(repo.findings("--staged")) == 4
    repo.relink("--staged")
    assert repo.read("kb/maps/a.canvas") == canvas("map", 'The "aims"', "img/a.png")


@pytest.mark.parametrize("mark", [{".obsidian/app.json": ""}, {".gitignore": ".obsidian\n"}])
def test_a_page_in_the_trash_is_gone(repo, mark):
    files = {"a.md": "[[plan]]\n", "a.canvas": '{"nodes": [{"file": "plan.md"}]}'}
    repo.commit(mark | files | {"plan.md": PLAN + "[a](a.md)"})
    repo.move("plan.md", ".trash/plan.md").stage()
    assert repo.relink("--staged")["rewrites"] == []
    assert repo.findings("--staged") == ["a.canvas:1 link-broken", "a.md:1 link-broken"]
