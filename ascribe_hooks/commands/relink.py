"""`ascribe-hooks relink`."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.output import screen
from ascribe_hooks.output.rewrites import diff_lines
from ascribe_hooks.relink import repairs as repairing
from ascribe_hooks.relink.repairs import Repairs
from ascribe_hooks.relink.scopes import plan_everything, plan_since, plan_staged
from ascribe_hooks.relink.staging import Staging, amount, commit_lines
from ascribe_hooks.repo.repository import Repository


def run(arguments: Namespace, workspace: Workspace) -> int:
    repository = workspace.repository
    git = repository.git
    if arguments.staged:
        outcomes = plan_staged(workspace)
    elif arguments.since is not None:
        outcomes = plan_since(workspace, git.merge_base(arguments.since, "HEAD", "--since"))
    else:
        outcomes = plan_everything(workspace)
    repairs = repairing.carry_out(repository, outcomes, write=not arguments.dry_run)
    if arguments.format == "json":
        sys.stdout.write(repairing.as_json(repairs))
    else:
        lines = list(_dry_run_lines(repairs) if arguments.dry_run else _lines(repository, repairs, arguments.staged))
        if git.shallow and repairs.left:
            lines.insert(0, "This clone is shallow. `git fetch --unshallow` lets relink see older renames.")
        print(*lines or ["Nothing to relink."], sep="\n")
    repairs.raise_failure()
    return int(arguments.dry_run and bool(repairs.edits))


def _dry_run_lines(repairs: Repairs) -> Iterator[str]:
    yield from screen.whole([*repairing.left_blocks(repairs.left), *repairing.rewrite_blocks(repairs)])
    for edit in repairs.edits:
        yield from diff_lines(edit.path, edit.old, edit.new)
    if repairs.edits:
        yield f"Without --dry-run, this would rewrite {amount(repairs)}."


def _lines(repository: Repository, repairs: Repairs, is_staged: bool) -> Iterator[str]:
    left = repairing.without_old_typos(repairs.left)
    if untraced := len(repairs.left) - len(left):
        yield f"Left {untraced:,} references that git can't explain; `ascribe-hooks check` lists them."
    yield from repairing.fitted(repairing.left_blocks(left), screen.HALF, "are left: --dry-run lists them all")
    yield from repairing.fitted(repairing.rewrite_blocks(repairs), screen.HALF, "rewrites")
    if repairs.edits:
        yield f"Rewrote {amount(repairs)}."
    staging = Staging(repository, repairs, planned_on_disk=not is_staged)
    if staging.outside_checkout:
        yield f"To reach the files outside the sparse checkout, run this and relink again: {staging.checkout_command()}"
    is_committed = not is_staged and all(rewrite.commit for rewrite in repairs.rewrites)
    yield from commit_lines(repository, staging, on_their_own=is_committed)
