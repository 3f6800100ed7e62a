import pytest

from sandbox import PROGRAM

CONFIG, INDEX, TASKS, EXT = "MEM.config.md", "MEM.index.md", "tasks/index.md", "extensions/EXT.md"
DECISION, LOG = "decisions/2026-02-10-store-heights.md", "logs/2026-02-10.md"
OPEN, DONE = "tasks/current/calibration-warning.md", "tasks/done/retry-reads.md"
OVERVIEW, STYLE = "architecture/system-overview.md", "link_style: markdown"


@pytest.fixture
def mem(repo):
    repo.copy_fixture("mem").commit()
    return repo


def found(repo, *words):
    return [finding.removeprefix("MEM/") for finding in repo.findings(*words)]


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (CONFIG, STYLE, "link_style: html", [f"{CONFIG}:4 mem-config"]),
        (CONFIG, STYLE, "agent_credit: maybe", [f"{CONFIG}:4 mem-config"]),
        (CONFIG, STYLE, "agent_tmp_retention_days: 1.5", [f"{CONFIG}:4 mem-config"]),
        (CONFIG, STYLE, "a: b: c", [f"{CONFIG}:4 mem-config"]),
        (CONFIG, STYLE, "mem_source: remote", [f"{CONFIG}:4 mem-config"]),
        (CONFIG, STYLE, "mem_source: remote\nmem_remote_url: https://example.com", []),
        (CONFIG, STYLE, "project_id: null\nagent_tmp_retention_days: 0", []),
        (CONFIG, STYLE, "link_stile: markdown", [f"{CONFIG}:4 mem-config-unknown"]),
        (CONFIG, STYLE, "archive_completed_tasks: true", [f"{CONFIG}:4 mem-config-unknown"]),
        (CONFIG, STYLE, "extensions_charts_width: 1", []),
        (CONFIG, STYLE, "extensions_check_update: true", [f"{CONFIG}:4 mem-config-unknown"]),
        (DECISION, "## Rationale", "## Why", [f"{DECISION}:1 mem-decision-sections"]),
        (DECISION, "## Rationale", "### 3. RATIONALE", []),
        (DECISION, "Accepted", "Superseded", [f"{DECISION}:3 mem-decision-superseded"]),
        (DECISION, "Accepted", "Accepted; nothing superseded", []),
        (LOG, "up-to-date", "skipped", [f"{LOG}:1 mem-log-status"]),
        (LOG, "> MEM auto-update: up-to-date.", "> **MEM auto-update:** failed, offline", []),
        (OPEN, "Status: Open", "- **Status**: won't fix", [f"{OPEN}:3 mem-item-status"]),
        (OPEN, "Status: Open", "## Status\n\nDONE", [f"{OPEN}:5 mem-item-status"]),
        (OPEN, "Status: Open", "Status: Parked", []),
        (OPEN, "Status: Open", "```\nStatus: Done\n```", []),
        (DONE, "Completed", "In progress", [f"{DONE}:3 mem-item-status"]),
        (DONE, "Status: Completed", "", [f"{DONE}:1 mem-item-status"]),
        (DONE, "Status: Completed", "> status: mitigated", []),
        (TASKS, "- [Retry a silent gauge](done/retry-reads.md)", "", [f"{DONE}:1 page-unindexed"]),
        (TASKS, "## Done", "## Blocked", [f"{TASKS}:9 mem-index-group"]),
        (TASKS, "## Done", "## Earlier", []),
        (TASKS, "warning.md)", "warning.md), after [retries](done/retry-reads.md)", []),
        (INDEX, "- [System overview](architecture/system-overview.md)", "", [f"{OVERVIEW}:1 page-orphan"]),
        (INDEX, "- [Tasks](tasks/index.md)", "", []),
        (INDEX, "[Tasks](tasks/index.md)", "[[naming]] [[comments]]", [f"{INDEX}:6 mem-link-style"]),
        (INDEX, "[Tasks](tasks/index.md)", "[Notes](.tmp/notes.md)", [f"{INDEX}:6 mem-temporary-file"]),
        (EXT, "- **default mode**: ask\n", "", [f"{EXT}:3 mem-extension"]),
        (EXT, "active", "enabled", [f"{EXT}:6 mem-extension"]),
        (EXT, "extensions/charts/", "extensions/gone/", [f"{EXT}:5 mem-extension"]),
        (EXT, "charts/index.md\n- **status**: active", "gone/index.md\n- **status**: disabled", []),
        (EXT, "### charts", "### other\n\n- **status**: declined\n\n```\n### x\n- **status**: ?\n```\n### charts", []),
        (EXT, "1.0.0", "1.1.0", [f"{EXT}:7 mem-extension-version"]),
        (EXT, "1.0.0", "`v1.0.0`", []),
        ("extensions/charts/index.md", "- **version**: 1.0.0", "", [f"{EXT}:7 mem-extension-version"]),
        (OVERVIEW, "src/logger.py", "lib/logger.py", [f"{OVERVIEW}:7 source-missing"]),
        (OVERVIEW, "src/logger.py", "src/logger.py:12", []),
        (OVERVIEW, "src/logger.py", "src/*.py", []),
        (OVERVIEW, "`read_gauge`", "`src/gone.py`", [f"{OVERVIEW}:3 source-missing"]),
        (OVERVIEW, "`read_gauge`", "`os/path.py` `src/<name>.py` `src/gone`", []),
        (OPEN, "Record", "Write `src/planned.py`, and record", []),
        (DONE, "Three", "In `src/gone.py`, three", []),
    ],
)
def test_an_edit(mem, name, old, new, expected):
    mem.edit(f"MEM/{name}", old, new).stage()
    assert found(mem) == found(mem, "--staged") == expected


