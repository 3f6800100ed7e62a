import random
import re

import pytest
from markdown_it import MarkdownIt

from ascribe_hooks.formats.markdown.glance import glance
from ascribe_hooks.formats.markdown.scanner import scan
from ascribe_hooks.text import destinations


def references(text):
    data = text.encode()
    found = scan(data).references
    assert [data[one.start : one.end].decode() for one in found] == [one.text for one in found]
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[a](one.md) ![b](two.png)", ["one.md", "two.png"]),
        ('[a](one.md "a ](title.md)")', ["one.md"]),
        ("[a](<my notes.md>)", ["my notes.md"]),
        ("[a](\n  one.md\n)", ["one.md"]),
        ("> [a](\n> one.md)", ["one.md"]),
        ("[![badge](b.svg)](one.md)", ["b.svg", "one.md"]),
        ("[a](one(1).md)", ["one(1).md"]),
        (r"[a](one\_two.md)", [r"one\_two.md"]),
        ("[a](q&amp;a.md)", ["q&amp;a.md"]),
        ("[one.md](one.md)", ["one.md"]),
        ("[a][x] and [x]\n\n[x]: one.md 'title'", ["one.md"]),
        ("[unused]: docs/one.md", ["docs/one.md"]),
        ("[x]:\n  <my notes.md>\n\n[x]", ["my notes.md"]),
        ("""<a href="one.md">a</a> <img src='b.png'> <a href=c.md>""", ["one.md", "b.png", "c.md"]),
        ('<div>\n<IMG\n  SRC="b.png">\n</div>', ["b.png"]),
        ("| a |\n|---|\n| [b](one.md) [[two\\|c]] |", ["one.md", "two"]),
        ("Text[^1]\n\n[^1]: See [a](one.md).", ["one.md"]),
        ("## [a](one.md)", ["one.md"]),
        ("\ufeff[é](é.md)\r\n\r\n[b](two.md)\r[c](three.md)", ["é.md", "two.md", "three.md"]),
        ("[[one]] [[two#Part|label]] ![[three.png]] [[ four ]]", ["one", "two#Part", "three.png", "four"]),
        ('---\nup: "[[one]]"\n---\n', ["one"]),
        ("[[1]](notes.md)", ["notes.md"]),
    ],
)
def test_links(text, expected):
    assert [one.text for one in references(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "`[a](one.md)` `[[one]]`",
        "```\n[a](one.md) [[one]]\n```",
        "    [a](one.md)",
        '<!-- [a](one.md) [[one]] <a href="one.md"> -->',
        "$[a](one.md)$\n\n$$\n[b](two.md)\n$$",
        "---\nlink: 'see [a](one.md)'\n---\n",
        "- [x] (one.md)",
        "[a](my notes.md)",
        "[a]({{ site.url }}/one.md) [b]({{base}}/one.md)",
        "[a](https://example.com) [b](//example.com) <https://example.com> [c](mailto:a@example.com)",
        "[Chair]: agreed",
        r"\[a](one.md) \[[one]]",
        "%% [[one]] %%",
        '<script>\nel.innerHTML = "<a href=one.md>"\n</script>',
        '<a data-href="one.md" title="href=one.md">',
        "[a]()",
    ],
)
def test_not_links(text):
    assert references(text) == []


def test_columns_count_characters_from_one():
    assert [(one.line, one.column) for one in references("\ufeff[a](a.md)\r\n\r\né [b](b.md)")] == [(1, 5), (3, 7)]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("# The `tide` *table*", ["The tide table"]),
        ("# [Linked](a.md) ![alt](b.png) <b>bold</b>", ["Linked  bold"]),
        ("# Q&amp;A \\#1 ##", ["Q&A #1"]),
        ("Setext\n===\n\n> ## Quoted\n\n- ### Listed", ["Setext", "Quoted", "Listed"]),
        ("---\ntitle: x\n---\n# One\n```\n# not\n```", ["One"]),
    ],
)
def test_titles_are_the_rendered_text(text, titles):
    assert [title.text for title in scan(text.encode()).titles] == titles


