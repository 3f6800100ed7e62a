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
    ("export default defineConfigWithTheme<T<U>>({a: 'x'})", {"a": "x"}),
    (
        "const c = {a: 'x', b: {d: 'y', e: 'z'}}; c.b.d = 'w'; export {c as default}",
        {"a": "x", "b": {"d": "?", "e": "z"}},
    ),
    ("const c = define({a: 'x', b: []}); c['b'].push(1); c.d ??= 1; export default c", {"a": "x", "b": "?", "d": "?"}),
    ("module.exports = {a: 'x', b: 'y'}; if (on) delete module.exports.a", {"a": "?", "b": "y"}),
    ("const a = {b: 'x'}, c = {b: 'y'}; Object.assign(a, z); amend(c); export default {a, c}", {"a": "?", "c": "?"}),
    ("const a = {b: 'x'}; a[key] = 1; export default {a, c: ['d', 1].filter(Boolean)}", {"a": "?", "c": ["d", "1"]}),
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


@pytest.mark.parametrize(
    ("use", "is_whole"),
    [("a", True), ("{label: a}", True), ("`${a}-faq`", False), ("b + '-faq'", False), ("[a].map(f)", False)],
)
def test_a_string_that_others_are_built_from_has_no_span(use, is_whole):
    root = reader_for("a.js").parse(f"const a = 'setup', b = a; export default [a, {use}]".encode()).root
    assert root.at("default").items()[0].has_span == is_whole


@pytest.mark.parametrize("line", ["from style import *", "exec(text)", "globals().update(more)"])
def test_python_that_may_set_any_name(line):
    root = reader_for("conf.py").parse(f"a = 'x'\nb = 'x'\n{line}\nc = 'y'\n".encode()).root
    assert [plain(root.at(name)) for name in "acd"] == ["?", "y", "?"]


def test_settings_may_be_larger_than_frontmatter():
    text = "nav:\n" + f"  - {'a' * 96}\n" * 3000
    assert len(reader_for("mkdocs.yml").parse(text.encode()).root.at("nav").items()) == 3000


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
    ("a.txt", "# old new\na.rst é.rst\n'b c' \"d e\"\n", {"a.rst": "é.rst", "b c": "d e"}),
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
        ("a.js", "export default " + "[" * 5000 + "]" * 5000, "the limit is 64 levels"),
        ("a.js", "x\n" + "/[" * 400_000, "can't be parsed"),
        ("a.js", f"const a = '{'x' * 400_000}'; export default [{'a,' * 100_000}]", "limit of 400,000"),
        ("a.yml", f"a: &a {'x' * 400_000}\nb: [{'*a,' * 100_000}]", "limit of 200,000"),
        (
            "a.js",
            "const a0 = []\n" + "".join(f"const a{n + 1} = [a{n}, a{n}]\n" for n in range(25)) + "export default a25",
            "limit of 400,000",
        ),
        ("a.js", "export default {\n  a: [}\n", "line 2"),
        ("a.py", "a = " + "[" * 5000, "not valid Python"),
        ("a.toml", "a = " + "[" * 5000, "nested too deeply"),
        ("a.yml", "#" * 2_000_000, "over the limit"),
    ],
    ids=range(9),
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
