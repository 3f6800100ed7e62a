"""What the hooks print, and that following it to the letter commits the repairs and nothing else."""

import pytest

from hooked import GUIDE, MEMO, NEW, OLD, REWORDED, commit, follow, reword_on_a_branch, with_hooks
from sandbox import memo, page, posix_only

FAR = "\nA line.\n" * 5
LINK = "[a](../docs/guide.md#setup)\n"
EXAMPLES = {"g.md": page("Gauge", "### Example=gauge"), "far/p.md": "[a](../g.md#example)\n"}
ONE_MORE_EXAMPLE = {"g.md": page("Logger", "### Example=logger", "Gauge", "### Example=gauge")}


def committed(repo, path):
    return repo.git("show", f"HEAD:{path}").out


def to_the_end(repo, result, last_step="To commit", inside="."):
    """Under a framework, a file with unstaged edits takes one more step."""
    if "--all-files" in result.said:
        result = follow(repo, result, "To make the repairs", inside)
        last_step = "To stage" if "To stage" in result.said else last_step
    done = follow(repo, result, last_step, inside)
    assert done.code == 0, done.said


class TestBeforeACommit:
    def test_each_repair_is_told_once_and_the_next_step_comes_last(self, plain):
        assert commit(plain.stage({GUIDE: REWORDED})).said.splitlines() == [
            'Rewrote: "Setup" became "Install"',
            "  memos/why.md:2: guide.md#setup -> guide.md#install",
            "Rewrote 1 reference in 1 file, and staged none.",
            "To commit, run this and commit again: git add memos/why.md",
        ]

    def test_a_large_move_fits_one_screen(self, usual):
        usual.commit({f"many/p[{number}].md": LINK for number in range(60)})
        usual.move(GUIDE, "docs/moved.md").stage().write({"notes.txt": "A draft.\n"})
        result = commit(usual)
        assert (result.code, "and 56 more" in result.said) == (1, True)
        assert len(result.said.splitlines()) <= 24
        to_the_end(usual, result, inside=".")
        assert (commit(usual).code, usual.status()) == (0, [" M notes.txt"])

    def test_many_causes_fit_too_and_a_dry_run_has_them_all(self, plain):
        pages = {f"old/{number}.md": page(f"Topic {number}") for number in range(30)}
        plain.commit(pages | {"list.md": "".join(f"- [a]({path})\n" for path in pages)})
        for number in range(30):
            plain.move(f"old/{number}.md", f"new/topic-{number}.md")
        assert plain.stage().run("relink", "--staged", "--dry-run").out.count(" moved to ") == 30
        said = commit(plain).said
        assert (said.count(" moved to "), "And 24 more rewrites." in said) == (6, True)

    def test_many_findings_are_cut_short_and_advice_goes_first(self, plain):
        plain.commit({f"z/p{number}.md": "[a](gone.md)\n" for number in range(40)} | {"z/gone.md": page("Gone")})
        said = commit(plain.stage({"z/gone.md": None, MEMO: memo("guide.md", "not there")})).said
        assert len(said.splitlines()) <= 26
        assert ("memo-outdated" in said, "40 warnings, 1 advice." in said) == (False, True)
        assert "`ascribe-hooks check --staged` lists them all" in said

    def test_what_cannot_be_repaired_is_told_once_with_the_reason(self, plain):
        said = commit(plain.stage({GUIDE: page("Intro", "Usage")})).said
        assert (said.count(MEMO), 'not relinked: the section "Setup" is gone' in said) == (1, True)

    def test_a_finding_that_the_repair_cures_is_not_told(self, plain):
        plain.copy_fixture("mem").commit()
        result = commit(plain.move("MEM/conventions/naming.md", "MEM/conventions/names.md").stage())
        assert ("MEM/MEM.index.md" in result.said, "page-orphan" in result.said) == (True, False)
        assert "page-orphan" in plain.run("check", "--staged").out

    def test_a_finding_that_it_does_not_cure_is(self, plain):
        said = commit(plain.stage({GUIDE: REWORDED, "memos/bad.md": "No frontmatter."})).said
        assert ("memo-invalid" in said, "fix the findings above" in said.splitlines()[-1]) == (True, True)

    @pytest.mark.parametrize("gap", ["", FAR], ids=["near the link", "far from it"])
    def test_a_draft_in_the_same_file_stays_a_draft(self, usual, gap):
        usual.commit({"pages/p.md": LINK + gap, "memos/other.md": OLD})
        result = commit(usual.stage({GUIDE: REWORDED}).write({"pages/p.md": LINK + gap + "A draft.\n"}))
        assert (result.code, usual.read("memos/other.md")) == (1, NEW)
        to_the_end(usual, result)
        assert commit(usual).code == 0
        repaired = LINK.replace("setup", "install") + gap
        assert (committed(usual, "pages/p.md"), usual.read("pages/p.md")) == (repaired, repaired + "A draft.\n")
        assert usual.status() == [" M pages/p.md"]

    @posix_only
    @pytest.mark.parametrize("name", ['a "b".md', "tab\tand\nbreak.md", "-é*.md"])
    def test_from_a_subfolder_with_odd_names_and_line_ends(self, plain, name):
        text = "[a](docs/guide.md#setup) \r\n\r\nNo final newline"
        plain.commit({name: text} | {f"many/a-long-name-{number}.md": LINK for number in range(12)})
        plain.stage({GUIDE: REWORDED}).write({name: f"A draft.\r\n\r\n{text}"})
        plain.git("config", "apply.whitespace", "error")
        to_the_end(plain, plain.spawn("sh", "-c", "cd docs && git commit -m Edit"), inside="docs")
        assert commit(plain).code == 0
        assert committed(plain, name) == text.replace("setup", "install")

    def test_a_commit_that_names_its_paths_is_told_why_adding_is_not_enough(self, plain):
        assert "names its paths" in commit(plain.write({GUIDE: REWORDED}), GUIDE).said

    def test_a_link_that_the_user_changed_on_disk_is_theirs_to_stage(self, plain):
        result = commit(plain.stage({GUIDE: REWORDED}).write({MEMO: memo("guide.md#usage")}))
        assert result.code == 1
        assert result.said.splitlines()[-1].startswith(f"Your own unstaged edits are in {MEMO}")

    @pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
    def test_a_file_that_git_add_passes_over(self, plain, flag):
        plain.git("update-index", flag, MEMO)
        result = commit(plain.stage({GUIDE: REWORDED}))
        assert (result.code, plain.read(MEMO)) == (1, OLD)
        plain.spawn("sh", "-c", result.said.split("`")[1])
        to_the_end(plain, commit(plain))
        assert (commit(plain).code, committed(plain, MEMO)) == (0, NEW)


