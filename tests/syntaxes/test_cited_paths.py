import pytest

from sandbox import page, project, prose

FILES = {
    "docs/ops/tides.md": page("Setup", "Usage"),
    "docs/index.md": page("Welcome"),
    "lib/gauge/read.py": prose("read"),
    "lib/gauge/store.py": prose("store"),
    "lib/main.py": prose("main"),
    "top/plan.md": page("Plan"),
    "Justfile": prose("tasks"),
}


def move_things(repo):
    repo.move("lib/gauge", "lib/sensor").move("lib/main.py", "lib/cli.py").move("Justfile", "tools/Justfile")
    repo.move("docs/index.md", "docs/home.md").move("top/plan.md", "top/aims.md")
    return repo.stage({"docs/ops/tides.md": None, "docs/run/tides.md": page("Install=Setup", "Usage")})


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("AGENTS.md", "`lib/gauge/read.py:12`, lib/main.py::go.", "`lib/sensor/read.py:12`, lib/cli.py::go."),
        ("AGENTS.md", "`./lib/gauge` /lib/gauge/ `Justfile`", "`./lib/sensor` /lib/sensor/ `tools/Justfile`"),
        ("AGENTS.md", "```sh\npython gauge/store.py\n```", "```sh\npython sensor/store.py\n```"),
        ("lib/AGENTS.md", "`main.py` `../docs/index.md`", "`cli.py` `../docs/home.md`"),
        ("lib/SKILL.md", "`${CLAUDE_SKILL_DIR}/main.py`", "`${CLAUDE_SKILL_DIR}/cli.py`"),
        ("s/SKILL.md", "`${CLAUDE_PROJECT_DIR}/lib/main.py`", "`${CLAUDE_PROJECT_DIR}/lib/cli.py`"),
        ("CONTRIBUTING.md", "Start at `lib/main.py`.", "Start at `lib/cli.py`."),
        ("notes.md", "`lib/gauge/read.py`", "`lib/sensor/read.py`"),
        ("notes.md", "{% include 'gauge/read.py' %}", "{% include 'sensor/read.py' %}"),
        ("lib/README.md", "Run `./main.py`.", "Run `./cli.py`."),
        ("app.go", "// Why: docs/ops/tides.md#setup.\r\n", "// Why: docs/run/tides.md#install.\r\n"),
        ("docs/make.sh", "cat ops/tides.md", "cat run/tides.md"),
        ("old.c", b"/* \xe9t\xe9 docs/ops/tides.md */\r", b"/* \xe9t\xe9 docs/run/tides.md */\r"),
    ],
)
def test_followed(repo, name, before, after):
    repo.commit(FILES | {name: before})
    assert repo.findings("--select", "source-missing,link-broken") == []
    assert move_things(repo).findings("--staged") != []
    repo.relink("--staged")
    assert repo.files()[name] == (after if isinstance(after, bytes) else after.encode())
    assert repo.stage().findings("--staged") == []


