import pytest

SOURCE = "src/pay.py"
CODE = "MAX_RETRIES = 3\nWAIT = 1\n\n\ndef charge_card(amount):\n    return send(amount, MAX_RETRIES)\n"
WIKI = {".ascribe-hooks.toml": '[[collections]]\nroot = "kb"\nlayout = "wiki"\n'}
TURNED_ON = {".ascribe-hooks.toml": '[rules]\nsource-changed = "advice"\n'}


def changed(repo):
    findings = repo.run("review", "--format", "json").json["findings"]
    return [finding for finding in findings if finding["rule"] == "source-changed"]


def evidence(finding):
    return finding["hint"].splitlines()[:-1]


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        (
            "`MAX_RETRIES` is 3",
            "= 3",
            "= 5",
            ["line 1 gives the old value of `MAX_RETRIES`:", "  - MAX_RETRIES = 3", "  + MAX_RETRIES = 5"],
        ),
        ("`MAX_RETRIES` is 3", "= 3", "= DEFAULT_RETRIES", None),
        ("See `WAIT`", "= 1", "= 2", None),
        ("1. See `WAIT`", "= 1", "= 2", None),
        ("`WAIT` went from 1 to 2", "= 1", "= 2", None),
        ("See `WAIT`", "WAIT = 1\n", "", ["line 1 uses `WAIT`:", "  - WAIT = 1"]),
        ("See `charge_card`", "(amount):", "(cents, key):", None),
        (
            "Call `charge_card(amount)`",
            "(amount):",
            "(cents, key):",
            ["line 1 uses `charge_card`:", "  - def charge_card(amount):", "  + def charge_card(cents, key):"],
        ),
        ("Call `charge_card(amount)`", "(amount):", "(\n    amount,\n):", None),
        ("Call `charge_card(amount)`", "(amount):", "(amount: dict[str, int], *, key=None):", None),
        ("Call `charge_card()`", "(amount):", "(cents):", None),
        (
            "Call `charge_card(amount)`",
            "(amount):",
            "(cents):",
            ["line 1 uses `charge_card`:", "  - def charge_card(amount):", "  + def charge_card(cents):"],
        ),
        ("`MAX_RETRIES` is 3", "WAIT = 1", "WAIT = 2", None),
        ("`MAX_RETRIES` is 3", "send(", "post(", None),
    ],
)
def test_an_agent_file_needs_a_changed_definition(repo, text, old, new, expected):
    repo.commit({SOURCE: CODE, "AGENTS.md": f"{text}, in `{SOURCE}`.\n"})
    repo.edit(SOURCE, old, new).commit()
    assert [*map(evidence, changed(repo))] == ([expected] if expected else [])


@pytest.mark.parametrize("value", ['`"fast"`', "`fast`", "'fast'"])
def test_an_old_value_may_be_a_string(repo, value):
    repo.commit({SOURCE: 'MODE = "fast"\n', "README.md": f"`MODE` is {value}, in `{SOURCE}`.\n"})
    repo.commit({SOURCE: 'MODE = "safe"\n'})
    assert [evidence(finding)[0] for finding in changed(repo)] == ["line 1 gives the old value of `MODE`:"]


@pytest.mark.parametrize(
    ("text", "old", "new", "stands"),
    [
        ("Pay with\n`src/pay.py` daily.\n\n`WAIT` is 1.\n\nBye.\n", "Bye", "So long", True),
        ("Pay with\n`src/pay.py` daily.\n\n`WAIT` is 1.\n", "daily", "weekly", True),
        ("Pay with `src/pay.py`, where `WAIT` is 1.\n", "is 1", "is 2", False),
        ("Pay with\n`src/pay.py` daily.\n\nBye.\n", "Bye", "So long", True),
        ("Pay with\n`src/pay.py` daily.\n\nBye.\n", "Pay with", "Bill with", False),
        ("We pay.\n\n## Files\n\n- `src/pay.py`\n", "We pay", "We bill", False),
    ],
)
def test_a_finding_stands_until_its_own_lines_change(repo, text, old, new, stands):
    repo.commit({SOURCE: CODE, **WIKI, "kb/a.md": text})
    repo.edit(SOURCE, "= 1", "= 2").commit()
    assert len(changed(repo)) == 1
    uncommitted = changed(repo.edit("kb/a.md", old, new))
    repo.commit()
    assert len(uncommitted) == len(changed(repo)) == stands


@pytest.mark.parametrize("settings", [WIKI, TURNED_ON])
def test_findings_with_evidence_come_first(repo, settings):
    pages = {"a": "Payments", "b": "`MAX_RETRIES`", "c": "`WAIT`", "d": "`WAIT` is 1"}
    repo.commit({SOURCE: CODE, **settings, **{f"kb/{name}.md": f"{text}: `{SOURCE}`" for name, text in pages.items()}})
    repo.edit(SOURCE, "= 1", "= 2").edit(SOURCE, "send(", "post(").commit()
    assert [finding["path"] for finding in changed(repo)] == ["kb/d.md", "kb/c.md", "kb/b.md", "kb/a.md"]


def test_a_secret_in_a_changed_line_is_not_shown(repo):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    repo.commit({SOURCE: "API_KEY = 0\n", "AGENTS.md": f"`API_KEY` is 0 in `{SOURCE}`."})
    repo.commit({SOURCE: f"API_KEY = {'first or ' * 10}'{token}'\n"})
    (finding,) = changed(repo)
    assert token[:10] not in finding["hint"]


