import pytest

from sandbox import Repo


@pytest.fixture(params=["files", "reftable"])
def diverged(request, tmp_path):
    """Two branches that edit the same line, in each of git's ways to store refs."""
    repo = Repo(tmp_path / "repo")
    if request.param == "files":
        repo.init()
    elif repo.spawn("git", "init", "--ref-format=reftable").code:
        pytest.skip("reftable needs git 2.45")
    repo.commit({"a.txt": "one\n", "draft.txt": ""})
    with repo.branch("topic"):
        repo.commit({"a.txt": "two\n"})
    repo.commit({"a.txt": "three\n"})
    return repo


@pytest.mark.parametrize(("command", "ref"), [("cherry-pick", "CHERRY_PICK_HEAD"), ("merge", "MERGE_HEAD")])
def test_what_is_being_brought_in(diverged, opened, command, ref):
    assert opened(diverged).git.brought_in() == []
    diverged.spawn("git", command, "topic")
    git = opened(diverged).git
    assert [git.pseudo_ref(ref)] == git.brought_in() == [git.commit_id("topic")]


def test_the_autostash_of_a_merge(diverged, opened):
    diverged.write({"draft.txt": "A draft."}).spawn("git", "merge", "--autostash", "topic")
    stash = opened(diverged).git.pseudo_ref("MERGE_AUTOSTASH")
    assert diverged.git("show", f"{stash}:draft.txt").out == "A draft."


def test_a_branch_is_no_pseudo_ref(diverged, opened):
    diverged.git("branch", "CHERRY_PICK_HEAD")
    assert opened(diverged).git.pseudo_ref("CHERRY_PICK_HEAD") is None
