"""Hostile input, under caps on memory and processor time that only a blow-up would reach."""

import random
import sys

import pytest

from ascribe_hooks.formats.fields import read_fields
from ascribe_hooks.formats.frontmatter import frontmatter_error
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.glance import glance
from ascribe_hooks.formats.markdown.page import ANYTHING
from ascribe_hooks.formats.markdown.prose import read_prose
from ascribe_hooks.formats.markdown.scanner import scan
from ascribe_hooks.formats.readers import format_of
from ascribe_hooks.formats.suppressions import in_any_text
from ascribe_hooks.layouts.ascribe.memo_text import read_memo
from ascribe_hooks.layouts.ascribe.source_text import read_source
from ascribe_hooks.layouts.mem.options import read_options
from ascribe_hooks.layouts.mem.sources import read_sources
from ascribe_hooks.layouts.mem.status import read_status
from ascribe_hooks.layouts.memo_index.claims import read_claims
from ascribe_hooks.text import destinations
from ascribe_hooks.text.secrets import find_secrets
from sandbox import PROGRAM, linux_only, memo, posix_only, project

MIB = 1024 * 1024
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def capped(repo, *words):
    result = repo.spawn(*PROGRAM, *words, preexec_fn=cap)
    assert (result.code in (0, 1), result.err) == (True, "")
    return result.out


@linux_only
@pytest.mark.parametrize("staged", [False, True])
def test_size(repo, staged):
    link = b"\n[x](gone.md)\n"
    repo.write(project() | {"at.md": link.rjust(8 * MIB, b"x"), "over.md": link.rjust(8 * MIB + 1, b"x")})
    repo.write({"memos/over.md": memo("guide.md").encode().ljust(8 * MIB + 1)})
    if staged:
        repo.stage()
    else:
        with open(repo.path / "over.md", "ab") as file:
            file.truncate(4096 * MIB)
    assert capped(repo, "check", *["--staged"] * staged).splitlines()[:-1] == [
        "at.md:2:5: warning link-broken: `gone.md` leads to nothing",
        "memos/over.md:1:1: error memo-invalid: this memo is over the limit of 8 MiB",
        "over.md:1:1: error page-unreadable: this page is over the limit of 8 MiB",
        "2 errors, 1 warning.",
    ]


@linux_only
@pytest.mark.parametrize(
    ("yaml", "cause"),
    [(BOMB, "aliases"), ("a: " + "[" * 100_000, "nest"), ("a: b\n" + "# c\n" * 70_000, "256 KiB")],
    ids=["aliases", "nesting", "size"],
)
def test_frontmatter(repo, yaml, cause):
    text = f"---\n{yaml}\n---\n"
    repo.write(project() | {"memos/why.md": text, "kb/.obsidian/app.json": "", "kb/a.md": text})
    assert [cause in line for line in capped(repo, "check").splitlines()] == [True, True, False]


# Repeated, each of these is what makes some parser or pattern quadratic.
UNITS = [
    *("[", "[a](", "![[", "[[a", "[a]: ", "](<", "> ", "- ", "1. ", "`", "`a``", "*a ", "_a", "<a ", '<a b="', "<!--"),
    *("# a\n", "#", "\\", "&#", "%%", "$a", "|", "|a|\n|-|\n", " ", "\t", "\r", "{#", "{", "^a", "a/", "://a:", "a."),
    *("@note:\n", "@variant:\n", "@memo:\n", "@id {", "---\n", "- [C1] ", "@L1 `", "(", "status ", "- [ ] a\n", "A "),
    *("<!-- ascribe-hooks: ignore a ", "[a](#a) ", "[[#a]] ", "> TODO\n", "[a]: /b\n", "-----BEGIN PRIVATE KEY-----"),
]
PLACES = {
    "mem": ["MEM/tasks/current/{}.md"],
    "ascribe": ["docs/{}.md", "memos/{}.md"],
    "hermes": ["patterns/{}.md"],
    "slate": ["memory/{}.md"],
    "memo-index": [".memo/{}.memo.md"],
}


