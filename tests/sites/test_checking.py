"""What is reported in a site: proof, and nothing else."""

import pytest

from sandbox import page

GUIDE = page("Setup", "Usage")
TITLED = "---\ntitle: Page\n---\n"
MKDOCS = {"mkdocs.yml": "site_name: Tides\nmarkdown_extensions: [attr_list]\n", "docs/guide/start.md": GUIDE}
VITEPRESS = {"docs/.vitepress/config.ts": "export default {}\n", "docs/guide/start.md": GUIDE, "docs/about.md": GUIDE}
DOCUSAURUS = {"docusaurus.config.js": "export default {};\n", "docs/guide/start.md": GUIDE}
HUGO = {"hugo.toml": 'baseURL = "https://example.org/"\n', "content/guide/start.md": TITLED + GUIDE}
SPHINX = {
    "docs/conf.py": "extensions = ['myst_parser', 'sphinx.ext.intersphinx']\n",
    "docs/a.md": "(tide-tables)=\n# A\n",
}
COMPONENT = {"docs/guide/start.md": "<Chart />\n\n" + GUIDE}


def declared(**keys):
    lines = (f"{key} = {str(value).lower() if isinstance(value, bool) else repr(value)}" for key, value in keys.items())
    return {".ascribe-hooks.toml": "\n".join(["[[collections]]", *lines, ""])}


def with_mkdocs(more):
    return MKDOCS | {"mkdocs.yml": f"site_name: Tides\n{more}\n"}


def with_vitepress(settings):
    return VITEPRESS | {"docs/.vitepress/config.ts": f"export default defineConfig({settings})\n"}


NEW_LINKS = {
    "a route beside pages": (VITEPRESS, "docs/p.md", "/guide/gone", True),
    "a route outside every folder of pages": (VITEPRESS, "docs/p.md", "/api/classes/Tide", False),
    "a route at the top": (VITEPRESS, "docs/p.md", "/playground/", False),
    "a typo at the top": (VITEPRESS, "docs/p.md", "/abuot", True),
    "a typo in a folder's name": (VITEPRESS, "docs/p.md", "/giude/start", True),
    "another version": (DOCUSAURUS, "docs/p.md", "/docs/1.x/guide/start", False),
    "a page that git ignores": (VITEPRESS | {".gitignore": "docs/guide/api.md\n"}, "docs/p.md", "/guide/api", False),
    "a dynamic route": (VITEPRESS | {"docs/guide/[name].md": ""}, "docs/p.md", "/guide/any", False),
    "rewrites in code": (with_vitepress("{rewrites: id => id.slice(3)}"), "docs/p.md", "/guide/gone", False),
    "a variable": (VITEPRESS, "docs/p.md", "/guide/${NAME}.md", False),
    "a variable with no site": ({}, "p.md", "${DOCS}/a.md", False),
    "a host's redirect": (
        VITEPRESS | {"docs/public/_redirects": "/guide/old /about\n"},
        "docs/p.md",
        "/guide/old",
        False,
    ),
    "a redirect to nothing": (
        VITEPRESS | {"docs/public/_redirects": "/old/* /guide/:splat\n"},
        "docs/p.md",
        "/old/gone",
        True,
    ),
    "a catch-all redirect": (
        VITEPRESS | {"docs/public/_redirects": "/* /about 200\n"},
        "docs/p.md",
        "/guide/gone",
        True,
    ),
    "a component's id": (VITEPRESS | COMPONENT, "docs/p.md", "/guide/start#legend", False),
    "a typo beside a component": (VITEPRESS | COMPONENT, "docs/p.md", "/guide/start#setpu", True),
    "a component with no ids": (
        VITEPRESS | COMPONENT | {"docs/.vitepress/theme/Chart.vue": "<template><svg /></template>"},
        "docs/p.md",
        "/guide/start#legend",
        True,
    ),
    "a slug function of its own": (with_vitepress("{markdown: {anchor: {slugify}}}"), "docs/p.md", "/about#any", False),
    "a template's id": (
        HUGO | {"layouts/single.html": '<p id="comments">'},
        "content/p.md",
        "/guide/start/#comments",
        False,
    ),
    "a list of tags": (HUGO, "content/p.md", "/tags/sea/", False),
    "a generated folder": (with_mkdocs("plugins: [gen-files]"), "docs/p.md", "reference/tides.md", False),
    "a missing folder": (MKDOCS, "docs/p.md", "reference/tides.md", True),
    "another project's label": (SPHINX, "docs/p.md", "#python-glossary", False),
    "a typo in a label": (SPHINX, "docs/p.md", "#tide-tabels", True),
    "a label in reStructuredText": (
        {"docs/conf.py": "extensions = ['myst_parser']\n", "docs/a.rst": ".. _tides:\n"},
        "docs/p.md",
        "#tides",
        False,
    ),
    "a site's id from outside it": (VITEPRESS | {"docs/a.md": "## 1. Go\n"}, "README.md", "docs/a.md#_1-go", True),
    "GitHub's id from outside it": (VITEPRESS | {"docs/a.md": "## 1. Go\n"}, "README.md", "docs/a.md#1-go", False),
    "an unknown generator's route": ({"mint.json": "{}", "guide/a.mdx": GUIDE}, "p.mdx", "/guide/gone", False),
    "an unknown generator's slug": ({"a.mdx": "## Read & write\n"}, "p.mdx", "a#read-write", False),
    "an unknown generator's slug that fits two titles": (
        {"a.mdx": "## tide/read\n\n## Tide read\n"},
        "p.mdx",
        "a#tide%2Fread",
        False,
    ),
    "an unknown generator's missing file": ({}, "p.mdx", "gone.mdx", True),
    "a declared generator": (
        declared(root="web", generator="hugo") | {"web/guide/a.md": ""},
        "web/p.md",
        "/guide/b/",
        True,
    ),
    "no generator": (VITEPRESS | declared(root="docs", generator="none"), "docs/p.md", "/about", True),
    "a declared site": (declared(root="web", site=True) | {"web/guide/a.md": ""}, "web/p.md", "/guide/b/", False),
    "declared slugs": (
        MKDOCS | declared(root="docs", slugs="github") | {"docs/a.md": "# A & B"},
        "docs/p.md",
        "a.md#a--b",
        False,
    ),
    "another tool's config.toml": ({"config.toml": "a = 1\n", "a.md": ""}, "p.md", "a", True),
    "a version that isn't listed": (
        DOCUSAURUS | {"static/img/a.png": ""},
        "versioned_docs/version-1.0/p.md",
        "/img/a.png",
        False,
    ),
    "an issue's page on the forge": ({}, ".github/ISSUE_TEMPLATE/bug.md", "../discussions", False),
    "an issue's link to a missing file": ({}, ".github/ISSUE_TEMPLATE/bug.md", "../blob/main/gone.md", True),
}


