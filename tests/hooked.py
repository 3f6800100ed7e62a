"""A repository with the hooks installed, plainly or through the real pre-commit or prek."""

import re

import yaml

from sandbox import PROJECT, memo, page, project

GUIDE, MEMO, MINE = "docs/guide.md", "memos/why.md", ".ascribe/memos/mine.md"
OLD, NEW = memo("guide.md#setup"), memo("guide.md#install")
REWORDED = page("Intro", "Install=Setup", "Usage")
PUBLISHED = {hook["id"]: hook for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())}
USUAL = ("ascribe", "ascribe-relink-merge")
RUNNERS = ("ascribe-hooks", "pre-commit", "prek")


def framework_settings(ids, stages=None):
    """The published hooks, run from this environment; test_installing.py has pre-commit install them itself."""
    hooks = [PUBLISHED[name] | {"language": "system"} for name in ids]
    stages = stages or sorted({stage for hook in hooks for stage in hook["stages"]} - {"manual"})
    settings = {"default_install_hook_types": stages, "repos": [{"repo": "local", "hooks": hooks}]}
    return {".pre-commit-config.yaml": yaml.safe_dump(settings)}


def with_hooks(repo, runner, ids=USUAL, stages=None):
    repo.commit(project() | framework_settings(ids, stages) | {".gitignore": ".ascribe/\n", "notes.txt": "base\n"})
    assert repo.spawn(runner, "install").code == 0
    return repo


def commit(repo, *words, **options):
    result = repo.spawn("git", "commit", "--quiet", "--message", "Edit", *words, **options)
    assert "Traceback" not in result.said, result.said
    return result


def reword_on_a_branch(repo, files=None):
    with repo.branch("reword"):
        return repo.commit({GUIDE: REWORDED} | (files or {}))


def follow(repo, result, start, inside="."):
    """Run, in a shell, the command that a report gives on the line with this start."""
    found = re.search(rf"^ *{re.escape(start)}[^:\n]*: (.*)$", result.said, re.MULTILINE)
    assert found, result.said
    return repo.spawn("sh", "-c", f"cd {inside} && {found[1]}", env={"GIT_EDITOR": "echo Repair >"})
