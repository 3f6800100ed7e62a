"""What a commit costs: all of `git commit` where a row says so, else the pre-commit hook's process.

The README's setup is read from the README. pre-commit installs it from this project's HEAD, which needs a package
index. The idle hook is a local one that runs `true`, so pre-commit's own look at our environment counts against us.
"""

import random
import re
import sys
from functools import partial
from pathlib import Path

import yaml
from bench import HOOK, PROJECT, Result, add_link, add_sentence, cold_check, lychee, reset, stage
from generated import code_files, paragraph
from timing import Job, git, import_commits, once

COMMIT = "git commit -q -m Edit"
_IDLE = {"id": "idle", "name": "idle", "entry": "true", "language": "system", "always_run": True}
_IDLE_PYTHON = _IDLE | {"entry": "python -c pass", "language": "python"}


def _commit_under_pre_commit(bench, folder, settings, edit):
    variables = {"PRE_COMMIT_HOME": str(bench.scratch / "pre-commit-home")}
    import_commits(folder, [{".pre-commit-config.yaml": yaml.safe_dump(settings)}])
    once(Job(folder, "pre-commit install --install-hooks", variables=variables))
    return Job(folder, COMMIT, partial(edit, folder), variables=variables)


def _readme_settings():
    settings = yaml.safe_load(re.search(r"```yaml\n(.*?)```", (PROJECT / "README.md").read_text(), re.DOTALL)[1])
    settings["repos"][0] |= {"repo": str(PROJECT), "rev": git(PROJECT, "rev-parse", "HEAD").decode().strip()}
    return settings


def _settings_with(hook):
    return {"repos": [{"repo": "local", "hooks": [hook]}]}


def _adding_a_link(bench, commit):
    return commit._replace(before=partial(stage, commit.folder, bench.page, add_link))


def with_pre_commit(bench):
    edit = partial(stage, name=bench.page)
    commit = _commit_under_pre_commit(bench, bench.clone("readme"), _readme_settings(), edit)
    ours, linking, idle, python = bench.times(
        commit,
        _adding_a_link(bench, commit),
        _commit_under_pre_commit(bench, bench.clone("idle"), _settings_with(_IDLE), edit),
        _commit_under_pre_commit(bench, bench.clone("python"), _settings_with(_IDLE_PYTHON), edit),
        repeats=15,
    )
    yield Result("`git commit`, one page, the README's setup", ours, "pre-commit with an idle hook", idle, 1.5)
    yield Result("the same", ours, "pre-commit with an idle Python hook", python)
    yield Result("the same, where the edit adds a link", linking, "pre-commit with an idle hook", idle, 1.5)


def with_pre_commit_in_a_site(bench):
    """The link is to a page at the top of the site, written as MkDocs wants it."""
    home = "../" * bench.page.count("/") + min(page.name for page in (bench.site / "docs").glob("*.md"))
    edit = partial(stage, name=f"docs/{bench.page}", edit=partial(add_link, destination=home))
    commit = _commit_under_pre_commit(bench, bench.clone("site-readme", bench.site), _readme_settings(), edit)
    ours, shifting, idle = bench.times(
        commit,
        commit._replace(before=partial(stage, commit.folder, f"docs/{bench.page}", _add_above_a_heading)),
        _commit_under_pre_commit(bench, bench.clone("site-idle", bench.site), _settings_with(_IDLE), edit),
        repeats=15,
    )
    against = "pre-commit with an idle hook"
    yield Result("with a site: `git commit` that adds a link, the README's setup", ours, against, idle, 1.5)
    yield Result("the same, where the edit moves a heading down", shifting, against, idle)


def _add_above_a_heading(data, number):
    """Another page may include some lines of this one, so the hook has to look for it."""
    above, mark, rest = data.rpartition(b"\n#")
    return add_sentence(above, number) + mark + rest


def with_plain_hooks(bench):
    folder = bench.clone("plain")
    once(Job(folder, "ascribe-hooks install"))
    commit = Job(folder, COMMIT, partial(stage, folder, bench.page))
    ours, linking, peer = bench.times(commit, _adding_a_link(bench, commit), lychee(folder))
    yield Result("`git commit`, one page, plain hooks", ours, "lychee", peer, 0.35)
    yield Result("the same, where the edit adds a link", linking, "lychee", peer, 0.3)


def code_alone(bench):
    """The pages and 200,000 files of code. Each run follows a new commit, as it would in use."""
    code = code_files(200_000, lines=1)
    folder, name = import_commits(bench.clone("code"), [code]), next(iter(code))

    def commit_and_stage(name):
        git(folder, "commit", "-q", "--allow-empty", "-m", "Edit")
        stage(folder, name)

    editing = bench.now_and_then(Job(folder, HOOK, partial(commit_and_stage, name)))
    python, diff = Job(folder, f"{sys.executable} -c pass"), Job(folder, "git diff --cached")
    now, then, *floor = bench.times(*editing, python, diff, runs=5)
    yield Result("a file of code edited among 200,000", now, "0.1", then, 0.5)
    yield Result("the same", now, "Python and `git diff --cached`", sum(floor))
    adding = bench.now_and_then(Job(folder, HOOK, partial(commit_and_stage, "src/new_*.py")))
    now, then = bench.times(*adding, runs=3)
    yield Result("a file of code added among 200,000", now, "0.1", then, 0.5)


def with_a_site(bench):
    folder = bench.site
    cold, peer = bench.times(cold_check(folder), lychee(folder), repeats=2)
    yield Result("with a site: `check`, no cache", cold, "lychee", peer, 3)
    now, then = bench.times(*bench.now_and_then(Job(folder, HOOK, partial(stage, folder, f"docs/{bench.page}"))))
    yield Result("with a site: one page edited", now, "0.1", then, 1.5)


def moving_a_page(bench):
    """The pages and 20,000 files of code, five of which cite the page. The hook repairs them, and so exits 1."""
    pages = {"a page with one link to it": "notes/tides.md", "a much-linked page": bench.page}
    code = code_files(20_000, lines=60)
    for name in list(code)[::4000]:
        code[name] += "".join(f"# See {page}\n" for page in pages.values())
    notes = {"notes/tides.md": f"# Tides\n\n{paragraph(random.Random(6))}\n", "notes/README.md": "[Tides](tides.md)\n"}
    folder = import_commits(bench.clone("moving"), [code | notes])

    def move(page):
        reset(folder)
        git(folder, "mv", page, page.with_name("moved-page.md"))

    for kind, page in pages.items():
        hooks = bench.now_and_then(Job(folder, HOOK, partial(move, Path(page)), exits=(1,)))
        now, then, searching = bench.times(*hooks, Job(folder, f"git grep -F '{Path(page).name}'"), repeats=2)
        work = f"{kind} moved among 20,000 files: the time beyond 0.1's {then * 1000:,.0f} ms"
        yield Result(work, now - then, "`git grep` for its name", searching, 2)


ROWS = {
    "pre-commit": with_pre_commit,
    "pre-commit-site": with_pre_commit_in_a_site,
    "plain-hooks": with_plain_hooks,
    "code": code_alone,
    "site": with_a_site,
    "move": moving_a_page,
}