def test_anchors():
    text = '<a name="a"></a> <span id=b></span> <input name="no">\n\nA block ^c\n\n`<i id="no">` x^no\n'
    assert scan(text.encode()).anchors == ["a", "b", "^c"]


INLINES = [
    *(
        "tide",
        "é潮",
        "*stress*",
        "**strong**",
        "&amp;",
        "\\[",
        "\\*",
        "(",
        ")",
        "<b>",
        "a_b",
        "!",
        "<!-- [c](no.md) -->",
    ),
    *("[t](a.md)", "[t](<b c.md#d>)", '[t](e.md "f")', "![t](g.png)", "[![t](h.png)](i.md)", "[t](j\\(.md)"),
    *("[t](k%20l.md?m#n)", "[t](#o)", "[t](p q.md)", "`[t](no.md)`", "``a`b``", "[*t* `]`](r.md)", "[t](s&amp;.md)"),
]
BLOCKS = [
    *("{0}", "{0}\n{1}", "# {0}", "### {0} ##", "x {0}\n---", "> {0}\n> {1}", "> ## {0}", "- x {0}\n- x {1}"),
    *("1. x {0}\n\n   > {1}", "```\n{0}\n```", "~~~md\n# {0}\n~~~", "x\n\n    {0}", "<div>\n{0}\n</div>", "***"),
    "| x | y |\n|---|---|\n| {0} | {1} |",
]


def document(seed):
    chance = random.Random(seed)

    def inline():
        return " ".join(chance.choices(INLINES, k=chance.randint(1, 4)))

    text = "\n\n".join(block.format(inline(), inline()) for block in chance.choices(BLOCKS, k=8))
    return text.replace("\n", chance.choice(["\n", "\r\n"]))


def read_by_markdown_it(text):
    parser = MarkdownIt("commonmark").enable("table")
    parser.normalizeLink = lambda url: url
    tokens, links, titles = parser.parse(text), [], []
    for before, token in zip([None, *tokens], tokens, strict=False):
        children = token.children or ()
        links += [link for child in children if (link := child.attrs.get("href") or child.attrs.get("src"))]
        if before and before.type == "heading_open":
            title = "".join(child.content for child in children if child.type in ("text", "code_inline"))
            titles.append((int(before.tag[1]), title, before.map[0] + 1))
    return sorted(links), titles


def test_agrees_with_markdown_it_on_generated_documents():
    for text in map(document, range(500)):
        links = sorted(destinations.unescape(one.text) for one in references(text))
        assert (links, [title[:3] for title in scan(text.encode()).titles]) == read_by_markdown_it(text), text


def test_a_glance_sees_every_name_that_the_scanner_does():
    extras = ['<img\n src = "x y.png">', "[d]:\n <z z.md>", "[[Wiki Name#H|l]]", "> [t](\n> far.md)", "<a HREF=up.md>"]
    for seed in range(500):
        text = f"{document(seed)}\n\n{extras[seed % len(extras)]}\n"
        mentions = glance(text.encode()).mentions
        for reference in references(text):
            for word in re.findall(r"\w+", destinations.fold(destinations.read(reference.text))):
                assert word in mentions, text


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("[Chair]: we agreed\n", ""),
        ("Topics [Chair]:\n- budget\n", ""),
        ("[[slides](https://tides.example/)]\n", ""),
        ("[[slides]](https://tides.example/)\n", ""),
        ('[a]: b.md "The title"\n', "b.md"),
        ("[a]: b.md\nSome words\n", "b.md"),
        ("[a]: <b c.md>\n", "<b c.md>"),
        ("[[b]] (c)\n", "b"),
    ],
)
def test_a_glance_passes_over_brackets_that_make_no_local_link(text, mentions):
    assert glance(text.encode()).mentions == mentions
