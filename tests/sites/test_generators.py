"""What each generator and plugin has of its own: what is followed, what stops a commit, and what passes."""
# ruff: noqa: E501

import pytest

from sandbox import page

GUIDE, REWORDED, OTHER = page("Setup", "Usage"), page("Read & write=Setup", "Usage"), page("Tides")
TITLED = "---\ntitle: Page\n{}---\n".format
DOCUSAURUS = "export default {{presets: [['classic', {{docs: {{{}}}}}]]}};\n".format
VERSIONED = {"versions.json": '["1"]', "versioned_docs/version-1/old.md": OTHER, "docs/g.md": GUIDE}
CATEGORY = '{{"label": "{}", "link": {{"type": "generated-index"}}}}'.format
SIDEBAR = (
    "export default {{a: [{{type: 'category', label: '{}', link: {{type: 'generated-index'}}, items: []}}]}}".format
)
VITEPRESS = {".vitepress/config.js": "export default {}\n"}
MKDOCS = "site_name: Tides\n{}\n".format
BOOK = "project:\n  toc:\n  - file: p.md\n  - file: {}\n".format
MOVE = {"docs/g.md": None, "docs/h.md": GUIDE}


def version(text, which):
    first, *rest = text.split("«")
    return first + "".join(part.partition("»")[0].split("|")[which] + part.partition("»")[2] for part in rest)


# The files, with each expected rewrite as «old|new», and the change.
FOLLOWED = {
    "a route that only ends in index.html": (
        {"_config.yml": "", "g.md": TITLED("") + GUIDE, "p.md": TITLED("") + "[a](«/g|/my-index».html)"},
        {"g.md": None, "my-index.md": TITLED("") + GUIDE},
    ),
    "a route and a fragment round a filter": (
        {
            "_config.yml": "",
            "g.md": TITLED("") + GUIDE,
            "p.md": '[a]({{ "/«g|h».html" | absolute_url }}#«setup|read--write»)',
        },
        {"g.md": None, "h.md": TITLED("") + REWORDED},
    ),
    "a page is deleted, and its host redirects it": (
        {"mkdocs.yml": MKDOCS(""), "docs/g.md": GUIDE, "docs/t.md": OTHER, "docs/p.md": "[a](«g|t».md)"},
        {"docs/g.md": None, "docs/_redirects": "/g/ /t/\n"},
    ),
    "a relative route in any version": (
        {"docusaurus.config.js": DOCUSAURUS("lastVersion: chosen"), **VERSIONED, "docs/p.md": "[a](./«g|h»)"},
        MOVE,
    ),
    "a wiki's page with a dot in its name": (
        {
            "_Sidebar.md": "[a](«Node.js|Deno.js») [b](«Node.js|Deno.js»#setup)",
            "Node.js.md": GUIDE,
        },
        {"Node.js.md": None, "Deno.js.md": GUIDE},
    ),
    "a card and a button": (
        {
            "docs/conf.py": "extensions = ['myst_parser']",
            "docs/g.md": GUIDE,
            "docs/p.md": "```{card}\n:link: «g|h»\n:link-type: doc\n```\n```{button-ref} «g|h»\n```\n"
            "```{card}\n:link: «g|h».html\n```\n",
        },
        MOVE,
    ),
    "Jupyter Book 1's contents, and ids from its settings": (
        {
            "docs/_config.yml": "sphinx: {config: {myst_heading_anchors: 2}}",
            "docs/_toc.yml": "root: p\nparts:\n- chapters:\n  - file: «g|h»\n",
            "docs/g.md": GUIDE,
            "docs/p.md": "[a](«g.md#setup|h.md#read--write»)",
        },
        {"docs/g.md": None, "docs/h.md": REWORDED},
    ),
    "Jupyter Book 2's contents and routes": (
        {
            "myst.yml": BOOK("docs/«g|h».md"),
            "docs/g.md": GUIDE,
            "p.md": "[a](/«g|h»#setup) [b](docs/«g|h») [c](#setup)",
        },
        MOVE,
    ),
    "Jupyter Book 2's heading on another page": (
        {"myst.yml": BOOK("g.md"), "g.md": GUIDE, "p.md": "[a](#«setup|read-write») [b](g.md#«setup|read-write»)"},
        {"g.md": REWORDED},
    ),
    "Zensical's nav, and its slug function": (
        {
            "zensical.toml": '[project]\nnav = ["«g|h».md"]\n[project.markdown_extensions.toc.slugify]\nkwds = {case = "lower"}\n',
            "mkdocs.yml": MKDOCS(""),
            "docs/g.md": GUIDE,
            "docs/p.md": '<a href="«g.md#setup|h.md#read--write»">a</a>',
        },
        {"docs/g.md": None, "docs/h.md": REWORDED},
    ),
    "a style with a query, and a logo in the theme's folder": (
        {
            "mkdocs.yml": MKDOCS("extra_css: ['«a|b».css?v=1']\ntheme: {custom_dir: look, logo: «a|b».svg}"),
            "docs/a.css": GUIDE,
            "look/a.svg": OTHER,
        },
        {"docs/a.css": None, "docs/b.css": GUIDE, "look/a.svg": None, "look/b.svg": OTHER},
    ),
    "awesome-nav's list": (
        {
            "mkdocs.yml": MKDOCS("plugins: [awesome-nav]"),
            "docs/.nav.yml": "nav:\n- Part:\n  - «g|a/h».md\n- '*'\n- Web: play/\n",
            "docs/g.md": GUIDE,
        },
        {"docs/g.md": None, "docs/a/h.md": GUIDE},
    ),
    "awesome-pages's list, under another name": (
        {
            "mkdocs.yml": MKDOCS("plugins: [awesome-pages: {filename: .order}]"),
            "docs/.order": "arrange: [«g|h».md, ...]",
            "docs/g.md": GUIDE,
        },
        MOVE,
    ),
    "a site in a monorepo moves, and its links stay": (
        {
            "mkdocs.yml": MKDOCS("nav: [A: '!include «a|b/c»/mkdocs.yml']"),
            "docs/p.md": "[a](Tides/g.md)",
            "a/mkdocs.yml": MKDOCS(""),
            "a/docs/g.md": GUIDE + "[a](../p.md)",
        },
        {
            "a/mkdocs.yml": None,
            "a/docs/g.md": None,
            "b/c/mkdocs.yml": MKDOCS(""),
            "b/c/docs/g.md": GUIDE + "[a](../p.md)",
        },
    ),
    "a page moves between a monorepo's sites": (
        {
            "mkdocs.yml": MKDOCS("nav: [A: '*include */mkdocs.yml']"),
            "docs/p.md": "[a](«g|Tides/h».md)",
            "a/mkdocs.yml": MKDOCS(""),
            "docs/g.md": GUIDE,
        },
        {"docs/g.md": None, "a/docs/h.md": GUIDE},
    ),
    "include-markdown's names, and the links that it brings": (
        {
            "mkdocs.yml": MKDOCS("plugins: [include-markdown]"),
            "docs/a/p.md": '{% include "«../g|./h».md" %}\n{% include "«g|a/h».md" %}\n{% include-markdown "../../n.md" %}',
            "n.md": "[a](docs/«g|a/h».md#read-write)",
            "docs/g.md": REWORDED,
        },
        {"docs/g.md": None, "docs/a/h.md": REWORDED},
    ),
    "an include of a part": (
        {"book.toml": "", "src/p.md": "{{#include ../«a|b».rs:run}}", "a.rs": "// ANCHOR: run\n" + GUIDE},
        {"a.rs": None, "b.rs": "// ANCHOR: run\n" + GUIDE},
    ),
}


