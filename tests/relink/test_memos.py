import os

import pytest

from sandbox import memo, page, posix_only, project, prose

GUIDE, MEMO = "docs/guide.md", "memos/why.md"


def about(repo, name=MEMO):
    return repo.read(name).splitlines()[1].removeprefix("about: ")


CHANGES = {
    "reworded": ({GUIDE: page("Intro", "Install=Setup", "Usage")}, "guide.md#install"),
    "an id added": ({GUIDE: page("Intro", "Setup\n@id: first=Setup", "Usage")}, "guide.md#first"),
    "page moved": ({GUIDE: None, "docs/a/new.md": page("Intro", "Setup", "Usage")}, "a/new.md#setup"),
    "page moved and rewritten": ({GUIDE: None, "docs/b.md": page("X", "Install=Setup", "Y", "Z")}, "b.md#install"),
    "section moved": ({GUIDE: page("Intro", "Usage"), "docs/b.md": page("X", "Setup")}, "b.md#setup"),
    "into an included fragment": (
        {GUIDE: page("Intro", "Usage") + "\n@include: _part.md\n", "docs/_part.md": page("Setup")},
        "guide.md#setup",
    ),
    "needs encoding": ({GUIDE: None, "docs/c# 100%.md": page("Intro", "Setup", "Usage")}, "c%23 100%25.md#setup"),
    "reads as an entry": ({GUIDE: None, "docs/note:a.md": page("Intro", "Setup", "Usage")}, "./note:a.md#setup"),
    "needs quotes": ({GUIDE: None, "docs/[a].md": page("Intro", "Setup", "Usage")}, '"[a].md#setup"'),
}


@pytest.mark.parametrize("how", ["unstaged", "staged", "committed", "since"])
@pytest.mark.parametrize(("files", "expected"), CHANGES.values(), ids=CHANGES)
def test_a_memo_follows(repo, files, expected, how):
    if os.name == "nt" and ":" in expected:
        pytest.skip("no such file name on Windows")
    start = repo.commit(project())
    {"unstaged": repo.write, "staged": repo.stage}.get(how, repo.commit)(files)
    words = {"staged": ["--staged"], "since": ["--since", start]}.get(how, [])
    repo.relink(*words)
    assert repo.read(MEMO) == memo(expected)
    assert repo.findings() == []
    assert repo.relink(*words)["rewrites"] == []


@pytest.mark.parametrize(
    "text",
    [
        "---\nabout:   'guide.md#{}'   # keep this\n---\nguide.md#setup, with no final newline",
        '\ufeff---\r\nquote: é\r\nabout: "./guide.md#{}"\r\n---\r\n\r\nMixed\nline ends\r\n',
        "---\nabout: >-\n  guide.md#{}\n\nextra: makes it invalid\n---\n",
        "---\n{{about: guide.md#{}}}\n---\n",
        "---\nabout:\n  &name guide.md#{}\n---\n",
    ],
)
def test_only_the_value_changes(repo, text):
    repo.commit(project() | {MEMO: text.format("setup")})
    repo.edit(GUIDE, "## Setup", "## Install").relink()
    assert repo.read(MEMO) == text.format("install")


def test_a_chain_of_commits_is_followed_and_its_first_is_named(repo):
    repo.commit(project())
    cause = repo.commit({GUIDE: page("Intro", "Install=Setup", "Usage")})
    repo.move(GUIDE, "docs/manual.md").commit()
    repo.commit({"docs/manual.md": page("Intro", "Usage"), "docs/start.md": page("Install=Setup")})
    repo.edit("docs/start.md", "## Install", "## First steps")
    (rewrite,) = repo.relink()["rewrites"]
    assert (rewrite["path"], rewrite["line"], rewrite["commit"]) == (MEMO, 2, cause)
    assert (rewrite["old"], rewrite["new"]) == ("guide.md#setup", "start.md#first-steps")


def test_a_section_cut_in_one_commit_and_pasted_in_the_next(repo):
    repo.commit(project())
    repo.commit({GUIDE: page("Intro", "Usage")})
    repo.commit({"docs/start.md": page("Setup")})
    repo.relink()
    assert about(repo) == "start.md#setup"


