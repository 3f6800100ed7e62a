"""A case on each side of each number in the section matcher. The old text has 1,000 word pairs."""

import pytest

from ascribe_hooks.formats.markdown.scanner import scan
from ascribe_hooks.relink.section_tree import sections_of, text_evidence, title_likeness
from ascribe_hooks.relink.sections import match_sections, plainly_kept
from ascribe_hooks.sites.outlines import Anchors
from thresholds import either_side, keeping, span


def title(alike):
    """Its first `alike` letters of 100 are those of the old title."""
    return "a" * alike + "z" * (100 - alike)


def section(heading, body=""):
    return f"## {heading}\n{body}\n"


def edited(kept, heading="Other"):
    return section(heading, keeping(kept, 1000))


def sections(**pages):
    return [
        one
        for name, text in pages.items()
        for one in sections_of(name, Anchors(name, scan(text.encode()), "github").outline, text.split("\n"))
    ]


TITLE, TEXT = title(100), span(0, 1000)
OLD = section(TITLE, TEXT)
A, B, C = (section(name, span(0, 20, name)) for name in ("One", "Two", "Six"))


def goes_to(old=OLD, **pages):
    """The page that the section with the old title, in the page `p`, is followed to."""
    olds = sections(p=old)
    (ours,) = (one for one in olds if one.heading.title == TITLE)
    successor = match_sections(olds, sections(**pages), {}).successors.get(ours)
    return successor and successor.page


def candidates(old=OLD, **pages):
    (ours,) = olds = sections(p=old)
    return match_sections(olds, sections(**pages), {}).candidates.get(ours, [])


# What is enough


@either_side(no=748, yes=751)
def test_text_alone_is_enough(n, expected):
    assert (goes_to(q=edited(n)) == "q") is expected


@either_side(no=332, yes=335)
def test_text_is_enough_under_the_same_title(n, expected):
    assert (goes_to(q=edited(n, TITLE)) == "q") is expected


@either_side(no=490, yes=493)
def test_text_is_enough_on_the_same_page_and_level(n, expected):
    assert (goes_to(A + OLD + B, p=B + edited(n) + A) == "p") is expected


@either_side(no=390, yes=393)
@pytest.mark.parametrize(("above", "below"), [(A, C + B), (A + C, B)], ids=["above", "below"])
def test_text_is_enough_beside_one_old_neighbour(above, below, n, expected):
    assert (goes_to(A + OLD + B, p=above + edited(n) + below) == "p") is expected


@either_side(no=290, yes=293)
def test_text_is_enough_between_both_old_neighbours(n, expected):
    assert (goes_to(A + OLD + B, p=A + edited(n) + B) == "p") is expected


@either_side(no=98, yes=101)
def test_a_trace_of_text_is_enough_in_place_under_a_similar_title(n, expected):
    assert (goes_to(p=edited(n, title(85))) == "p") is expected


@either_side(no=93, yes=94)
def test_nearly_the_same_title_in_place_needs_no_text(n, expected):
    assert (goes_to(p=edited(0, title(n))) == "p") is expected


# Rivals and splits


@either_side(no=918, yes=915)
def test_the_whole_text_beats_an_edited_copy(n, expected):
    assert (goes_to(q=edited(1000), r=edited(n)) == "q") is expected


@either_side(no=666, yes=668)
def test_the_larger_part_of_a_split_is_the_successor(n, expected):
    assert (goes_to(q=section("One", span(0, n)), r=section("Two", span(n, 1000))) == "q") is expected


@either_side(no=200, yes=199)
def test_a_shortened_section_is_followed_though_a_piece_went_elsewhere(n, expected):
    assert (goes_to(p=section("One", span(0, 300)), q=section("Two", span(300, 300 + n))) == "p") is expected


@either_side(no=54, yes=55)
def test_a_better_title_decides_a_split(n, expected):
    assert (goes_to(q=section(title(n), span(0, 650)), r=section("Two", span(650, 1000))) == "q") is expected


# Sections that keep their title


@either_side(no=250, yes=251)
def test_a_section_with_its_title_and_some_text_is_plainly_kept(n, expected):
    assert bool(plainly_kept(sections(p=OLD), sections(p=edited(n, TITLE)), {})) is expected


