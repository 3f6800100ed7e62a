"""What a search of history finds, and how many earlier states it costs."""

import pytest

from ascribe_hooks.repo.history import History
from ascribe_hooks.repo.repository import Repository
from sandbox import page, prose

SITE = {"mkdocs.yml": "site_name: a\nsite_url: https://tide.example/\n", "docs/index.md": "# Home\n"}


@pytest.fixture
def calls(monkeypatch):
    """Counts the calls of a method, which still does its work."""

    def count(owner, name):
        seen, method = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: seen.append(given) or method(*given))
        return seen

    return count


@pytest.mark.parametrize("command", ["review", "relink"])
def test_the_versions_of_a_namesake_cost_no_states(repo, calls, command):
    repo.commit(SITE | {"README.md": "".join(f"https://tide.example/step/#part-{n}\n" for n in range(5))})
    for number in range(20):
        repo.commit({"notes/step.md": page(f"Part {number}")})
    states, logs = calls(Repository, "commit"), calls(History, "_log")
    assert repo.run(command).code == 0
    assert len(states) <= 3
    assert len(logs) == 1


def test_an_anchor_that_was_lost_before_its_page_moved(repo):
    repo.commit({"wiki/.obsidian/app.json": "{}", "wiki/a.md": "[[guide#Setup]]", "wiki/x/guide.md": page("Setup")})
    repo.commit({"wiki/x/guide.md": page("Install=Setup")})
    repo.move("wiki/x/guide.md", "wiki/y/guide.md").commit()
    assert [one["new"] for one in repo.relink()["rewrites"]] == ["guide#Install"]


def test_an_anchor_that_was_lost_many_versions_ago(repo):
    repo.commit({"a.md": "[a](guide.md#setup)", "guide.md": page("Setup", "Not setup 0=Other")})
    cause = repo.commit({"guide.md": page("Install=Setup", "Not setup 0=Other")})
    for number in range(1, 45):
        repo.commit({"guide.md": page("Install=Setup", f"Not setup {number}=Other")})
    assert [(one["new"], one["commit"]) for one in repo.relink()["rewrites"]] == [("guide.md#install", cause)]


def test_relink_goes_on_past_an_old_file_that_git_has_lost(repo):
    repo.commit({"a.md": "[a](guide.md#setup) [b](old.md)", "guide.md": page("Setup"), "old.md": prose(1)})
    blob = repo.git("rev-parse", "HEAD:guide.md").out.strip()
    repo.commit({"guide.md": page("Install=Setup")})
    repo.move("old.md", "new.md").commit()
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).chmod(0o600)
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    result = repo.run("relink")
    assert (result.code, repo.read("a.md")) == (0, "[a](guide.md#setup) [b](new.md)")
    assert "skipped 1 file version that git has lost" in result.err


def test_a_url_that_never_held_makes_no_suspects_of_other_deleted_pages(repo, calls):
    hugo = {"hugo.toml": "baseURL = 'https://tide.example/'", "content/a.md": "# A\n"}
    repo.commit(hugo | {"README.md": "https://tide.example/logo.svg\n"})
    for number in range(5):
        repo.commit({f"content/part-{number}.md": page(f"Part {number}")})
        repo.commit({f"content/part-{number}.md": None})
    states = calls(Repository, "commit")
    assert repo.run("review").code == 0
    assert len(states) <= 2
