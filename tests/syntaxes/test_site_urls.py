import pytest

from sandbox import page

SITE = "https://tides.example.org"
MKDOCS = {"mkdocs.yml": f"site_name: Tides\nsite_url: {SITE}/\n"}
PAGES = {"docs/guide.md": page("Setup", "Usage"), "docs/dev/build.md": page("Build"), "docs/index.md": page("Home")}
MOVED = {"docs/guide.md": None, "docs/run/guide.md": page("Read & write=Setup", "Usage")}


def found(repo):
    return repo.findings("--staged", "--ignore", "route-moved")


@pytest.mark.parametrize(
    ("settings", "before", "after"),
    [
        (MKDOCS, f"{SITE}/guide/#setup", f"{SITE}/run/guide/#read-write"),
        (MKDOCS, f"{SITE}/latest/guide/", f"{SITE}/latest/run/guide/"),
        (MKDOCS, f"{SITE}/en/latest/guide/#unseen", f"{SITE}/en/latest/run/guide/#unseen"),
        (MKDOCS, f"{SITE}/dev/build/", f"{SITE}/making/"),
        (MKDOCS, f"{SITE}/dev/guide/", f"{SITE}/dev/run/guide/"),
        (MKDOCS, f"{SITE}/1.2/guide/", None),
        (MKDOCS, f"{SITE}.net/guide/", None),
        ({"mkdocs.yml": "site_name: T", "docs/CNAME": "tides.example.org"}, f"{SITE}/guide", f"{SITE}/run/guide"),
        (
            {"mkdocs.yml": "site_name: T", "package.json": f'{{"homepage": "{SITE}/manual/"}}'},
            f"{SITE}/manual/guide/",
            f"{SITE}/manual/run/guide/",
        ),
        ({".ascribe-hooks.toml": f'urls = {{ "{SITE}/" = "docs" }}'}, f"{SITE}/guide.html", f"{SITE}/run/guide.html"),
    ],
)
def test_a_url_of_the_site(repo, settings, before, after):
    repo.commit(settings | PAGES | {"app.py": f'HELP = "{before}"', "README.md": f"[a]({before})"})
    repo.move("docs/dev/build.md", "docs/making.md").stage(MOVED).relink("--staged")
    wanted = after or before
    assert (repo.read("app.py"), repo.read("README.md")) == (f'HELP = "{wanted}"', f"[a]({wanted})")
    assert found(repo.stage()) == []


@pytest.mark.parametrize(
    ("url", "rules"),
    [
        ("https://harbour.github.io/tide-tables/guide/", ["link-broken"]),
        ("https://docs.tidetables.org/guide/", ["path-mentioned"]),
        ("https://docs.example.org/guide/", []),
    ],
)
def test_a_site_that_gives_no_address(repo, url, rules):
    repo.commit({"mkdocs.yml": "site_name: T", "app.py": f"# {url}"} | PAGES)
    repo.git("remote", "add", "origin", "https://github.com/harbour/tide-tables")
    assert found(repo.stage(MOVED)) == [f"app.py:1 {rule}" for rule in rules]
    assert bool(repo.relink("--staged")["rewrites"]) == (rules == ["link-broken"])


@pytest.mark.parametrize(
    ("settings", "opening"),
    [
        (MKDOCS, f"{SITE}/en/stable"),
        (MKDOCS, f"{SITE}/docs/main"),
        ({"package.json": f'{{"homepage": "{SITE}"}}'}, SITE),
        ({"package.json": '{"repository": "harbour/tides"}'}, "https://tides.example/manual"),
    ],
    ids=["not released yet", "an unknown prefix", "no generator", "a host with the project's name"],
)
def test_a_url_that_is_only_probably_ours(repo, settings, opening):
    repo.commit(settings | PAGES | {"README.md": f"[a]({opening}/guide#usage)"})
    assert found(repo.stage(MOVED)) == ["README.md:1 path-mentioned"]
    assert repo.relink("--staged")["rewrites"] == []
    repo.relink("--staged", "--likely")
    assert repo.read("README.md") == f"[a]({opening}/run/guide#usage)"


def test_a_deleted_page_breaks_its_url(repo):
    repo.commit(MKDOCS | PAGES | {"app.py": f"# {SITE}/guide/"})
    assert found(repo.stage({"docs/guide.md": None})) == ["app.py:1 link-broken"]


def test_a_redirect_keeps_a_url_whole_and_relink_still_shortens_the_way(repo):
    repo.commit(MKDOCS | PAGES | {"app.py": f"# {SITE}/guide/"})
    redirect = "plugins:\n  - redirects:\n      redirect_maps:\n        guide.md: run/guide.md\n"
    assert found(repo.stage(MOVED | {"mkdocs.yml": MKDOCS["mkdocs.yml"] + redirect})) == []
    repo.relink("--staged")
    assert (repo.read("app.py"), repo.read("mkdocs.yml").endswith(redirect)) == (f"# {SITE}/run/guide/", True)


def test_a_url_that_the_change_writes_in_settings_may_be_a_redirects_source(repo):
    repo.commit(MKDOCS | PAGES)
    assert (
        repo.stage(MOVED | {"nginx.conf": f"rewrite {SITE}/guide/ /run/guide/;"}).relink("--staged")["rewrites"] == []
    )


def test_a_bad_url_in_the_settings(repo):
    repo.commit({".ascribe-hooks.toml": 'urls = { "tides.example.org" = "docs" }'})
    assert "`urls.tides.example.org` must be a web address" in repo.run("check").err


VITEPRESS = {"docs/.vitepress/config.js": "export default {}"}


@pytest.mark.parametrize(
    ("settings", "name", "text", "fate"),
    [
        (VITEPRESS, "docs/.vitepress/theme/Home.vue", '<a href="/guide#usage">', "rewritten"),
        (VITEPRESS, "docs/home.md", "---\nhero:\n  link: /guide\n---\n", "rewritten"),
        (VITEPRESS, "docs/theming.md", "```js\n{ link: '/guide' }\n```", "mentioned"),
        (VITEPRESS, "docs/.vitepress/theme/api.js", "fetch('/guide')", "unseen"),
        (VITEPRESS, "app/Home.vue", '<a href="/guide">', "unseen"),
        (MKDOCS, "app/Home.jsx", '<Link to="/guide">', "mentioned"),
    ],
)
def test_a_route_outside_a_link(repo, settings, name, text, fate):
    repo.commit(settings | PAGES | {name: text})
    repo.stage(MOVED).relink("--staged")
    assert repo.read(name) == (text.replace("/guide", "/run/guide") if fate == "rewritten" else text)
    assert [one.split()[1] for one in found(repo.stage())] == (["path-mentioned"] if fate == "mentioned" else [])
