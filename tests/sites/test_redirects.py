"""Redirects are written where a site keeps them, in the file's own style. «a|b» reads a before the fix, and b after."""

import re

import pytest

from sandbox import page

URL = "https://tides.example"
FRONT = "---\ntitle: Tides\n---\n\n"
GUIDE, OTHER = page("Setup"), page("Prices")
DOCS = {"docs/g.md": GUIDE, "docs/t.md": OTHER}
MKDOCS = {**DOCS, "mkdocs.yml": f"site_url: {URL}/\n"}
MOVE = "docs/g.md", "docs/ops/h.md"
STARLIGHT = {"src/content/docs/g.md": FRONT + GUIDE, "src/content/docs/t.md": FRONT + OTHER}
STARLIGHT_MOVE = "src/content/docs/g.md", "src/content/docs/h.md"
BOOK, BOOK_MOVE = {"src/a/g.md": GUIDE, "src/t.md": OTHER}, ("src/a/g.md", "src/b/README.md")
HUGO, HUGO_MOVE = {"hugo.toml": f"baseURL = '{URL}/base/'\n"}, ("content/g.md", "content/ops/h.md")
JEKYLL, JEKYLL_MOVE = {"_config.yml": f"url: {URL}\nplugins: [jekyll-redirect-from]\n"}, ("g.md", "h.md")


def mkdocs(text):
    return DOCS, MOVE, "mkdocs.yml", f"site_url: {URL}/\nplugins:\n{text}"


def docusaurus(text):
    return (
        DOCS,
        MOVE,
        "docusaurus.config.js",
        f"export default {{\n  url: '{URL}',\n  plugins: [\n    {text},\n  ],\n}};\n",
    )


def astro(text):
    opening = "import starlight from '@astrojs/starlight';\nexport default defineConfig({\n"
    return STARLIGHT, STARLIGHT_MOVE, "astro.config.mjs", f"{opening}\tsite: '{URL}',\n{text}}});\n"


def mdbook(text):
    return BOOK, BOOK_MOVE, "book.toml", f'[output.html]\ncname = "tides.example"\n{text}'


def sphinx(extension, text):
    return DOCS, MOVE, "docs/conf.py", f"html_baseurl = '{URL}/'\nextensions = ['myst_parser', '{extension}']\n{text}"


def hugo(text):
    return HUGO, HUGO_MOVE, HUGO_MOVE[1], f"{text}\n{GUIDE}"


def jekyll(text):
    return JEKYLL, JEKYLL_MOVE, JEKYLL_MOVE[1], f"---\n{text}---\n\n{GUIDE}"


