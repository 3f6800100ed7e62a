import pytest

from sandbox import page, project, prose

START, MONTH, LATER = "2026-03-01", "2026-03-31", "2026-04-01"
OVERVIEW, SOURCE = "MEM/architecture/system-overview.md", "src/logger.py"
TASK, DECISION = "MEM/tasks/current/calibration-warning.md", "MEM/decisions/2026-02-10-store-heights.md"


@pytest.fixture
def mem(repo):
    repo.copy_fixture("mem").commit(date=START)
    return repo


def found(repo, rule, today=START):
    findings = repo.findings("--today", today, command="review")
    return [finding.removesuffix(f" {rule}") for finding in findings if finding.endswith(f" {rule}")]


def test_source_changed(mem):
    mem.edit(SOURCE, "    ", "\t").commit(date="2026-03-02")
    assert found(mem, "source-changed") == []
    cause = mem.edit(SOURCE, "= 3", "= 5").commit(message="Try harder", date="2026-03-03")
    assert found(mem, "source-changed") == [f"{OVERVIEW}:7"]
    report = mem.run("review").out
    assert f"{cause[:7]} on 2026-03-03 (Try harder)" in report
    assert "+1 -1 lines" in report
    mem.edit(OVERVIEW, "three", "five").commit(date="2026-03-04")
    assert found(mem, "source-changed") == []


def test_symbol_missing(mem):
    mem.edit(OVERVIEW, "asks", "or `never_there` asks").commit()
    mem.edit(SOURCE, "read_gauge", "poll").commit({"src/other.py": "def read_gauge(): ...\n"})
    assert found(mem, "symbol-missing") == []
    mem.commit({"src/other.py": None})
    assert found(mem, "symbol-missing") == [f"{OVERVIEW}:3"]


def test_marker_unresolved_counts_from_the_marker_not_the_page(mem):
    mem.edit(OVERVIEW, "Related", "> Unverified: the count.\n\n> Todos are fine.\n\nRelated").commit(date=START)
    mem.edit(OVERVIEW, "three", "3").commit(date=MONTH)
    assert (found(mem, "marker-unresolved", MONTH), found(mem, "marker-unresolved", LATER)) == ([], [f"{OVERVIEW}:5"])


def test_draft_stale_and_a_move_does_not_count(mem):
    mem.commit({"MEM/drafts/idea.md": page("Idea")}, date=START)
    mem.move("MEM/drafts/idea.md", "MEM/drafts/plan.md").commit(date=MONTH)
    assert (found(mem, "draft-stale", MONTH), found(mem, "draft-stale", LATER)) == ([], ["MEM/drafts/plan.md:1"])
    assert found(mem.write({".ascribe-hooks.toml": "[rules]\ndraft-stale = { days = 31 }"}), "draft-stale", LATER) == []


def test_item_stale(mem):
    mem.commit({"MEM/tasks/current/backlog.md": "A.", "MEM/troubleshooting/current/runbook.md": "B."}, date=START)
    assert (found(mem, "item-stale", MONTH), found(mem, "item-stale", LATER)) == ([], [f"{TASK}:1"])


def test_item_done(mem):
    assert found(mem, "item-done") == []
    assert found(mem.edit(TASK, "[ ]", "[x]"), "item-done") == [f"{TASK}:5"]


def test_decision_outdated(mem):
    newer = "MEM/decisions/2026-03-01-store-both.md"
    assert found(mem.write({newer: "Builds on [it](2026-02-10-store-heights.md)."}), "decision-outdated") == []
    assert found(mem.edit(newer, "Builds on", "Supersedes"), "decision-outdated") == [f"{DECISION}:3"]
    mem.edit(DECISION, "Accepted", "Superseded by [both](2026-03-01-store-both.md)")
    mem.edit("MEM/MEM.index.md", "- [Tasks]", "- [Both](decisions/2026-03-01-store-both.md)\n- [Tasks]")
    assert found(mem, "decision-outdated") == [f"{TASK}:6"]


