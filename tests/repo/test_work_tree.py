"""Files that git converts on their way to disk, or has been told not to look at."""

import shlex

import pytest

from sandbox import page, posix_only

pytestmark = posix_only
GUIDE = page("Setup VERSION", "Usage")


def check_out_again(repo, *names):
    repo.write(dict.fromkeys(names)).git("checkout", "--", *names)


@pytest.fixture
def converting(repo):
    repo.git("config", "filter.stamp.smudge", "sed s/VERSION/1.0/")
    repo.git("config", "filter.stamp.clean", "sed s/1[.]0/VERSION/")
    repo.commit({"stamped.md": GUIDE, "wide.md": GUIDE, "unstamped.md": "Text.\n"})
    repo.write({".gitattributes": "*stamped.md filter=stamp\nwide.md working-tree-encoding=UTF-16LE\n"})
    check_out_again(repo, "stamped.md", "wide.md")
    repo.commit({"from.md": "[a](stamped.md#setup-version) [b](wide.md#usage)\n"})
    return repo


def test_an_edited_file_reads_as_git_would_store_it(converting, opened):
    converting.write({"stamped.md": converting.read("stamped.md") + "More.\n"})
    converting.write({"wide.md": (GUIDE + "More.\n").encode("utf-16-le")})
    objects = sorted(converting.path.glob(".git/objects/*/*"))
    work_tree = opened(converting).work_tree
    for name in ("stamped.md", "wide.md"):
        assert work_tree.read(name).decode() == GUIDE + "More.\n"
        assert work_tree.blob_id(name) == converting.git("hash-object", name).out.strip()
    assert (converting.findings(), converting.relink()["rewrites"]) == ([], [])
    assert sorted(converting.path.glob(".git/objects/*/*")) == objects


def test_a_file_that_git_cannot_convert(converting):
    converting.write({"wide.md": b"odd"})
    assert converting.findings() == ["wide.md:1 page-unreadable"]


def test_a_file_that_git_alters_is_not_for_rewriting(converting, opened):
    reasons = opened(converting).why_not_rewritable(["stamped.md", "unstamped.md", "wide.md", "from.md"])
    assert sorted(reasons) == ["stamped.md", "wide.md"]
    assert ("`stamp`" in reasons["stamped.md"], "UTF-16LE" in reasons["wide.md"]) == (True, True)


@pytest.mark.parametrize(
    "hiding",
    ["update-index --assume-unchanged 'a b/c.md'", "update-index --skip-worktree 'a b/c.md'", "sparse-checkout set d"],
)
def test_the_way_out_for_a_hidden_file_works(repo, opened, hiding):
    names = ["a b/c.md", "d/e.md"]
    repo.commit(dict.fromkeys(names, "Text.\n"))
    repo.git(*shlex.split(hiding))
    reasons = opened(repo).why_not_rewritable(names)
    assert list(reasons) == ["a b/c.md"]
    assert repo.spawn("sh", "-c", reasons["a b/c.md"].split("`")[1]).code == 0
    assert opened(repo).why_not_rewritable(names) == {}
    assert repo.edit("a b/c.md", "Text", "Edited").stage().status() == ['M  "a b/c.md"']


def test_many_files_read_as_git_stores_them_whatever_is_on_disk(converting, opened):
    files = {f"{number}.md": f"Page {number}.\n" for number in range(60)}
    converting.commit(files)
    converting.git("update-index", "--assume-unchanged", "1.md")
    converting.write({"1.md": "Edited unseen.\n"})
    wanted = files | {"stamped.md": GUIDE, "wide.md": GUIDE}
    assert list(opened(converting).work_tree.read_each(list(wanted))) == [text.encode() for text in wanted.values()]
