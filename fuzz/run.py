"""Coverage-guided fuzzing of our own parsers: `python fuzz/run.py TARGET [libFuzzer's options]`."""

import json
import re
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ascribe_hooks", "markdown_it"]):
    from ascribe_hooks.formats import notebook
    from ascribe_hooks.formats.fields import read_fields
    from ascribe_hooks.formats.frontmatter import frontmatter_error
    from ascribe_hooks.formats.markdown import blocks, dialect_glance, dialect_readers, mdx, templates  # noqa: F401
    from ascribe_hooks.formats.markdown.dialect import Dialect
    from ascribe_hooks.formats.markdown.glance import glance
    from ascribe_hooks.formats.markdown.page import ANYTHING
    from ascribe_hooks.formats.markdown.prose import read_prose
    from ascribe_hooks.formats.markdown.rewriting import rewrite
    from ascribe_hooks.formats.markdown.scanner import scan
    from ascribe_hooks.formats.rst import readers as rst_readers
    from ascribe_hooks.layouts.ascribe.about import BadAbout, parse_about, spell_page
    from ascribe_hooks.layouts.ascribe.memo_text import as_yaml, read_memo
    from ascribe_hooks.layouts.ascribe.source_text import read_source
    from ascribe_hooks.layouts.memo_index.claims import read_claims, verdict
    from ascribe_hooks.model.references import Heading
    from ascribe_hooks.syntaxes.names import find_heading
    from ascribe_hooks.text import destinations

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
# Patterns are matched in C, where the fuzzer sees no coverage, so it is told their words.
WORDS = [
    *("about: ", "quote: ", "---\n", "phrase:", "term:", "%2F", "%C3%A9", "./", "&a ", "*a", "!!str ", ">-\n ", "\r\n"),
    *("@id: ", "@term\n", "@include: ", "@memo:\n", "@end\n", "@variant {a=b}:\n", "@note: ", "@tabs:\n", ".Title\n"),
    *(
        "[[",
        "]]",
        "](",
        "]: ",
        "#^",
        "\\|",
        "%%",
        "<a href=",
        "<!--",
        "-->",
        "```\n",
        "\n> ",
        "\n- ",
        "&amp;",
        "\ufeff",
    ),
    *("- [C1] ", "[CONFIRMED] ", "@L1 `", "@semantic L1-2", "sha256: ", "ascribe-hooks: ignore a", "\u2028", "\x85"),
    *("\u00a0", "\u3000"),
    *("{% link a %}", "{% raw %}", "{% endraw %}", "{% highlight %}", "{% endhighlight %}", "{% include ", "%}", "}}"),
    *("{{ site.baseurl }}/", "{{ '/a' | url }}", "{{< ref ", ">}}", "{{< code >}}", "{{< /code >}}", "{{#include "),
    *("<!--@include: ", "<<< ", '--8<-- "', "--8<--\n", "!!! a\n    ", "\n:   ", ":::", "<a markdown>", "</a>", "\n\t"),
    *("```{note}\n", "```{toctree}\n", "{include} ", "\n:name: ", "(a)=\n", "{doc}`", "{#a}", "{: ", "{/* ", "*/}"),
    *("import A from './", "export ", "<A to=", "<A src={", "require('./", "/>", " srcset=", "```mdx-code-block\n"),
    *(":doc:`", ":ref:`a <b>`", "`_", "_`", "``", "::\n\n  ", "\n.. _a:", "\n.. ", "\n.. [1] ", "|a|_", "\n:a: "),
    *(".. toctree::\n\n  ", ".. include:: ", ".. image:: ", "\n====\n", "\n+--+--+\n", "| ", "\n== ==\n", "\u6f6e"),
]


def about(data):
    """A path that parses is spelled so that it parses to the same."""
    text = data.decode(errors="replace")
    try:
        page = parse_about(text).page
    except BadAbout:
        return
    assert not page or parse_about(spell_page(page, text)).page == page