def test_page_wanted(mem):
    mem.write({".ascribe-hooks.toml": "[rules]\npage-wanted = { commits = 2 }"})
    for text in "ab":
        assert found(mem, "page-wanted") == []
        mem.commit({"web/app.js": text, "tests/test_app.py": text, "src/extra.py": text})
    assert found(mem, "page-wanted") == ["MEM/MEM.index.md:1"]
    assert len(found(mem.write({"MEM/conventions/naming.md": None}), "page-wanted")) == 2


@pytest.mark.parametrize(
    ("text", "suggested"),
    [
        ("The stilling well design matters.", True),
        ("Mind the datum.", True),
        ("The stilling well design matters: see [this](well.md).", False),
        ("`stilling well design`, and getting started.", False),
    ],
)
def test_link_suggested(mem, text, suggested):
    pages = {
        "docs/well": "# Stilling well design",
        "docs/start": "# Getting started",
        "glossary/a": "# Terms\n## Datum",
    }
    mem.write({f"MEM/{name}.md": title for name, title in pages.items()} | {"MEM/docs/user.md": text})
    assert found(mem, "link-suggested") == ["MEM/docs/user.md:1"] * suggested


def test_in_plain_markdown_links_are_suggested_on_request_and_never_to_an_agent_file(repo):
    titles = {"docs/well.md": "# Stilling well design", "docs/AGENTS.md": "# Gauge house rules"}
    repo.write({**titles, "docs/user.md": "Gauge house rules\n\nStilling well design"})
    assert found(repo, "link-suggested") == []
    repo.write({".ascribe-hooks.toml": '[rules]\nlink-suggested = "advice"'})
    assert found(repo, "link-suggested") == ["docs/user.md:3"]


@pytest.mark.parametrize(
    ("fixture", "last_fresh_day", "next_day", "place"),
    [
        ("hermes", "2026-03-05", "2026-03-06", "attention/current_priorities.md:3"),
        ("slate", "2026-05-30", "2026-05-31", "memory/tidewatch.md:17"),
    ],
)
def test_page_decayed(repo, fixture, last_fresh_day, next_day, place):
    repo.copy_fixture(fixture)
    assert (found(repo, "page-decayed", last_fresh_day), found(repo, "page-decayed", next_day)) == ([], [place])


def test_an_old_verification(repo):
    person = "people/harbour_master.md"
    footnotes = "Approves^[verified: 2026-01-01, by phone] `^[verified: 2020-01-01]`"
    repo.copy_fixture("hermes").edit(person, "Approves", footnotes)
    assert f"{person}:14" not in found(repo, "page-decayed", "2026-04-01")
    assert found(repo, "page-decayed", "2026-04-02").count(f"{person}:14") == 1


def test_a_fresh_hermes_install_has_not_decayed(repo):
    repo.copy_fixture("hermes").edit("attention/current_priorities.md", "2026-03-04", "1970-01-01")
    assert found(repo, "page-decayed", MONTH) == []


def test_memo_drifted(repo):
    repo.commit(project())
    repo.edit("docs/guide.md", prose("Setup", 10)[:-1], "new").edit("docs/guide.md", prose("Usage"), "New.").commit()
    assert found(repo, "memo-drifted") == []
    repo.commit({"docs/guide.md": page("Setup=rewritten")})
    assert found(repo, "memo-drifted") == ["memos/why.md:2"]
    repo.edit("memos/why.md", "The reason", "Still the reason").commit()
    assert found(repo, "memo-drifted") == []


def test_a_memo_that_follows_a_rename_has_still_drifted(repo):
    repo.commit(project())
    repo.commit({"docs/guide.md": page("Intro", "Setup=rewritten", "Usage")})
    repo.move("docs/guide.md", "docs/manual.md").edit("memos/why.md", "guide", "manual").commit()
    assert found(repo, "memo-drifted") == ["memos/why.md:2"]
    repo.edit("memos/why.md", "#setup", "#usage").commit()
    assert found(repo, "memo-drifted") == []
