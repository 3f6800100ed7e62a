"""Files as people really save them: each gives the clean file's result, or a message that names the cause."""

import re

import pytest

from sandbox import PROGRAM, memo, page, project

# For each fixture, an edit that gives a finding, so that reading nothing at all can't pass.
FAULTS = {
    "ascribe": ("memos/datum.md", "term:datum", "term:gone"),
    "markdown": ("README.md", "#calibrate", "#gone"),
    "wiki": ("topics/Spring tides.md", "#Known", "#Gone"),
    "mem": ("MEM/tasks/done/retry-reads.md", "Completed", "Open"),
    "hermes": ("people/harbour_master.md", "importance: high", "importance: vital"),
    "slate": ("memory/tidewatch.md", " (2026-03-01)", ""),
    "memo-index": (".memo/lib__heights.py.memo.md", "2.74", "3"),
}
FORMS = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "trailing spaces": lambda text: re.sub(r"(?<!---)\n", " \t\n", text),
    "no final newline": lambda text: text.rstrip("\n"),
    "blank lines at the end": lambda text: text + "\n\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("fixture", FAULTS)
def test_the_same_result(repo, fixture, form):
    clean = repo.copy_fixture(fixture).edit(*FAULTS[fixture]).run("review", "--today", "2026-03-04")
    assert len(repo.findings()) == 1
    saved = {name: FORMS[form](data.decode()) for name, data in repo.files().items() if name.endswith((".md", ".toml"))}
    assert repo.write(saved).run("review", "--today", "2026-03-04") == clean


@pytest.mark.parametrize(
    ("fixture", "name", "old", "new", "cause"),
    [
        ("ascribe", "memos/datum.md", "---\nabout", "--- \nabout", "first line must be exactly `---`"),
        ("ascribe", "memos/datum.md", "about:", "About:", "`About` is not a memo's key"),
        ("ascribe", "memos/calibrate-first.md", "install.md", "Install.md", "only letter case differs"),
        ("slate", ".ascribe-hooks.toml", '"slate"', '"Slate"', "`collections.layout` is `Slate`, and must be one of"),
        ("slate", ".ascribe-hooks.toml", "root", "Root", "the nearest is `root`"),
        ("slate", ".ascribe-hooks.toml", '"memory"', '"Memory"', "only letter case differs from `memory`"),
        ("slate", ".ascribe-hooks.toml", '"memory"', '"memroy"', "`memroy` is a collection in the settings, but"),
        ("ascribe", "ascribe.toml", '"docs"', '"doc"', "the content root, `doc`, holds no pages"),
        ("slate", "memory/tidewatch.md", "2026-03-01", "1 March 2026", "(YYYY-MM-DD)"),
        (
            "hermes",
            "patterns/mornings.md",
            "2026-03-04",
            "04/03/2026",
            "is `04/03/2026`, and must be a real YYYY-MM-DD",
        ),
        ("hermes", "patterns/mornings.md", "quarterly", "Quarterly", "is `Quarterly`, and must be one of"),
        ("hermes", "patterns/mornings.md", "decay", "Decay", "has no `decay`"),
        ("mem", "MEM/MEM.config.md", "markdown", "Markdown", "must be one of: markdown, wikilink"),
    ],
)
def test_a_message_that_names_the_cause(repo, fixture, name, old, new, cause):
    assert cause in repo.copy_fixture(fixture).edit(name, old, new).run("check").said


@pytest.mark.parametrize("name", ["memos/why.md", "docs/guide.md", "ascribe.toml", ".ascribe-hooks.toml"])
@pytest.mark.parametrize(("encoding", "cause"), [("utf-16", "is UTF-16"), ("cp1252", "is not UTF-8 (byte 0xe9")])
def test_another_encoding(repo, name, encoding, cause):
    said = repo.write(project() | {name: "# Marée\n".encode(encoding)}).run("check").said
    assert (name in said, cause in said, "memo-detached" in said) == (True, True, False)


def test_the_locale_does_not_matter(repo):
    repo.commit(project("é.md#setup") | {"docs/é.md": page("Setup")})
    repo.move("memos/why.md", "memos/潮.md").commit({"docs/é.md": page("Marée=Setup")})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
    assert "memos/潮.md:2" in repo.spawn(*PROGRAM, "check", "memos/潮.md", env=ascii_only).out
    assert "memos/潮.md:2" in repo.spawn(*PROGRAM, "refs", "é.md#setup", env=ascii_only).out
    assert "é.md#marée" in repo.spawn(*PROGRAM, "relink", env=ascii_only).out
    assert repo.read("memos/潮.md") == memo("é.md#marée")


def test_a_collection_that_is_yet_to_come_fails_nothing_and_a_commit_stays_quiet(repo):
    repo.stage({".ascribe-hooks.toml": '[[collections]]\nroot = "notes"\n', "README.md": "# Tides\n"})
    assert repo.run("check").code == 0
    assert "`notes`" in repo.run("check").said
    assert "`notes`" not in repo.run("check", "--staged").said
    assert "`notes`" not in repo.write({"notes/a.md": "# A\n"}).run("check").said
