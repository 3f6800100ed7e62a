import re

import pytest

SENTENCE = "The logger keeps each reading for 30 days before the archive takes it."
SYMPTOM = "## Symptom\n\nThe logger stops writing readings after the serial cable is replugged{}.\n"


def questions(repo):
    return repo.run("review", "--format", "json").json["questions"]


@pytest.mark.parametrize(
    ("other", "in_a_base", "in_agent_files"),
    [
        (SENTENCE.replace("30", "90"), True, True),
        (SENTENCE.replace("keeps", "never keeps"), True, True),
        (SENTENCE.replace("keeps", "does not keep"), True, True),
        (SENTENCE.replace("30", "90").replace("takes", "gets"), True, False),
        (SENTENCE, False, False),
        (SENTENCE.replace("30", "thirty"), False, False),
        (SENTENCE.replace("keeps", "never drops"), False, False),
        (SENTENCE.replace("takes", "gets"), False, False),
        ("The gauge sends 90 readings each day to the logger.", False, False),
    ],
)
def test_contradictions(repo, other, in_a_base, in_agent_files):
    pages = {"AGENTS.md": f"# A\n\n{SENTENCE}\n", "CLAUDE.md": other}
    places = [("contradiction", [("AGENTS.md", 3), ("CLAUDE.md", 1)])]
    for files, is_asked in ((pages, in_agent_files), ({".obsidian/app.json": "{}"}, in_a_base)):
        found = [
            (one["kind"], [(region["path"], region["start"]) for region in one["regions"]])
            for one in questions(repo.write(files))
        ]
        assert found == (places if is_asked else [])


@pytest.mark.parametrize(
    ("one", "other", "is_asked"),
    [
        ("4096", "4,096", False),
        ("4 096", "`4_096`", False),
        ("2", "2.0", False),
        ("10k", "10,000", False),
        ("4,096", "4,097", True),
        ("1.1", "1.10", True),
    ],
)
def test_two_spellings_of_a_number(repo, one, other, is_asked):
    repo.write({"AGENTS.md": SENTENCE.replace("30", one), "CLAUDE.md": SENTENCE.replace("30", other)})
    assert bool(questions(repo)) == is_asked


def test_ordinary_pages_and_copied_sources_are_not_compared(repo):
    assert questions(repo.write({"a.md": SENTENCE, "raw/b.md": SENTENCE.replace("30", "90")})) == []
    assert questions(repo.write({".obsidian/app.json": "{}"})) == []


def test_a_long_report_is_cut_short_and_copies_go_last(repo):
    copies = {f"raw/{number}.md": f"[gone](gone{number}.md) [a](../a.md) [b](../a.md)" for number in range(300)}
    repo.write({".obsidian/app.json": "{}", "a.md": "# A\n", "z.md": "[gone](gone.md) [a](a.md)", **copies})
    lines = repo.run("review").out.splitlines()
    assert len(lines) < 90
    assert lines[lines.index("link-broken (301)") + 1].startswith("z.md:1")
    assert any(re.fullmatch(r"  also at raw/.* and 29\d more", line) for line in lines)
    assert any("`ascribe-hooks review .`" in line for line in lines)
    assert repo.run("review", ".").out.count("leads to nothing") == 301


def test_generalize(repo):
    entries = {"a": SYMPTOM.format(""), "b": SYMPTOM.format(" at night"), "c": "## Symptom\n\nCharts render blank.\n"}
    repo.copy_fixture("mem").write({f"MEM/troubleshooting/done/{name}.md": text for name, text in entries.items()})
    (question,) = questions(repo)
    assert (question["kind"], [region["path"][-4:] for region in question["regions"]]) == (
        "generalize",
        ["a.md", "b.md"],
    )


def test_a_claim_stands_alone_and_only_while_its_memo_is_fresh(repo):
    (question,) = questions(repo.copy_fixture("memo-index"))
    assert "a height may be negative" in question["question"]
    assert [(region["path"], region["start"], region["end"]) for region in question["regions"]] == [
        ("lib/heights.py", 4, 6)
    ]
    assert ".memo" not in str(question)
    assert questions(repo.edit("lib/heights.py", "2.74", "3")) == []


def test_questions_are_capped(repo):
    claims = "".join(f"- [C{number}] [NEEDS_AGENT] claim {number} @semantic L1-2\n" for number in range(4, 30))
    repo.copy_fixture("memo-index").edit(".memo/lib__heights.py.memo.md", "- [C3]", claims + "- [C3]")
    report = repo.run("review", "--format", "json").json
    assert (len(report["questions"]), report["questions_left_out"]) == (20, 7)


