"""Real git operations, with plain hooks and under the real pre-commit and prek."""

import pytest
import yaml

from sandbox import PROGRAM, PROJECT, Repo, memo, page, project

GUIDE, MEMO, MINE = "docs/guide.md", "memos/why.md", ".ascribe/memos/mine.md"
OLD, NEW = memo("guide.md#setup"), memo("guide.md#install")
REWORDED = page("Intro", "Install=Setup", "Usage")
PUBLISHED = {hook["id"]: hook for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())}
USUAL = ("ascribe-relink", "ascribe-check", "ascribe-relink-merge")


def framework_settings(ids):
    """The published hooks, run from this environment; test_installing.py has pre-commit install them itself."""
    hooks = [PUBLISHED[name] | {"language": "system"} for name in ids]
    stages = sorted({stage for hook in hooks for stage in hook["stages"]} - {"manual"})
    settings = {"default_install_hook_types": stages, "repos": [{"repo": "local", "hooks": hooks}]}
    return {".pre-commit-config.yaml": yaml.safe_dump(settings)}


def with_hooks(repo, runner, ids=USUAL):
    repo.commit(project() | framework_settings(ids) | {".gitignore": ".ascribe/\n", "notes.txt": "base\n"})
    assert repo.spawn(runner, "install").code == 0
    return repo


@pytest.fixture(params=["ascribe-hooks", "pre-commit", "prek"])
def hooked(repo, request):
    return with_hooks(repo, request.param)


@pytest.fixture
def plain(repo):
    return with_hooks(repo, "ascribe-hooks")


def commit(repo, *words, **options):
    return repo.spawn("git", "commit", "--quiet", "--message", "Edit", *words, **options)


def reword_on_a_branch(repo, files=None):
    with repo.branch("reword"):
        return repo.commit({GUIDE: REWORDED} | (files or {}))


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

    def test_skip(self, hooked):
        assert commit(hooked.stage({GUIDE: REWORDED}), env={"SKIP": "ascribe-relink, ascribe-check"}).code == 0
        assert hooked.read(MEMO) == OLD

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
        assert "would rewrite 1 reference" in plain.git("merge", "reword").said
        assert plain.status() == []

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
        said = hooked.write({MEMO: OLD + "Unsaved.\n"}).git(command, "--autostash", "reword").said
        assert (hooked.read(MEMO), hooked.read("memos/new.md")) == (OLD + "Unsaved.\n", NEW)
        assert "To make the repairs" in said
        assert hooked.git("stash", "list").out == ""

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
        plain.write({MINE: NEW}).git("bisect", "start", "HEAD", "HEAD~2")
        assert plain.read(MINE) == NEW
        plain.git("bisect", "reset")
        assert plain.read(MINE) == NEW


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
    assert [line.split()[2].rstrip(":") for line in lines[:-1] if not line.startswith(" ")] == rules