@pytest.mark.parametrize(("files", "path", "destination", "is_reported"), NEW_LINKS.values(), ids=NEW_LINKS)
def test_a_new_link(folder, files, path, destination, is_reported):
    found = folder.write(files | {path: f"[text]({destination})\n"}).findings()
    assert [finding.partition(" ")[0] for finding in found] == ([f"{path}:1"] if is_reported else [])


INCLUDING = MKDOCS | {"docs/a.md": '--8<-- "part.md"\n', "part.md": GUIDE, "docs/p.md": "[a](a.md#setup)\n"}
WITH_SLUG = {"content/a.md": "---\nslug: tides\n---\n", "content/p.md": "[a](/tides/)\n"}
# Each change leaves the page with the link as it was.
BREAKING = {
    "a route at the top goes": (VITEPRESS | {"docs/p.md": "[a](/about)\n"}, {"docs/about.md": None}),
    "a slug changes": (HUGO | WITH_SLUG, {"content/a.md": "---\nslug: seas\n---\n"}),
    "a page with a slug goes": (HUGO | WITH_SLUG, {"content/a.md": None}),
    "an alias goes": (HUGO | WITH_SLUG | {"content/a.md": "---\naliases: [/tides/]\n---\n"}, {"content/a.md": TITLED}),
    "an included heading goes": (INCLUDING, {"part.md": page("Usage")}),
    "an include goes": (INCLUDING, {"docs/a.md": "Text.\n"}),
    "a label goes": (SPHINX | {"docs/p.md": "{ref}`tide-tables`\n"}, {"docs/a.md": "# A\n"}),
    "the settings move every route": (
        DOCUSAURUS | {"docs/p.md": "[a](/docs/guide/start)\n"},
        {"docusaurus.config.js": "export default {presets: [['classic', {docs: {routeBasePath: '/'}}]]};\n"},
    ),
    "a redirect goes": (
        VITEPRESS | {"docs/public/_redirects": "/old /about\n", "docs/p.md": "[a](/old)\n"},
        {"docs/public/_redirects": ""},
    ),
    "a heading goes under an unknown slug function": (
        with_vitepress("{markdown: {anchor: {slugify}}}") | {"docs/p.md": "[a](/about#setup)\n"},
        {"docs/about.md": page("Usage")},
    ),
}


@pytest.mark.parametrize(("files", "change"), BREAKING.values(), ids=BREAKING)
def test_a_link_that_held_is_reported_by_the_change_that_breaks_it(repo, files, change):
    repo.commit(files)
    found = repo.stage(change).findings("--staged", "--ignore", "route-moved")
    assert [finding.partition(" ")[0].rpartition("/")[2] for finding in found] == ["p.md:1"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("mkdocs.yml", "site_name: [\n"),
        ("book.toml", "[book\n"),
        ("docusaurus.config.js", "export default {\n"),
        ("docs/conf.py", "extensions = ['myst_parser'\n"),
        ("hugo.toml", b"title = '\xe9'\n"),
    ],
)
def test_settings_that_cannot_be_parsed_give_one_note(folder, path, text):
    result = folder.write({path: text, "docs/p.md": "[a](/any/route) [b](q)\n", "docs/q.md": ""}).run("check")
    assert result.code == 0
    assert result.said.count(path) == 1
    assert "cautiously" in result.said


