"""A commit answers for all that a full check newly finds, in every generator's site. SEEDS=20 tries more edits."""

import os
import posixpath
import random
import re
import shutil
from collections import Counter
from contextlib import chdir
from pathlib import Path
from urllib.parse import quote

import pytest

from ascribe_hooks.catalog import CATALOG
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.recognition import sites_of
from sandbox import page

EXAMPLES = sorted((Path(__file__).parent / "examples").iterdir())
RULES = ("--select", "link-broken,anchor-broken,source-missing")
FRONT = "---\ntitle: Tides\n---\n\n"
TAGS = {
    "jekyll": [
        "{{% link {inner} %}}{id}",
        "{{{{ site.baseurl }}}}{route}{id}",
        "{{{{ '{route}' | relative_url }}}}{id}",
    ],
    "hugo": ['{{{{< ref "/{inner}" >}}}}{id}', '{{{{< relref "{stem}{id}" >}}}}', '{{{{< ref "/{folder}" >}}}}{id}'],
    "eleventy": ["{{{{ '{route}' | url }}}}{id}"],
    "docusaurus": ["@site/{path}{id}", "/{inner}{id}"],
    "myst": ["project:/{inner}{id}", "/{inner}{id}"],
}
URLS = ["{base}{route}{id}", "{base}{key}{id}", "{base}{key}/index.html{id}", "{base}{key}.html{id}", "{near}{id}"]
URLS += ["{relative}{id}", "{relative_folder}/{id}", "{relative_folder}/index.md{id}", "{base}{route}"]


def add_linking_pages(repo, chance):
    """A page for each of a few targets and each form of link, so that no link is found through another."""
    with chdir(repo.path):
        workspace = Workspace(CATALOG)
        state = workspace.state(workspace.repository.work_tree)
        files, site = {}, sites_of(state)[0]
        top, outlines = site.files.folders[0], state.shared(PageOutlines)
        routed = [one for one in site.files.sources if one in state.pages and site.routes.route_of(one)]
        routed = [one for one in routed if outlines.outline(one)]
        front = sorted(routed, key=lambda one: len(site.routes.route_of(one)))[:1]
        targets = front + chance.sample(routed, min(3, len(routed)))
        for target in targets:
            route, inner = quote(site.routes.route_of(target)), posixpath.relpath(target, top or ".")
            key = re.sub(r"(/index)?(\.html|/)\Z", "", route) or "/index"
            values = {"route": route, "key": key, "base": (site.address.base or "").rstrip("/"), "path": target}
            values |= {"inner": inner, "stem": Path(inner).stem, "folder": posixpath.dirname(inner)}
            values |= {"relative": quote(inner), "relative_folder": quote(posixpath.dirname(inner) or ".")}
            values |= {"near": f"..{route}", "id": "#" + quote(chance.choice(outlines.outline(target)).id)}
            for form in (*URLS, *TAGS.get(site.generator, ())):
                files[posixpath.join(top, f"from-{len(files)}.md")] = f"{FRONT}[a]({form.format(**values)})\n"
        workspace.close()
    repo.commit(files)
    return targets


def edit(repo, chance, targets):
    """Of a page that is linked to, of any other, or of a file that is no page."""
    files = {name: data.decode() for name, data in repo.files().items() if "from-" not in name}
    others = [name for name in files if not name.endswith((".md", ".mdx", ".markdown", ".svg"))]
    name = chance.choice(chance.choice([sorted(files.keys() & targets) or others, others, list(files)]) or list(files))
    text, kind = files[name], chance.random()
    lines = text.split("\n")
    at, words = chance.randrange(len(lines)), list(re.finditer(r"[a-z]{3,}", text))
    if kind < 0.3 and name not in others:
        repo.write({name: re.sub(r"(?m)^(#+ ).*", lambda found: f"{found[1]}Swell {found.start()}", text)})
    elif kind < 0.55 and words:
        word = chance.choice(words)
        repo.write({name: text[: word.start()] + "swell" + text[word.end() :]})
    elif kind < 0.8:
        repo.write({name: "\n".join(lines[:at] + lines[at + 1 :])})
    elif kind < 0.9:
        repo.write({name: None})
    else:
        repo.write({posixpath.join(posixpath.dirname(name), "index.md"): FRONT + page("Swell")})


def found(repo, *words):
    findings = repo.run("check", "--format", "json", *RULES, *words, ".").json["findings"]
    return Counter((one["path"], one["rule"]) for one in findings)


