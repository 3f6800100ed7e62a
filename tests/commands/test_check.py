import pytest

from sandbox import PROGRAM, Repo, linux_only, memo, page, posix_only, project, prose

OLD = {"a.md": page("A") + "[old](gone.md)\n[fine](b.md#b)\n", "b.md": page("B")}


@pytest.fixture
def aged(repo):
    """With a problem from before the hooks."""
    repo.commit(OLD)
    return repo


def test_text_and_json(repo):
    repo.write({"sub/a.md": "\né [x](b.md)\n", "b.md": ""})
    reason = "b.md is the only file of that name"
    hint, step = f"did you mean `../b.md`? {reason}", "1 has a likely fix: ascribe-hooks relink --likely"
    assert repo.run("check", inside="sub") == (
        1,
        f"sub/a.md:2:7: warning link-broken: `b.md` leads to nothing\n  {hint}\n1 warning.\n{step}\n",
        "",
    )
    place = {"path": "sub/a.md", "line": 2, "column": 7}
    edit = {**place, "end_line": 2, "end_column": 11, "text": "../b.md"}
    fix = {"certainty": "likely", "reason": reason, "doubts": ["it never held"], "edits": [edit]}
    words = {"message": "`b.md` leads to nothing", "hint": hint}
    assert repo.run("check", "--format", "json").json == {
        "schema_version": 1,
        "findings": [{"rule": "link-broken", "level": "warning", **place, **words, "fix": fix}],
        "summary": {"error": 0, "warning": 1, "advice": 0, "suppressed": 0},
    }


def test_a_commit_answers_for_files_that_it_never_touched(aged):
    aged.stage({"b.md": None})
    assert aged.findings("--staged") == ["a.md:5 link-broken"]
    assert "Older findings are not shown" in aged.run("check", "--staged").out
    assert aged.findings("--staged", "--all") == ["a.md:4 link-broken", "a.md:5 link-broken"]


def test_a_finding_that_only_moved_is_not_new(aged):
    aged.edit("a.md", "## A", "Above.\n\n## A").move("a.md", "renamed.md").stage()
    assert aged.findings("--staged") == []


def test_a_second_link_to_the_same_missing_page_is_new(aged):
    aged.edit("a.md", "## A", "[again](gone.md)\n## A").stage()
    assert aged.findings("--staged") == ["a.md:1 link-broken"]


def test_staged_reads_the_index_and_its_own_ignore_files(aged):
    aged.stage({"c.md": "[x](build/out.html)"}).write({"c.md": "Mended.", ".gitignore": "build/"})
    assert aged.findings("--staged") == ["c.md:1 link-broken"]
    assert "git add c.md" in aged.run("check", "--staged").out


def test_the_work_tree_has_untracked_files_and_not_ignored_ones(repo):
    repo.write({"new.md": "[x](gone.md)", "out/built.md": "[x](gone.md)", ".gitignore": "out/"})
    assert repo.findings() == ["new.md:1 link-broken"]


def test_a_file_only_announced_with_add_n_is_not_in_the_commit(aged):
    aged.stage({"c.md": "[x](d.md)"}).write({"d.md": "Text"}).git("add", "-N", "d.md")
    assert aged.findings("--staged") == ["c.md:1 link-broken"]


def test_with_no_commit_everything_is_new(repo):
    assert repo.stage(OLD).findings("--staged") == ["a.md:4 link-broken"]


def test_since_compares_with_the_merge_base(aged):
    with aged.branch("other"):
        aged.commit({"gone.md": ""})
    aged.commit({"c.md": "[x](no.md)"})
    assert aged.write({"d.md": "[x](no.md)"}).findings("--since", "other") == [
        "c.md:1 link-broken",
        "d.md:1 link-broken",
    ]


def test_in_a_merge_every_parent_is_a_baseline(aged):
    with aged.branch("other"):
        aged.commit({"theirs.md": "[old](no.md)\n[b](b.md)"})
    aged.commit({"b.md": None})
    aged.git("merge", "--no-commit", "other")
    assert aged.findings("--staged") == ["theirs.md:2 link-broken"]


