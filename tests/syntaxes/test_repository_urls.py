import pytest

from sandbox import page, prose

HUB = "https://github.com/harbour/tides"
FILES = {"docs/guide.md": page("Setup", "Usage"), "README.md": page("About"), "lib/read.py": prose("read")}
OURS = {"go.mod": "module github.com/harbour/tides/v2\n"}


def move_things(repo):
    repo.move("lib", "src/lib").write({"README.md": page("What it is=About")})
    return repo.stage({"docs/guide.md": None, "docs/how to.md": page("Install=Setup", "Usage")})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{HUB}/blob/main/docs/guide.md#setup", f"{HUB}/blob/main/docs/how%20to.md#install"),
        (f"{HUB}/edit/master/docs/guide.md?plain=1", f"{HUB}/edit/master/docs/how%20to.md?plain=1"),
        (f"{HUB}/blob/HEAD/lib/read.py#L3-L5", f"{HUB}/blob/HEAD/src/lib/read.py#L3-L5"),
        (f"{HUB}/tree/main/lib/", f"{HUB}/tree/main/src/lib/"),
        (f"{HUB}#about", f"{HUB}#what-it-is"),
        ("http://www.GitHub.com/Harbour/Tides/raw/main/lib", "http://www.GitHub.com/Harbour/Tides/raw/main/src/lib"),
        (
            "https://raw.githubusercontent.com/harbour/tides/refs/heads/main/lib/read.py",
            "https://raw.githubusercontent.com/harbour/tides/refs/heads/main/src/lib/read.py",
        ),
        (f"{HUB}/blob/v1.0/docs/guide.md", None),
        (f"{HUB}/blob/{'a' * 40}/docs/guide.md", None),
        (f"{HUB}/blob/main-old/docs/guide.md", None),
        (f"{HUB}-web/blob/main/docs/guide.md", None),
        (f"{HUB}/blob/main/docs/never.md", None),
        (f"https://web.archive.org/web/2020/{HUB}/blob/main/docs/guide.md", None),
    ],
)
def test_in_a_page_a_changelog_and_a_program(repo, before, after):
    forms = {"a.md": "[a]({0}) <{0}>", "CHANGELOG.md": "See {0}.", "a.py": 'HELP = "{0}"\r\n'}
    repo.commit(FILES | OURS | {name: form.format(before) for name, form in forms.items()})
    assert repo.findings() == []
    assert bool(move_things(repo).findings("--staged")) == bool(after)
    # In a program, a new `%` may mean something.
    assert [one["path"] for one in repo.relink("--staged")["left"]] == (["a.py"] if "%" in (after or "") else [])
    repo.relink("--staged", "--likely")
    assert {name: repo.read(name) for name in forms} == {
        name: form.format(after or before) for name, form in forms.items()
    }


@pytest.mark.parametrize(
    ("files", "remote", "is_ours"),
    [
        ({"pyproject.toml": f'[project.urls]\n"Source code" = "{HUB}"'}, None, True),
        ({"pyproject.toml": f'[project.urls]\nUpstream = "{HUB}"'}, None, False),
        ({"Cargo.toml": f'[workspace.package]\nrepository = "{HUB}.git"'}, None, True),
        ({"package.json": '\ufeff{"repository": "harbour/tides"}'}, None, True),
        ({"package.json": f'{{"repository": {{"url": "git+{HUB}.git"}}}}'}, None, True),
        ({"package.json": "[", "Cargo.toml": "["}, None, False),
        ({}, "git@github.com:harbour/tides.git", True),
        ({}, "ssh://git@github.com:22/harbour/tides", True),
        ({}, "https://token@github.com/harbour/tides/", True),
    ],
)
def test_whose_address_it_is(repo, files, remote, is_ours):
    repo.commit(FILES | files | {"a.c": f"// {HUB}/blob/main/docs/guide.md"})
    if remote:
        repo.git("remote", "add", "origin", remote)
    assert repo.stage({"docs/guide.md": None}).findings("--staged") == (["a.c:1 link-broken"] if is_ours else [])


def test_gitlab_with_subgroups_and_another_default_branch(repo):
    url = "https://git.example.org/sea/harbour/tides/-/blob/trunk/docs/guide.md#setup"
    repo.commit(FILES | {"a.c": f"// {url}"})
    repo.git("remote", "add", "origin", "git@git.example.org:sea/harbour/tides.git")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
    assert repo.stage({"docs/guide.md": page("Usage")}).findings("--staged") == ["a.c:1 anchor-broken"]


def test_history_explains_an_old_one(repo):
    repo.commit(FILES | OURS | {"a.c": f"// {HUB}/blob/main/docs/guide.md#setup"})
    move_things(repo).commit()
    repo.relink("--likely")
    assert repo.read("a.c") == f"// {HUB}/blob/main/docs/how%20to.md#install"


def test_history_finds_the_rewording_among_many_edits(repo):
    repo.commit(FILES | OURS | {"a.c": f"// {HUB}/blob/main/docs/guide.md#setup"})
    for number in range(14):
        title = "Setup" if number < 3 else "Install=Setup"
        repo.commit({"docs/guide.md": page(title, "Usage", f"Release {number}")})
    repo.relink("--likely")
    assert repo.read("a.c") == f"// {HUB}/blob/main/docs/guide.md#install"
