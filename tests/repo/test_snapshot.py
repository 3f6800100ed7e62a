import random

import pytest

from ascribe_hooks.repo import paths
from ascribe_hooks.repo import repository as repository_module
from ascribe_hooks.repo.listing import LazyListing
from sandbox import posix_only

NAMES = ["a.md", "b/a.md", "b/c/log.md", "b/c/d.py", "e f/é.md", "g/log.md", "b.md", "h blob i/j"]
SEARCHES = ["/log.md\0", "/c/", "\0/b"]


def answers(snapshot):
    """What can be asked with no full listing, and then the listing."""
    return (
        [snapshot.containing(text) for text in SEARCHES],
        [(snapshot.has_folder(folder), snapshot.under(folder)) for folder in ("b", "b/c", "g", "a.md", "absent")],
        [(snapshot.exists(path), path in snapshot and snapshot.blob_id(path)) for path in (*NAMES, "b", "a.md/x")],
        snapshot.folders,
        sorted(snapshot.files),
    )


def test_a_large_repository_answers_as_a_small_one(repo, opened, monkeypatch):
    chance = random.Random(1)

    def change():
        chosen = chance.sample(NAMES, 3)
        return {name: None if (repo.path / name).exists() else str(chance.random()) for name in chosen}

    first = repo.commit(change())
    for _ in range(6):
        repo.commit(change())
        repo.stage(change()).write(change())
        for view in (lambda one: one.index, lambda one: one.work_tree, lambda one: one.commit(first)):
            found = []
            for limit in (0, 10**9):
                monkeypatch.setattr(repository_module, "LARGE_INDEX_BYTES", limit)
                repository = opened(repo)
                found.append(answers(view(repository)))
                repository.close()
            assert found[0] == found[1]
            assert all(is_there == bool(inside) for is_there, inside in found[0][1])
            assert found[0][-2] == {"", *(folder for path in found[0][-1] for folder in paths.ancestors(path))}
        assert found[0][-1] == repo.git("ls-tree", "-rz", "--name-only", first).out.split("\0")[:-1]
        assert sorted(opened(repo).index.files) == repo.git("ls-files", "-z").out.split("\0")[:-1]
        assert sorted(opened(repo).work_tree.files) == list(repo.files())


def test_a_commit_of_code_does_not_list_a_large_repository(repo, monkeypatch):
    monkeypatch.setattr(repository_module, "LARGE_INDEX_BYTES", 0)
    repo.commit({"AGENTS.md": "# Rules\n", "docs/a.md": "[a](../src/a.py)\n", "src/a.py": "", "pyproject.toml": ""})
    assert repo.stage({"src/a.py": "one"}).run("hook", "pre-commit") == (0, "", "")
    repo.commit()
    monkeypatch.setattr(LazyListing, "entries", property(lambda _: pytest.fail("listed every file")))
    assert repo.stage({"src/a.py": "two"}).run("hook", "pre-commit") == (0, "", "")


def test_many_later_searches_do_not_push_out_the_first(repo, opened, monkeypatch):
    monkeypatch.setattr(repository_module, "LARGE_INDEX_BYTES", 0)
    repo.commit({"a/log.md": ""})
    repository = opened(repo)
    for text in ("/log.md\0", *map(str, range(300))):
        repository.head.containing(text)
    assert [repository.head.named("log.md") for _ in range(50)] == [["a/log.md"]] * 50
    repository.close()
    monkeypatch.delattr(LazyListing, "entries")
    assert opened(repo).head.named("log.md") == ["a/log.md"]


def test_searches_outlive_the_commit_that_they_were_made_in(repo, opened, monkeypatch):
    monkeypatch.setattr(repository_module, "LARGE_INDEX_BYTES", 0)
    repo.commit({"a/log.md": ""})
    repository = opened(repo)
    assert repository.head.named("log.md") == ["a/log.md"]
    repository.close()
    repo.move("a", "b").stage().git("commit", "--amend", "--no-edit")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--prune=now")
    assert opened(repo).head.named("log.md") == ["b/log.md"]


@pytest.mark.parametrize("has_commit", [False, True])
def test_a_file_that_is_only_meant_to_be_added(repo, opened, has_commit):
    repo.write({"old.md": "Text."})
    if has_commit:
        repo.commit()
        repo.git("rm", "--cached", "old.md")
    repo.write({"new.md": "Text.", "empty.md": ""}).git("add", "-N", "old.md", "new.md")
    repo.git("add", "empty.md")
    repository = opened(repo)
    assert repository.index.files == ["empty.md"]
    assert sorted(repository.work_tree.files) == ["empty.md", "new.md", "old.md"]


def test_files_in_conflict(repo, opened):
    repo.commit({"both": "one", "deleted": "one", "calm": ""})
    with repo.branch("topic"):
        repo.commit({"both": "theirs", "deleted": "theirs"})
    repo.commit({"both": "ours", "deleted": None})
    repo.spawn("git", "merge", "topic")
    repository = opened(repo)
    assert sorted(filter(repository.index.is_in_conflict, repository.index.files)) == ["both", "deleted"]
    assert (repository.head.read("both"), repository.index.read("both")) == (b"ours", b"theirs")
    assert b"<<<<<<<" in repository.work_tree.read("both")


@posix_only
def test_locating(repo, opened):
    repo.write({"docs/a.md": "", "with\ttab": ""})
    (repo.path / "link").symlink_to("docs")
    repo.commit()
    long = "a/" * 5000
    places = {
        "link/./a.md": "docs/a.md",
        "link/../with\ttab": "with\ttab",
        "link/../..": None,
        f"link/{long}b": f"docs/{long}b",
        f"{long}{'../' * 5000}docs": "docs",
    }
    assert {path: opened(repo).head.locate(path) for path in places} == places
