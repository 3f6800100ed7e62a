"""Which fixes are sure, which are likely, and which texts get none."""

import json

import pytest

from sandbox import page, prose

SITE = "https://tides.example.org"
MKDOCS = {"mkdocs.yml": f"site_name: Tides\nsite_url: {SITE}/\n"}
GUIDE = {"docs/guide.md": page("# Guide", "Setup", "Usage")}
MOVED = {"docs/guide.md": None, "docs/run/manual.md": GUIDE["docs/guide.md"]}
RETITLED = {"docs/guide.md": page("# Guide", "Install=Setup", "Usage")}
ODD_NAME = {"docs/guide.md": None, "docs/q&a.md": GUIDE["docs/guide.md"]}
PARTS = {"docs/a.md": page("# Alpha=Alpha"), "docs/b.md": page("# Beta=Beta", "Details")}
MERGED = dict.fromkeys(PARTS) | {"docs/all.md": page("# All", "Alpha", "Beta", "### Details=Details")}
LONG = {"docs/long.md": page("# Long", "One", "Two", "Three")}
SPLIT = {"docs/long.md": None, "docs/start.md": page("# Long"), "docs/rest.md": page("# Rest", "One", "Two", "Three")}
NAMESAKES = {f"{folder}/conf/app.yml": prose(folder) for folder in "abc"}
RENAMED_ALIKE = {
    "a/conf/app.yml": None,
    "b/conf/app.yml": None,
    "a/conf/new.yml": prose("a"),
    "b/conf/new.yml": prose("b"),
}

WORDS, NO_REFERENCE = "it changes the author's words", "it may not be a reference"
JUDGEMENT, MAY_NOT_FIT = "the successor is a judgement", "the new text may not fit there"

# The files, the change, a file's name and text, its text after the likely fixes, and the doubt.
LIKELY = {
    "an old title": (
        GUIDE,
        RETITLED,
        "p.md",
        "[**Setup**](docs/guide.md#setup)",
        "[**Install**](docs/guide.md#install)",
        WORDS,
    ),
    "an old path": (
        GUIDE,
        MOVED,
        "p.md",
        "[`docs/guide.md`](docs/guide.md)",
        "[`docs/run/manual.md`](docs/run/manual.md)",
        WORDS,
    ),
    "a wikilink's alias": (
        GUIDE | {".obsidian/a.json": ""},
        RETITLED,
        "p.md",
        "[[guide#Setup|Setup]]",
        "[[guide#Install|Install]]",
        WORDS,
    ),
    "a link's label": (
        GUIDE,
        MOVED,
        "AGENTS.md",
        "[a][docs/guide.md]\n\n[docs/guide.md]: https://example.com",
        "[a][docs/run/manual.md]\n\n[docs/run/manual.md]: https://example.com",
        WORDS,
    ),
    "a heading": (GUIDE, MOVED, "AGENTS.md", "## About docs/guide.md", "## About docs/run/manual.md", NO_REFERENCE),
    "a bare name in code": (GUIDE, MOVED, "docs/a.py", "open('guide.md')", "open('run/manual.md')", NO_REFERENCE),
    "a relative path in a comment": (
        GUIDE,
        MOVED,
        "lib/a.rs",
        "// ../docs/guide.md",
        "// ../docs/run/manual.md",
        NO_REFERENCE,
    ),
    "most namesakes": (NAMESAKES, RENAMED_ALIKE, "p.md", "`conf/app.yml`", "`conf/new.yml`", NO_REFERENCE),
    "an ampersand": (GUIDE | MKDOCS, ODD_NAME, "a.sh", f"curl {SITE}/guide/", f"curl {SITE}/q&a/", MAY_NOT_FIT),
    "merged pages": (
        PARTS,
        MERGED,
        "p.md",
        "[x](docs/a.md) [y](docs/b.md)",
        "[x](docs/all.md#alpha) [y](docs/all.md#beta)",
        JUDGEMENT,
    ),
    "a split page": (LONG, SPLIT, "p.md", "[x](docs/long.md)", "[x](docs/start.md)", JUDGEMENT),
    "the only namesake": (
        GUIDE,
        {"docs/guide.md": None, "new/guide.md": page("Other")},
        "p.md",
        "[x](docs/guide.md)",
        "[x](new/guide.md)",
        JUDGEMENT,
    ),
    "another slug dialect": (
        {"docs/g.md": page("Read & write")},
        MKDOCS,
        "docs/p.md",
        "[x](g.md#read--write)",
        "[x](g.md#read-write)",
        "our reading changed, and the target didn't",
    ),
}