def has_the_same_sites(repo):
    with chdir(repo.path):
        workspace = Workspace(CATALOG)
        states = map(workspace.state, (workspace.repository.head, workspace.repository.work_tree))
        old, new = ([(site.generator, site.root) for site in sites_of(state)] for state in states)
        workspace.close()
    return old == new


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "1"))))
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_a_narrow_check_misses_nothing(repo, example, seed):
    shutil.copytree(example, repo.path, dirs_exist_ok=True)
    chance = random.Random(f"{example.name} {seed}")
    targets = add_linking_pages(repo, chance)
    before = found(repo)
    for _ in range(4):
        edit(repo, chance, targets)
        after, narrow = found(repo.stage()), found(repo, "--staged")
        shown = repo.git("diff", "--cached").out
        # A new page may prove that an old link was always dead, and a new reading of a folder may too.
        if has_the_same_sites(repo) and not any(line.startswith("A") for line in repo.status()):
            assert not after - before - narrow, f"{after - before - narrow}\n{shown}"
        # A new symlink could change what any path means, so with one, every page is looked at.
        blob = repo.git("hash-object", "-w", ".git/description").out.strip()
        repo.git("update-index", "--add", "--cacheinfo", f"120000,{blob},link")
        assert found(repo, "--staged") == narrow, shown
        repo.git("reset", "--quiet", "--hard")


HUGO = {"hugo.toml": "baseURL = 'https://tides.example/'\n"}
MKDOCS = {"mkdocs.yml": "site_url: https://tides.example/manual/\n", "docs/index.md": page("Setup")}
JEKYLL = {"_config.yml": "url: https://tides.example\n", "guide/start.md": FRONT + page("Setup")}
SIDEBAR = (
    "export default {main: [{type: 'category', label: 'Tide tables', link: {type: 'generated-index', slug: '/kit'}}]};"
)
PARTED = "--8<-- [start:a]\n\n## Intro\n\n## Setup\n\n--8<-- [end:a]\n"
# The files, the page with the link, its destination, and an edit that breaks it.
EDITS = {
    "the front page by its base": (MKDOCS, "docs/a.md", "/manual/#setup", {"docs/index.md": page("Other")}),
    "a sidebar's slug": (
        {"docusaurus.config.js": "export default {baseUrl: '/'};", "sidebars.js": SIDEBAR, "docs/b.md": ""},
        *("docs/a.md", "/docs/kit", {"sidebars.js": SIDEBAR.replace("/kit", "/box")}),
    ),
    "a shortcode's source": (
        HUGO | {"layouts/shortcodes/steps2.html": '<p id="one"></p>', "content/b.md": "{{< steps2 >}}\n"},
        *("content/a.md", "/b/#one", {"layouts/shortcodes/steps2.html": "<p></p>"}),
    ),
    "the use of a shortcode": (
        HUGO | {"content/b.md": "{{< steps2 >}}\n"},
        *("content/a.md", "/b/#one", {"content/b.md": "Text.\n"}),
    ),
    "a template's id": (
        HUGO | {"layouts/all.html": '<nav id="menu"></nav>', "content/b.md": ""},
        *("content/a.md", "/b/#menu", {"layouts/all.html": "<nav></nav>"}),
    ),
    "the permalink of an HTML page": (
        JEKYLL | {"b.html": "---\npermalink: /guide/about/\n---\n"},
        *("a.md", "/guide/about/", {"b.html": "---\npermalink: /guide/us/\n---\n"}),
    ),
    "a new index, which makes resources of its neighbours": (
        HUGO | {"content/guide/b.md": "", "content/guide/c.md": "", "content/d.md": ""},
        *("content/a.md", "/guide/b/", {"content/guide/index.md": ""}),
    ),
    "a hook's script": (
        MKDOCS | {"mkdocs.yml": "hooks: [make.py]\n", "make.py": "def on_files(files):\n    add('made.md')\n"},
        *("docs/a.md", "made.md", {"make.py": "def on_files(files):\n    pass\n"}),
    ),
    "an included text file": (
        MKDOCS | {"docs/b.md": '--8<-- "part.txt"\n', "part.txt": "## Setup\n"},
        *("docs/a.md", "b.md#setup", {"part.txt": "## Other\n"}),
    ),
    "the end of an included part": (
        MKDOCS | {"docs/b.md": '--8<-- "docs/c.md:a"\n', "docs/c.md": PARTED},
        *("docs/a.md", "b.md#setup", {"docs/c.md": PARTED.replace("## Setup", "--8<-- [end:a]\n\n## Setup")}),
    ),
    "the lines of an included README": (
        MKDOCS | {"docs/b.md": '--8<-- "README.md:1:2"\n', "README.md": "## Setup\n"},
        *("docs/a.md", "b.md#setup", {"README.md": "Badges.\n\n## Setup\n"}),
    ),
    "the lines of an included page that has a route": (
        MKDOCS | {"docs/b.md": '--8<-- "docs/c.md:1:2"\n', "docs/c.md": "## Setup\n"},
        *("docs/a.md", "b.md#setup", {"docs/c.md": "Badges.\n\n## Setup\n"}),
    ),
    "the line of an include in an included page": (
        MKDOCS | {"docs/b.md": '--8<-- "c.md:1:2"\n', "c.md": '--8<-- "d.md"\n', "d.md": "## Setup\n"},
        *("docs/a.md", "b.md#setup", {"c.md": 'Badges.\n\n--8<-- "d.md"\n'}),
    ),
    "an include in an included text file": (
        MKDOCS | {"docs/b.md": '--8<-- "c.txt"\n', "c.txt": '--8<-- "d.md"\n', "d.md": "## Setup\n"},
        *("docs/a.md", "b.md#setup", {"c.txt": "Badges.\n"}),
    ),
    "the lines of a page that Sphinx includes": (
        {"docs/conf.py": "extensions = ['myst_parser']\n", "docs/c.md": "## Setup\n"}
        | {"docs/b.md": "# B\n\n```{include} c.md\n:end-line: 2\n```\n"},
        *("docs/a.md", "b.md#setup", {"docs/c.md": "Badges.\n\n## Setup\n"}),
    ),
    "an imported page, with no site in sight": (
        {"b.mdx": "import Part from './_c.mdx';\n\n<Part />\n", "_c.mdx": "## Setup\n"},
        *("a.mdx", "./b.mdx#setup", {"_c.mdx": "## Other\n"}),
    ),
}


