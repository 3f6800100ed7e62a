# ruff: noqa: E501
import json

import pytest

from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.page import Include, Label
from ascribe_hooks.formats.readers import MARKDOWN, MDX, format_of
from ascribe_hooks.formats.table import page_format
from ascribe_hooks.repo.facts import as_line

MKDOCS = format_of(Dialect(indented_blocks=True, markdown_in_html=True, attribute_lists=True, snippets=True))
COMMONMARK_DOCUSAURUS = format_of(Dialect(containers=True, attribute_lists=True, comment_ids=True))
VITEPRESS = format_of(Dialect(vitepress=True, containers=True, attribute_lists=True))
MDBOOK = format_of(Dialect(mdbook=True, attribute_lists=True))
JEKYLL = format_of(Dialect(liquid=True, attribute_lists=True, markdown_in_html=True))
HUGO = format_of(Dialect(shortcodes=True, attribute_lists=True))
ELEVENTY = format_of(Dialect(liquid=True, free_indentation=True))
STARLIGHT = format_of(Dialect(containers=True))
MYST = format_of(Dialect(myst=True, attribute_lists=True))


def page(dialect, text):
    return dialect.page.parse(text.encode())


def name_of(value):
    return getattr(value, "name", None)


# Each reference as "form:text".
REFERENCES = [
    (MARKDOWN, '![a](a.png) <a href="b">\n<video poster=c.png>', ":a.png html-href:b html-src:c.png"),
    (
        MARKDOWN,
        '<img srcset="a.png 1x,b,c.png 2x, https://x/y 3x,\n d.png, e.png">',
        "html-src:a.png html-src:b,c.png html-src:d.png html-src:e.png",
    ),
    (MARKDOWN, '<img srcset="{{ a }}/b.png 1x"> <img srcset="data:image/png;base64,AAAA 1x">', ""),
    (STARLIGHT, "[a](a) ![b](b) ![c][d]\n\n[d]: d.png", ":a image:b image:d.png"),
    (STARLIGHT, ":::note[See [a](a)]\n:::\n:::tip\n[b]: b.md\n:::\n", ":a :b.md"),
    (MKDOCS, '!!! tip "[t](t)"\n\n    [a](a)\n\n        [no](no)\n\n[b](b)\n\n    [no](no)', ":t :a :b"),
    (
        MKDOCS,
        '???+ note\n\n    === "Tab"\n\n        [a](a)\n\n        ```\n        [no](no)\n\n        !!! x\n        ```\n\n    [b](b)',
        ":a :b",
    ),
    (MKDOCS, "1. Step\n\n    !!! note\n\n        [a](a)\n\n    [b](b)", ":a :b"),
    (MKDOCS, "!!! note\n\n\t[a](a)\n\n\t- x\n\n\t\t[b](b)", ":a :b"),
    (MKDOCS, "Term\n\n:   [a](a)\n\n    [b](b)\n\nText[^1]\n\n[^1]:\n    One.\n\n    [c](c)", ":a :b :c"),
    (MKDOCS, "```\n!!! note\n```\n\n    [no](no)", ""),
    (
        MKDOCS,
        "[a](a b.md#c) ![d](d e.png) [no](not a file) `[no](n o.md)` [f](f.md 'g.h')",
        ":a_b.md#c image:d_e.png :f.md",
    ),
    (MKDOCS, "![a]\n\n[a]: a.png\n[a]: b.png\n\nText\n[c]: c.md 'C'\n[no]: n.o words", "image:a.png :b.png :c.md"),
    (MKDOCS, "Text\n\n    !!! note\n\n        [no](no)", ""),
    (MKDOCS, '<div class="grid" markdown>\n[a](a)\n<div>\n[no](no)\n</div>\n\n</div>\n[b](b)', ":a :b"),
    (MKDOCS, '<figure markdown="span">\n    ![a](a)\n</figure>\n\n    [no](no)', "image:a"),
    (MKDOCS, '<a href="a" markdown>[b](b)</a>\n\n<div markdown="0">\n[no](no)\n</div>', "html-href:a :b"),
    (
        MKDOCS,
        '--8<-- "a.md:x"\n;--8<-- "no"\n\n--8<--\nb.md\n; no\nhttps://x/no\n--8<--\n`--8<-- "no"`',
        "snippet:a.md snippet:b.md",
    ),
    (
        MDX,
        "import A from './a.mdx';\nimport T from '@theme/T';\nimport {\n  b,\n} from \"../b.js?raw\"\nimport './c.css'",
        "import:./a.mdx import:../b.js import:./c.css",
    ),
    (MDX, "import A from '!!raw-loader!@site/a.js';\n\nWe\nimport B from './no'", "import:@site/a.js"),
    (MDX, "export const a = `\n\nimport B from './no'\n[no](no)\n`;\n\n[a](a)", ":a"),
    (MDX, "```mdx-code-block\nimport A from './a';\n```\n[b](b)\n\n```js\nimport B from './no';\n```", "import:./a :b"),
    (
        MDX,
        "<Tabs>\n  <Tab a={{b: '}'}}>\n      [a](a)\n\n      ```\n      [no](no) <A href='no'>\n      ```\n  </Tab>\n</Tabs>\n[b](b)",
        ":a :b",
    ),
    (MDX, "- ```\n  [no](no)\n  ```\n\n        [a](a)\n\n> ```\n> {\n\n[b](b) }", ":a :b"),
    (MDX, "{/* [no](no)\n\n[no](no) */} {'[no](no)'} <!-- [no](no) --> \\{[a](a)} `{` [b](b) `}`", ":a :b"),
    (
        MDX,
        '<Link to="a">[b](<b c>)</Link> <img\n  src={"d"}\n  alt="[no](no)"\n/> <Card href={no} /> `<a href="no">`',
        "jsx-href:a :b_c html-src:d",
    ),
    (
        MDX,
        "<Image src='a' img={require('./b.png').default} /> <img src={useBaseUrl('/c')} /> {`require('./no')`}",
        "jsx-src:a require:./b.png base-url:/c",
    ),
    (MDX, "{'{'} [a](a) {/}[no](no)/.test(x)} [b](b) {not code} [c](c)", ":a :b :c"),
    (MDX, "export const A = () => (\n  <p>\n\n    It's 'a) [no](no)\n  </p>\n)\n\n[a](a)", ":a"),
    (MDX, "<div>[a](a)</div>\n<b>```</b>\n\na < b and {\n\n[b](b)", ":a :b"),
    (
        VITEPRESS,
        "<!--@include: ./a.md#x{1,2}-->\n\n<<< @/b c.js{2} [B]\n\n```\n<<< @/no\n```",
        "vitepress-include:./a.md vitepress-include:@/b_c.js",
    ),
    (VITEPRESS, '<Card href="a" :src="no" /> <img src="b">', "jsx-href:a html-src:b"),
    (
        MDBOOK,
        "{{#include a.md}} \\{{#include no}}\n```\n{{#rustdoc_include b.rs:2:4}}\n```\n{{#playground c.rs editable}}",
        "mdbook-include:a.md mdbook-include:b.rs mdbook-include:c.rs",
    ),
    (
        JEKYLL,
        "[a]({% link a b.md %}#x) [b]({{ site.baseurl }}{%- post_url 2020-01-02-b -%}) {% link {{ no }} %}",
        "liquid-link:a_b.md tag-fragment:#x post-url:2020-01-02-b",
    ),
    (
        JEKYLL,
        '[a]({{ site.baseurl }}/a#x) <img src="{{ "/b" | relative_url }}"> [c]({{site.url}}{{site.baseurl}}/c)',
        "base-url:/a#x base-url:/b base-url:/c",
    ),
    (
        JEKYLL,
        "[no]({{ site.cdn }}/no) `{{ '/no' | relative_url }}` [no]({{ '/no/' | relative_url }}no) {{ site.baseurl }}/no",
        "",
    ),
    (
        JEKYLL,
        '{% include a.html text="[no](no)" %}\n{% include_relative b.md %}\n{% include {{ no }} %}',
        "liquid-include:a.html include-relative:b.md",
    ),
    (
        JEKYLL,
        "{% raw %}{% link no %} [a](a){% endraw %} {% comment %}[no](no){% endcomment %}\n{% highlight md %}\n[no](no)\n{% endhighlight %}",
        ":a",
    ),
    (MDX, "[no]<>(no) <A to = 'a b' href={ `c d` } />\n\n    [e](\n    e)", "jsx-href:a_b jsx-href:c_d :e"),
    (ELEVENTY, "    [a](a)\n\n```\n    [no](no)\n```", ":a"),
    (
        MKDOCS,
        '<div>\n<div>\n</div>\n\n[no](no) <img src="a">\n\n</div>\n\n[b](b)\n\n<div>\n\n[c](c)',
        "html-src:a :b :c",
    ),
    (MKDOCS, "!!! tip\n\n    <div>\n\n    [a](a)\n\n    </div>\n\n<div markdown>\n\n[b](b)\n\n</div>", ":a :b"),
    (JEKYLL, "[no](n{% raw %}o{% endraw %})", ""),
    (
        HUGO,
        '[a]({{< relref "a.md#x" >}}) [b]({{% ref path="b" %}}#y) {{< ref c >}} {{</* ref "no" */>}} {{< ref path="no" lang="de" >}}',
        "ref:a.md#x ref:b tag-fragment:#y ref:c",
    ),
    (
        HUGO,
        '{{< note t="[no](no)" >}}\n[a]: a.md\n{{< /note >}}\n{{< highlight md >}}\n[no](no)\n{{< /highlight >}}\n{{< figure src="b" >}}',
        ":a.md shortcode-src:b",
    ),
    (MYST, "````{note} [t](t)\n:class: x\n[a](a)\n```\n[no](no)\n```\n````\n[b](b)\n\n% [no](no)", ":t :a :b"),
    (
        MYST,
        ":::{code-block} md\n[no](no)\n:::\n\n```{mine}\n[no](no)\n```\n\n::::{mine}\n:::{tip}\n[a](a)\n:::\n::::",
        ":a",
    ),
    (
        MYST,
        "```{toctree}\n:glob:\n\na\nTitle <b/c>\nself\nno/*\nWeb <https://x>\n```\n:::{toctree}\nd\n:::",
        "toctree:a toctree:b/c toctree:d",
    ),
    (
        MYST,
        "```{include} a.md\n```\n```{figure} b.png\n---\nalt: '[no](no)'\n---\n[c](c)\n```\n```{image} no.*\n```",
        "myst-include:a.md image-directive:b.png :c",
    ),
    (
        MYST,
        "{doc}`a` {ref}`Text <b>` {download}`c` ``{doc}`no` `` {func}`no`\n```\n{doc}`no`\n```",
        "doc-role:a ref-role:b download-role:c",
    ),
]


