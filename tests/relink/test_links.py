import pytest

from sandbox import page, prose

GUIDE = page("Intro", "Setup", "Usage")
REWORDED = page("Intro", "Get going=Setup", "Usage")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[guide.md](guide.md)", "[guide.md](how%20to/start.md)"),
        ('[a](./guide.md?plain=1#setup "Title")', '[a](./how%20to/start.md?plain=1#get-going "Title")'),
        ("[a](<guide.md#usage>)", "[a](<how to/start.md#usage>)"),
        ("[a](/docs/guide.md#USAGE)", "[a](/docs/how%20to/start.md#USAGE)"),
        ("[a][x]\n\n[x]:  guide.md#setup  'T'", "[a][x]\n\n[x]:  how%20to/start.md#get-going  'T'"),
        ("<a href='guide.md#setup'>a</a>", "<a href='how%20to/start.md#get-going'>a</a>"),
        ("[![a](logo.png)](guide.md#L3)", "[![a](../art/logo.png)](how%20to/start.md#L3)"),
        ("<img src=logo.png>", "<img src=../art/logo.png>"),
        ("[a](guide.md#never-there)", "[a](how%20to/start.md#never-there)"),
        ("é\r\n[a](guide.md) `[a](guide.md)`\r\n", "é\r\n[a](how%20to/start.md) `[a](guide.md)`\r\n"),
    ],
)
def test_the_authors_spelling_is_kept(repo, before, after):
    repo.commit({"docs/guide.md": GUIDE, "docs/logo.png": b"\0picture", "docs/from.md": before})
    repo.move("docs/logo.png", "art/logo.png").commit({"docs/guide.md": None, "docs/how to/start.md": REWORDED})
    repo.relink()
    assert repo.read("docs/from.md") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[Guide|the guide]]", "[[Start|the guide]]"),
        ("![[Guide#Setup]]", "![[Start#Get going]]"),
        ("[[a/Guide.md#Usage]]", "[[b/Start.md#Usage]]"),
        ("| a |\n|---|\n| [[Guide\\|x]] |", "| a |\n|---|\n| [[Start\\|x]] |"),
        ('---\nup: "[[Guide#Setup]]"\n---\n', '---\nup: "[[Start#Get going]]"\n---\n'),
        ("[[Guide#^block]]", "[[Start#^block]]"),
        ("[x](a/Guide)", "[x](b/Start)"),
        ("[[Other]]", "[[Other]]"),
    ],
)
def test_wikilinks(repo, before, after):
    block = "\nEnd. ^block\n"
    repo.commit({".obsidian/app.json": "", "a/Guide.md": GUIDE + block, "a/Other.md": prose(1), "from.md": before})
    repo.move("a/Other.md", "c/Other.md").stage({"a/Guide.md": None, "b/Start.md": REWORDED + block})
    repo.relink("--staged")
    assert repo.read("from.md") == after


def test_a_bare_wikilink_gains_a_folder_when_its_name_stops_being_unique(repo):
    repo.commit({".obsidian/app.json": "", "a/Guide.md": GUIDE, "c/from.md": "[[Guide]]"})
    repo.stage({"b/Guide.md": prose(1)}).relink("--staged")
    assert repo.read("c/from.md") == "[[a/Guide]]"


@pytest.mark.parametrize("committed", [False, True])
def test_both_ends_move_at_once(repo, committed):
    text = page("From") + "[a]({}) [b]({}) [c](#from)\n"
    repo.commit({"from.md": text.format("guide.md#setup", "stays.txt"), "guide.md": GUIDE, "stays.txt": ""})
    repo.move("from.md", "a/b/from.md").move("guide.md", "a/c/guide.md")
    if committed:
        repo.commit()
    repo.relink()
    assert repo.read("a/b/from.md") == text.format("../c/guide.md#setup", "../../stays.txt")


def test_a_moved_page_keeps_its_target_though_another_has_that_name_in_its_new_folder(repo):
    repo.commit({"a/from.md": page("From") + "[up](README.md)", "a/README.md": "A", "b/README.md": "B"})
    repo.move("a/from.md", "b/from.md").relink()
    assert repo.read("b/from.md").endswith("[up](../a/README.md)")


def test_a_folder(repo):
    repo.commit({"a/README.md": GUIDE, "a/x.txt": "x", "from.md": "[a](a/) [b](a#setup)"})
    repo.move("a", "b/c").commit()
    repo.relink()
    assert repo.read("from.md") == "[a](b/c/) [b](b/c#setup)"


def test_a_change_of_letter_case(repo):
    repo.commit({"guide.md": GUIDE, "from.md": "[a](guide.md)"})
    repo.git("mv", "guide.md", "Guide.md")
    repo.relink("--staged")
    assert repo.read("from.md") == "[a](Guide.md)"