@pytest.mark.parametrize(
    ("name", "rule", "fires"),
    [
        ("decisions/store-heights.md", "mem-decision-name", True),
        ("decisions/2026-02-30-no-such-day.md", "mem-decision-name", True),
        ("decisions/README.md", "mem-decision-name", False),
        ("logs/2026-2-1.md", "mem-log-name", True),
        ("logs/index.md", "mem-log-name", False),
        ("tasks/loose.md", "mem-item-misplaced", True),
        ("tasks/current/group/inner.md", "mem-item-misplaced", False),
        ("archive/old.md", "mem-archive-category", True),
        ("archive/docs/old.md", "mem-archive-category", False),
    ],
)
def test_a_new_page(mem, name, rule, fires):
    assert found(mem.write({f"MEM/{name}": ""}), "--select", rule) == [f"{name}:1 {rule}"] * fires


@pytest.mark.parametrize("name", ["MEM.upgrade.md", "docs/page.template.md", "extensions/charts/guide.md"])
def test_files_that_are_not_pages(mem, name):
    assert found(mem.write({f"MEM/{name}": "[x](gone.md)"})) == []


@pytest.mark.parametrize(
    "files", [{"MEM.project.md": None}, {"troubleshooting/current/leak.md": ""}, {"archive/docs/old.md": ""}]
)
def test_a_missing_file_is_reported_on_mem_md(mem, files):
    mem.stage({f"MEM/{name}": text for name, text in files.items()})
    assert found(mem) == found(mem, "--staged") == ["MEM.md:1 mem-file-missing"]


def test_a_fresh_install_is_clean(repo):
    assert repo.write({"MEM/MEM.md": "MEM version: 1.4.0\n", "MEM/MEM.config.md": "No block.\n"}).findings() == []


def test_at_the_root_only_its_own_files_belong_to_it(repo):
    files = {"MEM.md": "MEM version: 1.2.2", "MEM.index.md": "", "MEM.project.md": ""}
    repo.write(files | {"docs/a.md": "[[gone]]", "README.md": "[[gone]]", "site/b.md": "[[gone]]"})
    assert repo.findings("--select", "link-broken") == ["docs/a.md:1 link-broken"]


@pytest.mark.parametrize(
    ("setting", "name", "old", "new"),
    [
        ("move_completed_tasks_to_done: false", OPEN, "Open", "Done"),
        ("kb_language: it", DECISION, "## Rationale", "## Motivazione"),
        ("mem_auto_update: false", LOG, "> MEM auto-update: up-to-date.", ""),
    ],
)
def test_its_settings_turn_rules_off(mem, setting, name, old, new):
    assert found(mem.edit(f"MEM/{name}", old, new)) != []
    assert found(mem.edit(f"MEM/{CONFIG}", "kb_language: en", setting)) == []


