"""A case on each side of each number that tells a split or a merged page. The old page has 100 word pairs."""

from ascribe_hooks.catalog import CATALOG
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.state import State
from ascribe_hooks.relink.whole_pages import Heir, WholePages
from ascribe_hooks.repo.cache import Cache
from ascribe_hooks.repo.facts import Facts
from ascribe_hooks.repo.snapshot import MemorySnapshot
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.text.similarity import shingles
from thresholds import either_side, span

OLD = span(0, 100)


def state(pages):
    files = {f"{name}.md": text.encode() for name, text in pages.items()}
    return State(MemorySnapshot(files), Facts(Cache(None)), CATALOG)


def heir(old=OLD, moved_to=None, **pages):
    return WholePages(Change(state({"old": old}), state(pages))).heir_of("old.md", moved_to)


def merged(text):
    """In a page with so much else that it is no move."""
    return f"{text}\n\n{span(0, 300, 'own')}"


def heading_with_the_opening(text):
    after = state({"a": text})
    pages = WholePages(Change(state({"old": OLD}), after))
    return pages.place_of(Heir("a.md", False, shingles(span(0, 24)), "Old title"), after.shared(PageOutlines)).heading


# Which page


@either_side(no=49, yes=50)
def test_enough_survives_to_have_an_heir(n, expected):
    assert bool(heir(a=merged(span(0, n)))) is expected


@either_side(no=4, yes=3)
def test_few_enough_pages_gained_the_text(n, expected):
    copies = {f"copy{at}": merged(span(10, 60)) for at in range(n - 1)}
    assert bool(heir(a=merged(span(0, 60)), **copies)) is expected


@either_side(no=9, yes=10)
def test_the_opening_outweighs_the_rest(n, expected):
    assert heir(a=merged(span(0, n)), b=merged(span(30, 100))).page == ("a.md" if expected else "b.md")


@either_side(no=8, yes=9)
def test_a_shorter_opening_outweighs_the_rest(n, expected):
    old = f"{span(0, 21)}\n## More\n{span(30, 100)}"
    assert heir(old, a=merged(span(0, n)), b=merged(span(30, 100))).page == ("a.md" if expected else "b.md")


# Whether it was split


@either_side(no=39, yes=40)
def test_a_second_page_took_a_part_of_a_long_page(n, expected):
    assert heir(span(0, 400), a=merged(span(0, 200)), b=merged(span(200, 200 + n))).is_split is expected


@either_side(no=5, yes=6)
def test_a_second_page_took_a_part_of_a_short_page(n, expected):
    assert heir(span(0, 40), a=merged(span(0, 30)), b=merged(span(30, 30 + n))).is_split is expected


@either_side(no=24, yes=25)
def test_a_page_that_moved_lost_enough_to_another(n, expected):
    assert heir(moved_to="a.md", a=span(0, 70), b=span(70, 70 + n)).is_split is expected


# What its opening is


def is_in_the_opening(pair, old):
    return pair in heir(old, moved_to="a.md", a=old).opening


@either_side(no=25, yes=24)
def test_a_word_is_early_enough(n, expected):
    assert is_in_the_opening(span(n - 1, n), OLD) is expected


@either_side(no=7, yes=6)
def test_it_goes_on_past_a_heading_after_a_few_words(n, expected):
    assert is_in_the_opening("more text", f"{span(1, n)}\n## More\nText.") is expected


@either_side(no=2, yes=3)
def test_it_goes_on_past_a_heading_after_several_others(n, expected):
    assert is_in_the_opening("more text", "# Title\n" * n + f"{span(0, 10)}\n## More\nText.") is expected


# Where its opening stands


@either_side(no=24, yes=25)
def test_the_first_section_is_below_the_top(n, expected):
    assert heading_with_the_opening(f"{span(1, n, 'own')}\n## One\n{OLD}") == (0 if expected else None)


def test_it_is_under_its_old_title_or_else_where_most_of_it_is():
    text = f"# Title\n{span(1, 30, 'own')}\n## One\n{span(0, 4)}\n## Two\n{span(5, 100)}"
    assert (heading_with_the_opening(text), heading_with_the_opening(text.replace("One", "Old title"))) == (2, 1)


@either_side(no=9, yes=10)
def test_a_section_has_enough_of_it(n, expected):
    assert heading_with_the_opening(f"# Title\n## Old title\n{span(0, n)}") == (1 if expected else None)
