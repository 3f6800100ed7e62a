"""The cost of a run, counted in modules and parses: never in seconds."""

import multiprocessing
import os
import sys

import pytest

from ascribe_hooks.formats.readers import PAGE
from ascribe_hooks.repo import cache, facts
from ascribe_hooks.repo.facts import Reader, as_line
from ascribe_hooks.repo.workers import parse_shared
from sandbox import linux_only, page, project

HEAVY = {"git", "markdown_it", "pyromark", "yaml", "frontmatter", "rapidfuzz", "pathspec"}
COUNTING = """
import sys
from ascribe_hooks.cli import main
parsed = []
sys.setprofile(lambda frame, event, _: event == "call" and frame.f_code.co_name in ("scan", "read_source", "glance")
               and parsed.append(frame.f_code.co_name))
for stage in sys.argv[1:]:
    main(["hook", stage])
print(*parsed, *sys.modules)
"""


@pytest.fixture
def warm(repo):
    pages = {f"notes/{number}.md": page(f"Part {number}") + "[a](0.md#part-0)" for number in range(30)}
    repo.commit(project() | pages)
    repo.commit({"code.py": ""})
    assert repo.findings() == []
    return repo


def work_of_a_commit(repo, stages=("pre-commit", "post-commit")):
    return repo.spawn(sys.executable, "-c", COUNTING, *stages).out.split()


def test_a_commit_that_touches_no_page_imports_no_parser(warm):
    work = work_of_a_commit(warm.stage({"code.py": "pass\n", "new.py": ""}))
    assert "ascribe_hooks.core.engine" in work
    assert HEAVY.isdisjoint(work)


def test_a_commit_that_edits_a_page_parses_only_that_one(warm):
    work = work_of_a_commit(warm.edit("notes/7.md", "[a]", "See [a]").stage())
    assert [work.count(name) for name in ("glance", "scan", "read_source", "git")] == [0, 1, 0, 0]


def test_an_ordinary_edit_loads_no_planner(repo):
    repo.commit({"guide.md": page("Setup"), "code.py": ""})
    work = work_of_a_commit(
        repo.stage({"guide.md": page("Setup") + "[More](#setup).\n", "code.py": "pass\n"}), ["pre-commit"]
    )
    assert "ascribe_hooks.core.reach" in work
    assert "ascribe_hooks.relink.planner" not in work


def test_adding_someone_elses_url_loads_no_reader_of_urls(repo):
    repo.commit({"guide.md": "[a][b]\n\n[b]: guide.md\n"})
    work = work_of_a_commit(repo.edit("guide.md", "[a]", "<https://tides.example/a/b> [a]").stage())
    assert {"ascribe_hooks.syntaxes.repository_urls", "ascribe_hooks.layouts.lost_definitions"}.isdisjoint(work)
    assert "ascribe_hooks.syntaxes.mirrors" in work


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


@pytest.mark.parametrize("changed", ["sites/hugo.py", "core/state.py", "RECORD"])
def test_the_stamp_follows_the_code(folder, changed):
    record = "ascribe_hooks-1.dist-info/RECORD"
    name = record if changed == "RECORD" else f"ascribe_hooks/{changed}"
    stamps = [
        cache.code_stamp(str(folder.write({name: f"ascribe_hooks/a.py,sha256={text}"}).path / "ascribe_hooks"))
        for text in ("one", "two", "one")
    ]
    assert stamps[0] == stamps[2] != stamps[1]


BLOBS = [f"# Page {number}\n\n[é](a.md)\n".encode() for number in range(100)]


def with_process_id(data):
    return f"{os.getpid()} {as_line(PAGE.portable(data))}"


def dying_in_a_worker(data):
    if multiprocessing.parent_process() and data == BLOBS[50]:
        os._exit(1)
    return as_line(PAGE.portable(data))


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setenv("PYTHONSAFEPATH", "")


@linux_only
def test_workers_do_the_parsing(two_cores):
    processes, lines = zip(*(line.split(" ", 1) for _, line in parse_shared(with_process_id, BLOBS)), strict=True)
    assert str(os.getpid()) not in processes
    assert list(lines) == [as_line(PAGE.parse(data)) for data in BLOBS]


@linux_only
def test_a_worker_that_dies_loses_nothing(two_cores):
    assert list(parse_shared(dying_in_a_worker, iter(BLOBS))) == [(data, as_line(PAGE.parse(data))) for data in BLOBS]


def test_every_page_of_several_batches_gets_its_own_facts(repo, opened, two_cores, monkeypatch):
    monkeypatch.setattr(facts, "_WORTH_WORKERS_BYTES", 30)
    monkeypatch.setattr(facts, "_BATCH_BYTES", 100)
    pages = {"empty.md": ""} | {f"{number}.md": f"# Part {number}" for number in range(47)}
    repo.commit(pages)
    snapshot, stored = opened(repo).index, cache.Cache(None)
    facts.Facts(stored).get_each(PAGE, snapshot, pages)
    for path, text in pages.items():
        assert stored.get(PAGE.kind, snapshot.blob_id(path)) == as_line(PAGE.parse(text.encode()))


def test_workers_go_on_to_parse_only_the_pages_that_point_at_something(repo, two_cores):
    filler = "Some words.\n" * 100_000
    repo.commit({"linking.md": filler + "[a](gone.md)", "plain.md": filler})
    assert repo.findings() == ["linking.md:100001 link-broken"]
    stored = cache.Cache(str(repo.path / ".git/ascribe-hooks"))
    blobs = repo.git("rev-parse", "HEAD:linking.md", "HEAD:plain.md").out.split()
    known = [[stored.get(kind, blob) is not None for kind in ("glance", "page")] for blob in blobs]
    assert known == [[True, True], [True, False]]


def test_spawned_workers_import_nothing_from_the_repository(repo):
    repo.write({"multiprocessing.py": "open('ran', 'w')"})
    script = """
import os, sys
from ascribe_hooks.formats.readers import PAGE
from ascribe_hooks.repo import workers
from types import SimpleNamespace
workers.sys, os.cpu_count = SimpleNamespace(platform="darwin"), lambda: 2
sys.flags = SimpleNamespace(**{name: 0 for name in dir(sys.flags) if "__" not in name})  # as if without -P
print(len(list(workers._in_workers(PAGE.portable, [b"# A"] * 40))))
"""
    assert repo.spawn(sys.executable, "-P", "-c", script) == (0, "40\n", "")
    assert not (repo.path / "ran").exists()


@linux_only
def test_workers_end_when_their_parent_is_killed(repo):
    script = """
import multiprocessing, os
from ascribe_hooks.repo.workers import parse_shared
os.cpu_count = lambda: 2
def parse(data):
    if data:
        os.kill(multiprocessing.parent_process().pid, 9)
    return ""
list(parse_shared(parse, [b"a"]))
"""
    # The output pipes close only when the last worker has ended.
    assert repo.spawn(sys.executable, "-c", script, timeout=60).code == -9


def test_readers_with_other_arguments_do_not_share_facts():
    assert Reader("a", "m:f", list, "{}").variant != Reader("a", "m:f", list, '{"tabs": {}}').variant