def test_paths_narrow_what_is_reported(aged):
    aged.write({"sub/c.md": "[b](../b.md#b)\n[x](no.md)"})
    assert aged.findings("sub") == ["sub/c.md:2 link-broken"]
    assert "sub/c.md:2" in aged.run("check", "c.md", inside="sub").out


def test_a_folder_without_git(folder):
    folder.write(OLD | {".gitignore": "out/", "out/c.md": "[x](gone.md)"})
    assert folder.findings() == ["a.md:4 link-broken"]
    assert folder.run("check", "--staged").code == folder.run("relink").code == 2


def test_a_hint_says_what_relink_would_do(repo):
    repo.commit(project())
    repo.edit("docs/guide.md", "## Setup", "## Install").commit()
    assert "`ascribe-hooks relink` would point it at guide.md#install" in repo.run("check").out


@pytest.mark.parametrize(
    ("settings", "words", "code"),
    [
        ("", [], 1),
        ("", ["--fail-on", "error"], 0),
        ("", ["--ignore", "link-broken"], 0),
        ("", ["--select", "memo-invalid,anchor-broken"], 0),
        ('fail-on = "error"', [], 0),
        ('fail-on = "error"', ["--fail-on", "advice"], 1),
        ('[rules]\nlink-broken = "advice"', [], 0),
        ('[rules]\nlink-broken = "off"', ["--fail-on", "advice"], 0),
        ('exclude = ["/a.*"]', [], 0),
        ('exclude = ["*.md", "!a.md"]', [], 1),
        ('adopted-at = "HEAD"', [], 0),
        ('adopted-at = "HEAD"', ["--all"], 1),
    ],
)
def test_exit_codes(aged, settings, words, code):
    assert aged.write({".ascribe-hooks.toml": settings}).run("check", *words).code == code


def test_settings_may_be_in_pyproject_and_come_from_the_snapshot(aged):
    aged.write({"pyproject.toml": '[tool.ascribe-hooks]\nexclude = ["a.md"]\n'})
    assert aged.findings() == []
    assert aged.findings("--staged", "--all") == ["a.md:4 link-broken"]


def test_an_excluded_page_is_still_a_target(aged):
    assert aged.write({".ascribe-hooks.toml": 'exclude = ["b.md"]', "b.md": ""}).findings()[1:] == [
        "a.md:5 anchor-broken"
    ]


@pytest.mark.parametrize(
    ("settings", "words", "named"),
    [
        ("fail_on = 'error'", [], "the nearest is `fail-on`"),
        ("fail-on = 'never'", [], "advice, warning, error"),
        ("exclude = 'vendor'", [], "`exclude` must be a list"),
        ("[rules]\nlink-brokn = 'off'", [], "the nearest is `link-broken`"),
        ("[rules]\nmemo-long = { limt = 1 }", [], "the nearest is `limit`"),
        ("[[collections]]\nlayout = 'wiki'", [], "`collections.root` is missing"),
        ("[[collections]]\nroot = '../up'", [], "leaves the repository"),
        ("adopted-at = 'nowhere'", [], "adopted-at"),
        ("= 1", [], ".ascribe-hooks.toml is not valid TOML"),
        ("", ["--select", "link-brokn"], "the nearest is `link-broken`"),
        ("", ["--since", "nowhere"], "`nowhere`"),
        ("", ["--since=--output=x"], "no commit"),
        ("", ["no-such-path"], "no such file"),
        ("", [".."], "outside"),
        ("", ["--staged", "--since", "HEAD"], "not allowed"),
    ],
)
def test_could_not_run(aged, settings, words, named):
    result = aged.write({".ascribe-hooks.toml": settings}).run("check", *words)
    assert (result.code, result.out) == (2, "")
    assert named in result.err


@posix_only
@pytest.mark.parametrize("name", ["a b", 'it\'s "so"', "two\nlines", "-dash", "tab\there", "*", ":colon", "潮"])
def test_odd_file_names_are_ordinary(repo, name):
    repo.commit({"guide.md": page("Setup"), f"{name}.md": "[x](guide.md#setup)"})
    repo.stage({"guide.md": page("Install=Setup")})
    assert repo.findings("--staged") == [f"{name}.md:1 anchor-broken"]
    command = repo.run("relink", "--staged").out.rpartition(": git ")[2]
    if name.isprintable():
        assert repo.spawn("sh", "-c", f"git {command}").code == 0
        assert repo.findings("--staged") == []


