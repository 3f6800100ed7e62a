"""Real git operations, with plain hooks and under the real pre-commit and prek."""

import pytest

from ascribe_hooks.hooks import operations
from hooked import GUIDE, MEMO, MINE, NEW, OLD, REWORDED, commit, follow, reword_on_a_branch, with_hooks
from sandbox import PROGRAM, Repo, memo, page, project


class TestCommits:
    def test_a_rename_is_repaired_and_the_commit_passes_once_that_is_added(self, hooked):
        result = commit(hooked.stage({GUIDE: REWORDED}))
        assert (result.code, hooked.read(MEMO)) == (1, NEW)
        assert f"git add {MEMO}" in result.said
        assert commit(hooked.stage()).code == 0
        assert hooked.status() == []

    def test_a_deletion_alone_is_stopped(self, hooked):
        result = commit(hooked.stage({GUIDE: None}))
        assert (result.code, "memo-detached" in result.said) == (1, True)

    def test_advice_is_seen_and_passes(self, hooked):
        result = commit(hooked.stage({MEMO: memo("guide.md", "not there")}))
        assert (result.code, "memo-outdated" in result.said) == (0, True)

    def test_old_problems_neither_stop_a_commit_nor_get_repaired(self, hooked):
        hooked.commit({GUIDE: REWORDED})
        assert commit(hooked.stage({GUIDE: REWORDED + "\n## More\n"})).code == 0
        assert hooked.read(MEMO) == OLD

    def test_a_partial_commit_is_judged_by_what_it_holds(self, hooked):
        hooked.stage({MEMO: "Invalid, and staged."}).write({"notes.txt": "edit\n"})
        assert commit(hooked, "notes.txt").code == 0
        assert commit(hooked.write({MEMO: OLD, GUIDE: page("Intro")}), "--all").code == 1

    def test_a_repair_that_is_not_added_gives_the_command_again(self, hooked):
        commit(hooked.stage({GUIDE: REWORDED}))
        result = commit(hooked)
        assert (result.code, hooked.read(MEMO)) == (1, NEW)
        assert f"git add {MEMO}" in result.said

    def test_skip(self, usual):
        usual.stage({GUIDE: REWORDED})
        result = commit(usual, env={"SKIP": "ascribe-relink"})
        assert (result.code, "memo-detached" in result.said, usual.read(MEMO)) == (1, True, OLD)
        for skipped in ("ascribe", "ascribe-relink, ascribe-check", "ascribe-relink,memo-detached"):
            assert (commit(usual, env={"SKIP": skipped}).code, usual.read(MEMO)) == (0, OLD)
            usual.git("reset", "--soft", "HEAD~")
        assert (commit(usual, env={"SKIP": "ascribe-check"}).code, usual.read(MEMO)) == (1, NEW)

    @pytest.mark.parametrize("runner", ["pre-commit", "prek"])
    def test_the_two_ids_of_the_first_release(self, repo, runner):
        with_hooks(repo, runner, ["ascribe-relink", "ascribe-check"])
        result = commit(repo.stage({GUIDE: REWORDED}))
        assert (result.code, repo.read(MEMO), follow(repo, result, "To commit").code) == (1, NEW, 0)
        assert commit(repo).code == 0
        assert "memo-detached" in commit(repo.stage({GUIDE: None})).said

    def test_with_nothing_to_say_a_hook_prints_nothing(self, plain):
        assert commit(plain.stage({"docs/more.md": page("More")})) == (0, "", "")
        assert plain.git("switch", "--quiet", "--detach", "HEAD~") == (0, "", "")
        assert plain.git("merge", "--quiet", "main") == (0, "", "")

    def test_in_a_worktree(self, hooked):
        hooked.git("worktree", "add", "../linked")
        linked = Repo(hooked.path.parent / "linked")
        assert commit(linked.write({GUIDE: REWORDED}), "--all").code == 1
        assert (linked.read(MEMO), hooked.read(MEMO)) == (NEW, OLD)

    def test_sha_256(self, tmp_path):
        repo = with_hooks(Repo(tmp_path / "repo").init("--object-format=sha256"), "pre-commit")
        reword_on_a_branch(repo)
        repo.git("merge", "--no-ff", "reword")
        assert repo.read(MEMO) == NEW


