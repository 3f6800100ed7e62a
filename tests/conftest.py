import os
import sysconfig

import pytest

from sandbox import Folder, Repo

GIT_SETTINGS = f"""\
[user]
name = Tests
email = tests@example.com
[init]
defaultBranch = main
[core]
excludesFile = {os.devnull}
editor = true
[gc]
auto = 0
[maintenance]
auto = false
"""


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No settings of the user's, and no repository round the temporary folder."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "PRE_COMMIT", "PREK")) or name in ("SKIP", "NO_COLOR"):
            monkeypatch.delenv(name)
    (tmp_path / "gitconfig").write_text(GIT_SETTINGS)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("ASCRIBE_HOOKS_DEBUG", "1")
    # Hooks start many interpreters, and each would compile the package again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo").init()


@pytest.fixture
def folder(tmp_path):
    """With no git."""
    return Folder(tmp_path / "folder")
