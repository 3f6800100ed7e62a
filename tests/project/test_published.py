"""What is published beside the code stays true to it."""

import re
import shlex

import pytest
import yaml

from ascribe_hooks import __version__, arguments, layouts
from ascribe_hooks.catalog import all_rules
from ascribe_hooks.hooks.stages import CHECKS, RELINK, RELINK_AND_CHECK, STAGES
from sandbox import PROGRAM, PROJECT


def text_of(name):
    return (PROJECT / name).read_text(encoding="utf-8")


def test_the_hooks_file_is_valid_and_has_each_hook_at_its_stages(repo):
    assert repo.spawn("pre-commit", "validate-manifest", str(PROJECT / ".pre-commit-hooks.yaml")).code == 0
    hooks = {hook["id"]: hook for hook in yaml.safe_load(text_of(".pre-commit-hooks.yaml"))}
    assert set(hooks) == {RELINK, *CHECKS, *STAGES.values()}
    for name, hook in hooks.items():
        whole = RELINK_AND_CHECK if name in (RELINK, *CHECKS) else name
        stages = {stage for stage in STAGES if STAGES[stage] == whole}
        assert (set(hook["stages"]) - {"manual"}, hook["entry"]) == (stages, f"ascribe-hooks hook {name}")
        assert hook["always_run"]


def test_the_rule_reference_is_current(repo):
    advice = "run: ascribe-hooks rules --format markdown > docs/rules.md"
    assert text_of("docs/rules.md") == repo.run("rules", "--format", "markdown").out, advice


def test_rules(repo):
    assert [line.split()[0] for line in repo.run("rules").out.splitlines()] == list(all_rules())
    assert "ASC226" in repo.run("rules", "memo-detached").out
    assert "the nearest is `memo-detached`" in repo.run("rules", "memo-detatched").err


@pytest.mark.parametrize("layout", layouts.MARKS)
def test_each_layout_has_a_page_and_a_clean_example(repo, layout):
    repo.copy_fixture(layout).commit(date="2026-03-04")
    report = repo.run("review", "--today", "2026-03-04", "--format", "json").json
    assert ([one["layout"] for one in report["collections"]], report["findings"]) == ([layout], [])
    assert f"fixtures/{layout}" in text_of(f"docs/layouts/{layout}.md")


@pytest.mark.parametrize("command", arguments.COMMANDS)
def test_help_has_examples_that_parse(repo, command):
    examples = re.findall(r"^  ascribe-hooks ([^#]+(?:#\S+)?) +# ", repo.run(command, "--help").out, re.MULTILINE)
    assert {arguments.parse(shlex.split(example)).command for example in examples} == {command}


def test_version(repo):
    assert repo.spawn(*PROGRAM, "--version").out == repo.spawn("ascribe-hooks", "--version").out
    assert repo.run("--version").out == f"ascribe-hooks {__version__}\n"
    assert f"## {__version__}\n" in text_of("CHANGELOG.md")


def test_the_readmes_example_is_what_its_commands_print(repo):
    move, relink, *report = re.search(r"```console\n(.*?)```", text_of("README.md"), re.DOTALL)[1].splitlines()
    repo.copy_fixture("site").commit()
    assert repo.spawn(*move.removeprefix("$ ").split()).code == 0
    assert repo.spawn(*relink.removeprefix("$ ").split()).out.splitlines() == report


def test_the_manuals_report_is_what_review_prints(repo):
    repo.copy_fixture("mem").commit(message="Add the knowledge base", date="2026-03-01")
    repo.edit("src/logger.py", "read_gauge", "poll").commit(message="Rename the reader", date="2026-03-09")
    report = repo.run("review", "--today", "2026-03-20").out
    shown = re.search(r"```text\n(.*?)```", text_of("docs/review.md"), re.DOTALL)[1]
    assert re.sub(r"\b[0-9a-f]{7} on", "", report) == re.sub(r"\b[0-9a-f]{7} on", "", shown)