@pytest.mark.parametrize(
    ("name", "text", "is_mentioned"),
    [
        ("tutorial.md", "Create `lib/main.py` and `docs/index.md`.", True),
        ("tutorial.md", "Edit `gauge/read.py`.", True),
        ("docs/getting-started/deploy.md", "Edit `lib/gauge/read.py`.", True),
        ("docs/quickstart.md", "Edit `lib/gauge/read.py`.", True),
        ("AGENTS.md", "See `main.py`.", True),
        ("AGENTS.md", "See `store.py`.", False),
        ("AGENTS.md", "[lib/main.py](https://example.com)", True),
        ("app.js", "import text from './docs/ops/tides.md';", True),
        ("app.py", '"""See ../ops/tides.md#usage."""', True),
        ("build.sh", "cp ${OUT}/docs/ops/tides.md .", True),
        ("tests/test_a.py", "write('docs/index.md')", True),
        ("docs/templates/plan.md", "Read `top/plan.md`.", True),
        ("Makefile", "python lib/gauge/read.py", False),
        ("CHANGELOG.md", "Added `lib/gauge/read.py`.", False),
        ("NEWS", "Added docs/ops/tides.md.", False),
        ("docs/adr/0001.md", "We keep `lib/gauge/read.py`.", False),
        ("AGENTS.md", "`old/lib/main.py` `lib/main.pyc` `lib/never.py` `v1:lib/main.py`", False),
        ("deps.lock", "docs/ops/tides.md", False),
        ("vendor/a/a.c", "// docs/ops/tides.md", False),
        ("a.bin", "\0docs/ops/tides.md", False),
        ("a.sql", "-- ascribe-hooks: ignore relink, path-mentioned\n-- docs/ops/tides.md", False),
    ],
)
def test_left(repo, name, text, is_mentioned):
    repo.commit(FILES | {name: text})
    assert set(move_things(repo).findings("--staged")) == ({f"{name}:1 path-mentioned"} if is_mentioned else set())
    sure = repo.relink("--staged")
    assert (sure["rewrites"], bool(sure["left"])) == ([], is_mentioned)
    assert {one["certainty"] for one in repo.relink("--staged", "--likely")["rewrites"]} == (
        {"likely"} if is_mentioned else set()
    )
    assert repo.stage().findings("--staged") == []


@pytest.mark.parametrize(
    ("name", "text", "rule", "level"),
    [
        ("AGENTS.md", "`lib/main.py`", "source-missing", "warning"),
        ("CONTRIBUTING.md", "`lib/main.py`", "source-missing", "advice"),
        ("notes.md", "`lib/main.py`", "path-mentioned", "advice"),
        ("app.c", "// docs/ops/tides.md", "path-mentioned", "advice"),
    ],
)
def test_deleted(repo, name, text, rule, level):
    repo.commit(FILES | {name: text})
    repo.stage({"lib/main.py": None, "docs/ops/tides.md": None})
    found = repo.run("check", "--staged", "--format", "json").json["findings"]
    assert [(one["path"], one["rule"], one["level"]) for one in found] == [(name, rule, level)]


@pytest.mark.parametrize(
    ("text", "gone", "is_mentioned"),
    [
        ("`conf/app.yml`", ["a/conf/app.yml"], False),
        ("`conf/app.yml`", ["a/conf/app.yml", "b/conf/app.yml"], True),
        ("require('tides/a/conf/app.yml')", ["a/conf/app.yml"], True),
        ("require('other/a/conf/app.yml')", ["a/conf/app.yml"], False),
    ],
)
def test_a_path_that_is_only_likely_ours(repo, text, gone, is_mentioned):
    repo.commit(
        {"go.mod": "module github.com/harbour/tides", "a/conf/app.yml": "", "b/conf/app.yml": "", "AGENTS.md": text}
    )
    assert repo.stage(dict.fromkeys(gone)).findings("--staged") == (
        ["AGENTS.md:1 path-mentioned"] if is_mentioned else []
    )


def test_a_mention_names_the_new_place(repo):
    repo.commit(FILES | {"tutorial.md": "`lib/main.py`"})
    assert "`lib/main.py` moved to `lib/cli.py`" in move_things(repo).run("check", "--staged").out


@pytest.mark.parametrize(
    ("line", "rewritten", "found"),
    [
        ("Both `lib/cli.py` and `lib/gauge/`.", "Both `lib/cli.py` and `lib/sensor/`.", []),
        ("Use `lib/cli.py` or `lib/gauge/`.", None, ["AGENTS.md:1 path-mentioned"]),
        ("Both `lib/cli.py` and `lib/sensor/`.\nIt was in `lib/gauge/read.py`.", None, []),
    ],
)
def test_a_line_that_the_change_touched(repo, line, rewritten, found):
    repo.commit(FILES | {"AGENTS.md": "Both `lib/main.py` and `lib/gauge/`."})
    move_things(repo).stage({"AGENTS.md": line}).relink("--staged")
    assert (repo.read("AGENTS.md"), repo.stage().findings("--staged")) == (rewritten or line, found)


