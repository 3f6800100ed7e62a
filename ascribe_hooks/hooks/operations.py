"""What git has just done, as a hook that runs afterwards can tell it."""

from collections.abc import Sequence
from typing import NamedTuple

from ascribe_hooks.repo.git import Git

_REBASE_FOLDERS = ("rebase-merge", "rebase-apply")


class Operation(NamedTuple):
    """A merge, rebase, pick, commit or switch that has just ended."""

    bases: Sequence[str]  # where HEAD was, then what was brought in
    only_personal: bool = False  # it brought nothing that tracked files have to follow
    is_squash: bool = False  # its result is staged, and HEAD hasn't moved
    is_switch: bool = False


def just_ended(git: Git, stage: str, arguments: Sequence[str]) -> Operation | None:
    """From git's name for a hook, and the arguments that it passes. None when it is not the time to act."""
    if not git.head or git.is_doing("BISECT_LOG", "BISECT_START"):
        return None
    if stage == "post-rewrite":
        # An amend is dealt with at its post-commit.
        return _after_rebase(git) if list(arguments[:1]) == ["rebase"] else None
    if git.is_doing(*_REBASE_FOLDERS):
        return None
    if stage == "post-checkout":
        return _after_checkout(git, arguments)
    if stage == "post-merge":
        is_squash = list(arguments[:1]) == ["1"]
        return Operation([git.head], is_squash=True) if is_squash else _after_merge(git)
    return _after_commit(git)


def _parents(git: Git) -> list[str]:
    return git.ask("rev-parse", "HEAD^@").split()


def _rebase_note(git: Git, name: str) -> str | None:
    for folder in _REBASE_FOLDERS:
        if note := git.state_file(f"{folder}/{name}"):
            return note
    return None


def _after_checkout(git: Git, arguments: Sequence[str]) -> Operation | None:
    match arguments:
        case [previous, _, "1"] if previous:  # "0" is a checkout of files
            old = git.commit_id(previous)
            if old and old != git.head:
                return Operation([old], only_personal=True, is_switch=True)
    return None


def _after_merge(git: Git) -> Operation | None:
    if not (old := git.commit_id("ORIG_HEAD")):
        return None
    parents = _parents(git)
    # A fast-forward may end on someone else's merge, whose parents are no bases of ours.
    return Operation(parents if parents[:1] == [old] else [old])


def _after_rebase(git: Git) -> Operation | None:
    if not (old := _rebase_note(git, "orig-head") or git.commit_id("ORIG_HEAD")):
        return None
    onto = _rebase_note(git, "onto")
    return Operation([old, onto] if onto else [old])


class _ReflogEntry(NamedTuple):
    commit: str
    action: str


def _reflog(git: Git) -> list[_ReflogEntry]:
    """HEAD's latest moves, the newest first. Empty unless it ends at HEAD."""
    output = git.ask("log", "-g", "-200", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
    entries = [_ReflogEntry(*line.split(" ", 1)) for line in output.split("\n") if " " in line]
    return entries if entries and entries[0].commit == git.head else []


def _after_commit(git: Git) -> Operation | None:
    picks_to_do = [line for line in (git.state_file("sequencer/todo") or "").splitlines() if line.strip()]
    if len(picks_to_do) > 1:
        return None
    reflog = _reflog(git)
    action = reflog[0].action if reflog else ""
    if action.startswith("commit (amend)"):
        return Operation([reflog[1].commit], only_personal=True) if len(reflog) > 1 else None
    if not (parents := _parents(git)):
        return None
    if picks_to_do or git.pseudo_ref("CHERRY_PICK_HEAD") or action.startswith(("cherry-pick", "revert")):
        return Operation([git.state_file("sequencer/head") or parents[0], *git.brought_in()])
    if action.startswith("commit (cherry-pick)"):
        # Git has forgotten the sequence by the time its last conflict is committed; the reflog hasn't.
        earlier = (entry for entry in reflog if not entry.action.startswith(("cherry-pick", "commit (cherry-pick)")))
        return Operation([next((entry.commit for entry in earlier), parents[0])])
    return Operation(parents, only_personal=len(parents) == 1)


def autostash(git: Git) -> str | None:
    """The stash that git is about to restore."""
    return _rebase_note(git, "autostash") or git.pseudo_ref("MERGE_AUTOSTASH")
