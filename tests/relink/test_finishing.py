"""`--moved`, `--interactive`, and the commands that a report ends with."""

import os
import re
import shlex
import subprocess

import pytest

from sandbox import PROGRAM, memo, page, posix_only, project, prose

SITE = "https://tides.example.org"
FILES = {"mkdocs.yml": f"site_name: T\nsite_url: {SITE}/\n", "docs/old.md": page("# Old", "Setup", "Usage", "Limits")}
REWRITTEN = {"docs/old.md": None, "docs/new.md": page("# New", "Setup=other", "Running it=Usage", *"ABCDEFGH")}
ANEW = {"docs/old.md": None, "docs/new.md": page("# New", "Setup=other", "First run")}


def answering(repo, answers, *words):
    command = [*PROGRAM, "relink", "--interactive", *words]
    return subprocess.run(command, cwd=repo.path, input=answers, text=True, capture_output=True, check=True).stdout


@pytest.mark.parametrize("moment", ["staged", "committed", "still there"])
@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("p.md", "[a](docs/old.md) [b](docs/old.md#setup)", "[a](docs/new.md) [b](docs/new.md#setup)"),
        ("p.md", "[a](docs/old.md#usage)", "[a](docs/new.md#running-it)"),
        ("p.md", "[a](docs/old.md#limits)", None),
        ("CLAUDE.md", "@docs/old.md and `docs/old.md`", "@docs/new.md and `docs/new.md`"),
        ("a.py", f"HELP = '{SITE}/old/#usage'", f"HELP = '{SITE}/new/#running-it'"),
        ("mkdocs.yml", "nav: [old.md]", "nav: [new.md]"),
    ],
)
def test_every_kind_follows(repo, moment, name, before, after):
    repo.commit(FILES | {name: before})
    repo.stage({"docs/new.md": REWRITTEN["docs/new.md"]} if moment == "still there" else REWRITTEN)
    if moment == "committed":
        repo.commit()
    left = repo.relink("--moved", "docs/old.md", "docs/new.md")["left"]
    assert repo.read(name) == (after or before)
    assert [one["old"] for one in left] == ([] if after else ["docs/old.md#limits"])
    assert repo.relink("--moved", "docs/old.md", "docs/new.md")["rewrites"] == []


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("never.md", "docs/old.md", "never.md#setup", "docs/old.md#setup"),
        ("gone", "docs", "gone/old.md#setup", "docs/old.md#setup"),
        ("docs/old.md#setup", "docs/old.md#usage", "docs/old.md#setup", "docs/old.md#usage"),
        ("docs/old.md#gone", "README.md", "docs/old.md#gone", "README.md"),
        ("never.md", "docs/old.md#limits", "never.md", "docs/old.md#limits"),
        ("docs/old.md", "https://example.com/a", "docs/old.md#setup", "https://example.com/a#setup"),
    ],
)
def test_what_can_be_said(repo, old, new, before, after):
    repo.commit(FILES | {"README.md": "", "p.md": f"[a]({before})"})
    repo.relink("--moved", old, new)
    assert repo.read("p.md") == f"[a]({after})"


def test_a_memo_follows_from_a_subfolder(repo):
    repo.commit(project() | {"docs/other.md": page("Start")})
    repo.run("relink", "--moved", "guide.md#setup", "other.md#start", inside="docs")
    assert repo.read("memos/why.md") == memo("other.md#start")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gone.md", "docs/odl.md"], "the nearest is `docs/old.md`"),
        (["gone.md", "docs/old.md#stup"], "the nearest is `#setup`"),
        (["docs/old.md", "docs/old.md"], "both the old place and the new one"),
        (["docs", "p.md"], "is a folder"),
        (["p.md", "docs"], "name the file in it"),
        (["../outside.md", "p.md"], "is outside"),
        (["gone.md", "http://example.com"], "must start with https://"),
        (["gone.md", "p.md", "--moved", "gone.md", "docs/old.md"], "two new places"),
    ],
)
def test_a_wrong_move_changes_nothing(repo, words, message):
    repo.commit(FILES | {"a.md": page("A"), "p.md": "[a](gone.md) [b](a.md)"})
    before = repo.move("a.md", "b.md").files()
    result = repo.run("relink", "--moved", *words)
    assert (result.code, message in result.err, repo.files()) == (2, True, before)


def test_a_move_that_nothing_refers_to_is_said(repo):
    repo.commit(FILES)
    assert "git has no typo.md, and nothing refers to it" in repo.run("relink", "--moved", "typo.md", "docs/old.md").err


