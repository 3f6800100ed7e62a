import os
import re
import subprocess
import sys
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from ascribe_hooks.output.markdown import inert
from sandbox import memo, posix_only, project

HOSTILE = "100%0A \\e[2J ::stop-commands::x ##[error] <img src=x> [a](b) {0} **b** @team `"
ODD_NAME = "memos/a,b 50% #1.md"


@pytest.fixture
def findings(repo):
    """One of each level; the error quotes text that each format would otherwise obey."""
    invalid = f'---\nabout: guide.md\n"{HOSTILE}\\n::error::": x\n---\n'
    return repo.write(
        project() | {"README.md": "é [x](gone.md)", ODD_NAME: invalid, "memos/q.md": memo("guide.md", "no x")}
    )


def output(repo, style):
    result = repo.run("check", "--format", style)
    assert (result.code, "\x1b" in result.out) == (1, False)
    return result


def test_github(findings):
    *commands, totals, next_step = output(findings, "github").out.splitlines()
    parsed = [
        re.fullmatch(r"::(\w+) file=([^,:]+),line=(\d+),col=(\d+),title=([\w-]+)::(.*)", line) for line in commands
    ]
    assert [(one[1], unquote(one[2]), *one.group(3, 4, 5)) for one in parsed] == [
        ("warning", "README.md", "1", "7", "link-broken"),
        ("error", ODD_NAME, "3", "1", "memo-invalid"),
        ("notice", "memos/q.md", "3", "1", "memo-outdated"),
    ]
    assert "100%0A" in unquote(parsed[1][6])
    assert "##[" not in parsed[1][6]
    assert unquote(parsed[2][6]).count("\n") == 1  # before the hint
    assert totals == "1 error, 1 warning, 1 advice."
    assert next_step.endswith("ascribe-hooks relink --moved gone.md NEW")


def test_sarif(findings):
    log = output(findings, "sarif").json
    (run,) = log["runs"]
    rules, results = run["tool"]["driver"]["rules"], run["results"]
    assert log["version"] == "2.1.0"
    assert [result["level"] for result in results] == ["warning", "error", "note"]
    assert [rules[result["ruleIndex"]]["id"] for result in results] == [result["ruleId"] for result in results]
    assert all(rule["shortDescription"]["text"] and rule["help"]["text"] for rule in rules)
    assert results[1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "memos/a%2Cb%2050%25%20%231.md", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 3, "startColumn": 1},
    }
    assert r"\[a\](b) {{0}}" in results[1]["message"]["text"]


def test_gitlab(findings):
    issues = output(findings, "gitlab").json
    assert [(one["check_name"], one["severity"], one["location"]["lines"]["begin"]) for one in issues] == [
        ("link-broken", "minor", 1),
        ("memo-invalid", "major", 3),
        ("memo-outdated", "info", 3),
    ]
    assert issues[1]["location"]["path"] == ODD_NAME
    assert all(one["description"] for one in issues)


def test_fingerprints_are_distinct_and_survive_a_line_moving(repo):
    def fingerprints():
        results = output(repo, "sarif").json["runs"][0]["results"]
        sarif = [value for result in results for value in result["partialFingerprints"].values()]
        return sarif, [issue["fingerprint"] for issue in output(repo, "gitlab").json]

    repo.write({"a.md": "[x](gone.md) [y](gone.md) [z](other.md)"})
    before = fingerprints()
    assert [len(set(values)) for values in before] == [3, 3]
    repo.edit("a.md", "[x]", "Above.\n\n[x]")
    assert fingerprints() == before


@pytest.mark.parametrize("command", ["check", "review"])
def test_text_from_a_file_stays_text_in_markdown(findings, command):
    html = MarkdownIt().render(findings.run(command, "--format", "markdown").out)
    assert "&lt;img src=x&gt; [a](b) {0} **b**" in html
    assert "@team" not in re.sub("<code>.*?</code>", "", html)


@pytest.mark.parametrize(
    "word", ["@team/docs", "a.md#12", "GH-7", "https://a.example/*b*", "WWW.a.example", "`a`@b", "``@b`"]
)
def test_what_github_would_link_is_code_and_can_be_copied(word):
    html = MarkdownIt().renderInline(inert(f"see `x y` {word} _now_"))
    assert html == f"see <code>x y</code> <code>{word}</code> _now_"


def test_text_from_a_file_stays_on_its_line(findings):
    assert [line.split(":")[0] for line in output(findings, "text").out.splitlines() if line[0] != " "] == [
        *("README.md", ODD_NAME, "memos/q.md", "1 error, 1 warning, 1 advice."),
        "If gone.md has a new place, put that for NEW",
    ]


def on_a_terminal(repo, setup="", **environment):
    ours, theirs = os.openpty()
    script = f"from ascribe_hooks import cli\nfrom ascribe_hooks.output import progress\n{setup}\ncli.run()"
    environment = os.environ | {"TERM": "xterm"} | environment
    subprocess.run(
        [sys.executable, "-c", script, "check"],
        cwd=repo.path,
        stdout=theirs,
        stderr=theirs,
        env=environment,
        check=False,
    )
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    return shown


@posix_only
def test_colour_on_a_terminal_unless_no_color_is_set(findings):
    assert "\x1b[1;33mwarning" in on_a_terminal(findings)
    assert not re.search(r"\x1b\[[\d;]+m", on_a_terminal(findings, NO_COLOR="1"))


@posix_only
def test_a_long_run_shows_progress_and_erases_it(findings):
    assert re.search(r"Reading pages: \d+ of \d+\r\x1b\[K", on_a_terminal(findings, "progress.QUIET_SECONDS = 0"))
    assert "Running rules" not in on_a_terminal(findings, "progress.QUIET_SECONDS = 1e6")
