"""Texts of an exact likeness, for cases on either side of a threshold."""

import pytest


def either_side(*, no, yes):
    """Run a test with the value `n` that just fails to make its name true, and the one that just does."""
    return pytest.mark.parametrize(("n", "expected"), [(no, False), (yes, True)])


def span(first, last, topic="old"):
    """The words from `first` to `last` of a text that repeats none, which makes `last - first` word pairs."""
    return " ".join(f"{topic}{number}" for number in range(first, last + 1))


def keeping(kept, of, topic="new"):
    """As long as `span(0, of)`, with its first `kept` word pairs and no other."""
    return f"{span(0, kept)} {span(kept + 1, of, topic)}".strip()
