import pytest

from ascribe_hooks.formats.suppressions import in_any_text

COMMENTS = [
    *("# {}", "## {}", "// {}", "/// {}", "/* {} */", "/** {} */", " * {}", "-- {}", "; {}", ";; {}", "<!-- {} -->"),
    *("<!--{}-->", "{{# {} #}}", "{{#- {} -#}}", "{{/* {} */}}", ".. {}", "% {}", "(* {} *)"),
]


@pytest.mark.parametrize("comment", COMMENTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_comment_syntax(comment, line_end):
    def read(text, words):
        return in_any_text(text.format(comment.format(words)).replace("\n", line_end).encode())

    assert read("one\ntwo {}\nthree\n", "ascribe-hooks: ignore a-b, c") == [("a-b", 2), ("c", 2)]
    assert read("one\n  {}\n\nfour\n", "ascribe-hooks: ignore a") == [("a", 2), ("a", 4)]
    assert read("\ufeff{}\ntwo", "ascribe-hooks: ignore a") == [("a", 1), ("a", 2)]
    assert read("one\n{}", "ascribe-hooks: ignore-file a") == [("a", 0)]


@pytest.mark.parametrize(
    "text", ["Write ascribe-hooks: ignore a", 'x = "# ascribe-hooks: ignore a"', "# ascribe-hooks: ignore", "# a"]
)
def test_not_comments(text):
    assert in_any_text(text.encode()) == []


def test_text_that_is_not_utf_8():
    assert in_any_text(b"caf\xe9(); // ascribe-hooks: ignore a\n") == [("a", 1)]
