"""reStructuredText from end to end: in a Sphinx site, included into one, and outside any."""

import re

import pytest

from sandbox import page, prose


def titled(title, text="", mark="="):
    return f"{title}\n{mark * len(title)}\n\n{text}\n\n"


def settings(*extensions, more=""):
    return {"doc/conf.py": f"html_baseurl = 'https://sea.example/'\nextensions = {list(extensions)}\n{more}\n"}


EBB = ".. _low-water:\n\n" + titled("Ebb", prose("ebb"), "-")
FLOOD = titled("Flood", prose("flood") + "\n\n.. _chart:\n\n.. figure:: /chart.png", "-")
TIDES = titled("Tides", prose("tides")) + EBB + FLOOD
WAVES = titled("Waves", prose("waves"))
SITE = settings() | {"doc/index.rst": titled("Sea"), "doc/tides.rst": TIDES, "doc/waves.rst": WAVES}
SITE |= {"doc/chart.png": "A chart"}
BY_TITLE = settings("sphinx.ext.autosectionlabel")
BY_PATH = settings("sphinx.ext.autosectionlabel", more="autosectionlabel_prefix_document = True")
MYST = settings("myst_parser")

MOVED = {"doc/tides.rst": None, "doc/coast/tables.rst": TIDES}
RELABELLED = {"doc/tides.rst": TIDES.replace("_low-water:", "_slack:")}
CHART_RELABELLED = {"doc/tides.rst": TIDES.replace("_chart:", "_curve:")}
RETITLED = {"doc/tides.rst": TIDES.replace("Flood\n-----", "The ``rising`` sea #1\n" + "-" * 30)}
CHART_MOVED = {"doc/chart.png": None, "doc/art/chart.png": "A chart"}
SHALLOWS = titled("Shallows", prose("shallows"), "-")


def including(name):
    return {"doc/waves.rst": WAVES + f".. include:: {name}\n"}


