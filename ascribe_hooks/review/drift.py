"""Review rules about pages that stayed as they were while their subject changed."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.past import Past, Version
from ascribe_hooks.core.roles import is_code
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.git import Git

_IDENTIFIER = re.compile(r"(?:[A-Za-z_]\w*+(?:\.|::|->))*+([A-Za-z_]\w{2,})(?:\([^()]*\))?", re.ASCII)
_COMMITS_NAMED = 3


def cited_sources(collection: Collection, file: File) -> dict[str, Reference]:
    """The source files that a page cites or links to, each with its first mention."""
    cited: dict[str, Reference] = {}
    if collection.records_the_past(file.path):
        return cited
    for reference, resolution in collection.links(file.path):
        path, role = resolution.target.path, collection.references.syntax(reference).role
        if path and not is_page(path) and (role is Role.CITATION or is_code(path)):
            cited.setdefault(path, reference)
    return cited


def _citing(collection: Collection, context: Context) -> Iterator[tuple[File, Past, Version, dict[str, Reference]]]:
    for file in context.files:
        if (
            context.past
            and (cited := cited_sources(collection, file))
            and (last := context.past.last_change(file.path))
        ):
            yield file, context.past, last, cited


@rule("source-changed", "advice", needs=[Need.HISTORY], hook=None, rank=3)
def source_changed(collection: Collection, context: Context) -> Iterator[Problem]:
    """A source file that a page cites changed after the page did.

    The finding names the commits, and how many lines differ. A change of white space alone doesn't count.
    """
    for file, past, last, cited in _citing(collection, context):
        for source, reference in cited.items():
            later = past.since(source, last) if collection.snapshot.is_file(source) else []
            if not later or not later[-1].edit.old_blob:
                continue
            old, new = (
                Counter(filter(None, map(str.strip, past.text(blob).splitlines())))
                for blob in (later[-1].edit.old_blob, later[0].edit.blob)
            )
            if old != new:
                commits = ", ".join(f"{version} ({version.commit.subject[:50]})" for version in later[:_COMMITS_NAMED])
                more = f" and {len(later) - _COMMITS_NAMED} more" if len(later) > _COMMITS_NAMED else ""
                lines = f"+{(new - old).total()} -{(old - new).total()} lines"
                message = f"{source} changed ({lines}) after this page's last change, {last}"
                yield Problem(file.path, reference.line, message, source, f"by {commits}{more}", reference)


@rule("symbol-missing", "advice", needs=[Need.HISTORY], hook=None, rank=1)
def symbol_missing(collection: Collection, context: Context) -> Iterator[Problem]:
    """An identifier in a code span has left the page's cited sources, and is now nowhere in the code.

    It was in one of them when the page was first written or last changed.
    Code is every text file that git tracks or would add, other than Markdown.
    """
    suspects: list[tuple[str, Problem]] = []

    @cache
    def names_in(past: Past, blob: str | None) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", past.text(blob)))

    for file, past, last, cited in _citing(collection, context):
        spans = {
            found[1]: span
            for span in reversed(file.facts(PROSE).code_spans)
            if (found := _IDENTIFIER.fullmatch(span.text))
        }
        for source in cited:
            for written in (last, past.versions(file.path)[-1]):
                if not (later := past.since(source, written)):
                    continue
                lost = names_in(past, later[-1].edit.old_blob) - names_in(past, later[0].edit.blob)
                for name in sorted(lost & spans.keys()):
                    removal = next(version for version in later if name in names_in(past, version.edit.old_blob))
                    span = spans.pop(name)
                    message = f"`{name}` left {source} in {removal}, and is now nowhere in the code"
                    suspects.append((name, Problem(file.path, span.line, message, name, reference=span)))
    if suspects and context.past:
        elsewhere = _in_code(context.past.git, {name for name, _ in suspects})
        yield from (problem for name, problem in suspects if name not in elsewhere)


def _in_code(git: Git, names: set[str]) -> set[str]:
    search = ("-I", "-z", "--word-regexp", "--fixed-strings", "--only-matching", "--untracked", "-f", "-")
    whatever_the_settings = ("--no-line-number", "--no-column", "--no-color", "--no-recurse-submodules")
    output = git.start("grep", *search, *whatever_the_settings).output("\n".join(names).encode(), allowed=(0, 1))
    return {name for path, name in re.findall(r"([^\0]*)\0(\w+)\n", output) if not is_page(path)}
