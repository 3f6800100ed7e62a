"""The commits that the hook passes without running a rule."""

import contextlib
import os

import pytest

from ascribe_hooks.catalog import CATALOG
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.hooks.harmless import is_harmless
from ascribe_hooks.relink.plain_edits import ordinary_change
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


def seems_harmless(repo):
    with contextlib.chdir(repo.path), contextlib.closing(Workspace(CATALOG)) as workspace:
        return is_harmless(ordinary_change(workspace))


def has_nothing_to_say(repo):
    plan = repo.relink("--staged", "--dry-run")
    return not (repo.findings("--staged") or plan["rewrites"] or plan["left"])


@pytest.mark.parametrize("edit", HARMLESS.values(), ids=HARMLESS)
def test_a_harmless_edit(repo, edit):
    repo.commit(FILES)
    assert seems_harmless(repo.stage(edit))
    assert has_nothing_to_say(repo)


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
def test_what_seems_harmless_gives_check_and_relink_nothing(repo, seed):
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
        if seems_harmless(repo.stage({name: "\n".join(lines)})):
            passed += 1
            assert has_nothing_to_say(repo)
        repo.commit()
    assert passed