# Other files, the file, its text with each expected rewrite as «old|new», and the change.
FOLLOWED = {
    "roles": ({}, "doc/p.rst", ":doc:`«tides|coast/tables»`, :any:`a <«tides|coast/tables»>`", MOVED),
    "a .. above the source folder": ({}, "doc/p.rst", ":doc:`«../tides|coast/tables»`", MOVED),
    "a hyperlink is a URL": ({}, "doc/p.rst", "`a <«tides|coast/tables».html#ebb>`_", MOVED),
    "a cell with room": (
        {},
        "doc/p.rst",
        "+{0}+\n| :doc:`«tides`       |coast/tables`» |\n+{0}+".format("-" * 21),
        MOVED,
    ),
    "a card": ({}, "doc/p.rst", ".. card::\n   :link: «tides|coast/tables»\n   :link-type: doc", MOVED),
    "a toctree's pattern": (
        {"doc/coast/a.rst": WAVES + SHALLOWS},
        "doc/p.rst",
        ".. toctree::\n   :glob:\n\n   «coast|shore»/*",
        {"doc/coast/a.rst": None, "doc/shore/a.rst": WAVES + SHALLOWS},
    ),
    "an image's target": (
        {},
        "README.rst",
        ".. image:: «doc|doc/art»/chart.png\n   :target: «doc|doc/art»/chart.png",
        CHART_MOVED,
    ),
    "a label and its title at once": (
        {},
        "doc/p.rst",
        ":ref:`«low-water|slack»`",
        {"doc/tides.rst": TIDES.replace("_low-water:", "_slack:").replace("Ebb\n", "Out\n")},
    ),
    "a figure's label": ({}, "doc/p.rst", ":numref:`«chart|curve»`", CHART_RELABELLED),
    "a label in a URL": ({}, "README.md", "<https://sea.example/tides.html#«low-water|slack»>", RELABELLED),
    "a label in a changelog's fragment": ({}, "news/12.feature.rst", ":ref:`«low-water|slack»`", RELABELLED),
    "a label from MyST": (MYST, "doc/p.md", "{ref}`«low-water|slack»` [a](#«low-water|slack»)", RELABELLED),
    "a role in eval-rst": (MYST, "doc/p.md", "```{eval-rst}\n:doc:`«tides|coast/tables»`\n```", MOVED),
    "a label of MyST": (
        MYST | {"doc/m.md": "(reef)=\n" + page("Reef")},
        "doc/p.rst",
        ":ref:`«reef|atoll»`",
        {"doc/m.md": "(atoll)=\n" + page("Reef")},
    ),
    "a label in an included page": (
        including("../NEWS.rst") | {"NEWS.rst": ".. _sand:\n\n" + SHALLOWS},
        "doc/p.rst",
        ":ref:`«sand|bank»`",
        {"NEWS.rst": ".. _bank:\n\n" + SHALLOWS},
    ),
    "a label in an included text": (
        including("a.inc") | {"doc/a.inc": ".. _sand:\n\n" + SHALLOWS},
        "doc/p.rst",
        ":ref:`«sand|bank»`",
        {"doc/a.inc": ".. _bank:\n\n" + SHALLOWS},
    ),
    "a title as a label": (BY_TITLE, "doc/p.rst", ":ref:`«Flood|The \\`\\`rising\\`\\` sea #1»`", RETITLED),
    "a title with its document": (BY_PATH, "doc/p.rst", ":ref:`«tides|coast/tables»:Ebb`", MOVED),
    "an included page is read from its host": (
        including("../NEWS.rst"),
        "NEWS.rst",
        ":doc:`«tides|coast/tables»`",
        MOVED,
    ),
    "and so is an included text": (
        including("parts/a.inc"),
        "doc/parts/a.inc",
        ".. image:: «|art/»chart.png",
        CHART_MOVED,
    ),
    "and an include in it": (
        including("parts/a.inc") | {"doc/b.txt": SHALLOWS},
        "doc/parts/a.inc",
        ".. include:: «b.txt|parts/b.txt»",
        {"doc/b.txt": None, "doc/parts/b.txt": SHALLOWS},
    ),
    "a page in another format": (
        MYST,
        "doc/p.rst",
        ".. toctree::\n\n   waves«.rst|.md»\n\n:doc:`waves`",
        {"doc/waves.rst": None, "doc/waves.md": "# Waves\n\nWritten again.\n"},
    ),
    "a text that gains a suffix": (
        {"INSTALL": "Run it.\n"},
        "README.rst",
        "`a <INSTALL«|.rst»>`_",
        {"INSTALL": None, "INSTALL.rst": titled("Install", prose("install"))},
    ),
    "the README of a folder": (
        {"sea/README.rst": TIDES, "chart.png": "Another"},
        "README.md",
        "[a](sea#«flood|the-rising-sea-1»)",
        {"sea/README.rst": RETITLED["doc/tides.rst"]},
    ),
    "a section's id on GitHub": ({}, "README.md", "[a](doc/tides.rst#«flood|the-rising-sea-1»)", RETITLED),
}


def both(text):
    return (re.sub(r"«(.*?)\|(.*?)»", rf"\{side}", text) + "\n" for side in (1, 2))


@pytest.mark.parametrize(("files", "path", "text", "change"), FOLLOWED.values(), ids=FOLLOWED)
def test_followed(repo, files, path, text, change):
    old, new = both(text)
    repo.commit(SITE | files | {path: old})
    assert repo.findings() == []
    assert path in {found.partition(":")[0] for found in repo.stage(change).findings("--staged")}
    repo.relink("--staged")
    assert repo.read(path) == new


def test_names_on_a_page_follow_its_title(repo):
    old, new = both("See «Ebb|`Slack water`»_, `«ebb|Slack water»`_ and `it <«Ebb|Slack water»_>`_.\n")
    repo.commit({"README.rst": old + titled("Ebb", prose("ebb"))})
    repo.stage({"README.rst": old + titled("Slack water", prose("ebb"))}).relink("--staged")
    assert repo.read("README.rst") == new + titled("Slack water", prose("ebb"))


def test_a_name_that_wraps_keeps_its_lines(repo):
    old, new = both("- See `«Low|At slack»\n  water`_.\n")
    repo.commit({"README.rst": old + titled("Low water", prose("ebb"))})
    repo.stage({"README.rst": old + titled("At slack water", prose("ebb"))}).relink("--staged")
    assert repo.read("README.rst").startswith(new)


