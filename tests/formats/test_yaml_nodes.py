import pytest

from ascribe_hooks.formats.fields import read_fields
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


def test_fields_are_read_line_by_line():
    text = "---\nrole: Lead: east # note\nname: 'O''Quay'\nids: [a:1, \"b:2\"]\nmore:\n  - c:3\n---\n"
    fields = read_fields(text.encode())
    assert {key: field.value or field.items for key, field in fields.items()} == {
        "role": "Lead: east",
        "name": "O'Quay",
        "ids": [(4, "a:1"), (4, "b:2")],
        "more": [(6, "c:3")],
    }