@pytest.mark.parametrize(("files", "change"), FOLLOWED.values(), ids=FOLLOWED)
def test_it_is_followed(repo, files, change):
    repo.commit({path: version(text, 0) for path, text in files.items()})
    assert repo.findings() == []
    assert repo.stage(change).relink("--staged")["left"] == []
    expected = {path: version(text, 1) for path, text in files.items() if path not in change}
    assert {path: repo.read(path) for path in expected} == expected
    assert repo.stage().findings("--staged", "--ignore", "route-moved") == []


# The files, the change, and what it breaks.
CHANGES = {
    "a region of code goes": (
        {**VITEPRESS, "p.md": "<<< @/a.js#run{1}\n", "a.js": "// #region run\n// #endregion run\n"},
        {"a.js": "// #region running\n"},
        ["p.md:1 anchor-broken"],
    ),
    "a region of a page goes, and a heading stays": (
        {
            **VITEPRESS,
            "p.md": "<!--@include: ./g.md#setup-->\n<!--@include: ./g.md#x-->\n",
            "g.md": "<!-- #region x -->\n" + GUIDE,
        },
        {"g.md": GUIDE},
        ["p.md:2 anchor-broken"],
    ),
    "a snippet's section goes, and its lines stay": (
        {"mkdocs.yml": MKDOCS(""), "docs/p.md": '--8<-- "a.py:1:2"\n--8<-- "a.py:x"\n', "a.py": "# --8<-- [start:x]\n"},
        {"a.py": "pass\n"},
        ["docs/p.md:2 anchor-broken"],
    ),
    "the comment that an include starts after goes": (
        {
            "conf.py": "extensions = ['myst_parser']",
            "p.md": "```{literalinclude} a.py\n:start-after: start-x\n```\n",
            "a.py": "# start-x\n",
        },
        {"a.py": "pass\n"},
        ["p.md:1 anchor-broken"],
    ),
    "a sidebar's category is relabelled": (
        {"docusaurus.config.js": DOCUSAURUS(""), "sidebars.js": SIDEBAR("Sea"), "docs/p.md": "[a](/docs/category/sea)"},
        {"sidebars.js": SIDEBAR("Air")},
        ["docs/p.md:1 link-broken"],
    ),
    "a label that another page names goes": (
        {"myst.yml": BOOK("g.md"), "g.md": "(tide)=\nText.\n", "p.md": "[a](#tide) [b](#a-cell)"},
        {"g.md": "Text.\n"},
        ["p.md:1 anchor-broken"],
    ),
    "a page leaves its awesome-pages folder": (
        {"mkdocs.yml": MKDOCS("plugins: [awesome-pages]"), "docs/.pages": "nav: [g.md]", "docs/g.md": GUIDE},
        {"docs/g.md": None, "docs/a/g.md": GUIDE},
        ["docs/.pages:1 link-broken"],
    ),
    "a cell's label goes, beside a heading that is nearly the same": (
        {
            "myst.yml": "project: {}",
            "_toc.yml": "root: p",
            "g.md": "```{code-cell}\n#| label: img:tides\n```\n",
            "p.md": "# Img tides\n\n![](#img:tides)",
        },
        {"g.md": "Text.\n"},
        ["p.md:3 anchor-broken"],
    ),
    "a version is cut, and takes a page with it": (
        {
            "docusaurus.config.js": DOCUSAURUS("lastVersion: 'current'"),
            "docs/g.md": GUIDE,
            "docs/old.md": page("# Old") + "[a](/docs/g)",
        },
        {
            "docusaurus.config.js": DOCUSAURUS("lastVersion: '1'"),
            "versions.json": '["1"]',
            "docs/old.md": None,
            "versioned_docs/version-1/g.md": GUIDE,
            "versioned_docs/version-1/old.md": page("# Old") + "[a](/docs/g)",
        },
        [],
    ),
    "a title gains an id in a form that we don't read": (
        {".vitepress/config.js": "export default {}", "g.md": GUIDE, "p.md": "[a](g.md#setup)"},
        {"g.md": GUIDE.replace("## Setup", "## Setup %{#first}%")},
        ["p.md:1 anchor-broken"],
    ),
    "code comes to choose the latest version": (
        {"docusaurus.config.js": DOCUSAURUS("lastVersion: 'current'"), **VERSIONED, "src/pages/p.md": "[a](/docs/g)"},
        {"docusaurus.config.js": DOCUSAURUS("lastVersion: chosen")},
        [],
    ),
}