@pytest.mark.parametrize(
    "text", [titled(":doc:`tides`"), "+--------------+\n| :doc:`tides` |\n+--------------+\n"], ids=["title", "table"]
)
def test_what_is_drawn_is_never_spoilt(repo, text):
    repo.commit(SITE | {"doc/p.rst": text})
    (left,) = repo.stage(MOVED).relink("--staged", "--likely")["left"]
    assert (left["path"], repo.read("doc/p.rst")) == ("doc/p.rst", text)


def test_a_label_is_followed_from_history(repo):
    repo.commit(SITE | settings("sphinx.ext.intersphinx") | {"doc/p.rst": ":ref:`low-water` :numref:`chart`\n"})
    repo.commit(RELABELLED)
    repo.commit({"doc/tides.rst": repo.read("doc/tides.rst").replace("_chart:", "_curve:")})
    repo.relink()
    assert repo.read("doc/p.rst") == ":ref:`slack` :numref:`curve`\n"


def test_a_label_goes_where_its_author_puts_it(repo):
    repo.commit(SITE | {"doc/p.rst": ":ref:`low-water`\n"})
    repo.stage({"doc/tides.rst": TIDES.replace("_low-water:", "_ebb:"), "doc/waves.rst": ".. _low-water:\n\n" + WAVES})
    report = repo.relink("--staged")
    assert (report["rewrites"], report["left"]) == ([], [])


def test_a_document_that_was_merged_is_named_whole(repo):
    repo.commit(SITE | {"doc/p.rst": ":doc:`waves`\n"})
    repo.stage({"doc/waves.rst": None, "doc/tides.rst": TIDES + titled("Waves", prose("waves"), "-")})
    repo.relink("--staged", "--likely")
    assert repo.read("doc/p.rst") == ":doc:`tides`\n"


AUTODOC = settings("sphinx.ext.autodoc") | {"sea.py": '"""The sea.\n\n.. _depth:\n\nDeep."""\n'}
# Other files, the file, its text, and whether a full check reports it.
CHECKED = {
    "a document with its suffix": ({}, "doc/p.rst", ":doc:`tides.rst`", True),
    "a document with a fragment": ({}, "doc/p.rst", ":doc:`tides#ebb`", True),
    "a hyperlink to a source": ({}, "doc/p.rst", "`a <tides.rst>`_", True),
    "and under nbsphinx": (settings("nbsphinx"), "doc/p.rst", "`a <tides.rst#Ebb>`_", False),
    "a document from a script": (settings("nbsphinx") | {"doc/a.pct.py": ""}, "doc/p.rst", ":doc:`a`", False),
    "a label with _ for -": ({}, "doc/p.rst", ":ref:`low_water`", True),
    "a label in another case": ({}, "doc/p.rst", ":ref:`Low-Water` :ref:`genindex`", False),
    "a target with a URL is no label": ({}, "doc/p.rst", ":ref:`a <b>`\n\n.. _b: https://b.example", True),
    "a label in a docstring": (AUTODOC, "doc/p.rst", ":ref:`depth`", False),
    "a label in none": (AUTODOC, "doc/p.rst", ":ref:`width`", True),
    "a label that an extension may make": (settings("gallery"), "doc/p.rst", ":ref:`width`", False),
    "a file that an extension may write": (settings("linker"), "doc/p.rst", ".. include:: linked-news.rst", False),
    "and one that is mistyped": (settings("linker"), "doc/p.rst", ".. include:: tdies.rst", True),
    "a document that the build writes": ({".gitignore": "doc/api/\n"}, "doc/p.rst", ":doc:`api/sea`", False),
    "a page that is left out": (settings(more="exclude_patterns = ['old']"), "doc/old/p.rst", ":doc:`a`", False),
    "an image in no format": ({}, "doc/p.rst", ".. image:: map.*", True),
    "a name that the page lacks": ({}, "doc/p.rst", "`High water`_", True),
    "a name from the epilog": (settings(more="rst_epilog = '.. _High water: x'"), "doc/p.rst", "`High water`_", False),
    "a name from an include": (
        {"doc/a.inc": ".. _High water: //x"},
        "doc/p.rst",
        "`High water`_\n\n.. include:: a.inc",
        False,
    ),
    "a word that ends in _": ({}, "doc/p.rst", "Names start with sea_", False),
    "a README's link": ({}, "README.rst", "`a <doc/none.rst>`_", True),
    "a README's label": ({}, "README.rst", ".. _a_b:\n\nSee `this <#a-b>`_.", False),
    "a stray page's file": ({}, "notes/p.rst", ".. image:: none.png", True),
    "what a stray page's builder may make": ({}, "notes/p.rst", "`a <a.html>`_ :doc:`a`\n\n.. image:: /a.png", False),
    "Markdown without MyST is GitHub's": ({"doc/q.md": page("Reef")}, "doc/p.md", "[a](q.md#reef) [b](../doc/)", False),
    "a comment covers the next block": (
        {},
        "doc/p.rst",
        ".. ascribe-hooks: ignore link-broken\n\nSee\n:doc:`a`",
        False,
    ),
}


