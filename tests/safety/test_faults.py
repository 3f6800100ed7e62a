import os
import shutil
import signal
import subprocess
import sys

import pytest

from sandbox import PROGRAM, linux_only, page, posix_only, prose

pytestmark = posix_only
PAGES = [f"from-{number}.md" for number in range(8)]
OLD, NEW = (b"[a](guide.md#%s)\n" % name for name in (b"setup", b"install"))
# Under a limit on file size, Python would leave cut-off bytecode for every later run to trip over.
NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "1"}


@pytest.fixture
def renamed(repo):
    repo.commit({"guide.md": page("Setup")} | dict.fromkeys(PAGES, OLD))
    repo.commit({"guide.md": page("Install=Setup")})
    return repo


def texts(repo):
    files = repo.files()
    assert sorted(files) == [*PAGES, "guide.md"]
    return [files[name] for name in PAGES]


def relink_with_a_fault(repo, event, fault, condition="'-draft-' in str(arguments[0])", times=4):
    """Run the real program, and a line of Python just before an event: by default, the fourth on a draft."""
    script = f"""
import os, signal, sys
from ascribe_hooks.cli import run
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
seen = []
def watch(event, arguments):
    if event == {event!r} and {condition}:
        seen.append(event)
        if len(seen) == {times}:
            {fault}
sys.addaudithook(watch)
run()
"""
    return repo.spawn(sys.executable, "-c", script, "relink", env=NO_BYTECODE)


@pytest.mark.parametrize("event", ["open", "os.chmod", "os.rename"])
@pytest.mark.parametrize(("name", "code"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_signal_leaves_each_file_whole_and_a_second_run_finishes(renamed, event, name, code):
    result = relink_with_a_fault(renamed, event, f"signal.raise_signal(signal.{name})")
    assert (result.code, result.err) == (code, "")
    assert texts(renamed) == [NEW] * 3 + [OLD] * 5
    renamed.relink()
    assert texts(renamed) == [NEW] * 8


def test_a_file_edited_meanwhile_is_not_overwritten(renamed):
    result = relink_with_a_fault(renamed, "os.chmod", f"open({PAGES[3]!r}, 'a').write('Typed.')")
    assert texts(renamed) == [NEW] * 3 + [OLD + b"Typed."] + [NEW] * 4
    assert "edited while relink ran" in result.out


def limited(kind, amount):
    import resource

    return lambda: resource.setrlimit(getattr(resource, kind), (amount, amount))


def test_a_full_disk(renamed):
    padding = b"Padding.\n" * 1000
    renamed.commit({PAGES[3]: OLD + padding})
    result = renamed.spawn(*PROGRAM, "relink", env=NO_BYTECODE, preexec_fn=limited("RLIMIT_FSIZE", 4096))
    assert (result.code, f"can't write {PAGES[3]}" in result.err, PAGES[2] in result.out) == (2, True, True)
    assert texts(renamed) == [NEW] * 3 + [OLD + padding] + [OLD] * 4
    renamed.relink()
    assert texts(renamed) == [NEW] * 3 + [NEW + padding] + [NEW] * 4


@pytest.mark.parametrize("title", ["Install", "Go"])
def test_a_hard_link_stays_one_file(repo, tmp_path, title):
    repo.commit({"guide.md": page("Setup"), "a.md": OLD})
    repo.commit({"guide.md": page(f"{title}=Setup")})
    os.link(repo.path / "a.md", tmp_path / "twin.md")
    repo.relink()
    assert (tmp_path / "twin.md").samefile(repo.path / "a.md")
    assert repo.read("a.md") == f"[a](guide.md#{title.lower()})\n"


def test_a_hard_link_that_cannot_grow_is_left_whole(renamed, tmp_path):
    os.link(renamed.path / PAGES[3], tmp_path / "twin.md")
    # The disk fills once the draft is written.
    fault = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({len(OLD) + 1},) * 2)"
    result = relink_with_a_fault(
        renamed, "open", fault, f"arguments[:2] == ({str(renamed.path / PAGES[3])!r}, 'r+')", 1
    )
    assert (result.code, f"can't write {PAGES[3]}" in result.err) == (2, True)
    assert texts(renamed) == [NEW] * 3 + [OLD] * 5


@linux_only
def test_extended_attributes_are_kept(renamed):
    try:
        os.setxattr(renamed.path / PAGES[0], "user.tag", b"red")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    renamed.relink()
    assert (texts(renamed), os.getxattr(renamed.path / PAGES[0], "user.tag")) == ([NEW] * 8, b"red")


def test_several_runs_at_once(renamed):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": renamed.path}
    runs = [subprocess.Popen([*PROGRAM, command], **pipes) for command in ("relink", "check") * 3]
    assert [run.communicate()[1] for run in runs] == [b""] * 6
    assert (texts(renamed), renamed.findings()) == ([NEW] * 8, [])


def without_privileges():
    """Root may write anywhere, so it runs the program without the capabilities that allow that."""
    if os.geteuid():
        return []
    command = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if subprocess.run(f"{' '.join(command)} true", shell=True, check=False).returncode:
        pytest.skip("root can't give up its privileges here")
    return command


def test_a_read_only_git_directory(renamed):
    user = without_privileges()
    renamed.spawn("chmod", "-R", "a-w", ".git")
    try:
        assert "8 warnings." in renamed.spawn(*user, *PROGRAM, "check").out.splitlines()
        assert renamed.spawn(*user, *PROGRAM, "relink").code == 0
    finally:
        renamed.spawn("chmod", "-R", "u+w", ".git")
    assert texts(renamed) == [NEW] * 8
    assert not (renamed.path / ".git/ascribe-hooks").exists()


def test_a_page_that_cannot_be_opened_or_written(renamed):
    user = without_privileges()
    renamed.write({"private.md": "# Part", "linking.md": "[a](private.md#part)"})
    (renamed.path / "private.md").chmod(0)
    (renamed.path / PAGES[0]).chmod(0o444)
    output = renamed.spawn(*user, *PROGRAM, "check").out
    assert ("private.md:1:1: error page-unreadable" in output, "linking.md" in output) == (True, False)
    result = renamed.spawn(*user, *PROGRAM, "relink")
    assert (result.code, f"{PAGES[0]}: it is read-only" in result.err) == (2, True)


@pytest.mark.parametrize("command", ["check", "relink", "review", "rules", "--help"])
def test_a_closed_pipe(renamed, command):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, command], cwd=renamed.path, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0 if command == "--help" else 128 + signal.SIGPIPE, b"")


