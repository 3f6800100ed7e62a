"""The one report of the hooks before a commit: findings, repairs, and last what to type next."""

import os
from collections.abc import Iterator, Sequence

from ascribe_hooks.core.state import State
from ascribe_hooks.hooks import frameworks
from ascribe_hooks.model.findings import LEVELS, Report
from ascribe_hooks.output import screen
from ascribe_hooks.output.findings import closing_line, finding_blocks
from ascribe_hooks.output.rewrites import candidates_note
from ascribe_hooks.relink import repairs as repairing
from ascribe_hooks.relink.next_steps import Relink, next_steps
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.repairs import Repairs
from ascribe_hooks.relink.staging import Staging, amount
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.text.secrets import without_secrets


def relink_since(state: State, bases: Sequence[str]) -> Relink:
    return Relink.since(frameworks.program_like_the_hook(state), bases)


def tell(
    repository: Repository,
    hook: str,
    repairs: Repairs | None,
    report: Report,
    fails: bool,
    is_committing: bool,
    relink: Relink,
) -> None:
    """`fails`: the findings alone would stop the commit."""
    repairs = repairs or Repairs(is_written=True)
    report, left = _with_reasons(report, repairs.left)
    rewritten = repairing.fitted(repairing.rewrite_blocks(repairs), screen.HALF, "rewrites")
    lines = repairing.fitted(repairing.left_blocks(left), screen.HALF // 2, "are left")
    if report.findings:
        # Outside a commit the reader is often a CI log, which can't be asked for the rest.
        room = 2 * screen.HALF - len(lines) - len(rewritten) if is_committing else None
        lines += _finding_lines(report, room)
    if repairs.edits:
        rewritten.append(f"Rewrote {amount(repairs)}, and staged none.")
    steps = next_steps(repository, relink, [*report.findings, *left], after_others=bool(repairs.planned))
    for line in (*lines, *rewritten, *steps, *_staging_steps(repository, hook, repairs, fails, is_committing)):
        print(line)
    repairs.raise_failure()


def _with_reasons(report: Report, left: Sequence[Outcome]) -> tuple[Report, list[Outcome]]:
    """A reference that relink left and check reports is told once: as a finding, with relink's reason as a hint."""
    untold = {(outcome.file.path, outcome.reference): outcome for outcome in left}
    findings = []
    for finding in report.findings:
        hints = list(finding.hints)
        outcome = untold.pop((finding.path, finding.problem.reference), None) if finding.problem.reference else None
        if outcome and not outcome.fix:
            hints.append(without_secrets(f"not relinked: {outcome.reason}"))
            if outcome.candidates:
                hints.append(without_secrets(candidates_note(outcome.candidates)))
        findings.append(finding._replace(hints=tuple(hints)))
    told = {tuple(finding.fix.edits) for finding in findings if finding.fix}
    return report._replace(findings=findings), [
        one for one in untold.values() if not (one.fix and tuple(one.fix.edits) in told)
    ]


def _finding_lines(report: Report, room: int | None) -> Iterator[str]:
    program = frameworks.our_program()
    lines = screen.whole(finding_blocks(report.findings))
    if room is None or len(lines) <= room:
        yield from lines
    else:
        # Advice must not push out what stops the commit.
        worst_first = sorted(report.findings, key=lambda finding: -LEVELS.index(finding.level))
        lines, dropped = screen.fit(finding_blocks(worst_first), room - 1)
        yield from lines
        if dropped:
            yield f"And {dropped:,} more: `{program} check --staged` lists them all."
    yield closing_line(report, program)


def _staging_steps(
    repository: Repository, hook: str, repairs: Repairs, fails: bool, is_committing: bool
) -> Iterator[str]:
    if not repairs.planned:
        return
    # For `git commit PATH`, git gives the hook an index of this name, which it throws away.
    if os.path.basename(os.environ.get("GIT_INDEX_FILE", "")).startswith("next-index-"):
        yield "A commit that names its paths leaves the repairs out: `git add` those paths, and commit with none named."
    if repairs.waiting:
        yield frameworks.why_waiting(repairs.waiting, frameworks.name())
        yield f"To make the repairs, and keep your edits: {frameworks.run_by_hand(hook)}"
        return
    staging = Staging(repository, repairs)
    yield from staging.by_hand_lines()
    commands = [staging.stage_command()]
    if staging.outside_checkout:
        yield "Some of the files to repair are outside the sparse checkout."
        commands.append(staging.checkout_command())
    if command := " && ".join(filter(None, commands)):
        if not is_committing:
            yield f"To stage the repairs: {command}"
        elif fails:
            yield f"To commit, fix the findings above, run this and commit again: {command}"
        else:
            yield f"To commit, run this and commit again: {command}"
    elif not staging.by_hand and not repairs.failure:
        yield "Do as it says above for what is left, or commit without those repairs: SKIP=ascribe-relink git commit"