def test_a_table_of_contents(repo):
    repo.commit({"a.md": "[s](#setup)\n\n" + GUIDE})
    repo.edit("a.md", "## Setup", "## Get going").relink()
    assert repo.read("a.md") == "[s](#get-going)\n\n" + REWORDED


def test_routes_stay_routes(repo):
    repo.commit({"mkdocs.yml": "", "docs/guide.md": GUIDE, "docs/index.md": "[a](/guide/#setup) [b](guide/index.html)"})
    repo.write({"docs/guide.md": None, "docs/a/start.md": REWORDED}).relink()
    assert repo.read("docs/index.md") == "[a](/a/start/#get-going) [b](a/start/index.html)"


def test_slate_keys(repo):
    repo.copy_fixture("slate").commit()
    repo.move("memory/tidewatch/deploy.md", "memory/piers/deploy.md").relink()
    assert "[deploy](piers/deploy)" in repo.read("memory/tidewatch.md")


def test_mem_sources_follow_except_in_history(repo):
    repo.copy_fixture("mem").edit("MEM/architecture/system-overview.md", "logger.py", "logger.py:4")
    repo.edit("MEM/logs/2026-02-10.md", "Finished", "In `src/logger.py`, finished").commit()
    repo.move("src/logger.py", "app/reader.py").commit()
    assert [one["path"] for one in repo.relink()["rewrites"]] == ["MEM/architecture/system-overview.md"]
    assert "- `app/reader.py:4`" in repo.read("MEM/architecture/system-overview.md")


