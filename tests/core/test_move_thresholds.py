"""A case on each side of each number in the file matcher."""

from ascribe_hooks.core.likeness import Likeness, Text
from ascribe_hooks.core.moves import Moves
from ascribe_hooks.repo.snapshot import MemorySnapshot
from thresholds import either_side, keeping, span

OLD = span(0, 100)
LICENCE = span(0, 100, "clause") + "\n"


def snapshot(files):
    return MemorySnapshot({path: text.encode() for path, text in files.items()})


def moves(removed, added, staying=None, **options):
    before, after = (snapshot(files | (staying or {})) for files in (removed, added))
    return Moves(before, after, removed, added, **options)


def is_followed(old, new, staying=None):
    return moves({"a.md": old}, {"b.md": new}, staying).files == {"a.md": "b.md"}


# What is enough


@either_side(no=49, yes=50)
def test_text_alone_is_enough(n, expected):
    assert is_followed(OLD, keeping(n, 100)) is expected


@either_side(no=19, yes=20)
def test_text_is_enough_with_the_same_name(n, expected):
    assert bool(moves({"a/page.md": OLD}, {"b/page.md": keeping(n, 100)}).files) is expected


@either_side(no=19, yes=20)
def test_text_is_enough_with_the_same_title(n, expected):
    assert is_followed(f"# Tides\n{OLD}", f"# Tides\n{keeping(n, 100)}") is expected


@either_side(no=79, yes=80)
def test_a_page_that_grew_kept_enough(n, expected):
    assert is_followed(OLD, keeping(n, 1000)) is expected


@either_side(no=19, yes=20)
def test_a_page_that_grew_was_long_enough(n, expected):
    assert is_followed(span(0, n), span(0, 1000)) is expected


@either_side(no=602, yes=598)
def test_the_best_beats_its_rival(n, expected):
    added = {"best.md": keeping(700, 1000), "rival.md": keeping(n, 1000, "other")}
    assert moves({"a.md": span(0, 1000)}, added).files == ({"a.md": "best.md"} if expected else {})


@either_side(no=50, yes=49)
def test_an_edited_page_is_another_page(n, expected):
    before, after = snapshot({"1.md": OLD}), snapshot({"1.md": keeping(n, 100)})
    assert bool(Likeness(before, after, ["1.md"], ["1.md"]).replaced()) is expected


@either_side(no=50, yes=51)
def test_a_folder_goes_with_most_of_its_files(n, expected):
    removed = {f"a/{at}.md": f"Page {at}" for at in range(100)}
    added = {f"{'b' if at < n else f'c{at}'}/{at}.md": f"Page {at}" for at in range(100)}
    assert moves(removed, added).folder("a") == ("b" if expected else None)


# Text that other files have too


@either_side(no=100, yes=99)
def test_what_another_file_shares_is_little_enough_to_be_chance(n, expected):
    old = f"{span(0, n)}\n{span(n + 1, 1000)}"
    assert is_followed(old, keeping(500, 1000), {"other.md": span(0, n)}) is expected


@either_side(no=4, yes=5)
def test_a_filled_in_template_has_enough_of_its_own(n, expected):
    old = LICENCE + span(1, n)
    assert is_followed(old, f"{old} more", {"other.md": LICENCE}) is expected


@either_side(no=79, yes=80)
def test_a_namesake_is_another_edition(n, expected):
    one, other = (
        Text(path, f"# Tides\n{text}".encode()) for path, text in [("1/a.md", OLD), ("2/a.md", keeping(n, 100))]
    )
    assert one.is_edition_of(other) is expected


@either_side(no=6, yes=5)
def test_text_is_discounted_though_its_lines_come_from_several_files(n, expected):
    others = {f"part{at}.md": span(0, 50, f"part{at}x") + "\n" for at in range(n)}
    shared = "".join(others.values())
    assert is_followed(shared + span(0, 10), shared + span(0, 10, "new"), others) is not expected


# Bounds on the work


@either_side(no=1999, yes=1998)
def test_a_licence_is_seen_behind_other_files(n, expected):
    others = {f"filler{at}.md": "Text." for at in range(n)} | {"z.md": LICENCE}
    assert is_followed(LICENCE + span(0, 10), LICENCE + span(0, 10, "new"), others) is not expected


@either_side(no=21, yes=20)
def test_a_text_is_rare_enough_to_find_its_copies(n, expected):
    added = {f"copy{at}.md": f"{OLD} more" for at in range(n)}
    assert len(moves({"a.md": OLD}, added).candidates["a.md"]) == (n if expected else 0)


@either_side(no=1_000_000, yes=999_000)
def test_a_text_is_early_enough_in_its_file_to_be_read(n, expected):
    assert is_followed("." * n + OLD, f"{OLD} more") is expected


@either_side(no=3994, yes=3992)
def test_a_title_is_early_enough_in_its_page_to_be_read(n, expected):
    assert (Text("a.md", f"{'.' * (n - 1)}\n# Tides\n".encode()).title == "Tides") is expected


@either_side(no=101, yes=100)
def test_vendored_files_are_few_enough_to_compare(n, expected):
    removed = {f"old{at}.go": span(0, 10, f"file{at}x") for at in range(n)}
    added = {path.replace("old", "new"): f"{text} more" for path, text in removed.items()}
    assert len(moves(removed, added, is_vendored=lambda path: True).files) == (n if expected else 0)