class TestAKnownReaim:
    """It leaves nothing for a check to find."""

    def test_stops_the_commit_until_it_is_staged(self, usual):
        usual.commit(EXAMPLES)
        usual.stage(ONE_MORE_EXAMPLE)
        first, second = commit(usual), commit(usual)
        assert (first.code, second.code, "ignore relink" in second.said) == (1, 1, True)
        assert follow(usual, second, "To commit").code == commit(usual).code == 0
        assert committed(usual, "far/p.md") == "[a](../g.md#example-1)\n"

    def test_stops_it_from_outside_a_sparse_checkout(self, usual):
        usual.commit(EXAMPLES)
        usual.git("sparse-checkout", "set", "--cone", "docs")
        usual.stage(ONE_MORE_EXAMPLE)
        for _ in ("check the file out", "stage the repair"):
            result = commit(usual)
            assert (result.code, follow(usual, result, "To commit").code) == (1, 0)
        assert (commit(usual).code, committed(usual, "far/p.md")) == (0, "[a](../g.md#example-1)\n")

    def test_stops_it_in_a_file_that_only_the_user_can_edit(self, plain):
        wide = EXAMPLES["far/p.md"].encode("utf-16-le")
        plain.commit(EXAMPLES | {"far/p.md": wide, ".gitattributes": "p.md working-tree-encoding=UTF-16LE\n"})
        result = commit(plain.stage(ONE_MORE_EXAMPLE))
        assert (result.code, "by hand" in result.said, plain.files()["far/p.md"]) == (1, True, wide)
        plain.stage({"far/p.md": "[a](../g.md#example-1)\n".encode("utf-16-le")})
        assert commit(plain).code == 0

    def test_can_be_declined_once_the_comment_is_staged(self, plain):
        plain.commit(EXAMPLES)
        plain.stage(ONE_MORE_EXAMPLE).write(
            {"far/p.md": "[a](../g.md#example) <!-- ascribe-hooks: ignore relink -->\n"}
        )
        result = commit(plain)
        assert (result.code, "Your own unstaged edits are in far/p.md" in result.said) == (1, True)
        assert commit(plain.stage()).code == 0


