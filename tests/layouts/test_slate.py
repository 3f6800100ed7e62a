import contextlib
import sqlite3

import pytest

TOP = "memory/tidewatch.md"
TITLE, CANVAS = "# Tidewatch, the harbour's tide logger", '[#7](#/canvas?id=7 "Radar against float")'


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(deploy)", "(tidewatch/deploy.md)", None),
        ("(deploy)", "(./deploy)", "5 link-broken"),
        ("(deploy)", "(deploy#catches)", "5 link-broken"),
        ("(deploy)", "(src/logger.py:12)", "5 link-broken"),
        ("(deploy)", "(/settings)", None),
        (TITLE, "# Tidewatch", "1 slate-title"),
        (TITLE, "# The `tidewatch` logger", "1 slate-title"),
        (TITLE, "Tidewatch — the logger (north pier)", None),
        ("[#7]", "[#8]", "13 slate-canvas-link"),
        (' "Radar against float"', "", "13 slate-canvas-link"),
        ("Radar against float", "x" * 61, "13 slate-canvas-link"),
        ("Radar against float", "x" * 60, None),
        ("## Purpose", "- [a](deploy)\n- [b](deploy): again\n\n## Purpose", "3 slate-subpage-list"),
        ("## Purpose", "subpages (memory_get to read):", "3 slate-subpage-list"),
        ("## Purpose", "- [a](deploy)\n- See [b](deploy)\n\n## Purpose", None),
        ("## Purpose", "## Next steps", "3 slate-section"),
        ("## Purpose", "## Handover", "3 slate-section"),
        ("## Purpose", "## Status codes", None),
        (" (2026-03-01)", ", since 2026-03-01", "17 slate-undated"),
        ("2026-02-10: ", "", "9 slate-undated"),
        ("2026-02-10: store heights", "store heights (decided 2026-02-10)", None),
        (CANVAS, "we checked", "13 slate-result-unlinked"),
    ],
)
def test_an_edit(repo, old, new, expected):
    repo.copy_fixture("slate").edit(TOP, old, new)
    assert repo.findings() == [f"{TOP}:{expected}"] * bool(expected)


@pytest.mark.parametrize(("length", "expected"), [(5000, []), (5001, ["memory/long.md:1 slate-page-long"])])
def test_length_counts_crlf_once_and_not_the_final_newline(repo, length, expected):
    text = "A long page\n".ljust(length, "é").replace("\n", "\r\n") + "\r\n"
    assert repo.copy_fixture("slate").write({"memory/long.md": text}).findings() == expected


@contextlib.contextmanager
def store(folder, pages):
    with contextlib.closing(sqlite3.connect(folder.path / "slate.db")) as database:
        database.executescript(
            "pragma journal_mode = wal; create table memory (path, content, updated_at, accessed_at);"
            "create table canvas (id integer primary key); insert into canvas values (7);"
        )
        database.executemany("insert into memory (path, content) values (?, ?)", pages.items())
        database.commit()
        yield


PAGES = {
    "tides": f'About tides\n\n[a](pier) {CANVAS} #99\n\n[b](gone)\n\n[#8](#/canvas?id=8 "Gone")\n\nSee #7',
    "tides/pier": "The north pier",
}
EXPECTED = ["tides:5 link-broken", "tides:7 slate-canvas-link", "tides:9 slate-canvas-link"]


def test_a_store_that_slate_has_open(folder):
    with store(folder, PAGES):
        assert folder.findings("--slate", "slate.db") == EXPECTED


def test_a_store_is_left_as_it_was(folder):
    with store(folder, PAGES):
        pass
    before = folder.files()
    assert (
        folder.findings("--slate", "slate.db") == folder.findings("--slate", "slate.db", command="review") == EXPECTED
    )
    assert folder.files() == before


@pytest.mark.parametrize("files", [{}, {"slate.db": "not a database " * 20}, {"slate.db": ""}])
def test_what_is_not_a_store(folder, files):
    result = folder.write(files).run("check", "--slate", "slate.db")
    assert (result.code, "slate.db" in result.err, sorted(folder.files())) == (2, True, sorted(files))


@pytest.mark.parametrize(
    ("settings", "too_long"),
    [("", ["long"]), ("page_limit: 8_000 # roomy", []), ("\ufeffpage_limit: 100\r\n", ["long", "short"])],
)
def test_a_store_has_its_own_page_limit(folder, settings, too_long):
    with store(folder.write({"config.yaml": settings}), {"short": "A page\n" * 20, "long": "A page\n" * 1000}):
        assert folder.findings("--slate", "slate.db") == [f"{key}:1 slate-page-long" for key in too_long]


@pytest.mark.parametrize("settings", ["page_limit: lots", "page_limit: true", "page_limit: [", "- 1", b"\xff"])
def test_broken_settings_beside_a_store(folder, settings):
    with store(folder.write({"config.yaml": settings}), PAGES):
        result = folder.run("check", "--slate", "slate.db")
    assert (result.code, "config.yaml" in result.err) == (2, True)