PLUGIN = "'@docusaurus/plugin-client-redirects'"
MAPS = "  - redirects:\n      redirect_maps:"
# Other files, the move, the file that holds the redirects, and its text.
WRITTEN = {
    "MkDocs: quotes and a comment": mkdocs(
        f'{MAPS}\n        "o.md": "t.md"  # Old.\n«|        "g.md": "ops/h.md"\n»  - search\n'
    ),
    "MkDocs: no last line break": mkdocs(f"{MAPS}\n        o.md: t.md«|\n        g.md: ops/h.md»"),
    "MkDocs: nothing yet": mkdocs(f"{MAPS} # None.\n«|        g.md: ops/h.md\n»"),
    "MkDocs: an empty map": mkdocs(f"{MAPS}« {{}}|\n        g.md: ops/h.md»\n"),
    "MkDocs: in braces": mkdocs(f"{MAPS} {{o.md: t.md«|, g.md: ops/h.md»}}\n"),
    "MkDocs: no options": mkdocs("  - redirects«|:\n      redirect_maps:\n        g.md: ops/h.md»\n"),
    "MkDocs: plugins as a map": mkdocs("  redirects:\n«|    redirect_maps:\n      g.md: ops/h.md\n»  search: {}\n"),
    "MkDocs: no chain": mkdocs(f"{MAPS}\n        o.md: «g.md|ops/h.md»\n«|        g.md: ops/h.md\n»"),
    "MkDocs: moved back": mkdocs(f"{MAPS}\n        «ops/h.md: g.md|g.md: ops/h.md»\n"),
    "MkDocs: in the file that it inherits from": (
        DOCS | {"mkdocs.yml": f"INHERIT: base.yml\nsite_url: {URL}/\n"},
        *(MOVE, "base.yml", f"plugins:\n{MAPS}\n        o.md: t.md\n«|        g.md: ops/h.md\n»"),
    ),
    "Zensical": (
        *(DOCS, MOVE, "zensical.toml"),
        f'[project]\nsite_url = "{URL}/"\n\n[project.plugins.redirects.redirect_maps]\n'
        '"o.md" = "t.md"\n«|"g.md" = "ops/h.md"\n»',
    ),
    "Docusaurus: over several lines": docusaurus(
        f"[{PLUGIN}, {{redirects: [\n      {{\n        to: '/docs/t',\n        from: '/o',\n      }},\n"
        "«|      {\n        to: '/docs/ops/h',\n        from: '/docs/g',\n      },\n»    ]}]"
    ),
    "Docusaurus: a comment, and no comma": docusaurus(
        f"[{PLUGIN}, {{redirects: [\n      {{from: '/o', to: '/docs/t'}}«|,» // Old.\n"
        "«|      {from: '/docs/g', to: '/docs/ops/h'}\n»    ]}]"
    ),
    "Docusaurus: an empty list": docusaurus(
        f"[{PLUGIN}, {{redirects: [«|\n      {{from: '/docs/g', to: '/docs/ops/h'}},\n    »]}}]"
    ),
    "Docusaurus: no options": docusaurus(
        f"«|[»{PLUGIN}«|, {{\n      redirects: [\n        {{from: '/docs/g', to: '/docs/ops/h'}},\n      ],\n    }}]»"
    ),
    "Docusaurus: one of several sources is a page again": docusaurus(
        f"[{PLUGIN}, {{redirects: [\n      {{from: ['/o'«, '/docs/ops/h'|»], to: '/docs/«g|ops/h»'}},\n"
        "«|      {from: ['/docs/g'], to: '/docs/ops/h'},\n»    ]}]"
    ),
    "Astro: the first": astro("\tbase: '/b',\n«|\tredirects: {\n\t\t'/g/': '/b/h/',\n\t},\n»"),
    "Astro: on one line, with no slashes": astro("\tredirects: {'/o': '/t'«|, '/g': '/h'»},\n"),
    "Astro: with a status": astro(
        "\tredirects: {\n\t\t'/o/': {status: 302, destination: '/t/'},\n«|\t\t'/g/': '/h/',\n»\t},\n"
    ),
    "mdBook: the first": mdbook('«|\n[output.html.redirect]\n"/a/g.html" = "../b/index.html"\n»'),
    "mdBook: an empty table": mdbook('[output.html.redirect]\n«|"/a/g.html" = "../b/index.html"\n»[build]\n'),
    "mdBook: inline": mdbook('redirect = { "/o.html" = "t.html"«|, "/a/g.html" = "../b/index.html"» }\n'),
    "reredirects: the first": sphinx("sphinx_reredirects", "«|\nredirects = {\n    'g': 'ops/h.html',\n}\n»"),
    "reredirects: dirhtml": sphinx(
        "sphinx_reredirects", "redirects = {'a/o': '../../«g|ops/h»/'«|, 'g': '../ops/h/'»}\n"
    ),
    "reredirects: without MyST": (
        {"docs/index.rst": "Tides\n=====\n", "docs/g.rst": "Setup\n=====\n\nMount the gauge.\n"},
        *(("docs/g.rst", "docs/ops/h.rst"), "docs/conf.py"),
        f"html_baseurl = '{URL}/'\nextensions = ['sphinx_reredirects']\n"
        "redirects = {'o': 'index.html'«|, 'g': 'ops/h.html'»}\n",
    ),
    "rediraffe: empty": sphinx("sphinxext.rediraffe", "rediraffe_redirects = {«|\n    'g.md': 'ops/h.md',\n»}\n"),
    "rediraffe: its own file": (
        DOCS | {"docs/conf.py": sphinx("sphinxext.rediraffe", "rediraffe_redirects = 'moved.txt'\n")[3]},
        *(MOVE, "docs/moved.txt", '# Moved.\n"o.md" "t.md"\n«|"g.md" "ops/h.md"\n»'),
    ),
    "Hugo: after a long text": hugo("---\nabout: |\n  Tides.\n«|aliases:\n  - /g/\n»---\n"),
    "Hugo: in brackets": hugo('---\naliases: ["/o/"«|, "/g/"»]\n---\n'),
    "Hugo: an empty list": hugo("---\naliases: [«|/g/»]\n---\n"),
    "Hugo: a capital": hugo("---\nAliases:\n- /o/\n«|- /g/\n»---\n"),
    "Hugo: no frontmatter": hugo("«|---\naliases:\n  - /g/\n---\n»"),
    "Hugo: TOML": hugo("+++\ntitle = 'Tides'\n«|aliases = ['/g/']\n»\n[params]\nweight = 1\n+++\n"),
    "Hugo: a TOML list": hugo('+++\naliases = [\n  "/o/"«|,\n  "/g/"»\n]\n+++\n'),
    "Hugo: a relative alias keeps its meaning": hugo("---\naliases:\n  - «o|/g/\n  - /o»\n---\n"),
    "Hugo: moved back": hugo("---\naliases:\n  - «/ops/h/|/g/»\n---\n"),
    "Hugo: a translation": (
        {"hugo.yaml": f"baseURL: {URL}/\nlanguages: {{en: {{}}, fr: {{}}}}\n"},
        *(
            ("content/g.fr.md", "content/ops/h.fr.md"),
            "content/ops/h.fr.md",
            f"---\n«|aliases:\n  - ../g/\n»---\n{GUIDE}",
        ),
    ),
    "Jekyll: a lone text": jekyll("redirect_from: «'/o/'|['/o/', /g.html]»\n"),
    "Jekyll: moved back": jekyll("title: Tides\nredirect_from:« /h.html|\n  - /g.html»\n"),
    "_redirects: columns, above a pattern": (
        *(MKDOCS, MOVE, "docs/_redirects"),
        "/older/   /t/\n«|/g/       /ops/h/ 301\n»\n# Anything else.\n/*  /404.html  404\n",
    ),
    "_redirects: only a pattern": (MKDOCS, MOVE, "docs/_redirects", "«|/g/ /ops/h/ 301\n»/* /index.html 200\n"),
    "_redirects: a condition isn't copied": (
        *(MKDOCS, MOVE, "docs/_redirects"),
        "/o/ /t/ 301 Country=nz\n«|/g/ /ops/h/ 301\n»",
    ),
    "_redirects: the base, and a name to encode": (
        DOCS | {"mkdocs.yml": f"site_url: {URL}/b/\n"},
        *(("docs/g.md", "docs/é b.md"), "docs/_redirects", "«|/b/g/ /b/%C3%A9%20b/ 301\n»"),
    ),
    "netlify.toml: the first": (
        *(MKDOCS, MOVE, "netlify.toml"),
        '[build]\npublish = "site"\n«|\n[[redirects]]\nfrom = "/g/"\nto = "/ops/h/"\n»',
    ),
    "netlify.toml: above a pattern": (
        *(MKDOCS, MOVE, "netlify.toml"),
        '[[redirects]]\n  from = "/o/"\n  to = "/t/"\n  status = 301\n\n'
        '«|[[redirects]]\n  from = "/g/"\n  to = "/ops/h/"\n  status = 301\n\n»'
        '# Anything else.\n[[redirects]]\n  from = "/*"\n  to = "/404.html"\n  status = 404\n',
    ),
    "vercel.json: the first, with no slashes": (
        *(MKDOCS, MOVE, "vercel.json"),
        '{\n  "trailingSlash": false«|,\n  "redirects": [\n    {"source": "/g", "destination": "/ops/h"}\n  ]»\n}\n',
    ),
    "vercel.json: moved back": (
        *(MKDOCS, MOVE, "vercel.json"),
        '{"redirects": [\n  {"source": "/o/", "destination": "/t/"},\n'
        '  {"source": "«/ops/h/", "destination": "/g/|/g/", "destination": "/ops/h/»"}\n]}\n',
    ),
    "Mintlify": (
        {"index.mdx": OTHER, "g.mdx": GUIDE},
        *(("g.mdx", "ops/h.mdx"), "docs.json"),
        '{\n  "navigation": {"pages": ["g"]},\n  "redirects": [\n    {"source": "/o", "destination": "/«g|ops/h»"}'
        '«|,\n    {"source": "/g", "destination": "/ops/h"}»\n  ]\n}\n',
    ),
    "GitBook": (
        DOCS | {"docs/SUMMARY.md": "* [Guide](g.md)\n"},
        *(MOVE, ".gitbook.yaml", "root: ./docs/\nredirects:\n  o: «g.md|ops/h.md»\n«|  g: ops/h.md\n»"),
    ),
}


