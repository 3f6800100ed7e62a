"""Review rules about pages that stayed as they were while their subject changed."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from ascribe_hooks.core.collection import Collection, rule
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.layouts.ascribe.memo import MEMO
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.layouts.ascribe.rules import passage
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.git import Git
from ascribe_hooks.review.evidence import Evidence, Past, Version, is_code, records_the_past
from ascribe_hooks.text.similarity import words

_IDENTIFIER = re.compile(r"(?:[A-Za-z_]\w*+(?:\.|::|->))*+([A-Za-z_]\w{2,})(?:\([^()]*\))?", re.ASCII)
_COMMITS_NAMED = 3


def cited_sources(collection: Collection, file: File) -> dict[str, Reference]:
    """The source files that a page cites or links to, each with its first mention."""
    cited: dict[str, Reference] = {}
    for reference, resolution in () if records_the_past(collection, file.path) else collection.links(file.path):
        path = resolution.target.path
        if path and not is_page(path) and (reference.kind == "source" or is_code(path)):
            cited.setdefault(path, reference)
    return cited


def _citing(collection: Collection, evidence: Evidence) -> Iterator[tuple[File, Past, Version, dict[str, Reference]]]:
    for file in evidence.files:
        if (
            evidence.past
            and (cited := cited_sources(collection, file))
            and (last := evidence.past.last_change(file.path))
        ):
            yield file, evidence.past, last, cited


def _since(past: Past, path: str, moment: Version) -> list[Version]:
    return [version for version in past.versions(path) if version.position < moment.position]


@rule("source-changed", "advice")
def source_changed(collection: Collection, evidence: Evidence) -> Iterator[Problem]:
    """A source file that a page cites changed after the page did.

    The finding names the commits, and how many lines differ. A change of white space alone doesn't count.
    """
    for file, past, last, cited in _citing(collection, evidence):
        for source, reference in cited.items():
            later = _since(past, source, last) if collection.snapshot.is_file(source) else []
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


@rule("symbol-missing", "advice")
def symbol_missing(collection: Collection, evidence: Evidence) -> Iterator[Problem]:
    """An identifier in a code span has left the page's cited sources, and is now nowhere in the code.

    It was in one of them when the page was first written or last changed.
    Code is every text file that git tracks or would add, other than Markdown.
    """
    suspects: list[tuple[str, Problem]] = []

    @cache
    def names_in(past: Past, blob: str | None) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", past.text(blob)))

    for file, past, last, cited in _citing(collection, evidence):
        spans = {
            found[1]: span
            for span in reversed(file.facts(PROSE).code_spans)
            if (found := _IDENTIFIER.fullmatch(span.text))
        }
        for source in cited if spans else ():
            for written in (last, past.versions(file.path)[-1]):
                if not (later := _since(past, source, written)):
                    continue
                lost = names_in(past, later[-1].edit.old_blob) - names_in(past, later[0].edit.blob)
                for name in sorted(lost & spans.keys()):
                    removal = next(version for version in later if name in names_in(past, version.edit.old_blob))
                    span = spans.pop(name)
                    message = f"`{name}` left {source} in {removal}, and is now nowhere in the code"
                    suspects.append((name, Problem(file.path, span.line, message, name, reference=span)))
    if suspects and evidence.past:
        elsewhere = _in_code(evidence.past.git, {name for name, _ in suspects})
        yield from (problem for name, problem in suspects if name not in elsewhere)


def _in_code(git: Git, names: set[str]) -> set[str]:
    search = ("-I", "-z", "--word-regexp", "--fixed-strings", "--only-matching", "--untracked", "-f", "-")
    whatever_the_settings = ("--no-line-number", "--no-column", "--no-color", "--no-recurse-submodules")
    output = git.start("grep", *search, *whatever_the_settings).output("\n".join(names).encode(), allowed=(0, 1))
    return {name for path, name in re.findall(r"([^\0]*)\0(\w+)\n", output) if not is_page(path)}


@rule("memo-drifted", "advice")
def memo_drifted(project: Collection, evidence: Evidence) -> Iterator[Problem]:
    """Over half of the section under an Ascribe memo was rewritten since the memo last changed.

    That is the share of the section's words of then that it no longer has.
    """
    past = evidence.past
    if not (past and isinstance(project, Project)):
        return
    for path in project.memos:
        about, last = project.state.file(path).facts(MEMO).about, past.last_change(path)
        if not (about and last and (now := project.resolve(path, about)).found):
            continue
        if now.target.anchor or not (later := _since(past, now.target.path, last)):
            continue
        old = past.state_at(last.commit.id).owner(last.edit.path)
        if isinstance(old, Project) and (was := old.resolve(last.edit.path, about)).found:
            then, today = (
                Counter(words("\n".join(passage(viewer, target, "")[1][target.heading is not None :])))
                for viewer, target in ((old, was.target), (project, now.target))
            )
            if 2 * (lost := (then - today).total()) > then.total():
                message = (
                    f"{lost / then.total():.0%} of {about.text} was rewritten since this memo last changed, in {last}"
                )
                commits = ", ".join(map(str, later[:_COMMITS_NAMED]))
                yield Problem(
                    path, about.line, message, hint=f"the page changed in {commits}; check that the memo still holds"
                )
