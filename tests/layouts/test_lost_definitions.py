import pytest

from sandbox import page

DEFINITIONS = '\n[Chart]: maps/chart.md "Soundings"\n[port]: https://port.example\n'
SECTION = "## Berths\n\nSee [the\nchart][chart], and ask the [port].\n"
FILES = {"a.md": f"# Harbour\n\n{SECTION}{DEFINITIONS}", "maps/chart.md": page("Chart"), "docs/b.md": "# B\n\n[port]\n"}


@pytest.mark.parametrize(
    ("change", "places"),
    [
        ({"a.md": SECTION}, ["a.md:3", "a.md:4"]),
        ({"a.md": SECTION.replace("\n", "\r\n") + "\n[CHART]: maps/chart.md"}, ["a.md:4"]),
        ({"a.md": "# Harbour\n"}, []),
        ({"a.md": f"```\n{SECTION}```\n\n`[port]` [[port]] [port](maps/chart.md)"}, []),
        ({"a.md": DEFINITIONS, "docs/c.md": SECTION}, ["docs/c.md:3", "docs/c.md:4"]),
        ({"a.md": DEFINITIONS, "c.md": SECTION + DEFINITIONS}, []),
        ({"a.md": DEFINITIONS, "docs/b.md": "# Bee\n\n[port]\n"}, []),
        ({"a.md": FILES["a.md"] + "\nMore.", "c.md": "Run `moor` with a [port]."}, []),
    ],
)
def test_a_link_that_loses_its_definition(repo, change, places):
    repo.commit(FILES)
    assert repo.stage(change).findings("--staged") == [f"{place} definition-missing" for place in places]
    assert repo.findings() == []


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_bringing_the_definitions_along_is_a_likely_fix(repo, end):
    repo.commit(FILES)
    repo.stage({"a.md": f"# Harbour\n{DEFINITIONS}", "docs/c.md": SECTION.replace("\n", end)})
    assert repo.relink("--staged")["rewrites"] == []
    repo.relink("--staged", "--likely")
    assert repo.read("docs/c.md") == (SECTION + DEFINITIONS.replace("maps", "../maps")).replace("\n", end)
    assert repo.stage().findings("--staged") == []