def sides(text):
    return (re.sub(r"(?s)«(.*?)\|(.*?)»", side, text) for side in (r"\1", r"\2"))


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF and a BOM"])
@pytest.mark.parametrize(("files", "move", "name", "text"), WRITTEN.values(), ids=WRITTEN)
def test_the_redirect_is_written(repo, files, move, name, text, newline):
    mark = "\ufeff" * (newline != "\n")
    before, after = (mark + side.replace("\n", newline if "\n" in next(sides(text)) else "\n") for side in sides(text))
    repo.commit(files | {move[0] if name == move[1] else name: before})
    repo.move(*move).stage()
    assert f"{move[1]}:1 route-moved" in repo.findings("--staged")
    assert not repo.relink("--staged", "--likely")["left"]
    assert repo.read(name) == after
    assert repo.stage().findings("--staged") == []


PLUGGED = DOCS | {"mkdocs.yml": f"site_url: {URL}/\nplugins:\n{MAPS}\n        o.md: t.md\n"}


def test_folders_that_move_together_share_one_fix(repo):
    pages = {f"src/content/docs/{name}/p.md": FRONT + page(name) for name in "ab"}
    repo.commit(pages | {"astro.config.mjs": astro("")[3]})
    repo.move("src/content/docs/a", "src/content/docs/c").move("src/content/docs/b", "src/content/docs/d")
    repo.stage().relink("--staged", "--likely")
    assert (
        repo.read("astro.config.mjs")
        == astro("\tredirects: {\n\t\t'/a/p/': '/c/p/',\n\t\t'/b/p/': '/d/p/',\n\t},\n")[3]
    )