@pytest.mark.parametrize(("files", "source", "destination", "change"), EDITS.values(), ids=EDITS)
def test_an_edit_far_from_a_link_is_stopped(repo, files, source, destination, change):
    repo.commit(files | {source: f"{FRONT}[a]({destination})\n"})
    assert not found(repo)
    assert [path for path, _ in found(repo.stage(change), "--staged")] == [source]


INCLUDED_LABELS = {
    "docs/conf.py": "extensions = ['sphinx.ext.autosectionlabel']\nautosectionlabel_prefix_document = True\n",
    "docs/b.rst": "Coast\n=====\n\n.. include:: outer.inc\n",
    "docs/outer.inc": ".. include:: inner.inc\n",
    "docs/inner.inc": ".. _shingle:\n\nPebbles\n-------\n",
}
LOSSES = {
    "the page's include": {"docs/b.rst": "Coast\n=====\n"},
    "the page": {"docs/b.rst": None},
    "a nested include": {"docs/outer.inc": "Text.\n"},
    "the file between": {"docs/outer.inc": None},
}


@pytest.mark.parametrize("change", LOSSES.values(), ids=LOSSES)
@pytest.mark.parametrize("label", ["shingle", "b:Pebbles"])
def test_losing_a_label_that_an_include_brought_is_stopped(repo, label, change):
    repo.commit(INCLUDED_LABELS | {"docs/a.rst": f"See :ref:`{label}`.\n"})
    assert not found(repo)
    assert ("docs/a.rst", "link-broken") in found(repo.stage(change), "--staged")


@pytest.mark.parametrize("word", ["潮汐", "Прилив", "がいど", "é"])
@pytest.mark.parametrize("spell", [quote, lambda word: quote(word).lower(), lambda word: quote(word.lower())])
def test_a_url_in_any_script_follows_its_heading(repo, word, spell):
    url = "https://github.com/harbour/tides/blob/main/guide.md#"
    files = {"go.mod": "module github.com/harbour/tides\n", "guide.md": page(f"{word}=a")}
    repo.commit(files | {"main.go": f"// See {url}{spell(word)} for more.\n"})
    repo.stage({"guide.md": page("Setup=a")}).relink("--staged")
    assert repo.read("main.go") == f"// See {url}setup for more.\n"