@either_side(no=699, yes=700)
def test_a_section_follows_most_of_its_text_away_from_a_namesake(n, expected):
    assert goes_to(p=edited(0, TITLE), q=edited(n, TITLE)) == ("q" if expected else "p")


@either_side(no=11, yes=12)
def test_a_text_is_long_enough_to_lead_away_from_a_namesake(n, expected):
    short = section(TITLE, span(0, n))
    assert goes_to(short, p=section(TITLE, "Something else."), q=short) == ("q" if expected else "p")


@either_side(no=802, yes=798)
def test_among_namesakes_the_same_text_beats_the_same_parent(n, expected):
    old, new = sections(p=f"# One\n{OLD}"), sections(p=f"# One\n{edited(n, TITLE)}# Two\n{OLD}")
    assert (plainly_kept(old, new, {}).get(old[-1]) is new[-1]) is expected


# Candidates


@either_side(no=415, yes=418)
def test_a_candidate_is_worth_naming(n, expected):
    assert bool(candidates(q=edited(n))) is expected


def is_plausible(new):
    olds, news = sections(p=OLD), sections(p=new)
    return match_sections(olds, news, {}).is_plausible(*olds, *news)


@either_side(no=248, yes=251)
def test_a_candidate_is_plausible_by_its_text(n, expected):
    assert is_plausible(edited(n)) is expected


@either_side(no=67, yes=68)
def test_a_candidate_is_plausible_by_its_title(n, expected):
    assert is_plausible(edited(0, title(n))) is expected


# Evidence


@either_side(no=34, yes=36)
def test_titles_are_more_alike_than_by_chance(n, expected):
    assert (title_likeness(*sections(p=OLD, q=section(title(n)))) > 0) is expected


@either_side(no=3, yes=4)
def test_words_are_long_enough_to_count_in_another_order(n, expected):
    words = [letter * n for letter in "bcdefgh"]
    old, new = sections(p=section("One", " ".join(words)), q=section("Two", " ".join(reversed(words))))
    assert (text_evidence(old, new) > 0) is expected


@either_side(no=11, yes=12)
def test_a_text_is_long_enough_to_count_in_full_inside_a_longer_one(n, expected):
    """What survived is one of three equal parts of the evidence, and the other two are next to nothing here."""
    assert (text_evidence(*sections(p=section(TITLE, span(0, n)), q=OLD)) > 1 / 3) is expected


@pytest.mark.parametrize(("pairs", "evidence"), [(1, 0.5), (5, 0.9), (6, 1), (7, 1)])
def test_a_very_short_text_counts_for_less(pairs, evidence):
    short = section(TITLE, span(0, pairs))
    assert text_evidence(*sections(p=short, q=short)) == pytest.approx(evidence)


# Bounds on the work

SHORT = span(0, 12)


@either_side(no=31, yes=30)
def test_every_copy_is_a_candidate(n, expected):
    assert (len(candidates(section(TITLE, SHORT), q=section("Copy", SHORT) * n)) == n) is expected


@either_side(no=301, yes=300)
def test_a_text_is_rare_enough_to_find_its_copies(n, expected):
    assert bool(candidates(section(TITLE, SHORT), q=section("Copy", SHORT) * n)) is expected


@either_side(no=(91, 99), yes=(90, 100))
def test_namesakes_are_few_enough_to_pair_by_text(n, expected):
    old, new = (sections(p="".join(section(TITLE, f"item {at}") for at in range(count))) for count in n)
    assert bool(plainly_kept(old, new, {})) is expected


def is_found_by_title(position, among):
    new = [section("Other", "Unrelated text.")] * among
    new[position] = section(title(90), "New text.")
    return bool(candidates(p="".join(new)))


@either_side(no=91, yes=90)
def test_a_page_is_short_enough_to_search_to_its_end(n, expected):
    assert is_found_by_title(-1, among=n) is expected


@either_side(no=30, yes=29)
def test_in_a_long_page_a_section_is_near_enough(n, expected):
    assert is_found_by_title(n, among=100) is expected