@pytest.mark.parametrize(("dialect", "text", "expected"), REFERENCES, ids=name_of)
def test_references(dialect, text, expected):
    for saved in (text, text + "\n", "\ufeff" + text.replace("\n", "\r\n"), f"---\ntitle: é\n---\n{text}"):
        data = saved.encode()
        found = dialect.page.parse(data)
        assert " ".join(f"{one.form}:{one.text.replace(' ', '_')}" for one in found.references) == expected
        for one in found.references:
            assert data[one.start : one.end].decode() == one.text
            assert saved.lstrip("\ufeff").split("\n")[one.line - 1].startswith(one.text, one.column - 1)
            assert one.text.casefold() in dialect.glance.parse(data).mentions
        assert dialect.page.restore(json.loads(as_line(found))) == found


@pytest.mark.parametrize(
    ("dialect", "text", "bare", "own_id"),
    [
        (MKDOCS, "# A {#x}", "A", "x"),
        (MKDOCS, "# A {: .c #x }", "A", "x"),
        (MKDOCS, '# A { title="#no" id="x" }', "A", "x"),
        (MKDOCS, "# A { #__init__ }", "A", "__init__"),
        (MKDOCS, '# A { data-toc-label="S" }', "A", ""),
        (MKDOCS, "## C# ## {: #x }", "C#", "x"),
        (MKDOCS, "## C# {: #x }", "C#", "x"),
        (MKDOCS, "Text\n##*A* {#x}\n```\n#no\n```\n<style>\n#no {}\n</style>", "A", "x"),
        (MKDOCS, "# A {any}", "A", ""),
        (MKDOCS, "# GET /a/{id}", "GET /a/{id}", ""),
        (MKDOCS, "# A `{#no}`", "A {#no}", ""),
        (MKDOCS, "# A\n{: #no }", "A", ""),
        (MKDOCS, '=== "Tab"\n\n    # A <small>b</small>', "A b", ""),
        (MKDOCS, "# A{#x}", "A{#x}", ""),
        (JEKYLL, "# A {#x}", "A", "x"),
        (JEKYLL, "# A {#6th}", "A {#6th}", ""),
        (JEKYLL, "# A {: #x }", "A {: #x }", ""),
        (MYST, "# A {#x}", "A {#x}", ""),
        (MYST, "# A {b} c", "A {b} c", ""),
        (VITEPRESS, "# A `&amp;`{#x}", "A &amp;", "x"),
        (HUGO, "# A {any}", "A {any}", ""),
        (HUGO, '# [A]({{< ref "b" >}}) {.c #x}', "A", "x"),
        (JEKYLL, "# A\n{: .c #x }", "A", "x"),
        (JEKYLL, "A\n---\n{: #x }", "A", "x"),
        (JEKYLL, "{: #x }\n# A", "A", "x"),
        (JEKYLL, "Text\n{: #no }\n# A", "A", ""),
        (JEKYLL, "# {% raw %}{{ a }}{% endraw %}", "{{ a }}", ""),
        (MDX, "# A {/* #x */}", "A", "x"),
        (MDX, "# A \\{#x}", "A", "x"),
        (MDX, "<A>\n      # A <B c='d'>b</B> {#x}\n</A>", "A b", "x"),
        (COMMONMARK_DOCUSAURUS, "# A<!-- #x-y -->", "A", "x-y"),
        (STARLIGHT, "# A {#x}", "A {#x}", ""),
        (MDBOOK, "# A { #x .c }", "A", "x"),
    ],
    ids=name_of,
)
def test_titles(dialect, text, bare, own_id):
    assert [(title.bare, title.own_id, title.computed) for title in page(dialect, text).titles] == [
        (bare, own_id, False)
    ]


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        (MDX, "# A {b}"),
        (VITEPRESS, "# A &amp; b"),
        (JEKYLL, "# `{{ b }}`"),
        (HUGO, "# A {{< b >}}"),
        (MYST, "# {sub}`b`"),
        (MDBOOK, "# {{#include b}}"),
    ],
    ids=name_of,
)
def test_computed_titles(dialect, text):
    assert [title.computed for title in page(dialect, text).titles] == [True]


