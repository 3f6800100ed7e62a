import pytest

from ascribe_hooks.text.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["One.", "Two!", "`three` ends it"],
        ['He said "no."', "(Then he left.)"],
        ["Ask Dr. A. Reyes about v2.1, e.g. Monday."],
        ["Known.^[source: a call]", "Next."],
        ["一。", "二。"],
        [],
    ],
)
def test_sentences(expected):
    text = " " + "\n".join(expected)
    assert list(sentences(text)) == [(text.index(sentence), sentence) for sentence in expected]
