"""The README's own settings, with pre-commit installing the hooks from a git URL."""

import re
import shutil

import pytest

from sandbox import PROJECT, Repo, memo, page, project


@pytest.mark.installs
def test_the_settings_to_paste(repo, tmp_path):
    ours = Repo(tmp_path / "ours").init()
    shutil.copytree(PROJECT / "ascribe_hooks", ours.path / "ascribe_hooks", ignore=shutil.ignore_patterns("*.pyc"))
    names = ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")
    revision = ours.commit({name: (PROJECT / name).read_bytes() for name in names})
    settings = re.search(r"```yaml\n(default_install_hook_types.*?)```", ours.read("README.md"), re.DOTALL)[1]
    settings = re.sub("repo: .*\n( +)rev: .*", rf"repo: {ours.path.as_uri()}\n\1rev: '{revision}'", settings)

    repo.commit(project() | {".pre-commit-config.yaml": settings})
    with repo.branch("reword"):
        repo.commit({"docs/guide.md": page("Intro", "Install=Setup", "Usage")})
    installed = repo.spawn("pre-commit", "install", "--install-hooks")
    assert installed.code == 0, installed.said
    repo.git("merge", "--no-ff", "reword")
    assert repo.read("memos/why.md") == memo("guide.md#install")
    said = repo.stage({"docs/guide.md": None}).spawn("git", "commit", "-m", "Delete").said
    assert "memo-detached" in said

    # Someone who has only pre-commit has no ascribe-hooks on PATH, so the advice names pre-commit's own copy.
    advice = re.search(r"`(.*) check --all`", said)[1]
    assert advice.startswith(str(tmp_path.resolve() / "pre-commit"))
    assert "memo-detached" in repo.spawn(advice, "check", "--all").out
