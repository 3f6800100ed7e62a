"""A commit is judged on every page that it can have broken."""

import pytest

from sandbox import page, posix_only


@pytest.mark.parametrize("ignored", ["# out/\n", "out/\n!out/\n", "other/\n", None])
def test_an_ignore_rule_that_goes(repo, ignored):
    repo.commit({".gitignore": "out/\n", "a.md": "[a](out/report.html)"})
    assert repo.stage({".gitignore": ignored}).findings("--staged") == ["a.md:1 link-broken"]


@posix_only
@pytest.mark.parametrize("link", ["app/#setup", "app/README.md#setup", "alias/#setup"])
def test_a_page_behind_symlinks(repo, link):
    repo.write({"docs/guide.md": page("Setup"), "app/main.py": "", "a.md": f"[a]({link})"})
    (repo.path / "app/README.md").symlink_to("../docs/guide.md")
    (repo.path / "alias").symlink_to("app")
    repo.commit()
    assert repo.stage({"docs/guide.md": page("Install=Setup")}).findings("--staged") == ["a.md:1 anchor-broken"]


def test_a_private_ignore_rule_counts_only_on_disk(repo):
    repo.commit({"a.md": ""})
    repo.stage({"a.md": "[a](mine/plan.md)"}).write({".git/info/exclude": "mine/\n"})
    assert (repo.findings("--staged"), repo.findings()) == (["a.md:1 link-broken"], [])
