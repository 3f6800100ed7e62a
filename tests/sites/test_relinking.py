"""Relink in a site: routes, includes, navigation and redirects, and never a guess."""

import pytest

from sandbox import page, posix_only

GUIDE, REWORDED = page("Setup", "Usage"), page("Get going (v2.0)=Setup", "Usage")
TITLED = "---\ntitle: Page\n---\n"
MKDOCS = {"mkdocs.yml": "site_name: Tides\n"}
VITEPRESS = {"docs/.vitepress/config.ts": "export default {}\n"}
DOCUSAURUS = {"docusaurus.config.js": "export default {};\n"}
STARLIGHT = "import starlight from '@astrojs/starlight';\nexport default {{{}}};\n".format
SPHINX = {"docs/conf.py": "extensions = ['myst_parser']\nmyst_heading_anchors = 2\n"}
DOCS = "src/content/docs"


def moved(old, new, text=GUIDE, new_text=None):
    return {old: text}, {old: None, new: new_text or text}


def edited(path, text, new_text):
    return {path: text}, {path: new_text}


# The site, the file, its text with each expected rewrite as «old|new», and the change.
CASES = {
    "each ending of a route": (
        VITEPRESS,
        "docs/p.md",
        "[a](«/g|/x/h») [b](«./g.html|./x/h.html») [c](«/g.md|/x/h.md») [d](«g.md|x/h.md»)",
        moved("docs/g.md", "docs/x/h.md"),
    ),
    "a page becomes its folder's index": (
        VITEPRESS,
        "docs/p.md",
        "[a](«/g|/g/»)",
        moved("docs/g.md", "docs/g/index.md"),
    ),
    "rewrites": (
        {"docs/.vitepress/config.ts": "export default {rewrites: {'en/:rest*': ':rest*'}}\n"},
        "docs/en/p.md",
        "[a](«/g|/h»)",
        moved("docs/en/g.md", "docs/en/h.md"),
    ),
    "a sidebar with a base, from a function": (
        {},
        "docs/.vitepress/config.ts",
        "export default {themeConfig: {sidebar: {'/x/': {base: '/x/', items: all()}}}}\n"
        "function all(): Item[] {\n  return [{text: 'G', link: '«g|deep/h»'}]\n}\n",
        moved("docs/x/g.md", "docs/x/deep/h.md"),
    ),
    "a base path stays": (
        {"mkdocs.yml": "site_url: https://example.org/manual/\n"},
        "docs/p.md",
        '[a](«/manual/g/|/manual/a%20b/») <a href="«../g/|../a%20b/»">',
        moved("docs/g.md", "docs/a b.md"),
    ),
    "an included heading is reworded": (
        MKDOCS | {"docs/a.md": '--8<-- "part.md"\n'},
        "docs/p.md",
        "[a](a.md#«setup|get-going-v20»)",
        edited("part.md", GUIDE, REWORDED),
    ),
    "the including page moves": (
        MKDOCS | {"part.md": GUIDE},
        "docs/p.md",
        "[a](«a.md|b.md»#setup)",
        moved("docs/a.md", "docs/b.md", '# A\n\n--8<-- "part.md"\n'),
    ),
    "a snippet's link is read from its host": (
        MKDOCS | {"docs/a.md": '--8<-- "docs/parts/s.md"\n'},
        "docs/parts/s.md",
        "[a](«g.md|h.md»)",
        moved("docs/g.md", "docs/h.md"),
    ),
    "an include of the macros plugin": (
        {"mkdocs.yml": "plugins:\n  - macros:\n      include_dir: examples\n"},
        "docs/p.md",
        "```yaml\n{% include '«a.yaml|x/a.yaml»' %}\n```\n",
        moved("examples/a.yaml", "examples/x/a.yaml"),
    ),
    "a link from the root, with no address in the settings": (
        MKDOCS,
        "docs/p.md",
        "[a](«/v1/g/|/h/») [b](«/v1/g.md|/h.md»)",
        moved("docs/v1/g.md", "docs/h.md"),
    ),
    "a home page's button": (
        VITEPRESS,
        "docs/index.md",
        "---\r\nhero:\r\n  actions:\r\n    - link: «/g|/h»\r\n---\r\n",
        moved("docs/g.md", "docs/h.md"),
    ),
    "a page that redirects": (
        {"_config.yml": ""},
        "p.md",
        "---\nredirect_to: '«/g.html|/h.html»'\n---\n",
        moved("g.md", "h.md"),
    ),
    "a redirect comes with the move": (
        VITEPRESS,
        "docs/p.md",
        "[a](«/g|/h»)",
        ({"docs/g.md": GUIDE}, {"docs/g.md": None, "docs/h.md": GUIDE, "docs/public/_redirects": "/g /h\n"}),
    ),
    "only a host redirect's destination": (
        VITEPRESS,
        "docs/public/_redirects",
        "/g.html «/g|/h» 301\r\n",
        moved("docs/g.md", "docs/h.md"),
    ),
    "a redirect in TOML": (
        {},
        "book.toml",
        '\ufeff[output.html.redirect] # é\n"/x/old.html" = "«../g.html|../h.html»"\n',
        moved("src/g.md", "src/h.md"),
    ),
    "a chapter becomes a README": (
        {"book.toml": ""},
        "src/p.md",
        "[a](«g.md|g/index.md»)",
        moved("src/g.md", "src/g/README.md"),
    ),
    "the summary names files": (
        {"book.toml": ""},
        "src/SUMMARY.md",
        "- [a](«g.md|g/README.md»)",
        moved("src/g.md", "src/g/README.md"),
    ),
    "a new id": (
        DOCUSAURUS,
        "sidebars.ts",
        "const all: Sidebars = {docs: [{type: 'category', label: 'g', items: ['«g|tides»']}]}\nexport default all\n",
        edited("docs/g.md", GUIDE, "---\nid: tides\n---\n" + GUIDE),
    ),
    "a released version keeps to itself": (
        DOCUSAURUS | {"versions.json": '["1.0"]', "versioned_docs/version-1.0/g.md": page("Old")},
        "docs/p.md",
        "[a](/docs/g) [b](«/docs/next/g|/docs/next/h»)",
        moved("docs/g.md", "docs/h.md"),
    ),
    "a fragment after a tag": (
        {"_config.yml": ""},
        "p.md",
        TITLED + "[a]({% link «g.md|h.md» %}#«setup|get-going-v20») [b]({{ site.baseurl }}«/g.html|/h.html»)",
        moved("g.md", "h.md", TITLED + GUIDE, TITLED + REWORDED),
    ),
    "a post": (
        {"_config.yml": ""},
        "p.md",
        TITLED + "[a]({% post_url «2024-01-02-g|2024-01-02-h» %}) [b](«/2024/01/02/g.html|/2024/01/02/h.html»)",
        moved("_posts/2024-01-02-g.md", "_posts/2024-01-02-h.md"),
    ),
    "a menu": (
        {},
        "hugo.yaml",
        "menus:\n  main:\n    - pageRef: «/g|/x/h»\n",
        moved("content/g.md", "content/x/h.md"),
    ),
    "a page that isn't translated keeps the locale": (
        {"astro.config.mjs": STARLIGHT("integrations: [starlight({locales: {root: {}, fr: {}}})]")},
        f"{DOCS}/fr/p.md",
        "[a](«/fr/g/|/fr/h/»)",
        moved(f"{DOCS}/g.md", f"{DOCS}/h.md"),
    ),
    "Starlight's sidebar and redirects": (
        {},
        "astro.config.mjs",
        STARLIGHT(
            "redirects: {'/old': '«/g/|/h/»'}, integrations: [starlight({sidebar: ['«g|h»', {link: '«/g/|/h/»'}]})]"
        ),
        moved(f"{DOCS}/g.md", f"{DOCS}/h.md"),
    ),
    "an alias": (
        {"astro.config.mjs": STARLIGHT(""), "tsconfig.json": '{"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}'},
        f"{DOCS}/p.mdx",
        "import A from '«~/a.astro|~/parts/a.astro»';\n",
        moved("src/a.astro", "src/parts/a.astro"),
    ),
    "roles": (
        SPHINX,
        "docs/p.md",
        "{doc}`«g|x/h»` {doc}`G <«/g|/x/h»>` [a](«g.md|x/h.md»#«setup|get-going-v20»)",
        moved("docs/g.md", "docs/x/h.md", GUIDE, REWORDED),
    ),
    "a label is renamed": (
        SPHINX,
        "docs/p.md",
        "{ref}`«old|new»` [a](#«old|new») [b](«old|new»)",
        edited("docs/g.md", "(old)=\n" + GUIDE, "(new)=\n" + GUIDE),
    ),
    "a toctree in reStructuredText": (
        SPHINX,
        "docs/index.rst",
        ".. toctree::\n   :hidden:\n\n   Guide <«g|h»>\n\ng\n",
        moved("docs/g.md", "docs/h.md"),
    ),
    "an unknown generator": ({"mint.json": "{}"}, "p.mdx", "[a](«/g|/x/h»)", moved("g.mdx", "x/h.mdx")),
    "an issue template": (
        {},
        ".github/pull_request_template.md",
        "[a](../blob/main/«g.md|docs/h.md»)",
        moved("g.md", "docs/h.md"),
    ),
}