class TestMerges:
    @pytest.mark.parametrize(
        "words", [["merge"], ["merge", "--no-ff"], ["merge", "--squash"], ["pull", "--rebase", "."]]
    )
    def test_the_memo_follows_and_is_not_staged(self, hooked, words):
        cause = reword_on_a_branch(hooked)
        said = hooked.git(*words, "reword").said
        assert hooked.read(MEMO) == NEW
        assert f" M {MEMO}" in hooked.status()
        assert f"commit {cause[:7]}" in said
        assert f"git restore {MEMO}" in said

    @pytest.mark.parametrize("words", [["merge"], ["merge", "--squash"], ["rebase"], ["cherry-pick"]])
    def test_a_memo_that_is_brought_in_follows_our_rename(self, plain, words):
        with plain.branch("theirs"):
            plain.commit({"memos/theirs.md": memo("guide.md#setup", body="Theirs.")})
        plain.commit({GUIDE: REWORDED, MEMO: NEW})
        plain.git(*words, "theirs")
        assert plain.read("memos/theirs.md") == memo("guide.md#install", body="Theirs.")

    def test_with_conflicts_the_repair_comes_at_the_commit(self, hooked):
        reword_on_a_branch(hooked, {"notes.txt": "theirs\n"})
        hooked.commit({"notes.txt": "ours\n"})
        assert hooked.spawn("git", "merge", "reword").code == 1
        assert commit(hooked.stage({"notes.txt": "both\n"})).code == 1
        assert hooked.read(MEMO) == NEW
        assert commit(hooked.stage()).code == 0

    def test_an_octopus(self, plain):
        reword_on_a_branch(plain)
        with plain.branch("other"):
            plain.commit({"memos/other.md": OLD})
        plain.commit({"notes.txt": "ours\n"})
        plain.git("merge", "reword", "other")
        assert plain.read(MEMO) == plain.read("memos/other.md") == NEW

    def test_a_memo_written_for_the_other_sides_namesake_is_not_reaimed(self, plain):
        with plain.branch("theirs"):
            plain.commit({GUIDE: page("Setup=new", "Intro", "Setup", "Usage"), "memos/new.md": OLD + "New."})
        plain.git("merge", "--no-ff", "theirs")
        assert (plain.read(MEMO), plain.read("memos/new.md")) == (memo("guide.md#setup-1"), OLD + "New.")

    def test_report_only(self, plain):
        plain.commit({".ascribe-hooks.toml": 'after-merge = "report"\n'})
        reword_on_a_branch(plain)
        result = plain.git("merge", "reword")
        assert ("would rewrite 1 reference" in result.said, plain.status()) == (True, [])
        follow(plain, result, "To make the repairs")
        assert plain.read(MEMO) == NEW

    def test_broken_settings_never_fail_a_git_command(self, hooked):
        reword_on_a_branch(hooked, {".ascribe-hooks.toml": "= broken"})
        assert "not valid TOML" in hooked.git("merge", "reword").said
        assert hooked.spawn("git", "switch", "--detach", "HEAD~").code == 0
        assert hooked.spawn("git", "switch", "main").code == 0


class TestRebasesAndPicks:
    @pytest.mark.parametrize("backend", ["--merge", "--apply"])
    def test_a_rebase_is_repaired_at_its_end(self, hooked, backend):
        reword_on_a_branch(hooked)
        hooked.commit({"memos/new.md": OLD})
        hooked.commit({MEMO: OLD + "More.\n"})
        hooked.git("rebase", backend, "reword")
        assert (hooked.read(MEMO), hooked.read("memos/new.md")) == (NEW + "More.\n", NEW)

    @pytest.mark.parametrize("command", ["rebase", "merge"])
    def test_a_file_in_an_autostash_is_left_alone(self, hooked, command):
        reword_on_a_branch(hooked)
        hooked.commit({"memos/new.md": OLD})
        result = hooked.write({MEMO: OLD + "Unsaved.\n"}).git(command, "--autostash", "reword")
        assert (hooked.read(MEMO), hooked.read("memos/new.md")) == (OLD + "Unsaved.\n", NEW)
        assert hooked.git("stash", "list").out == ""
        follow(hooked, result, "To make the repairs")
        assert hooked.read(MEMO) == NEW + "Unsaved.\n"

    def test_a_cherry_pick(self, hooked):
        hooked.git("cherry-pick", reword_on_a_branch(hooked))
        assert hooked.read(MEMO) == NEW

    def test_a_sequence_is_repaired_at_its_end(self, hooked):
        with hooked.branch("series"):
            hooked.commit({GUIDE: REWORDED})
            hooked.commit({MEMO: OLD + "More.\n"})
        hooked.commit({"notes.txt": "ours\n"})
        hooked.git("cherry-pick", "main..series")
        assert hooked.read(MEMO) == NEW + "More.\n"

    def test_a_sequence_whose_last_pick_conflicts(self, plain):
        with plain.branch("series"):
            plain.commit({GUIDE: REWORDED})
            plain.commit({"notes.txt": "theirs\n"})
        plain.commit({"notes.txt": "ours\n"})
        assert plain.spawn("git", "cherry-pick", "main..series").code == 1
        plain.stage({"notes.txt": "both\n"}).git("cherry-pick", "--continue")
        assert plain.read(MEMO) == NEW

    def test_a_revert(self, plain):
        renamed = plain.commit({GUIDE: REWORDED})
        plain.commit({MEMO: NEW})
        plain.git("revert", "--no-edit", renamed)
        assert plain.read(MEMO) == OLD