def test_the_pieces_of_a_title():
    (title,) = page(HUGO, "# é -- `--force` *b* {#x}").titles
    assert list(title.pieces()) == [("é -- ", False), ("--force", True), (" b", False)]


def test_anchors():
    assert page(MKDOCS, '<p id=a markdown>\n*b*{ .c #b }\n{: id="c" }\n</p>\n\n`{#no}`').anchors == ["a", "b", "c"]
    assert page(MDX, '<a name="a" /> <H id={"b"}>c</H> <input name="no" />').anchors == ["a", "b"]


@pytest.mark.parametrize(
    ("dialect", "text", "expected"),
    [
        (
            MDX,
            "import A, {b} from './a'\nimport * as C from './c'\nimport D from './d'\n\n<A />\n{C.x} D",
            [(5, "", False, "A"), (6, "", False, "C"), (0, "", False, "D")],
        ),
        (MKDOCS, '!!! note\n\n    --8<-- "a:1:2"\n\n```\n--8<-- "b"\n```', [(3, ":1:2", False, ""), (6, "", True, "")]),
        (MDBOOK, "{{#include a:x}}\n\n    {{#include b}}", [(1, ":x", False, ""), (3, "", True, "")]),
        (VITEPRESS, "<!-- @include: a#x{1,} -->\n<<< b", [(1, "#x{1,}", False, ""), (2, "", True, "")]),
        (
            MYST,
            "```{include} a\n:start-after: x\n```\n```{literalinclude} b\n```",
            [(1, "start-after: x", False, ""), (4, "", True, "")],
        ),
    ],
    ids=name_of,
)
def test_includes(dialect, text, expected):
    found = page(dialect, text)
    assert list(found.includes) == [
        Include(one.start, *rest) for one, rest in zip(found.references, expected, strict=True)
    ]
    assert dialect.glance.parse(text.encode()).may_include


