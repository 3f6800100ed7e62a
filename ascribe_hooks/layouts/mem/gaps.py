"""The review rule about pages that a MEM should have."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ascribe_hooks.core.references import linked_paths
from ascribe_hooks.core.roles import is_code
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths

if TYPE_CHECKING:
    from ascribe_hooks.core.past import Past

_EXPECTED_PAGES = (
    "architecture/system-overview.md",
    "conventions/coding-style.md",
    "conventions/naming.md",
    "conventions/comments.md",
)
_NOT_DOCUMENTED = re.compile(r"(?:\A|/)(?:\.|(?:tests?|spec|__tests__|vendor|third_party|node_modules)(?:/|\Z))")
_MOST_FOLDERS = 5


@rule("page-wanted", "advice", hook=None, rank=90, commits=10)
def page_wanted(mem: Mem, context: Context) -> Iterator[Problem]:
    """A MEM lacks its system overview or a conventions page, or no page cites a much-changed source folder.

    The pages are `architecture/system-overview.md`, and `coding-style.md`, `naming.md` and `comments.md`
    in `conventions/`. A folder counts from `commits` commits, and the five busiest are reported.
    """
    place = mem.index or mem.at("MEM.md")
    for name in _EXPECTED_PAGES:
        if mem.at(name) not in mem.snapshot:
            yield Problem(place, 1, f"there is no {name}")
    if context.past:
        current = [file for file in context.files if not mem.records_the_past(file.path)]
        named = {path for file in current for path in linked_paths(mem, file.path)}
        named |= {span.text.removeprefix("./").rstrip("/") for file in current for span in file.facts(PROSE).code_spans}
        cited = named.union(*map(paths.ancestors, named))
        busy = [
            (folder, count)
            for folder, count in _commits_by_folder(context.past).most_common()
            if count >= context.options["commits"] and folder not in cited and folder in mem.snapshot.folders
        ]
        for folder, count in busy[:_MOST_FOLDERS]:
            yield Problem(place, 1, f"no page cites {folder}/, which {count} commits have changed")


def _commits_by_folder(past: "Past") -> Counter[str]:
    counts: Counter[str] = Counter()
    for commit in (one for one in past.history.commits if not one.is_merge):
        folders = {"/".join(edit.path.split("/")[:-1][:2]) for edit in commit.edits if is_code(edit.path)}
        counts.update(sorted(folder for folder in folders if folder and not _NOT_DOCUMENTED.search(folder)))
    return counts
