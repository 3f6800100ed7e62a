"""Only proof stops a commit: not someone else's files, and not links that we may be misreading."""

import re

import pytest

from sandbox import page


def levels(repo, *words):
    found = repo.run("check", "--format", "json", *words).json["findings"]
    return [(one["path"], one["level"]) for one in found]


@pytest.mark.parametrize(
    ("name", "files", "is_checked"),
    [
        ("vendor/a/README.md", {}, False),
        ("web/node_modules/a.md", {}, False),
        ("third_party/a.md", {}, False),
        ("docs/vendor.md", {}, True),
        ("api/a.md", {".gitattributes": "api/** linguist-generated=true\r\n"}, False),
        ("api/a.md", {"api/.gitattributes": "*.md text linguist-vendored"}, False),
        ("api/a.md", {".gitattributes": "*.md linguist-generated\napi/a.md -linguist-generated"}, True),
        ("api/a.md", {".gitattributes": "# api/** linguist-generated\napi linguist-generated"}, True),
        ("vendor/a.md", {".gitattributes": "vendor/** linguist-vendored=false"}, True),
        ("vendor/ours/a.md", {".ascribe-hooks.toml": '[[collections]]\nroot = "vendor/ours"'}, True),
    ],
)
def test_vendored_and_generated_files(repo, name, files, is_checked):
    repo.commit(files | {name: "[a](/guide.md)", "guide.md": page("Setup")})
    repo.move("guide.md", "manual.md")
    assert bool(repo.findings()) == bool(repo.relink()["rewrites"]) == is_checked


COPIED = {f"copied/{number}.md": f"[a](/blog/{number}/) [b](/tags/{number}/) [c](0.md)" for number in range(5)}


@pytest.mark.parametrize(
    ("files", "name", "text", "level"),
    [
        (COPIED, "copied/new.md", "[a](/blog/new/)", "advice"),
        (COPIED, "copied/new.md", "[a](gone.md)", "warning"),
        (COPIED, "copied/new.md", "[a](0.md#gone)", "warning"),
        (COPIED | {".ascribe-hooks.toml": '[[collections]]\nroot = "copied"'}, "copied/new.md", "[a](/x/)", "warning"),
        (
            {f"docs/{number}.md": "[a](moved.md) [b](moved.md)" for number in range(9)},
            "docs/a.md",
            "[a](x.md)",
            "warning",
        ),
        ({}, "docs/a.md", " ".join(f"[a]({number}.md)" for number in range(9)), "warning"),
        ({}, "tests/fixtures/a.md", "[a](made-up.md)", "advice"),
        ({}, "tests/books/one/src/a.md", "[a](a.md) [b](a.md) [c](made-up.md)", "advice"),
        ({}, "tests/README.md", "[a](README.md) [b](README.md) [c](gone.md)", "warning"),
        ({}, "templates/a.md", "[a](../CONTRIBUTING.md)", "advice"),
    ],
)
def test_a_new_link_that_dangles(repo, files, name, text, level):
    repo.commit(files)
    assert set(levels(repo.stage({name: text}), "--staged")) == {(name, level)}


def test_a_link_that_held_is_a_warning_anywhere(repo):
    repo.commit(COPIED | {"copied/0.md": "[a](/docs/)", "docs/a.md": ""})
    assert levels(repo.stage({"docs/a.md": None}), "--staged") == [("copied/0.md", "warning")]


def test_only_the_text_of_a_full_check_gives_one_line_for_the_folder(repo):
    repo.commit(COPIED)
    first, hint, *_ = repo.run("check").out.splitlines()
    assert ("advice" in first, "10 of them" in first, '["/copied/"]' in hint) == (True, True, True)
    assert (
        len(repo.findings()) == len(repo.findings("copied")) == len(repo.run("check", "--format", "gitlab").json) == 10
    )


@pytest.mark.parametrize(("sound", "roots"), [(0, ["docs"]), (30, ["docs/a", "docs/b"])])
def test_folders_that_are_misread_alike_are_one_line(repo, sound, roots):
    files = {f"docs/{folder}/{name}": text for folder in "ab" for name, text in COPIED.items()}
    files = {name.replace("copied/", ""): text for name, text in files.items()}
    repo.commit(files | {"docs/c/index.md": "[a](/docs/c/)\n\n" * sound})
    assert re.findall(r'root = "(.*?)"', repo.run("check").out) == roots


def test_a_relative_link_to_a_markdown_file_is_not_softened_by_its_neighbours(repo):
    repo.commit({f"notes/{number}.md": f"[a](gone{number}.md) [b](../lost{number}.md)" for number in range(5)})
    assert {level for _, level in levels(repo)} == {"warning"}


@pytest.mark.parametrize(("kept", "found"), [("", []), ("[a](gone.md)", ["b.md:3 link-broken"])])
def test_an_old_broken_link_is_new_only_where_it_was_copied(repo, kept, found):
    repo.commit({"a.md": "# A\n\n[a](gone.md)"})
    assert repo.stage({"a.md": f"# A\n\n{kept}", "b.md": "# B\n\n[a](gone.md)"}).findings("--staged") == found