def test_labels():
    text = "# A\n(b)=\n\n{#c}\n## B\n(d)=\nText\n```{note}\n:name: e\n```\n```{eval-rst}\n.. _f:\n```\n```\n(no)=\n```"
    assert list(page(MYST, text).labels) == [
        Label("b", 2, 1),
        Label("c", 4, 1),
        Label("d", 6),
        Label("e", 8),
        Label("f", 12),
    ]


@pytest.mark.parametrize(
    ("dialect", "text", "expected"),
    [
        (MKDOCS, "::: a.b\n\n```\n::: no\n```", [("mkdocstrings", "a.b")]),
        (MDX, "<A /> <A /> <b /> `<No />`", [("component", "A")]),
        (VITEPRESS, "<A /> <b> `<No />`", [("component", "A")]),
        (HUGO, '{{< a >}}{{< /a >}} {{< ref "b" >}} {{</* no */>}}', [("shortcode", "a")]),
        (JEKYLL, "{% if a %}{{ b }}{% endif %} {% toc %}", [("template", "toc")]),
        (JEKYLL, '<a id="{{ b }}">', [("template", "")]),
        (JEKYLL, "{{ content }}", [("template", "")]),
        (MYST, "```{note}\n```\n```{automodule} a\n```", [("directive", "automodule")]),
    ],
    ids=name_of,
)
def test_what_may_make_ids(dialect, text, expected):
    assert list(page(dialect, text).unseen) == expected