@pytest.fixture
def neglected(repo):
    repo.copy_fixture("mem").commit(date="2026-01-01")
    repo.edit("MEM/MEM.config.md", "markdown", "html").commit(date="2026-01-02")
    return repo


def test_the_first_screen_says_what_to_do_first(neglected):
    result = neglected.run("review", "--today", "2026-03-01")
    lines = result.out.splitlines()
    assert lines[:2] == ["Review of 2026-03-01: 1 error, 1 advice.", "  MEM (mem): 13 pages, 12 references, 2 findings"]
    assert [line.split()[1] for line in lines[4:8]] == [
        "mem-config",
        "MEM/MEM.config.md:4",
        "item-stale",
        "MEM/tasks/current/calibration-warning.md:1",
    ]
    assert (result.code, neglected.status()) == (0, [])
    assert neglected.run("review", "--fail-on", "error").code == 1


def test_markdown_draws_the_folders(neglected):
    graph = neglected.run("review", "--format", "markdown").out.partition("```mermaid\n")[2]
    nodes = {line.split('"')[1]: line.split("[")[0].strip() for line in graph.splitlines() if '["' in line}
    assert f"{nodes['./ (3)']} -->|3| {nodes['conventions/ (3)']}" in graph


def test_paths_narrow_it(neglected):
    assert neglected.findings("MEM/tasks", command="review") == [
        "MEM/tasks/current/calibration-warning.md:1 item-stale"
    ]


def test_without_history_it_says_what_was_skipped(neglected, folder):
    folder.write(neglected.files())
    for place, cause in ((neglected.clone("shallow", "--depth=1"), "shallow"), (folder, "not in git")):
        assert place.findings(command="review") == ["MEM/MEM.config.md:4 mem-config"]
        (line,) = (line for line in place.run("review").out.splitlines() if line.startswith("Skipped"))
        assert cause in line
        assert "item-stale" in line


def test_a_date_that_could_be_misread(repo):
    assert repo.run("review", "--today", "01/02/2026").code == 2


def test_one_cause_is_one_item_with_its_places(repo):
    links = "[a](gone.md#x) [b](b.md#one)\n\n[c](b.md#two)\n"
    repo.commit({"a.md": links, "b.md": "# B\n\n[a](gone.md)\n", "c/d.md": "[a](../gone.md) [b](../b.md#one)\n"})
    lines = repo.run("review").out.splitlines()
    items = [line.partition(": ")[0] for line in lines if line.startswith(("a.md", "b.md", "c/", "  also"))]
    assert items == ["a.md:1:5", "  also at b.md:3, c/d.md:1", "a.md:1:20", "  also at c/d.md:1", "a.md:3:5"]
    assert "  - also at `b.md:3`\n  - also at `c/d.md:1`\n" in repo.run("review", "--format", "markdown").out
    assert len(repo.findings(command="review")) == 6


def test_dead_links_in_records_are_one_item_unless_a_current_page_shares_them(repo):
    repo.commit({"CHANGELOG.md": "[a](a.md)\n\n[b](b.md)\n\n[c](c.md)\n", "guide.md": "[c](c.md)\n"})
    lines = repo.write({"blog/post.md": "[d](d.md)\n"}).run("review").out.splitlines()
    items = [line.partition(": ")[0] for line in lines if line.startswith(("CHANGELOG", "guide", "  also"))]
    assert items == [
        "guide.md:1:5",
        "  also at CHANGELOG.md:5",
        "CHANGELOG.md:1:5",
        "  also at CHANGELOG.md:3, blog/post.md:1",
    ]


def test_every_finding_carries_its_fix_and_the_report_ends_with_the_command(repo):
    repo.commit({"old.md": "# Old\n"} | {f"p{number}.md": f"[{number}](old.md)\n" for number in range(30)})
    repo.move("old.md", "new.md").commit()
    fixes = [one["fix"]["edits"][0]["text"] for one in repo.run("review", "--format", "json").json["findings"]]
    assert fixes == ["new.md"] * 30
    assert re.search(r"\n30 have a sure fix: .* relink\n\Z", repo.run("review").out)


def test_a_dead_url_is_reported_where_someone_would_mend_it(repo):
    url = "https://github.com/acme/relay/blob/main/old.md\n"
    files = ["README.md", "src/app.py", "CHANGELOG.md", "rfcs/a.md", "tests/test_app.py", "tests/cassettes/a.yaml"]
    repo.git("remote", "add", "origin", "https://github.com/acme/relay.git")
    repo.commit({"old.md": "# Old\n", "src/app.py": f"# {url}"} | dict.fromkeys(files, f"# {url}"))
    repo.commit({"old.md": None})
    assert repo.findings(command="review") == ["README.md:1 link-broken", "src/app.py:1 link-broken"]