def directives(data):
    source = read_source(data, '{"tabs": {"groupable": true, "text": true, "title": true}}')
    assert all(section.line <= section.last_line for section in source.sections)
    for reference, _ in source.includes:
        assert data[reference.start : reference.end].decode() == reference.text


def frontmatter(data):
    """A new value, written into the span of `about`, is what is read back."""
    read_fields(data)
    frontmatter_error(data)
    if old := read_memo(data).about:
        new = data[: old.start] + as_yaml("new.md#id", old.quoting, in_flow=False).encode() + data[old.end :]
        reread = read_memo(new).about
        # Relink makes the same test, and leaves a memo that fails it. Only one with an alias may, or with
        # an anchor that runs into its value.
        assert (reread and reread.text == "new.md#id") or re.search(rb"\*|&[\w-]+[:?]", data)


def wikilinks(data):
    """Spans are exact, and a glance sees whatever the scanner does."""
    read_prose(data)
    page, mentions = scan(data), glance(data).mentions
    outline = [Heading(title.level, title.text, title.line, page.line_count, "") for title in page.titles]
    for reference in page.references:
        assert data[reference.start : reference.end].decode() == reference.text
        find_heading(outline, reference.text)
        name = destinations.split(reference.text).path if reference.kind == "link" else reference.text
        assert mentions == ANYTHING or destinations.fold(name) in mentions


def dialects(data):
    """The same in any dialect, which the first two bytes choose. No line is added or lost."""
    choice, data = int.from_bytes(data[:2]), data[2:]
    features = Dialect._make(bool(choice >> bit & 1) for bit in range(len(Dialect._fields))).name
    page, mentions = dialect_readers.scan(data, features), dialect_glance.glance(data, features).mentions
    for reference in (*page.references, *dialect_readers.read_prose(data, features).code_spans):
        assert data[reference.start : reference.end].decode() == reference.text
    for reference in page.references:
        assert mentions == ANYTHING or destinations.fold(destinations.split(reference.text).path) in mentions
    assert {include.start for include in page.includes} <= {reference.start for reference in page.references}
    if not page.unreadable:
        assert rewrite(data, Dialect.named(features)).finished().data.count(b"\n") == data.count(b"\n")


def rst(data):
    """Spans are exact, and what a page's facts point at is there."""
    page = rst_readers.scan(data)
    for reference in (*page.references, *rst_readers.read_prose(data).code_spans):
        assert data[reference.start : reference.end].decode() == reference.text
    assert {include.start for include in page.includes} <= {reference.start for reference in page.references}
    assert all(label.heading is None or label.heading < len(page.titles) for label in page.labels)


def notebooks(data):
    """A reference's span is its text in JSON. The input is tried as a cell, and as the file."""
    cell = {"cell_type": "markdown", "source": data.decode(errors="replace").splitlines(keepends=True)}
    for saved in (json.dumps({"cells": [cell]}, indent=1).encode(), data):
        for reference in (*notebook.scan(saved).references, *notebook.read_prose(saved).code_spans):
            assert "".join(json.loads(b'["%s"]' % saved[reference.start : reference.end])) == reference.text


def claims(data):
    for claim in read_claims(data).claims:
        assert verdict(claim, ["a line"]) in ("confirmed", "drifted", "refuted")


TARGETS = {
    target.__name__: target for target in (about, directives, frontmatter, wikilinks, dialects, rst, notebooks, claims)
}

if __name__ == "__main__":
    if sys.argv[1:2] not in ([name] for name in TARGETS):
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    scratch = Path(tempfile.mkdtemp(prefix="ascribe-hooks-fuzz-"))
    (scratch / "corpus").mkdir()
    for number, file in enumerate(FIXTURES.rglob("*.md")):
        (scratch / "corpus" / str(number)).write_bytes(file.read_bytes())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    (scratch / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    options = [f"-dict={scratch}/words", f"-artifact_prefix={scratch}/", "-max_len=1000", "-timeout=5"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[2:], str(scratch / "corpus")], TARGETS[sys.argv[1]])
    atheris.Fuzz()
