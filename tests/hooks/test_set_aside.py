"""Which unstaged edits pre-commit has set aside, on a system that doesn't say who started a process."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml

from ascribe_hooks.hooks import frameworks
from ascribe_hooks.repo.git import Git
from hooked import GUIDE, MEMO, OLD, REWORDED, commit, framework_settings
from sandbox import project

# As on Windows, a launcher stands between the framework and the hook. And there is no /proc.
LAUNCHER = """\
import subprocess, sys
if sys.argv[1] != "launched":
    sys.exit(subprocess.call([sys.executable, __file__, "launched", *sys.argv[2:]]))
def hide_proc(event, arguments):
    if event == "open" and str(arguments[0]).startswith("/proc"):
        raise FileNotFoundError(arguments[0])
sys.addaudithook(hide_proc)
del sys.argv[1]
from ascribe_hooks import cli
cli.run()
"""


@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
def test_the_guard_holds_behind_a_launcher(repo, framework):
    ((name, text),) = framework_settings(["ascribe"]).items()
    settings = yaml.safe_load(text)
    hook = settings["repos"][0]["hooks"][0]
    hook["entry"] = f"python launcher.py {hook['entry']}"
    repo.commit(project() | {name: yaml.safe_dump(settings), "launcher.py": LAUNCHER})
    assert repo.spawn(framework, "install").code == 0
    result = commit(repo.stage({GUIDE: REWORDED}).write({MEMO: OLD + "A draft.\n"}))
    assert f"{framework} has set aside your unstaged edits to {MEMO}" in result.said
    assert (result.code, repo.read(MEMO)) == (1, OLD + "A draft.\n")


@pytest.mark.parametrize(
    ("is_running", "is_ours", "age", "expected"),
    [(True, True, 0, ["a.md"]), (False, True, 0, []), (True, False, 0, []), (True, True, 7200, [])],
)
def test_only_a_running_frameworks_patch_of_this_repository_counts(
    repo, monkeypatch, is_running, is_ours, age, expected
):
    repo.commit({"a.md": "One.\n"})
    text = repo.write({"a.md": "Two.\n"}).git("diff").out
    repo.git("restore", "a.md")
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    made = int(time.time()) - age
    patch = Path(os.environ["PRE_COMMIT_HOME"], f"patch{made}-{os.getpid() if is_running else ended.pid}")
    patch.parent.mkdir()
    patch.write_bytes((text if is_ours else text.replace("One", "Another")).encode())
    os.utime(patch, (made, made))
    monkeypatch.setenv("PRE_COMMIT", "1")
    monkeypatch.chdir(repo.path)
    assert list(frameworks.set_aside(Git.find())) == expected