class TestAfterAMerge:
    def test_both_ways_out(self, usual):
        reword_on_a_branch(usual)
        result = usual.write({"notes.txt": "A draft.\n"}).git("merge", "reword")
        assert ("Failed\n" in result.said) == ('shows "Failed" for any hook' in result.said)
        follow(usual, result, "Or, if a colleague")
        assert usual.status() == [" M notes.txt"]
        # Running the hook by hand makes a dropped repair again.
        to_the_end(usual, usual.run("hook", "ascribe-relink-merge"))
        assert (committed(usual, MEMO), usual.status()) == (NEW, [" M notes.txt"])

    @pytest.mark.parametrize("gap", ["", FAR], ids=["near the link", "far from it"])
    def test_a_draft_is_neither_committed_nor_dropped(self, usual, gap):
        usual.commit({"pages/p.md": LINK + gap})
        reword_on_a_branch(usual)
        result = usual.write({"pages/p.md": LINK + gap + "A draft.\n"}).git("merge", "reword")
        assert not [line for line in result.said.splitlines() if "git restore" in line and "p.md" in line]
        assert ("Not rewritten yet" in result.said) == ("#setup" in usual.read("pages/p.md"))
        to_the_end(usual, result)
        repaired = LINK.replace("setup", "install") + gap
        assert (committed(usual, "pages/p.md"), usual.read("pages/p.md")) == (repaired, repaired + "A draft.\n")
        assert (committed(usual, MEMO), usual.status()) == (NEW, [" M pages/p.md"])

    def test_a_file_outside_a_sparse_checkout(self, plain):
        reword_on_a_branch(plain)
        plain.git("sparse-checkout", "set", "--cone", "docs")
        to_the_end(plain, follow(plain, plain.git("merge", "reword"), "To make the repairs"))
        assert (committed(plain, MEMO), plain.status()) == (NEW, [])

    def test_other_staged_work_is_not_swept_into_a_commit(self, plain):
        reword_on_a_branch(plain)
        said = plain.stage({"notes.txt": "Staged.\n"}).git("merge", "reword").said
        assert (f"To stage the repairs: git add {MEMO}\n" in said, "git commit" in said) == (True, False)


def test_the_command_leaves_files_with_other_edits_to_the_user(repo):
    with_hooks(repo, "ascribe-hooks").commit({GUIDE: REWORDED, "memos/other.md": OLD})
    lines = repo.write({MEMO: OLD + "A draft.\n"}).run("relink").out.splitlines()
    assert lines[-2].startswith(f"Your own unstaged edits are in {MEMO}.")
    assert lines[-1] == "To stage the repairs: git add memos/other.md"


def test_the_command_says_how_to_reach_many_folders_outside_a_sparse_checkout(repo):
    pages = {f"a folder with a long name {number}/p.md": LINK for number in range(9)}
    repo.commit(pages | {GUIDE: page("Intro", "Setup", "Usage")})
    repo.commit({GUIDE: REWORDED})
    repo.git("sparse-checkout", "set", "--cone", "docs")
    assert follow(repo, repo.run("relink"), "To reach").code == 0
    assert len(repo.relink()["rewrites"]) == 9


def test_a_file_that_is_deleted_on_disk_is_repaired_in_the_index(plain):
    to_the_end(plain, commit(plain.stage({GUIDE: REWORDED}).write({MEMO: None})))
    assert (commit(plain).code, committed(plain, MEMO), plain.status()) == (0, NEW, [f" D {MEMO}"])