def test_a_link_that_may_be_another_projects_counts_if_it_once_held(repo):
    repo.commit({"src/a.ts": "", ".cursor/rules/a.mdc": "[a](mdc:src/a.ts)\n\n[b](mdc:src/never.ts)\n"})
    repo.commit({"src/a.ts": None})
    assert [one for one in repo.findings(command="review") if "link" in one] == [".cursor/rules/a.mdc:1 link-broken"]


def test_a_copy_is_reported_at_its_source(repo):
    text = "`WAIT` is 1, in `src/pay.py`.\n"
    repo.commit({"src/pay.py": "WAIT = 1\n", "docs/pay.md": text, "build/site/pay.md": text})
    repo.commit({"src/pay.py": "WAIT = 2\n"})
    assert repo.findings(command="review") == ["docs/pay.md:1 source-changed"]


def test_a_submodules_commit_is_no_file_that_git_has_lost(repo):
    repo.commit({"AGENTS.md": "Call `read_gauge`.\n"})
    for digit in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},lib")
        repo.write({"AGENTS.md": f"Call `read_gauge{digit}` or `read_gauge1`.\n"}).git("add", "AGENTS.md")
        repo.quietly("commit", "--quiet", "--message", "Update")
    assert repo.run("review").err == ""


@pytest.mark.parametrize(("rewrites", "expected"), [("", ["README.md:1 link-broken"]), ("rewrites: made()", [])])
def test_an_address_is_not_called_dead_where_code_computes_the_routes(repo, rewrites, expected):
    settings = "export default {{ sitemap: {{ hostname: 'https://tide.example' }}, {} }}\n".format
    pages = {"docs/index.md": "# Home\n", "docs/guide.md": "# Guide\n", "README.md": "https://tide.example/guide\n"}
    repo.commit({"docs/.vitepress/config.js": settings(""), **pages})
    repo.move("docs/guide.md", "docs/latest/guide.md").commit({"docs/.vitepress/config.js": settings(rewrites)})
    assert repo.findings(command="review") == expected


@pytest.mark.parametrize(
    ("source", "code", "is_lost"),
    [
        ("values.yaml", "log_level = 1\n", False),
        ("values.yaml", "app_log_level = 1\n", False),
        ("values.yaml", "level = 1\n", True),
        ("limits.py", "log_level = 1\n", True),
    ],
)
def test_a_variable_that_the_code_reads_in_lower_case(repo, source, code, is_lost):
    repo.commit({"AGENTS.md": "Set `APP_LOG_LEVEL`.\n", source: "APP_LOG_LEVEL: 1\nB: 2\n", "app.py": code})
    expected = ["AGENTS.md:1 symbol-missing"] * is_lost
    assert repo.stage({source: "B: 2\n"}).findings("--staged") == expected
    repo.commit()
    assert repo.findings(command="review") == expected


def test_names_that_went_with_their_files_are_one_item(repo):
    code = {"src/a.py": "def read_gauge(): ...\n", "src/b.py": "def send_reading(): ...\n"}
    repo.commit({"AGENTS.md": "Call `read_gauge`.\n\nCall `send_reading`.\n", "src/c.py": "", **code})
    repo.commit(dict.fromkeys(code))
    assert "  also at AGENTS.md:3\n" in repo.run("review").out
    assert "`send_reading` left src/b.py" in repo.run("review", ".").out


@pytest.mark.parametrize(("rest", "is_found"), [("", True), (", and `forecast.py` is its new name", False)])
def test_a_line_that_gives_the_new_path_too(repo, rest, is_found):
    repo.commit({"AGENTS.md": "Read `tides.py`.\n", "src/tides.py": "def predict(): ...\n"})
    repo.move("src/tides.py", "src/forecast.py").commit({"AGENTS.md": f"Read `tides.py`{rest}.\n"})
    assert repo.findings(command="review") == ["AGENTS.md:1 path-mentioned"] * is_found


def test_skills_that_are_misnamed_alike_are_one_item(repo):
    skill = "---\nname: kit-{}\ndescription: Does it.\n---\n"
    repo.commit({f".claude/skills/{name}/SKILL.md": skill.format(name) for name in ("pack", "ship")})
    assert "  also at .claude/skills/ship/SKILL.md:2\n" in repo.run("review").out
