import unicodedata

import pytest

from sandbox import posix_only

TARGETS = {
    "README.md": "# Top\n",
    "docs/guide.md": '# Guide\n\n## Read & write\n\n## Twice\n\n## Twice\n\n## Own {#chosen}\n\n<a id="Spot"></a>\n',
    "docs/my notes.md": "",
    "docs/c#.md": "",
    "docs/api/README.md": "# Calls\n",
    unicodedata.normalize("NFD", "docs/marée.md"): "# Marée\n",
    "src/main.py": "",
    ".gitignore": "build/\n*.pdf\n",
}


@pytest.mark.parametrize(
    ("destination", "rule"),
    [
        ("guide.md", None),
        ("./guide.md?plain=1#twice-1", None),
        ("/docs/guide.md#READ--write", None),
        ("../README.md#top", None),
        ("guide.md#chosen", None),
        ("guide.md#spot", None),
        ("guide.md#user-content-twice", None),
        ("guide.md#L3-L5", None),
        ("guide.md#", None),
        ("my%20notes.md", None),
        ("<my notes.md>", None),
        ("c%23.md", None),
        ("marée.md#mar%C3%A9e", None),
        ("api/", None),
        ("api#calls", None),
        ("../src/main.py#anything", None),
        ("../build/out.html", None),
        ("report.pdf", None),
        ("../../above.md", None),
        ("vscode://file", None),
        ("#here", None),
        ("gone.md", "link-broken"),
        ("gone.md#twice", "link-broken"),
        ("Guide.md", "link-broken"),
        ("guide", "link-broken"),
        ("/guide.md", "link-broken"),
        ("gone/", "link-broken"),
        ("a%00b/c.md", "link-broken"),
        pytest.param("long" * 2000 + "/c.md", "link-broken", id="too long"),
        ("guide.md#read-write", "anchor-broken"),
        ("guide.md#twice-2", "anchor-broken"),
        ("api#gone", "anchor-broken"),
        ("#gone", "anchor-broken"),
    ],
)
def test_resolution(repo, destination, rule):
    repo.write(TARGETS | {"docs/from.md": f"# Here\n\n[text]({destination})\n"})
    assert repo.findings() == ([f"docs/from.md:3 {rule}"] if rule else [])


@pytest.mark.parametrize(
    ("destination", "hint"),
    [
        ("Guide.md", "did you mean `guide.md`? only letter case differs"),
        ("giude.md", "did you mean `guide.md`?"),
        ("guides-.md", "did you mean `docs/guide.md`?"),
        ("main.py", "did you mean `../src/main.py`?"),
        ("src/main.py", "did you mean `../src/main.py`?"),
        ("guide.md#read-write", "did you mean `guide.md#read--write`?"),
        ("office@example.com", "mailto:"),
        ("www.example.com", "https://"),
    ],
)
def test_near_misses(repo, destination, hint):
    repo.write(TARGETS | {"docs/from.md": f"[text]({destination})\n"})
    assert hint in repo.run("check").out


def test_a_page_that_an_application_serves_may_link_from_its_public_folder(repo):
    text = "![a](/demo/a.png)\n\n![b](b.png)\n"
    repo.write({"web/public/demo/a.png": "", "web/public/demo/page.md": text, "web/page.md": text})
    broken = ["web/page.md:1", "web/page.md:3", "web/public/demo/page.md:3"]
    assert repo.findings() == [f"{place} link-broken" for place in broken]


def test_a_near_miss_that_names_the_very_file(repo):
    book = {"book.toml": "[book]\n", "src/SUMMARY.md": "- [A](use/a.md)\n- [B](use/b.md)\n", "src/use/b.md": "# B\n"}
    repo.write(book | {"src/use/a.md": "[b](./b.md/#b)\n"})
    assert "only the way it is written differs" in repo.run("check").out


def test_a_reference_link_is_reported_once_at_its_definition(repo):
    repo.write({"a.md": "[one][x] [two][x]\n\n[x]: gone.md\n"})
    assert repo.findings() == ["a.md:3 link-broken"]


def test_a_file_that_is_not_added_is_named_as_such(repo):
    repo.stage({"a.md": "[b](b.md)\n"}).write({"b.md": ""})
    output = repo.run("check", "--staged").out
    assert "not added to git" in output
    assert "git add b.md" in output


def test_an_unreadable_page_is_one_finding_and_the_run_goes_on(repo):
    repo.write({"old.md": b"# Caf\xe9\n[x](gone.md)", "a.md": "[x](old.md#any) [y](gone.md)"})
    assert repo.findings() == ["a.md:1 link-broken", "old.md:1 page-unreadable"]


def test_a_path_into_a_submodule_is_not_judged(repo):
    commit = repo.commit({"a.md": "[x](lib/README.md#any) [y](lib)"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
    assert repo.findings("--staged", "--all") == []


def test_sparse_paths_are_read_from_the_index(repo):
    repo.commit({"in/a.md": "[x](../out/b.md#there)\n[y](../out/b.md#gone)", "out/b.md": "# There\n"})
    repo.git("sparse-checkout", "set", "--sparse-index", "in")
    assert repo.findings() == ["in/a.md:2 anchor-broken"]


@posix_only
def test_a_symlinked_page_is_checked_once_from_its_real_place(repo):
    repo.write({"docs/a.md": "# A\n[b](b.md)\n[c](gone.md)", "docs/b.md": "[a](../link.md#a) [d](../folder/a.md)"})
    (repo.path / "link.md").symlink_to("docs/a.md")
    (repo.path / "folder").symlink_to("docs")
    assert repo.findings() == ["docs/a.md:3 link-broken"]


@pytest.mark.parametrize(
    ("text", "lines", "suppressed"),
    [
        ("[a](x.md) <!-- ascribe-hooks: ignore link-broken -->\n[b](y.md)", [2], 1),
        ("<!-- ascribe-hooks: ignore link-broken -->\n[a](x.md)\n[b](y.md)", [3], 1),
        ("<!-- ascribe-hooks: ignore anchor-broken, link-broken -->\r\n\r\n[a](x.md)", [], 1),
        ("[a](x.md)\n\n[b](y.md)\n\n<!-- ascribe-hooks: ignore-file link-broken -->", [], 2),
        ("[a](x.md) <!-- ascribe-hooks: ignore anchor-broken -->", [1], 0),
        ("[a](x.md) `<!-- ascribe-hooks: ignore link-broken -->`", [1], 0),
    ],
)
def test_suppression_comments(repo, text, lines, suppressed):
    report = repo.write({"a.md": text}).run("check", "--format", "json").json
    assert [finding["line"] for finding in report["findings"]] == lines
    assert report["summary"]["suppressed"] == suppressed


def test_mkdocs_has_its_own_slugs(repo):
    text = "## Read & write\n[a](#read-write)\n[b](#read--write)\n"
    repo.write({"mkdocs.yml": "docs_dir: pages\n", "pages/a.md": text, "outside.md": text})
    assert repo.findings() == ["outside.md:2 anchor-broken", "pages/a.md:3 anchor-broken"]