@linux_only
def test_output_that_cannot_be_written_is_not_a_success(renamed):
    result = renamed.spawn("sh", "-c", "ascribe-hooks review > /dev/full")
    assert (result.code, "No space left" in result.err) == (2, True)


def test_a_named_pipe_is_not_waited_for(renamed, folder):
    for place in (renamed, folder):
        os.mkfifo(place.path / "pipe.md")
        assert "pipe.md" not in place.spawn(*PROGRAM, "check", timeout=60).said


def lose_object(repo, name):
    blob = repo.git("rev-parse", name).out.strip()
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()


def test_an_object_that_git_has_lost(renamed):
    lose_object(renamed, "HEAD:guide.md")
    for command in ("check", "relink"):
        result = renamed.run(command)
        assert (result.code, "guide.md is missing from git's object store" in result.err) == (2, True)


@pytest.mark.parametrize("lost", ["demo.txt", "guide.md", "AGENTS.md", "MEM/lone.md", "src/app.py", "src/b.py"])
def test_review_survives_an_old_file_that_git_has_lost(repo, lost):
    agents = "# Agents\n\nSee `src/app.py`, and `read_gauge` in `src/b.py`.\n" + prose(1)
    old = {"demo.txt": prose(2), "guide.md": page("Setup"), "AGENTS.md": agents, "MEM/lone.md": page("Lone")}
    code = {"src/app.py": "x = 1\n", "src/b.py": "def read_gauge(): pass\n"}
    repo.copy_fixture("mem").commit(old | code | {"a.md": OLD})
    new = {"guide.md": page("Install=Setup"), "AGENTS.md": agents + "More.\n", "MEM/lone.md": page("Lone", "More")}
    repo.commit(new | {"demo.txt": None, "film.txt": prose(3), "src/app.py": None, "src/b.py": "def poll(): pass\n"})
    with_everything = repo.findings(command="review")
    lose_object(repo, f"HEAD~:{lost}")
    shutil.rmtree(repo.path / ".git/ascribe-hooks", ignore_errors=True)
    without = repo.findings(command="review")
    assert set(repo.findings()) <= set(without) <= set(with_everything)
    assert "MEM/lone.md:1 page-orphan" in without


def test_review_says_that_it_skipped_what_git_has_lost(renamed):
    lose_object(renamed, "HEAD~:guide.md")
    result = renamed.run("review")
    assert (result.code, result.err) == (0, "ascribe-hooks: skipped 1 file version that git has lost; try `git fsck`\n")