def test_each_page_of_a_folder_gets_its_alias(repo):
    repo.commit(HUGO | {f"content/a/{name}.md": FRONT + page(name) for name in "pq"})
    repo.move("content/a", "content/b").stage().relink("--staged", "--likely")
    assert ["- /a/p/" in repo.read("content/b/p.md"), "- /a/q/" in repo.read("content/b/q.md")] == [True, True]


@pytest.mark.parametrize(("setting", "certainty"), [("", "likely"), ('redirects = "write"', "sure")])
def test_the_setting_makes_it_sure(repo, setting, certainty):
    repo.commit(PLUGGED | {".ascribe-hooks.toml": setting})
    (finding,) = repo.move(*MOVE).stage().run("check", "--staged", "--format", "json").json["findings"]
    assert finding["fix"]["certainty"] == certainty
    repo.run("hook", "ascribe")
    assert ("g.md: ops/h.md" in repo.read("mkdocs.yml")) == (certainty == "sure")


def test_a_host_file_that_may_be_another_programs_is_never_sure(repo):
    site = {f"site/{name}": text for name, text in MKDOCS.items()}
    repo.commit(site | {"vercel.json": "{}\n", ".ascribe-hooks.toml": 'redirects = "write"'})
    repo.move("site/docs/g.md", "site/docs/h.md").stage()
    (finding,) = repo.run("check", "--staged", "--format", "json").json["findings"]
    assert finding["fix"]["certainty"] == "likely"


def test_it_is_written_after_the_commit_too(repo):
    repo.commit(PLUGGED)
    repo.move(*MOVE).commit()
    for _ in range(2):
        repo.relink("--likely")
        assert repo.read("mkdocs.yml") == PLUGGED["mkdocs.yml"] + "        g.md: ops/h.md\n"


def test_a_page_that_was_merged_is_redirected_where_a_person_says(repo):
    repo.commit(PLUGGED)
    repo.stage({"docs/g.md": None}).relink("--staged", "--likely", "--moved", "docs/g.md", "docs/t.md")
    assert repo.read("mkdocs.yml") == PLUGGED["mkdocs.yml"] + "        g.md: t.md\n"


UNWRITTEN = {
    "Sphinx with neither extension": (DOCS | {"docs/conf.py": sphinx("sphinx_design", "")[3]}, MOVE),
    "Docusaurus without the plugin": (DOCS | {"docusaurus.config.js": docusaurus("'other'")[3]}, MOVE),
    "Jekyll page with no frontmatter": (JEKYLL | {"g.md": GUIDE}, JEKYLL_MOVE),
    "a map that the environment gives": (DOCS | {"mkdocs.yml": mkdocs(f"{MAPS} !ENV MOVED\n")[3]}, MOVE),
    "an excluded file": (PLUGGED | {".ascribe-hooks.toml": 'exclude = ["mkdocs.yml"]'}, MOVE),
    "a declined finding": (PLUGGED | {"docs/g.md": f"<!-- ascribe-hooks: ignore-file route-moved -->\n{GUIDE}"}, MOVE),
    "a page that becomes a draft": (
        DOCS | {"mkdocs.yml": "draft_docs: ops/\n" + PLUGGED["mkdocs.yml"]},
        MOVE,
    ),
}