@linux_only
@pytest.mark.parametrize("fixture", PLACES)
def test_no_repetition_makes_a_review_hang(repo, fixture):
    repo.copy_fixture(fixture)
    for number, unit in enumerate(UNITS):
        text = f"---\nabout: {number}.md\nquote: a\nsource: a\n---\n{unit * (40_000 // len(unit))}\n[x](#gone)\n"
        repo.write({place.format(number): text for place in PLACES[fixture]})
    repo.commit()
    assert capped(repo, "review").startswith("Review of")


PIECES = [
    *UNITS,
    *("\n", "\n", "\n\n", "\r\n", ")", "]", "]]", ">", '"', "'", "-->", "é", "\ufeff", "\0", "\u2028", "\x0c", "\x85"),
    *("---\nabout: ", "quote: ", "&a ", "*a", "!!binary ", "? ", ": ", "```yaml\n", "@include: ", "@end\n", "@term\n"),
    *("source: ", "[PENDING] ", "@semantic L1-2", "%FF", "&#0;", "[^a]", "[^a]: ", "===\n", '"\\ud800"', "a.md#"),
]
READERS = [scan, glance, read_prose, read_memo, read_claims, read_fields, frontmatter_error, find_secrets]
READERS += [read_options, read_sources, read_status, lambda data: read_source(data, "{}"), in_any_text]


def test_no_text_makes_a_parser_raise():
    for seed in range(3000):
        chance = random.Random(seed)
        head, body = ("".join(chance.choices(PIECES, k=chance.randint(0, 12))) for _ in range(2))
        data = chance.choice([head + body, f"---\n{head}\n---\n{body}", f"---\nabout: {head}\n---\n{body}"]).encode()
        data = data[: chance.randrange(len(data) + 1)] if seed % 5 == 0 else data
        page, *_ = (read(data) for read in READERS)
        assert [data[one.start : one.end].decode() for one in page.references] == [one.text for one in page.references]


DIALECT_UNITS = [
    *("{{", "{%", "{{<", "{{% a", "{{#a ", "{% raw %}", "{% highlight %}", "{{< code >}}", "{{ a }}", "{% link a %}#"),
    *("{{ site.baseurl }}/", "{{ '/a' | url }}", '{{< ref "a" >}}', "{{#include a}}", "<!--@include: ", "<<< a\n"),
    *(
        "--8<--\n",
        '--8<-- "a"\n',
        "-",
        "!!! a\n",
        "!!! a\n    ",
        ":   a\n",
        "::: a\n",
        "<a markdown>",
        "<a markdown>\n",
    ),
    *(
        "```{note}\n",
        ":::{a}\n",
        "```{toctree}\n",
        "```{a}\n---\n",
        ":a: b\n",
        "(a)=\n",
        "(a)=\n# a\n",
        "{doc}`a",
        "% ",
    ),
    *("{/*", "{a}", "{`", '{"', "{'", "<A b={", "<A ", "<A/>", "import ", "import a\n\n", "export {\n\n", "require('"),
    *(
        "```mdx-code-block\n",
        "<div>\n",
        "{#a}",
        "{:",
        "a=",
        "<!-- #",
        "{/* #",
        '<a srcset="a,',
        ",",
        "/* ascribe-hooks: ignore a ",
    ),
]
# What a unit is repeated inside.
FRAMES = [
    *("@", "# {#@", "# a {@}", "{@}", "{% a @ %}", "{{< ref @ >}}", "import @", "```{toctree}\n@", '<a srcset="@">'),
    "<A b={require('@')} />",
]
DIALECTS = [
    Dialect(mdx=True, containers=True, attribute_lists=True),
    Dialect(indented_blocks=True, markdown_in_html=True, attribute_lists=True, snippets=True, liquid=True),
    Dialect(myst=True, attribute_lists=True, comment_ids=True),
    Dialect(shortcodes=True, vitepress=True, mdbook=True, containers=True, attribute_lists=True),
]
READ_EACH = """
import pathlib, sys
from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.readers import MARKDOWN, format_of
for file in pathlib.Path().glob("*.md"):
    for format in (MARKDOWN, *(format_of(Dialect.named(name)) for name in sys.argv[1:])):
        assert not format.page.parse(file.read_bytes()).unreadable
"""


