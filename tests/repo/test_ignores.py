import random

from ascribe_hooks.repo.ignores import Ignores

PATTERNS = [
    *("*.log", "!keep.log", "build/", "/build", "a/**/b", "**/b", "a/*", "!a/b", "b", "a/**", "[ab]", "?.md", "*"),
    *("!*/", "!*.md", "\\#x", "x ", "[!a]", "a/b/", "# b", "[", "/a/b/x.log"),
]
NAMES = ["a", "b", "build", "keep.log", "x.log", "x", "#x", "x.md"]


def test_a_path_longer_than_any_file_system_holds():
    ignores, deep = Ignores.of(["/build/", "*.log"]), "a/" * 50_000
    assert (ignores.covers(f"build/{deep}x"), ignores.covers(f"{deep}x")) == (True, False)


def test_agrees_with_git_on_generated_ignore_files(repo):
    for seed in range(150):
        chance = random.Random(seed)
        files = {name: "\n".join(chance.sample(PATTERNS, 3)).encode() for name in (".gitignore", "a/.gitignore")}
        repo.write(files)
        # No path ends in `a`, which is a folder on disk.
        paths = {"/".join([*chance.choices(NAMES[:3], k=chance.randint(0, 3)), name]) for name in NAMES[1:] * 3}
        by_git = set(repo.spawn("git", "check-ignore", *paths).out.split())
        ignores = Ignores(lambda name, files=files: files.get(name, b""), None)
        assert set(filter(ignores.covers, paths)) == by_git, files
