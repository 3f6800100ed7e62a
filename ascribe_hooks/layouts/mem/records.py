"""Rules about decisions and logs."""

import re
from collections.abc import Iterator

from ascribe_hooks.core.collection import is_checked_page
from ascribe_hooks.core.references import linked_paths
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.formats.markdown.prose import name_of
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.layouts.mem.status import status_of
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.dates import as_date

_DECISION_SECTIONS = {
    "Context": r"context\b",
    "Decision": r"decisions?\Z",
    "Rationale": r"rationale\b",
    "Alternatives Considered": r"alternatives? considered\b|considered alternatives\b",
    "Consequences": r"consequences\b",
    "Follow-up": r"follow ?ups?\b",
}
_LOG_STATUS = re.compile(r"MEM auto-update:\W*(?:succeeded|up-to-date|failed)\b", re.IGNORECASE)


def _entries(mem: Mem, context: Context, area: str) -> Iterator[File]:
    return (file for file in context.files if mem.is_entry(file.path, area))


def is_superseded(file: File) -> bool:
    status = status_of(file)
    return bool(status and status.is_superseded)


@rule("mem-decision-name", "warning")
def mem_decision_name(mem: Mem, context: Context) -> Iterator[Problem]:
    """A page in `decisions/` isn't named `YYYY-MM-DD-short-title.md`, with a real date.

    An index or README is exempt.
    """
    for file in _entries(mem, context, "decisions"):
        name = paths.name(file.path)
        if not (as_date(name[:10]) and re.fullmatch(r"-\w[^\s]*\.md", name[10:])):
            yield Problem(file.path, 1, "a decision is named `YYYY-MM-DD-short-title.md`, with a real date")


@rule("mem-decision-sections", "warning")
def mem_decision_sections(mem: Mem, context: Context) -> Iterator[Problem]:
    """A decision lacks Context, Decision, Rationale, Alternatives Considered, Consequences or Follow-up.

    Any heading level, letter case or numbering will do. Only when `kb_language` is English.
    """
    if not re.match(r"en(?:glish)?(?![a-z])", mem.options.value("kb_language").lower()):
        return
    for file in _entries(mem, context, "decisions"):
        headings = [name_of(block) for block in file.facts(PROSE).blocks if block.kind == "heading"]
        names = [re.sub(r"\A(?:[ivx]+|[a-f]) ", "", heading) for heading in headings]
        missing = [
            title for title, pattern in _DECISION_SECTIONS.items() if not any(re.match(pattern, name) for name in names)
        ]
        if missing:
            yield Problem(file.path, 1, f"this decision has no section for: {', '.join(missing)}", subject="")


@rule("mem-decision-superseded", "warning")
def mem_decision_superseded(mem: Mem, context: Context) -> Iterator[Problem]:
    """A decision's status is Superseded, and it links to no other decision."""
    for file in _entries(mem, context, "decisions"):
        if (status := status_of(file)) and status.is_superseded:
            targets = linked_paths(mem, file.path)
            if not any(mem.is_decision(target) and target != file.path for target in targets):
                yield Problem(file.path, status.line, "this decision is superseded, and doesn't link to its successor")


@rule("mem-decision-deleted", "warning", needs=[Need.BASELINE])
def mem_decision_deleted(mem: Mem, context: Context) -> Iterator[Problem]:
    """A change deletes a superseded decision.

    It is the record of why things changed: keep it, or move it to `archive/decisions/`.
    Reported only against a baseline.
    """
    if not (context.change and context.before):
        return
    new_names = set(map(paths.name, context.change.added))
    for path in sorted(context.change.removed):
        was_superseded = (
            mem.is_decision(path) and is_checked_page(context.before, path) and is_superseded(context.before.file(path))
        )
        if was_superseded and paths.name(path) not in new_names and not context.change.new_path(path):
            yield Problem(
                path, 1, "a superseded decision was deleted", hint="keep it, or move it to archive/decisions/"
            )


@rule("mem-log-name", "warning")
def mem_log_name(mem: Mem, context: Context) -> Iterator[Problem]:
    """A page in `logs/` isn't named `YYYY-MM-DD.md`, with a real date.

    An index or README is exempt.
    """
    for file in _entries(mem, context, "logs"):
        if not as_date(paths.name(file.path).removesuffix(".md")):
            yield Problem(file.path, 1, "a log is named `YYYY-MM-DD.md`, with a real date")


@rule("mem-log-status", "advice")
def mem_log_status(mem: Mem, context: Context) -> Iterator[Problem]:
    """`mem_auto_update` is on, and a log doesn't open with the update's outcome.

    A title may come first. The outcome is `succeeded`, `up-to-date` or `failed`.

    Passes: `> MEM auto-update: up-to-date.`
    """
    if not mem.options.value("mem_auto_update"):
        return
    for file in _entries(mem, context, "logs"):
        blocks = [block for block in file.facts(PROSE).blocks if block.kind != "html"]
        opening = blocks[1:2] if blocks and blocks[0].kind == "heading" else blocks[:1]
        if not any(block.quoted and _LOG_STATUS.match(block.text) for block in opening):
            message = "this log doesn't open with `> MEM auto-update:` and succeeded, up-to-date or failed"
            yield Problem(file.path, 1, message)