@pytest.mark.parametrize(("files", "change", "expected"), CHANGES.values(), ids=CHANGES)
def test_what_a_change_breaks(repo, files, change, expected):
    repo.commit(files)
    assert repo.findings() == []
    assert repo.stage(change).findings("--staged", "--ignore", "route-moved") == expected
    assert repo.relink("--staged")["rewrites"] == []


@pytest.mark.parametrize("change", [MOVE, {"docs/g.md": page("Start=Setup", "Usage")}])
def test_settings_that_cannot_be_read_give_one_note_and_no_sure_fix(repo, change):
    repo.commit({"mkdocs.yml": "nav: [\n", "docs/g.md": GUIDE, "docs/p.md": "[a](g.md#setup)"})
    repo.stage(change)
    assert repo.run("check", "--staged").said.count("mkdocs.yml can't be read") == 1
    assert repo.relink("--staged")["rewrites"] == []
    assert len(repo.findings("--staged")) == 1


def test_a_relabelled_category_has_a_likely_fix(repo):
    repo.commit({"docusaurus.config.js": DOCUSAURUS(""), "docs/a/_category_.json": CATEGORY("Sea & sky")})
    repo.commit({"docs/p.md": "[a](/docs/category/sea--sky)"})
    repo.stage({"docs/a/_category_.json": CATEGORY("Air")}).relink("--staged", "--likely")
    assert repo.read("docs/p.md") == "[a](/docs/category/air)"


def test_unread_settings_leave_the_site_beside_them_alone(repo):
    repo.commit({"template/.vitepress/config.js": "<% if %>", "docs/.vitepress/config.js": "", "docs/g.md": GUIDE})
    assert repo.stage({"docs/p.md": "[a](./g#gone)"}).findings("--staged") == ["docs/p.md:1 anchor-broken"]


@pytest.mark.parametrize(
    "text",
    [
        "{* ../«code/a|lib/b».py ln[1:2] *}",
        "{!> ../../«code/a|lib/b».py[ln:1-2]!}",
        '{{< sample lang="py"\n  from="/«code/a|lib/b».py" >}}',
        "{% listing ../../../«code/a|lib/b».py %}",
        "```py file=../«code/a|lib/b».py\n```",
    ],
)
def test_an_include_that_we_do_not_know_has_a_likely_fix(repo, text):
    repo.commit({"site/docs/x/p.md": version(text, 0), "code/a.py": GUIDE, "other/a.py": OTHER})
    assert repo.move("code/a.py", "lib/b.py").stage().relink("--staged")["rewrites"] == []
    repo.relink("--staged", "--likely")
    assert repo.read("site/docs/x/p.md") == version(text, 1)
