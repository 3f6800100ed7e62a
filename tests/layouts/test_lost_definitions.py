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


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_json_gives_an_addition_as_a_rewrite_of_the_line_before_it(repo, ending):
    text = f"# C{ending}{ending}See [it][b].{ending}"
    repo.commit({"a.md": "# A\n\nSee [it][b].\n\n[b]: b.md\n", "b.md": "# B\n", "c.md": "# C\n"})
    (rewrite,) = repo.stage({"a.md": "# A\n\n[b]: b.md\n", "c.md": text}).relink("--staged", "--likely")["rewrites"]
    assert (rewrite["line"], rewrite["old"]) == (3, f"See [it][b].{ending}")
    assert repo.read("c.md") == text.replace(rewrite["old"], rewrite["new"])