@linux_only
def test_a_file_name_that_is_not_utf_8(repo):
    repo.commit({"guide.md": page("Setup"), "caf\udce9.md": "[x](guide.md#setup)"})
    repo.stage({"guide.md": page("Install=Setup")})
    for words in (["check", "--format=sarif"], ["check"], ["review"], ["relink"]):
        assert repo.spawn(*PROGRAM, *words).err == ""
    assert repo.findings() == []


@pytest.mark.parametrize(
    "setting",
    [
        "core.quotePath=true",
        "diff.renames=copies",
        "diff.external=false",
        "diff.noprefix=true",
        "diff.orderFile=.git/HEAD",
        "color.ui=always",
        "log.showSignature=true",
        "log.follow=true",
        "log.showRoot=false",
        "i18n.logOutputEncoding=UTF-16",
        "index.version=4",
        "core.splitIndex=true",
        "status.showUntrackedFiles=no",
    ],
)
def test_git_settings_change_nothing(repo, setting):
    repo.git("config", *setting.split("="))
    repo.commit(project() | {"memos/é.md": memo("guide.md#setup")})
    repo.move("docs/guide.md", "docs/é.md").commit()
    assert len(repo.findings("--since", "HEAD~")) == len(repo.findings(command="review")) == 2
    assert [one["new"] for one in repo.relink()["rewrites"]] == ["é.md#setup"] * 2


def test_sha_256(tmp_path):
    repo = Repo(tmp_path / "repo").init("--object-format=sha256")
    repo.commit(project())
    cause = repo.edit("docs/guide.md", "## Setup", "## Install").commit()
    assert repo.findings(command="review") == ["memos/why.md:2 memo-detached"]
    assert repo.relink()["rewrites"][0]["commit"] == cause


@pytest.mark.parametrize("ignored", ["", "*.html\n!out.html\n"])
def test_no_longer_ignoring_a_target_breaks_its_links(repo, ignored):
    repo.commit({"a.md": "[x](out.html)", ".gitignore": "*.html\n"})
    assert repo.stage({".gitignore": ignored}).findings("--staged") == ["a.md:1 link-broken"]


def test_no_longer_excluding_a_page_brings_its_findings(aged):
    aged.commit({".ascribe-hooks.toml": 'exclude = ["a.md"]'})
    assert aged.stage({".ascribe-hooks.toml": ""}).findings("--staged") == ["a.md:4 link-broken"]


def test_the_commit_that_mends_broken_settings_can_be_judged(aged):
    aged.commit({".ascribe-hooks.toml": "= broken"})
    assert aged.stage({".ascribe-hooks.toml": ""}).findings("--staged") == []


def test_deleting_many_pages_at_once(repo):
    pages = {f"{number}/page-{number}.md": prose(number) for number in range(50)}
    repo.commit(pages | {"a.md": "[x](49/page-49.md)\n[y](7)"})
    assert repo.stage(dict.fromkeys(pages)).findings("--staged") == ["a.md:1 link-broken", "a.md:2 link-broken"]


def test_git_dir_in_the_environment(aged):
    result = aged.stage({"b.md": None}).spawn(*PROGRAM, "check", "--staged", env={"GIT_DIR": ".git"})
    assert result.out.startswith("a.md:5:")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--select", "draft-stale"], "only `ascribe-hooks review` runs it"),
        (["--select", "mem-agent-credit"], "only the hook `mem-agent-credit` runs it"),
        (["--select", "memo-touched"], "needs `--staged` or `--since`"),
        (["--select", "memo-touched", "--staged"], None),
    ],
)
def test_a_selected_rule_that_cannot_run_is_named(repo, words, said):
    repo.commit({"a.md": ""})
    note = repo.run("check", *words).err
    assert said in note if said else note == ""
