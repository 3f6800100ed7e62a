import pytest

SOURCE = "src/auth.py"
CODE = """import os

MAX_TRIES = 3


def create_session(user):
    return poll(user)  # gently


def poll(user):
    return os.getenv("APP_HOME")
"""
RENAMED = CODE.replace("create_session", "open_session")


def told(repo, *words):
    findings = repo.run(*words, "--format", "json").json["findings"]
    return [(f"{one['path']}:{one['line']}", one["hint"]) for one in findings if one["rule"] == "symbol-missing"]


def at_commit_and_in_review(repo, change):
    at_commit = told(repo.stage(change), "check", "--staged")
    repo.commit()
    assert told(repo, "check") == []
    return at_commit, told(repo, "review")


@pytest.mark.parametrize(
    ("span", "change", "hints"),
    [
        ("create_session()", {SOURCE: RENAMED}, ["it became `open_session`"]),
        ("auth.create_session(user)", {SOURCE: RENAMED.replace("\n", "\r\n")}, ["it became `open_session`"]),
        ("create_session", {SOURCE: None, "src/login.py": RENAMED}, ["it became `open_session`"]),
        ("create_session", {SOURCE: CODE.replace("create_session(user)", "login(name, key)")}, [None]),
        ("create_session", {SOURCE: None}, []),
        ("MAX_TRIES = 3", {SOURCE: CODE.replace("MAX_TRIES = 3", "TRIES = 3\nWAITS = 3")}, [None]),
        ("$APP_HOME", {SOURCE: CODE.replace("APP_HOME", "APP_ROOT")}, ["it became `APP_ROOT`"]),
        ("poll", {SOURCE: CODE.replace("poll", "ask")}, ["it became `ask`"]),
        (
            "create_session",
            {SOURCE: RENAMED, "src/b.py": "Create_Session = create_sessions"},
            ["it became `open_session`"],
        ),
        ("create_session", {SOURCE: RENAMED, "src/old.py": "create_session = open_session\n"}, []),
        ("create_session", {SOURCE: RENAMED, "bin/create_session.sh": "true\n"}, []),
        ("create_session", {SOURCE: None, "src/login.py": CODE}, []),
        ("gently", {SOURCE: CODE.replace("  # gently", "")}, []),
        ("never_there", {SOURCE: RENAMED}, []),
    ],
)
def test_a_name_that_the_code_loses(repo, span, change, hints):
    repo.commit({SOURCE: CODE, "AGENTS.md": f"# Notes\n\nSee `{span}` in `{SOURCE}`.\n"})
    expected = [("AGENTS.md:3", hint) for hint in hints]
    assert at_commit_and_in_review(repo, change) == (expected, expected)


def test_an_unchanged_file_keeps_a_name_alive(repo):
    repo.commit({SOURCE: CODE, "src/app.py": "create_session(me)\n", "AGENTS.md": "`create_session`\n"})
    assert at_commit_and_in_review(repo, {SOURCE: RENAMED}) == ([], [])
    at_commit, in_review = at_commit_and_in_review(repo, {"src/app.py": "pass\n"})
    assert (at_commit, in_review) == ([("AGENTS.md:1", None)], [("AGENTS.md:1", "it became `open_session`")])


@pytest.mark.parametrize(
    ("page", "text", "at_commit", "in_review"),
    [
        (".cursor/rules/auth.mdc", "Call `create_session`.", True, True),
        ("MEM/docs/auth.md", "Call `create_session`.", True, True),
        ("docs/auth.md", "Call `create_session`.", False, True),
        ("docs/auth.md", "Set `APP_HOME`.", False, False),
        ("docs/auth.md", f"`{SOURCE}` reads `APP_HOME`.", False, True),
        ("MEM/logs/2026-03-01.md", "Wrote `create_session`.", False, False),
        ("memory-bank/progress.md", "Wrote `create_session`.", False, False),
        ("AGENTS.md", "`create_session` is deprecated.", False, False),
        ("AGENTS.md", "`create_session` <!-- ascribe-hooks: ignore symbol-missing -->", False, False),
    ],
)
def test_which_pages_count(repo, page, text, at_commit, in_review):
    repo.commit({SOURCE: CODE, "MEM/MEM.md": "MEM version: 1.2.2\n", page: text})
    found = at_commit_and_in_review(repo, {SOURCE: RENAMED.replace("APP_HOME", "APP_ROOT")})
    assert tuple(map(len, found)) == (at_commit, in_review)


