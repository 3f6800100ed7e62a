"""The search for lost names runs in another process when history is long."""

import os
import sys

import pytest

from ascribe_hooks.repo.workers import started_aside
from ascribe_hooks.review import examining

can_fork = pytest.mark.skipif(sys.platform != "linux" or os.cpu_count() == 1, reason="the work is then done in place")


def test_the_review_is_the_same(repo, monkeypatch):
    repo.commit({"src/tide.py": "def read_gauge():\n    pass\n", "AGENTS.md": "Call `read_gauge()` first.\n"})
    repo.edit("src/tide.py", "read_gauge", "poll_gauge").commit()
    in_place = repo.run("review", "--format", "json").json
    monkeypatch.setattr(examining, "_COMMITS_WORTH_A_WORKER", 0)
    assert [finding["fix"]["reason"] for finding in in_place["findings"]] == ["`read_gauge` became `poll_gauge`"]
    assert repo.run("review", "--format", "json").json == in_place


@can_fork
def test_the_work_is_done_in_another_process():
    assert started_aside(os.getpid)() != os.getpid()


@can_fork
@pytest.mark.parametrize("failure", [lambda: os._exit(1), lambda: 1 / 0])
def test_work_that_fails_there_is_done_here(failure, capfd):
    parent = os.getpid()
    assert started_aside(lambda: "done" if os.getpid() == parent else failure())() == "done"
    assert capfd.readouterr().err == ""