@pytest.mark.parametrize(("files", "path", "text", "is_reported"), CHECKED.values(), ids=CHECKED)
def test_checked(folder, files, path, text, is_reported):
    folder.write(SITE | files | {path: text + "\n"})
    assert [found.partition(":")[0] for found in folder.findings()] == [path] * is_reported


def test_a_label_that_a_docstring_loses_is_noticed(repo):
    repo.commit(SITE | AUTODOC | {"doc/p.rst": ":ref:`depth`\n"})
    assert repo.stage({"sea.py": '"""The sea."""\n'}).findings("--staged") == ["doc/p.rst:1 link-broken"]


def test_a_knowledge_base_takes_only_markdown(folder):
    folder.write({".obsidian/app.json": "{}", "a.md": "[[tides]]\n", "tides.md": "[[a]]\n", "tides.rst": TIDES})
    assert folder.findings() == []


def test_outline_and_refs(repo):
    repo.commit(SITE | {"doc/p.rst": ":ref:`low-water`\n\n:doc:`tides`\n"})
    assert re.findall("#[a-z]+", repo.run("outline", "doc/tides.rst").said) == ["#tides", "#ebb", "#flood"]
    assert re.findall(r"p\.rst:\d", repo.run("refs", "doc/tides.rst#ebb").said) == ["p.rst:1"]


def test_review_reads_the_names_in_literals(repo):
    text = titled("Sea", "Call ``sound_depth``.\n\n::\n\n   `plumb_line`")
    repo.commit({"README.rst": text, "sea.py": "def sound_depth(): pass\ndef plumb_line(): pass\n"})
    repo.commit({"sea.py": "DEPTH = 3\n"})
    assert repo.findings(command="review") == ["README.rst:4 symbol-missing"]


def test_a_mistyped_label_has_a_likely_fix(repo):
    repo.commit(SITE | {"doc/p.rst": ":ref:`low_water`\n"})
    assert repo.relink()["rewrites"] == []
    repo.relink("--likely")
    assert repo.read("doc/p.rst") == ":ref:`low-water`\n"


def test_relink_can_be_told_where_a_label_went(repo):
    repo.commit(SITE | {"doc/p.rst": ":ref:`low-water`\n"})
    repo.stage({"doc/tides.rst": TIDES.replace(EBB, ""), "doc/waves.rst": ".. _swell:\n\n" + WAVES})
    assert "--moved low-water NEW" in repo.run("relink", "--staged").said
    repo.relink("--staged", "--moved", "low-water", "doc/waves.rst#waves")
    assert repo.read("doc/p.rst") == ":ref:`swell`\n"


def test_a_roles_text_that_was_the_title_has_a_likely_fix(repo):
    repo.commit(SITE | {"doc/p.rst": ":ref:`Ebb <low-water>`\n"})
    repo.stage({"doc/tides.rst": TIDES.replace("_low-water:", "_slack:").replace("Ebb\n", "Out\n")})
    repo.relink("--staged", "--likely")
    assert repo.read("doc/p.rst") == ":ref:`Out <slack>`\n"
