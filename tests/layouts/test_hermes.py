import pytest

PERSON, PROJECT = "people/harbour_master.md", "projects/north_pier/north_pier.md"
PATTERN, PRIORITIES = "patterns/mornings.md", "attention/current_priorities.md"
ENTRY, LATEST = "- [Mornings](patterns/mornings.md)", "- 2026-03-04: agreed on the new gauge.\n"


@pytest.fixture
def hermes(repo):
    repo.copy_fixture("hermes").commit()
    return repo


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (PERSON, "importance: high", "importance: urgent", [f"{PERSON}:5 hermes-frontmatter"]),
        (PERSON, "importance: high", 'importance: "low" # for now\nnickname: none', []),
        (PERSON, "relationship: client\n", "", [f"{PERSON}:1 hermes-frontmatter"]),
        (PERSON, "relationship: client", "relationship:", [f"{PERSON}:4 hermes-frontmatter"]),
        (PROJECT, "2026-03-04", "2026-02-30", [f"{PROJECT}:5 hermes-frontmatter"]),
        (PROJECT, "2026-03-04", "1970-01-01", []),
        (PROJECT, "---\nname", "name", [f"{PROJECT}:1 hermes-frontmatter"]),
        (PRIORITIES, "daily", "weekly", [f"{PRIORITIES}:4 hermes-decay"]),
        (PRIORITIES, "daily", "hourly", [f"{PRIORITIES}:4 hermes-frontmatter"]),
        (PATTERN, "quarterly", "monthly", []),
        (PERSON, "email:office", "E-mail office", [f"{PERSON}:9 hermes-identity"]),
        (PERSON, "identities:\n  - email:office@harbour.example", "identities: [slack:U01, 'x_2:y']", []),
        ("index.md", ENTRY, "", [f"{PATTERN}:1 page-unindexed"]),
        ("index.md", ENTRY, "- See also [Mornings](patterns/mornings.md)", [f"{PATTERN}:1 page-unindexed"]),
        ("index.md", ENTRY, "- [Early\n  mornings](patterns/mornings.md)", []),
        ("index.md", ENTRY, f"{ENTRY}\n{ENTRY}", ["index.md:18 hermes-index"]),
        ("index.md", "## Patterns", "## Concepts", ["index.md:17 hermes-index"]),
        ("index.md", "(patterns/", "(/patterns/", ["index.md:17 hermes-index"]),
        ("index.md", "## People", "## Goals\n\n## People", ["index.md:9 hermes-index"]),
        ("index.md", "## Attention", "## Goals\n\n## Attention", []),
        (PROJECT, "is ordered.", "is ordered.\n\n## Role", [f"{PROJECT}:16 hermes-sections"]),
        (PROJECT, "is ordered.", "is ordered.\n\n## Budget", []),
        (PERSON, "- 2026-02-25", "- Last week", [f"{PERSON}:23 hermes-interactions"]),
        (PERSON, "- 2026-02-25", "- 2026-03-05", [f"{PERSON}:23 hermes-interactions"]),
        (PERSON, "- 2026-02-25", "  - Nested, and undated", []),
        (PERSON, LATEST, LATEST * 30, [f"{PERSON}:52 hermes-interactions"]),
        (PERSON, LATEST, LATEST * 29, []),
        (PRIORITIES, "applied: 12", "applied: soon", [f"{PRIORITIES}:9 hermes-applied"]),
        (PRIORITIES, "-->", "-->\n<!-- applied: 12 -->", [f"{PRIORITIES}:10 hermes-applied"]),
        (PRIORITIES, "-->", "-->\n\nOne more thing.", [f"{PRIORITIES}:9 hermes-applied"]),
        (PRIORITIES, "-->", "-->\n<!-- applied: 13 -->", []),
        (PATTERN, " (inferred)", "", [f"{PATTERN}:7 hermes-unsourced"]),
        (PERSON, "^[source: call of 2026-02-25]", "", [f"{PERSON}:18 hermes-unsourced"]),
        (PERSON, "Prefers a call to a mail.^[source: call of 2026-02-25]", "", []),
        ("log.md", "2026-03-04: added the north pier project.", "x" * 401, ["log.md:3 hermes-log"]),
        ("log.md", "2026-03-04: added the north pier project.", "x" * 400, []),
        (PROJECT, "radar one.", "radar one." + " It reads.^[source: call]" * 5, [f"{PROJECT}:10 hermes-project"]),
        (PROJECT, "radar one.", "radar one." + " Dr. A. Reyes chose v2.1, e.g. Vega." * 4, []),
        (PROJECT, "## Current", "## Key People\n- The pilot\n## Current", [f"{PROJECT}:13 hermes-project"]),
        (PROJECT, "## Current", f"## Key People\n- [Master](../../{PERSON})\n  - signs\n## Current", []),
        (PROJECT, "## Current", "## Key People\n- [Pilot](pilot.md)\n## Current", [f"{PROJECT}:13 link-broken"]),
        (PROJECT, "## Current", "## Key People\n- None yet.\n## Current", []),
        (PROJECT, "is ordered.", "is ordered.\n**Health:** yellow", [f"{PROJECT}:15 hermes-project"]),
        (PROJECT, "is ordered.", "is ordered.\n- **Health**: 🟠 _Amber_, as it is late", []),
        (PERSON, "Approves", "[He](harbour_master.md) approves", [f"{PERSON}:14 hermes-self-link"]),
        (PERSON, "Approves", "[He](harbour_master.md#relationship) [approves](#relationship)", []),
        (PERSON, "north_pier.md", "gone.md", [f"{PERSON}:14 link-broken"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_edit(hermes, name, old, new, expected):
    hermes.edit(name, old, new).stage()
    assert hermes.findings() == hermes.findings("--staged", "--ignore", "hermes-record-lost") == expected


def test_an_identity_on_two_pages_is_reported_on_both(hermes):
    hermes.stage({"people/pilot.md": hermes.read(PERSON)})
    assert hermes.findings("--staged", "--select", "hermes-identity") == [
        f"{PERSON}:9 hermes-identity",
        "people/pilot.md:9 hermes-identity",
    ]


def test_logs_and_dot_names_need_nothing(hermes):
    assert hermes.write({"projects/north_pier/log.md": "Text.", "people/.draft.md": "[x](gone.md)"}).findings() == []


@pytest.mark.parametrize(
    ("name", "record"), [(PERSON, "  - email:office@harbour.example\n"), (PRIORITIES, "<!-- applied: 12 -->")]
)
def test_a_record_that_a_rewrite_drops(hermes, name, record):
    assert hermes.edit(name, record, "").stage().findings("--staged") == [f"{name}:1 hermes-record-lost"]
    assert hermes.findings() == []


def test_an_identity_that_moves_with_its_page_is_not_lost(hermes):
    hermes.move(PERSON, "people/office.md").edit("index.md", PERSON, "people/office.md").stage()
    assert hermes.findings("--staged") == []


@pytest.mark.parametrize(
    ("old", "new", "fails"),
    [
        (PERSON, "people/Harbour-Master.md", True),
        (PERSON, "people/josé_2.md", False),
        (PERSON, "people/jose\u0301.md", False),
        (PROJECT, "projects/north_pier.md", True),
        (PROJECT, "projects/north_pier/plan.md", True),
        (PROJECT, "projects/north-pier/north-pier.md", True),
        (PROJECT, "projects/pier/pier.md", False),
    ],
)
def test_names(hermes, old, new, fails):
    assert hermes.move(old, new).findings("--select", "hermes-name") == ([f"{new}:1 hermes-name"] if fails else [])


def test_event_triggers_decay_weekly(hermes):
    triggers = "attention/event_triggers.md"
    assert hermes.move(PRIORITIES, triggers).findings("--select", "hermes-decay") == [f"{triggers}:4 hermes-decay"]
    assert hermes.edit(triggers, "daily", "weekly").findings("--select", "hermes-decay") == []