ODD_SETTINGS = [
    ("mkdocs.yml", "docs_dir: ../../outside\nnav: [a.md]\nINHERIT: mkdocs.yml\ntheme: {custom_dir: ../..}\n"),
    ("mkdocs.yml", "- 1\n- [plugins]\n"),
    ("mkdocs.yml", "plugins: 3\nnav: {a: null}\nmarkdown_extensions: [{toc: {separator: '', slugify: x}}]\n"),
    ("hugo.toml", 'contentDir = "../.."\nstaticDir = 1\nlanguages = []\n[permalinks]\ndocs = ":nothing"\n'),
    ("book.toml", '[book]\nsrc = "../.."\n[output.html.redirect]\n"/a.html" = "b.html"\n"/b.html" = "a.html"\n'),
    ("docusaurus.config.js", "export default {presets: [[], 1, ['classic', {docs: {path: '../..'}}]], baseUrl: ''}"),
    ("docusaurus.config.js", "export default build()"),
    ("docs/.vitepress/config.js", "export default {srcDir: '../../..', rewrites: {'*': ':a'}, base: '../..'}"),
    ("astro.config.mjs", "import a from '@astrojs/starlight'\nexport default {srcDir: '../..', redirects: {a: {}}}"),
    ("_config.yml", "source: ..\npermalink: 3\ncollections: [docs]\ndefaults: [1]\n"),
    (".eleventy.js", "module.exports = () => ({dir: {input: '..', includes: '../..'}})"),
    ("docs/conf.py", "extensions = ['myst_parser']\nhtml_static_path = ['../..']\nmyst_heading_anchors = 1.5\n"),
]


@pytest.mark.parametrize(("path", "text"), ODD_SETTINGS)
def test_odd_settings_crash_nothing(repo, path, text):
    links = "## A\n[a](/x/y.png) [b](../q/#a) [c](q.md#a) [d](/q#b) [e](a.html) [f](#a)\n"
    folders = ("docs", "content/docs", "src", "src/content/docs")
    repo.commit(
        {path: text} | {f"{folder}/{name}.md": links + page(folder + name) for folder in folders for name in "pq"}
    )
    repo.move("docs/q.md", "docs/r.md").stage()
    assert [repo.run(*words).code < 2 for words in (["check"], ["check", "--staged"], ["relink"])] == [True] * 3


def test_settings_are_never_run(folder):
    folder.write({"conf.py": "open('ran', 'w')\nextensions = ['myst_parser']\n", "a.md": "[a](b)\n", "b.md": ""})
    assert folder.findings() == []
    assert "ran" not in folder.files()


def test_a_mistyped_route_gets_a_hint(folder):
    assert (
        "did you mean `/guide/start`?" in folder.write(VITEPRESS | {"docs/p.md": "[a](/guide/strat)"}).run("check").out
    )


REDIRECTS = {
    "MkDocs": (with_mkdocs("site_url: https://example.org/"), "docs", "guide/start.md: guide/first.md"),
    "Hugo": (HUGO, "content", "add `/guide/start/` to `aliases`"),
    "Docusaurus": (
        DOCUSAURUS | {"docusaurus.config.js": "export default {url: 'https://example.org'};\n"},
        "docs",
        "{from: '/docs/guide/start', to: '/docs/guide/first'}",
    ),
    "mdBook": (
        {"book.toml": '[output.html]\ncname = "example.org"\n', "src/guide/start.md": GUIDE},
        "src",
        '"/guide/start.html" = "first.html"',
    ),
    "Jekyll": (
        {"_config.yml": "", "CNAME": "example.org\n", "x/guide/start.md": GUIDE},
        "x",
        "add `/x/guide/start.html` to `redirect_from`",
    ),
}


@pytest.mark.parametrize(("files", "source", "redirect"), REDIRECTS.values(), ids=REDIRECTS)
def test_route_moved_gives_the_redirect(repo, files, source, redirect):
    repo.commit(files)
    repo.move(f"{source}/guide/start.md", f"{source}/guide/first.md").stage()
    (finding,) = repo.run("check", "--staged", "--format", "json").json["findings"]
    assert (finding["rule"], finding["level"]) == ("route-moved", "advice")
    assert redirect in finding["hint"]


def test_route_moved_gives_one_finding_for_a_folder(repo):
    repo.commit(HUGO | {f"content/guide/{name}.md": page(name) for name in ("a", "deep/b")})
    repo.move("content/guide", "content/manual").stage()
    assert repo.findings("--staged") == ["content/manual/a.md:1 route-moved"]


@pytest.mark.parametrize(
    "files",
    [
        {"hugo.toml": ""},
        {"content/guide/start.md": "---\ndraft: true\n---\n" + GUIDE},
        {"content/guide/start.md": "---\nslug: fixed\n---\n" + GUIDE},
        {"static/_redirects": "/guide/start/ /guide/first/\n"},
    ],
    ids=["not published", "a draft", "the same route", "redirected"],
)
def test_route_moved_is_silent(repo, files):
    repo.commit(HUGO | files)
    assert repo.move("content/guide/start.md", "content/guide/first.md").stage().findings("--staged") == []