def test_git_am_is_not_checked_and_the_docs_way_repairs_it(plain):
    reword_on_a_branch(plain)
    plain.write({".git/mail": plain.git("format-patch", "--stdout", "main..reword").out}).git("am", ".git/mail")
    assert (plain.read(MEMO), plain.findings("--since", "ORIG_HEAD")) == (OLD, [f"{MEMO}:2 memo-detached"])
    plain.run("relink", "--since", "ORIG_HEAD")
    assert plain.read(MEMO) == NEW


class TestPersonalMemos:
    @pytest.mark.parametrize("words", [[], ["--amend"]])
    def test_change_only_once_the_rename_is_committed(self, hooked, words):
        commit(hooked.write({MINE: OLD}).stage({GUIDE: REWORDED}), *words)
        assert hooked.read(MINE) == OLD
        assert commit(hooked.stage(), *words).code == 0
        assert hooked.read(MINE) == NEW

    def test_follow_a_switch_both_ways_and_nothing_else_does(self, hooked):
        reword_on_a_branch(hooked)
        hooked.write({MINE: OLD}).git("switch", "reword")
        assert (hooked.read(MINE), hooked.status()) == (NEW, [])
        hooked.git("switch", "main")
        assert hooked.read(MINE) == OLD

    def test_stay_out_of_a_bisect(self, plain):
        plain.commit({GUIDE: page("Intro", "Other=Setup", "Usage")})
        plain.commit({GUIDE: REWORDED})
        # Git ignores a later hook's exit code, so a crash shows only in what is printed.
        assert plain.write({MINE: NEW}).git("bisect", "start", "HEAD", "HEAD~2").err == ""
        assert plain.read(MINE) == NEW
        assert "ascribe" not in plain.git("bisect", "reset").err
        assert plain.read(MINE) == NEW
        plain.git("switch", "--detach", "HEAD~")
        assert plain.read(MINE) == memo("guide.md#other")


def test_a_bug_in_a_later_hook_is_raised_only_for_debugging(repo, monkeypatch):
    monkeypatch.setattr(operations, "just_ended", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        repo.run("hook", "post-merge", "0")
    monkeypatch.delenv("ASCRIBE_HOOKS_DEBUG")
    result = repo.run("hook", "post-merge", "0")
    assert (result.code, "a bug in ascribe-hooks" in result.err) == (0, True)


class TestReftable:
    """There, CHERRY_PICK_HEAD and MERGE_AUTOSTASH are refs, and no files."""

    @pytest.fixture
    def plain(self, tmp_path):
        repo = Repo(tmp_path / "reftable")
        if repo.spawn("git", "init", "--quiet", "--ref-format=reftable").code:
            pytest.skip("needs git 2.45 or later")
        return with_hooks(repo, "ascribe-hooks")

    def test_an_autostash_is_restored(self, plain):
        reword_on_a_branch(plain)
        plain.write({MEMO: OLD + "Unsaved.\n"}).git("merge", "--autostash", "reword")
        assert (plain.read(MEMO), plain.git("stash", "list").out) == (OLD + "Unsaved.\n", "")

    def test_a_picked_memo_follows_our_rename(self, plain):
        with plain.branch("theirs"):
            plain.commit({"memos/theirs.md": OLD})
        plain.commit({GUIDE: REWORDED, MEMO: NEW})
        plain.git("cherry-pick", "theirs")
        assert plain.read("memos/theirs.md") == NEW


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
class TestOutsideACommit:
    def test_all_files_judges_everything_and_a_range_only_itself(self, repo, runner):
        with_hooks(repo, runner).commit({GUIDE: REWORDED})
        repo.commit({"notes.txt": "edit\n"})
        assert repo.spawn(runner, "run", "--all-files").code == 1
        assert repo.spawn(runner, "run", "--from-ref", "HEAD~", "--to-ref", "HEAD").code == 0
        assert repo.read(MEMO) == OLD
        assert repo.spawn(runner, "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD").code == 1
        assert repo.read(MEMO) == NEW

    def test_agent_credit(self, repo, runner):
        with_hooks(repo.copy_fixture("mem"), runner, ["mem-agent-credit"]).stage({"notes.txt": "edit\n"})
        assert commit(repo, "--message", "Co-Authored-By: Claude <noreply@anthropic.com>").code == 1
        assert commit(repo).code == 0


@pytest.mark.parametrize(
    ("hook", "rules"),
    [
        ("memo-invalid", ["memo-invalid"]),
        ("memo-detached", ["memo-detached", "memo-outdated"]),
        ("kb-structure", ["link-broken"]),
        ("ascribe-check", ["link-broken", "memo-invalid", "memo-detached", "memo-outdated"]),
    ],
)
def test_each_part_has_its_own_rules(repo, hook, rules):
    files = {
        "README.md": "[x](gone.md)",
        "memos/a.md": "",
        "memos/b.md": memo("gone.md"),
        MEMO: memo("guide.md", "x y"),
    }
    lines = repo.write(project() | files).spawn(*PROGRAM, "hook", hook).out.splitlines()
    assert [line.split()[2].rstrip(":") for line in lines if line.split()[0].endswith(":")] == rules
