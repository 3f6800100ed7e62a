"""The cost of a run, counted in modules and parses: never in seconds."""

import sys

import pytest

from ascribe_hooks.formats.readers import PAGE
from ascribe_hooks.repo import cache
from ascribe_hooks.repo.facts import Reader, as_line
from ascribe_hooks.repo.workers import parse_shared
from sandbox import page, project

HEAVY = {"git", "markdown_it", "pyromark", "yaml", "frontmatter", "rapidfuzz", "pathspec"}
COUNTING = """
import sys
from ascribe_hooks.cli import main
parsed = []
sys.setprofile(lambda frame, event, _: event == "call" and frame.f_code.co_name in ("scan", "read_source", "glance")
               and parsed.append(frame.f_code.co_name))
main(["hook", "pre-commit"])
main(["hook", "post-commit"])
print(*parsed, *sys.modules)
"""


@pytest.fixture
def warm(repo):
    pages = {f"notes/{number}.md": page(f"Part {number}") + "[a](0.md#part-0)" for number in range(30)}
    repo.commit(project() | pages)
    repo.commit({"code.py": ""})
    assert repo.findings() == []
    return repo


def work_of_a_commit(repo):
    return repo.spawn(sys.executable, "-c", COUNTING).out.split()


def test_a_commit_that_touches_no_page_imports_no_parser(warm):
    work = work_of_a_commit(warm.stage({"code.py": "pass\n", "new.py": ""}))
    assert "ascribe_hooks.core.engine" in work
    assert HEAVY.isdisjoint(work)


def test_a_commit_that_edits_a_page_parses_only_that_one(warm):
    work = work_of_a_commit(warm.edit("notes/7.md", "[a]", "See [a]").stage())
    assert [work.count(name) for name in ("glance", "scan", "read_source", "git")] == [1, 1, 0, 0]


def test_the_cache_keeps_the_newest_within_its_bound(tmp_path):
    keys = [f"00{number:038}" for number in range(1000)]
    first = cache.Cache(str(tmp_path / "cache"))
    for key in keys:
        first.put("page", key, "x" * 1000)
    first.save()
    assert sum(file.stat().st_size for file in (tmp_path / "cache").iterdir()) <= cache.MAX_SHARD_BYTES + 20
    second = cache.Cache(str(tmp_path / "cache"))
    assert (second.get("page", keys[0]), second.get("page", keys[-1])) == (None, "x" * 1000)


def test_a_cache_from_other_code_counts_as_empty(tmp_path):
    other = cache.Cache(str(tmp_path))
    other._stamp += 1
    other.put("page", "00", "wrong")
    other.save()
    assert cache.Cache(str(tmp_path)).get("page", "00") is None


@pytest.mark.parametrize("python", [sys.executable, "no-such-python"])
def test_workers_give_the_same_facts_even_if_they_cannot_start(python, monkeypatch):
    monkeypatch.setattr(sys, "executable", python)
    blobs = [f"# Page {number}\n".encode() + "[é](a.md)\n\n".encode() * 300 for number in range(200)]
    assert parse_shared(PAGE, blobs) == [as_line(PAGE.parse(data)) for data in blobs]


def test_readers_with_other_arguments_do_not_share_facts():
    assert Reader("a", "m:f", list, "{}").variant != Reader("a", "m:f", list, '{"tabs": {}}').variant
