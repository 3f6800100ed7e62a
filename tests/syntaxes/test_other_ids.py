import pytest

PAGE = "".join(f"## Read & write {number}\n\n" for number in range(6))
GITHUB = '[[collections]]\nroot = ""\nslugs = "github"\n'


@pytest.mark.parametrize(
    ("folder", "theirs", "githubs", "settings", "broken"),
    [
        ("docs/", 3, 1, "", 0),
        ("docs/", 2, 0, "", 2),
        ("docs/", 4, 2, "", 4),
        ("docs/", 3, 0, GITHUB, 3),
        ("", 3, 0, "", 3),
    ],
)
def test_a_folders_links_show_how_its_ids_are_spelt(repo, folder, theirs, githubs, settings, broken):
    ids = [f"read-write-{n}" for n in range(theirs)] + [f"read--write-{n}" for n in range(theirs, theirs + githubs)]
    links = "".join(f"[a](a.md#{name})\n" for name in ("gone", *ids))
    repo.write({f"{folder}a.md": PAGE, f"{folder}b.md": links, ".ascribe-hooks.toml": settings})
    assert repo.findings() == [f"{folder}b.md:{line} anchor-broken" for line in range(1, broken + 2)]
