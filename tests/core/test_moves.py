import contextlib

import pytest

from ascribe_hooks.core.moves import Moves
from ascribe_hooks.core.overwrites import may_have_overwrites
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.repo.snapshot import Snapshot
from sandbox import prose

LICENCE = "".join(f"{prose(f'clause {number}', 12)}\n" for number in range(20))
FORM = "## Status\n\n## Context\n\n" + "".join(f"{prose(f'ask {n}', 9)} NAME {prose(n, 9)}\n" for n in range(12))


def text(topic, more=""):
    return f"# {topic}\n\n{prose(topic)}\n\n{prose(topic * 2)}\n{more}"


def licensed(topic, more=""):
    return f"{LICENCE}\n# {topic}\n\n{prose(topic, 10)}\n{more}"


def form(name):
    return f"# {name}\n\n" + FORM.replace("NAME", name)


def step(number, topic):
    return f"# Step {number}\n\n{LICENCE}\n{prose(topic)}\n"


A, B, C = text("A"), text("B"), text("C")
EDITED = text("A", "More.\n")

# Each row: the files before, the change, and the moves.
CASES = {
    "moved and edited": ({"a.md": A}, {"a.md": None, "b.md": EDITED}, {"a.md": "b.md"}),
    "a licence that another page has": (
        {"a.md": licensed("A"), "far/away/c.md": licensed("C")},
        {"a.md": None, "b.md": licensed("B")},
        {},
    ),
    "a licence, and the same name": (
        {"a/README.md": licensed("A"), "c.md": licensed("C")},
        {"a/README.md": None, "b/README.md": licensed("B")},
        {},
    ),
    "a licence in a comment": (
        {"a.md": f"<!--\n{LICENCE}-->\n# A\n"},
        {"a.md": None, "b.md": f"<!--\n{LICENCE}-->\n# B\n"},
        {},
    ),
    "a licence that another new page has": (
        {"a.md": licensed("A")},
        {"a.md": None, "b.md": licensed("B"), "c.md": licensed("C", prose("long", 900))},
        {},
    ),
    "a licence in code": (
        {"a.py": licensed("A"), "c.py": licensed("C")},
        {"a.py": None, "b.py": licensed("B")},
        {},
    ),
    "a move under a licence": (
        {"a.md": licensed("A"), "c.md": licensed("C")},
        {"a.md": None, "b.md": licensed("B"), "d.md": licensed("A", "More.\n")},
        {"a.md": "d.md"},
    ),
    "a form that is filled in": ({"a.md": form("A"), "c.md": form("C")}, {"a.md": None, "b.md": form("B")}, {}),
    "a form that is not": ({"a.md": FORM, "form.md": FORM}, {"a.md": None, "b.md": FORM}, {}),
    "one version of a page": ({"v1/a.md": A, "v2/a.md": A}, {"v2/a.md": None, "v2/b.md": A}, {"v2/a.md": "v2/b.md"}),
    "one version, edited": ({"v1/a.md": A, "v2/a.md": A}, {"v2/a.md": None, "v2/b.md": EDITED}, {"v2/a.md": "v2/b.md"}),
    "files that every package has": (
        {"a/__init__.py": "", "a/LICENSE": LICENCE, "a/README.md": A, "c/LICENSE": LICENCE},
        dict.fromkeys(["a/__init__.py", "a/LICENSE", "a/README.md"])
        | {"b/__init__.py": "", "b/LICENSE": LICENCE, "b/README.md": B},
        {"a/__init__.py": "b/__init__.py", "a/LICENSE": "b/LICENSE"},
    ),
    "rewritten as its folder moves": (
        {"a/c.md": C, "a/README.md": A},
        {"a/c.md": None, "a/README.md": None, "b/c.md": C, "b/README.md": B},
        {"a/c.md": "b/c.md", "a/README.md": "b/README.md"},
    ),
    "empty files": (
        {"a/x/i.py": "", "a/y/i.py": "", "a/j.py": ""},
        dict.fromkeys(["a/x/i.py", "a/y/i.py", "a/j.py"]) | {"b/x/i.py": "", "b/y/i.py": "", "b/k.py": ""},
        {"a/x/i.py": "b/x/i.py", "a/y/i.py": "b/y/i.py"},
    ),
    **{
        f"a copy named {copy}": ({"a.md": A}, {"a.md": None, copy: A, "d/a.md": EDITED}, {"a.md": "d/a.md"})
        for copy in ("a.md.bak", "d/a.md.orig", "a.md~", "a.bak.md", "a copy.md", ".trash/a.md")
    },
    "only a backup": ({"a.md": A}, {"a.md": None, "a.md.bak": A}, {}),
    "into the trash": ({"v/a.md": A}, {"v/a.md": None, "v/.trash/a.md": A}, {}),
    "a backup that moves": ({"a.orig": A}, {"a.orig": None, "d/a.orig": A}, {"a.orig": "d/a.orig"}),
    "another format": ({"a.md": A}, {"a.md": None, "a.markdown": B}, {"a.md": "a.markdown"}),
    "to MDX": ({"a.md": A}, {"a.md": None, "a.mdx": EDITED}, {"a.md": "a.mdx"}),
    "a shift": ({"1.md": A, "2.md": B}, {"1.md": None, "2.md": A, "3.md": B}, {"1.md": "2.md", "2.md": "3.md"}),
    "a step is inserted": (
        {"1.md": step(1, "A"), "2.md": step(2, "B"), "3.md": step(3, "C")},
        {"2.md": step(2, "new"), "3.md": step(3, "B"), "4.md": step(4, "C")},
        {"2.md": "3.md", "3.md": "4.md"},
    ),
    "a step is dropped": ({"1.md": A, "2.md": B}, {"1.md": B, "2.md": None}, {"2.md": "1.md"}),
    "a swap": ({"a.md": A, "b.md": B}, {"a.md": B, "b.md": EDITED}, {"a.md": "b.md", "b.md": "a.md"}),
    "images swap": ({"a": b"\0a", "b": b"\0b"}, {"a": b"\0b", "b": b"\0a"}, {"a": "b", "b": "a"}),
    "a step begins as a copy": ({"1.md": A}, {"1.md": EDITED, "2.md": A}, {}),
    "a step is merged into another": ({"1.md": A, "2.md": B}, {"1.md": A + B, "2.md": None}, {}),
    "archived and begun again": ({"news.md": A}, {"news.md": B, "news-2020.md": A}, {}),
    "a new front page": ({"README.md": A, "b.md": B}, {"README.md": B, "b.md": None, "a.md": A}, {"b.md": "README.md"}),
}