def test_a_name_that_the_page_got_as_it_went_is_meant(repo):
    repo.commit({SOURCE: CODE, "AGENTS.md": "# Notes\n"})
    assert at_commit_and_in_review(repo, {SOURCE: RENAMED, "AGENTS.md": "Once `create_session`.\n"}) == ([], [])


def test_review_finds_the_commit_through_later_edits_and_moves(repo):
    repo.commit({SOURCE: CODE, "AGENTS.md": "`create_session`\n\nAgain, `create_session`.\n"})
    repo.move(SOURCE, "src/login.py").commit()
    cause = repo.commit({"src/login.py": RENAMED})
    repo.edit("AGENTS.md", "Again", "Once more").commit({"src/login.py": RENAMED + "WAIT = 1\n"})
    (finding,) = repo.run("review", "--format", "json").json["findings"]
    assert f"left src/login.py in {cause[:7]}" in finding["message"]
    assert finding["hint"] == "it became `open_session`\nthe page also has it on line 3"


def test_a_name_that_goes_with_a_file_that_the_page_does_not_cite(repo):
    repo.commit({SOURCE: CODE, "AGENTS.md": "`create_session`\n"})
    assert at_commit_and_in_review(repo, {SOURCE: None}) == ([("AGENTS.md:1", None)], [("AGENTS.md:1", None)])


@pytest.mark.parametrize(
    ("source", "was", "now", "count"),
    [
        ("src/sign.go", "type SignKey struct {}\n", "", 1),
        ("src/sign.go", "type SignKey struct {}\n", 'get("signKey")\n', 0),
        ("plugin.yml", "SignKey: 1\n", "", 1),
        (".github/workflows/release.yml", "SignKey: 1\n", "", 0),
        ("tests/sign.py", "SignKey = 1\n", "", 0),
    ],
)
def test_an_ordinary_page_answers_only_for_the_projects_own_names(repo, source, was, now, count):
    repo.commit({source: was, "docs/signing.md": "Set `SignKey`.\n"})
    repo.commit({source: now + "\n"})
    assert len(told(repo, "review")) == count


@pytest.mark.parametrize(
    ("source", "code", "name", "held"),
    [
        ("a.ts", "const host = 'SeaWatch'; // SeaWatch: ours\n", "SeaWatch", False),
        ("a.py", 'def f():\n    """Ask.\n\n    sea_level: in feet\n    """\n', "sea_level", False),
        ("a.ts", "import {\n  readSea,\n} from 'lib';\nreadSea();\n", "readSea", False),
        ("a.py", "ask(\n    sea_level=1,\n)\nlib.sea_level()\n", "sea_level", False),
        ("tests/a.sh", "expect sea_level\n", "sea_level", False),
        ("a.rs", "enum Tide {\n    SpringTide(u8),\n}\n", "SpringTide", True),
        ("a.go", "type T struct {\n\tSeaLevel  int\n}\n", "SeaLevel", True),
        ("a.json", '{\n  "seaLevel": 1\n}\n', "seaLevel", True),
        ("a.yml", "run: echo ${{ secrets.SEA_KEY }}\n", "SEA_KEY", True),
        ("a.py", "kind = 'SEA_KEY'\n", "SEA_KEY", False),
    ],
)
def test_only_the_codes_own_names_ever_held(repo, source, code, name, held):
    repo.commit({source: code, "AGENTS.md": f"Mind `{name}`.\n"})
    expected = [("AGENTS.md:1", None)] if held else []
    assert at_commit_and_in_review(repo, {source: f"// Once there was {name}.\n"}) == (expected, expected)
