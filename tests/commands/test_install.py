import os
import shutil
import textwrap

import pytest

from ascribe_hooks.hooks.stages import STAGES
from hooked import GUIDE, MEMO, NEW, OLD, REWORDED, commit, follow, reword_on_a_branch
from sandbox import PROJECT, Folder, Repo, posix_only, project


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


def test_a_hooks_folder_that_other_repositories_share_is_refused(repo, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    repo.git("config", "--global", "core.hooksPath", str(shared))
    result = repo.run("install")
    assert (result.code, "global settings" in result.err, hooks_in(shared)) == (2, True, set())
    repo.spawn("sh", "-c", result.err.splitlines()[-1])
    assert (repo.run("install").code, hooks_in(shared)) == (0, set())
    assert stops_a_bad_commit(repo)


@pytest.fixture(scope="session")
def npm_programs(tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("needs npm")
    folder = Folder(tmp_path_factory.mktemp("npm"))
    done = folder.spawn("npm", "install", "--prefix=.", "--ignore-scripts", "husky@9.1.7", "lefthook@2.3.3")
    assert done.code == 0, done.said
    return folder.path / "node_modules/.bin"


def husky_takes_the_advice(repo, lines):
    for line in lines:
        file, _, call = line.removeprefix("  to ").partition(": ")
        repo.write({file: f"{call}\n"})


def lefthook_takes_the_advice(repo, lines):
    repo.write({".lefthook.yaml": textwrap.dedent("\n".join(lines))})
    assert repo.spawn("lefthook", "install").code == 0


TOOLS = {
    "husky": ({}, ["husky"], ".husky/pre-commit", husky_takes_the_advice),
    "lefthook": (
        {".lefthook.yaml": "pre-commit: {commands: {theirs: {run: 'true'}}}"},
        ["lefthook", "install"],
        ".lefthook.yaml",
        lefthook_takes_the_advice,
    ),
}


@posix_only
@pytest.mark.installs
@pytest.mark.parametrize(("files", "setup", "users_file", "take_the_advice"), TOOLS.values(), ids=TOOLS)
def test_with_husky_and_lefthook(repo, npm_programs, monkeypatch, files, setup, users_file, take_the_advice):
    monkeypatch.setenv("PATH", str(npm_programs), prepend=os.pathsep)
    repo.commit(project() | files)
    assert repo.spawn(*setup).code == 0
    refusal = repo.run("install")
    assert (refusal.code, users_file in refusal.err) == (2, True)
    advice = [line for line in refusal.err.splitlines() if line.startswith("  ")]
    recipes = (PROJECT / "docs/hooks.md").read_text()
    assert all(line.rpartition(": ")[2].strip() in recipes for line in advice)
    take_the_advice(repo, advice)
    assert "already runs" in repo.run("install").out
    repo.commit()

    reword_on_a_branch(repo)
    repo.commit({"memos/ours.md": OLD})
    repo.git("rebase", "reword")
    assert repo.read("memos/ours.md") == NEW
    repo.git("reset", "--hard", "reword~")
    repo.git("merge", "reword")
    assert repo.read(MEMO) == NEW
    repo.git("reset", "--hard", "reword~")

    # Lefthook hides the unstaged edits of a file that is partly staged.
    result = commit(repo.stage({GUIDE: REWORDED, MEMO: OLD + "Staged.\n"}).write({MEMO: OLD + "Staged.\nA draft.\n"}))
    assert result.code == 1
    if "To make the repairs" in result.said:
        follow(repo, follow(repo, result, "To make the repairs"), "To stage")
    else:
        follow(repo, result, "To commit")
    assert commit(repo).code == 0
    assert (repo.git("show", f"HEAD:{MEMO}").out, repo.read(MEMO)) == (NEW + "Staged.\n", NEW + "Staged.\nA draft.\n")
    assert users_file in repo.run("uninstall").out