@contextlib.contextmanager
def change_in(repo):
    """The arguments of Moves, from HEAD to the work tree."""
    with contextlib.chdir(repo.path), contextlib.closing(Repository()) as repository:
        before, after = repository.head, repository.work_tree
        changed = after.differing(before)
        removed, added = ({path for path in changed if path not in side} for side in (after, before))
        yield before, after, removed, added, changed - removed - added


@pytest.mark.parametrize(("files", "change", "moves"), CASES.values(), ids=CASES)
def test_moves(repo, files, change, moves):
    repo.commit(files)
    with change_in(repo.write(change)) as arguments:
        found = Moves(*arguments)
        assert (found.files, found.origins) == (moves, {new: old for old, new in moves.items()})
        if not arguments[-1].isdisjoint([*moves, *moves.values()]):
            assert may_have_overwrites(*arguments)


def test_a_folder_does_not_follow_the_files_that_every_package_has(repo):
    files, change, _ = CASES["files that every package has"]
    repo.commit(files)
    with change_in(repo.write(change)) as arguments:
        assert Moves(*arguments).folder("a") is None


def test_a_page_whose_place_was_taken(repo):
    files, change, _ = CASES["a step is dropped"]
    repo.commit(files)
    with change_in(repo.write(change)) as arguments:
        moves = Moves(*arguments)
        assert "1.md" in moves.origins and "1.md" not in moves.files


def test_an_ordinary_edit_is_no_shift_and_no_text_is_read_to_know(repo, monkeypatch):
    repo.commit({"1.md": A, "2.md": B, "gone.md": C, "emptied.md": "Text."})
    repo.stage({"1.md": EDITED, "2.md": B + "More.", "gone.md": None, "new.md": C, "emptied.md": "", "empty.md": ""})
    with change_in(repo) as arguments:
        monkeypatch.delattr(Snapshot, "read")
        monkeypatch.delattr(Snapshot, "read_each")
        assert not may_have_overwrites(*arguments)


@pytest.mark.parametrize("is_updated", [False, True])
def test_a_submodule(repo, is_updated):
    repo.commit({"a.md": A})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", repo.path.as_uri(), "lib")
    repo.commit()
    repo.git("mv", "lib", "vendored")
    if is_updated:
        repo.git("-C", "vendored", "commit", "--allow-empty", "--message", "Update")
    with change_in(repo.stage()) as arguments:
        moves = Moves(*arguments)
        assert (moves.files, moves.through_submodule("lib/docs/a.md")) == ({"lib": "vendored"}, "vendored/docs/a.md")


@pytest.mark.parametrize(("updated", "is_followed"), [(3, True), (120, False)])
def test_a_large_update_of_vendored_code_is_paired_by_bytes_alone(repo, updated, is_followed):
    def library(folder, ending):
        return {f"vendor/{folder}/{folder}{at}.go": prose(f"part{at}") + ending for at in range(updated)}

    links = "[a](vendor/old/old0.go) [b](vendor/old/same.go) [c](a.md)"
    old = library("old", "") | {"vendor/old/same.go": B, "a.md": A}
    repo.commit(old | {"index.md": links})
    repo.stage(dict.fromkeys(old) | library("new", " more") | {"vendor/same.go": B, "b.md": EDITED})
    repo.relink("--staged")
    edited = "vendor/new/new0.go" if is_followed else "vendor/old/old0.go"
    assert repo.read("index.md") == f"[a]({edited}) [b](vendor/same.go) [c](b.md)"
