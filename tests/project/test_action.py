"""The action's own shell steps, run as a runner would, in checkouts of a local repository."""

import json
import re
import shutil
import sys
from typing import NamedTuple

import pytest
import yaml
from markdown_it import MarkdownIt

from sandbox import PROJECT, Repo, memo, page, posix_only, project

pytestmark = posix_only
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
REWORDED = {"docs/guide.md": page("Intro", "Install=Setup", "Usage")}


class Job(NamedTuple):
    code: int
    log: str
    summary: str
    outputs: dict
    checkout: Repo

    @property
    def annotated(self):
        return re.findall(r"^::\w+ file=([^,]+)", self.log, re.MULTILINE)


def run_action(origin, event, inputs=None, ref="refs/heads/main", install=False, before_it=None):
    # As actions/checkout does: one commit, with no history.
    checkout = Repo(origin.path.parent / "checkout").init()
    checkout.git("remote", "add", "origin", origin.path.as_uri())
    checkout.git("fetch", "--depth=1", "origin", ref)
    checkout.git("switch", "--detach", "FETCH_HEAD")
    if before_it:
        before_it(checkout)
    temporary = origin.path.parent / "runner"
    temporary.mkdir()
    summary, output = temporary / "summary", temporary / "output"
    summary.touch()
    values = {f"inputs.{name}": (inputs or {}).get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
    values |= {f"github.event.{key}": value for key, value in ({"repository.default_branch": "main"} | event).items()}
    values["steps.python.outputs.python-path"] = sys.executable
    values["steps.install.outputs.program"] = shutil.which("ascribe-hooks")
    runner = {"RUNNER_TEMP": temporary, "GITHUB_OUTPUT": output, "GITHUB_STEP_SUMMARY": summary}
    runner |= {"GITHUB_ACTION_PATH": PROJECT, "GITHUB_REF": ref}

    def value(expression):
        return values.get(re.fullmatch(r"\$\{\{ (\S+) \}\}", expression)[1], "")

    code, log = 0, ""
    for step in ACTION["runs"]["steps"]:
        is_wanted = step.get("if") in (None, f"inputs.mode == '{values['inputs.mode']}'")
        if code or "run" not in step or not is_wanted or (step["id"] == "install" and not install):
            continue
        output.write_text("")
        environment = {name: value(expression) for name, expression in step["env"].items()} | runner
        result = checkout.spawn("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"], env=environment)
        code, log = result.code, log + result.said
        values |= {
            f"steps.{step['id']}.outputs.{key}": text for key, text in re.findall("(.*?)=(.*)", output.read_text())
        }
    outputs = {name: value(spec["value"]) for name, spec in ACTION["outputs"].items()}
    return Job(code, log, summary.read_text(), outputs, checkout)


@pytest.fixture
def base(repo):
    """The commit that main starts from, which has an old problem."""
    return repo.commit(project() | {"old.md": "[x](gone.md)"})


def test_inputs_reach_the_shell_only_through_variables():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


@pytest.mark.parametrize("checked_out", ["merge", "head"])
def test_a_pull_request_answers_only_for_itself(repo, base, checked_out):
    with repo.branch("head"):
        head = repo.commit(REWORDED)
    repo.commit({"since.md": "[x](gone.md)"})
    with repo.branch("merge"):
        repo.git("merge", "head")
    job = run_action(repo, {"pull_request.base.sha": base, "pull_request.head.sha": head}, ref=checked_out)
    assert (job.code, job.annotated) == (1, ["memos/why.md"])
    assert "memo-detached" in job.summary


@pytest.mark.parametrize("key", ["merge_group.base_sha", "before"])
def test_a_merge_queue_and_a_push(repo, base, key):
    repo.commit(REWORDED)
    repo.commit()
    job = run_action(repo, {key: base}, {"fail-on": "error"})
    assert (job.code, job.annotated, job.outputs["base"]) == (0, ["memos/why.md"], base)


def test_a_new_branch_is_compared_with_the_default_one_however_far_back(repo, base):
    with repo.branch("new"):
        repo.commit(REWORDED)
        for _ in range(55):
            repo.git("commit", "--allow-empty", "--message", "More")
    assert run_action(repo, {"before": "0" * 40}, ref="refs/heads/new").annotated == ["memos/why.md"]


@pytest.mark.parametrize(
    ("event", "inputs"), [({}, {}), ({"before": "0" * 40}, {}), ({"before": "1"}, {"base": "none"})]
)
def test_with_no_base_everything_is_judged(repo, base, event, inputs):
    job = run_action(repo, event, inputs)
    assert (job.code, job.annotated) == (1, ["old.md"])


