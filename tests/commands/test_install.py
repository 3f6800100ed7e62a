import os

from ascribe_hooks.hooks.stages import STAGES
from sandbox import Repo, project


def hooks_in(folder):
    return {name for name in os.listdir(folder) if not name.endswith(".sample")}


def stops_a_bad_commit(repo):
    return repo.stage(project("gone.md")).spawn("git", "commit", "-m", "Add").code == 1


def test_install_twice_then_uninstall(repo):
    assert repo.run("install").code == repo.run("install").code == 0
    assert hooks_in(repo.path / ".git/hooks") == set(STAGES)
    assert stops_a_bad_commit(repo)
    assert repo.run("uninstall").code == 0
    assert hooks_in(repo.path / ".git/hooks") == set()


def test_core_hooks_path(repo):
    repo.write({"sub/a.txt": ""}).git("config", "core.hooksPath", "my hooks")
    repo.run("install", inside="sub")
    assert hooks_in(repo.path / "my hooks") == set(STAGES)
    assert stops_a_bad_commit(repo)


def test_from_a_worktree(repo):
    repo.commit()
    repo.git("worktree", "add", "../linked")
    linked = Repo(repo.path.parent / "linked")
    linked.run("install")
    assert stops_a_bad_commit(linked)
    assert stops_a_bad_commit(repo)


def test_someone_elses_hook_is_never_touched(repo):
    theirs = "#!/bin/sh\necho theirs\n"
    result = repo.write({".git/hooks/post-merge": theirs}).run("install")
    assert (result.code, hooks_in(repo.path / ".git/hooks")) == (2, {"post-merge"})
    theirs += result.err.partition("to post-merge: ")[2]
    assert repo.write({".git/hooks/post-merge": theirs}).run("install").code == 0
    assert "still calls ascribe-hooks" in repo.run("uninstall").out
    assert (hooks_in(repo.path / ".git/hooks"), repo.read(".git/hooks/post-merge")) == ({"post-merge"}, theirs)


def test_a_hook_outlives_the_python_that_installed_it(repo):
    repo.run("install")
    repo.edit(".git/hooks/pre-commit", "python=", "python=/gone")
    assert "memo-detached" in repo.stage(project("gone.md")).spawn("git", "commit", "-m", "Add").said
    assert repo.run("uninstall").code == 0
    assert hooks_in(repo.path / ".git/hooks") == set()


def test_the_repository_cannot_stand_in_for_our_modules(repo):
    repo.run("install")
    repo.write({"ascribe_hooks/__init__.py": "raise SystemExit(0)", "json.py": "raise SystemExit(0)"})
    assert stops_a_bad_commit(repo)
