import pytest

from ascribe_hooks.layouts.memo_index.claims import Claim, verdict

MEMO, SOURCE, INDEX = ".memo/lib__heights.py.memo.md", "lib/heights.py", ".memo/INDEX.md"
LONG = "a snippet that is long enough to stand alone"


@pytest.fixture
def index(repo):
    repo.copy_fixture("memo-index").commit()
    return repo


@pytest.mark.parametrize(
    ("snippet", "lines", "cited", "expected"),
    [
        ("x = `1`", [100], 100, "confirmed"),
        ("x  =  1", [103], 100, "drifted"),
        ("x = 1", [104], 100, "refuted"),
        (LONG, [160], 100, "drifted"),
        (LONG, [161], 100, "refuted"),
        (LONG, [90, 110], 100, "refuted"),
        ("x = 1", [200], 201, "refuted"),
    ],
)
def test_anchors(snippet, lines, cited, expected):
    source = [f"x = 1; {LONG}" if number in lines else "" for number in range(1, 201)]
    assert verdict(Claim("C1", 1, "CONFIRMED", "", cited, cited, snippet), source) == expected


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (MEMO, "source: lib/heights.py", "file: lib/heights.py", f"{MEMO}:1 claims-invalid"),
        (MEMO, "source: lib/heights.py", "source: lib\\heights.py\nmodel: a: b", None),
        (MEMO, "sha256: ", "sha256: x", f"{MEMO}:3 claims-invalid"),
        (MEMO, "[C2]", "[C1]", f"{MEMO}:8 claims-invalid"),
        (MEMO, "[NEEDS_AGENT]", "[MAYBE]", f"{MEMO}:9 claims-invalid"),
        (MEMO, " @semantic L4-6", "", f"{MEMO}:9 claims-invalid"),
        (MEMO, "negative @semantic L4-6", "`< 0`, see [x](gone.md) @semantic L4-6  <!-- a note -->", None),
        (MEMO, "`DATUM_METRES = 2.74`", "`DATUM_METRES = 3`", f"{MEMO}:7 claim-unfounded"),
        (MEMO, "[CONFIRMED] the datum is fixed in the code @L1", "[REFUTED] it is fixed @L6", None),
        (SOURCE, "2.74", "3", f"{MEMO}:2 claims-stale"),
        (SOURCE, "\n", "\r\n", None),
        (INDEX, "| `lib/heights.py` | 3 | `lib__heights.py.memo.md` |", "", f"{INDEX}:1 claims-index"),
        (INDEX, "memo.md` |", "memo.md` |\n| `a.py` | 1 | `a.memo.md` |", f"{INDEX}:6 claims-index"),
        (INDEX, "| 3 |", "| 4 |", None),
    ],
)
def test_an_edit(index, name, old, new, expected):
    index.edit(name, old, new).stage()
    assert index.findings() == index.findings("--staged") == [expected] * bool(expected)


def test_a_stale_memo_counts_its_anchors(index):
    index.edit(SOURCE, "DATUM_METRES = 2.74", "\nDATUM_METRES = 3")
    assert "0 hold, 1 drifted, 1 fail" in index.run("check").out


def test_a_moved_source_is_named_and_the_memo_is_never_edited(index):
    index.move(SOURCE, "lib/levels.py").stage()
    assert index.findings("--staged") == [f"{MEMO}:2 claims-source-missing"]
    assert "it moved to lib/levels.py" in index.run("check").out
    assert index.relink()["rewrites"] == []


def test_an_ignored_source_is_no_finding(index):
    assert index.stage({SOURCE: None, ".gitignore": "lib/"}).findings() == []


def test_the_root_of_the_sources_is_found_or_set(index):
    assert index.move("lib", "app/lib").findings() == []
    index.write({"other/lib/heights.py": ""})
    assert index.findings() == [f"{MEMO}:2 claims-source-missing"]
    index.write({".ascribe-hooks.toml": '[[collections]]\nroot = ".memo"\nsource-root = "app"\n'})
    assert index.findings() == []
