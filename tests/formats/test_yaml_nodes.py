import pytest

from ascribe_hooks.formats.fields import read_fields
from ascribe_hooks.formats.page_settings import UNREAD, find_routes, read_page_settings
from ascribe_hooks.formats.rule_globs import read_globs
from ascribe_hooks.formats.yaml_nodes import YamlError, parse


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("text", ["no", "on", "2026-01-05", "1:30", "'42'", "1_000", "!!str 1", "a.md#b"]),
        ("number", ["42", "3.10", "0x1F", "-.inf", "1e3"]),
        ("boolean", ["true", "False"]),
        ("null", ["~", "null", ""]),
        ("list", ["[a]"]),
        ("map", ["{a: b}"]),
    ],
)
def test_types_are_those_of_yaml_1_2(kind, values):
    assert {parse(f"key: {value}").by_key()["key"].type for value in values} == {kind}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\na: 2", "repeated"),
        ("a: *b", "no anchor"),
        ("a: " + "[" * 100 + "]" * 100, "nested"),
        ("a: 1\n---\nb: 2", "more than one"),
        ("a: " + "x" * 300_000, "256 KiB"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9)), "aliases"),
    ],
    ids=lambda value: value[:12],
)
def test_refused(text, cause):
    with pytest.raises(YamlError, match=cause):
        parse(text)


def test_a_field_that_is_not_yaml_is_read_as_written():
    text = "---\nrole: Lead: east # note\nname: 'O''Quay'\nids: [a:1, \"b:2\"]\nmore:\n  - c:3\n---\n"
    fields = read_fields(text.encode())
    assert {key: field.value or field.items for key, field in fields.items()} == {
        "role": "Lead: east",
        "name": "O'Quay",
        "ids": [(4, "a:1"), (4, "b:2")],
        "more": [(6, "c:3")],
    }


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("---\naliases:\n  [\n    /é/,\n    /b/,\n  ]\n---\n", {"aliases": ["/é/", "/b/"]}),
        ("---\nSlug: >-\n  a\n'id': \"\\x62\"\nurl:\n---\n", {"slug": ["a"], "id": ["b"], "url": []}),
        ("---\ntitle: a: b\nslug: 'c'\n---\n", {"title": ["a: b"], "slug": ["c"]}),
        ("+++\naliases = [\n'/a',\n]\ndraft = true\n+++\n", {"aliases": ["/a"], "draft": ["true"]}),
        ("+++\nslug =\n+++\n", {"url": [UNREAD]}),
    ],
)
def test_page_settings(text, values):
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        assert read_page_settings(saved.encode()) == (True, values)


def test_routes_in_frontmatter():
    data = "---\nhero: {text: é, link: '/a'}\nnote: |\n  link: /no\nmore:\n  - link: /b # c\n---\n".encode()
    assert [(data[one.start : one.end], one.line) for one in find_routes(data)] == [(b"/a", 2), (b"/b", 6)]


@pytest.mark.parametrize(
    "value",
    [
        "*.{a,b}, !é/[id]",
        '"*.{a,b}", "!é/[id]"',
        "'*.{a,b},!é/[id]'",
        "[*.{a,b}, !é/[id]] # c",
        "\n  - *.{a,b}\n  - !é/[id]",
        '\n  [\n    "*.{a,b}",\n    "!é/[id]",\n  ]',
        ">-\n  *.{a,b},\n  !é/[id]",
    ],
)
def test_globs_in_yaml_or_not(value):
    globs = read_globs(f"---\nglobs: {value}\nother: c\n---\n".encode(), "globs")
    assert [(one.text, one.form) for one in globs] == [("*.{a,b}", ""), ("é/[id]", "negated")]