@pytest.mark.parametrize(("files", "move"), UNWRITTEN.values(), ids=UNWRITTEN)
def test_nothing_is_written(repo, files, move):
    repo.commit(files)
    before = repo.move(*move).stage().files()
    repo.relink("--staged", "--likely")
    assert repo.files() == before


def test_a_sure_fix_never_points_a_redirect_at_its_own_source(repo):
    text = PLUGGED["mkdocs.yml"].replace("o.md: t.md", "h/index.md: g.md") + "nav: [«g.md|h.md»]\n"
    before, after = sides(text)
    repo.commit(DOCS | {"mkdocs.yml": before})
    repo.move("docs/g.md", "docs/h.md").stage().relink("--staged")
    assert repo.read("mkdocs.yml") == after


def vercel(rule):
    return MKDOCS, "docs/o.md", "vercel.json", f'{{"redirects": [{rule}]}}\n'


# Other files, the new page, the file with a redirect from its route, and its text. With no «», the page is seen.
TAKEN = {
    "MkDocs": (DOCS, "docs/o/index.md", *mkdocs(f"{MAPS}\n«        o.md: t.md # Old.\n|»        p.md: t.md\n")[2:]),
    "mdBook": (BOOK, "src/o.md", *mdbook('[output.html.redirect]\n«"/o.html" = "t.html"\n|»')[2:]),
    "mdBook, only a fragment": (BOOK, "src/o.md", *mdbook('[output.html.redirect]\n"/o.html#a" = "t.html"\n')[2:]),
    "Astro": (STARLIGHT, "src/content/docs/o.md", *astro("\tredirects: {'/p': '/t'«, '/o': '/t'|»},\n")[2:]),
    "reredirects": (DOCS, "docs/o.md", *sphinx("sphinx_reredirects", "redirects = {«'o': 't.html'|»}\n")[2:]),
    "rediraffe": (DOCS, "docs/o.md", *sphinx("sphinxext.rediraffe", "rediraffe_redirects = {'o.md': 't.md'}\n")[2:]),
    "Docusaurus": (
        DOCS,
        "docs/o.md",
        *docusaurus(f"[{PLUGIN}, {{redirects: [{{from: '/docs/o', to: '/docs/t'}}]}}]")[2:],
    ),
    "Hugo": (HUGO, "content/o.md", "content/t.md", "---\naliases: [/o/]\n---\n"),
    "Jekyll": (JEKYLL, "o.md", "t.md", "---\nredirect_from:\n«  - /o.html\n|»  - /p/\n---\n"),
    "Jekyll, another file": (JEKYLL, "o.md", "t.md", "---\nredirect_from: /o/\n---\n"),
    "Netlify": (MKDOCS, "docs/o.md", "docs/_redirects", "/o/ /t/ 301\n"),
    "Netlify, forced": (MKDOCS, "docs/o.md", "docs/_redirects", "«/o/ /t/ 301!\n|»"),
    "netlify.toml, forced": (
        *(MKDOCS, "docs/o.md", "netlify.toml"),
        '«[[redirects]]\nfrom = "/o/"\nto = "/t/"\nforce = true\n|»[build]\n',
    ),
    "Cloudflare": (MKDOCS | {"wrangler.toml": ""}, "docs/o.md", "docs/_redirects", "«/o/ /t/\n|»"),
    "Vercel": vercel('«{"source": "/o/", "destination": "/t/", "permanent": false}|»'),
    "Vercel, another spelling": vercel('{"source": "/o", "destination": "/o/"}'),
    "Vercel, for another host": vercel('{"source": "/o/", "destination": "/t/", "has": [{"type": "host"}]}'),
}


@pytest.mark.parametrize(("files", "new", "name", "text"), TAKEN.values(), ids=TAKEN)
def test_a_new_page_at_a_redirected_route(repo, files, new, name, text):
    before, after = sides(text)
    repo.commit(files | {name: before})
    repo.stage({new: FRONT + page("Swell")})
    assert repo.findings("--staged") == [f"{new}:1 page-redirected"] * (before != after)
    repo.relink("--staged", "--likely")
    assert repo.read(name) == after
