"""Hostile input, of a size at which a reader that isn't linear would never finish."""

import pytest

from ascribe_hooks.formats.agent_text import read_names
from ascribe_hooks.formats.canvas import read_canvas
from ascribe_hooks.formats.drawn_trees import read_trees
from ascribe_hooks.formats.foam import read_labels
from ascribe_hooks.formats.identifiers import has_as_its_own
from ascribe_hooks.formats.manifests import read_manifest
from ascribe_hooks.formats.rule_globs import read_globs
from ascribe_hooks.formats.shell_commands import read_scripts
from ascribe_hooks.formats.skills import read_skill
from ascribe_hooks.text.globs import matcher

SIZE = 240_000  # under the limit for frontmatter


def flood(piece):
    return piece * (SIZE // len(piece))


@pytest.mark.parametrize("piece", [b"@", b"_@", b"\xc2\xbf@", b"@a\\", b"<!--", b"`mem:", b"[", b"\n[ ", b"[a|"])
def test_a_page(piece):
    data = b"@a.md `mem:b`\n\n[c]: c.md\n\n" + flood(piece) * 4
    assert [found.text for found in (*read_names(data)[:2], read_labels(data)[0])] == ["a.md", "b", "c"]


@pytest.mark.parametrize("piece", [b"{", b"{a", b"'a,", b'"', b" ", b"a #", b", ", b"\n", b"\n -", b"]"])
def test_frontmatter(piece):
    data = b"---\npaths: a/**," + flood(piece) + b"\n---\n"
    assert read_globs(data, "paths")[0].text == "a/**"
    assert read_skill(data).has_frontmatter


@pytest.mark.parametrize("piece", [b"[[", b"[[a|", b"`", b"``` ", b'\\"', b"[[\\u00e9"])
def test_a_card(piece):
    assert [found.text for found in read_canvas(b'{"text": "[[a]] %s"}' % (flood(piece) * 4))] == ["a"]


@pytest.mark.parametrize(
    "data",
    [flood(b"["), flood(b'"\\'), b'{"file": "a.md"', b'{"file": "\xff"}', b'{"file": "\\ud83d"}', b'{"file": 1}', b""],
    ids=range(7),
)
def test_a_broken_canvas_names_nothing(data):
    assert read_canvas(data) == []


@pytest.mark.parametrize(
    "glob", ["*a" * 400 + "b", "**/" * 300 + "b", "{a,b}" * 150, "{" * 999, "[" * 999, flood("*")], ids=range(6)
)
def test_a_glob(glob):
    assert not matcher(glob)("/".join(["a" * 200] * 20))


@pytest.mark.parametrize(
    ("glob", "matching", "other"),
    [
        ("*.py", "a.py", "src/a.py"),
        ("src/*", "src/a.py", "src/x/a.py"),
        ("src/**/*.{ts,{c,m}js}", "src/a.mjs", "src/a.js"),
        ("./src/auth/", "src/auth/x/a.py", "src/author/a.py"),
        ("**/test?/**", "a/tests/b/c", "a/test/b"),
        ("app/(shop)/[ab].ts", "app/(shop)/a.ts", "app/(shop)/A.ts"),
    ],
)
def test_what_a_glob_matches(glob, matching, other):
    assert (matcher(glob)(matching), matcher(glob)(other)) == (True, False)


@pytest.mark.parametrize("piece", [b" ", b"\n", b"(", b'"\\', b"'\\", b"import {\n", b"cd a;", b"|"])
def test_code(piece):
    rest = flood(piece) + b"\tend"
    assert read_trees(b"```\n|-- a/\n" + rest)[0][0].text == "a/"
    assert read_scripts(b"```\nmake a\n" + rest)[0].text == "a"
    assert all("a" in read_manifest(b"a:\n" + rest, tool).bodies for tool in ("make", "just"))
    assert has_as_its_own("def a_b():\n" + rest.decode(), "a_b", must_define=True)