def test_an_extension_register_may_be_a_table(mem):
    header = "| id | path | status | version | triggers | description | external actions | default mode |\n"
    row = "| charts | extensions/charts | active | 2.0.0 | charts | draws | none | ask |\n"
    assert found(mem.write({f"MEM/{EXT}": header + "|---" * 8 + "|\n" + row})) == [f"{EXT}:3 mem-extension-version"]


def test_the_remote_cache_may_exist_but_not_be_linked(mem):
    assert found(mem.write({"MEM/MEM.remote-cache.md": "[x](gone.md)"})) == []
    mem.edit(f"MEM/{INDEX}", "tasks/index.md", "MEM.remote-cache.md")
    assert found(mem) == [f"{INDEX}:6 mem-cache-linked"]


def test_a_temporary_file_forced_into_git(mem):
    assert found(mem.write({"MEM/.tmp/.gitignore": "*\n", "MEM/.tmp/scratch.txt": ""})) == []
    mem.git("add", "--force", "MEM/.tmp/scratch.txt")
    assert found(mem, "--staged") == [".tmp/scratch.txt:1 mem-temporary-file"]


def test_a_broken_link_in_a_log_is_only_advice(mem):
    result = mem.edit(f"MEM/{LOG}", "retry-reads", "gone").run("check")
    assert (result.code, "advice link-broken" in result.out) == (0, True)


def test_a_superseded_decision_may_move_and_may_not_be_deleted(mem):
    old = "MEM/decisions/2025-01-01-counts.md"
    mem.commit({old: "Status: Superseded by [heights](2026-02-10-store-heights.md)\n"})
    wanted = ("--staged", "--select", "mem-decision-deleted")
    assert mem.move(old, "MEM/archive/decisions/2025-01-01-counts.md").stage().findings(*wanted) == []
    mem.stage({"MEM/archive/decisions/2025-01-01-counts.md": None})
    assert mem.findings(*wanted) == [f"{old}:1 mem-decision-deleted"]


def test_deleting_a_source_is_reported_on_the_pages_that_cite_it(mem):
    mem.edit(f"MEM/{OPEN}", "Record", "In `src/logger.py`, record").commit()
    mem.stage({"src/logger.py": None})
    assert found(mem, "--staged") == [f"{OVERVIEW}:7 source-missing", f"{OPEN}:5 source-missing"]


def test_a_new_top_level_folder_makes_a_code_span_a_citation(mem):
    mem.edit(f"MEM/{OVERVIEW}", "`read_gauge`", "`web/app.js`").commit()
    assert found(mem.stage({"web/other.js": ""}), "--staged") == [f"{OVERVIEW}:3 source-missing"]


def test_moving_a_task_to_done_leaves_no_broken_link(mem):
    mem.git("mv", f"MEM/{OPEN}", "MEM/tasks/done/")
    mem.relink("--staged")
    assert found(mem, "--select", "link-broken,anchor-broken,page-unindexed") == []


@pytest.mark.parametrize(
    ("line", "stopped"),
    [
        ("Co-Authored-By: Claude <noreply@anthropic.com>", True),
        ("Co-authored-by: Claude Opus 4.1 <bot@example.com>", True),
        ("Co-authored-by: Copilot <1+Copilot@users.noreply.github.com>", True),
        ("Assisted-by: Cursor Agent", True),
        ("🤖 Generated with [Claude Code](https://example.com)", True),
        ("Co-authored-by: Claude Shannon <shannon@example.com>", False),
        ("Co-authored-by: Claude <claude@example.com>", False),
        ("Co-authored-by: dependabot[bot] <support@github.com>", False),
        ("Generated with protoc", False),
        ("Stop Copilot from editing the lock file", False),
        ("# Co-Authored-By: Claude <noreply@anthropic.com>", False),
    ],
)
def test_agent_credit(mem, line, stopped):
    result = mem.write({".git/message": f"Edit\n\n{line}\n"}).run("hook", "mem-agent-credit", ".git/message")
    assert result.code == stopped
    assert ("mem-agent-credit" in result.out and "SKIP=mem-agent-credit" in result.out) == stopped


