"""`ascribe-hooks relink`."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence

from ascribe_hooks.core.state import State
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.hooks.frameworks import our_program
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output import screen
from ascribe_hooks.output.rewrites import diff_lines
from ascribe_hooks.output.terminal import safe
from ascribe_hooks.relink import repairs as repairing
from ascribe_hooks.relink.moved import Move, Place, read_move, read_place
from ascribe_hooks.relink.next_steps import Relink, next_steps
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.questions import Questions
from ascribe_hooks.relink.repairs import Repairs
from ascribe_hooks.relink.scopes import plan_everything, plan_since, plan_staged
from ascribe_hooks.relink.staging import Staging, amount, commit_lines
from ascribe_hooks.relink.told import Told
from ascribe_hooks.repo.repository import Repository


def run(arguments: Namespace, workspace: Workspace) -> int:
    repository = workspace.repository
    git = repository.git
    state = workspace.state(repository.index if arguments.staged else repository.work_tree)
    moves = _moves(repository, state, arguments.moved)
    from_git = _plan(workspace, arguments)
    outcomes = _with_moves(repository, state, from_git, moves)
    if arguments.interactive:
        questions = Questions(
            repository,
            state,
            lambda answers: Told(repository, state, [*moves, *answers]).amend(from_git),
            sys.stderr if arguments.format == "json" else sys.stdout,
        )
        outcomes = questions.ask(outcomes)
    elif arguments.likely:
        outcomes = [one._replace(is_accepted=True) for one in outcomes]

    repairs = repairing.carry_out(repository, outcomes, write=not arguments.dry_run)
    if arguments.format == "json":
        sys.stdout.write(repairing.as_json(repairs))
    else:
        steps = list(next_steps(repository, _same_command(arguments), repairs.left, after_others=bool(repairs.edits)))
        lines = list(
            _dry_run_lines(repairs, steps)
            if arguments.dry_run
            else _lines(repository, repairs, steps, arguments.staged)
        )
        if git.shallow and repairs.left:
            lines.insert(0, "This clone is shallow. `git fetch --unshallow` lets relink see older renames.")
        print(*lines or ["Nothing to relink."], sep="\n")
    repairs.raise_failure()
    return int(arguments.dry_run and bool(repairs.edits))


def _moves(repository: Repository, state: State, pairs: Sequence[Sequence[str]]) -> list[Move]:
    moves: dict[Place, Move] = {}
    for old, new in pairs:
        try:
            move = read_move(repository, state, read_place(repository, state, old), new)
        except CannotRun as error:
            raise CannotRun(f"--moved: {error}") from None
        if moves.setdefault(move.old, move) != move:
            raise CannotRun(f"--moved: `{old}` is given two new places")
    return list(moves.values())


def _plan(workspace: Workspace, arguments: Namespace) -> list[Outcome]:
    if arguments.staged:
        return plan_staged(workspace)
    if arguments.since is not None:
        return plan_since(workspace, workspace.repository.git.merge_base(arguments.since, "HEAD", "--since"))
    if not (arguments.likely or arguments.interactive):
        return plan_everything(workspace, None)
    from ascribe_hooks.review.older_fixes import findings_with_fixes

    return plan_everything(workspace, findings_with_fixes)


def _with_moves(repository: Repository, state: State, outcomes: list[Outcome], moves: Sequence[Move]) -> list[Outcome]:
    if not moves:
        return outcomes
    told = Told(repository, state, moves)
    amended = told.amend(outcomes)
    for move in moves:
        # No error, since a second run finds none either. A place that git knows is no slip of the hand.
        if move not in told.used and not told.was_ever_there(move.old):
            print(safe(f"ascribe-hooks: --moved: git has no {move.old}, and nothing refers to it"), file=sys.stderr)
    return amended


def _same_command(arguments: Namespace) -> Relink:
    scope = ["--staged"] if arguments.staged else [] if arguments.since is None else ["--since", arguments.since]
    return Relink(our_program(), [*(word for pair in arguments.moved for word in ("--moved", *pair)), *scope])


def _dry_run_lines(repairs: Repairs, steps: Sequence[str]) -> Iterator[str]:
    yield from screen.whole([*repairing.left_blocks(repairs.left), *repairing.rewrite_blocks(repairs)])
    for edit in repairs.edits:
        yield from diff_lines(edit.path, edit.old, edit.new)
    if repairs.edits:
        yield f"Without --dry-run, this would rewrite {amount(repairs)}."
    yield from steps


def _lines(repository: Repository, repairs: Repairs, steps: Sequence[str], is_staged: bool) -> Iterator[str]:
    left = repairing.without_old_typos(repairs.left)
    if untraced := len(repairs.left) - len(left):
        yield f"Left {untraced:,} references that git can't explain; `{our_program()} check` lists them."
    yield from repairing.fitted(repairing.left_blocks(left), screen.HALF, "are left: --dry-run lists them all")
    yield from repairing.fitted(repairing.rewrite_blocks(repairs), screen.HALF, "rewrites")
    if repairs.edits:
        yield f"Rewrote {amount(repairs)}."
    yield from steps
    staging = Staging(repository, repairs, planned_on_disk=not is_staged)
    if staging.outside_checkout:
        yield f"To reach the files outside the sparse checkout, run this and relink again: {staging.checkout_command()}"
    is_committed = not is_staged and all(rewrite.commit for rewrite in repairs.rewrites)
    yield from commit_lines(repository, staging, on_their_own=is_committed)