def test_a_path_that_has_become_a_tail_is_still_followed(repo):
    repo.commit(FILES | {"AGENTS.md": "`lib/main.py`"})
    repo.move("lib", "app/lib").relink()
    assert repo.read("AGENTS.md") == "`app/lib/main.py`"


def test_a_moved_page_keeps_citing_its_neighbour(repo):
    repo.commit(FILES | {"lib/README.md": prose("about") + " `./main.py`"})
    repo.move("lib/README.md", "docs/lib.md").relink()
    assert repo.read("docs/lib.md").endswith("`../lib/main.py`")


def test_a_name_that_another_encoding_cannot_hold_is_not_written(repo):
    repo.commit(FILES | {"a.c": (text := b"/* \xe9 docs/ops/tides.md */")})
    repo.move("docs/ops/tides.md", "docs/ops/marées.md").relink()
    assert repo.files()["a.c"] == text


def test_a_memo_cites_as_a_knowledge_base_does(repo):
    repo.commit(project() | {"lib/main.py": prose("main")})
    repo.edit("memos/why.md", "The reason.", "See `lib/main.py`.").commit()
    assert repo.move("lib/main.py", "lib/cli.py").relink()["rewrites"] == []
    repo.relink("--likely")
    assert "`lib/cli.py`" in repo.read("memos/why.md")


def test_history_proves_only_what_stood_there_at_the_time(repo):
    repo.commit(FILES | {"AGENTS.md": "`lib/gauge/read.py`\n", "app.c": "// docs/ops/tides.md#setup"})
    cause = move_things(repo).commit()
    repo.commit({"AGENTS.md": repo.read("AGENTS.md") + "It was `lib/main.py` once.\n"})
    assert [(one["new"], one["commit"]) for one in repo.relink()["rewrites"]] == [
        ("lib/sensor/read.py", cause),
        ("docs/run/tides.md#install", cause),
    ]


def test_a_citation_from_another_branch_follows_a_move_in_a_merge(repo):
    repo.commit(FILES)
    with repo.branch("notes"):
        repo.commit({"AGENTS.md": "`lib/main.py`"})
    move_things(repo).commit()
    repo.run("install")
    repo.git("merge", "notes")
    assert repo.read("AGENTS.md") == "`lib/cli.py`"


def test_refs_lists_those_that_name_something(repo):
    repo.commit(FILES | {"AGENTS.md": "`docs/ops/tides.md` `docs/ops/gone.md`", "app.c": "// docs/ops/tides.md#setup"})
    found = repo.run("refs", "docs/ops", "--format", "json").json["references"]
    assert [(one["path"], one["kind"]) for one in found] == [("AGENTS.md", "path"), ("app.c", "path")]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("opening", ["", "\ufeff"])
def test_a_path_among_lines_that_need_no_reading(repo, opening, ending):
    lines = ["Straße İ `top/other.md`", "", "é `lib/main.py`, and", "\f then", "at lib/main.py."]
    text = opening + ending.join(lines)
    repo.commit(FILES | {"AGENTS.md": text.encode()})
    repo.move("lib/main.py", "lib/cli.py").stage().relink("--staged")
    assert repo.files()["AGENTS.md"] == text.replace("main.py", "cli.py").encode()


def test_a_submodule_keeps_its_slash(repo):
    repo.commit({"README.md": "The parser is in `third/party/lib/`."})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", repo.path.as_uri(), "third/party/lib")
    repo.commit()
    repo.git("mv", "third/party/lib", "third/party/parser")
    repo.stage().relink("--staged", "--likely")
    assert repo.read("README.md") == "The parser is in `third/party/parser/`."