@pytest.mark.parametrize("into", ["rename", "memo"])
def test_either_side_of_a_merge(repo, into):
    repo.commit(project() | {MEMO: memo("guide.md")})
    with repo.branch("rename"):
        cause = repo.commit({GUIDE: page("Intro", "Install=Setup", "Usage")})
    with repo.branch("memo"):
        repo.commit({"memos/new.md": memo("guide.md#setup")})
    repo.git("switch", into)
    repo.git("merge", "memo" if into == "rename" else "rename")
    assert [(one["new"], one["commit"]) for one in repo.relink()["rewrites"]] == [("guide.md#install", cause)]


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("[phrases]\nproduct = 'T'", "[phrases]\nname = 'T'", "phrase:{product}", "phrase:{name}"),
        ("[features.a]\nlabel = 'T'", "[features.b]\nlabel = 'T'", "feature:a", "feature:b"),
        ("[phrases]\nproduct = 'T'", "[phrases]\nname = 'U'", "phrase:product", "phrase:product"),
        ("[phrases]\nproduct = 'T'", "[phrases]\na = 'T'\nb = 'T'", "phrase:product", "phrase:product"),
        ("[phrases]\nproduct = 'T'\nname = 'T'", "[phrases]\nname = 'T'", "phrase:product", "phrase:product"),
        ("[phrases]\np = 'Old'", "[phrases]\np = 'New'", "guide.md#get-old", "guide.md#get-new"),
    ],
)
def test_an_edit_to_the_model(repo, old, new, before, after):
    repo.commit(project(before) | {"ascribe.toml": old, GUIDE: page("Get {p}")})
    repo.commit({"ascribe.toml": new})
    repo.relink()
    assert about(repo) == after


def test_a_term(repo):
    repo.copy_fixture("ascribe").commit()
    repo.edit("docs/glossary.md", "## Datum", "## Chart datum").relink()
    assert about(repo, "memos/datum.md") == "term:chart-datum"


def test_a_heading_that_is_no_longer_a_term_is_left(repo):
    repo.copy_fixture("ascribe").commit()
    result = repo.edit("docs/glossary.md", "@term\n", "").relink()
    assert result["rewrites"] == []
    assert (
        result["left"][0]["reason"] == "what it named is still there, but no reference of this kind can lead to it now"
    )


def test_after_a_split_a_memo_follows_its_quote_and_one_without_is_left(repo):
    first, second = prose("first"), prose("second")
    repo.commit(
        project() | {GUIDE: f"## Setup\n\n{first}\n\n{second}\n", "memos/q.md": memo("guide.md#setup", second[:20])}
    )
    result = repo.write({GUIDE: f"## One\n\n{first}\n\n## Two\n\n{second}\n"}).relink()
    assert [(one["path"], one["new"]) for one in result["rewrites"]] == [("memos/q.md", "guide.md#two")]
    assert [(one["path"], sorted(one["candidates"])) for one in result["left"]] == [
        (MEMO, ["docs/guide.md#one", "docs/guide.md#two"])
    ]


def test_a_link_that_the_author_retargeted_settles_a_doubt(repo):
    repo.commit(project() | {"docs/b.md": "See [this](guide.md#setup).\n"})
    repo.write({GUIDE: page("Intro", "All new", "Usage")})
    assert repo.relink()["rewrites"] == []
    repo.edit("docs/b.md", "#setup", "#all-new").relink()
    assert about(repo) == "guide.md#all-new"


class TestSilentReaiming:
    NAMESAKE_ABOVE = page("Setup=another", "Intro", "Setup", "Usage")

    def test_follows_the_section_once_and_says_how_to_decline(self, repo):
        repo.commit(project())
        output = repo.stage({GUIDE: self.NAMESAKE_ABOVE}).run("relink", "--staged").out
        assert "# ascribe-hooks: ignore relink" in output
        assert about(repo) == "guide.md#setup-1"
        assert repo.relink("--staged")["rewrites"] == repo.stage().relink("--staged")["rewrites"] == []

    def test_swapped_titles_are_not_swapped_back(self, repo):
        repo.commit(project())
        repo.write({GUIDE: page("Intro", "Usage=Setup", "Setup=Usage")})
        for _ in range(2):
            repo.relink()
            assert about(repo) == "guide.md#usage"

    @pytest.mark.parametrize(
        "files",
        [
            {MEMO: memo("guide.md#setup # ascribe-hooks: ignore relink")},
            {MEMO: None, "memos/new.md": memo("guide.md#setup", body=prose("new"))},
        ],
        ids=["declined", "written for the new state"],
    )
    def test_is_left(self, repo, files):
        repo.commit(project())
        assert repo.write({GUIDE: self.NAMESAKE_ABOVE} | files).relink()["rewrites"] == []

    def test_is_not_looked_for_in_history(self, repo):
        repo.commit(project())
        repo.commit({GUIDE: self.NAMESAKE_ABOVE})
        assert repo.relink()["rewrites"] == []


def test_staged_and_since_touch_only_what_that_change_broke(repo):
    repo.commit(project())
    repo.commit({GUIDE: page("Intro", "Install=Setup", "Usage")})
    repo.stage({GUIDE: page("Welcome=Intro", "Install=Setup", "Usage")})
    assert repo.relink("--staged")["rewrites"] == repo.relink("--since", "HEAD")["rewrites"] == []