@linux_only
def test_no_repetition_makes_a_dialect_hang(repo):
    repo.write({f"{number}.md": unit * (20_000 // len(unit)) for number, unit in enumerate(DIALECT_UNITS)})
    # Long enough for one quadratic pattern to pass the cap alone.
    repo.write({f"in-{number}.md": frame.replace("@", "a" * 400_000) for number, frame in enumerate(FRAMES)})
    repo.write(
        {f"open-{number}.md": unit * 40_000 for number, unit in enumerate(["{a ", "<A b={", "{% raw %}", "{'{'}"])}
    )
    result = repo.spawn(sys.executable, "-c", READ_EACH, *(dialect.name for dialect in DIALECTS), preexec_fn=cap)
    assert (result.code, result.err) == (0, "")


DIALECT_PIECES = [
    *PIECES,
    *DIALECT_UNITS,
    *(
        "}",
        "}}",
        "%}",
        ">}}",
        "*/}",
        "/>",
        "{% endraw %}",
        "{% endhighlight %}",
        "{{< /code >}}",
        "</a>",
        "\n```\n",
        "\n:::\n",
    ),
    *(
        "\n    ",
        "\n\t",
        "[t](b.md)",
        "[t](",
        "c.md",
        "<a href=",
        '<A to="d.md"',
        "import e from './é.md'\n",
        "{ref}`f`",
        "潮",
    ),
]


@pytest.mark.parametrize("dialect", [*DIALECTS, Dialect._make(True for _ in Dialect._fields)], ids=lambda one: one.name)
def test_in_any_text_spans_are_exact_and_the_glance_is_a_superset(dialect):
    readers = format_of(dialect)
    for seed in range(1500):
        chance = random.Random(seed)
        data = "".join(chance.choices(DIALECT_PIECES, k=chance.randint(1, 25))).encode()
        mentions = readers.glance.parse(data).mentions
        references = readers.page.parse(data).references
        for one in (*references, *readers.prose.parse(data).code_spans):
            assert data[one.start : one.end].decode() == one.text, data
        for one in references:
            assert mentions == ANYTHING or destinations.fold(destinations.split(one.text).path) in mentions, data


@posix_only
def test_nothing_outside_the_repository_is_read(repo):
    outside = repo.path.parent / "outside"
    outside.mkdir()
    (outside / "a.md").write_text("# Private heading\n[x](private-link.md)\n")
    (outside / "ascribe.toml").write_text("private = ")
    (repo.path / "door").symlink_to(outside)
    (repo.path / "a.md").symlink_to("../outside/a.md")
    repo.commit(
        {
            "README.md": "[a](door/a.md#private) [b](a.md#private) [c](../outside/a.md#private)",
            "one/ascribe.toml": 'project.content-root = "../../outside"\n[from."../door/ascribe.toml"]\ntake = ["a"]',
            "one/memos/a.md": memo("a.md#other"),
            "two/ascribe.toml": '[project]\ncontent-root = "../door"',
            "two/memos/a.md": memo("a.md#other"),
            ".memo/a.memo.md": "---\nsource: door/a.md\n---\n- [C1] [NEEDS_AGENT] a claim @semantic L1-2\n",
        }
    )
    report = repo.run("review", "--format", "json").json
    assert (report["findings"], report["questions"]) == ([], [])
    assert repo.run("outline", "a.md").code == repo.run("outline", "door/a.md").code == 2