NEAR_MISSES = {
    "deleted": {"guide.md": None},
    "replaced by an unrelated page": {"guide.md": None, "new.md": page("A", "B", "C")},
    "copied twice": {"guide.md": None, "one.md": GUIDE, "two.md": GUIDE},
    "copied, and still there": {"copy.md": GUIDE},
    "an anchor left behind": {"guide.md": REWORDED.replace("## Get", '<a id="setup"></a>\n\n## Get')},
    "excluded": {"guide.md": None, "new.md": GUIDE, ".ascribe-hooks.toml": 'exclude = ["from.md"]'},
    "declined": {
        "guide.md": REWORDED,
        "from.md": "[a](guide.md) [b](guide.md#setup) <!-- ascribe-hooks: ignore relink -->",
    },
}


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("files", NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_near_misses_stay_untouched(repo, files, committed):
    repo.commit({"guide.md": GUIDE, "from.md": "[a](guide.md) [b](guide.md#setup)"})
    (repo.commit if committed else repo.write)(files)
    before = repo.files()
    assert repo.relink()["rewrites"] == []
    assert repo.files() == before


def test_a_typo_is_never_corrected(repo):
    repo.commit({"guide.md": GUIDE, "from.md": "[a](giude.md) [b](guide.md#setpu)"})
    result = repo.relink()
    assert (result["rewrites"], len(result["left"])) == ([], 2)


def test_a_successor_that_was_deleted_later_is_not_written(repo):
    repo.commit({"guide.md": GUIDE, "from.md": "[a](guide.md)"})
    repo.move("guide.md", "new.md").commit()
    repo.commit({"new.md": None})
    assert repo.relink()["rewrites"] == []


def test_unstaged_edits_in_a_rewritten_file_are_kept(repo):
    repo.commit({"guide.md": GUIDE, "from.md": "[a](guide.md#setup)\n"})
    repo.stage({"guide.md": REWORDED}).write({"from.md": "New é line.\n\nNow [a](guide.md#setup)\n"}).relink("--staged")
    assert repo.read("from.md") == "New é line.\n\nNow [a](guide.md#get-going)\n"


def test_a_link_is_reaimed_but_not_one_that_the_change_added(repo):
    repo.commit({"guide.md": page("Example"), "from.md": "[old](guide.md#example)\n"})
    added = "[new](guide.md#example)\n\n[old](guide.md#example)\n"
    output = repo.write({"guide.md": page("Example=new", "Example"), "from.md": added}).run("relink").out
    assert repo.read("from.md") == "[new](guide.md#example)\n\n[old](guide.md#example-1)\n"
    assert "<!-- ascribe-hooks: ignore relink -->" in output


def test_a_deleted_namesake_is_pointed_out_and_its_twin_followed(repo):
    repo.commit({"guide.md": page("Example=x", "Example"), "from.md": "[a](guide.md#example)\n[b](guide.md#example-1)"})
    result = repo.write({"guide.md": page("Example")}).relink()
    assert [(one["line"], one["new"]) for one in result["rewrites"]] == [(2, "guide.md#example")]
    assert [(one["line"], one["reason"].rpartition("; ")[2]) for one in result["left"]] == [
        (1, "this now leads to another section")
    ]


@pytest.mark.parametrize("committed", [False, True])
def test_a_page_is_split(repo, committed):
    repo.commit({"guide.md": page("A", "B", "C", "D"), "from.md": "[a](guide.md#a) [d](guide.md#d) [all](guide.md)"})
    (repo.commit if committed else repo.write)({"guide.md": None, "one.md": page("A", "B"), "two.md": page("C", "D")})
    repo.relink()
    assert repo.read("from.md") == "[a](one.md#a) [d](two.md#d) [all](guide.md)"


def test_a_page_makes_way_for_a_new_one_of_its_name(repo):
    repo.commit({"guide.md": GUIDE, "from.md": "[a](guide.md#setup) [b](guide.md)"})
    repo.move("guide.md", "old.md").write({"guide.md": page("Welcome")}).relink()
    assert repo.read("from.md") == "[a](old.md#setup) [b](guide.md)"


def test_an_html_anchor_moves_with_its_section(repo):
    anchor = '<a id="spot"></a>\n\n'
    repo.commit({"a.md": anchor + GUIDE, "b.md": page("B"), "from.md": "[a](a.md#spot)"})
    repo.write({"a.md": GUIDE, "b.md": anchor + page("B")}).relink()
    assert repo.read("from.md") == "[a](b.md#spot)"


@pytest.mark.parametrize("committed", [False, True])
def test_a_moved_section_takes_its_own_links_along(repo, committed):
    section = page("Setup") + "[logo]({}) [usage]({})\n"
    repo.commit({"guide.md": page("Intro", "Usage") + section.format("logo.png", "#usage"), "logo.png": "x"})
    moved = {"guide.md": page("Intro", "Usage"), "a/start.md": section.format("logo.png", "#usage")}
    (repo.commit if committed else repo.write)(moved)
    repo.relink()
    assert repo.read("a/start.md") == section.format("../logo.png", "../guide.md#usage")


def test_a_copied_line_is_no_evidence(repo):
    repo.commit({"guide.md": GUIDE + "[a](#usage)\n"})
    repo.edit("guide.md", "## Intro", "More.\n\n## Intro").write({"new.md": "[a](#usage)\n"})
    assert [(one["path"], one["reason"]) for one in repo.relink()["left"]] == [
        ("new.md", "git has no record of its target")
    ]


def test_a_link_written_for_a_name_that_was_later_taken_back(repo):
    repo.commit({"guide.md": GUIDE})
    repo.commit({"guide.md": REWORDED, "from.md": "[a](guide.md#get-going)"})
    repo.commit({"guide.md": GUIDE})
    repo.relink()
    assert repo.read("from.md") == "[a](guide.md#setup)"


def test_a_name_that_was_used_twice_means_its_latest_holder(repo):
    repo.commit({"guide.md": page("Setup=first")})
    repo.commit({"guide.md": page("One=first")})
    repo.commit({"guide.md": page("One=first", "Setup=second"), "from.md": "[a](guide.md#setup)"})
    repo.commit({"guide.md": page("One=first", "Two=second")})
    repo.relink()
    assert repo.read("from.md") == "[a](guide.md#two)"


def test_a_new_name_that_would_break_the_page_is_left(repo):
    repo.commit({".obsidian/app.json": "", "a.md": GUIDE, "b.md": prose(1), "from.md": "[[a]] costs 5$\n\n[[b]]"})
    result = repo.move("a.md", "$x.md").move("b.md", "c.md").relink()
    assert repo.read("from.md") == "[[a]] costs 5$\n\n[[c]]"
    assert [one["reason"] for one in result["left"]] == ["the new text would change how the file is read"]


def test_percent_encoded_letters_and_brackets_stay_as_the_author_had_them(repo):
    repo.commit({"é.md": GUIDE, "a(1).md": prose(1), "from.md": "[a](%C3%A9.md) [b](é.md) [c](a(1).md)"})
    repo.move("é.md", "è.md").move("a(1).md", "b(2).md").relink()
    assert repo.read("from.md") == "[a](%C3%A8.md) [b](è.md) [c](b(2).md)"


def test_a_page_outside_a_sparse_checkout_is_left(repo):
    repo.commit({"in/guide.md": GUIDE, "out/from.md": "[a](../in/guide.md#setup)"})
    repo.git("sparse-checkout", "set", "in")
    result = repo.stage({"in/guide.md": REWORDED}).relink("--staged")
    assert [one["path"] for one in result["left"]] == ["out/from.md"]
    assert not (repo.path / "out").exists()


def test_nothing_is_taken_from_a_page_that_still_has_conflict_markers(repo):
    repo.commit({"guide.md": GUIDE, "from.md": "[a](guide.md#setup)"})
    with repo.branch("other"):
        repo.commit({"guide.md": REWORDED})
    repo.commit({"guide.md": GUIDE.replace("Setup", "Install")})
    assert repo.spawn("git", "merge", "other").code == 1
    assert repo.relink()["rewrites"] == repo.relink("--staged")["rewrites"] == []
    repo.stage({"guide.md": REWORDED}).relink()
    assert repo.read("from.md") == "[a](guide.md#get-going)"