def test_it_never_stages_and_prints_the_command_to_commit(repo):
    repo.commit(project())
    cause = repo.edit(GUIDE, "## Setup", "## Install").commit()
    output = repo.run("relink", inside="docs").out
    assert f"commit {cause[:7]}" in output
    assert "git add ../memos/why.md && git commit" in output
    assert repo.status() == [f" M {MEMO}"]


def test_a_dry_run_prints_a_diff_that_applies(repo):
    repo.commit(project() | {MEMO: memo("guide.md#setup").replace("\n", "\r\n")})
    repo.edit(GUIDE, "## Setup", "## Install").commit()
    result = repo.run("relink", "--dry-run")
    assert (result.code, repo.status()) == (1, [])
    repo.write({".git/fix.patch": result.out}).git("apply", ".git/fix.patch")
    assert about(repo) == "guide.md#install"
    assert repo.run("relink", "--dry-run").code == 0


def test_a_shallow_clone_says_so(repo):
    repo.commit(project())
    repo.edit(GUIDE, "## Setup", "## Install").commit()
    assert "shallow" in repo.clone("shallow", "--depth=1").run("relink").out


def test_with_autocrlf_the_file_on_disk_is_what_is_edited(repo):
    repo.commit(project() | {MEMO: "---\nquote: a\nabout: guide.md#setup\n---\n"})
    clone = repo.clone("windows", "--config=core.autocrlf=true")
    clone.edit(GUIDE, "## Setup", "## Install").stage().relink("--staged")
    assert clone.read(MEMO) == "---\r\nquote: a\r\nabout: guide.md#install\r\n---\r\n"


@posix_only
def test_the_mode_stays(repo):
    repo.commit(project())
    (repo.path / MEMO).chmod(0o750)
    repo.edit(GUIDE, "## Setup", "## Install").relink()
    assert (about(repo), (repo.path / MEMO).stat().st_mode & 0o777) == ("guide.md#install", 0o750)


@posix_only
@pytest.mark.parametrize("linked", ["memos", MEMO])
def test_nothing_is_written_through_a_symlink(repo, linked):
    repo.commit(project())
    repo.edit(GUIDE, "## Setup", "## Install").stage()
    (repo.path / linked).rename(repo.path.parent / "outside")
    (repo.path / linked).symlink_to(repo.path.parent / "outside")
    assert repo.relink("--staged")["rewrites"] == repo.relink()["rewrites"] == []
    assert about(repo) == "guide.md#setup"


def test_a_personal_memo_follows_only_what_is_committed(repo):
    mine = ".ascribe/memos/mine.md"
    repo.commit(project() | {".gitignore": ".ascribe/", mine: memo("guide.md#setup")})
    repo.edit(GUIDE, "## Setup", "## Install").relink()
    assert about(repo, mine) == "guide.md#setup"
    repo.commit()
    assert "git add" not in repo.run("relink").out
    assert about(repo, mine) == "guide.md#install"


def test_links_and_includes_in_pages_follow_too(repo):
    repo.copy_fixture("ascribe").commit()
    repo.move("docs/_support.md", "docs/_parts/get help.md").move("docs/glossary.md", "docs/ref/glossary.md")
    assert {(one["path"], one["new"]) for one in repo.relink()["rewrites"]} == {
        ("docs/install.md", "ref/glossary.md#datum"),
        ("docs/install.md", "_parts/get%20help.md"),
        ("docs/troubleshooting.md", "ref/glossary.md#datum"),
    }


def test_a_whole_project_or_its_content_root_may_move(repo):
    repo.commit(project())
    for name in ("ascribe.toml", "docs", "memos"):
        repo.move(name, f"site/{name}")
    repo.move("site/docs", "site/pages").write({"site/ascribe.toml": '[project]\ncontent-root = "pages"\n'}).stage()
    assert repo.relink("--staged") == {"schema_version": 1, "rewrites": [], "left": []}
    assert repo.findings("--staged") == []


def test_a_memos_text_has_only_likely_fixes_and_stops_no_commit(repo):
    body = "See [it](../docs/{0}#usage), `{1}/read.py`, `lib/gone.py` and https://github.com/harbour/tides/blob/main/docs/{0}."
    code = {
        "lib/read.py": "def read(): ...",
        "lib/gone.py": "1",
        "lib/a.py": "",
        "go.mod": "module github.com/harbour/tides",
    }
    before = body.format("guide.md", "lib")
    repo.commit(project() | code | {"memos/why.md": memo("guide.md#setup", body=before)})
    repo.move("docs/guide.md", "docs/use.md").move("lib/read.py", "src/read.py").stage({"lib/gone.py": None})
    repo.relink("--staged")
    assert repo.read("memos/why.md") == memo("use.md#setup", body=before)
    assert set(repo.stage().findings("--staged")) == {"memos/why.md:5 path-mentioned"}
    repo.relink("--staged", "--likely")
    assert repo.read("memos/why.md") == memo("use.md#setup", body=body.format("use.md", "src"))
