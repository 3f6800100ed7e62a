import pytest

from ascribe_hooks.repo import search
from sandbox import posix_only

FILES = {
    "plain.py": "# See docs/Guide.md\n",
    "a b/é.txt": "ÉTÉ.MD",
    "marks.txt": "c++ (a|b) [x] {1} ^$ \\d -e",
    "near.txt": "guideXmd c+ a",
    "latin.txt": b"caf\xe9 guide.md",
    "image.png": b"\0guide.md",
    "no-diff.lock": "guide.md",
    ".gitattributes": "*.lock -diff\n",
}
SEARCHES = [
    (["GUIDE.md"], {"plain.py", "latin.txt", "no-diff.lock"}),
    (["été.md", "absent"], {"a b/é.txt"}),
    (["c++ (a|b) [x] {1} ^$ \\d -e"], {"marks.txt"}),
    ([*(f"word {number}" for number in range(3000)), "x] {1"], {"marks.txt"}),
    (["absent"], set()),
    ([], set()),
]
GREP_SETTINGS = {"grep.patternType": "fixed", "grep.lineNumber": "true", "color.ui": "always", "submodule.recurse": "1"}


def test_every_kind_of_snapshot_answers_alike(repo, folder, opened):
    repo.commit(FILES)
    for name, value in GREP_SETTINGS.items():
        repo.git("config", name, value)
    repository = opened(repo)
    for snapshot in (repository.index, repository.head, repository.work_tree, opened(folder.write(FILES)).work_tree):
        assert [snapshot.files_holding(words) for words, _ in SEARCHES] == [found for _, found in SEARCHES]


def test_each_snapshot_searches_its_own_bytes(repo, opened):
    repo.commit({"committed": "word", "staged": "", "edited": "", ".gitignore": "ignored\n"})
    repo.stage({"committed": "", "staged": "word"})
    repo.write({"staged": None, "edited": "word", "untracked": "word", "ignored": "word"})
    repository = opened(repo)
    assert repository.head.files_holding(["word"]) == {"committed"}
    assert repository.index.files_holding(["word"]) == {"staged"}
    assert repository.work_tree.files_holding(["word"]) == {"edited", "untracked"}


@pytest.mark.parametrize("most_read_singly", [0, 500])
def test_the_index_is_searched_whatever_the_disk_holds(repo, opened, monkeypatch, most_read_singly):
    monkeypatch.setattr(search, "_MOST_READ_SINGLY", most_read_singly)
    names = {"plain", "edited", "deleted", "assumed", "skipped", "wide", "filtered"}
    repo.commit(dict.fromkeys(names, "word\n") | {"other": ""})
    repo.git("config", "filter.hide.smudge", "sed s/word/hidden/")
    repo.git("config", "filter.hide.clean", "sed s/hidden/word/")
    repo.write({".gitattributes": "wide working-tree-encoding=UTF-16LE\nfiltered filter=hide\n"})
    repo.write({"wide": None, "filtered": None}).git("checkout", "--", "wide", "filtered")
    repo.git("update-index", "--assume-unchanged", "assumed")
    repo.git("update-index", "--skip-worktree", "skipped")
    repo.write({"edited": "", "deleted": None, "assumed": "", "skipped": None, "other": "word"})
    assert opened(repo).index.files_holding(["word"]) == names


def test_the_index_is_the_one_that_git_names(repo, opened, monkeypatch):
    repo.commit({"a.txt": ""})
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.path / ".git/other-index"))
    repo.stage({"a.txt": "word"})
    assert opened(repo).index.files_holding(["word"]) == {"a.txt"}


def test_a_partial_clone_fetches_nothing(repo, opened):
    repo.commit({"here.txt": "word", "far/away.txt": "another word"})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone("clone", "--filter=blob:none", "--sparse")
    packs = sorted(clone.path.glob(".git/objects/pack/*"))
    repository = opened(clone)
    for snapshot in (repository.index, repository.head, repository.work_tree):
        assert snapshot.files_holding(["word"]) == {"here.txt"}
    assert sorted(clone.path.glob(".git/objects/pack/*")) == packs


@posix_only
def test_a_symlink_is_no_file(repo, opened):
    (repo.path / "link").symlink_to("word")
    index = opened(repo.stage({"word": "word"})).index
    assert (index.files, index.files_holding(["word"])) == (["word"], {"word"})
    assert (index.is_symlink("link"), index.is_symlink("word"), index.is_symlink("absent")) == (True, False, False)