def version(text, which):
    first, *rest = text.split("«")
    return first + "".join(part.partition("»")[0].split("|")[which] + part.partition("»")[2] for part in rest)


@pytest.mark.parametrize(("site", "path", "text", "change"), CASES.values(), ids=CASES)
def test_it_is_followed(repo, site, path, text, change):
    before, after = change
    repo.commit(site | before | {path: version(text, 0)})
    left = repo.stage(after).relink("--staged")["left"]
    assert [one for one in left if one["doubts"] != ["it adds something"]] == []  # a redirect may be offered
    assert repo.read(path) == version(text, 1)
    assert repo.stage().findings("--staged", "--ignore", "route-moved") == []


def test_a_moved_pages_own_routes_are_from_its_new_route(repo):
    repo.commit({"hugo.toml": "", "content/g.md": GUIDE, "content/p.md": page("P") + "[a](../g/)\n"})
    repo.move("content/p.md", "content/x/p.md").stage().relink("--staged")
    assert repo.read("content/x/p.md").endswith("[a](../../g/)\n")


TRANSLATIONS = {
    "Starlight": (
        {"astro.config.mjs": STARLIGHT("integrations: [starlight({locales: {root: {}, fr: {}}})]")},
        (DOCS, f"{DOCS}/fr"),
        "[a](/fr/g/#setup) [b](/fr/g/#usage) [c](/fr/g/)",
    ),
    "Docusaurus": (
        DOCUSAURUS,
        ("docs", "i18n/fr/docusaurus-plugin-content-docs/current"),
        "[a](/docs/g#setup) [b](./g.md#usage) [c](g.md) [d](/fr/docs/g)",
    ),
}