def test_suppressions():
    text = "  {/* ascribe-hooks: ignore a */}\n<A href='x' />\n\nb <!-- ascribe-hooks: ignore b -->\n`{/* ascribe-hooks: ignore no */}`"
    assert sorted(page(MDX, text).suppressions) == [("a", 1), ("a", 2), ("b", 4)]
    text = '!!! note\n\n    <!-- ascribe-hooks: ignore a -->\n    --8<-- "b"\n'
    assert page(MKDOCS, text).suppressions == [("a", 3), ("a", 4)]


@pytest.mark.parametrize(
    ("dialect", "text", "kinds"),
    [
        (MKDOCS, "!!! note\n\n    é `a.py`\n\n        code", [("paragraph", 3), ("code", 5)]),
        (MDX, "<A>\n    - é `a.py`\n\n    ```\n    code\n    ```\n</A>", [("item", 2), ("code", 4)]),
        (JEKYLL, "{% highlight c %}\ncode\n{% endhighlight %}\né `a.py`", [("code", 1), ("paragraph", 4)]),
        (MYST, "```{note}\né `a.py`\n```\n:::{math}\nx\n:::", [("paragraph", 2), ("code", 4)]),
    ],
    ids=name_of,
)
def test_prose(dialect, text, kinds):
    prose = dialect.prose.parse(text.encode())
    assert [(block.kind, block.line) for block in prose.blocks] == kinds
    (code,) = prose.code_spans
    assert text.encode()[code.start : code.end] == b"a.py"
    assert text.split("\n")[code.line - 1].startswith("a.py", code.column - 1)


def test_suffixes():
    assert [page_format(path) for path in ("a.MDX", ".cursor/rules/a.mdc", ".clinerules")] == [MDX, MARKDOWN, MARKDOWN]