@pytest.mark.parametrize(("files", "change", "name", "text", "fixed", "doubt"), LIKELY.values(), ids=LIKELY)
def test_likely(repo, files, change, name, text, fixed, doubt):
    repo.commit(files | {name: text})
    left = repo.stage(change).relink("--staged")["left"]
    assert doubt in {one for entry in left for one in entry["doubts"]}
    assert repo.read(name) != fixed
    repo.relink("--staged", "--likely")
    assert repo.read(name) == fixed
    assert repo.relink("--staged", "--likely")["rewrites"] == []


@pytest.mark.parametrize("scope", [["--staged"], [], ["--since", "HEAD~1"], ["committed"]])
def test_a_links_text_can_follow_after_its_destination_has(repo, scope):
    repo.commit(GUIDE | {"p.md": "[Setup](docs/guide.md#setup)"})
    repo.stage(RETITLED).relink("--staged")
    repo.stage()
    if scope in (["--since", "HEAD~1"], ["committed"]):
        repo.commit()
    repo.relink("--likely", *(word for word in scope if word != "committed"))
    assert repo.read("p.md") == "[Install](docs/guide.md#install)"


def test_a_section_of_a_split_page_is_followed_surely(repo):
    repo.commit(LONG | {"p.md": "[x](docs/long.md#two)"})
    repo.stage(SPLIT).relink("--staged")
    assert repo.read("p.md") == "[x](docs/rest.md#two)"


TABLE = "+{0}+\n| {1} |\n+{0}+\n"
NO_FIX = {
    "a member": ("docs/a.ts", "const gap = guide.md;"),
    "a member in Python": ("docs/a.py", "print(guide.md)"),
    "the end of a built path": ("a.py", "open(ROOT + 'docs/guide.md')"),
    "the end of an f-string": ("a.py", "open(f'{ROOT}/docs/guide.md')"),
    "the start of a built URL": ("a.js", f"open('{SITE}/guide/' + part)"),
    "a template string": ("a.js", f"open(`{SITE}/guide/${{part}}`)"),
    "a placeholder": ("p.md", f"See {SITE}/guide/<part>."),
    "a name with a blank": ("docs/a.sh", "cat 'old guide.md'"),
    "a name in Japanese": ("docs/p.md", "旧guide.md を参照"),
    "a URL that goes on": ("a.py", f"HELP = '{SITE}/guide/設定/'"),
    "after a router's folder": ("AGENTS.md", "`app/(shop)/docs/guide.md` `app/[id]/docs/guide.md`"),
    "a recording": ("test/replies.yml", f"http_interactions: []\nrecorded_with: VCR\nurl: {SITE}/guide/"),
    "a snapshot": ("a/__snapshots__/p.txt", f"{SITE}/guide/"),
    "a PDF": ("manual", f"%PDF-1.7 ({SITE}/guide/)"),
    "a migration": ("prisma/migrations/01_start/migration.sql", "-- docs/guide.md"),
    "signed text": ("a.txt", f"{SITE}/guide/\n-----BEGIN PGP SIGNATURE-----\n"),
}


@pytest.mark.parametrize(("name", "text"), NO_FIX.values(), ids=NO_FIX)
def test_neither_fixed_nor_mentioned(repo, name, text):
    repo.commit(GUIDE | MKDOCS | {"docs/old guide.md": page("Old"), "docs/旧guide.md": page("Older"), name: text})
    assert repo.stage(MOVED).findings("--staged", "--ignore", "route-moved") == []
    repo.relink("--staged", "--likely")
    assert repo.read(name) == text


@pytest.mark.parametrize(
    ("name", "text", "change"),
    [
        ("a.json", '{"docs/guide.md": 1, "docs/run/manual.md": 2}', MOVED),
        ("a.yaml", "docs/guide.md: 1\ndocs/run/manual.md: 2\n", MOVED),
        ("a.toml", '"docs/guide.md" = 1\n"docs/run/manual.md" = 2\n', MOVED),
        ("a.xml", f"<a>{SITE}/guide/</a>", ODD_NAME),
        ("a.txt", TABLE.format("-" * 15, "docs/guide.md"), MOVED),
        ("SECURITY.md", "-----BEGIN PGP SIGNED MESSAGE-----\n\n[a](docs/guide.md)\n", MOVED),
    ],
)
def test_an_edit_that_would_spoil_its_file_is_not_made(repo, name, text, change):
    repo.commit(GUIDE | MKDOCS | {name: text})
    assert [
        one["fix"] for one in repo.stage(change).run("check", "--staged", name, "--format", "json").json["findings"]
    ] == [None]
    repo.relink("--staged", "--likely")
    assert repo.read(name) == text


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.txt", TABLE.format("-" * 22, "docs/guide.md       "), TABLE.format("-" * 22, "docs/run/manual.md  ")),
        ("a.java", f'x = "{SITE}/guide/" + "\\n";', f'x = "{SITE}/run/manual/" + "\\n";'),
        ("Makefile", "a: docs/guide.md\n\tcat docs/guide.md", "a: docs/run/manual.md\n\tcat docs/run/manual.md"),
        ("a.rs", 'include_str!("x"); // docs/guide.md', 'include_str!("x"); // docs/run/manual.md'),
    ],
)
def test_the_near_misses_of_those_are_sure(repo, name, before, after):
    repo.commit(GUIDE | MKDOCS | {name: before})
    repo.stage(MOVED).relink("--staged")
    assert repo.read(name) == after


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        ("docs/Guide.md#setup", "docs/guide.md#setup"),
        ("docs/giude.md", "docs/guide.md"),
        ("guide.md#stup", "docs/guide.md#setup"),
        ("docs/guide.md#usgae", "docs/guide.md#usage"),
        ("docs/guide.md#Set_up", "docs/guide.md#setup"),
        ("ops@example.com", "mailto:ops@example.com"),
        ("www.example.com/a", "https://www.example.com/a"),
        ("docs/guide2.md", None),
        ("docs/guide.md#other", None),
        ("logo@2x.png", None),
        ("index.md", None),
    ],
)
def test_a_link_that_never_held(repo, written, fixed):
    repo.commit(GUIDE | {"docs/index.md": "", "p.md": f"[a]({written})"})
    (left,) = repo.relink()["left"]
    assert left["likely"] == fixed
    repo.relink("--likely")
    assert repo.read("p.md") == f"[a]({fixed or written})"


