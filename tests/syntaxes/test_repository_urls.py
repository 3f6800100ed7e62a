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


SERVED = (
    FILES
    | OURS
    | {
        "lib/a/tide.ipynb": '{"cells": [], "metadata": {}, "nbformat": 4}',
        ".github/workflows/ci.yml": prose("ci"),
        ".github/ISSUE_TEMPLATE/fault.md": page("Fault"),
    }
)
BINDER = "https://mybinder.org/v2/gh/harbour/tides"
MIRRORED = [
    ("https://colab.research.google.com/github/harbour/tides/blob/main/{}/a/tide.ipynb#scrollTo=x", "lib", "src/lib"),
    ("https://nbviewer.org/github/harbour/tides/tree/master/{}/a/", "lib", "src/lib"),
    (BINDER + "/HEAD?labpath={}%2Fa%2Ftide.ipynb&x=1", "lib", "src%2Flib"),
    (BINDER + ".git/main?x=1&amp;filepath={}/a/tide.ipynb", "lib", "src/lib"),
    (BINDER + "/main?urlpath=%2Fdoc%2Ftree%2F{}", "lib", "src%2Flib"),
    (BINDER + "/main?urlpath=lab/tree/{}/a/tide.ipynb", "lib", "src/lib"),
    ("https://cdn.jsdelivr.net/gh/harbour/tides@main/{}/read.py", "lib", "src/lib"),
    (HUB + "/actions/workflows/{}.yml/badge.svg?branch=main", "ci", "tests"),
    ("https://img.shields.io/github/actions/workflow/status/harbour/tides/{}.yml?label=ci", "ci", "tests"),
    (HUB + "/issues/new?labels=fault&template={}.md&title=fault", "fault", "bug%26fix"),
    (HUB + "/blob/main/README.md#{}:~:text=about", "about", "what-it-is"),
    (BINDER + "/v2?labpath={}%2Fa%2Ftide.ipynb", "lib", "lib"),
    (BINDER + "/main?urlpath=proxy/{}", "lib", "lib"),
    ("https://colab.research.google.com/github/harbour/waves/blob/main/{}/a/tide.ipynb", "lib", "lib"),
    ("https://cdn.jsdelivr.net/gh/harbour/tides@2/{}/read.py", "lib", "lib"),
    ("https://cdn.jsdelivr.net/gh/harbour/tides/{}/read.py", "lib", "lib"),
]


def test_other_addresses_of_our_files_follow(repo):
    before, after = ("".join(f"<{url.format(names[at])}>\n" for url, *names in MIRRORED) for at in (0, 1))
    repo.commit(SERVED | {"a.md": before})
    repo.move(".github/workflows/ci.yml", ".github/workflows/tests.yml")
    move_things(repo.move(".github/ISSUE_TEMPLATE/fault.md", ".github/ISSUE_TEMPLATE/bug&fix.md"))
    (left,) = repo.relink("--staged")["left"]
    assert repo.read("a.md") == after
    assert left["likely"] == "https://cdn.jsdelivr.net/gh/harbour/tides/src/lib/read.py"


def test_a_workflow_that_leaves_its_folder_has_no_page(repo):
    repo.commit(SERVED | {"a.md": f"<{HUB}/actions/workflows/ci.yml>"})
    repo.move(".github/workflows/ci.yml", "off/ci.yml").stage()
    assert (repo.relink("--staged", "--likely")["rewrites"], repo.findings("--staged")) == ([], ["a.md:1 link-broken"])


SITE = {
    "mkdocs.yml": "site_name: T\nsite_url: https://tides.example/\n",
    "docs/index.md": "",
    "docs/ebb.md": page("Ebb"),
}


def test_a_pages_markdown_address_follows(repo):
    urls = "".join(f"https://tides.example/{{0}}{end}\n" for end in (".md", "/index.md#setup", "/index.html.md", "/"))
    repo.commit(FILES | SITE | {"llms.txt": urls.format("guide")})
    repo.move("docs/guide.md", "docs/use/guide.md").stage().relink("--staged")
    assert repo.read("llms.txt") == urls.format("use/guide")


def test_a_new_url_that_names_nothing_is_advice(repo):
    old = f"{HUB}/blob/main/old.md"
    repo.commit(SERVED | SITE | {"a.md": old})
    dead = [
        f"{HUB}/blob/main/guide.md",
        f"{HUB}#abuot",
        f"{HUB}/actions/workflows/cd.yml",
        "https://tides.example/giude/",
    ]
    fine = [old, f"{HUB}/tree/main/new", f"{HUB}/blob/v1/gone.md", f"{HUB}/blob/main/path/to/a.md", f"{HUB}/issues/3#x"]
    fine += [f"{HUB}-web/blob/main/gone.md", "https://tides.example/guide/", "https://tides.example/sitemap.xml"]
    repo.stage({"a.md": "", "b.md": "\n".join(dead + fine), "new/a.py": "", "setup.cfg": f"url = {dead[0]}"})
    assert repo.findings("--staged") == [
        "b.md:1 link-broken",
        "b.md:2 anchor-broken",
        "b.md:3 link-broken",
        "b.md:4 link-broken",
        "setup.cfg:1 link-broken",
    ]
    assert (repo.run("check", "--staged").code, repo.findings()) == (0, [])
