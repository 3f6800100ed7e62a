"""Rules about tasks, troubleshooting entries and the archive."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ascribe_hooks.core.references import links_of
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.mem.pages import ITEM_AREAS, Mem
from ascribe_hooks.layouts.mem.status import status_of
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.sites.outlines import PageOutlines

_GROUPS = {
    "current": re.compile(r"\b(?:current|open|active|in progress|ongoing|pending|todo|blocked|unresolved|not done)\b"),
    "done": re.compile(r"\b(?:done|completed?|closed|resolved|finished)\b"),
}
_DATE_OR_STATUS = r"(?i)\b(?:(?:19|20)\d\d|superseded|deprecated|obsolete)\b"
_NO_REASON = ("from", "on", "archived", "status", "date", "reason", "category", "original")
_LINK = r"\[\[[^\]]*+\]\]|\[[^\[\]]*+\]\([^)]*+\)"


@rule("mem-item-misplaced", "warning")
def mem_item_misplaced(mem: Mem, context: Context) -> Iterator[Problem]:
    """A task or troubleshooting page is in neither `current/` nor `done/`."""
    for file in context.files:
        if mem.is_entry(file.path, *ITEM_AREAS) and not mem.stage(file.path):
            area = mem.area(file.path)
            yield Problem(file.path, 1, f"this page belongs in {area}/current/ or {area}/done/")


@rule("mem-item-status", "warning")
def mem_item_status(mem: Mem, context: Context) -> Iterator[Problem]:
    """An item's status doesn't fit its folder: closed in `current/`, or open or absent in `done/`.

    The status is a `status` key in frontmatter, a line such as `Status: Completed`, or the first line
    under a `Status` heading. A word that is neither open nor closed gives no finding. Closed items may
    stay in `current/` when the area's `move_completed_…_to_done` is false.
    """
    for file in context.files:
        if not (stage := mem.stage(file.path)) or not mem.is_entry(file.path, *ITEM_AREAS):
            continue
        status, area = status_of(file), mem.area(file.path)
        if stage == "done" and not status:
            yield Problem(file.path, 1, "this item is in done/, and has no status", stage, "add `Status: Completed`")
        elif stage == "done" and status and status.is_open:
            yield Problem(file.path, status.line, f"this item is in done/, and its status is `{status.written}`", stage)
        elif stage == "current" and status and status.is_closed and mem.options.value(f"move_completed_{area}_to_done"):
            message = f"this item is in current/, and its status is `{status.written}`"
            yield Problem(
                file.path, status.line, message, stage, f"`git mv` it to {area}/done/; relink mends its links"
            )


@rule("mem-index-group", "advice")
def mem_index_group(mem: Mem, context: Context) -> Iterator[Problem]:
    """An area's index lists a `done/` item under a heading for open ones, or the reverse."""
    for index in filter(None, map(mem.area_index, ITEM_AREAS)):
        outline, seen_in = mem.state.shared(PageOutlines).outline(index), set()
        blocks = mem.state.file(index).facts(PROSE).blocks
        entry_of = {
            line: block
            for block in blocks
            if block.kind in ("item", "row")
            for line in range(block.line, block.last_line + 1)
        }
        for reference, resolution in links_of(mem, index, Role.LINK):
            # Only an entry's first link lists an item; a later one mentions it.
            entry = entry_of.get(reference.line, reference.line)
            if entry in seen_in:
                continue
            seen_in.add(entry)
            if not (resolution.found and (stage := mem.stage(resolution.target.path))):
                continue
            for heading in reversed(outline):
                groups = [name for name, words in _GROUPS.items() if words.search(heading.title.lower())]
                if groups and heading.line < reference.line <= heading.last_line:
                    if stage not in groups:
                        message = f"`{reference.text}` is in {stage}/, and is listed under `{heading.title}`"
                        yield Problem(index, reference.line, message, reference.text, reference=reference)
                    break


@rule("mem-archive-category", "advice")
def mem_archive_category(mem: Mem, context: Context) -> Iterator[Problem]:
    """An archived page lies directly in `archive/`, without the folder it came from; or its entry says too little.

    An entry in `archive/index.md` gives a reason, and a date or a status such as Superseded.

    Fails: `archive/old-api.md`. Passes: `archive/docs/old-api.md`.
    """
    for file in context.files:
        if mem.is_entry(file.path, "archive") and mem.inner(file.path).count("/") == 1:
            yield Problem(file.path, 1, "an archived page keeps its original folder, as in archive/docs/")
    for page, (line, text) in _archive_entries(mem).items():
        words = set(re.findall(r"[^\W\d]+", re.sub(_DATE_OR_STATUS, "", text).lower()))
        lacks = [] if words - {*_NO_REASON, *mem.inner(page).split("/")} else ["no reason"]
        lacks += [] if re.search(_DATE_OR_STATUS, text) else ["no date or status"]
        if lacks:
            message = f"the entry for {mem.inner(page)} gives {' and '.join(lacks)}"
            yield Problem(mem.at("archive/index.md"), line, message, page)


def _archive_entries(mem: Mem) -> dict[str, tuple[int, str]]:
    """Each archived page's first entry: its line, and its words up to the next, with any date in its heading."""
    if not (index := mem.area_index("archive")):
        return {}
    starts: dict[str, int] = {}
    for reference, resolution in links_of(mem, index, Role.LINK):
        is_entry = resolution.found and mem.has_page(page := resolution.target.path) and mem.is_entry(page, "archive")
        if is_entry and reference.line not in starts.values():
            starts.setdefault(page, reference.line)
    lines, outline = mem.state.file(index).lines, mem.state.shared(PageOutlines).outline(index)
    ends, entries = sorted([*starts.values(), *(heading.line for heading in outline), len(lines) + 1]), {}
    for page, line in starts.items():
        text = " ".join(lines[line - 1 : ends[bisect_right(ends, line)] - 1])
        titles = " ".join(heading.title for heading in outline if heading.line < line <= heading.last_line)
        entries[page] = line, " ".join([re.sub(_LINK, "", text, count=1), *re.findall(_DATE_OR_STATUS, titles)])
    return entries
