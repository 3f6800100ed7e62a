import random

import pytest

from ascribe_hooks.repo.history import History
from ascribe_hooks.repo.listing import Listing
from sandbox import prose

NAMES = ["a.md", "b/a.md", "b/c/d.py", "e f/é.md", "g.txt"]


@pytest.mark.parametrize("seed", range(3))
def test_the_index_knows_what_each_commit_held(repo, opened, seed):
    chance = random.Random(seed)

    def commit(folder):
        names = [f"{folder}/{name}" for name in chance.sample(NAMES, 2)]
        gone = [name for name in names if (repo.path / name).exists() and chance.random() < 0.5]
        return repo.commit({name: None if name in gone else str(chance.random()) for name in names})

    (repo.path / "link").symlink_to("main")
    commits = [commit("main")]
    (repo.path / "link").unlink()
    commits.append(commit("main"))
    for number in range(3):
        with repo.branch(f"side-{number}"):
            commits += [commit("side"), commit("side")]
        commits.append(commit("main"))
        repo.quietly("merge", "--quiet", "--no-edit", f"side-{number}")
    repository = opened(repo)
    history = History(repository.git, ["HEAD"])

    def answers(snapshot, other):
        folders = ["main", "main/b", "side", "side/b/c", "side/e f"]
        found = [(snapshot.has_folder(folder), snapshot.under(folder)) for folder in folders]
        found += [snapshot.containing(".md\0"), snapshot.symlinks, [f"main/{name}" in snapshot for name in NAMES]]
        return found, snapshot.differing(other), repository.index.differing(snapshot), snapshot.entries

    for one in commits:
        other = chance.choice(commits)
        from_the_index = answers(repository.commit(one, history), repository.commit(other, history))
        assert history.listed(one, Listing({}))
        assert from_the_index == answers(repository.commit(one), repository.commit(other))
    assert History(repository.git, ["HEAD", "--max-count=1"]).listed(commits[0], Listing({})) is None


def test_a_file_is_followed_both_ways_through_renames(repo, opened):
    text = "\n".join(map(prose, range(9)))
    made = repo.commit({"a.md": text, "other.md": "x"})
    repo.commit({"a.md": None, "b.md": text})
    edited = repo.commit({"b.md": None, "c/d.md": text + "More.\n"})
    with repo.branch("side"):
        on_a_branch = repo.commit({"c/d.md": text})
    repo.commit({"other.md": "y"})
    repo.quietly("merge", "--quiet", "--no-edit", "side")
    history = History(opened(repo).git, ["HEAD"])
    versions = list(history.versions("c/d.md"))
    assert [one.commit.id for one in versions] == [on_a_branch, edited, made]
    assert [one.edit.path for one in history.from_then_on(versions[-1])] == ["a.md", "b.md", "c/d.md", "c/d.md"]