@pytest.mark.parametrize(("answers", "name"), [("y\n", "b"), ("n\n", "a"), ("q\n", "a"), ("", "a"), ("what\ny\n", "b")])
def test_one_answer_settles_a_cause_and_the_sure_fixes_need_none(repo, answers, name):
    repo.commit({"src/a.py": prose("a"), "p.md": "`src/a.py` [x](src/a.py)", "q.md": "`src/a.py`"})
    said = answering(repo.move("src/a.py", "src/b.py"), answers)
    assert (repo.read("p.md"), repo.read("q.md")) == (f"`src/{name}.py` [x](src/b.py)", f"`src/{name}.py`")
    assert ("is no answer" in said) == answers.startswith("what")


def test_a_typed_target_leads_to_a_question_about_its_section(repo):
    repo.commit(FILES | {"p.md": "[a](docs/old.md) [b](docs/old.md#usage)"})
    said = answering(repo.stage(ANEW), "7\ndocs/nwe.md\ndocs/new.md\ndocs/new.md#first-run\n", "--staged")
    assert ("no candidate 7" in said, "the nearest is `docs/new.md`" in said) == (True, True)
    assert repo.read("p.md") == "[a](docs/new.md) [b](docs/new.md#first-run)"


def test_candidates_are_numbered_in_path_order(repo):
    repo.commit({"a.md": page("A"), "p.md": "[a](a.md)"})
    answering(repo.stage({"a.md": None, "y.md": page("A"), "x.md": page("A")}), "1\n", "--staged")
    assert repo.read("p.md") == "[a](x.md)"


def printed(said, mark):
    line = next(line for line in said.splitlines() if mark in line)
    return line[line.index(": ") + 2 :]


@posix_only
def test_a_commit_is_finished_with_the_printed_commands_alone(repo):
    links = "[a](docs/old.md) [Setup](docs/a.md#setup)"
    repo.commit(FILES | {"docs/a.md": page("Intro", "Setup=more"), "p.md": links, "draft.md": ""})
    repo.run("install")
    repo.stage(ANEW | {"docs/a.md": page("Intro", "Install=more")}).write({"draft.md": "Not ready."})
    said = repo.spawn("git", "commit", "-m", "x").said
    repo.spawn("sh", "-c", printed(said, "--likely"))
    said = repo.spawn("sh", "-c", printed(said, "--moved").replace("NEW", "docs/new.md")).said
    repo.spawn("sh", "-c", printed(said, "git add"))
    repo.git("commit", "-m", "x")
    assert (repo.read("p.md"), repo.status()) == ("[a](docs/new.md) [Install](docs/a.md#install)", [" M draft.md"])


@posix_only
@pytest.mark.parametrize("name", ["a\nb.md", "a\\b.md", "a*.md", "::a.md", "##[a.md", "-a.md", "a\u202e.md"])
def test_the_printed_git_add_takes_any_name(repo, name):
    repo.commit({"g.md": page("G"), name: "[a](g.md)", "ab.md": ""})
    said = repo.move("g.md", "h.md").stage().write({"ab.md": "Not ready."}).run("relink", "--staged").out
    repo.spawn("sh", "-c", re.search("git add .*", said)[0])
    assert repo.git("diff", "--name-only").out == "ab.md\n"


def test_under_pre_commit_its_exclude_is_ours_and_the_printed_commands(repo):
    files = {"src/a.py": prose("a"), "p.md": "`src/a.py`", "frozen/p.md": (text := "`src/a.py` [a](../src/a.py)")}
    repo.commit(files | {".pre-commit-config.yaml": "exclude: |\n  (?x)^(\n    frozen/\n  )\nrepos: []\n"})
    repo.move("src/a.py", "src/b.py").stage()
    said = repo.spawn(*PROGRAM, "hook", "pre-commit", env={"PRE_COMMIT": "1"}).out
    if os.name == "posix":
        repo.spawn(*shlex.split(printed(said, "--likely")))
        assert repo.read("p.md") == "`src/b.py`"
    assert repo.read("frozen/p.md") == text


def test_a_page_that_is_gone_gets_its_redirect_once_we_are_told_where_it_went(repo):
    settings = FILES["mkdocs.yml"] + "plugins:\n  - redirects:\n      redirect_maps:\n        a.md: b.md\n"
    repo.commit(FILES | {"mkdocs.yml": settings, "docs/b.md": ""})
    command = printed(repo.stage(ANEW).run("check", "--staged").out, "--moved").replace("NEW", "docs/new.md")
    repo.run(*command.split()[1:], "--likely", "--moved", "docs/old.md#usage", "docs/new.md#first-run")
    assert repo.read("mkdocs.yml") == settings + "        old.md: new.md\n"