@pytest.mark.parametrize(
    ("citation", "code", "message"),
    [
        ("`src/pay.py:5`", f"# Pay\n\n{CODE}", "`src/pay.py:5` has moved to `src/pay.py:7`"),
        ("[it](src/pay.py#L5-L6)", f"\n{CODE}", "`src/pay.py#L5-L6` has moved to `src/pay.py#L6-L7`"),
        (
            "src/pay.py#L5",
            "\n" + CODE.replace("(amount):", "(amount, key):"),
            "`src/pay.py#L5` has moved to `src/pay.py#L6`",
        ),
        (
            "`src/pay.py:2`",
            CODE.replace("WAIT = 1\n", ""),
            "the line that `src/pay.py:2` cited is gone from src/pay.py",
        ),
        ("`src/pay.py:5`", f"{CODE}\nLIMIT = 2\n", None),
        ("`src/pay.py:3`", f"\n{CODE}", None),
        ("`src/pay.py:500`", f"\n{CODE}", None),
    ],
)
def test_a_cited_line(repo, citation, code, message):
    repo.commit({SOURCE: CODE, "README.md": f"See {citation} for more.\n"})
    repo.commit({SOURCE: code})
    repo.edit("README.md", "more", "details").commit()
    assert [finding["message"] for finding in changed(repo)] == ([message] if message else [])


def test_a_link_and_its_text_are_one_finding_with_one_fix(repo):
    repo.commit({SOURCE: CODE, "README.md": "See [`src/pay.py:5-6`](src/pay.py#L5) for more.\n"})
    repo.commit({SOURCE: f"\n{CODE}"})
    assert len(changed(repo)) == 1
    repo.relink("--likely")
    assert repo.read("README.md") == "See [`src/pay.py:6-7`](src/pay.py#L6) for more.\n"


def test_a_line_is_followed_through_a_rename_until_its_number_is_mended(repo):
    repo.commit({SOURCE: CODE, "AGENTS.md": "See `src/pay.py:5`.\n"})
    repo.commit({SOURCE: f"\n{CODE}"})
    repo.move(SOURCE, "src/bill.py").edit("AGENTS.md", "pay", "bill").commit()
    assert [finding["message"] for finding in changed(repo)] == ["`src/bill.py:5` has moved to `src/bill.py:6`"]
    assert changed(repo.edit("AGENTS.md", ":5", ":6")) == []


@pytest.mark.parametrize(
    ("move", "old", "new", "is_fresh"),
    [
        ((SOURCE, "lib/bill.py"), SOURCE, "lib/bill.py", False),
        (("kb/Old plan.md", "kb/New plan.md"), "Old plan", "New plan", False),
        (("kb/b.md", "kb/deep/b.md"), "(b.md", "(deep/b.md", False),
        (None, "#setup", "#install", False),
        (None, "\n", "\r\n", False),
        (None, "(b.md", "(c.md", True),
        (None, "v1.2", "v1.3", True),
        ((SOURCE, "lib/bill.py"), f"{SOURCE}`, v1", "lib/bill.py`, since v1", True),
    ],
)
def test_following_a_rename_does_not_freshen_a_page(repo, move, old, new, is_fresh):
    others = {f"kb/{name}.md": f"# {name}\n" for name in ("Old plan", "b", "c")}
    repo.commit({SOURCE: CODE, **WIKI, **others, "kb/a.md": f"`{SOURCE}`, v1.2: [[Old plan]], [b](b.md#setup).\n"})
    repo.edit(SOURCE, "= 3", "= 5").commit()
    if move:
        repo.move(*move)
    uncommitted = changed(repo.edit("kb/a.md", old, new))
    repo.commit()
    assert len(uncommitted) == len(changed(repo)) == (0 if is_fresh else 1)


@pytest.mark.parametrize(
    ("page", "is_reviewed"),
    [
        ("docs/pay.md", True),
        ("docs/v2/pay.md", True),
        ("docs/it/other.md", True),
        ("docs/pay-id.md", True),
        ("docs/1/pay.md", True),
        ("skills/write-tests/SKILL.md", True),
        (".claude/commands/create-plan.md", True),
        ("tests/fixtures/pay/SKILL.md", False),
        ("docs/1.x/pay.md", False),
        ("docs/v1/pay.md", False),
        ("docs/ja/pay.md", False),
        ("docs/pay.zh-CN.md", False),
        ("i18n/fr/pay.md", False),
        ("versioned_docs/version-1.0/pay.md", False),
        ("docs/proposals/pay.md", False),
        ("docs/reports/2025-audit.md", False),
        ("docs/journal/pay.md", False),
        ("docs/migration.md", False),
        ("kb/raw/pay.md", False),
        ("kb/pay.md", True),
    ],
)
def test_only_pages_that_are_kept_current(repo, page, is_reviewed):
    twins = {"docs/pay.md": "Text."} if "v" not in page else {"docs/v2/pay.md": "Text."}
    repo.commit({SOURCE: CODE, **WIKI, **twins, page: f"`MAX_RETRIES` is 3, in `{SOURCE}`."})
    repo.edit(SOURCE, "= 3", "= 5").commit()
    assert [finding["path"] for finding in changed(repo)] == ([page] if is_reviewed else [])
