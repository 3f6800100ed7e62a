"""Inputs on which fuzz/run.py has failed."""

import pytest

from ascribe_hooks.layouts.ascribe.memo_text import read_memo


@pytest.mark.parametrize(
    ("value", "span"),
    [
        ("&a:b\n c", ":b\n c"),
        ("&a # why\n  b.md", "b.md"),
    ],
)
def test_the_span_of_about(value, span):
    data = f"---\nabout: {value}\n---\n".encode()
    about = read_memo(data).about
    assert data[about.start : about.end].decode() == span