@pytest.mark.parametrize(
    ("example", "written"),
    [("other.md", "new.md#setup"), ("../other/", "../new/#setup"), ("/other/", "/new/#setup")],
)
def test_a_link_with_only_a_fragment_takes_its_pages_style(repo, example, written):
    links = f"[a](#setup) [b]({example})\n\n"
    repo.commit(MKDOCS | {"docs/other.md": "", "docs/p.md": links + page("Intro", "Setup")})
    repo.stage({"docs/p.md": links + page("Intro"), "docs/new.md": page("# New", "Setup")}).relink("--staged")
    assert repo.read("docs/p.md").startswith(f"[a]({written})")


@pytest.mark.parametrize("example", ["/tools/", "/tools/index.html"])
def test_a_page_that_becomes_an_index_is_named_as_the_site_names_those(repo, example):
    files = {
        "docs/.vitepress/config.js": "export default {}",
        "docs/tools/index.md": "",
        "docs/q.md": f"[b]({example})",
    }
    repo.commit(files | GUIDE | {"docs/p.md": "[a](/guide.html)"})
    repo.move("docs/guide.md", "docs/run/index.md").stage().relink("--staged")
    assert repo.read("docs/p.md") == f"[a]({example.replace('tools', 'run')})"


def test_a_findings_edits_give_what_relink_writes(repo):
    text = "\ufeffé [a](docs/guide.md#setup)\r\n"
    repo.commit(GUIDE | {"p.md": text})
    (found,) = repo.stage(RETITLED).run("check", "--staged", "--format", "json").json["findings"]
    span = {"line": 1, "column": 7, "end_line": 1, "end_column": 26, "text": "docs/guide.md#install"}
    assert (found["fix"]["certainty"], found["fix"]["edits"]) == ("sure", [{"path": "p.md", **span}])
    (result,) = json.loads(repo.run("check", "--staged", "--format", "sarif").out)["runs"][0]["results"]
    region = {"startLine": 1, "startColumn": 7, "endLine": 1, "endColumn": 26}
    replacement = {"deletedRegion": region, "insertedContent": {"text": span["text"]}}
    assert result["fixes"][0]["artifactChanges"][0]["replacements"] == [replacement]


def test_since_mends_what_the_branch_added_and_an_older_rename_broke(repo):
    repo.commit(GUIDE | {"old.md": "[a](docs/guide.md#setup)"})
    base = repo.commit(RETITLED)
    repo.commit({"new.md": "[a](docs/guide.md#setup)"})
    assert [one["path"] for one in repo.relink("--since", base)["rewrites"]] == ["new.md"]


def test_a_redirect_that_takes_the_place_of_an_entry_keeps_its_source(repo):
    repo.commit(GUIDE | {"site.conf": "page docs/guide.md\n"})
    repo.stage(MOVED | {"site.conf": "redirect docs/guide.md /run/manual\n"})
    assert repo.relink("--staged", "--likely")["rewrites"] == []


@pytest.mark.parametrize(("name", "text"), [("AGENTS.md", "`{}`"), ("a.sh", "cat '{}'")])
def test_a_cited_path_that_gains_a_blank_may_not_fit(repo, name, text):
    repo.commit(GUIDE | {name: text.format("docs/guide.md")})
    (left,) = repo.move("docs/guide.md", "docs/how to.md").relink()["left"]
    repo.relink("--likely")
    assert (left["doubts"], repo.read(name)) == ([MAY_NOT_FIT], text.format("docs/how to.md"))
