"""What git has just done, as a hook that runs afterwards can tell it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ascribe_hooks.repo.git import RAW_DIFF, Git

_REBASE_FOLDERS = ("rebase-merge", "rebase-apply")


class Moment(NamedTuple):
    bases: Sequence[str]  # where HEAD was, then what was brought in
    tracked: bool = True  # False: only personal memos follow
    squashed: bool = False
    switched: bool = False


def stage_under_framework() -> list[str]:
    """Git's own hook name and arguments, from what pre-commit and prek put in the environment."""
    variable = os.environ.get
    if squashed := variable("PRE_COMMIT_IS_SQUASH_MERGE"):
        return ["post-merge", "1" if squashed in ("1", "true") else "0"]
    if rewriter := variable("PRE_COMMIT_REWRITE_COMMAND"):
        return ["post-rewrite", rewriter]
    if kind := variable("PRE_COMMIT_CHECKOUT_TYPE"):
        return ["post-checkout", variable("PRE_COMMIT_FROM_REF", ""), variable("PRE_COMMIT_TO_REF", ""), kind]
    return ["post-commit"]


def moment_of(git: Git, stage: Sequence[str]) -> Moment | None:
    """None when it is not the time to act."""
    if not git.head or git.is_doing("BISECT_LOG", "BISECT_START"):
        return None
    name, *arguments = stage
    if name == "post-rewrite":
        # An amend was dealt with at its post-commit.
        return _after_rebase(git) if arguments[:1] == ["rebase"] else None
    if git.is_doing(*_REBASE_FOLDERS):
        return None
    if name == "post-checkout":
        old = git.commit_id(arguments[0]) if arguments[2:] == ["1"] and arguments[0] else None
        return Moment([old], tracked=False, switched=True) if old and old != git.head else None
    if name == "post-merge":
        if arguments[:1] == ["1"]:
            return Moment([git.head], squashed=True)
        old = git.commit_id("ORIG_HEAD")
        parents = _parents(git)
        return Moment([old, *(parents[1:] if parents[:1] == [old] else [])]) if old else None
    return _after_commit(git)


def _parents(git: Git) -> list[str]:
    return git.ask("rev-parse", "HEAD^@").split()


def _rebase_note(git: Git, name: str) -> str | None:
    return next(filter(None, (git.state_file(f"{folder}/{name}") for folder in _REBASE_FOLDERS)), None)


def _after_rebase(git: Git) -> Moment | None:
    old, onto = _rebase_note(git, "orig-head") or git.commit_id("ORIG_HEAD"), _rebase_note(git, "onto")
    return Moment([old, *filter(None, [onto])]) if old else None


def _after_commit(git: Git) -> Moment | None:
    to_do = [line for line in (git.state_file("sequencer/todo") or "").splitlines() if line.strip()]
    if len(to_do) > 1:
        return None
    reflog = [
        line.split(" ", 1)
        for line in git.ask("log", "-g", "-200", "--no-show-signature", "--format=%H %gs", "HEAD", "--").splitlines()
    ]
    action = reflog[0][-1] if reflog and reflog[0][0] == git.head else ""
    if action.startswith("commit (amend)"):
        return Moment([reflog[1][0]], tracked=False) if reflog[1:] else None
    if not (parents := _parents(git)):
        return None
    if to_do or git.is_doing("CHERRY_PICK_HEAD") or action.startswith(("cherry-pick", "revert")):
        return Moment([git.state_file("sequencer/head") or parents[0], *git.brought_in()])
    if action.startswith("commit (cherry-pick)"):
        # Git has forgotten the sequence by the time its last conflict is committed; the reflog hasn't.
        start = next(
            (entry[0] for entry in reflog if not entry[-1].startswith(("cherry-pick", "commit (cherry-pick)"))),
            parents[0],
        )
        return Moment([start])
    return Moment(parents, tracked=len(parents) > 1)


def autostashed(git: Git) -> set[str]:
    """The files that git is about to restore from an autostash."""
    stash = _rebase_note(git, "autostash") or git.state_file("MERGE_AUTOSTASH")
    return set(git.run("diff-tree", "-r", *RAW_DIFF, f"{stash}^", stash).split("\0")[1::2]) if stash else set()