def test_agent_credit_may_be_allowed_but_an_agent_is_never_the_author(mem):
    mem.edit(f"MEM/{CONFIG}", STYLE, "agent_credit: true").stage()
    mem.write({".git/message": "Edit\n\nCo-Authored-By: Claude <noreply@anthropic.com>\n"})
    hook = (*PROGRAM, "hook", "mem-agent-credit", ".git/message")
    assert mem.spawn(*hook).code == 0
    assert mem.spawn(*hook, env={"GIT_AUTHOR_NAME": "Claude", "GIT_AUTHOR_EMAIL": "noreply@anthropic.com"}).code == 1


def test_agent_credit_needs_a_mem(repo):
    repo.write({".git/message": "Edit\n\nCo-Authored-By: Claude <noreply@anthropic.com>\n"})
    assert repo.run("hook", "mem-agent-credit", ".git/message") == (0, "", "")


@pytest.mark.parametrize(
    ("path", "fails"),
    [
        ("`/home/ana/app/.env`", True),
        ("/Users/ana.", True),
        ("`C:\\Users\\Ana Reyes\\app`", True),
        ('"c:\\\\users\\\\ana"', True),
        ("/mnt/c/Users/ana/app", True),
        ("<file:///home/ana/app>", True),
        ("`~/app`, `/home/$USER/app`, `/home/<name>/app`, `/home/username/app`, `C:\\Users\\%USERNAME%`", False),
        ("`/home/runner/work`, `/Users/Shared/app`", False),
        ("https://example.com/home/news, `pages/home/index`, `GET /users/ana`", False),
    ],
)
def test_a_machine_path_counts_from_version_1_4(mem, path, fails):
    mem.edit(f"MEM/{OVERVIEW}", "tries.", f"tries. {path}").commit()
    assert found(mem) == []
    mem.edit("MEM/MEM.md", "1.2.2", "1.10.0").stage()
    assert found(mem) == found(mem, "--staged") == ([f"{OVERVIEW}:3 mem-machine-path"] if fails else [])


@pytest.mark.parametrize(
    ("name", "declared", "fires"),
    [
        ("run/draw.py", "", True),
        ("draw.ps1", "- **executable content**: none\n", True),
        ("draw.py", "- **executable content**: yes, `draw.py`\n", False),
        ("custom/mine.py", "", False),
        ("colours.json", "", False),
    ],
)
def test_an_extension_declares_its_scripts(mem, name, declared, fires):
    mem.edit(f"MEM/{EXT}", "- **default mode**", f"{declared}- **default mode**")
    mem.stage({f"MEM/extensions/charts/{name}": "1"})
    assert found(mem) == found(mem, "--staged") == [f"{EXT}:3 mem-extension"] * fires


def test_an_archive_entry_says_why_and_when(mem):
    index = """\
- [A](docs/a.md)
- [B](docs/b.md): from docs, 2026-01-05
- [C](docs/c.md): the gauge went
- [D](docs/d.md): the gauge went. Obsolete
- [E](docs/e.md)
  - replaced by the logger, 2026-01-05

## 2025

| Page | Why |
|---|---|
| [[f]] | the pier closed |
"""
    mem.write({"MEM/archive/index.md": index} | {f"MEM/archive/docs/{name}.md": "" for name in "abcdef"})
    expected = [f"archive/index.md:{line} mem-archive-category" for line in (1, 2, 3)]
    assert found(mem, "--select", "mem-archive-category") == expected


def test_what_is_inferred_from_code_names_its_source(mem):
    texts = {
        "bare": "",
        "cited": "In `src/logger.py:3`.",
        "linked": "[It](../../src/logger.py)",
        "symbol": "`read_gauge`",
    }
    mem.commit({f"MEM/docs/{name}.md": f"> Inferred from code\n\n{text}" for name, text in texts.items()})

    def wanted():
        return [one for one in mem.findings(command="review") if one.endswith("mem-source-wanted")]

    assert sorted(wanted()) == [f"MEM/docs/{name}.md:1 mem-source-wanted" for name in ("bare", "symbol")]
    mem.edit(f"MEM/{CONFIG}", STYLE, "require_source_references: false")
    assert wanted() == []
