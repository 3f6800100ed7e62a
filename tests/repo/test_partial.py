import pytest

from sandbox import PROGRAM, page, posix_only, prose

PAGES = {f"far/{number}.md": page("Part", f"Topic {number}") + "[a](../top.md#top)\n" for number in range(12)}
LINKS = "".join(f"[a](../{name}#part)\n" for name in PAGES)


@pytest.fixture
def origin(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    for number in range(8):
        repo.commit({"top.md": page("Top", "Old") + prose(number)})
    repo.commit(PAGES | {"near/a.md": "# A\n", "far/large.bin": b"\0large"})
    return repo


@pytest.fixture
def clone(origin):
    clone = origin.clone("clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "near")
    return clone


def fetches(clone):
    return len(list(clone.path.glob(".git/objects/pack/*.promisor")))


def go_offline(origin):
    origin.path.rename(origin.path.with_name("unreachable"))


def test_pages_are_fetched_together_and_nothing_else(clone, opened):
    before = fetches(clone)
    clone.stage({"near/a.md": LINKS + "[a](../far/7.md#absent)\n"})
    assert clone.findings("--staged") == ["near/a.md:13 anchor-broken"]
    assert fetches(clone) - before <= 2
    assert opened(clone).index.fetched(["far/3.md", "far/large.bin"]) == ["far/3.md"]


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_old_versions_are_fetched_together(origin, kind):
    origin.commit({"top.md": page("Top", "New=Old"), "a.md": "[a](top.md#old)\n"})
    for number in range(8):
        origin.commit({"top.md": page("Top", "New=Old", f"Release {number}")})
    clone = origin.clone("clone", f"--filter={kind}")
    before = fetches(clone)
    assert [rewrite["new"] for rewrite in clone.relink()["rewrites"]] == ["top.md#new"]
    assert fetches(clone) - before <= 3


@pytest.mark.parametrize("command", ["review", "relink"])
@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_history_that_cannot_be_fetched(origin, kind, command):
    origin.move("top.md", "moved.md").commit({"moved.md": page("Top", "Old", "More"), "a.md": "[a](moved.md#gone)"})
    clone = origin.clone("clone", f"--filter={kind}")
    go_offline(origin)
    result = clone.run(command)
    assert result.code == 0, result.said
    assert clone.status() == []


def test_offline_a_commit_is_judged_by_what_is_here(origin, clone):
    go_offline(origin)
    result = clone.stage({"near/new.md": "[a](../top.md#top)\n"}).run("hook", "pre-commit")
    assert result == (
        0,
        "",
        "ascribe-hooks: skipped 12 file versions that this partial clone lacks and couldn't fetch\n",
    )
    assert clone.stage({"near/new.md": "[a](../top.md#gone)\n"}).findings("--staged") == ["near/new.md:1 anchor-broken"]


def test_offline_a_link_into_a_skipped_page_is_not_called_broken(origin, clone):
    go_offline(origin)
    clone.stage({"near/a.md": LINKS})
    assert (clone.findings("--staged"), clone.findings()) == ([], [])


def test_a_skipped_page_is_not_remembered_as_empty(origin, clone):
    go_offline(origin)
    clone.stage({"near/a.md": LINKS}).run("check")
    origin.path.with_name("unreachable").rename(origin.path)
    assert clone.findings() == []


@posix_only
def test_a_remote_that_prints_a_long_banner(clone, tmp_path):
    (tmp_path / "upload-pack").write_text('yes Welcome | head -c 300000 >&2; exec git upload-pack "$@"')
    clone.git("config", "remote.origin.uploadpack", f"sh {tmp_path}/upload-pack")
    assert clone.spawn(*PROGRAM, "check", timeout=60).code == 0
