import pytest

from ascribe_hooks.formats.markdown.scanner import scan
from ascribe_hooks.relink.section_tree import sections_of
from ascribe_hooks.relink.sections import match_sections
from ascribe_hooks.sites.outlines import Anchors
from sandbox import page, prose

FIRST, SECOND = prose("first half"), prose("second half")


def sections(pages):
    return [
        section
        for name, text in ({"p": pages} if isinstance(pages, str) else pages).items()
        for section in sections_of(name, Anchors(name, scan(text.encode()), "github").outline, text.split("\n"))
    ]


def changes(old, new, moved=None):
    """What became of each section that doesn't keep its page and id."""

    def name(section):
        return section and f"{section.page}#{section.heading.id}".removeprefix("p#")

    olds = sections(old)
    successors = match_sections(olds, sections(new), moved or {}).successors
    return {name(one): name(successors.get(one)) for one in olds if name(one) != name(successors.get(one))}


FOLLOWED = {
    "reworded": (page("A", "Setup", "B"), page("A", "Install=Setup", "B"), {"setup": "install"}),
    "reworded and edited": (
        f"## Setup\n{FIRST}\n{SECOND}\n" + page("B"),
        f"## Install\n{FIRST}\n{prose('new')}\n" + page("B"),
        {"setup": "install"},
    ),
    "reworded and reordered": (page("Setup", "A", "B"), page("A", "B", "Install=Setup"), {"setup": "install"}),
    "every heading reworded": (page("A", "B"), page("One=A", "Two=B"), {"a": "one", "b": "two"}),
    "known by its subsections": (
        "## Setup\n" + page("### A", "### B"),
        "## Install\n" + page("### A", "### B"),
        {"setup": "install"},
    ),
    "titles swapped": (page("A", "B"), page("B=A", "A=B"), {"a": "b", "b": "a"}),
    "a namesake above": (page("Example"), page("Example=new", "Example"), {"example": "example-1"}),
    "a namesake removed": (page("Example=x", "Example"), page("Example"), {"example": None, "example-1": "example"}),
    "its title reused": (page("Setup"), page("Setup=new", "Old setup=Setup"), {"setup": "old-setup"}),
    "moved to another page": (
        {"p": page("A", "Setup"), "q": page("B")},
        {"p": page("A"), "q": page("B", "Install=Setup")},
        {"setup": "q#install"},
    ),
    "rewritten under its own title": (page("A", "Setup"), page("A", "Setup=new"), {}),
    "another level": (page("A", "Setup"), page("A", "### Setup=Setup"), {}),
}
LEFT = {
    "deleted": (page("A", "Setup", "B"), page("A", "B")),
    "replaced by another topic": (page("A", "Setup", "B"), page("A", "Licence", "B")),
    "replaced under a similar title": (page("A", "Setup", "B"), page("A", "Setup costs", "B")),
    "merged into a section that was there": (page("A", "Setup"), page("A") + prose("Setup")),
    "copied twice": ({"p": page("Setup")}, {"q": page("One=Setup"), "r": page("Two=Setup")}),
    "split in two": (f"## Setup\n{FIRST}\n{SECOND}\n", f"## One\n{FIRST}\n## Two\n{SECOND}\n"),
    "too little text to tell": ({"p": "## Setup\nTo do.\n"}, {"q": "## Licence\nTo do.\n"}),
}


@pytest.mark.parametrize(("old", "new", "expected"), FOLLOWED.values(), ids=FOLLOWED)
def test_followed(old, new, expected):
    assert changes(old, new) == expected


@pytest.mark.parametrize(("old", "new"), LEFT.values(), ids=LEFT)
def test_near_misses_have_no_successor(old, new):
    assert changes(old, new) == {"setup": None}


def test_sections_go_with_their_page():
    assert changes(page("A", "B"), {"q": page("A=new", "Two=B")}, {"p": "q"}) == {"a": "q#a", "b": "q#two"}


def test_rivals_are_the_candidates():
    old, new = sections(page("Setup")), sections({"q": page("One=Setup"), "r": page("Two=Setup")})
    assert match_sections(old, new, {}).candidates == {old[0]: new}
