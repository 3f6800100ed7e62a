"""The commits that give relink no file to look at, and those that only seem to."""

import contextlib
import os

import pytest

from ascribe_hooks.catalog import CATALOG
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.reach import unsettled_files
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.relink.planner import Planner
from generator import Generator
from sandbox import linux_only, memo, page, prose

GUIDE = page("Step 1=first", "Step 2=second") + "\nSee [home](README.md) and [old](gone.md).\n"
FILES = {"README.md": "# Home\n\n[Start](guide.md#step-1)\n", "guide.md": GUIDE, "app.py": "def read_gauge(): ...\n"}
IGNORED = "<!-- ascribe-hooks: ignore link-broken -->"

HARMLESS = {
    "nothing": {},
    "a sentence": {"guide.md": GUIDE + "\nMore.\n"},
    "lines that push the links down": {"guide.md": "An opening.\n\n" + GUIDE},
    "a link's text": {"guide.md": GUIDE.replace("[home]", "[the start]")},
    "a web link": {"guide.md": GUIDE + "\n[More](https://example.com/).\n"},
    "code": {"app.py": "pass\n"},
    "code and two pages": {"app.py": "", "guide.md": GUIDE + "More.\n", "README.md": FILES["README.md"] + "More.\n"},
}
# More files for the first commit, the edit, and what the hook then says.
HARMFUL = {
    "a new link": ({}, {"guide.md": GUIDE + "[a](typo.md)\n"}, "link-broken"),
    "an old broken link once more": ({}, {"guide.md": GUIDE + "[a](gone.md)\n"}, "link-broken"),
    "a fence that swallows a heading": ({}, {"guide.md": "```\n" + GUIDE}, "anchor-broken"),
    "sections that swap their text": (
        {},
        {"guide.md": page("Step 1=second", "Step 2=first") + GUIDE.splitlines()[-1]},
        "guide.md#step-2",
    ),
    "a deleted page": ({}, {"guide.md": None}, "link-broken"),
    "another encoding": ({}, {"guide.md": GUIDE.encode("utf-16")}, "page-unreadable"),
    "a suppression that loses its link": (
        {"a.md": f"{IGNORED}\n[a](gone.md)\n\nText.\n"},
        {"a.md": f"{IGNORED}\nText.\n\n[a](gone.md)\n"},
        "link-broken",
    ),
    "an agent's import": ({"CLAUDE.md": "Read.\n"}, {"CLAUDE.md": "Read @typo.md\n"}, "link-broken"),
    "a name that an agent file uses": ({"AGENTS.md": "Call `read_gauge`.\n"}, {"app.py": "pass\n"}, "symbol-missing"),
    "a long memory": ({"MEMORY.md": "Notes\n"}, {"MEMORY.md": "Notes\n" * 300}, "agent-file-long"),
    "an ignore rule": ({".gitignore": "gone.md\n"}, {".gitignore": ""}, "link-broken"),
    "settings": (
        {"pyproject.toml": "[tool.ascribe-hooks]\nexclude = ['guide.md']\n"},
        {"pyproject.toml": ""},
        "link-broken",
    ),
    "a site's navigation": (
        {"mkdocs.yml": "nav: [a.md]\n", "docs/a.md": "Text.\n"},
        {"mkdocs.yml": "nav: [typo.md]\n"},
        "link-broken",
    ),
    "a memo's quote": (
        {"ascribe.toml": "", "docs/a.md": "High tide.\n", "memos/why.md": memo("a.md", quote="High tide")},
        {"docs/a.md": "Low water.\n"},
        "memo-outdated",
    ),
}
STRAY_LINES = ["", "```", "---", "===", "<!--", "-->", "    ", "> ", "[", "`", "[a]: gone.md", IGNORED]


def is_settled(repo):
    with contextlib.chdir(repo.path), contextlib.closing(Workspace(CATALOG)) as workspace:
        head, index = map(workspace.state, (workspace.repository.head, workspace.repository.index))
        return unsettled_files(Change(head, index)) == set()


@pytest.mark.parametrize("edit", HARMLESS.values(), ids=HARMLESS)
def test_a_harmless_edit(repo, edit):
    repo.commit(FILES)
    assert is_settled(repo.stage(edit))
    assert repo.run("hook", "pre-commit") == (0, "", "")


@pytest.mark.parametrize(("files", "edit", "said"), HARMFUL.values(), ids=HARMFUL)
def test_an_edit_that_only_looks_harmless(repo, files, edit, said):
    repo.commit(FILES | files)
    assert said in repo.stage(edit).run("hook", "pre-commit").said


@linux_only
def test_a_page_that_becomes_a_symlink(repo):
    repo.commit(FILES)
    repo.write({"guide.md": None}).path.joinpath("guide.md").symlink_to("README.md")
    assert "anchor-broken" in repo.stage().run("hook", "pre-commit").said


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "6"))))
def test_a_settled_change_has_nothing_to_relink_in_any_file(repo, seed, monkeypatch):
    monkeypatch.setattr(Planner, "_concerned", lambda planner: None)
    generator = Generator(seed, fixtures=["markdown"])
    chance, passed = generator.chance, 0
    if seed % 2:
        del generator.files["AGENTS.md"]
    generator.start(repo)
    for _ in range(25):
        name = chance.choice(sorted(generator.files))
        lines = repo.read(name).split("\n")
        at = chance.randrange(len(lines))
        new_line = chance.choice([prose(chance.random()), chance.choice(STRAY_LINES), chance.choice(lines)])
        lines[at : at + chance.randrange(2)] = [new_line]
        if is_settled(repo.stage({name: "\n".join(lines)})):
            passed += 1
            plan = repo.relink("--staged", "--dry-run")
            assert (plan["rewrites"], plan["left"]) == ([], [])
        repo.commit()
    assert passed
