import pytest

from sandbox import memo, project


@pytest.fixture
def manual(repo):
    return repo.copy_fixture("ascribe").write(
        {
            ".gitignore": ".ascribe/",
            ".ascribe/memos/mine.md": memo("install.md#set-up-the-gauge", "not there", "Ask about radar.\nLater."),
            "memos/lost.md": memo("install.md#gone"),
        }
    )


@pytest.mark.parametrize("name", ["docs/install.md", "install.md"])
def test_outline(manual, name):
    lines = [" ".join(line.split()) for line in manual.run("outline", name).out.splitlines()]
    assert lines[3:7] == [
        "11 Set up the gauge #set-up-the-gauge",
        "memo memos/calibrate-first.md: Calibration comes first because the logger stores heights, not raw counts.",
        "memo .ascribe/memos/mine.md (personal, outdated): Ask about radar.",
        "16 Start the logger #start-the-logger",
    ]
    assert not any("lost.md" in line for line in lines)


def referrers(repo, target):
    return [one["path"] for one in repo.run("refs", target, "--format", "json").json["references"]]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (
            "install.md#set-up-the-gauge",
            [".ascribe/memos/mine.md", "docs/troubleshooting.md", "memos/calibrate-first.md"],
        ),
        ("docs/install.md#gone", ["memos/lost.md"]),
        ("docs/_support.md", ["docs/install.md"]),
        ("phrase:{product}", ["memos/product-name.md"]),
        ("term:datum", ["docs/install.md", "docs/troubleshooting.md", "memos/datum.md"]),
        ("docs/troubleshooting.md", []),
    ],
)
def test_refs(manual, target, expected):
    assert referrers(manual, target) == expected


def test_refs_to_a_term_that_is_gone(manual):
    assert referrers(manual.edit("docs/glossary.md", "## Datum", "## Other"), "term:datum")[-1] == "memos/datum.md"


@pytest.mark.parametrize(
    ("fixture", "target", "expected"),
    [
        ("markdown", "docs/setup.md#calibrate-the-gauge", ["README.md"]),
        ("wiki", "stations/North pier.md#known-faults", ["topics/Spring tides.md"]),
        ("mem", "src", ["MEM/architecture/system-overview.md"]),
        ("hermes", "patterns/mornings.md", ["index.md"]),
        ("slate", "memory/tidewatch/deploy.md", ["memory/tidewatch.md"]),
        ("memo-index", "lib/heights.py", [".memo/lib__heights.py.memo.md"]),
    ],
)
def test_refs_in_every_layout(repo, fixture, target, expected):
    assert referrers(repo.copy_fixture(fixture), target) == expected


def test_the_outline_of_no_page(repo):
    assert repo.run("outline", "gone.md") == (2, "", "ascribe-hooks: gone.md: there is no such page\n")


@pytest.mark.parametrize(
    ("target", "said"),
    [
        ("docs/guide.md#usage", "Nothing refers to docs/guide.md#usage."),
        ("docs/guide.md#usages", "docs/guide.md has no heading or anchor `#usages`; did you mean `#usage`?"),
        ("guide.md#usages", "docs/guide.md has no `usages`."),
        ("docs/gone.md", "There is no docs/gone.md."),
    ],
)
def test_refs_says_when_its_target_does_not_exist(repo, target, said):
    repo.commit(project())
    assert repo.run("refs", target).out == f"{said}\n"