def test_a_base_that_cannot_be_fetched_fails_with_the_fix(repo, base):
    repo.commit()
    job = run_action(repo, {"before": base}, before_it=lambda checkout: checkout.git("remote", "remove", "origin"))
    assert (job.code, "fetch-depth: 0" in job.log) == (2, True)


@pytest.mark.parametrize(
    "inputs",
    [
        {"base": "$(touch made)"},
        {"base": "--upload-pack=touch made"},
        {"mode": "fix"},
        {"fail-on": "a b"},
        {"mode": "relink", "likely": "yes"},
    ],
)
def test_a_wrong_input_fails_and_runs_nothing(repo, base, inputs):
    job = run_action(repo, {}, inputs)
    assert (job.code, job.checkout.status()) == (2, [])


def test_relink_mode_repairs_what_two_green_pull_requests_broke(repo, base):
    with repo.branch("second"):
        repo.commit({"memos/new.md": memo("guide.md#setup")})
    first = repo.commit(REWORDED | {"memos/why.md": memo("guide.md#install")})
    repo.git("merge", "second")
    job = run_action(repo, {"before": first}, {"mode": "relink"})
    assert (job.code, job.outputs["changed"], job.checkout.status()) == (0, "true", [" M memos/new.md"])
    assert "guide.md#install" in job.summary
    repo.git("apply", job.outputs["patch"])
    assert repo.read("memos/new.md") == memo("guide.md#install")


@pytest.mark.parametrize(("likely", "link"), [("false", "[x](docs/Guide.md)"), ("true", "[x](docs/guide.md)")])
def test_likely_fixes_are_made_only_when_asked_for(repo, base, likely, link):
    repo.commit({"a.md": "[x](docs/Guide.md)"})
    job = run_action(repo, {"before": base}, {"mode": "relink", "likely": likely})
    assert (job.code, job.outputs["changed"], job.checkout.read("a.md")) == (0, likely, link)


def test_the_summary_holds_a_patch_that_applies(repo, base):
    text = "```\n@team\n```\n\n[x](docs/guide.md#{})\n"
    before = repo.commit({"a.md": text.format("setup")})
    repo.commit(REWORDED)
    job = run_action(repo, {"before": before}, {"mode": "relink"})
    shown = [token.content for token in MarkdownIt().parse(job.summary) if token.type == "code_block"][-1]
    repo.write({".git/shown.patch": shown}).git("apply", ".git/shown.patch")
    assert repo.read("a.md") == text.format("install")


def recipe(holding):
    blocks = re.findall(r"```yaml\n(.*?)```", (PROJECT / "docs/ci.md").read_text(encoding="utf-8"), re.DOTALL)
    return yaml.safe_load(next(block for block in blocks if holding in block))


@pytest.mark.parametrize("others", [[], ["a.md"]])
def test_the_relink_recipe_pushes_no_change_to_a_workflow(repo, others):
    workflow = ".github/workflows/ci.yml"
    before = repo.commit(
        {"docs/guide.md": page("Setup")} | dict.fromkeys([workflow, *others], "a: see docs/guide.md\n")
    )
    repo.move("docs/guide.md", "docs/use.md").commit()
    job = run_action(repo, {"before": before}, {"mode": "relink"})
    assert ("::warning" in job.log, "+a: see docs/use.md" in job.summary) == (True, True)
    script = recipe("mode: relink")["jobs"]["relink"]["steps"][-1]["run"]
    assert job.checkout.spawn("bash", "-ec", f"gh() {{ :; }}\n{script}").code == 0
    assert repo.spawn("git", "diff", "--name-only", "main", "relink").out.split() == others


@pytest.mark.parametrize("is_merge_request", [False, True])
def test_the_gitlab_recipe_reports_everything_and_fails_only_a_merge_request(repo, base, is_merge_request):
    job = recipe("codequality")["ascribe-hooks"]
    assert {"if": "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"} in job["rules"]
    repo.commit(REWORDED)
    variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base if is_merge_request else ""}
    assert repo.spawn("bash", "-ec", "\n".join(job["script"][1:]), env=variables).code == int(is_merge_request)
    reported = json.loads(repo.read(job["artifacts"]["reports"]["codequality"]))
    assert [one["location"]["path"] for one in reported] == ["memos/why.md", "old.md"]


def test_relink_mode_with_nothing_to_do(repo, base):
    job = run_action(repo, {}, {"mode": "relink"})
    assert (job.code, job.outputs["changed"]) == (0, "false")


@pytest.mark.installs
def test_it_installs_from_its_own_checkout(repo, base):
    job = run_action(
        repo, {}, install=True, before_it=lambda checkout: checkout.write({"venv.py": "raise SystemExit(3)"})
    )
    assert (job.code, job.annotated) == (1, ["old.md"])
