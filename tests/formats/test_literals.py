import random

import pytest

from ascribe_hooks.formats.literals.value import CALLS, LIST, MAP, SCALAR, TEXT, reader_for

COMPUTED = "?"


def plain(value):
    if value.kind == MAP:
        return {entry.key: plain(entry) for entry in value.entries() if entry.key != CALLS}
    if value.kind == LIST:
        return [*map(plain, value.items())]
    return value.text if value.kind in (TEXT, SCALAR) else COMPUTED


SCRIPTS = [
    ("export default {a: 'x', \"b\": [`y`, true], c: {d: 1},}", {"a": "x", "b": ["y", "true"], "c": {"d": "1"}}),
    ("const c: Config<A, B> = {a: 'é'} satisfies C\nmodule.exports = c", {"a": "é"}),
    ("export default defineConfig(({mode}) => ({a: 'x'}))", {"a": "x"}),
    ("export default async function make() {\n  const a = 'x'\n  return {a} as const\n}", {"a": "x"}),
    ("const more = ['b']; const o = {z: 'y'}; export default {...o, a: ['a', ...more]}", {"z": "y", "a": ["a", "b"]}),
    ("export default {a: `${x}/y`, b: 'x' + y, c: on ? 'x' : 'y', d() {}}", dict.fromkeys("abcd", COMPUTED)),
    ("let a = 'x'\nif (on) { a = 'y' }\nexport default {a}", {"a": COMPUTED}),
    ("const a = b, b = a\nexport default {a}", {"a": COMPUTED}),
    (
        "// a: 'no'\nexport default {/* } */ r: /['}]/, t: `${{a: '`'}.a}`, a: 'x\\u00e9'}",
        {"r": "?", "t": "?", "a": "xé"},
    ),
]


@pytest.mark.parametrize(("code", "expected"), SCRIPTS)
def test_javascript(code, expected):
    assert plain(reader_for("a.ts").parse(code.encode()).root.at("default").unwrapped()) == expected


FILES = [
    (
        "a.py",
        "a = ['é', \"x\"]\nb: str = f'{a}'\nc = 'x'\nif on:\n    c = 'y'\n",
        {"a": ["é", "x"], "b": "?", "c": "?"},
    ),
    (
        "a.yml",
        "x: &x {a: é}\ny:\n  <<: *x\n  b: 'x'\nz: !ENV A\n",
        {"x": {"a": "é"}, "y": {"a": "é", "b": "x"}, "z": "?"},
    ),
    ("a.toml", '# = "no"\n[a."b"]\n"c" = \'é\'\nd = """\n= "y"\n"""\n', {"a": {"b": {"c": "é", "d": '= "y"\n'}}}),
    ("a.json", '{\n  // a comment\n  "a": ["é", null]\n}\n', {"a": ["é", "null"]}),
    ("_redirects", "# no\n/a /é 302\n", {"redirects": [{"from": "/a", "to": "/é", "status": "302"}]}),
    ("a.rst", ".. _a:\n\n.. toctree::\n   :glob:\n\n   B <é>\n\nc\n", {"labels": ["a"], "toctree": ["é"]}),
]


@pytest.mark.parametrize(("name", "text", "expected"), FILES)
@pytest.mark.parametrize(("bom", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_values_and_their_spans(name, text, expected, bom, line_end):
    data = (bom + text.replace("\n", line_end)).encode()
    root = reader_for(name).parse(data).root
    assert plain(root) == expected
    spans = {value.text: data[value.start : value.end].decode() for value in root.walk() if value.has_span}
    assert any("é" in text for text in spans)
    assert list(spans) == list(spans.values())


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.js", "[" * 5000, "nested too deeply"),
        (
            "a.js",
            "const a0 = []\n" + "".join(f"const a{n + 1} = [a{n}, a{n}]\n" for n in range(25)) + "export default a25",
            "too many",
        ),
        ("a.js", "export default {\n  a: [}\n", "line 2"),
        ("a.py", "a = " + "[" * 5000, "not valid Python"),
        ("a.toml", "a = " + "[" * 5000, "nested too deeply"),
        ("a.yml", "#" * 2_000_000, "over the limit"),
    ],
    ids=range(6),
)
def test_the_cause_is_named(name, text, cause):
    assert cause in reader_for(name).parse(text.encode()).problem


def test_no_damaged_file_crashes_a_reader_or_gives_a_wrong_span():
    chance = random.Random(1)
    samples = [("a.js", code) for code, _ in SCRIPTS] + [(name, text) for name, text, _ in FILES]
    for name, text in samples * 60:
        start = chance.randrange(len(text))
        data = (text[:start] + chance.choice(text) + text[start + chance.randrange(8) :]).encode()
        for value in reader_for(name).parse(data).root.walk():
            assert not value.has_span or data[value.start : value.end].decode() == value.text