@pytest.mark.parametrize(("site", "folders", "text"), TRANSLATIONS.values(), ids=TRANSLATIONS)
def test_a_new_translation_takes_over_the_links_in_its_locale(repo, site, folders, text):
    original, french = folders
    repo.commit(site | {f"{original}/g.md": GUIDE, f"{french}/p.md": text})
    assert repo.stage({f"{french}/g.md": page("Installation", "Usage=Emploi")}).relink("--staged")["rewrites"] == []
    assert repo.findings("--staged") == [f"{french}/p.md:1 anchor-broken"]


@posix_only
def test_a_page_that_a_symlink_publishes_has_the_sites_ids(repo):
    repo.write(MKDOCS | {"README.md": GUIDE, "docs/p.md": "[a](index.md#setup) [b](/#setup)"})
    (repo.path / "docs/index.md").symlink_to("../README.md")
    repo.commit()
    repo.stage({"README.md": page("Read & write=Setup", "Usage")}).relink("--staged")
    assert repo.read("docs/p.md") == "[a](index.md#read-write) [b](/#read-write)"


def test_a_route_is_repaired_from_history(repo):
    repo.commit(DOCUSAURUS | {"docs/01-g.md": GUIDE, "docs/p.md": "[a](/docs/g#setup)"})
    repo.move("docs/01-g.md", "docs/h.md").commit()
    repo.relink()
    assert repo.read("docs/p.md") == "[a](/docs/h#setup)"


GUESSES = {
    "a base that the settings don't give": (MKDOCS, "[a](/manual/g/)", moved("docs/g.md", "docs/h.md"), "/manual/h/"),
    "a slug function of the site's own": (
        {"mkdocs.yml": "markdown_extensions:\n  - toc:\n      slugify: !!python/name:tides.slug\n"},
        "[a](g.md#setup)",
        edited("docs/g.md", GUIDE, page("Get going=Setup", "Usage")),
        "g.md#get-going",
    ),
    "routes that code decides": (
        {"docs/.vitepress/config.ts": "export default {rewrites: id => id}\n"},
        "[a](/g)",
        moved("docs/g.md", "docs/h.md"),
        "/h",
    ),
    "a slug on which generators differ": (
        {"mkdocs.yml": "site_name: [\n"},
        "[a](g.md#setup)",
        edited("docs/g.md", GUIDE, REWORDED),
        "g.md#get-going-v20",
    ),
}


@pytest.mark.parametrize(("site", "text", "change", "successor"), GUESSES.values(), ids=GUESSES)
def test_a_guess_is_only_likely(repo, site, text, change, successor):
    before, after = change
    repo.commit(site | before | {"docs/p.md": text})
    (left,) = repo.stage(after).relink("--staged")["left"]
    assert (left["likely"], left["doubts"]) == (successor, ["we can't see how it is published"])
    assert repo.read("docs/p.md") == text
    repo.relink("--staged", "--likely")
    assert repo.read("docs/p.md") == f"[a]({successor})"


# Only MkDocs sees a heading inside an admonition.
NOTED = "# Guide\n\n!!! note\n\n    ## Aside\n\n    Mind the tide.\n\n## Read & write\n\nKeep the log dry.\n\n## Last\n"


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(("old", "new"), [("read-write", "read--write"), ("aside", "aside"), ("last", "last")])
def test_a_heading_is_followed_when_its_page_is_read_with_other_headings(repo, old, new, is_committed):
    repo.commit(MKDOCS | {"docs/guide.md": NOTED, "docs/a.md": f"[a](guide.md#{old})\n"})
    (repo.commit if is_committed else repo.stage)({"mkdocs.yml": None})
    repo.relink("--likely")
    assert repo.read("docs/a.md") == f"[a](guide.md#{new})\n"


def test_an_old_rewording_is_followed_past_a_change_in_how_its_page_is_read(repo):
    repo.commit(MKDOCS | {"docs/guide.md": NOTED, "docs/a.md": "[a](guide.md#read-write)\n"})
    repo.edit("docs/guide.md", "Read & write", "Logbook").commit()
    repo.commit({"mkdocs.yml": None})
    repo.relink()
    assert repo.read("docs/a.md") == "[a](guide.md#logbook)\n"
