"""Whether the change at hand broke a reference, and whether history explains it."""

import pytest

from sandbox import page, prose

GUIDE, REWORDED = page("Intro", "Setup"), page("Intro", "Install=Setup")
MOVED = {"guide.md": None, "manual.md": GUIDE}
LEFT, UNSEEN = "left", "unseen"


def fate(report):
    fates = [one["new"] for one in report["rewrites"]] + [LEFT for _ in report["left"]]
    assert len(fates) <= 1
    return fates[0] if fates else UNSEEN


@pytest.mark.parametrize(
    ("link", "change", "expected"),
    [
        ("guide.md#setup", MOVED, "manual.md#setup"),
        ("guide.md#setup", {"guide.md": REWORDED}, "guide.md#install"),
        ("guide.md#setup", {"guide.md": page("Intro")}, LEFT),
        ("guide.md", {"guide.md": None}, LEFT),
        ("guide.md#typo", MOVED, "manual.md#typo"),
        ("guide.md#typo", {"guide.md": REWORDED}, UNSEEN),
        ("typo.md", MOVED, UNSEEN),
        (None, MOVED | {"a.md": "[a](guide.md)"}, "manual.md"),
        (None, MOVED | {"a.md": "[a](typo.md)"}, UNSEEN),
        ("guide.md", MOVED | {"a.md": "[a](manual.md)"}, UNSEEN),
    ],
)
def test_this_change_broke_it(repo, link, change, expected):
    repo.commit({"guide.md": GUIDE, "a.md": f"[a]({link})" if link else ""})
    assert fate(repo.stage(change).relink("--staged")) == expected


@pytest.mark.parametrize(
    ("link", "commits", "uncommitted", "expected", "cause"),
    [
        ("guide.md#setup", [MOVED], {}, "manual.md#setup", 0),
        ("guide.md#setup", [{"x.md": ""}, MOVED, {"manual.md": REWORDED}], {}, "manual.md#install", 1),
        ("guide.md#setup", [{"guide.md": REWORDED}], {"guide.md": None, "m.md": REWORDED}, "m.md#install", 0),
        ("guide.md#setup", [{"x.md": ""}], MOVED, "manual.md#setup", None),
        ("guide.md#typo", [MOVED], {}, "manual.md#typo", 0),
        ("guide.md#typo", [{"x.md": ""}], MOVED, "manual.md#typo", None),
        ("guide.md#setup", [{"guide.md": page("Intro")}], {}, LEFT, 0),
        ("typo.md", [MOVED], {}, LEFT, None),
    ],
)
def test_history_explains_it(repo, link, commits, uncommitted, expected, cause):
    repo.commit({"guide.md": GUIDE, "a.md": f"[a]({link})"})
    ids = [repo.commit(files) for files in commits]
    repo.stage(uncommitted)
    report = repo.relink()
    (one,) = report["rewrites"] + report["left"]
    assert (fate(report), one["commit"]) == (expected, None if cause is None else ids[cause])


def test_a_change_never_repairs_what_was_broken_before_it(repo):
    repo.commit({"guide.md": GUIDE, "a.md": "[a](guide.md)"})
    base = repo.commit(MOVED)
    repo.commit({"a.md": "[a](guide.md)\n\nMore."})
    assert fate(repo.relink("--since", base)) == UNSEEN


@pytest.mark.parametrize("how", ["unstaged", "staged", "rewrite not staged"])
@pytest.mark.parametrize(("name", "text"), [("a.md", "[a]({}#setup)"), ("a.c", "// docs/{}#setup")])
@pytest.mark.parametrize("last", ["third.md", "guide.md"])
def test_a_second_rename_before_the_commit(repo, how, name, text, last):
    repo.commit({"docs/guide.md": GUIDE, f"docs/{name}": text.format("guide.md")})
    for old, new in (("guide.md", "second.md"), ("second.md", last)):
        repo.git("mv", f"docs/{old}", f"docs/{new}")
        if how == "staged" or (how == "rewrite not staged" and new == "guide.md"):
            repo.stage()
        repo.relink(*[] if how == "unstaged" else ["--staged"])
    assert repo.read(f"docs/{name}") == text.format(last)


def examples(*topics):
    return "".join(f"## {topic}\n\n{prose(topic)}\n\n### Example\n\n{prose(topic * 2)}\n\n" for topic in topics)


@pytest.mark.parametrize(("by_relink", "expected"), [(True, "#example-2"), (False, "#example-1")])
def test_a_second_insertion_follows_our_rewrite_and_not_the_authors(repo, by_relink, expected):
    repo.commit({"guide.md": examples("Gauge"), "a.md": "[a](guide.md#example)"})
    repo.write({"guide.md": examples("Logger", "Gauge")})
    if by_relink:
        repo.relink()
    else:
        repo.edit("a.md", "#example", "#example-1")
    repo.write({"guide.md": examples("Buoy", "Logger", "Gauge")}).relink()
    assert repo.read("a.md") == f"[a](guide.md{expected})"


@pytest.mark.parametrize("note", ["", "{", "[1]", '[["a"]]', "null"])
def test_a_damaged_note_of_our_rewrites_is_no_note(repo, note):
    repo.commit({"guide.md": GUIDE, "a.md": "[a](guide.md)"})
    assert fate(repo.write(MOVED | {".git/ascribe-hooks-rewrites.json": note}).relink()) == "manual.md"


def test_numbered_pages_that_shift(repo):
    repo.commit({"1.md": page("One"), "2.md": page("Two"), "a.md": "[a](1.md) [b](2.md) [c](2.md#two)"})
    repo.move("2.md", "3.md").move("1.md", "2.md").stage({"1.md": page("Preface")}).relink("--staged")
    assert repo.read("a.md") == "[a](2.md) [b](3.md) [c](3.md#two)"


def test_a_page_whose_number_another_has_taken(repo):
    repo.commit({"1.md": page("One"), "2.md": page("Two"), "a.md": "[a](1.md)"})
    repo.stage({"1.md": page("Two"), "2.md": None})
    assert fate(repo.relink("--staged")) == LEFT


def test_a_link_into_a_submodule_that_moved(repo):
    library = type(repo)(repo.path.parent / "library").init()
    library.commit({"docs/api.md": GUIDE})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.path.as_uri(), "lib")
    repo.commit({"a.md": "[a](lib/docs/api.md#setup)"})
    repo.git("mv", "lib", "external")
    assert fate(repo.relink("--staged")) == "external/docs/api.md#setup"


@pytest.mark.parametrize(
    ("guide", "is_stopped"),
    [
        (page("Intro", "Setup=Other"), False),
        (page("Intro=Setup", "Setup=Intro"), True),
        (page("Setup", "Intro"), False),
    ],
)
def test_the_hook_follows_texts_that_swap_their_headings(repo, guide, is_stopped):
    repo.commit({"guide.md": GUIDE, "a.md": "[a](guide.md#setup)"})
    assert repo.stage({"guide.md": guide}).run("hook", "ascribe-relink").code == is_stopped


def test_a_folder_that_moved_is_one_cause(repo):
    repo.commit(
        {"a/b/1.md": page("One"), "a/b/c/2.md": page("Two"), "x.md": "[a](a/b/1.md#one) [b](a/b/c/2.md) [c](a/b/c)"}
    )
    assert [one["reason"] for one in repo.move("a/b", "d").relink()["rewrites"]] == ["a/b moved to d"] * 3
